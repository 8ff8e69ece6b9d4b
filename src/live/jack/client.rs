//! The client's life: opening it, keeping it connected, and closing it with no note left on.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use jack::{AsyncClient, Client, ClientOptions, ClientStatus, NotificationHandler, PortId};

use super::callback::{Callback, INPUTS, MIDI_OUTPUT, Shared};
use super::wires::{self, Wire};
use crate::live::Processor;
use crate::live::choices::{Patch, Socket, System};
use crate::live::report::Report;

/// More than three cycles of the longest period.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Never starts a server. The error is for the musician.
pub fn connect() -> Result<Client, String> {
    match Client::new("tonotope", ClientOptions::NO_START_SERVER) {
        Ok((client, _)) => Ok(client),
        Err(jack::Error::LibraryError(_)) => Err("JACK is not installed.".to_owned()),
        Err(_) => Err("No JACK server is running. It will be joined as soon as one is.".to_owned()),
    }
}

struct Notifications {
    is_dead: Arc<AtomicBool>,
    new_ports: mpsc::Sender<String>,
}

impl NotificationHandler for Notifications {
    #[expect(unsafe_code, reason = "this may run as a signal handler does, and so only sets a flag")]
    unsafe fn shutdown(&mut self, _: ClientStatus, _: &str) {
        self.is_dead.store(true, Relaxed);
    }

    fn port_registration(&mut self, client: &Client, port: PortId, is_registered: bool) {
        if is_registered && let Some(Ok(name)) = client.port_by_id(port).map(|port| port.name()) {
            _ = self.new_ports.send(name);
        }
    }
}

pub struct Jack {
    client: AsyncClient<Notifications, Callback>,
    shared: Arc<Shared>,
    is_dead: Arc<AtomicBool>,
    new_ports: mpsc::Receiver<String>,
    /// Each is made once, so that one which the musician pulls in a patchbay stays pulled.
    made: Vec<Wire>,
    sample_rate: u32,
}

impl Jack {
    /// It is silent until it is given the processor.
    pub fn open() -> Result<Self, String> {
        let (client, (sender, new_ports)) = (connect()?, mpsc::channel());
        let (shared, is_dead) = <(Arc<Shared>, Arc<AtomicBool>)>::default();
        let notifications = Notifications { is_dead: is_dead.clone(), new_ports: sender };
        let client = Callback::new(&client, shared.clone())
            .and_then(|callback| client.activate_async(notifications, callback))
            .map_err(|error| format!("JACK refused: {error}."))?;
        Ok(Self { client, shared, is_dead, new_ports, made: Vec::new(), sample_rate: 0 })
    }

    pub fn start(&mut self, mut processor: Box<Processor>) {
        self.sample_rate = self.client.as_client().sample_rate();
        processor.set_sample_rate(self.sample_rate);
        self.shared.seat.put(processor);
    }

    /// None once the server is dead.
    pub fn tend(&mut self, patch: &Patch) -> Option<Report> {
        if self.is_dead.load(Relaxed) {
            return None;
        }
        // PipeWire may change its rate.
        if self.client.as_client().sample_rate() != self.sample_rate {
            self.start(self.shared.seat.take());
        }
        let mut report = Report { system: System::Jack, ..Report::default() };
        self.rewire(patch, &mut report);

        let client = self.client.as_client();
        let is_fed = |input: &str| {
            let port = client.port_by_name(&format!("{}:{input}", client.name()));
            port.is_some_and(|port| port.connected_count().is_ok_and(|count| count > 0))
        };
        let fed = INPUTS.map(is_fed);
        for (side, is_heard) in self.shared.is_heard.iter().enumerate() {
            is_heard.store(
                patch.channel.map_or(fed[side], |channel| side == usize::from(channel.min(1))),
                Relaxed,
            );
        }
        report.input_channels = fed.contains(&true).then_some(2);
        report.offered = Socket::ALL.map(|socket| (socket, wires::offered(client, socket))).into();
        let (name, frames) = (client.name(), client.buffer_size());
        report.summary = format!(
            "JACK at {} Hz, {frames} samples at a time. Its own MIDI port is {name}:{MIDI_OUTPUT}.",
            self.sample_rate
        );
        Some(report)
    }

    fn rewire(&mut self, patch: &Patch, report: &mut Report) {
        let (client, mut wanted) = (self.client.as_client(), Vec::new());
        for socket in Socket::ALL {
            match wires::wanted(client, socket, patch.device(socket)) {
                Ok(wires) => wanted.extend(wires),
                Err(problem) => _ = report.problems.insert(socket, problem),
            }
        }
        for port in self.new_ports.try_iter() {
            self.made.retain(|wire| wire.from != port && wire.to != port);
        }
        for wire in Vec::from_iter(self.made.extract_if(.., |wire| !wanted.contains(wire))) {
            if wire.socket == Socket::MidiOutput && client.port_by_name(&wire.to).is_some() {
                self.silence();
            }
            _ = client.disconnect_ports_by_name(&wire.from, &wire.to);
            self.shared.is_silenced.store(false, SeqCst);
        }
        wanted.retain(|wire| !self.made.contains(wire));
        for wire in wanted {
            match client.connect_ports_by_name(&wire.from, &wire.to) {
                Ok(()) | Err(jack::Error::PortAlreadyConnected(..)) => {
                    if wire.socket == Socket::MidiOutput {
                        // The new connection carries from the next cycle on.
                        self.wait_cycles(2);
                        self.shared.wants_all_notes_off.store(true, Relaxed);
                    }
                    self.made.push(wire);
                }
                Err(_) => {
                    report
                        .problems
                        .insert(wire.socket, format!("JACK does not connect {} to {}.", wire.from, wire.to));
                }
            }
        }
    }

    /// Waits for the cycle under way, the one that ends the notes, and one for the others to read them.
    fn silence(&self) {
        self.shared.is_silenced.store(true, SeqCst);
        self.wait_cycles(3);
    }

    fn wait_cycles(&self, count: u64) {
        let (start, last) = (Instant::now(), self.shared.cycles.load(SeqCst) + count);
        while self.shared.cycles.load(SeqCst) < last
            && start.elapsed() < LONGEST_WAIT
            && !self.is_dead.load(Relaxed)
        {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn close(self) -> Box<Processor> {
        self.silence();
        let processor = self.shared.seat.take();
        if self.is_dead.load(Relaxed) {
            // JACK's library may hang as it closes the client of a dead server.
            std::mem::forget(self.client);
        }
        processor
    }
}
