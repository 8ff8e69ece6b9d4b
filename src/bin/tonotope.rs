//! The command-line tool.

use std::io::ErrorKind::BrokenPipe;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use tonotope::cli::Cli;

fn main() -> ExitCode {
    // Windows' shells leave wildcards to the program.
    match Cli::parse_from(wild::args_os()).run() {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of the report, `head` for one, has seen enough.
        Err(error) if error.downcast_ref().map(std::io::Error::kind) == Some(BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            // Standard error may be a closed pipe too.
            _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
