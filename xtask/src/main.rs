//! `cargo xtask`: the one door for bundling, testing, measuring, presets and screenshots.

mod bench;
mod demo;
mod evaluate;
mod marked;
mod package;
mod presets;
mod soundfont;

use clap::Parser;
use xtask::bundle::{self, Bundle};
use xtask::{cargo, root, run};

/// Bundles, tests and measures Tonotope.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Bundle(Bundle),
    /// Build the bundles and put them in your plugin folders
    Install,
    Package(package::Package),
    Demo(demo::Demo),
    /// Run the tests
    Test {
        /// Also those that need the Debian packages that .ci/run installs
        #[arg(long)]
        hosts: bool,
    },
    Bench(bench::Bench),
    Evaluate(evaluate::Evaluate),
    Presets(presets::Presets),
    /// Redraw the pictures in docs/images
    Screenshots {
        /// Instead, draw every page at every scale into this folder
        folder: Option<std::path::PathBuf>,
    },
}

fn test(hosts: bool) -> anyhow::Result<()> {
    Bundle::release(false).run()?;
    let mut test = cargo("test --release --workspace --no-fail-fast");
    if hosts {
        // One at a time: real hosts and windows run by the clock, and must not be starved.
        test.args(["--features", "standalone", "--", "--include-ignored", "--test-threads=1"]);
    }
    run(&mut test)
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bundle(bundle) => bundle.run(),
        Task::Install => bundle::install(),
        Task::Package(package) => package.run(),
        Task::Demo(demo) => demo.run(),
        Task::Test { hosts } => test(hosts),
        Task::Bench(bench) => bench.run(),
        Task::Evaluate(evaluate) => evaluate.run(),
        Task::Presets(presets) => presets.run(),
        Task::Screenshots { folder } => {
            let folder = folder.map(std::path::absolute).transpose()?;
            run(cargo("run --release --example screenshots --").args(folder))
        }
    }
}
