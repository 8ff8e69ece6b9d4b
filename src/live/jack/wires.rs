//! The connections that the musician's choices ask of JACK.

use jack::{AudioIn, Client, MidiIn, PortFlags, PortSpec};

use super::callback::{INPUTS, MIDI_INPUT, MIDI_OUTPUT, OUTPUTS};
use crate::live::choices::{Device, Socket};
use crate::live::report::missing;

#[derive(Clone, PartialEq)]
pub struct Wire {
    pub socket: Socket,
    pub from: String,
    pub to: String,
}

/// The ports of other clients that fit `socket`.
fn ports(client: &Client, socket: Socket, flags: PortFlags) -> Vec<String> {
    let (audio, midi) = (AudioIn::default(), MidiIn::default());
    let (kind, direction) = match socket {
        Socket::Input => (audio.jack_port_type(), PortFlags::IS_OUTPUT),
        Socket::Output => (audio.jack_port_type(), PortFlags::IS_INPUT),
        Socket::MidiInput => (midi.jack_port_type(), PortFlags::IS_OUTPUT),
        Socket::MidiOutput => (midi.jack_port_type(), PortFlags::IS_INPUT),
    };
    let mut ports = client.ports(None, Some(kind), direction | flags);
    ports.retain(|port| owner(port) != client.name());
    ports
}

fn owner(port: &str) -> &str {
    port.split_once(':').map_or(port, |(owner, _)| owner)
}

/// Ports, but for the output, which goes to the first two of a client.
pub fn offered(client: &Client, socket: Socket) -> Vec<String> {
    let mut names = ports(client, socket, PortFlags::empty());
    if socket == Socket::Output {
        names = names.iter().map(|port| owner(port).to_owned()).collect();
        names.sort();
        names.dedup();
    }
    names
}

/// The error is for the musician.
pub fn wanted(client: &Client, socket: Socket, device: &Device) -> Result<Vec<Wire>, String> {
    let theirs = match (device, socket) {
        (Device::None, _) => Vec::new(),
        (Device::Default, _) => ports(client, socket, PortFlags::IS_PHYSICAL),
        (Device::Named(name), Socket::Output) => {
            let ports =
                ports(client, socket, PortFlags::empty()).into_iter().filter(|port| owner(port) == name);
            Some(Vec::from_iter(ports)).filter(|ports| !ports.is_empty()).ok_or(missing(name))?
        }
        (Device::Named(name), _) => {
            // By its own name, though it may have been given by an alias.
            let find =
                |name: &str| client.port_by_name(name).and_then(|port| port.name().ok()).ok_or(missing(name));
            find(name).map(|port| vec![port]).or_else(|_| name.split(',').map(find).collect())?
        }
    };
    let ours: &[&str] = match socket {
        Socket::Input => &INPUTS,
        Socket::Output => &OUTPUTS,
        Socket::MidiInput => &[MIDI_INPUT],
        Socket::MidiOutput => &[MIDI_OUTPUT],
    };
    let wire = |(ours, theirs): (&&str, &String)| {
        let (ours, theirs) = (format!("{}:{ours}", client.name()), theirs.clone());
        let (from, to) =
            if matches!(socket, Socket::Input | Socket::MidiInput) { (theirs, ours) } else { (ours, theirs) };
        Wire { socket, from, to }
    };
    Ok(ours.iter().zip(theirs.iter().cycle()).map(wire).collect())
}
