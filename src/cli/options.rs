//! The options that every command takes.

use std::num::NonZeroUsize;

/// More only cost memory, and thousands stall the computer.
const MOST_THREADS_A_CORE: usize = 4;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Options {
    /// Print one JSON document in place of a table
    #[arg(long, global = true)]
    pub json: bool,
    /// The same seed gives the same result, on any number of threads [default: 0, or that of an existing map]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Worker threads [default: one a core; at most four a core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Options {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    pub fn start_threads(&self) -> Result<(), rayon::ThreadPoolBuildError> {
        let Some(wanted) = self.threads else { return Ok(()) };
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = wanted.get().min(MOST_THREADS_A_CORE * cores);
        rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()
    }
}
