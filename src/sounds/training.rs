//! From a draft to a map, with a report on how well it tells its sounds apart.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::fit::{Lesson, Plan};
use super::map::Parts;
use super::{Draft, Example, Response, Score, Sound, SoundMap, clusters};
use crate::som::{Cancelled, LatticeError, Progress};

/// Examples kept in a map, which holds it under a megabyte. Longer takes are thinned evenly.
const MOST_EXAMPLES: usize = 2000;
const MOST_EXAMPLES_A_SOUND: usize = 400;
const FOLDS: usize = 4;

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
    #[error("{sounds} sounds need from {sounds} to {max} nodes, not {nodes}: choose another size", max = SoundMap::MAX_NODES)]
    Size { sounds: usize, nodes: usize },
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
    let previous = previous.filter(|previous| previous.listen() == draft.listen);
    let draft = settle(draft, previous)?;
    if let Some(same) = previous.filter(|map| map.0.seed == seed).and_then(|map| map.renamed(&draft)) {
        return Ok(same);
    }
    let Draft { listen, lattice, sounds, .. } = draft;
    let pinned = sounds.iter().all(|sound| sound.place.is_some());
    let plan = Plan { listen, lattice, sound_count: sounds.len(), pinned, seed };
    let mut lessons = Vec::new();
    for (sound, taught) in sounds.iter().enumerate() {
        lessons.extend(taught.examples.iter().map(|example| {
            let moment = example.moment();
            let lay = || previous.map(|map| map.name(&moment, Response::Ms25).place);
            Lesson { moment, sound, place: if pinned { taught.place } else { lay() } }
        }));
    }
    let fit = Arc::new(plan.fit(&lessons, &progress.stage(0.0, 0.3))?);
    let scores = cross_validate(&plan, &lessons, &progress.stage(0.3, 1.0))?;
    Ok(SoundMap(Parts { listen, sounds, seed, fit, scores }))
}

/// The draft as the map will keep it: checked, clustered and thinned.
fn settle(draft: &Draft, previous: Option<&SoundMap>) -> Result<Draft, TrainError> {
    let usable = |examples: &[Example], most: usize| -> Vec<Example> {
        let usable: Vec<_> = examples.iter().filter(|example| example.listen() == draft.listen).collect();
        let kept = usable.len().min(most);
        (0..kept).map(|index| *usable[index * usable.len() / kept]).collect()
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
        _ if !(fewest..=SoundMap::MAX_NODES).contains(&nodes) => {
            return Err(TrainError::Size { sounds: fewest, nodes });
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
    Ok(Draft { lattice: draft.lattice, sounds, ..Draft::new(draft.listen) })
}

/// For each response, each sound's score. A fold is one unbroken stretch of every sound's examples,
/// since neighbours in a take flatter each other.
fn cross_validate(
    plan: &Plan,
    lessons: &[Lesson],
    progress: &Progress,
) -> Result<Vec<Vec<Score>>, Cancelled> {
    let responses = plan.listen.responses();
    let fold_of = |own: &[Lesson], index: usize| (own.len() > 1).then(|| index * FOLDS / own.len());
    let by_sound = lessons.chunk_by(|a, b| a.sound == b.sound);
    let folds: Vec<_> =
        by_sound.flat_map(|own| (0..own.len()).map(move |index| fold_of(own, index))).collect();
    let try_fold = |fold: usize| -> Result<Vec<_>, Cancelled> {
        progress.report(fold as f32 / FOLDS as f32 / 2.0)?;
        let part =
            |tried: bool| lessons.iter().zip(&folds).filter(move |(_, f)| (**f == Some(fold)) == tried);
        let taught: Vec<Lesson> = part(false).map(|(lesson, _)| *lesson).collect();
        let fit = plan.fit(&taught, &Progress::default())?;
        let mut outcomes = Vec::new();
        for (index, (view, &response)) in fit.views.iter().zip(responses).enumerate() {
            let named = |lesson: &Lesson| view.name(&lesson.moment, response, &fit.labels).sound;
            outcomes.extend(part(true).map(|(lesson, _)| (index, lesson.sound, named(lesson))));
        }
        Ok(outcomes)
    };
    let outcomes = (0..FOLDS).into_par_iter().map(try_fold).collect::<Result<Vec<_>, _>>()?;
    let mut scores = vec![vec![Score::default(); plan.sound_count]; responses.len()];
    for (view, sound, named) in outcomes.into_iter().flatten() {
        let score = &mut scores[view][sound];
        score.tried += 1;
        match (named, score.taken_for.iter_mut().find(|(other, _)| Some(*other) == named)) {
            (Some(named), _) if named == sound => score.right += 1,
            (_, Some((_, times))) => *times += 1,
            (Some(other), None) => score.taken_for.push((other, 1)),
            (None, None) => {}
        }
    }
    scores.iter_mut().flatten().for_each(|score| score.taken_for.sort_by_key(|&(_, times)| Reverse(times)));
    progress.report(1.0)?;
    Ok(scores)
}
