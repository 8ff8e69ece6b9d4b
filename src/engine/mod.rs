//! The audio thread: audio, transport and MIDI in; MIDI and the preview out.
//!
//! [`Engine::process`] never allocates, frees, locks or waits, and sends the same MIDI at any block
//! size. Other threads reach it through its [`Remote`]. Imports `preset` and the layers below.
//!
//! ```
//! use tonotope::engine::{Block, Engine, Program, Transport};
//! use tonotope::controls::Controls;
//! use tonotope::preset::factory;
//!
//! let (mut engine, _remote) = Engine::new(Program::new(factory::default_preset()), 48_000.0);
//! let transport = Transport::steady(120.0, 0, 48_000.0);
//! let block = Block { audio: &[0.0; 48_000], transport, controls: &Controls::default(), midi: &[] };
//! let mut sent = 0;
//! engine.process(&block, &mut [0.0; 48_000], &mut |_message| {
//!     sent += 1;
//!     true
//! });
//! assert!(sent > 0);
//! ```

mod block;
mod capture;
mod clock;
mod harmony;
mod held;
mod labels;
mod outlet;
mod panel;
mod phrase;
mod player;
mod program;
mod remote;
mod sequencer;
mod status;
mod steering;
mod synth;
mod tape;

use std::sync::Arc;

use crate::controls::{Control, Controls, KeyMode};
use crate::hearing::Chroma;
use crate::sounds::{Heard, Listener, Listening};
use outlet::{Deliveries, Outlet};
use player::Player;
use remote::{Asks, Shared};
use synth::Synth;
use tape::Recorder;

pub use block::{Received, Sent};
pub use clock::{Motion, Transport};
pub use harmony::Tonality;
pub use phrase::Phrase;
pub use program::{Program, Spot};
pub use remote::{Flash, Recording, Remote};
pub use status::{Input, Status};
pub use steering::Course;

/// Audio is heard in stretches no longer than this, so that a note that begins in one ends in a later one.
const LONGEST_STRETCH: usize = 256;
/// More often than a screen is drawn.
const STATUS_SECONDS: f64 = 0.01;

/// One block of input.
pub struct Block<'a> {
    /// Mono.
    pub audio: &'a [f32],
    pub transport: Transport,
    pub controls: &'a Controls,
    /// In order of time.
    pub midi: &'a [Received],
}

pub struct Engine {
    ears: Ears,
    player: Player,
    program: Arc<Program>,
    deliveries: Deliveries,
    recorder: Recorder,
    synth: Synth,
    shared: Arc<Shared>,
    /// Samples since the engine was made.
    now: u64,
    next_status: u64,
    last_status: Option<Status>,
    resetting: bool,
}

impl Engine {
    /// Makes the audio thread's half, and the half for every other thread.
    pub fn new(program: impl Into<Arc<Program>>, sample_rate: f32) -> (Self, Remote) {
        let shared = Arc::new(Shared::new());
        let engine = Self {
            ears: Ears::new(sample_rate),
            player: Player::new(sample_rate.into()),
            program: program.into(),
            deliveries: Deliveries::default(),
            recorder: Recorder::new(shared.tape.clone()),
            synth: Synth::new(sample_rate),
            shared: shared.clone(),
            now: 0,
            next_status: 0,
            last_status: None,
            resetting: false,
        };
        (engine, Remote(shared))
    }

    /// Variation strays another way under another seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.player.seed = seed;
    }

    /// Allocates, so not for the audio thread. Notes that are held end in the next block.
    pub fn set_sample_rate(&mut self, sample_rate: f32) {
        (self.ears, self.synth) = (Ears::new(sample_rate), Synth::new(sample_rate));
        self.player.clock.set_sample_rate(self.now, sample_rate.into());
        self.resetting = true;
    }

    /// The next block begins as after silence, with the note-offs of whatever is held.
    pub fn reset(&mut self) {
        self.resetting = true;
    }

    /// The beats that would follow on from the last block: the next one, and the start of the loop.
    pub fn expected_beats(&self) -> impl Iterator<Item = f64> + Clone + use<> {
        let clock = &self.player.clock;
        std::iter::once(clock.beat_at(self.now)).chain(clock.looped().map(|(start, _)| start))
    }

    /// Hears `block`, offers each message to `host` in order, and writes the preview synth to
    /// `preview`, which is as long as the audio. `host` says whether it had room.
    ///
    /// Returns whether the preview is on.
    pub fn process(
        &mut self,
        block: &Block,
        preview: &mut [f32],
        host: &mut dyn FnMut(Sent) -> bool,
    ) -> bool {
        let Self { ears, player, program, deliveries, recorder, synth, shared, .. } = self;
        let (start, length) = (self.now, block.audio.len());
        if length == 0 {
            return false;
        }
        let beat = player.clock.beat_at(start);
        let outlet = &mut Outlet { host, deliveries, recorder, synth, preview, offset: 0, beat, rendered: 0 };
        outlet.pay_debts();
        if std::mem::take(&mut self.resetting) {
            ears.reset();
            player.reset(outlet);
        }
        if let Some(next) = shared.take_program() {
            player.change_program(program, &next, outlet);
            shared.retire(std::mem::replace(program, next));
        }
        let asks = shared.asks();
        player.follow(start, block, &asks, program, outlet);

        let (mut offset, mut midi, mut previewed) = (0, block.midi.iter().peekable(), false);
        while offset < length {
            let now = start + offset as u64;
            (outlet.offset, outlet.beat) = (offset, player.clock.beat_at(now));
            while let Some(received) = midi.next_if(|received| received.offset.min(length - 1) <= offset) {
                player.receive(now, received.message, program, outlet);
            }
            previewed |= outlet.set_preview(&player.panel.controls);
            let due = player.play_due(now, program, outlet);
            let next_midi = midi.peek().map_or(length, |received| received.offset.min(length - 1));
            let end = next_midi.min(offset + (due - now).min(LONGEST_STRETCH as u64) as usize);
            ears.hear(&block.audio[offset..end], now, &asks, player, program, shared, outlet);
            offset = end;
        }
        outlet.render_to(length);

        self.now += length as u64;
        if self.now >= self.next_status && shared.statuses.has_room() {
            self.next_status = self.now + player.clock.samples_in(STATUS_SECONDS);
            let status = player.status(self.now, program, deliveries.notes_sent);
            if self.last_status.replace(status) != Some(status) {
                shared.statuses.offer(|| status);
            }
        }
        previewed
    }
}

struct Ears {
    listener: Listener,
    chroma: Chroma,
}

impl Ears {
    fn new(sample_rate: f32) -> Self {
        Self { listener: Listener::new(sample_rate), chroma: Chroma::new(sample_rate) }
    }

    fn reset(&mut self) {
        self.listener.reset();
        self.chroma.reset();
    }

    /// Hears a stretch in which nothing else is due; it begins at `now` and at the outlet's offset.
    #[expect(clippy::too_many_arguments, reason = "the engine's parts are borrowed one by one")]
    fn hear(
        &mut self,
        audio: &[f32],
        now: u64,
        asks: &Asks,
        player: &mut Player,
        program: &Program,
        shared: &Shared,
        outlet: &mut Outlet,
    ) {
        let controls = &player.panel.controls;
        let listening = Listening {
            response: controls.response(),
            sensitivity: controls[Control::Sensitivity],
            teaching: asks.teaching,
        };
        if controls.key_mode() == KeyMode::FollowAudio {
            self.chroma.hear(audio, |_, chroma| player.harmony.hear(chroma));
        }
        let first = outlet.offset;
        self.listener.hear(audio, program.preset().sounds.as_deref(), &listening, |offset, heard| {
            match heard {
                Heard::Example(example) => shared.examples.offer(|| *example),
                Heard::Hit { sound, place, velocity, .. } => {
                    shared.flashes.offer(|| Flash { sound, place, velocity })
                }
                _ => {}
            }
            outlet.offset = first + offset;
            player.hear(now + offset as u64, &heard, program, outlet);
        });
    }
}
