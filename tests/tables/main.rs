//! Tables in and out, and the `features` and `som` commands.

mod commands;
mod reading;
