//! Which chord the notes of a MIDI input spell.

use super::{Key, Musact, Tones, Triad, fade, strongest, tones_of};

/// Fingers that land within this time play one chord.
const TOGETHER_S: f32 = 0.025;
/// A chord is named only this soon after a note begins: long enough for the old chord to be let go
/// in legato, and short enough that lifting the hand later changes nothing.
const NAMING_S: f32 = 0.25;
/// What remains of earlier notes at each new one, so that the last three or four make a broken chord.
const KEPT_PER_NOTE: f32 = 0.6;
const FORGOTTEN_S: f32 = 2.0;

// The least that each tone of a broken chord must keep, and the triad's least share of all tones. A
// run up the scale stays under both.
const FAINTEST_BROKEN: f32 = 0.3;
const BROKEN_SHARE: f32 = 0.8;
/// Three tones of a ninth chord pass, and a forearm on the keys does not.
const HELD_SHARE: f32 = 0.55;

// These break ties: A C E G is Am over A and C over C, and a bare fifth takes its third from the key.
const ROOT_IN_BASS: f32 = 0.3;
const TONE_IN_KEY: f32 = 0.05;
const UNCHANGED: f32 = 0.1;

#[derive(Debug, Clone, Default)]
pub(super) struct Keyboard {
    /// One bit a pitch.
    held: u128,
    /// The last few notes, held or not.
    recent: Tones,
    /// The newest notes, which began together.
    newest: u128,
    since_note_s: f32,
}

impl Keyboard {
    pub fn press(&mut self, pitch: u8) {
        if self.since_note_s >= TOGETHER_S {
            self.newest = 0;
        }
        self.held |= 1 << (pitch & 127);
        self.newest |= 1 << (pitch & 127);
        self.since_note_s = 0.0;
        self.recent = self.recent.map(|tone| fade(tone, KEPT_PER_NOTE));
        pitches(self.newest).for_each(|pitch| self.recent[pitch % 12] = 1.0);
    }

    pub fn release(&mut self, pitch: u8) {
        self.held &= !(1 << (pitch & 127));
    }

    pub fn release_all(&mut self) {
        self.held = 0;
    }

    pub fn held(&self) -> Tones {
        tones_of(pitches(self.held))
    }

    /// Lets time pass, and names the chord if one has just been played.
    pub fn elapse(&mut self, seconds: f32, key: Option<Key>, current: Option<Triad>) -> Option<Triad> {
        let naming = self.since_note_s < NAMING_S && self.since_note_s + seconds >= TOGETHER_S;
        self.since_note_s += seconds;
        if self.since_note_s > FORGOTTEN_S {
            self.recent = [0.0; 12];
        }
        if naming && self.newest != 0 { self.name(key, current) } else { None }
    }

    fn name(&self, key: Option<Key>, current: Option<Triad>) -> Option<Triad> {
        // The newest notes count though let go, so a stab is heard and a hand may lift unevenly.
        let down = self.held | self.newest;
        let best = |tones: &Tones| {
            let score = |chord: Triad| {
                let in_key = chord.tones().into_iter().filter(|&t| key.is_some_and(|k| k.contains(t as u8)));
                Musact::first_cycle(chord, tones)
                    + ROOT_IN_BASS * f32::from(down.trailing_zeros() % 12 == u32::from(chord.root))
                    + TONE_IN_KEY * in_key.count() as f32
                    + UNCHANGED * f32::from(current == Some(chord))
            };
            let chord = strongest(Triad::all().map(|chord| (chord, score(chord))))?;
            let share = Musact::first_cycle(chord, tones) / tones.iter().sum::<f32>();
            Some((chord, chord.tones().map(|tone| tones[tone]), share))
        };
        let tones = tones_of(pitches(down));
        let (chord, [root, third, fifth], share) = best(&tones)?;
        let count: f32 = tones.iter().sum();
        let bare_fifth = root + fifth == 2.0 && down.trailing_zeros() % 12 == u32::from(chord.root);
        let spelt =
            root + third + fifth == 3.0 || self.newest.count_ones() > 1 && (count > 2.0 || bare_fifth);
        if spelt && share >= HELD_SHARE {
            return Some(chord);
        }
        let (chord, levels, share) = best(&self.recent)?;
        (share >= BROKEN_SHARE && levels.iter().all(|&level| level >= FAINTEST_BROKEN)).then_some(chord)
    }
}

fn pitches(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
