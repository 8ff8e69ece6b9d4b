//! The jobs that change the motif map.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::{Failure, Job, Outcome, Subject, explained};
use crate::engine::{Program, Spot};
use crate::motifs::{self, Clip, Kind, LeftOut, MotifMap, Options, Trained};
use crate::music::{DRUM_CHANNEL, Take};
use crate::preset::{Preset, Route};
use crate::som::Progress;

impl Job {
    /// Changes the map's clips or its options, and retrains it.
    pub fn edit_motifs(
        title: &str,
        edit: impl FnOnce(&mut Vec<Clip>, &mut Options) + Send + 'static,
    ) -> Self {
        Self::new(title, Subject::Motifs, move |preset, progress| {
            let (mut clips, mut options) = makings(preset.motifs.as_deref());
            edit(&mut clips, &mut options);
            if clips.is_empty() {
                return Ok(Outcome::new(Preset::clear_motifs));
            }
            train(&clips, &options, preset.motifs.as_deref(), Vec::new(), progress)
        })
    }

    /// Adds MIDI files and folders. With `afresh` they make a new map, and the old one's scenes, path
    /// and links go with it.
    pub fn add_clips(paths: Vec<PathBuf>, afresh: bool) -> Self {
        Self::new("Add clips", Subject::Motifs, move |preset, progress| {
            let previous = preset.motifs.as_deref().filter(|_| !afresh);
            let (mut clips, options) = makings(previous);
            let (added, unread) = motifs::read_clips(&paths, None, &progress.stage(0.0, 0.2))?;
            clips.extend(added);
            let Outcome { change, left_out } =
                train(&clips, &options, previous, unread, &progress.stage(0.2, 1.0))?;
            let change = Box::new(move |preset: &mut Preset| {
                if afresh {
                    preset.clear_motifs();
                }
                change(preset);
            });
            Ok(Outcome { change, left_out })
        })
    }

    /// A path through it follows it.
    pub fn rename_motif(from: &str, to: &str) -> Self {
        let (from, to) = (from.to_owned(), to.to_owned());
        Self::new("Rename motif", Subject::Motifs, move |preset, _| {
            let renamed = preset.motifs.as_ref().and_then(|map| map.renamed(&from, &to));
            let map =
                renamed.ok_or_else(|| format!("another motif is called \"{to}\"; choose another name"))?;
            Ok(Outcome::new(move |preset| {
                if let Some(Route::Sources(names)) = &mut preset.path {
                    names.iter_mut().filter(|name| **name == from).for_each(|name| *name = to.clone());
                }
                preset.motifs = Some(Arc::new(map));
            }))
        })
    }

    /// Makes the motif at `spot` a source, which stays in that place.
    pub fn keep(program: Arc<Program>, spot: Spot) -> Self {
        let job = Self::new("Keep motif", Subject::Motifs, move |preset, progress| {
            let heard = program.preset().motifs.as_deref().zip(program.motif(spot));
            let (map, (node, motif)) = heard.ok_or("no motif is playing")?;
            if let Some(source) = map.source_at(node) {
                return Err(format!(
                    "this is \"{}\" already; move the puck between the sources",
                    source.name
                )
                .into());
            }
            let mut clip = map.clip_of("Kept", motif);
            clip.place = Some(spot.place);
            add(clip, preset, progress)
        });
        job.irreplaceable()
    }

    /// Adds what was played into the MIDI input, as the kind of motif that the map holds.
    pub(super) fn add_take(take: Take) -> Self {
        let job = Self::new("Record motif", Subject::Motifs, move |preset, progress| {
            let on_pads = take.notes.iter().all(|note| note.channel == DRUM_CHANNEL);
            let guess = if on_pads { Kind::Drums } else { Kind::Pitched };
            let metre = take.metres.first().map(|&(_, metre)| metre).unwrap_or_default();
            let bars = (take.beats / metre.beats_per_bar()).round() as usize;
            let kind = preset.motifs.as_ref().map_or(guess, |map| map.kind());
            add(Clip::played("Take", kind, metre, bars, &take.notes), preset, progress)
        });
        job.irreplaceable()
    }
}

impl Preset {
    /// Scenes, the path and links are places on the map, and its name was the map's.
    pub(crate) fn clear_motifs(&mut self) {
        (self.name, self.motifs, self.scenes, self.path, self.links) = Default::default();
    }
}

fn makings(map: Option<&MotifMap>) -> (Vec<Clip>, Options) {
    map.map(|map| (map.clips(), map.options())).unwrap_or_default()
}

/// Gives the clip's name the first number that is free.
fn add(mut clip: Clip, preset: &Preset, progress: &Progress) -> Result<Outcome, Failure> {
    let (mut clips, options) = makings(preset.motifs.as_deref());
    let free = |name: &String| clips.iter().all(|other| other.name != *name);
    clip.name = (1..).map(|number| format!("{} {number}", clip.name)).find(free).unwrap_or_default();
    clips.push(clip);
    train(&clips, &options, preset.motifs.as_deref(), Vec::new(), progress)
}

fn train(
    clips: &[Clip],
    options: &Options,
    previous: Option<&MotifMap>,
    unread: Vec<LeftOut>,
    progress: &Progress,
) -> Result<Outcome, Failure> {
    let trained = motifs::train(clips, options, previous, progress);
    let Trained { map, left_out } = trained.map_err(|error| explained(error, &unread))?;
    Ok(Outcome::new(|preset| preset.motifs = Some(Arc::new(map))).leaving_out(&[unread, left_out].concat()))
}
