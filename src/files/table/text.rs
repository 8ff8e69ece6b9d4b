//! CSV as spreadsheets and scripts save it.
//!
//! The first lines show the separator, the headings and which columns hold numbers. Every later
//! line must then fit: a number is never guessed or dropped.

use csv::{ByteRecord, Reader, ReaderBuilder};
use ndarray::Array2;

use super::cells::{is_label, may_group_thousands, number};
use super::{Table, UNUSABLE, check_size, is_usable};

/// Enough to outvote any titles and notes above the table.
const LINES_SURVEYED: usize = 64;
/// From the rarest inside a cell to the most common. Of two that fit equally well, the first is taken.
const SEPARATORS: [u8; 4] = *b"\t;, ";

pub fn parse(text: &[u8]) -> Result<Table, String> {
    let surveys = SEPARATORS.map(|separator| (separator, Lines::new(text, separator).survey()));
    let (separator, survey) =
        surveys.into_iter().min_by_key(|(separator, survey)| -fit(survey, *separator)).expect("separators");
    let layout = Layout::of(&survey, separator)?;
    let columns = layout.roles.iter().filter(|&&role| role == Role::Number).count();

    let mut lines = Lines::new(text, separator);
    let (mut values, mut marks) = (Vec::new(), DecimalMarks::default());
    for _ in 0..layout.heading_lines {
        lines.advance();
    }
    while lines.advance() {
        check_size(values.len() / columns + 1, columns)?;
        for column in 0..lines.record.len().max(layout.roles.len()) {
            let cell = lines.record.get(column).unwrap_or_default().trim_ascii();
            let fault = |fault| {
                let cell: String = String::from_utf8_lossy(cell).chars().take(40).collect();
                let cell = if cell.is_empty() { "an empty cell".into() } else { format!("{cell:?}") };
                format!("line {}, column {}: {cell} {fault}", lines.number(), layout.name(column))
            };
            match layout.roles.get(column).unwrap_or(&Role::Label) {
                Role::Number => {
                    values
                        .push(number(cell).filter(|&value| is_usable(value)).ok_or_else(|| fault(UNUSABLE))?);
                    marks.note(cell).map_err(fault)?;
                }
                Role::Label if !is_label(cell) => {
                    return Err(fault(
                        "is in a column that is not all plain numbers; correct or remove the column",
                    ));
                }
                Role::Label | Role::RowNumber => {}
            }
        }
    }
    // Semicolons are what spreadsheets use where the comma is decimal.
    if let Some(doubtful) = marks.doubtful_comma.filter(|_| !marks.certain_comma && separator != b';') {
        return Err(format!(
            "the comma in {doubtful:?} may mark decimals or thousands; save with decimal points only"
        ));
    }
    let rows = Array2::from_shape_vec((values.len() / columns, columns), values).expect("whole rows");
    let left_out = (0..layout.roles.len().max(layout.names.len()))
        .filter(|&column| layout.roles.get(column) != Some(&Role::Number));
    Ok(Table { rows, columns_left_out: left_out.map(|column| layout.name(column)).collect() })
}

/// The lines that are not empty.
struct Lines<'a> {
    text: &'a [u8],
    reader: Reader<&'a [u8]>,
    record: ByteRecord,
}

/// A line's trimmed cells, up to the last that is not empty.
type Line = Vec<Vec<u8>>;

impl<'a> Lines<'a> {
    fn new(text: &'a [u8], separator: u8) -> Self {
        let reader =
            ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
        Self { text, reader, record: ByteRecord::new() }
    }

    fn advance(&mut self) -> bool {
        while self.reader.read_byte_record(&mut self.record).expect("any bytes in memory can be read") {
            if !self.record.as_slice().trim_ascii().is_empty() {
                return true;
            }
        }
        false
    }

    /// The current line's number, as an editor shows it.
    fn number(&self) -> usize {
        let read = self.text[..self.reader.position().byte() as usize].trim_ascii_end();
        let count = |ending| read.iter().filter(|&&byte| byte == ending).count();
        1 + count(b'\n').max(count(b'\r'))
    }

    fn survey(mut self) -> Vec<Line> {
        let mut survey = Vec::new();
        while survey.len() < LINES_SURVEYED && self.advance() {
            // Twice the limit is enough to see that a line is too long.
            let cells = self.record.iter().take(2 * super::MOST_COLUMNS);
            let mut line: Line = cells.map(|cell| cell.trim_ascii().to_vec()).collect();
            while line.pop_if(|cell| cell.is_empty()).is_some() {}
            survey.push(line);
        }
        survey
    }
}

/// How well a separator splits the lines: numbers count for it, and pieces of other cells against it.
fn fit(survey: &[Line], separator: u8) -> isize {
    let rarer: Vec<u8> = SEPARATORS.into_iter().take_while(|&other| other != separator).collect();
    let score = |cell: &Vec<u8>| match number(cell) {
        _ if cell.iter().any(|byte| rarer.contains(byte)) => -1,
        Some(_) => 1,
        None => -isize::from(!is_label(cell)),
    };
    survey.iter().flatten().map(score).sum()
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Number,
    Label,
    RowNumber,
}

struct Layout {
    heading_lines: usize,
    names: Line,
    roles: Vec<Role>,
}

impl Layout {
    fn of(survey: &[Line], separator: u8) -> Result<Self, String> {
        let role = |cell: &Vec<u8>| if number(cell).is_some() { Role::Number } else { Role::Label };
        let patterns: Vec<Vec<Role>> = survey.iter().map(|line| line.iter().map(role).collect()).collect();
        let with_numbers = patterns.iter().filter(|pattern| pattern.contains(&Role::Number));
        let mut roles = with_numbers
            .max_by_key(|&pattern| patterns.iter().filter(|&other| other == pattern).count())
            .ok_or("no rows of numbers; save the table as CSV (UTF-8), one example a row")?
            .clone();
        let first_usual = patterns.iter().position(|pattern| *pattern == roles).unwrap_or_default();
        let last_wordy = patterns[..first_usual].iter().rposition(|pattern| !pattern.contains(&Role::Number));
        let heading_lines = match last_wordy {
            Some(line) => line + 1,
            None => usize::from(numbers_its_columns(survey)),
        };
        let heading = survey[..heading_lines].iter().rev().find(|line| line.len() >= roles.len());
        let names = heading.cloned().unwrap_or_default();

        let whole = |cell: &Vec<u8>| !cell.contains(&b'.') && number(cell).is_some();
        let widest_heading = survey[..heading_lines].iter().map(Vec::len).max();
        if separator == b','
            && widest_heading.is_some_and(|names| 2 * names == roles.len())
            && survey[heading_lines..].iter().flatten().all(whole)
        {
            return Err("there are two cells for each heading, so commas may mark decimals; \
                        save with semicolons or decimal points, or name every column"
                .into());
        }
        // pandas and R number their rows in a first column with no name.
        if names.first().is_some_and(Vec::is_empty)
            && roles[1..].contains(&Role::Number)
            && heading_lines == 1
            && survey[heading_lines..].iter().filter_map(|line| line.first()).all(whole)
        {
            roles[0] = Role::RowNumber;
        }
        Ok(Self { heading_lines, names, roles })
    }

    fn name(&self, column: usize) -> String {
        match self.names.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("{:?}", String::from_utf8_lossy(name)),
            None => (column + 1).to_string(),
        }
    }
}

/// Whether the first line is the `0,1,2` that pandas writes above columns with no names.
fn numbers_its_columns(survey: &[Line]) -> bool {
    let [first, second, ..] = survey else { return false };
    let has_row_numbers = first.first().is_some_and(Vec::is_empty);
    let names = &first[usize::from(has_row_numbers)..];
    let unlike_data = has_row_numbers || names.len() > 2 && second.iter().all(|cell| cell.contains(&b'.'));
    unlike_data && names.iter().enumerate().all(|(column, name)| *name == column.to_string().as_bytes())
}

/// The decimal marks seen so far. A table may use points or commas, but not both.
#[derive(Default)]
struct DecimalMarks {
    point: bool,
    certain_comma: bool,
    doubtful_comma: Option<String>,
}

impl DecimalMarks {
    fn note(&mut self, cell: &[u8]) -> Result<(), &'static str> {
        match cell.iter().find(|byte| b".,".contains(byte)) {
            Some(b'.') => self.point = true,
            Some(_) if may_group_thousands(cell) => {
                self.doubtful_comma.get_or_insert_with(|| String::from_utf8_lossy(cell).into_owned());
            }
            Some(_) => self.certain_comma = true,
            None => {}
        }
        if self.point && (self.certain_comma || self.doubtful_comma.is_some()) {
            return Err(
                "mixes points and commas with the numbers before it; save without thousands separators",
            );
        }
        Ok(())
    }
}
