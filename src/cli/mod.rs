//! The `tonotope` command: arguments in, reports out, one file a command. Main thread; may import
//! every layer but `plugin` and `editor`.

mod collection;
mod commands;
mod options;
mod page;
mod picture;
mod report;
mod size;

use clap::{Parser, Subcommand};
use commands::{
    cluster, features, harmony, label, morph, play, show, similar, som, space, train_motifs, train_sounds,
};
use options::Options;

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
