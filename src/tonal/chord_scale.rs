//! A chord in a key, and moving a figure from one such to another.

use super::evidence::spell;
use super::{Chord, Key, Scale, Triad, tones_of};
use crate::music::{nearest_where, playable};

/// The semitones above a root that each further degree may have, the plainest first.
const DEGREES: [&[u8]; 6] = [&[2, 1], &[4, 3], &[5, 6], &[7, 6, 8], &[9, 8], &[10, 11]];

/// What a note is played over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChordScale {
    pub key: Key,
    pub chord: Chord,
}

impl ChordScale {
    /// Seven tones from the chord's root: the key's, but for those that the chord alters. Over E major in
    /// A minor, G becomes G sharp.
    pub fn scale(self) -> Key {
        let Self { key, chord } = self;
        let fifth = chord.fifth();
        let degree = |choices: &[u8]| {
            let free = || choices.iter().copied().filter(|&tone| choices.contains(&7) || tone != fifth);
            let among = |has: &dyn Fn(u8) -> bool| free().find(|&tone| has(chord.root + tone));
            let chosen = among(&|tone| chord.contains(tone)).or_else(|| among(&|tone| key.contains(tone)));
            if choices.contains(&7) { fifth } else { chosen.or(free().next()).unwrap_or(fifth) }
        };
        Key { tonic: chord.root, scale: Scale::of(&DEGREES.map(degree)) }
    }

    /// The chord that its tones make when each is carried `from` a key `to` another.
    pub fn carried(self, from: Key, to: Key) -> Self {
        let tone = |tone: u8| from.carry(60 + tone, to) % 12;
        let (root, tones) = (tone(self.chord.root), tones_of(self.chord.tones().map(|own| tone(own).into())));
        let triad = Triad {
            root,
            minor: tones[usize::from(root + 4) % 12] == 0.0 && tones[usize::from(root + 3) % 12] > 0.0,
        };
        Self { key: to, chord: spell(triad, &tones, Some(tone(self.chord.bass))) }
    }

    /// Whether `pitch` is a tone of the chord, or its slash bass.
    pub fn holds(self, pitch: u8) -> bool {
        self.chord.contains(pitch) || pitch % 12 == self.chord.bass
    }

    pub fn nearest_tone(self, pitch: u8) -> u8 {
        nearest_where(pitch, |near| self.holds(near))
    }

    /// Moves a note of a bass line or a broken chord as many degrees above the bass of `to` as it was
    /// above its own. The figure goes up or down, whichever is nearer to `lift` semitones.
    pub fn carry_figure(self, pitch: u8, to: Self, lift: f32) -> u8 {
        let up = i32::from((to.chord.bass + 12 - self.chord.bass) % 12);
        let shift = up + 12 * ((lift - up as f32) / 12.0).round() as i32;
        let above_bass = i32::from(pitch) - i32::from(self.chord.bass);
        let carried = self.scale_on_bass().carry(above_bass, to.scale_on_bass());
        let moved = playable(i32::from(self.chord.bass) + shift + carried);
        if self.holds(pitch) { to.nearest_tone(moved) } else { moved }
    }

    fn scale_on_bass(self) -> Scale {
        let scale = self.scale();
        if scale.contains(self.chord.bass) { scale.mode_on(self.chord.bass).scale } else { scale.scale }
    }

    /// A melody's note, bent where it would clash: onto the degree that the chord alters and, if it is
    /// `stressed`, down from the semitone above a chord tone.
    pub fn bend(self, pitch: u8, stressed: bool) -> u8 {
        let scale = self.scale();
        let is_altered = |near: u8| self.chord.contains(near) && !self.key.contains(near);
        let altered = nearest_where(pitch, is_altered);
        if self.holds(pitch) {
            pitch
        } else if !scale.contains(pitch) && altered.abs_diff(pitch) == 1 {
            altered
        } else if stressed && (!scale.contains(pitch) || self.chord.contains(pitch + 11)) {
            self.nearest_tone(pitch)
        } else {
            pitch
        }
    }
}
