//! Clips in, map out.

use rayon::prelude::*;

use super::blend::{Blend, Race};
use super::density::with_densities;
use super::draft::Draft;
use super::layout;
use super::pattern::Palette;
use super::relax::Relaxation;
use super::render::Rendering;
use crate::motifs::clips::Choice;
use crate::motifs::map::Contents;
use crate::motifs::{Clip, ClipNote, Kind, LeftOut, MotifError, MotifMap, Options, Source};
use crate::som::{Cancelled, Progress};
use crate::tonal::Key;

pub struct Trained {
    pub map: MotifMap,
    pub left_out: Vec<LeftOut>,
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
    let Choice { mut clips, bars, lattice, left_out } =
        Choice::new(clips, options, previous.map(MotifMap::lattice))?;
    let (kind, metre) = (clips[0].kind, clips[0].metre);
    if let Some(previous) = previous {
        keep_places(&mut clips, previous, options);
    }
    let home = (options.align_keys && kind == Kind::Pitched).then(|| home_key(&clips, previous));
    let looped = |clip: &Clip| clip.looped(bars, home.map_or(0, |home| semitones_between(clip.key, home)));
    let notes: Vec<Vec<ClipNote>> = clips.iter().map(looped).collect();
    let key = Key::of_notes(notes.iter().flatten().map(|note| (note.pitch, note.length)));
    let palette = Palette::new(&notes, kind, metre, bars as f64 * metre.beats_per_bar());

    let nodes = layout::arrange(&palette, &clips, lattice, options, &progress.stage(0.0, 0.2))?;
    let blends = Blend::over(lattice, &nodes);
    let race = Race::new(&palette, clips.iter().map(|clip| clip.name.as_str()), options.seed);
    let drafts = blends.iter().map(|blend| Draft::new(&palette, blend, race.winners(blend))).collect();
    let relaxation = Relaxation::new(&palette, &blends, lattice, drafts, options.seed);
    let tokens = relaxation.run(&nodes, &progress.stage(0.2, 0.9))?;
    let motif = |node: usize| {
        progress.report(0.9)?;
        let rendering = Rendering::new(&palette, &blends[node], &tokens[node]);
        let exact =
            nodes.iter().position(|&source| source == node).map(|source| &palette.patterns[source].notes);
        Ok(with_densities(&rendering, exact.cloned().unwrap_or_else(|| rendering.notes(options.metric))))
    };
    let motifs = (0..tokens.len()).into_par_iter().map(motif).collect::<Result<_, Cancelled>>()?;
    progress.report(1.0)?;

    let source = |(mut clip, node): (Clip, usize)| {
        let name = std::mem::take(&mut clip.name);
        Source { name, node, clip: Clip { place: None, first_bar: None, unbarred: false, ..clip } }
    };
    let sources = clips.into_iter().zip(nodes).map(source).collect();
    let map = MotifMap(Contents { lattice, kind, metre, bars, key, options: *options, sources, motifs });
    Ok(Trained { map, left_out })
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
            map.sources().iter().map(|source| source.clip.key).collect()
        }
        _ => clips.iter().map(|clip| clip.key).collect(),
    };
    let unmoved = |&home: &Key| keys.iter().filter(|&&key| semitones_between(key, home) == 0).count();
    keys.iter().rev().copied().max_by_key(unmoved).unwrap_or_default()
}

/// The shorter way from one key signature to the other, so a minor key joins its relative major.
fn semitones_between(from: Key, to: Key) -> i32 {
    let major_tonic = |key: Key| i32::from(key.tonic) + if key.scale.is_minor() { 3 } else { 0 };
    (major_tonic(to) - major_tonic(from) + 6).rem_euclid(12) - 6
}
