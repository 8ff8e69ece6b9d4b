//! From a draft to a map, with a report on how well it tells its sounds apart.

use std::sync::Arc;

use super::{Draft, clusters};
use crate::hearing::{Hit, Response};
use crate::som::{Cancelled, LatticeError, Progress};
use crate::sounds::classifier::{Classifier, Scored};
use crate::sounds::hits::{HitClassifier, Kit};
use crate::sounds::layout::{Labelled, Layout};
use crate::sounds::map::Model;
use crate::sounds::{Example, Listen, Sound, SoundMap};

/// Examples kept in a map, which holds it to 6 MB with their audio. Longer takes are thinned evenly.
const MOST_EXAMPLES: usize = 2000;
const MOST_EXAMPLES_A_SOUND: usize = 400;
/// Examples this far below the loudest of their sound are the room, or the player shifting on the stool.
const STRAY_DB: f32 = 40.0;
/// In a lesson of up to so many hits, one that the map gives to another drum is a stray. In a longer one it is
/// more often a hard case, and worth learning.
const SHORT_LESSON: usize = 100;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum TrainError {
    #[error("nothing has been taught: play some sounds, or add recordings of them")]
    Empty,
    #[error("nothing was heard of \"{0}\": teach it again, louder, or remove it")]
    Untaught(String),
    #[error("\"{0}\" needs a note up to 127, a channel up to 16 and a place on the map")]
    BadSetting(String),
    #[error("{0} sounds are over the limit of {max}: remove some", max = SoundMap::MAX_SOUNDS)]
    TooManySounds(usize),
    #[error(
        "{clusters} clusters cannot be cut from {examples} unlabelled examples: play more, or ask for fewer"
    )]
    Clusters { clusters: usize, examples: usize },
    #[error("this map needs from {sounds} to {most} nodes, not {nodes}: choose another size")]
    Size { sounds: usize, most: usize, nodes: usize },
    #[error(transparent)]
    Lattice(#[from] LatticeError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Trains a map whose sounds are the draft's, in order, and then its clusters.
///
/// Sounds stay about where they lay on the `previous` map, and a cluster that it knew keeps its name
/// and note.
pub fn train(
    draft: &Draft,
    previous: Option<&SoundMap>,
    seed: u64,
    progress: &Progress,
) -> Result<SoundMap, TrainError> {
    train_in_stages(draft, previous, seed, progress, drop)
}

/// As [`train`]. Most of its time goes on cross-validation and on the drums that are struck together, so
/// `early` first gets the same nodes without those: a map to be heard by until the whole one is ready.
pub fn train_in_stages(
    draft: &Draft,
    previous: Option<&SoundMap>,
    seed: u64,
    progress: &Progress,
    early: impl FnOnce(SoundMap),
) -> Result<SoundMap, TrainError> {
    let previous = previous.filter(|previous| previous.listen() == draft.listen);
    let draft = settle(draft, previous)?;
    if let Some(same) = previous.filter(|map| map.seed == seed).and_then(|map| map.renamed(&draft)) {
        return Ok(same);
    }
    let Draft { listen, lattice, sounds, bleed, .. } = draft;
    let pinned = sounds.iter().all(|sound| sound.place.is_some());
    let layout = &Layout { lattice, sound_count: sounds.len(), pinned, seed };
    let place = |sound: &Sound, example: &Example| {
        if pinned { sound.place } else { Some(previous?.name(example)?.vote.place) }
    };
    let map_of = |model| SoundMap { sounds: sounds.clone(), seed, bleed, model: Arc::new(model) };
    Ok(map_of(match listen {
        Listen::Hits => {
            let examples = labelled(&sounds, Example::hit, place);
            let untested = |hits| early(map_of(Model::Hits(hits)));
            let mut hits =
                Scored::<HitClassifier>::train(layout, &examples, &progress.stage(0.0, 0.6), untested)?;
            hits.classifier.kit = train_kit(&hits.classifier, &sounds, &examples, seed).map(Box::new);
            progress.report(1.0)?;
            Model::Hits(hits)
        }
        Listen::Flow => {
            let untested = |flow| early(map_of(Model::Flow(flow)));
            Model::Flow(Scored::train(
                layout,
                &labelled(&sounds, Example::texture, place),
                progress,
                untested,
            )?)
        }
    }))
}

/// `None` for a voice, or where no two sounds can be struck together.
fn train_kit(
    classifier: &HitClassifier,
    sounds: &[Sound],
    examples: &[Labelled<Hit>],
    seed: u64,
) -> Option<Kit> {
    if classifier.is_voice {
        return None;
    }
    let drums: Vec<_> = sounds.iter().map(Sound::drum).collect();
    // A stray in another drum's lesson would teach that the two sound together.
    let own = |&Labelled { input, sound, .. }: &Labelled<Hit>| {
        let (drum, is_short) = (drums[sound]?, sounds[sound].examples.len() <= SHORT_LESSON);
        let is_stray = is_short && drums[classifier.vote(&input, Response::Ms25).sound] != Some(drum);
        (!is_stray).then_some((drum, input))
    };
    let lone_hits: Vec<_> = examples.iter().filter_map(own).collect();
    Kit::train(&lone_hits, drums, &classifier.nodes, seed)
}

/// The examples that give an `input`, sound by sound.
fn labelled<I>(
    sounds: &[Sound],
    input: fn(&Example) -> Option<I>,
    place: impl Fn(&Sound, &Example) -> Option<[f32; 3]>,
) -> Vec<Labelled<I>> {
    let mut all = Vec::new();
    for (index, sound) in sounds.iter().enumerate() {
        let label =
            |example| Some(Labelled { input: input(example)?, sound: index, place: place(sound, example) });
        all.extend(sound.examples.iter().filter_map(label));
    }
    all
}

/// The draft as the map will keep it: checked, clustered and thinned.
fn settle(draft: &Draft, previous: Option<&SoundMap>) -> Result<Draft, TrainError> {
    let usable = |examples: &[Example], most: usize| -> Vec<Example> {
        let of_kind = examples.iter().filter(|example| example.listen() == draft.listen);
        let mut usable: Vec<_> = of_kind.map(|example| (example, example.level_db())).collect();
        let loudest_db = usable.iter().map(|&(_, level_db)| level_db).fold(f32::MIN, f32::max);
        usable.retain(|&(_, level_db)| level_db > loudest_db - STRAY_DB);
        let kept = usable.len().min(most);
        (0..kept).map(|index| usable[index * usable.len() / kept].0.clone()).collect()
    };
    let nodes = draft.lattice.check()?.node_count();
    let unlabelled = usable(&draft.unlabelled, MOST_EXAMPLES / 2);
    let fewest = draft.sounds.len() + if unlabelled.is_empty() { 0 } else { draft.clusters.unwrap_or(1) };
    match draft.clusters {
        _ if draft.sounds.is_empty() && unlabelled.is_empty() => return Err(TrainError::Empty),
        Some(clusters) if !(1..=unlabelled.len()).contains(&clusters) => {
            return Err(TrainError::Clusters { clusters, examples: unlabelled.len() });
        }
        _ if fewest > SoundMap::MAX_SOUNDS => return Err(TrainError::TooManySounds(fewest)),
        _ if !(fewest..=draft.listen.most_nodes()).contains(&nodes) => {
            return Err(TrainError::Size { sounds: fewest, most: draft.listen.most_nodes(), nodes });
        }
        _ => {}
    }
    let mut sounds = draft.sounds.clone();
    let room = nodes.min(SoundMap::MAX_SOUNDS) - sounds.len();
    let clusters = clusters::cut(&unlabelled, draft.clusters, room);
    clusters::name(clusters, previous, &mut sounds);
    let most = (MOST_EXAMPLES / sounds.len()).min(MOST_EXAMPLES_A_SOUND);
    for sound in &mut sounds {
        sound.examples = Arc::new(usable(&sound.examples, most));
    }
    if let Some(sound) = sounds.iter().find(|sound| !Sound::is_valid(sound)) {
        return Err(TrainError::BadSetting(sound.name.clone()));
    }
    if let Some(sound) = sounds.iter().find(|sound| sound.examples.is_empty()) {
        return Err(TrainError::Untaught(sound.name.clone()));
    }
    Ok(Draft { lattice: draft.lattice, sounds, bleed: draft.bleed, ..Draft::new(draft.listen) })
}
