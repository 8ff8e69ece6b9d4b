//! MIDI notes gathered into strokes like those that are heard.

use super::stroke::{AIR, BODY, CHANGE, CRACK, FORCE, LOW, MARKS, Marks, RING, STRUCK, Stroke};
use crate::music::{CRASHES, CYMBALS, HATS, KICKS, SNARES, TOMS};

/// Notes this close to the first are one stroke: a flam, or a strum.
const TOGETHER_S: f64 = 0.05;
/// Notes are never speech or noise, so little evidence is enough.
const DOUBT: f32 = 0.7;
/// A stroke counts fully from this share of the recent peak, which fades over so long.
const FULL_FORCE: f32 = 0.6;
const PEAK_FADE_S: f32 = 5.0;
/// How low the bass note is beside a kick, and how far above it nothing is low any more.
const BASS_LOW: f32 = 0.49;
const BASS_SEMITONES: f32 = 7.0;
/// In semitones a second.
const BASS_CREEP: f32 = 2.0;
/// How much newer a tone becomes with each stroke that lacks it, and how many new ones are a new chord.
const TONE_FADE: f32 = 0.2;
const NEW_CHORD_TONES: f32 = 2.0;

#[derive(Default)]
pub struct Notes {
    /// When the open stroke began, the sum of its notes' times and their count.
    open: Option<(f64, f64, f64)>,
    marks: Marks,
    tones: [bool; 12],
    lowest: Option<u8>,
    /// How lately each pitch class sounded, from 1 down to 0.
    harmony: [f32; 12],
    /// The recent lowest pitch, which creeps up.
    bass: Option<f32>,
    peak: f32,
    last_s: f64,
}

impl Notes {
    pub fn add(&mut self, now_s: f64, pitch: u8, velocity: u8, is_drum: bool) {
        let (_, sum_s, count) = self.open.get_or_insert((now_s, 0.0, 0.0));
        *sum_s += now_s;
        *count += 1.0;
        let level = f32::from(velocity.min(127)) / 127.0;
        // Roughly what each would bring by ear.
        let sound: &[(usize, f32)] = match pitch {
            _ if !is_drum => &[(BODY, 0.45), (CRACK, 0.3), (FORCE, 0.5)],
            _ if KICKS.contains(&pitch) => &[(LOW, 1.0), (BODY, 0.4), (FORCE, 0.8)],
            _ if SNARES.contains(&pitch) => &[(BODY, 1.0), (CRACK, 1.0), (AIR, 0.5), (FORCE, 1.0)],
            _ if TOMS.contains(&pitch) => &[(LOW, 0.4), (BODY, 0.8), (CRACK, 0.3), (FORCE, 0.7)],
            _ if CRASHES.contains(&pitch) => &[(CRACK, 0.5), (AIR, 1.0), (RING, 1.0), (FORCE, 0.6)],
            _ if HATS.contains(&pitch) || CYMBALS.contains(&pitch) => {
                &[(CRACK, 0.2), (AIR, 0.7), (FORCE, 0.35)]
            }
            _ => &[(BODY, 0.2), (CRACK, 0.3), (AIR, 0.2), (FORCE, 0.3)],
        };
        for &(mark, share) in sound {
            self.marks[mark] = self.marks[mark].hypot(share * level);
        }
        if !is_drum {
            self.tones[usize::from(pitch % 12)] = true;
            self.lowest = Some(self.lowest.map_or(pitch, |lowest| lowest.min(pitch)));
        }
    }

    /// The open stroke, once no more notes can join it.
    pub fn stroke(&mut self, now_s: f64) -> Option<Stroke> {
        let (_, sum_s, count) = self.open.take_if(|(began_s, ..)| now_s - *began_s >= TOGETHER_S)?;
        let at_s = sum_s / count;
        let gap_s = (at_s - std::mem::replace(&mut self.last_s, at_s)) as f32;
        let mut marks = std::mem::replace(&mut self.marks, [0.0; MARKS]);
        self.peak = (self.peak * (-gap_s / PEAK_FADE_S).exp()).max(marks[FORCE]).max(0.01);
        marks = marks.map(|mark| (mark / self.peak).min(1.0));
        if let Some(lowest) = self.lowest.take().map(f32::from) {
            let bass = self.bass.map_or(lowest, |bass| (bass + BASS_CREEP * gap_s).min(lowest));
            self.bass = Some(bass);
            marks[LOW] = marks[LOW].max(BASS_LOW * (1.0 - (lowest - bass) / BASS_SEMITONES));
            marks[RING] = 0.7;
            marks[CHANGE] = self.change();
        }
        marks[STRUCK] = 1.0;
        Some(Stroke { at_s, weight: (marks[FORCE] / FULL_FORCE).min(1.0), marks, doubt: DOUBT, glide: 0.0 })
    }

    fn change(&mut self) -> f32 {
        let mut new = 0.0;
        for (lately, sounds) in self.harmony.iter_mut().zip(std::mem::take(&mut self.tones)) {
            new += if sounds { 1.0 - *lately } else { 0.0 };
            *lately = if sounds { 1.0 } else { (*lately - TONE_FADE).max(0.0) };
        }
        (new / NEW_CHORD_TONES).min(1.0)
    }
}
