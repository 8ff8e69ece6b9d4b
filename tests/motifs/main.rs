//! Motif maps, from clips to commands.

mod bands;
mod clips;
#[path = "../common/command.rs"]
mod command;
mod commands;
mod encodings;
mod exports;
mod following;
mod fuzzing;
#[path = "../common/saved.rs"]
mod json;
mod maps;
mod material;
mod reading;
