//! The standalone instrument.

use std::process::ExitCode;

use nice_plug::prelude::nice_export_standalone;
use tonotope::plugin::{Live, Tonotope};

fn main() -> ExitCode {
    if nice_export_standalone::<Tonotope<Live>>() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
