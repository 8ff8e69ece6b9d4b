//! The standalone instrument.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    tonotope::live::main()
}
