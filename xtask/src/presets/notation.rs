//! Notes as text: `A2.A2! -C3 (Am7)x..x`.
//!
//! Each word is one felt beat, divided evenly among its events; `|` is for the eye. An event is a pitch
//! (`C4` is middle C), `.` for a rest, `-` to hold, or a stroke of the chord or drum last named in
//! brackets: `X` hard, `x` plain, `o` soft. After a pitch, `!` is hard, `?` soft, and `~` slides into
//! the next note. `/` starts another layer, and a short layer repeats.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use tonotope::music::{ClipNote, Metre};

const HARD: u8 = 118;
const PLAIN: u8 = 98;
const SOFT: u8 = 58;
/// A player leans a little less on each finer division of the beat.
const LIGHTER_OFF_BEAT: u8 = 6;
const SLIDE_OVERLAP_BEATS: f64 = 0.03;

#[derive(Default)]
pub struct Notation {
    /// Chords and drums by name.
    pub strokes: HashMap<String, Vec<u8>>,
    /// The silence before a note's written end.
    pub gap_beats: f64,
}

enum Event {
    Rest,
    Hold,
    Strike { pitches: Vec<u8>, velocity: u8, slides: bool },
}

impl Notation {
    pub fn notes(&self, text: &str, bars: usize, metre: Metre) -> Result<Vec<ClipNote>> {
        let pulse = metre.pulse_beats();
        let beats = bars * (metre.beats_per_bar() / pulse) as usize;
        let mut notes: Vec<ClipNote> = Vec::new();
        for layer in text.split('/') {
            let words: Vec<&str> = layer.split_whitespace().filter(|&word| word != "|").collect();
            ensure!(beats.is_multiple_of(words.len()), "{} beats do not fill {beats}", words.len());
            let (mut stroke, mut sounding) = (&[][..], notes.len());
            for (beat, word) in words.iter().cycle().take(beats).enumerate() {
                let events = self.events(word, &mut stroke).with_context(|| format!("in {word}"))?;
                let span = pulse / events.len() as f64;
                for (index, event) in events.into_iter().enumerate() {
                    let offset = index as f64 * span;
                    match event {
                        Event::Hold => notes[sounding..].iter_mut().for_each(|note| note.length += span),
                        Event::Rest => sounding = notes.len(),
                        Event::Strike { pitches, velocity, slides } => {
                            let divisions = u8::from(offset != 0.0) + u8::from(offset % 0.5 != 0.0);
                            let velocity = velocity - LIGHTER_OFF_BEAT * divisions;
                            let length =
                                if slides { span + SLIDE_OVERLAP_BEATS } else { span - self.gap_beats };
                            let beat = beat as f64 * pulse + offset;
                            sounding = notes.len();
                            notes.extend(pitches.into_iter().map(|pitch| ClipNote {
                                beat,
                                length,
                                pitch,
                                velocity,
                            }));
                        }
                    }
                }
            }
        }
        Ok(notes)
    }

    fn events<'a>(&'a self, mut word: &str, stroke: &mut &'a [u8]) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        while let Some((sign, rest)) = word.split_at_checked(1) {
            let strike = |pitches: &[u8], velocity| Event::Strike {
                pitches: pitches.to_vec(),
                velocity,
                slides: false,
            };
            let whole = std::mem::replace(&mut word, rest);
            match (sign, events.last_mut()) {
                (".", _) => events.push(Event::Rest),
                ("-", _) => events.push(Event::Hold),
                ("X", _) => events.push(strike(stroke, HARD)),
                ("x", _) => events.push(strike(stroke, PLAIN)),
                ("o", _) => events.push(strike(stroke, SOFT)),
                ("!", Some(Event::Strike { velocity, .. })) => *velocity = HARD,
                ("?", Some(Event::Strike { velocity, .. })) => *velocity = SOFT,
                ("~", Some(Event::Strike { slides, .. })) => *slides = true,
                ("(", _) => {
                    let (name, rest) = rest.split_once(')').context("no closing bracket")?;
                    *stroke = self.strokes.get(name).with_context(|| format!("{name} is not defined"))?;
                    word = rest;
                }
                _ => {
                    let octave = whole.find(|letter: char| letter.is_ascii_digit()).context("no octave")?;
                    events.push(strike(&[pitch(&whole[..=octave])?], PLAIN));
                    word = &whole[octave + 1..];
                }
            }
        }
        Ok(events)
    }
}

/// A name such as `F#2`, or a note number.
pub fn pitch(name: &str) -> Result<u8> {
    let (tone, octave) = name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    match tonotope::tonal::TONE_NAMES.iter().position(|&known| known == tone) {
        Some(class) => Ok(12 * (octave.parse::<u8>()? + 1) + class as u8),
        None if tone.is_empty() => Ok(octave.parse()?),
        None => bail!("{name} is not a pitch"),
    }
}
