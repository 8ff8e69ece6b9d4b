//! Tables in and out, and the `features` and `som` commands.

#[path = "../common/command.rs"]
mod command;
mod commands;
mod reading;
