//! A musician playing into the engine, beside a host that rolls.

use tonotope::controls::Controls;
use tonotope::engine::{Block, Engine, Program, Received, Sent, Status, Transport};
use tonotope::files::audio::Audio;
use tonotope::music::{DRUM_CHANNEL, Message};
use tonotope::preset::Preset;

use crate::soundfont::{Note, SAMPLE_RATE};

const BLOCK: usize = 512;
/// The silence after the last note of a MIDI input.
const TAIL_S: f64 = 0.5;

pub enum Input {
    Audio(Audio),
    Midi { notes: Vec<Note>, is_drum: bool },
}

/// Returns what was sent, each at its second. `watch` is shown the status at the end of each block.
pub fn perform(
    preset: &Preset,
    controls: &Controls,
    host_bpm: f64,
    input: &Input,
    mut watch: impl FnMut(f64, &Status),
) -> Vec<(f64, Sent)> {
    let (silence, mut messages);
    let audio = match input {
        Input::Audio(audio) => {
            messages = Vec::new();
            audio
        }
        Input::Midi { notes, is_drum } => {
            messages = timed_messages(notes, if *is_drum { DRUM_CHANNEL } else { 0 });
            let end =
                messages.last().map_or(0, |&(sample, _)| sample) + (TAIL_S * f64::from(SAMPLE_RATE)) as usize;
            silence = Audio { samples: vec![0.0; end], sample_rate: SAMPLE_RATE };
            &silence
        }
    };
    let rate = f64::from(audio.sample_rate);
    let (mut engine, remote) = Engine::new(Program::new(preset.clone()), rate as f32);
    let (mut sent, mut preview) = (Vec::new(), [[0.0; 2]; BLOCK]);
    for (start, audio) in (0..).step_by(BLOCK).zip(audio.samples.chunks(BLOCK)) {
        let due = messages.partition_point(|&(sample, _)| sample < start + audio.len());
        let midi: Vec<_> = messages
            .drain(..due)
            .map(|(sample, message)| Received { offset: sample - start, message })
            .collect();
        let transport = Transport::steady(host_bpm, start as u64, rate);
        engine.process(
            &Block { audio, transport, controls, midi: &midi },
            &mut preview[..audio.len()],
            &mut |message| {
                sent.push(((start + message.offset) as f64 / rate, message));
                true
            },
        );
        remote.status().inspect(|status| watch((start + audio.len()) as f64 / rate, status));
    }
    sent
}

fn timed_messages(notes: &[Note], channel: u8) -> Vec<(usize, Message)> {
    let sample = |seconds: f64| (seconds * f64::from(SAMPLE_RATE)) as usize;
    let on_and_off = |&Note { start_s, length_s, key: pitch, velocity }: &Note| {
        [
            (sample(start_s), Message::NoteOn { channel, pitch, velocity }),
            (sample(start_s + length_s), Message::NoteOff { channel, pitch }),
        ]
    };
    let mut messages: Vec<_> = notes.iter().flat_map(on_and_off).collect();
    messages.sort_by_key(|&(sample, _)| sample);
    messages
}
