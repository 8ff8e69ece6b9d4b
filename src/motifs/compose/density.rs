//! The order in which Density takes a motif's notes away, and the notes that it adds.

use super::pattern::{grid_beat, lane};
use super::render::{Rendering, tidy};
use super::token::{Texture, Token, pitches_in};
use crate::motifs::motif::WRITTEN_DENSITY;
use crate::motifs::{Motif, Note};
use crate::music::{HATS, SNARES, STEP_BEATS, STEPS_PER_BEAT, nearest_step};

/// Extra notes are softer than the written ones, so the riff stays in front.
const EXTRA_VELOCITY: f32 = 0.75;
const GHOST_SNARE_VELOCITY: f32 = 0.45;
/// Full Density at most doubles a motif, but gives a sparse one at least this many notes more.
const FEWEST_EXTRAS: usize = 8;

/// Ranks the written notes, and adds the extra ones.
pub(crate) fn with_densities(rendering: &Rendering, mut notes: Vec<Note>) -> Motif {
    let palette = rendering.palette;
    notes.sort_by(|a, b| a.beat.total_cmp(&b.beat));
    // The notes of a chord come and go together.
    let strength = |note: &Note| {
        let step = nearest_step(note.grid_beat) % palette.steps;
        let weight = match palette.texture {
            Texture::Chords => 0.0,
            Texture::Line => f32::from(note.velocity) / 127.0 + 0.2 * note.length.min(1.0) as f32,
            Texture::Drums => f32::from(note.velocity) / 127.0 + 0.4 * f32::from(note.pitch <= 40),
        };
        palette.accent(step) + weight - 1e-4 * step as f32
    };
    let mut written: Vec<(f32, Note)> = notes.iter().map(|note| (strength(note), *note)).collect();
    let mut extras = match palette.texture {
        Texture::Drums => extra_hits(rendering, &notes),
        _ => extra_notes(rendering, &notes),
    };
    rank(&mut written, 0.0, WRITTEN_DENSITY);
    extras.sort_by(|a, b| b.0.total_cmp(&a.0));
    if let Some(&(too_weak, _)) = extras.get(notes.len().max(FEWEST_EXTRAS)) {
        extras.retain(|&(strength, _)| strength > too_weak);
    }
    // Density has to rise a little before the first extra note comes, so a knob near the middle is safe.
    rank(&mut extras, WRITTEN_DENSITY + 0.05, 1.0);
    Motif::new(written.into_iter().chain(extras).map(|(_, note)| note).collect())
}

/// Sorts the strongest first, and spreads their densities evenly, in whole percents.
fn rank(notes: &mut [(f32, Note)], lowest: f32, highest: f32) {
    notes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (count, mut stronger) = (notes.len() as f32, 0.0);
    for equals in notes.chunk_by_mut(|a, b| a.0 == b.0) {
        let density = ((lowest + (highest - lowest) * stronger / count) * 100.0).round() / 100.0;
        equals.iter_mut().for_each(|(_, note)| note.density = density);
        stronger += equals.len() as f32;
    }
}

/// Passing notes in a line and restruck chords, first where the nearby sources have notes.
fn extra_notes(rendering: &Rendering, written: &[Note]) -> Vec<(f32, Note)> {
    let Rendering { palette, blend, tokens, .. } = rendering;
    let mut by_step = vec![Vec::new(); palette.steps];
    written.iter().for_each(|note| by_step[nearest_step(note.grid_beat) % palette.steps].push(*note));
    let scale = Token::of_classes(pitches_in(tokens).classes() | palette.patterns[blend.0[0].0].classes);
    let Some(mut last) = by_step.iter().rfind(|notes| !notes.is_empty()) else { return Vec::new() };
    let (slots, mut extras) = (slots(rendering, written), Vec::new());
    for (step, notes) in by_step.iter().enumerate() {
        if !notes.is_empty() {
            last = notes;
            continue;
        }
        let Some(slot) = slots[step] else { continue };
        let support = blend.mean(palette, |source| f32::from(source.tokens[step].strikes()));
        let strength = palette.accent(step) + support - 1e-4 * step as f32;
        let chord = Token::of_all(last.iter().map(|note| note.pitch));
        for model in last.iter().take(if palette.texture == Texture::Line { 1 } else { usize::MAX }) {
            let mut note = Note {
                lane: lane(palette.texture, chord, model.pitch),
                ..softened(slot, model, EXTRA_VELOCITY)
            };
            // Just ahead of the next note, a line passes through the scale toward it.
            let next = by_step.iter().cycle().skip(step + 1).take(2).find_map(|notes| notes.first());
            if let Some(next) = next.filter(|_| palette.texture == Texture::Line && model.microtone == 0.0) {
                let between = Token::span(
                    model.pitch.min(next.pitch) + 1,
                    model.pitch.max(next.pitch).saturating_sub(1),
                );
                note.pitch = scale.among(between).nearest(next.pitch).unwrap_or(model.pitch);
            }
            extras.push((strength, note));
        }
    }
    extras
}

/// The hits that nearby sources have on the motif's own drums, then running hats and ghost snares.
fn extra_hits(rendering: &Rendering, written: &[Note]) -> Vec<(f32, Note)> {
    let Rendering { palette, blend, tokens, .. } = rendering;
    let families = [HATS, SNARES].map(Token::of_drums);
    let hits = |pitch| written.iter().filter(move |note| note.pitch == pitch);
    let [hat, snare] = families.map(|drums| drums.pitches().max_by_key(|&pitch| hits(pitch).count()));
    let busiest = pitches_in(tokens).pitches().max_by_key(|&pitch| hits(pitch).count());
    let timekeeper = hat.filter(|&hat| hits(hat).next().is_some()).or(busiest);
    let mut extras = Vec::new();
    let mut taken = tokens.to_vec();
    let slots = slots(rendering, written);
    for pitch in pitches_in(tokens).pitches() {
        let Some(model) = hits(pitch).max_by_key(|note| note.velocity) else { continue };
        let rivals = families.into_iter().find(|drums| drums.has(pitch)).unwrap_or(Token::of(pitch));
        let mean_velocity =
            hits(pitch).map(|note| f32::from(note.velocity)).sum::<f32>() / hits(pitch).count() as f32;
        for (step, slot) in slots.iter().enumerate() {
            let Some(slot) = slot.filter(|_| !taken[step].among(rivals).strikes()) else { continue };
            let support = blend.mean(palette, |source| f32::from(source.tokens[step].has(pitch)));
            let (filling, level) = match Some(pitch) {
                drum if drum == timekeeper => (0.4 + 0.3 * palette.accent(step), EXTRA_VELOCITY),
                drum if drum == snare => (0.2 * f32::from(step % 2 == 1), GHOST_SNARE_VELOCITY),
                _ => (0.0, EXTRA_VELOCITY),
            };
            if support + filling > 0.1 {
                taken[step] = taken[step].with(Token::of(pitch));
                let note = softened(slot, model, level * mean_velocity / f32::from(model.velocity));
                // The last term spreads equal hits over the loop, where they would fill it from the start.
                extras.push((support + filling + 1e-4 * (step as u8).reverse_bits() as f32, note));
            }
        }
    }
    extras
}

/// For each step, when an extra note would start, and its place on the grid. Extra notes swing as
/// the written ones do, and the empty beats of a shuffle shuffle too.
fn slots(rendering: &Rendering, written: &[Note]) -> Vec<Option<(f64, f64)>> {
    let shuffles =
        3 * rendering.triplets.iter().filter(|&&triplet| triplet).count() > rendering.triplets.len();
    let empty =
        |beat: &[Token]| beat.len() == STEPS_PER_BEAT && !beat[1..].iter().any(|token| token.strikes());
    let beats = rendering.tokens.chunks(STEPS_PER_BEAT).zip(&rendering.triplets);
    let triplets: Vec<bool> = beats.map(|(beat, &triplet)| triplet || (shuffles && empty(beat))).collect();
    let lateness = [0, 3].map(|twelfths| {
        let alike = written.iter().filter(|note| (12.0 * note.grid_beat).round() as usize % 6 == twelfths);
        alike.clone().map(|note| note.beat - note.grid_beat).sum::<f64>() / alike.count().max(1) as f64
    });
    let slot = |step: usize| {
        let grid = grid_beat(step, &triplets);
        match triplets[step / STEPS_PER_BEAT] {
            true => (step % STEPS_PER_BEAT != 2).then(|| (tidy(grid), grid)),
            false => Some((tidy((grid + lateness[step % 2]).max(0.0)), grid)),
        }
    };
    (0..rendering.tokens.len()).map(slot).collect()
}

/// `model` again in `slot`: softer, and over before the next step, however that is swung.
fn softened((beat, grid_beat): (f64, f64), model: &Note, level: f32) -> Note {
    let velocity = (f32::from(model.velocity) * level).round().max(1.0) as u8;
    let length = tidy(0.9 * (STEP_BEATS - (beat - grid_beat).max(0.0))).min(model.length);
    Note { beat, grid_beat, velocity, length, ..*model }
}
