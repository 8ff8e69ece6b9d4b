//! Clips in, map out.

use std::collections::HashSet;

use rayon::prelude::*;

use super::blend::{Blend, Luck};
use super::density::with_densities;
use super::layout;
use super::pattern::Palette;
use super::relax::relax;
use super::render::{Rendering, Variation};
use crate::motifs::clips::Choice;
use crate::motifs::map::Contents;
use crate::motifs::{Clip, LeftOut, Motif, MotifError, MotifMap, Note, Options, Source};
use crate::music::{Kind, nearest_step};
use crate::som::{Cancelled, Progress};
use crate::tonal::Key;

/// Tries at a note or a voicing of its own, for a node that plays just what another does.
const VARIATIONS: usize = 9;

pub struct Trained {
    pub map: MotifMap,
    pub left_out: Vec<LeftOut>,
    /// How many passages of songs were passed over because the map has them already.
    pub repeats: usize,
}

/// Trains a map. Sources of `previous` with the same names stay where they are, unless the options
/// ask for another layout.
pub fn train(
    clips: &[Clip],
    options: &Options,
    previous: Option<&MotifMap>,
    progress: &Progress,
) -> Result<Trained, MotifError> {
    options.check()?;
    let Choice { mut clips, bars, lattice, left_out, repeats } =
        Choice::new(clips, options, previous.map(MotifMap::lattice))?;
    let (kind, metre) = (clips[0].role.kind(), clips[0].metre);
    if let Some(previous) = previous {
        keep_places(&mut clips, previous, options);
    }
    let home = (options.align_keys && kind == Kind::Pitched).then(|| home_key(&clips, previous));
    let looped = |clip: &Clip| clip.looped(bars, home.map_or(0, |home| semitones_between(clip.key(), home)));
    let loops: Vec<Clip> = clips.iter().map(looped).collect();
    let key = commonest_key(&loops.iter().map(Clip::key).collect::<Vec<_>>());
    let palette = Palette::new(&loops);

    let nodes = layout::arrange(&palette, &clips, lattice, options, &progress.stage(0.0, 0.2))?;
    let blends = Blend::over(lattice, &nodes);
    let luck = Luck::new(palette.grid, clips.iter().map(|clip| clip.name.as_str()), options.seed);
    let drafts = relax(&palette, &blends, &luck, (lattice, &nodes), options.seed, &progress.stage(0.2, 0.9))?;
    let rendering = |(blend, draft)| Rendering {
        palette: &palette,
        blend,
        draft,
        luck: Some(&luck),
        metric: options.metric,
    };
    let renderings: Vec<Rendering> = blends.iter().zip(&drafts).map(rendering).collect();
    let motifs = render(&renderings, &nodes, options.seed, progress)?;
    progress.report(1.0)?;

    let source = |(mut clip, node): (Clip, usize)| {
        let name = std::mem::take(&mut clip.name);
        Source {
            name,
            node,
            clip: Clip { place: None, first_bar: None, unbarred: false, key_is_given: false, ..clip },
        }
    };
    let sources = clips.into_iter().zip(nodes).map(source).collect();
    let map = MotifMap(Contents {
        lattice,
        metre,
        bars,
        key,
        options: *options,
        sources,
        motifs,
        mixes_harmonies: false,
    });
    Ok(Trained { map, left_out, repeats })
}

/// Every node's motif: as written on the nodes of the `sources`, and elsewhere unlike any other if it can be.
fn render(
    renderings: &[Rendering],
    sources: &[usize],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Motif>, Cancelled> {
    let first_notes = |(node, rendering): (usize, &Rendering)| {
        progress.report(0.9)?;
        Ok(if sources.contains(&node) {
            rendering.draft.leader().motif.notes().to_vec()
        } else {
            rendering.notes(&[])
        })
    };
    let mut notes: Vec<Vec<Note>> =
        renderings.par_iter().enumerate().map(first_notes).collect::<Result<_, Cancelled>>()?;
    let outline = |notes: &[Note]| {
        let mut outline: Vec<_> = notes
            .iter()
            .map(|note| (nearest_step(note.beat), note.pitch, note.microtone.to_bits()))
            .collect();
        outline.sort_unstable();
        outline
    };
    let mut heard: HashSet<_> = sources.iter().map(|&node| outline(&notes[node])).collect();
    let is_twin = |&node: &usize| !sources.contains(&node) && !heard.insert(outline(&notes[node]));
    let twins: Vec<usize> = (0..notes.len()).filter(is_twin).collect();
    for node in twins.into_iter().filter(|&node| renderings[node].palette.grid.lanes == 1) {
        progress.report(0.9)?;
        let mut random = fastrand::Rng::with_seed(seed ^ node as u64);
        let mut variation =
            || Variation { strike: random.u32(..) as usize, side: if random.bool() { 1 } else { -1 } };
        let mut tries = (0..VARIATIONS).map(|tried| {
            renderings[node].notes(&[(); 3].map(|()| variation())[..1 + 3 * tried / VARIATIONS])
        });
        if let Some(varied) = tries.find(|varied| heard.insert(outline(varied))) {
            notes[node] = varied;
        }
    }
    let ranked = |(rendering, notes): (&Rendering, Vec<Note>)| {
        with_densities(rendering.palette, rendering.blend, notes)
    };
    Ok(renderings.par_iter().zip(notes).map(ranked).collect())
}

fn keep_places(clips: &mut [Clip], previous: &MotifMap, options: &Options) {
    let layout = |options: &Options| (options.metric, options.context, options.align_keys, options.seed);
    let kept = layout(options) == layout(&previous.options());
    for clip in clips {
        let known = previous.source_named(&clip.name).map(|source| previous.sources()[source].node);
        let place = known.map(|node| previous.lattice().flat_place(node));
        clip.place = clip.place.or(place).filter(|_| kept);
    }
}

/// The key that an aligned map already has, or else the one that leaves most clips where they are.
fn home_key(clips: &[Clip], previous: Option<&MotifMap>) -> Key {
    let aligned = previous.filter(|map| map.options().align_keys && map.kind() == Kind::Pitched);
    let keys: Vec<Key> = match aligned {
        Some(map) if clips.iter().any(|clip| clip.place.is_some()) => {
            map.sources().iter().map(|source| source.key()).collect()
        }
        _ => clips.iter().map(Clip::key).collect(),
    };
    commonest_key(&keys)
}

/// Of the commonest key signature, the commoner mode, and the first among equals.
fn commonest_key(keys: &[Key]) -> Key {
    let count = |&home: &Key| {
        let unmoved = keys.iter().filter(|&&key| semitones_between(key, home) == 0);
        (unmoved.count(), keys.iter().filter(|&&key| key == home).count())
    };
    keys.iter().rev().copied().max_by_key(count).unwrap_or_default()
}

/// The shorter way from one key signature to the other, so a minor key joins its relative major.
fn semitones_between(from: Key, to: Key) -> i32 {
    (i32::from(to.major_tonic()) - i32::from(from.major_tonic()) + 6).rem_euclid(12) - 6
}
