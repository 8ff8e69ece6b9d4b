//! `tonotope train sounds`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{bail, ensure};
use serde_json::json;

use crate::cli::Options;
use crate::cli::report::{table, with_progress};
use crate::cli::size::Size;
use crate::files::audio::Unused;
use crate::preset::Preset;
use crate::som::Lattice;
use crate::sounds::{self, Draft, Listen, Response, Score, Sound, SoundMap};

/// Teach a sound map from recordings
#[derive(clap::Args)]
pub struct TrainSounds {
    /// Files or folders. A sub-folder's name is the label of what is in it; loose files are clustered
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The map to write. One that exists keeps its motifs, its orientation and its sounds' notes
    #[arg(short, long, value_name = "MAP")]
    output: PathBuf,
    /// What to listen for
    #[arg(long, value_enum, default_value_t)]
    listen: Listen,
    /// The map's sides in nodes, WxH or WxHxD [default: 16x16, or that of the existing map]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How many timbres to cut loose files into [default: chosen from the sound]
    #[arg(long, value_name = "K")]
    clusters: Option<usize>,
}

impl TrainSounds {
    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let preset = Preset::load_or_new(&self.output)?;
        let previous = preset.sounds.as_deref();
        let mut draft = Draft { clusters: self.clusters, ..Draft::new(self.listen) };
        draft.lattice = match self.size {
            Some(Size { width, height, depth }) => {
                Lattice::hexagonal(width, height).with_depth(depth).check()?
            }
            None => previous.map_or(draft.lattice, SoundMap::lattice),
        };
        self.teach(&mut draft)?;
        if let Some(previous) = previous {
            keep_settings(&mut draft, previous);
        }
        let map =
            with_progress("Training", |progress| sounds::train(&draft, previous, options.seed, progress))?;
        let map = Arc::new(map);
        preset.with_sounds(Some(map.clone())).save(&self.output)?;
        Ok(options.report(&document(&map), || readable(&map))?)
    }

    fn teach(&self, draft: &mut Draft) -> anyhow::Result<()> {
        let unused = with_progress("Listening", |progress| draft.teach_files(None, &self.paths, progress))?;
        let (silent, unreadable): (Vec<_>, Vec<_>) =
            unused.iter().partition(|file| matches!(file, Unused::Silent(_)));
        let lines = |files: &[&Unused]| files.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        ensure!(unreadable.is_empty(), lines(&unreadable));
        if draft.unlabelled.is_empty() && draft.sounds.iter().all(|sound| sound.examples.is_empty()) {
            bail!(lines(&silent));
        }
        silent.iter().for_each(|file| eprintln!("warning: {file}"));
        Ok(())
    }
}

/// Sounds that the previous map had keep their settings, and new ones take notes that are left.
fn keep_settings(draft: &mut Draft, previous: &SoundMap) {
    let known = |name: &str| previous.sounds().iter().find(|sound| sound.name == name);
    let mut settled: Vec<Sound> =
        draft.sounds.iter().filter_map(|sound| known(&sound.name).cloned()).collect();
    for sound in &mut draft.sounds {
        let settings = known(&sound.name).cloned().unwrap_or_else(|| Sound::named(&sound.name, &settled));
        *sound = Sound { examples: sound.examples.clone(), place: None, ..settings };
        settled.push(sound.clone());
    }
}

fn confusions<'a>(map: &'a SoundMap, score: &'a Score) -> impl Iterator<Item = (&'a str, usize)> {
    score.taken_for.iter().map(|&(other, times)| (map.sounds()[other].name.as_str(), times))
}

fn document(map: &SoundMap) -> serde_json::Value {
    let sound = |(sound, score): (&Sound, &Score)| {
        let confused: Vec<_> =
            confusions(map, score).map(|(name, times)| json!({"name": name, "times": times})).collect();
        json!({
            "name": sound.name, "note": sound.note, "channel": sound.channel + 1, "ignore": sound.ignore,
            "examples": sound.examples.len(), "accuracy": score.accuracy(), "confused_with": confused,
        })
    };
    let sounds: Vec<_> = map.sounds().iter().zip(map.scores(Response::default())).map(sound).collect();
    json!({"listen": map.listen(), "sounds": sounds})
}

fn readable(map: &SoundMap) -> String {
    let (titles, responses): (&[&str], &[Response]) = match map.listen() {
        Listen::Hits => (&["Right at 6 ms", "10 ms", "25 ms"], &Response::ALL),
        Listen::Flow => (&["Right"], &[Response::Ms10]),
    };
    let row = |(index, sound): (usize, &Sound)| {
        let sends = format!("{} on channel {}", sound.note, sound.channel + 1);
        let sends = if sound.ignore { "none".to_owned() } else { sends };
        let mut row = vec![sound.name.clone(), sends, sound.examples.len().to_string()];
        let percent = |share: f32| format!("{:.0}%", 100.0 * share);
        row.extend(
            responses.iter().map(|&r| map.scores(r)[index].accuracy().map_or("-".to_owned(), percent)),
        );
        let confused = confusions(map, &map.scores(Response::default())[index]).take(3);
        row.push(confused.map(|(name, times)| format!("{name} ({times})")).collect::<Vec<_>>().join(", "));
        row
    };
    let header = [&["Sound", "Note", "Examples"], titles, &["Taken for"]].concat();
    table(&header, map.sounds().iter().enumerate().map(row))
}
