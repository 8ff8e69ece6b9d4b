//! `cargo xtask`: the one door for bundling, testing, measuring, presets and screenshots.

mod bench;

mod evaluate;

mod presets;

mod soundfont;

use std::path::Path;

use clap::Parser;

/// Bundles, tests and measures Tonotope.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Bench(bench::Bench),

    Evaluate(evaluate::Evaluate),

    Presets(presets::Presets),
}

/// The top of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(bench) => bench.run(),

        Task::Evaluate(evaluate) => evaluate.run(),

        Task::Presets(presets) => presets.run(),
    }
}
