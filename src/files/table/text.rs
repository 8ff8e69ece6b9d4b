//! CSV as spreadsheets and scripts save it. Every row must fit the layout: none is guessed or dropped.

use csv::{ReaderBuilder, StringRecord};
use ndarray::Array2;

use super::contents::{MOST_COLUMNS, Table, UNUSABLE, check_size, is_usable};
use super::layout::{Layout, Line, is_missing, is_total, number};

/// Enough to outvote any titles and notes above the table.
const LINES_SURVEYED: usize = 64;
/// From the rarest inside a cell to the most common. Of two that fit equally well, the first is taken.
const SEPARATORS: [u8; 4] = *b"\t;, ";
const MOST_ROWS_NAMED: usize = 8;
const DOUBTFUL: &str =
    "has a point or comma that may mark decimals or thousands; save with decimal points only";

pub fn parse(text: &str) -> Result<Table, String> {
    let surveys = SEPARATORS.map(|separator| (separator, survey(text, separator)));
    let (separator, survey) =
        surveys.iter().min_by_key(|(separator, lines)| -fit(lines, *separator)).expect("separators");
    let layout = Layout::of(survey, *separator)?;
    let width = layout.numeric.iter().filter(|&&numeric| numeric).count();
    let other_mark = if layout.decimal_comma { '.' } else { ',' };
    let (mut values, mut gaps) = (Vec::new(), Vec::new());
    for (start, row) in records(text, *separator).skip(layout.heading_lines) {
        let filled = values.len() + width;
        check_size(filled / width + gaps.len(), width)?;
        for column in 0..row.len().max(layout.numeric.len()) {
            let cell = row.get(column).unwrap_or("").trim();
            let place = || format!("line {}, column {}", line_at(text, start), layout.name(column));
            let fault = |fault| format!("{}: \"{cell:.40}\" {fault}", place());
            match (layout.numeric.get(column), number(cell)) {
                (Some(true), Some(_)) if cell.contains(other_mark) => return Err(fault(DOUBTFUL)),
                (Some(true), Some(value)) if is_usable(value) => values.push(value),
                (Some(true), _) if !is_missing(cell) => return Err(fault(UNUSABLE)),
                (Some(false), _) if is_total(cell) => return Err(fault("sums other rows; remove its row")),
                (None, Some(_)) => return Err(fault("lies beyond the columns of the rows above; remove it")),
                _ => {}
            }
        }
        gaps.extend((values.len() < filled).then_some(start));
    }
    if !gaps.is_empty() {
        let first = gaps.iter().take(MOST_ROWS_NAMED).map(|&start| format!("line {}", line_at(text, start)));
        let (count, first) = (gaps.len(), first.collect::<Vec<_>>().join(", "));
        return Err(format!(
            "incomplete rows ({count} in all): {first}; fill in their numbers or remove them"
        ));
    }
    let rows = Array2::from_shape_vec((values.len() / width, width), values).expect("whole rows");
    let left_out = (0..layout.numeric.len()).filter(|&column| !layout.numeric[column]);
    let columns_left_out = left_out.map(|column| layout.name(column)).collect();
    Ok(Table { rows, heading_lines: layout.heading_lines, columns_left_out })
}

/// The lines that are not empty, each with the byte at which it starts.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let records = reader.into_records().map(|record| record.expect("any text in memory can be read"));
    let filled = records.filter(|record| !record.as_slice().trim().is_empty());
    filled.map(|record| (record.position().map_or(0, |start| start.byte() as usize), record))
}

/// As an editor counts lines. A record's start includes the empty lines before it.
fn line_at(text: &str, start: usize) -> usize {
    let before = &text[..text.len() - text[start..].trim_start_matches(['\r', '\n']).len()];
    1 + before.matches('\n').count().max(before.matches('\r').count())
}

/// The first lines' trimmed cells, up to the last that is not empty.
fn survey(text: &str, separator: u8) -> Vec<Line> {
    let line = |(_, record): (_, StringRecord)| {
        // Twice the limit is enough to see that a line is too long.
        let mut line: Line = record.iter().take(2 * MOST_COLUMNS).map(|cell| cell.trim().into()).collect();
        while line.pop_if(|cell| cell.is_empty()).is_some() {}
        line
    };
    records(text, separator).take(LINES_SURVEYED).map(line).collect()
}

/// Numbers count for a separator, and cells that hold a rarer one against it.
fn fit(lines: &[Line], separator: u8) -> isize {
    let rarer = |byte| SEPARATORS.into_iter().take_while(|&other| other != separator).any(|b| b == byte);
    let score = |cell: &String| if cell.bytes().any(rarer) { -1 } else { number(cell).is_some().into() };
    lines.iter().flatten().map(score).sum()
}
