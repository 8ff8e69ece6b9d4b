//! The `tonotope` command: arguments in, reports out, one file a command. Main thread; may import
//! every layer but `plugin` and `editor`.

mod collection;
mod commands;
mod page;
mod picture;
mod report;
mod size;

use std::num::NonZeroUsize;

use clap::{Args, Parser, Subcommand};
use commands::{
    cluster, features, harmony, label, morph, play, show, similar, som, space, train_motifs, train_sounds,
};

/// Names what it hears and morphs your motifs, on self-organising maps.
#[derive(Parser)]
#[command(name = "tonotope", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

/// What every command takes.
#[derive(Args)]
#[command(next_help_heading = "Common options")]
struct Options {
    /// Print one JSON document in place of a table
    #[arg(long, global = true)]
    json: bool,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Worker threads [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Train a sound map or a motif map
    #[command(subcommand)]
    Train(Train),
    Label(label::Label),
    Morph(morph::Morph),
    Play(play::Play),
    Show(show::Show),
    Harmony(harmony::Harmony),
    Space(space::Space),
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

impl Cli {
    pub fn run(self) -> anyhow::Result<()> {
        let options = &self.options;
        if let Some(threads) = options.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get()).use_current_thread().build_global()?;
        }
        match self.command {
            Command::Train(Train::Sounds(command)) => command.run(options),
            Command::Train(Train::Motifs(command)) => command.run(options),
            Command::Label(command) => command.run(options),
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
