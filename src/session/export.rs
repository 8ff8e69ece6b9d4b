//! The loop or the song as MIDI, played by an engine of its own so that it has just what would be sent.

use std::sync::Arc;

use crate::controls::{ChainMode, Control, Controls};
use crate::engine::{Block, Engine, Program, Status, Transport};
use crate::music::{Role, Take, take_of_parts};

/// The notes keep their exact beats, so a coarse and quick run loses nothing.
const SAMPLE_RATE: f64 = 8000.0;
const BPM: f64 = 960.0;
const BLOCK: usize = 500;
/// A loop and a progression that take longer to meet again are cut where the progression ends.
const MOST_BARS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Export {
    /// All the parts that are not muted.
    Loop,
    /// One part of the loop, muted or not.
    Part(Role),
    Chain,
}

impl Export {
    /// `None` if it has no notes.
    pub fn take(self, program: &Arc<Program>, status: &Status, controls: &Controls) -> Option<Take> {
        let (preset, mut phrase) = (program.preset(), status.pass.phrase);
        let map = phrase.map(program)?;
        let (mut engine, _remote) = Engine::new(program.clone(), SAMPLE_RATE as f32);
        let mut controls = *controls;
        for control in {
            use Control::*;
            [Send, Output, Panic, Bypass, Preview, Clock, KeyMode, Scene, Chain]
        } {
            controls.set(control, control.spec().default);
        }
        let bars = if self == Self::Chain {
            controls.set(Control::Chain, ChainMode::On.into());
            preset.chain.bars()
        } else {
            if let Self::Part(role) = self {
                Role::ALL.into_iter().for_each(|own| phrase.parts[own as usize].is_muted = own != role);
            }
            engine.pin(phrase);
            let typed = preset.progression_under(phrase.chords_scene).filter(|_| !phrase.is_following());
            let chords = typed.map_or(1, |progression| progression.bars());
            let meet = (chords..=MOST_BARS).step_by(chords).find(|bars| bars.is_multiple_of(map.bars()));
            meet.unwrap_or(chords.next_multiple_of(map.bars()))
        };
        let (beats, mut sent) = (bars as f64 * map.metre().beats_per_bar(), Vec::new());
        for start in (0..(beats * SAMPLE_RATE * 60.0 / BPM) as u64).step_by(BLOCK) {
            let transport =
                Transport { metre: Some(map.metre()), ..Transport::steady(BPM, start, SAMPLE_RATE) };
            let block = Block { audio: &[0.0; BLOCK], transport, controls: &controls, midi: &[] };
            engine.process(&block, &mut [[0.0; 2]; BLOCK], &mut |own| {
                sent.push((own.beat, own.part, own.message));
                true
            });
        }
        let bpm = status.count.and_then(|count| count.bpm).unwrap_or(status.bpm);
        let (tempos, metres) = (Vec::from_iter((bpm > 0.0).then_some((0.0, bpm))), vec![(0.0, map.metre())]);
        Some(Take { tempos, metres, ..take_of_parts(sent, beats) }).filter(|take| !take.notes.is_empty())
    }
}
