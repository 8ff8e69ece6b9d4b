//! The jobs that change the motif map.

use std::sync::Arc;

use super::job::{Failure, Job, Outcome, Subject, explained};
use crate::controls::{Control, Settings};
use crate::engine::{Program, Status};
use crate::motifs::{self, Band, Clip, LeftOut, MotifMap, Options, Section, Trained};
use crate::music::{ClipNote, DRUM_CHANNEL, Kind, Role, Take};
use crate::preset::{Preset, Route};
use crate::som::{Place, Progress};

impl Job {
    /// Changes the map's sections or its options, and retrains it.
    pub fn edit_motifs(
        title: &str,
        edit: impl FnOnce(&mut Vec<Section>, &mut Options) + Send + 'static,
    ) -> Self {
        Self::new(title, Subject::Motifs, move |preset, progress| {
            let (mut sections, mut options) = sections_and_options(preset.motifs.as_deref());
            edit(&mut sections, &mut options);
            if sections.is_empty() {
                return Ok(Outcome::new(Preset::clear_motifs));
            }
            train(&sections, &options, preset.motifs.as_deref(), Vec::new(), progress, |_| Vec::new())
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
    /// The source holds what Density, the locks and the held parts made of the motif. So that it goes on sounding as it
    /// did, they are put back and the puck goes onto it, unless a scene or the path has the puck.
    pub fn keep(program: &Program, status: &Status) -> Result<Self, String> {
        let (phrase, silent) = (status.pass.phrase, "No motif is playing.");
        let (spot, (map, like)) =
            (phrase.spot, phrase.map(program).zip(phrase.leading(program)).ok_or(silent)?);
        let mut section =
            map.section_of("Kept", like.chart(), |role| status.pass.notes(role, program)).ok_or(silent)?;
        let is_written = |band: &Band| {
            let written =
                map.section_of("Kept", like.chart(), |role| band[role].written().copied().collect());
            written.as_ref() == Some(&section)
        };
        let sources = program
            .preset()
            .motifs
            .iter()
            .flat_map(|map| map.sources().iter().map(move |source| (map, source)));
        if let Some((_, source)) = { sources }.find(|(map, source)| is_written(map.band(source.node))) {
            return Err(format!("This is \"{}\" already. Move the puck between the sources.", source.name));
        }
        let was_shaped = !program.band(spot).is_some_and(is_written);
        let by_hand = !status.on_path && status.overrides.scene.is_none();
        let holding: Vec<Control> = phrase.holding().collect();
        section.place = Some(spot.place);
        Ok(Self::live("Keep motif", Subject::Motifs, move |preset, progress| {
            let map = add(&section, preset, progress)?;
            let node = map.sources()[map.sources().len() - 1].node;
            let [x, y] = map.lattice().flat_place(node);
            let mut moves = Settings::new();
            if by_hand && (was_shaped || node != map.lattice().node_at(spot.place)) {
                moves.extend([(Control::X, x), (Control::Y, y)]);
                let shaping = holding.iter().chain(&[Control::Density]);
                moves.extend(shaping.map(|&control| (control, control.spec().default)));
            }
            Ok(Outcome { moves, ..adopt(map) })
        }))
    }

    /// Gives a part of the source `name` these notes. If there is no such source, the morph at `place` becomes it.
    pub fn edit_notes(name: String, place: Place, role: Role, notes: Vec<ClipNote>) -> Self {
        Self::live("Edit notes", Subject::Motifs, move |preset, progress| {
            let previous = preset.motifs.as_deref().ok_or("there is no motif map")?;
            let (source, mut sections) = (previous.source_named(&name), previous.sections());
            let node =
                source.map_or(previous.lattice().node_at(place), |index| previous.sources()[index].node);
            let edited = previous
                .section_edited(&name, node, role, &notes)
                .ok_or("a source needs at least one note")?;
            match source {
                Some(index) => sections[index] = edited,
                None => sections.push(edited),
            }
            let map = train_whole(&sections, &previous.options(), Some(previous), progress)?;
            let node = map.source_named(&name).map(|index| map.sources()[index].node);
            // A map that grows has its nodes in other places.
            let moved = node
                .filter(|&node| node != map.lattice().node_at(place))
                .map(|node| map.lattice().flat_place(node));
            let moves = moved.into_iter().flat_map(|[x, y]| [(Control::X, x), (Control::Y, y)]).collect();
            Ok(Outcome { moves, ..adopt(map) })
        })
    }

    /// Adds what was played into the MIDI input, as the map's one part, or in a band as the part that it sounds like.
    pub(super) fn add_take(take: Take) -> Self {
        Self::live("Record motif", Subject::Motifs, move |preset, progress| {
            let on_pads = take.notes.iter().all(|note| note.channel == DRUM_CHANNEL);
            let guess = if on_pads { Kind::Drums } else { Kind::Pitched };
            let metre = take.metres.first().map(|&(_, metre)| metre).unwrap_or_default();
            let bars = (take.beats / metre.beats_per_bar()).round() as usize;
            let clip = Clip::played("Take", guess, metre, bars, &take.notes);
            Ok(adopt(add(&clip.into(), preset, progress)?))
        })
    }
}

pub(super) fn sections_and_options(map: Option<&MotifMap>) -> (Vec<Section>, Options) {
    map.map(|map| (map.sections(), map.options())).unwrap_or_default()
}

/// The map with all of `section` on it as its last sources, under the first numbers that are free.
fn add(section: &Section, preset: &Preset, progress: &Progress) -> Result<MotifMap, Failure> {
    let previous = preset.motifs.as_deref();
    let (mut sections, options) = sections_and_options(previous);
    for piece in motifs::fitted(section, previous) {
        let free = |name: &String| sections.iter().all(|other| other.name != *name);
        let name = (1..).map(|number| format!("{} {number}", section.name)).find(free).unwrap_or_default();
        sections.push(piece.named(&name));
    }
    train_whole(&sections, &options, previous, progress)
}

fn train_whole(
    sections: &[Section],
    options: &Options,
    previous: Option<&MotifMap>,
    progress: &Progress,
) -> Result<MotifMap, Failure> {
    let Trained { map, left_out, .. } = motifs::train(sections, options, previous, progress)?;
    if left_out.is_empty() { Ok(map) } else { Err(explained("the map cannot hold it", &left_out)) }
}

fn adopt(map: MotifMap) -> Outcome {
    Outcome::telling(|preset| preset.set_motifs(Arc::new(map)))
}

/// `report` says what the map's new sources were taken for.
pub(super) fn train(
    sections: &[Section],
    options: &Options,
    previous: Option<&MotifMap>,
    unread: Vec<LeftOut>,
    progress: &Progress,
    report: impl FnOnce(&MotifMap) -> Vec<String>,
) -> Result<Outcome, Failure> {
    let trained = motifs::train(sections, options, previous, progress);
    let Trained { map, left_out, .. } = trained.map_err(|error| explained(error, &unread))?;
    Ok(Outcome { report: report(&map), ..adopt(map).leaving_out(&[unread, left_out].concat()) })
}
