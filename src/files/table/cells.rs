//! What a cell of a text table holds.

/// The number in a cell, with a decimal point or comma. It may be NaN or infinite.
pub fn number(cell: &[u8]) -> Option<f32> {
    let text = str::from_utf8(cell).ok()?;
    text.parse().ok().or_else(|| text.replacen(',', ".", 1).replace('−', "-").parse().ok())
}

/// Whether a cell is empty or a name, and so not a number in another spelling: `1 234`, `$5`, `12 Hz`.
pub fn is_label(cell: &[u8]) -> bool {
    /// More letters than a unit has make a name, even after digits, as in `01 kick.wav`.
    const LONGEST_UNIT: usize = 3;
    let text = String::from_utf8_lossy(cell);
    let starts_with_digit =
        text.chars().find(|character| character.is_alphanumeric()).is_some_and(char::is_numeric);
    let letters = text.chars().filter(|character| character.is_alphabetic()).count();
    (!starts_with_digit || letters > LONGEST_UNIT) && number(cell).is_none()
}

/// Whether the comma of a number could be a thousands separator, as in `1,234`.
pub fn may_group_thousands(cell: &[u8]) -> bool {
    let digits = &cell[cell.iter().position(u8::is_ascii_digit).unwrap_or(0)..];
    let comma = digits.iter().position(|&byte| byte == b',');
    comma.is_some_and(|comma| (1..=3).contains(&comma) && digits.len() == comma + 4 && digits[0] != b'0')
}
