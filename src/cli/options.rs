//! The options that every command takes.

use std::num::NonZeroUsize;

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Options {
    /// Print one JSON document in place of a table
    #[arg(long, global = true)]
    pub json: bool,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// Worker threads [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}
