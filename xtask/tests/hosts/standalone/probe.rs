//! A JACK server of the test's own, and a client that plays into the standalone and records it.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};

use jack::contrib::ClosureProcessHandler;
use jack::{AudioIn, AudioOut, Client, ClientOptions, Control, MidiIn, ProcessScope};
use tonotope::music::Message;
use xtask::host::message_of;

use crate::Running;
use crate::screen::until;

pub const RATE: usize = 48_000;

/// It waits for every client in each cycle, so a busy machine slows it down and loses nothing.
pub fn server(period: u32) -> Running {
    let words = format!("--no-realtime --sync --timeout 5000 -d dummy -r {RATE} -p {period}");
    let mut jackd = Command::new("jackd");
    jackd.args(["--name", &std::env::var("JACK_DEFAULT_SERVER").unwrap()]).args(words.split(' '));
    let server = Running::start(jackd.stdout(Stdio::null()).stderr(Stdio::null()));
    until("the server answers", || {}, || Client::new("asker", ClientOptions::NO_START_SERVER).is_ok());
    server
}

/// Frames count from the probe's start.
#[derive(Default)]
pub struct Tape {
    pub midi: Vec<(usize, Message)>,
    pub audio: Vec<f32>,
    /// What is to be played, from its frame on.
    pub playing: (usize, Vec<f32>),
}

/// Its ports are `probe:midi`, `probe:audio` and `probe:out`.
pub struct Probe {
    client: Box<dyn AsRef<Client>>,
    tape: Arc<Mutex<Tape>>,
}

impl Probe {
    pub fn start() -> Self {
        let (client, _) = Client::new("probe", ClientOptions::NO_START_SERVER).unwrap();
        let midi = client.register_port("midi", MidiIn::default()).unwrap();
        let audio = client.register_port("audio", AudioIn::default()).unwrap();
        let mut out = client.register_port("out", AudioOut::default()).unwrap();
        let tape = Arc::<Mutex<Tape>>::default();
        let shared = tape.clone();
        let process = ClosureProcessHandler::new(move |_: &Client, scope: &ProcessScope| {
            let tape = &mut *shared.lock().unwrap();
            let (start, (from, samples)) = (tape.audio.len(), &tape.playing);
            for (frame, sample) in (start..).zip(out.as_mut_slice(scope)) {
                *sample =
                    frame.checked_sub(*from).and_then(|index| samples.get(index)).copied().unwrap_or(0.0);
            }
            let timed = |raw: jack::RawMidi| {
                Some((start + raw.time as usize, message_of(raw.bytes.try_into().ok()?)?))
            };
            tape.midi.extend(midi.iter(scope).filter_map(timed));
            tape.audio.extend(audio.as_slice(scope));
            Control::Continue
        });
        Self { client: Box::new(client.activate_async((), process).unwrap()), tape }
    }

    pub fn client(&self) -> &Client {
        (*self.client).as_ref()
    }

    pub fn tape(&self) -> MutexGuard<'_, Tape> {
        self.tape.lock().unwrap()
    }

    pub fn now(&self) -> usize {
        self.tape().audio.len()
    }

    pub fn wait(&self, seconds: f64) {
        let end = self.now() + (seconds * RATE as f64) as usize;
        until("the server has played on", || {}, || self.now() >= end);
    }

    pub fn is_connected(&self, port: &str) -> bool {
        self.client().port_by_name(port).unwrap().connected_count().unwrap() > 0
    }

    /// Returns the frame on which it will begin.
    pub fn play(&self, samples: Vec<f32>) -> usize {
        let mut tape = self.tape();
        tape.playing = (tape.audio.len() + 4321, samples);
        tape.playing.0
    }
}
