//! Moving the voices of one chord to another by the shortest way. Never allocates.

use arrayvec::ArrayVec;

use super::Chord;
use crate::music::{Pitches, playable};

/// Voices beyond these go to their nearest tones, which bounds the search.
const MOST_VOICES: usize = 6;
/// Each voice tries this many of the tones that are nearest to it.
const CHOICES: usize = 3;
// Costs are in semitones of movement. By its interval above the root, for a tone that no voice plays: the
// third and seventh make the chord, and the fifth is the first to go.
const MISSING_COSTS: [f32; 12] = [4.0, 9.0, 9.0, 12.0, 12.0, 12.0, 10.0, 3.0, 10.0, 10.0, 11.0, 11.0];
/// For a semitone between the top voices, or anything closer than a third down in the mud.
const RUB_COST: f32 = 4.0;
const INNER_SEMITONE_COST: f32 = 1.0;
const MUD_BELOW: u8 = 52;
/// A lowest voice under this, the C below middle C, is a bass and keeps to the chord's bass note.
const BASS_BELOW: u8 = 48;

type Voices = ArrayVec<u8, MOST_VOICES>;

/// Where the voice on `pitch` goes when `voicing`, raised by `lift` semitones, moves onto `chord`.
pub fn revoiced(pitch: u8, voicing: Pitches, lift: f32, chord: Chord) -> u8 {
    let has_bass = voicing.lowest().is_some_and(|lowest| lowest < BASS_BELOW)
        || chord.bass != chord.root && voicing.len() > 3;
    let choices = |(index, voice): (usize, u8)| {
        let fits =
            |&tone: &u8| if index == 0 && has_bass { tone % 12 == chord.bass } else { chord.contains(tone) };
        let aim = f32::from(voice) + lift;
        let side = if aim > aim.round() { 1 } else { -1 };
        let outward = (1..=17)
            .map(|step| playable(aim.round() as i32 + step / 2 * if step % 2 == 0 { side } else { -side }));
        outward.filter(fits).take(CHOICES).map(|tone| (tone, (f32::from(tone) - aim).abs())).collect()
    };
    let index = voicing.iter().take_while(|&lower| lower < pitch).count();
    let mut search = Search {
        choices: voicing.iter().enumerate().take(MOST_VOICES).map(choices).collect(),
        chord,
        voices: Voices::new(),
        best: (f32::INFINITY, Voices::new()),
    };
    search.place_next(0.0);
    let nearest = || {
        let own: ArrayVec<_, CHOICES> = choices((index, pitch));
        own.first().map_or(pitch, |&(tone, _)| tone)
    };
    search.best.1.get(index).copied().unwrap_or_else(nearest)
}

struct Search {
    /// For each voice from the bass up, the tones that it may go to, and how far they are.
    choices: ArrayVec<ArrayVec<(u8, f32), CHOICES>, MOST_VOICES>,
    chord: Chord,
    voices: Voices,
    best: (f32, Voices),
}

impl Search {
    fn place_next(&mut self, cost: f32) {
        let Some(choices) = self.choices.get(self.voices.len()).cloned() else {
            let total = cost + self.missing_cost();
            if total < self.best.0 {
                self.best = (total, self.voices.clone());
            }
            return;
        };
        for (tone, distance) in choices {
            let cost = cost + distance + self.spacing_cost(tone);
            if cost < self.best.0 {
                self.voices.push(tone);
                self.place_next(cost);
                self.voices.pop();
            }
        }
    }

    /// For `tone` over the voices so far. Two that meet become one, and none may cross.
    fn spacing_cost(&self, tone: u8) -> f32 {
        let Some(&below) = self.voices.last() else { return 0.0 };
        let on_top = self.voices.len() + 1 == self.choices.len();
        match tone.checked_sub(below) {
            None => f32::INFINITY,
            Some(0) => 2.0 * RUB_COST,
            Some(1 | 2) if below < MUD_BELOW => RUB_COST,
            Some(1) if on_top => RUB_COST,
            Some(1) => INNER_SEMITONE_COST,
            Some(_) => 0.0,
        }
    }

    fn missing_cost(&self) -> f32 {
        let missing = self.chord.tones().filter(|&tone| self.voices.iter().all(|voice| voice % 12 != tone));
        missing.map(|tone| MISSING_COSTS[usize::from((tone + 12 - self.chord.root) % 12)]).sum()
    }
}
