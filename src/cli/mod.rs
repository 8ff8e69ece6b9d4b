//! The `tonotope` command: arguments in, reports out, one file a command. Main thread; may import
//! every layer but `plugin` and `editor`.

// `println!` and `eprintln!` panic on a closed pipe; `report` has what to use instead.
#![warn(clippy::print_stderr, clippy::print_stdout)]

mod collection;
mod commands;
mod corrections;
mod interrupt;
mod maps;
mod options;
mod outputs;
mod page;
mod picture;
mod report;
mod run;
mod size;

use clap::{Parser, Subcommand};
use commands::{
    check, cluster, features, harmony, label, morph, play, show, similar, som, space, train_motifs,
    train_sounds,
};
use options::Options;
use outputs::Files;

/// Names what it hears and morphs your motifs, on self-organising maps.
#[derive(Parser)]
#[command(name = "tonotope", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Train a sound map or a motif map
    #[command(subcommand)]
    Train(Train),
    Label(label::Label),
    Check(check::Check),
    Morph(morph::Morph),
    Play(play::Play),
    Show(show::Show),
    Harmony(harmony::FindHarmony),
    Space(space::LayOutSpace),
    Cluster(cluster::Cluster),
    Similar(similar::Similar),
    Features(features::Features),
    Som(som::TrainSom),
}

#[derive(Subcommand)]
enum Train {
    Sounds(train_sounds::TrainSounds),
    Motifs(train_motifs::TrainMotifs),
}

impl Command {
    fn files(&self) -> anyhow::Result<Files> {
        Ok(match self {
            Self::Train(Train::Sounds(command)) => command.files(),
            Self::Train(Train::Motifs(command)) => command.files(),
            Self::Label(command) => command.files(),
            Self::Check(command) => command.files(),
            Self::Morph(command) => command.files(),
            Self::Play(command) => command.files(),
            Self::Show(command) => command.files(),
            Self::Space(command) => command.files(),
            Self::Cluster(command) => command.files(),
            Self::Features(command) => command.files()?,
            Self::Som(command) => command.files()?,
            Self::Harmony(_) | Self::Similar(_) => Files::default(),
        })
    }
}

impl Cli {
    pub fn run(self) -> anyhow::Result<()> {
        let options = &self.options;
        interrupt::discard_drafts_on_signals()?;
        options.start_threads()?;
        self.command.files()?.check()?;
        match self.command {
            Command::Train(Train::Sounds(command)) => command.run(options),
            Command::Train(Train::Motifs(command)) => command.run(options),
            Command::Label(command) => command.run(options),
            Command::Check(command) => command.run(options),
            Command::Morph(command) => command.run(options),
            Command::Play(command) => command.run(options),
            Command::Show(command) => command.run(options),
            Command::Harmony(command) => command.run(options),
            Command::Space(command) => command.run(options),
            Command::Cluster(command) => command.run(options),
            Command::Similar(command) => command.run(options),
            Command::Features(command) => command.run(options),
            Command::Som(command) => command.run(options),
        }
    }
}
