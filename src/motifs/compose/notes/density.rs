//! The order in which Density takes a motif's notes away, and the notes that it adds.

use crate::motifs::Note;
use crate::motifs::compose::blend::Blend;
use crate::motifs::compose::form::Grid;
use crate::motifs::compose::pattern::{Palette, Pattern};
use crate::motifs::compose::score::Score;
use crate::motifs::motif::WRITTEN_DENSITY;
use crate::music::{ClipNote, HATS, Pitches, Role, SNARES, STEP_BEATS, STEPS_PER_BEAT, nearest_step};

/// Extra notes are softer than the written ones, so the riff stays in front.
const EXTRA_VELOCITY: f32 = 0.75;
const GHOST_SNARE_VELOCITY: f32 = 0.45;
/// Full Density at most doubles a motif, but gives a sparse one at least this many notes more.
const FEWEST_EXTRAS: usize = 8;

/// Density has to rise a little before the first extra note comes, so a knob near the middle is safe.
const FIRST_EXTRA_DENSITY: f32 = WRITTEN_DENSITY + 0.05;
/// Below this a band is silent. From the drums up, each further part comes in this much later.
const FIRST_PART_DENSITY: f32 = 0.02;
const DENSITY_BETWEEN_PARTS: f32 = 0.1;
/// By role, the share of a part that comes in at once: a pulse, the roots, the changes, and most of a tune.
const CORE_SHARES: [f32; 4] = [0.1, 0.25, 0.25, 0.6];
/// By role, the share of its extra notes that a part plays in a band, where they would crowd the tune.
const EXTRA_SHARES: [f32; 4] = [1.0, 0.7, 0.4, 0.25];

/// How a part comes in as Density rises.
#[derive(Clone, Copy)]
pub(in crate::motifs::compose) struct Entrance {
    density: f32,
    core_share: f32,
    extra_share: f32,
}

impl Entrance {
    /// For this part, where `leader` leads. A map of one part never falls silent.
    pub fn of(role: Role, score: &Score, leader: usize) -> Self {
        if score.parts.len() == 1 {
            return Self { density: 0.0, core_share: 0.0, extra_share: 1.0 };
        }
        let under = score.roles_in(leader).into_iter().filter(|&other| other < role).count();
        Self {
            density: FIRST_PART_DENSITY + DENSITY_BETWEEN_PARTS * under as f32,
            core_share: CORE_SHARES[role as usize],
            extra_share: EXTRA_SHARES[role as usize],
        }
    }
}

/// Ranks the written notes, and adds the extra ones and the leader's keyswitches.
pub(in crate::motifs::compose) fn with_densities(
    palette: &Palette,
    blend: &Blend,
    entrance: Entrance,
    mut notes: Vec<Note>,
) -> Vec<Note> {
    let (grid, leader) = (palette.grid, &palette.patterns[blend.leader()]);
    notes.sort_by(|a, b| a.beat.total_cmp(&b.beat).then(a.pitch.cmp(&b.pitch)));
    // The notes of a chord come and go together.
    let together =
        |a: &Note, b: &Note| leader.role() != Role::Drums && ClipNote::from(a).is_struck_with(&b.into());
    let strikes: Vec<&[Note]> = notes.chunk_by(together).collect();
    let strength = |note: &Note| {
        let weight = match leader.role() {
            Role::Chords => 0.0,
            Role::Drums => f32::from(note.velocity) / 127.0 + 0.4 * f32::from(note.pitch <= 40),
            _ => f32::from(note.velocity) / 127.0 + 0.2 * note.length.min(1.0) as f32,
        };
        accent(grid, step_of(note, grid)) + weight
    };
    // A thinned band still marks each change of chord.
    let marks_changes = entrance.core_share > 0.0 && matches!(leader.role(), Role::Bass | Role::Chords);
    let over = |strike: &[Note]| leader.motif.written_over(&strike[0], grid.metre);
    let mut written: Vec<(f32, Note)> = Vec::new();
    for (index, strike) in strikes.iter().enumerate() {
        let is_change = marks_changes && (index == 0 || over(strikes[index - 1]) != over(strike));
        written.extend(
            strike.iter().map(|&note| (if is_change { f32::MAX } else { strength(&strike[0]) }, note)),
        );
    }
    let slots = slots(grid, leader, &notes);
    let mut extras = match leader.role() {
        Role::Drums => extra_hits(palette, blend, &notes, &slots),
        _ => extra_notes(palette, blend, &strikes, &slots),
    };
    rank(&mut written, entrance.core_share, entrance.density, WRITTEN_DENSITY);
    extras.sort_by(|a, b| b.0.total_cmp(&a.0));
    let most_extras = entrance.extra_share * notes.len().max(FEWEST_EXTRAS) as f32;
    if let Some(&(too_weak, _)) = extras.get(most_extras as usize) {
        extras.retain(|&(strength, _)| strength > too_weak);
    }
    rank(&mut extras, 0.0, 1.0 - entrance.extra_share * (1.0 - FIRST_EXTRA_DENSITY), 1.0);
    written
        .into_iter()
        .chain(extras)
        .map(|(_, note)| note)
        .chain(leader.keyswitches.iter().copied())
        .collect()
}

fn step_of(note: &Note, grid: Grid) -> usize {
    nearest_step(note.grid_beat) % grid.steps()
}

/// The same in every bar, so that bars which repeat thin out and fill up alike.
fn accent(grid: Grid, step: usize) -> f32 {
    grid.metre.accent(step) - 1e-4 * (step % grid.metre.steps_per_bar()) as f32
}

/// The share of the blend that strikes on this step of any bar, in a way that `counts`.
fn support(palette: &Palette, blend: &Blend, counts: impl Fn(Pitches) -> bool) -> Vec<f32> {
    let mut support = vec![0.0; palette.grid.metre.steps_per_bar()];
    for (source, share) in blend.patterns(palette) {
        for strike in source.strikes.iter().filter(|strike| counts(strike.pitches())) {
            support[strike.step % palette.grid.metre.steps_per_bar()] += share / palette.grid.bars as f32;
        }
    }
    support
}

/// Sorts the strongest first, and spreads their densities evenly, in whole percents. The first `core_share` has the `lowest`.
fn rank(notes: &mut [(f32, Note)], core_share: f32, lowest: f32, highest: f32) {
    notes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (count, mut stronger) = (notes.len() as f32, 0.0);
    for equals in notes.chunk_by_mut(|a, b| a.0 == b.0) {
        let share = (stronger / count - core_share).max(0.0) / (1.0 - core_share);
        let density = ((lowest + (highest - lowest) * share) * 100.0).round() / 100.0;
        equals.iter_mut().for_each(|(_, note)| note.density = density);
        stronger += equals.len() as f32;
    }
}

/// Passing notes in a line and restruck chords, first where the nearby sources have notes.
fn extra_notes(
    palette: &Palette,
    blend: &Blend,
    strikes: &[&[Note]],
    slots: &[Option<(f64, f64)>],
) -> Vec<(f32, Note)> {
    let (grid, leader) = (palette.grid, &palette.patterns[blend.leader()]);
    let mut by_step: Vec<Option<&[Note]>> = vec![None; grid.steps()];
    strikes
        .iter()
        .for_each(|&strike| strike.iter().for_each(|note| by_step[step_of(note, grid)] = Some(strike)));
    let Some(mut last) = by_step.iter().rev().find_map(|&strike| strike) else { return Vec::new() };
    let (support, mut extras) = (support(palette, blend, |_| true), Vec::new());
    for (step, &strike) in by_step.iter().enumerate() {
        last = strike.unwrap_or(last);
        let Some(slot) = slots[step].filter(|_| strike.is_none()) else { continue };
        let over = leader.over(step, grid);
        let is_in_chord = 2 * last.iter().filter(|note| over.holds(note.pitch)).count() > last.len();
        if !is_in_chord
            && leader.role() != Role::Lead
            && leader.motif.written_over(&last[0], grid.metre) != over
        {
            continue;
        }
        let next = by_step.iter().cycle().skip(step + 1).take(2).find_map(|&strike| strike);
        for model in last {
            let mut note = softened(slot, model, EXTRA_VELOCITY);
            // Just ahead of the next note, a line passes through the scale toward it.
            if let (Some([next]), [_], 0.0) = (next, last, model.microtone) {
                let scale = over.scale();
                let between = (model.pitch.min(next.pitch) + 1..model.pitch.max(next.pitch))
                    .filter(|&pitch| scale.contains(pitch));
                note.pitch = between.min_by_key(|pitch| pitch.abs_diff(next.pitch)).unwrap_or(model.pitch);
            }
            extras.push((accent(grid, step) + support[step % support.len()], note));
        }
    }
    extras
}

/// The hits that nearby sources have on the motif's own drums, then running hats and ghost snares.
fn extra_hits(
    palette: &Palette,
    blend: &Blend,
    written: &[Note],
    slots: &[Option<(f64, f64)>],
) -> Vec<(f32, Note)> {
    let grid = palette.grid;
    let used: Pitches = written.iter().map(|note| note.pitch).collect();
    let families = [HATS, SNARES].map(|drums| drums.iter().copied().collect::<Pitches>());
    let hits = |pitch| written.iter().filter(move |note| note.pitch == pitch);
    let busiest = |drums: Pitches| drums.among(used).iter().max_by_key(|&pitch| hits(pitch).count());
    let (timekeeper, snare) = (busiest(families[0]).or(busiest(used)), busiest(families[1]));
    let mut taken = vec![Pitches::NONE; grid.steps()];
    written.iter().for_each(|note| {
        taken[step_of(note, grid)] = taken[step_of(note, grid)].with(Pitches::of(note.pitch))
    });
    let mut extras = Vec::new();
    for pitch in used.iter() {
        let Some(model) = hits(pitch).max_by_key(|note| note.velocity) else { continue };
        let rivals = families.into_iter().find(|drums| drums.has(pitch)).unwrap_or(Pitches::of(pitch));
        let mean_velocity =
            hits(pitch).map(|note| f32::from(note.velocity)).sum::<f32>() / hits(pitch).count() as f32;
        let support = support(palette, blend, |struck| struck.has(pitch));
        for (step, slot) in slots.iter().enumerate() {
            let Some(slot) = slot.filter(|_| taken[step].among(rivals).is_empty()) else { continue };
            let into_bar = step % support.len();
            let (filling, level) = match Some(pitch) {
                drum if drum == timekeeper => (0.4 + 0.3 * grid.metre.accent(step), EXTRA_VELOCITY),
                drum if drum == snare => (0.2 * f32::from(step % 2 == 1), GHOST_SNARE_VELOCITY),
                _ => (-0.2, EXTRA_VELOCITY),
            };
            if support[into_bar] + filling > 0.1 {
                taken[step] = taken[step].with(Pitches::of(pitch));
                let note = softened(slot, model, level * mean_velocity / f32::from(model.velocity));
                // The last term spreads equal hits over the bar, where they would fill it from the start.
                extras.push((
                    support[into_bar] + filling + 1e-4 * (into_bar as u8).reverse_bits() as f32,
                    note,
                ));
            }
        }
    }
    extras
}

/// For each step, when an extra note would start, and its place on the grid. Extra notes swing as
/// the leader does, and the empty beats of a shuffle shuffle too.
fn slots(grid: Grid, leader: &Pattern, written: &[Note]) -> Vec<Option<(f64, f64)>> {
    let mut triplets = vec![None; grid.steps().div_ceil(STEPS_PER_BEAT)];
    for note in written.iter().filter(|note| note.grid_beat % 1.0 != 0.0 && note.grid_beat < grid.beats()) {
        let beat = &mut triplets[note.grid_beat as usize];
        *beat = (*beat).max(Some(note.is_triplet()));
    }
    let slot = |step: usize| {
        let (beat, within) = (step / STEPS_PER_BEAT, step % STEPS_PER_BEAT);
        if triplets[beat].unwrap_or(leader.shuffles) && (beat + 1) * STEPS_PER_BEAT <= grid.steps() {
            let at = (12 * beat + [Some(0), Some(4), None, Some(8)][within]?) as f64 / 12.0;
            return Some((tidy(at), at));
        }
        let (at, delay) = (step as f64 * STEP_BEATS, leader.delays[within].or(leader.delays[within ^ 2]));
        Some((tidy((at + delay.unwrap_or(0.0)).max(0.0)), at))
    };
    (0..grid.steps()).map(slot).collect()
}

/// `model` again in `slot`: softer, and over before the next step, however that is swung.
fn softened((beat, grid_beat): (f64, f64), model: &Note, level: f32) -> Note {
    let velocity = (f32::from(model.velocity) * level).round().max(1.0) as u8;
    let length = tidy(0.9 * (STEP_BEATS - (beat - grid_beat).max(0.0))).min(model.length);
    Note { beat, grid_beat, velocity, length, ..*model }
}

/// Rounds a time to 50 µs at 120 BPM, which keeps saved maps small.
fn tidy(beats: f64) -> f64 {
    (beats * 1e4).round() / 1e4
}
