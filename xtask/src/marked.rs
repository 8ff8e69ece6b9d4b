//! Recordings whose onsets are marked in a table beside them.

use std::path::Path;

use anyhow::Context;

/// The second and the label of each onset in the recording at `path`, in order.
pub fn onsets(path: &Path) -> anyhow::Result<Vec<(f64, String)>> {
    let (csv, tsv) = (path.with_extension("onsets.csv"), path.with_extension("onsets.tsv"));
    let (table, headings) = if csv.exists() { (csv, 1) } else { (tsv, 0) };
    let text = std::fs::read_to_string(&table).with_context(|| table.display().to_string())?;
    let onset = |line: &str| {
        let mut fields = line.split([',', '\t', ' ']);
        Some((fields.next()?.parse().ok()?, fields.next()?.to_owned()))
    };
    let onsets: Option<Vec<(f64, String)>> = text.lines().skip(headings).map(onset).collect();
    let mut onsets =
        onsets.with_context(|| format!("{}: a line has no second and label", table.display()))?;
    onsets.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(onsets)
}
