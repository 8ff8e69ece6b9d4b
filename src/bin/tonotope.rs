//! The command-line tool.

use std::io::ErrorKind::BrokenPipe;
use std::process::ExitCode;

use clap::Parser;
use tonotope::cli::Cli;

fn main() -> ExitCode {
    match Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of the report, `head` for one, has seen enough.
        Err(error) if error.downcast_ref().map(std::io::Error::kind) == Some(BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
