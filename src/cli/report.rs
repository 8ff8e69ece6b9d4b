//! Results to standard output, progress to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::Options;
use crate::som::Progress;

impl Options {
    /// Prints `document` under `--json`, and otherwise the text that `readable` makes.
    pub(super) fn report(
        &self,
        document: &impl Serialize,
        readable: impl FnOnce() -> String,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            serde_json::to_writer(&mut out, document)?;
        } else {
            out.write_all(readable().trim_end().as_bytes())?;
        }
        writeln!(out)?;
        out.flush()
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it lets the work go on if the pipe has closed.
pub(super) fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// Says which files and folders a command went on without, and why.
pub(super) fn name_skipped(causes: &[impl Display]) {
    causes.iter().for_each(|cause| say(format!("skipped {cause}")));
}

/// Lines the cells up in columns under `header`.
pub(super) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header = header.iter().map(|&title| title.to_owned()).collect();
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(rows).collect();
    let widest =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|c: &String| c.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}

/// Runs `job` under a progress bar, which shows once the job has taken long enough to wait for.
pub(super) fn with_progress<T>(title: &'static str, job: impl FnOnce(&Progress) -> T) -> T {
    const TICKS: u64 = 1000;
    let progress = &Progress::default();
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}");
            let bar =
                ProgressBar::new(TICKS).with_message(title).with_style(style.expect("a valid template"));
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.done() * TICKS as f32) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        job(progress)
    })
}
