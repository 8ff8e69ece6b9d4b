//! The jobs that change the motif map.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::{Failure, Job, Outcome, Subject, explained};
use crate::controls::{Control, Settings};
use crate::engine::{Program, Status};
use crate::motifs::{self, Clip, Corrections, LeftOut, Motif, MotifMap, Options, Reading, Trained};
use crate::music::{DRUM_CHANNEL, Kind, Take};
use crate::preset::{HOLDING, Preset, Route};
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
            let (readings, unread) =
                motifs::read_all(&paths, &Corrections::default(), &progress.stage(0.0, 0.2))?;
            clips.extend(readings.iter().flat_map(Reading::clips));
            let unread = unread.into_iter().map(LeftOut::from).collect();
            let outcome = train(&clips, &options, previous, unread, &progress.stage(0.2, 1.0))?;
            Ok(if afresh { outcome.after(Preset::clear_motifs) } else { outcome })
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

    /// Makes the pass that is playing a source, in the puck's place.
    ///
    /// The source holds what Density and the locks made of the motif. So that it goes on sounding as it
    /// did, they are put back and the puck goes onto it, unless a scene or the path has the puck.
    pub fn keep(program: &Program, status: &Status) -> Result<Self, String> {
        let (spot, notes) = (status.pass.phrase.spot, status.pass.notes(program));
        let heard = status.pass.phrase.map(program).zip(status.pass.phrase.leading(program));
        let (map, like) =
            heard.filter(|_| notes.iter().any(|note| !note.is_keyswitch())).ok_or("No motif is playing.")?;
        let mut clip = map.clip_of("Kept", like, &notes);
        let is_written = |motif: &Motif| map.clip_of("Kept", like, motif.written()) == clip;
        let sources = program
            .preset()
            .motifs
            .iter()
            .flat_map(|map| map.sources().iter().map(move |source| (map, source)));
        if let Some((_, source)) = { sources }.find(|(map, source)| is_written(map.motif(source.node))) {
            return Err(format!("This is \"{}\" already. Move the puck between the sources.", source.name));
        }
        let was_shaped = !program.motif(spot).is_some_and(is_written);
        let by_hand = !status.on_path && status.overrides.scene.is_none();
        clip.place = Some(spot.place);
        Ok(Self::live("Keep motif", Subject::Motifs, move |preset, progress| {
            let map = add(&clip, preset, progress)?;
            let node = map.sources()[map.sources().len() - 1].node;
            let [x, y] = map.lattice().flat_place(node);
            let mut moves = Settings::new();
            if by_hand && (was_shaped || node != map.lattice().node_at(spot.place)) {
                moves.extend([(Control::X, x), (Control::Y, y)]);
                moves.extend(
                    HOLDING
                        .into_iter()
                        .chain([Control::Density])
                        .map(|control| (control, control.spec().default)),
                );
            }
            Ok(Outcome { moves, ..adopt(map) })
        }))
    }

    /// Adds what was played into the MIDI input, as the kind of motif that the map holds.
    pub(super) fn add_take(take: Take) -> Self {
        Self::live("Record motif", Subject::Motifs, move |preset, progress| {
            let on_pads = take.notes.iter().all(|note| note.channel == DRUM_CHANNEL);
            let guess = if on_pads { Kind::Drums } else { Kind::Pitched };
            let metre = take.metres.first().map(|&(_, metre)| metre).unwrap_or_default();
            let bars = (take.beats / metre.beats_per_bar()).round() as usize;
            let clip = Clip::played("Take", guess, metre, bars, &take.notes);
            Ok(adopt(add(&clip, preset, progress)?))
        })
    }
}

fn makings(map: Option<&MotifMap>) -> (Vec<Clip>, Options) {
    map.map(|map| (map.clips(), map.options())).unwrap_or_default()
}

/// The map with all of `clip` on it as its last sources, under the first numbers that are free.
fn add(clip: &Clip, preset: &Preset, progress: &Progress) -> Result<MotifMap, Failure> {
    let previous = preset.motifs.as_deref();
    let (mut clips, options) = makings(previous);
    for mut piece in motifs::fitted(clip, previous) {
        let free = |name: &String| clips.iter().all(|other| other.name != *name);
        piece.name = (1..).map(|number| format!("{} {number}", clip.name)).find(free).unwrap_or_default();
        clips.push(piece);
    }
    let Trained { map, left_out, .. } = motifs::train(&clips, &options, previous, progress)?;
    if left_out.is_empty() { Ok(map) } else { Err(explained("the map cannot hold it", &left_out)) }
}

fn adopt(map: MotifMap) -> Outcome {
    Outcome::telling(|preset| preset.set_motifs(Arc::new(map)))
}

fn train(
    clips: &[Clip],
    options: &Options,
    previous: Option<&MotifMap>,
    unread: Vec<LeftOut>,
    progress: &Progress,
) -> Result<Outcome, Failure> {
    let trained = motifs::train(clips, options, previous, progress);
    let Trained { map, left_out, .. } = trained.map_err(|error| explained(error, &unread))?;
    Ok(adopt(map).leaving_out(&[unread, left_out].concat()))
}
