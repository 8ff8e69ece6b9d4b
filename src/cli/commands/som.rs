//! `tonotope som`: a map of any table of numbers.

use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use crate::cli::Options;
use crate::cli::outputs::{Files, Kind};
use crate::cli::report::{say, table, with_progress};
use crate::cli::size::Size;
use crate::files::table::{Format, Table, read, write_npy};
use crate::som::{Lattice, Quality, Som, Start, Training};

/// Nodes × columns. Training holds about 30 bytes for each.
const MOST_WEIGHTS: usize = 1 << 25;

/// Train a self-organising map on the rows of a table
#[derive(clap::Args)]
pub struct TrainSom {
    /// A .csv or .npy file with one example a row
    table: PathBuf,
    /// The map's sides, in nodes
    #[arg(long, value_name = "WxH[xD]")]
    size: Size,
    /// Rounds of training
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    epochs: u16,
    /// Start from seeded random weights, in place of the principal components
    #[arg(long)]
    random_start: bool,
    /// Give each node six neighbours, in place of four
    #[arg(long)]
    hexagonal: bool,
    /// Join each edge of the map to the opposite one
    #[arg(long)]
    torus: bool,
    /// The weights to write: float32, shaped (H, W, columns) or (D, H, W, columns)
    #[arg(short, long, value_name = "WEIGHTS.npy")]
    output: PathBuf,
}

impl TrainSom {
    pub(in crate::cli) fn files(&self) -> anyhow::Result<Files> {
        let output = self.output.display();
        ensure!(
            Format::of(&self.output) == Some(Format::Npy),
            "{output}: the weights' name must end in .npy"
        );
        Ok(Files::default().reading([&self.table]).writing([&self.output], Kind::Npy))
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let source = self.table.display();
        let lattice = self.lattice().check()?;
        let Table { rows, heading_lines, columns_left_out } = read(&self.table)?;
        let (count, columns) = rows.dim();
        ensure!(
            lattice.node_count() * columns <= MOST_WEIGHTS,
            "{source}: its {columns} columns allow at most {} nodes; choose a smaller size",
            MOST_WEIGHTS / columns
        );
        if heading_lines > 0 {
            say(format!("{source}: lines taken for headings: the first {heading_lines}"));
        }
        if !columns_left_out.is_empty() {
            say(format!(
                "{source}: left out columns of text or row numbers: {}",
                columns_left_out.join(", ")
            ));
        }

        let start = if self.random_start { Start::Random } else { Start::Pca };
        let training =
            Training { start, epochs: self.epochs.into(), seed: options.seed(), ..Training::default() };
        let som =
            with_progress("Training", |progress| Som::train(rows.view(), lattice, &training, progress))?;
        let shape = [self.size.depth, self.size.height, self.size.width, columns];
        let shape = &shape[usize::from(self.size.depth == 1)..];
        write_npy(&self.output, shape, som.weights().as_slice().expect("contiguous weights"))?;

        let Quality { quantisation_error, topographic_error } = som.quality(rows.view());
        let document = json!({
            "rows": count,
            "shape": shape,
            "quantisation_error": quantisation_error,
            "topographic_error": topographic_error,
        });
        Ok(options.report(&document, || {
            let errors = [quantisation_error, topographic_error].map(|error| format!("{error:.4}"));
            let sizes = [count, columns, lattice.node_count()].map(|size| size.to_string());
            let header = ["rows", "columns", "nodes", "quantisation error", "topographic error"];
            table(&header, [sizes.into_iter().chain(errors).collect()])
        })?)
    }

    fn lattice(&self) -> Lattice {
        let shape = if self.hexagonal { Lattice::hexagonal } else { Lattice::rectangular };
        let flat = shape(self.size.width, self.size.height).with_depth(self.size.depth);
        if self.torus { flat.toroidal() } else { flat }
    }
}
