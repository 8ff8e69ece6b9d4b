//! The system's MIDI ports: those that are chosen, and where the system allows, two of the program's own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use midir::{MidiIO, MidiInput, MidiInputConnection, MidiOutput, MidiOutputConnection};
use rtrb::{Consumer, Producer, RingBuffer};

use super::slot::Slot;
use crate::live::choices::{Device, Patch, Socket};
use crate::live::midi_bytes::{self, Bytes};
use crate::live::report::{Report, missing, numbered};
use crate::music::Message;

const CHECK_EVERY: Duration = Duration::from_millis(500);
/// The name of this program's end of a connection.
const CONNECTION: &str = "Tonotope connection";
const NO_MIDI: &str = "The system's MIDI does not answer.";

/// Several ports share the one queue. The audio thread has its other end, and never takes this lock.
#[derive(Clone)]
struct Inbox(Arc<Mutex<Producer<(Instant, Message)>>>);

impl Inbox {
    fn receive(&self, bytes: &[u8]) {
        midi_bytes::message(bytes).map(|message| locked(&self.0).push((Instant::now(), message)));
    }
}

#[derive(Default)]
struct Outputs {
    own: Option<MidiOutputConnection>,
    chosen: Option<MidiOutputConnection>,
    /// The chosen one has refused a message.
    has_failed: bool,
}

pub struct Ports {
    /// What other programs see this one as.
    name: String,
    inbox: Inbox,
    own_input: Option<MidiInputConnection<()>>,
    /// Each with the system's ID of its port, which is another after a cable has been out.
    input: Slot<String, (String, MidiInputConnection<()>)>,
    output: Slot<String, String>,
    outputs: Arc<Mutex<Outputs>>,
    next_check: Instant,
}

impl Ports {
    /// Also returns what comes in.
    pub fn new(name: &str) -> (Self, Consumer<(Instant, Message)>) {
        let (producer, received) = RingBuffer::new(4096);
        let (name, inbox) = (name.to_owned(), Inbox(Arc::new(Mutex::new(producer))));
        let (own_input, input, output, outputs) = Default::default();
        (Self { name, inbox, own_input, input, output, outputs, next_check: Instant::now() }, received)
    }

    /// What sends a message to every output.
    pub fn outlet(&self) -> impl FnMut(Bytes) + Send + use<> {
        let outputs = self.outputs.clone();
        move |bytes| {
            let outputs = &mut *locked(&outputs);
            outputs.own.as_mut().map(|port| port.send(&bytes));
            outputs.has_failed |= outputs.chosen.as_mut().is_some_and(|port| port.send(&bytes).is_err());
        }
    }

    #[cfg(unix)]
    pub fn make_own(&mut self) {
        use midir::os::unix::{VirtualInput, VirtualOutput};
        let (name, inbox) = (&self.name, self.inbox.clone());
        let hear = move |_, bytes: &[u8], _: &mut ()| inbox.receive(bytes);
        self.own_input =
            MidiInput::new(name).ok().and_then(|client| client.create_virtual(name, hear, ()).ok());
        locked(&self.outputs).own =
            MidiOutput::new(name).ok().and_then(|client| client.create_virtual(name).ok());
    }

    /// Windows lets a program make no port.
    #[cfg(not(unix))]
    pub fn make_own(&mut self) {}

    pub fn own_name(&self) -> Option<&str> {
        self.own_input.as_ref().map(|_| self.name.as_str())
    }

    /// `end_notes` is called before an output that still works is let go, and what it gives is returned.
    pub fn tend<T>(
        &mut self,
        patch: &Patch,
        end_notes: impl FnOnce() -> T,
        report: &mut Report,
    ) -> Option<T> {
        let wish = |socket| match patch.device(socket) {
            Device::Named(name) => Some(without_address(name).to_owned()),
            _ => None,
        };
        let checks = Instant::now() >= self.next_check;
        if checks {
            self.next_check = Instant::now() + CHECK_EVERY;
        }
        let is_there = |socket, name: &str, id: &str| {
            let is_same = |(listed, found): &(String, String)| listed == name && found == id;
            if !checks || listed(socket).iter().any(is_same) { Ok(()) } else { Err(missing(name)) }
        };

        if self
            .input
            .review(wish(Socket::MidiInput), |name, (id, _)| is_there(Socket::MidiInput, name, id))
            .is_some()
        {
            // Keys that were down would go on transposing.
            midi_bytes::all_notes_off().for_each(|bytes| self.inbox.receive(&bytes));
        }
        self.input.fill(|name| open_input(&self.name, name, self.inbox.clone()));

        let has_failed = std::mem::take(&mut locked(&self.outputs).has_failed);
        let check = |name: &String, id: &mut String| match has_failed {
            true => Err(missing(name)),
            false => is_there(Socket::MidiOutput, name, id),
        };
        let mut ended = None;
        if self.output.review(wish(Socket::MidiOutput), check).is_some() {
            ended = self.output.problem.is_none().then(end_notes);
            // Closed outside the lock, which the other output needs.
            let _chosen = locked(&self.outputs).chosen.take();
        }
        self.output.fill(|name| {
            let (id, connection) = open_output(&self.name, name)?;
            locked(&self.outputs).chosen = Some(connection);
            Ok(id)
        });

        self.input.problem.take_if(|_| self.input.open.is_some());
        self.output.problem.take_if(|_| self.output.open.is_some());
        report.problems.extend(self.input.problem.clone().map(|problem| (Socket::MidiInput, problem)));
        report.problems.extend(self.output.problem.clone().map(|problem| (Socket::MidiOutput, problem)));
        ended
    }
}

fn id_of(socket: Socket, name: &str) -> Result<String, String> {
    listed(socket).into_iter().find(|(listed, _)| listed == name).map(|(_, id)| id).ok_or(missing(name))
}

fn refusal(name: &str) -> String {
    format!("{name} does not open. Another program may be using it.")
}

fn open_input(own: &str, name: &str, inbox: Inbox) -> Result<(String, MidiInputConnection<()>), String> {
    let client = MidiInput::new(own).map_err(|_| NO_MIDI)?;
    let id = id_of(Socket::MidiInput, name)?;
    let port = client.find_port_by_id(&id).ok_or(missing(name))?;
    let connection = client.connect(&port, CONNECTION, move |_, bytes, _| inbox.receive(bytes), ());
    Ok((id, connection.map_err(|_| refusal(name))?))
}

fn open_output(own: &str, name: &str) -> Result<(String, MidiOutputConnection), String> {
    let client = MidiOutput::new(own).map_err(|_| NO_MIDI)?;
    let id = id_of(Socket::MidiOutput, name)?;
    let port = client.find_port_by_id(&id).ok_or(missing(name))?;
    let mut connection = client.connect(&port, CONNECTION).map_err(|_| refusal(name))?;
    midi_bytes::all_notes_off().try_for_each(|bytes| connection.send(&bytes)).map_err(|_| refusal(name))?;
    Ok((id, connection))
}

/// Each port's name and ID.
pub fn listed(socket: Socket) -> Vec<(String, String)> {
    fn ports<C: MidiIO>(client: Option<&C>, id: impl Fn(&C::Port) -> String) -> Vec<(String, String)> {
        let Some(client) = client else { return Vec::new() };
        let named =
            |port: C::Port| Some((without_address(&client.port_name(&port).ok()?).to_owned(), id(&port)));
        numbered(client.ports().into_iter().filter_map(named).filter(|(name, _)| !name.ends_with(CONNECTION)))
    }
    // Kept, since Core MIDI does not take kindly to clients that come and go.
    thread_local! {
        static INPUTS: Option<MidiInput> = MidiInput::new(CONNECTION).ok();
        static OUTPUTS: Option<MidiOutput> = MidiOutput::new(CONNECTION).ok();
    }
    match socket {
        Socket::MidiInput => INPUTS.with(|client| ports(client.as_ref(), |port| port.id())),
        _ => OUTPUTS.with(|client| ports(client.as_ref(), |port| port.id())),
    }
}

/// ALSA ends a name with numbers, as in `24:0`, which depend on what was plugged in first.
fn without_address(name: &str) -> &str {
    let is_address =
        |word: &str| word.split_once(':').is_some_and(|(a, b)| a.parse::<u8>().and(b.parse::<u8>()).is_ok());
    name.rsplit_once(' ').filter(|(_, last)| is_address(last)).map_or(name, |(name, _)| name)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
