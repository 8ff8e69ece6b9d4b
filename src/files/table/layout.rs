//! What the first lines of a text table show: where its rows begin, and which columns hold numbers.

/// What spreadsheets, R, pandas and databases write where they have no value.
const MISSING: [&str; 10] = ["", "-", "?", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", "None"];
/// More letters than a unit has make a name, even after digits, as in `01 kick`.
const LONGEST_UNIT: usize = 3;

pub type Line = Vec<String>;

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// With a decimal point or comma. It may be infinite.
pub fn number(cell: &str) -> Option<f32> {
    let value = cell.parse().or_else(|_| cell.replacen(',', ".", 1).replace('−', "-").parse());
    value.ok().filter(|value: &f32| !value.is_nan())
}

pub fn is_total(cell: &str) -> bool {
    ["total", "totals", "grand total", "sum"].iter().any(|name| name.eq_ignore_ascii_case(cell))
}

fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

fn is_word(cell: &str) -> bool {
    !is_missing(cell) && !is_number(cell)
}

fn width(lines: &[Line]) -> usize {
    lines.iter().map(Vec::len).max().unwrap_or(0)
}

fn cell(line: &Line, column: usize) -> &str {
    line.get(column).map_or("", String::as_str)
}

pub struct Layout {
    /// Titles, names and units, not counting empty lines.
    pub heading_lines: usize,
    pub names: Line,
    /// Whether each column holds numbers to train on.
    pub numeric: Vec<bool>,
    pub decimal_comma: bool,
}

impl Layout {
    pub fn of(lines: &[Line], separator: u8) -> Result<Self, String> {
        let (headings, rows) = lines.split_at(heading_lines(lines)?);
        let names = headings.iter().find(|line| line.len() >= width(rows)).cloned().unwrap_or_default();
        let mut numeric: Vec<_> = (0..width(rows).max(names.len())).map(|at| is_numeric(rows, at)).collect();
        if !numeric.contains(&true) {
            return Err("no rows of numbers; save the table as CSV (UTF-8), one example a row".into());
        }
        let is_whole = |cell: &str| cell.parse::<i64>().is_ok();
        let all_whole = rows.iter().flatten().all(|cell| is_whole(cell));
        if separator == b',' && all_whole && 2 * width(headings) == numeric.len() {
            return Err("there are two cells for each heading, so commas may mark decimals; \
                        save with semicolons or decimal points, or name every column"
                .into());
        }
        // pandas and R number their rows in a first column with no name.
        if names.first().is_some_and(String::is_empty) && numeric[1..].contains(&true) {
            numeric[0] &= !rows.iter().all(|row| is_whole(cell(row, 0)));
        }
        // The comma of `1,234` may mark thousands, except among semicolons.
        let may_group = |whole: &str| whole.parse().is_ok_and(|whole: i32| (1..1000).contains(&whole.abs()));
        let is_decimal = |(whole, rest): (_, &str)| separator == b';' || rest.len() != 3 || !may_group(whole);
        let numbers = rows.iter().flatten().filter(|cell| is_number(cell));
        let decimal_comma = numbers.filter_map(|cell| cell.split_once(',')).any(is_decimal);
        Ok(Self { heading_lines: headings.len(), names, numeric, decimal_comma })
    }

    pub fn name(&self, column: usize) -> String {
        let name = cell(&self.names, column);
        if name.is_empty() { (column + 1).to_string() } else { format!("{name:?}") }
    }
}

/// Numbers in another spelling, such as `12 Hz` or `$5`, count too, so that they are refused and not lost.
fn is_numeric(rows: &[Line], column: usize) -> bool {
    let cells: Vec<_> = rows.iter().map(|row| cell(row, column)).filter(|cell| !is_missing(cell)).collect();
    let unit = |cell: &str| cell.chars().rfind(|letter| letter.is_alphabetic());
    let is_quantity = |cell: &&str| {
        cell.chars().find(|first| first.is_alphanumeric()).is_some_and(char::is_numeric)
            && cell.chars().filter(|letter| letter.is_alphabetic()).count() <= LONGEST_UNIT
            && unit(cell) == unit(cells[0])
    };
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    !cells.is_empty() && (2 * numbers >= cells.len() || cells.iter().all(is_quantity))
}

/// The heading is the first line that names every column of numbers, with the titles above it and the
/// units below it. After it, no line that holds a number is passed over.
fn heading_lines(lines: &[Line]) -> Result<usize, String> {
    let numbers_in = |column| lines.iter().filter(|line| is_number(cell(line, column))).count();
    let most = (0..width(lines)).map(numbers_in).max().unwrap_or(0);
    let columns: Vec<usize> = (0..width(lines)).filter(|&column| 2 * numbers_in(column) > most).collect();
    let count = |line, is: fn(&str) -> bool| columns.iter().filter(|&&at| is(cell(line, at))).count();
    let first_full = lines.iter().position(|line| count(line, is_number) == columns.len()).unwrap_or(0);
    let names_all = |line| count(line, is_word) + usize::from(cell(line, 0).is_empty()) >= columns.len();
    if let Some(heading) = lines[..first_full].iter().position(names_all) {
        // A digit or a spreadsheet's error, such as `#REF!`, shows a spoilt row.
        let is_spoilt = |cell: &str| cell.contains(char::is_numeric) || cell.starts_with('#');
        let is_spoilt_row = |line| count(line, is_spoilt) > 0 && (columns.len() == 1 || !names_all(line));
        let is_units = |line| count(line, is_word) > 0 && !is_spoilt_row(line);
        return Ok(heading + 1 + lines[heading + 1..].iter().take_while(|&line| is_units(line)).count());
    }
    let is_title = |line: &Line| !line.iter().any(|cell| is_number(cell)) && is_word(cell(line, 0));
    let titles = lines.iter().take_while(|&line| is_title(line)).count();
    Ok(titles + usize::from(begins_with_heading(&lines[titles..])?))
}

/// Whether a first line of numbers is years, or the `0,1,2` of pandas, unlike every row below it.
fn begins_with_heading(lines: &[Line]) -> Result<bool, String> {
    let [first, below @ ..] = lines else { return Ok(false) };
    let whole = |line: &Line| -> Option<Vec<i64>> {
        line.iter().filter(|cell| is_number(cell)).map(|cell| cell.parse().ok()).collect()
    };
    let only_first = |fits: &dyn Fn(Vec<i64>) -> bool| {
        !below.is_empty() && whole(first).is_some_and(fits) && !below.iter().filter_map(whole).any(fits)
    };
    let years = |all: Vec<i64>| !all.is_empty() && all.iter().all(|year| (1900..=2100).contains(year));
    let counts = |all: Vec<i64>| !all.is_empty() && all.iter().zip(0..).all(|(&number, at)| number == at);
    let rises = |all: Vec<i64>| all.len() > 2 && all.is_sorted_by(|a, b| a < b);
    let several = whole(first).is_some_and(|all| all.len() > 1);
    let from_pandas = only_first(&counts) && (cell(first, 0).is_empty() || only_first(&rises));
    if from_pandas || (several && only_first(&years)) {
        return Ok(true);
    }
    let stands_out = is_word(cell(first, 0)) || below.iter().all(|row| whole(row).is_none());
    if stands_out && (only_first(&rises) || only_first(&years)) {
        let why = "may be a heading or a row, since only it holds a year or rising whole numbers";
        let mend = "put a letter in each heading, or add a line of names above the row";
        return Err(format!(
            "the line that begins {:?} {why}; {mend}",
            first[..first.len().min(3)].join(" ")
        ));
    }
    Ok(false)
}
