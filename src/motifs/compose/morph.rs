//! From one source to another, one edit at a time.
//!
//! A straight line over the map may pass near a third source and so move away from its target. A
//! morph changes only what differs, and each thing once.

use super::blend::Blend;
use super::density::with_densities;
use super::pattern::Palette;
use super::render::Rendering;
use super::style::{LONGEST_CHANGE, Style};
use super::token::{Token, note_count};
use crate::motifs::{Motif, MotifMap};

/// Times the squared miss of the note count that is due. Taking weak beats first counts up to 1.
const DENSITY_COST: f32 = 0.15;
/// For each further edit that is made in the same go.
const BATCH_COST: f32 = 10.0;

/// `count` motifs that begin on source `from` and end on source `to`, with the edits spread evenly.
///
/// Both are indices into [`MotifMap::sources`].
pub fn morph(map: &MotifMap, from: usize, to: usize, count: usize) -> Vec<Motif> {
    let ends = [from, to].map(|source| map.motif(map.sources()[source].node));
    let palette = Palette::new(
        &ends.map(|end| map.clip_of("", end.written()).notes),
        map.kind(),
        map.metre(),
        map.beats(),
    );
    let stages = stages(&palette);
    let edits = stages[stages.len() - 1].0;
    let motif = |index: usize| {
        if index == 0 || index + 1 == count {
            return ends[index.min(1)].clone();
        }
        let share = index as f32 / (count - 1) as f32;
        let due = stages.partition_point(|&(done, _)| done <= share * edits + 0.5);
        let blend = Blend::new([(0, 1.0 - share), (1, share)]);
        let rendering = Rendering::new(&palette, &blend, &stages[due - 1].1);
        with_densities(&rendering, rendering.notes(map.options().metric))
    };
    (0..count).map(motif).collect()
}

/// The tokens after each edit, with the number of edits made so far.
fn stages(palette: &Palette) -> Vec<(f32, Vec<Token>)> {
    let (style, texture) = (Style::of(palette), palette.texture);
    let (first, target) = (&palette.patterns[0].tokens, &palette.patterns[1].tokens);
    let edits = texture.distance(first, target);
    let (first_notes, last_notes) = (note_count(first) as f32, note_count(target) as f32);
    let mut stages = vec![(0.0, first.clone())];
    let mut tokens = first.clone();
    loop {
        let done = edits - texture.distance(&tokens, target);
        let surplus = note_count(&tokens) as f32 - first_notes - (last_notes - first_notes) * done / edits;
        let mut best = (f32::INFINITY, None);
        for step in (0..palette.steps).filter(|&step| first[step] != target[step]) {
            // A whole note of a line at once gets past the stage at which it would be too short.
            let run = &target[step..palette.steps.min(step + style.fewest_steps.min(LONGEST_CHANGE))];
            let whole = (run.len() > 1 && tokens[step] != target[step]).then(|| run.to_vec());
            for new in texture.moves(tokens[step], target[step]).map(|token| vec![token]).chain(whole) {
                let old = &tokens[step..step + new.len()];
                let added = note_count(&new) as f32 - note_count(old) as f32;
                let cost = DENSITY_COST * ((surplus + added).powi(2) - surplus.powi(2))
                    + BATCH_COST * (texture.distance(old, &new) - 1.5).max(0.0)
                    + palette.accent(step)
                    + style.rise(&mut tokens, step, &new);
                if cost < best.0 {
                    best = (cost, Some((step, new)));
                }
            }
        }
        let Some((step, new)) = best.1 else { return stages };
        tokens[step..step + new.len()].copy_from_slice(&new);
        stages.push((edits - texture.distance(&tokens, target), tokens.clone()));
    }
}
