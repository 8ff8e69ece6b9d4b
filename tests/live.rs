//! The standalone's audio thread, with no device. `xtask/tests/hosts` runs the program itself.

#[path = "common/allocations.rs"]
mod allocations;

use std::f64::consts::TAU;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use tonotope::controls::{Control, Controls};
use tonotope::engine::{Engine, Frame, Program, Received, Transport};
use tonotope::live::native::{Runner, Sender, WallClock, bridge};
use tonotope::live::{Cycle, Knobs, Processor};
use tonotope::music::Message;
use tonotope::preset::factory;

const RATE: f64 = 48_000.0;

fn processor() -> Box<Processor> {
    let (engine, _) = Engine::new(Program::new(factory::default_preset()), RATE as f32);
    let controls = Controls::default().with(Control::FreeRun, true).with(Control::Preview, true);
    Processor::new(engine, Arc::new(Knobs::new(&controls)), Default::default(), 120.0)
}

/// An audio system with a scene note on its MIDI input, which keeps all that it is given.
#[derive(Default)]
struct Recording {
    start: usize,
    is_received: bool,
    sent: Vec<(usize, [u8; 3])>,
    preview: Vec<Frame>,
}

impl Cycle for Recording {
    fn input(&self, _: usize) -> Frame {
        [0.0; 2]
    }

    fn receive_before(&mut self, frame: usize) -> Option<Received> {
        const DUE: usize = 95_000;
        let message = Message::NoteOn { channel: 0, pitch: 27, velocity: 100 };
        (self.start + frame > DUE && !std::mem::replace(&mut self.is_received, true))
            .then(|| Received { offset: DUE - self.start, message })
    }

    fn output(&mut self, _: usize, preview: Frame) {
        self.preview.push(preview);
    }

    fn send(&mut self, frame: usize, bytes: [u8; 3]) -> bool {
        self.sent.push((self.start + frame, bytes));
        true
    }
}

fn record(
    processor: &mut Processor,
    mut period: impl FnMut() -> usize,
    transport: impl Fn(usize) -> Transport,
) -> Recording {
    const FRAMES: usize = 241_000;
    let mut recording = Recording::default();
    while recording.start < FRAMES {
        let frames = period().min(FRAMES - recording.start);
        processor.process(frames, transport(recording.start), &mut recording);
        recording.start += frames;
    }
    recording
}

#[test]
fn any_period_gives_the_same_notes_on_its_own_clock_and_on_a_masters() {
    let transports: [fn(usize) -> Transport; 2] =
        [|_| Transport::default(), |start| Transport::steady(133.0, start as u64, RATE)];
    for transport in transports {
        let (reference, mut dice) = (record(&mut processor(), || 64, transport), fastrand::Rng::with_seed(1));
        assert!(reference.sent.len() > 50 && reference.preview.iter().any(|frame| frame[1] > 0.05));
        let periods: [&mut dyn FnMut() -> usize; 3] =
            [&mut || 1024, &mut || 100_000, &mut || dice.usize(1..3000)];
        for period in periods {
            let recording = record(&mut processor(), period, transport);
            assert_eq!(recording.sent, reference.sent);
            assert_eq!(recording.preview.len(), reference.preview.len());
        }
    }
}

#[test]
fn ending_the_notes_ends_each_that_sounds_once() {
    let mut processor = processor();
    let mut sent = Vec::from_iter(
        record(&mut processor, || 256, |_| Transport::default()).sent.into_iter().map(|(_, bytes)| bytes),
    );
    let sounding = |sent: &[[u8; 3]]| {
        let count = |kind| sent.iter().filter(|bytes| bytes[0] & 0xf0 == kind).count() as isize;
        count(0x90) - count(0x80)
    };
    assert!(sounding(&sent) > 0);
    // The first time, the port has no room.
    processor.end_notes(|_| false);
    for _ in 0..2 {
        processor.end_notes(|bytes| {
            sent.push(bytes);
            true
        });
        assert_eq!(sounding(&sent), 0);
    }
}

#[test]
fn a_callback_never_allocates() {
    let ((mut midi, received), (preview, mut bridge)) =
        (rtrb::RingBuffer::new(16), bridge(48_000, 44_100, 300));
    let (clock, sender) = (WallClock::new(Instant::now()), Sender::start(|_| {}));
    let mut runner = Runner { processor: processor(), clock, received, sender, bridge: Some(preview) };
    let mut loudest = 0.0f32;
    let calls = allocations::count(|| {
        for pitch in (0..128).cycle().take(500) {
            midi.push((Instant::now(), Message::NoteOn { channel: 0, pitch, velocity: 90 })).unwrap();
            runner.cycle(300, |frame| [(frame as f32).sin(); 2], |_, _| {});
            bridge.read(276, |_, frame| loudest = loudest.max(frame[0]));
        }
    });
    assert!(calls == 0 && loudest > 0.05, "{calls} {loudest}");
}

#[test]
fn the_sender_keeps_the_order_and_sends_nothing_early() {
    let (port, arrived) = mpsc::channel();
    let (mut sender, start) =
        (Sender::start(move |bytes| port.send((Instant::now(), bytes)).unwrap()), Instant::now());
    let due = |index: u8| start + Duration::from_millis(3) * index.into();
    assert!((0..20).all(|index| sender.send(due(index), [0x90, index, 1])));
    for (index, (time, bytes)) in (0..20).zip(arrived) {
        assert!(bytes[1] == index && time >= due(index));
    }
}

/// How much later than its sample each block is sent, when callbacks come `late_s` after their block's end.
fn delays_s(period: usize, drift: f64, mut late_s: impl FnMut(f64) -> f64) -> Vec<f64> {
    let (epoch, length_s) = (Instant::now(), period as f64 / RATE);
    let mut clock = WallClock::new(epoch);
    let delay_s = |block: usize| {
        let [start_s, end_s] = [block, block + 1].map(|block| block as f64 * length_s * (1.0 + drift));
        let sent = clock.start_of_block(epoch + Duration::from_secs_f64(end_s + late_s(end_s)), length_s);
        (sent - epoch).as_secs_f64() - start_s
    };
    (0..(60.0 / length_s) as usize).map(delay_s).skip((2.0 / length_s) as usize).collect()
}

fn spread(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
}

#[test]
fn uneven_callbacks_and_a_drifting_card_leave_the_notes_within_a_millisecond() {
    let mut dice = fastrand::Rng::with_seed(2);
    for (period, drift) in [(64, 2e-4), (256, -2e-4), (1024, 0.0), (2048, 1e-4)] {
        let delays_s =
            delays_s(period, drift, |_| if dice.u8(..50) == 0 { 0.008 } else { 0.0003 * dice.f64() });
        assert!(spread(&delays_s) < 0.001, "{period}: {}", spread(&delays_s));
        assert!(delays_s.iter().all(|&delay_s| delay_s < 2.0 * period as f64 / RATE), "{period}");
    }
}

#[test]
fn after_samples_are_lost_the_notes_are_soon_on_time_again() {
    let delays_s = delays_s(256, 0.0, |time_s| if time_s > 30.0 { 0.05 } else { 0.0 });
    let after = &delays_s[(29.2 * RATE / 256.0) as usize..];
    assert!(spread(after) < 0.001 && after[0] > 0.05 + 256.0 / RATE);
}

#[test]
fn a_tone_crosses_the_bridge_unbroken_whatever_the_rates_periods_and_drift() {
    const TONE_HZ: f64 = 440.0;
    for (from_hz, to_hz, written, read, drift) in
        [(48_000, 48_000, 256, 256, 3e-4), (44_100, 48_000, 441, 64, -3e-4), (96_000, 44_100, 64, 2048, 1e-4)]
    {
        let ((mut producer, mut bridge), mut heard) = (bridge(from_hz, to_hz, written), Vec::new());
        let (mut made, mut played) = (0, 0);
        while played < 60 * to_hz as usize {
            if made as f64 / f64::from(from_hz) * (1.0 + drift) <= played as f64 / f64::from(to_hz) {
                let tone = |frame: usize| (TAU * TONE_HZ * frame as f64 / f64::from(from_hz)).sin() as f32;
                (made..made + written).for_each(|frame| producer.push([tone(frame); 2]).unwrap());
                made += written;
            } else {
                heard.resize(played + read, 0.0);
                bridge.read(read, |frame, sides| heard[played + frame] = f64::from(sides[1]));
                played += read;
            }
        }
        // In a pure tone, each sample follows from the two before it.
        let (heard, turn) = (&heard[to_hz as usize..], 2.0 * (TAU * TONE_HZ / f64::from(to_hz)).cos());
        let worst =
            heard.windows(3).map(|three| (three[0] + three[2] - turn * three[1]).abs()).fold(0.0, f64::max);
        assert!(worst < 1e-3 && spread(heard) > 1.99, "{from_hz} to {to_hz}: {worst}");
        let waiting_s = (producer.buffer().capacity() - producer.slots()) as f64 / f64::from(from_hz);
        assert!(waiting_s < 0.03, "{waiting_s}");
    }
}
