//! What an audio system has found, and the rows that the window makes of it.

use std::collections::BTreeMap;

use super::choices::{Choices, Device, NATIVE_NAME, Socket, System};
use crate::editor::DeviceRow;

const PERIODS_FRAMES: [u32; 7] = [32, 64, 128, 256, 512, 1024, 2048];
const SYSTEM: &str = "Audio system";

#[derive(Clone, PartialEq, Default)]
pub struct Report {
    /// The one that is playing, which is never Auto.
    pub system: System,
    pub system_problem: Option<String>,
    /// The names of the devices that are there.
    pub offered: BTreeMap<Socket, Vec<String>>,
    pub problems: BTreeMap<Socket, String>,
    /// None while nothing is connected to the input.
    pub input_channels: Option<u16>,
    /// The rate and the period that are in use, and the program's own MIDI ports.
    pub summary: String,
}

/// One entry of a row's list.
#[derive(Clone, PartialEq)]
pub enum Choice {
    System(System),
    /// Each for JACK or for the system's own devices.
    Device(System, Socket, Device),
    Channel(System, Option<u16>),
    Period(u32),
}

impl Choice {
    pub fn apply(&self, choices: &mut Choices) {
        match self.clone() {
            Self::System(system) => choices.system = system,
            Self::Device(system, socket, device) => {
                _ = choices.patch_mut(system).devices.insert(socket, device)
            }
            Self::Channel(system, channel) => choices.patch_mut(system).channel = channel,
            Self::Period(frames) => choices.period_frames = frames,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::System(System::Auto) => format!("JACK if it is running, or else {NATIVE_NAME}"),
            Self::System(System::Jack) => "JACK".to_owned(),
            Self::System(System::Native) => NATIVE_NAME.to_owned(),
            Self::System(System::Dummy) => "None".to_owned(),
            Self::Device(.., device) => device.name().to_owned(),
            Self::Channel(_, None) => "1 and 2".to_owned(),
            Self::Channel(_, Some(channel)) => (u32::from(*channel) + 1).to_string(),
            Self::Period(frames) => format!("{frames} samples"),
        }
    }
}

impl Report {
    /// Each row as it is shown, with what its entries do.
    pub fn rows(&self, choices: &Choices) -> Vec<(DeviceRow, Vec<Choice>)> {
        let systems = [System::Auto, System::Jack, System::Native].map(Choice::System);
        let mut rows =
            vec![row(SYSTEM, systems, Choice::System(choices.system), self.system_problem.as_ref())];
        let (system, patch) = match self.system {
            System::Jack => (System::Jack, &choices.jack),
            System::Native => (System::Native, &choices.native),
            _ => return rows,
        };
        for socket in Socket::ALL {
            let has_default = socket == Socket::Output || (system, socket) == (System::Native, Socket::Input);
            let named = self.offered.get(&socket).into_iter().flatten().cloned().map(Device::Named);
            let devices =
                [Device::None].into_iter().chain(has_default.then_some(Device::Default)).chain(named);
            let choice = |device| Choice::Device(system, socket, device);
            let chosen = choice(patch.device(socket).clone());
            rows.push(row(socket.name(), devices.map(choice), chosen, self.problems.get(&socket)));

            let count = self.input_channels.unwrap_or(0);
            if socket == Socket::Input && (count > 1 || patch.channel.is_some()) {
                let channels = [None].into_iter().chain((0..count).map(Some));
                let choice = |channel| Choice::Channel(system, channel);
                rows.push(row("Input channel", channels.map(choice), choice(patch.channel), None));
            }
        }
        if system == System::Native {
            let chosen = Choice::Period(choices.period_frames);
            rows.push(row("Buffer", PERIODS_FRAMES.map(Choice::Period), chosen, None));
        }
        rows
    }

    /// One line for each row that has a problem.
    pub fn complaints(&self) -> Vec<String> {
        let system = self.system_problem.iter().map(|problem| (SYSTEM, problem));
        let sockets = self.problems.iter().map(|(socket, problem)| (socket.name(), problem));
        system.chain(sockets).map(|(name, problem)| format!("{name}: {problem}")).collect()
    }
}

/// What is chosen stays in the list while it is missing.
fn row(
    name: &'static str,
    offered: impl IntoIterator<Item = Choice>,
    chosen: Choice,
    problem: Option<&String>,
) -> (DeviceRow, Vec<Choice>) {
    let mut choices = Vec::from_iter(offered);
    let chosen = choices.iter().position(|choice| *choice == chosen).unwrap_or_else(|| {
        choices.push(chosen);
        choices.len() - 1
    });
    let entries = choices.iter().map(Choice::name).collect();
    (DeviceRow { name, entries, chosen, problem: problem.cloned() }, choices)
}

pub fn missing(name: &str) -> String {
    format!("{name} is not there. It will be connected as soon as it is.")
}

/// Tells two devices of the same make apart.
pub fn numbered<T>(devices: impl Iterator<Item = (String, T)>) -> Vec<(String, T)> {
    let mut counts = BTreeMap::new();
    let number = |(name, device): (String, T)| match *counts
        .entry(name.clone())
        .and_modify(|n| *n += 1)
        .or_insert(1)
    {
        1 => (name, device),
        count => (format!("{name} ({count})"), device),
    };
    devices.map(number).collect()
}
