//! A seeded, badly behaved host.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;
use tonotope::controls::{Control, Output};
use tonotope::engine::{Received, Transport};
use tonotope::music::{DRUM_CHANNEL, Message, Metre};
use tonotope::preset::factory;
use xtask::host::{Clap, Cycle, Host, LONGEST_BLOCK, Setup};

use crate::{DRUMS, FORMATS, Sounding, bundle, load, onsets, with_preset};

const RATES: [u32; 6] = [22_050, 44_100, 48_000, 88_200, 96_000, 192_000];

/// Every factory map, as a state that sends motifs and labels.
pub fn states(plugin: &mut dyn Host) -> Vec<Vec<u8>> {
    let automation = &[(0, Control::Output, Output::Both.into())];
    plugin.process(&Cycle { audio: &[0.0], automation, transport: STOPPED, ..Cycle::default() }).unwrap();
    let state = plugin.save().unwrap();
    let sounds = factory::SOUNDS.iter().cycle();
    let presets = factory::MOTIFS
        .iter()
        .zip(sounds)
        .map(|(motifs, sounds)| sounds.preset().combined_with(motifs.preset()));
    presets.map(|preset| with_preset(&state, &preset)).collect()
}

const STOPPED: Transport = Transport {
    playing: false,
    beat: Some(0.0),
    bpm: Some(120.0),
    metre: None,
    bar_line: None,
    looped: None,
};

pub struct Chaos {
    dice: Rng,
    sample_rate: f64,
    transport: Transport,
    heard: usize,
    pub sounding: Sounding,
    pub notes: usize,
}

impl Chaos {
    pub fn new(seed: u64, sample_rate: u32) -> Self {
        let (dice, transport) = (Rng::with_seed(seed), Transport { playing: true, ..STOPPED });
        Self {
            dice,
            sample_rate: sample_rate.into(),
            transport,
            heard: 0,
            sounding: Sounding::default(),
            notes: 0,
        }
    }

    fn disturb_transport(&mut self) {
        let (dice, transport) = (&mut self.dice, &mut self.transport);
        let beat = transport.beat.unwrap();
        match dice.u8(..60) {
            0 => transport.playing = false,
            1..=3 => transport.playing = true,
            4 | 5 => transport.beat = Some(dice.f64() * 200.0 - 20.0),
            6 => transport.bpm = Some(20.0 + dice.f64() * 400.0),
            7 => transport.metre = Some(Metre { numerator: dice.u8(1..13), denominator: 1 << dice.u8(1..5) }),
            8 => transport.looped = Some((beat - dice.f64() * 2.0, beat + 0.01 + dice.f64())),
            9 => transport.looped = None,
            10..=25 => transport.bpm = transport.bpm.map(|bpm| (bpm + dice.f64() - 0.4).max(20.0)),
            _ => {}
        }
    }

    /// Plays one random block through `process`, and checks what comes out.
    pub fn block(&mut self, process: impl FnOnce(&Cycle) -> xtask::host::Output) {
        self.disturb_transport();
        let dice = &mut self.dice;
        let length = [0, 1, dice.usize(..100), dice.usize(..=LONGEST_BLOCK), LONGEST_BLOCK][dice.usize(..5)];
        let mut audio: Vec<f32> =
            DRUMS.samples.iter().cycle().skip(self.heard).take(length).copied().collect();
        self.heard = (self.heard + length) % DRUMS.samples.len();
        let poisoned = dice.u8(..15) == 0;
        for sample in audio.iter_mut().filter(|_| poisoned).step_by(7) {
            *sample = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 1e-40][dice.usize(..5)];
        }

        let mut offsets: Vec<usize> =
            (0..dice.usize(..4).min(length)).map(|_| dice.usize(..length)).collect();
        offsets.sort_unstable();
        let automation: Vec<_> = (offsets.iter())
            .map(|&offset| {
                let control = Control::ALL[dice.usize(..Control::ALL.len())];
                let mutes = [Control::Panic, Control::Bypass].contains(&control) && dice.bool();
                (offset, control, control.spec().range.at(if mutes { 0.0 } else { dice.f32() }))
            })
            .collect();
        let midi: Vec<_> = (offsets.iter())
            .map(|&offset| {
                let (channel, pitch, value) = (0, dice.u8(..128), dice.u8(1..128));
                let message = match dice.u8(..3) {
                    0 => Message::NoteOn { channel, pitch, velocity: value },
                    1 => Message::NoteOff { channel, pitch },
                    _ => Message::Cc { channel, number: pitch, value },
                };
                Received { offset, message }
            })
            .collect();
        let (input_missing, room) = (dice.u8(..20) == 0, (dice.u8(..6) == 0).then(|| dice.usize(..3)));
        let transport = if dice.u8(..100) == 0 { Transport::default() } else { self.transport };
        let jump = self.advance(length);

        let automation = &automation;
        let output =
            process(&Cycle { audio: &audio, input_missing, transport, jump, automation, midi: &midi, room });
        assert!(output.midi.is_sorted_by_key(|(offset, _)| *offset), "out of order: {:?}", output.midi);
        assert!(output.midi.iter().all(|&(offset, _)| offset < length));
        assert!(poisoned || output.audio.iter().all(|sample| sample.is_finite()));
        self.sounding.follow(&output.midi);
        self.notes +=
            output.midi.iter().filter(|(_, message)| matches!(message, Message::NoteOn { .. })).count();
    }

    /// Moves the transport on. Half the time, a loop point inside the block is announced.
    fn advance(&mut self, length: usize) -> Option<(usize, Transport)> {
        let (beat, before) = (self.transport.beat.unwrap(), self.transport);
        let beats_per_sample = f64::from(before.playing) * before.bpm.unwrap() / 60.0 / self.sample_rate;
        let after = beat + length as f64 * beats_per_sample;
        let wrapped = before.looped.filter(|&(_, end)| beat < end && end < after);
        self.transport.beat =
            Some(wrapped.map_or(after, |(start, end)| start + (after - end) % (end - start)));
        let (start, end) = wrapped.filter(|_| self.dice.bool())?;
        Some((((end - beat) / beats_per_sample) as usize, Transport { beat: Some(start), ..before }))
    }
}

#[test]
fn nothing_that_a_host_does_sticks_a_note_or_spoils_the_hearing() {
    for (seed, format) in (0..18).flat_map(|seed| FORMATS.map(|format| (seed, format))) {
        let sample_rate = RATES[seed % RATES.len()];
        let setup = Setup {
            instrument: seed >= 12,
            sample_rate,
            channels: if seed < 6 { 1 } else { 2 },
            offline: seed % 5 == 0,
        };
        println!("seed {seed}, {format}, {setup:?}");
        let mut plugin = load(format, setup);
        let states = states(&mut *plugin);
        let mut chaos = Chaos::new(seed as u64, sample_rate);
        for block in 0..400 {
            if block % 40 == 39 {
                plugin.load(&states[(seed + block / 40) % states.len()]).unwrap();
            }
            chaos.block(|cycle| plugin.process(cycle).unwrap());
        }
        assert!(chaos.notes > 10);

        plugin.load(&states[0]).unwrap();
        let rest = Cycle { audio: &[0.0; LONGEST_BLOCK], transport: STOPPED, ..Cycle::default() };
        for _ in 0..=sample_rate as usize / LONGEST_BLOCK {
            chaos.sounding.follow(&plugin.process(&rest).unwrap().midi);
        }
        assert!(chaos.sounding.0.is_empty(), "stuck: {:?}", chaos.sounding.0);

        let drums = DRUMS.clone().resampled(sample_rate);
        let mut fresh = load(format, setup);
        fresh.load(&states[0]).unwrap();
        let [after, expected] = [plugin, fresh]
            .map(|mut plugin| onsets(&plugin.perform(&drums, 120.0, 4096, &[]).unwrap().midi, DRUM_CHANNEL));
        let close =
            |&(at, _): &(usize, u8)| after.iter().any(|hit| hit.0.abs_diff(at) < sample_rate as usize / 500);
        assert!(expected.len() > 8 && expected.iter().filter(|hit| close(hit)).count() + 1 >= expected.len());
    }
}

#[test]
fn states_load_while_another_thread_processes() {
    let mut plugin = Clap::load(&bundle("clap"), Setup::effect(48_000)).unwrap();
    let states = states(&mut plugin);
    let (done, mut chaos) = (AtomicBool::new(false), Chaos::new(99, 48_000));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) {
                chaos.block(|cycle| plugin.audio.process(cycle).unwrap());
            }
        });
        let loads: Result<Vec<()>, _> =
            states.iter().cycle().take(60).map(|state| plugin.main.load(state)).collect();
        done.store(true, Relaxed);
        loads.unwrap();
    });
    let automation = &[(0, Control::Bypass, 0.0), (1, Control::Bypass, 1.0)];
    chaos
        .sounding
        .follow(&plugin.process(&Cycle { audio: &[0.0; 2], automation, ..Cycle::default() }).unwrap().midi);
    assert!(chaos.notes > 0 && chaos.sounding.0.is_empty());
}
