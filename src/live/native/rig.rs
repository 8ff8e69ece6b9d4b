//! Keeps the chosen devices open, and the engine in the best callback that there is.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use super::cards::{self, Wish};
use super::ports::{self, Ports};
use super::slot::Slot;
use super::stream::{self, Stream};
use super::timer::Timer;
use super::{Runner, Sender, WallClock, bridge};
use crate::live::Processor;
use crate::live::choices::{Choices, Device, NATIVE_NAME, Socket, System};
use crate::live::report::Report;
use crate::live::seat::Seat;

/// In the order in which they lead.
const AUDIO: [Socket; 2] = [Socket::Input, Socket::Output];

/// The names of the devices that are there.
pub fn offered(socket: Socket) -> Vec<String> {
    match socket {
        Socket::Input | Socket::Output => cards::listed(socket).into_iter().map(|(name, _)| name).collect(),
        _ => ports::listed(socket).into_iter().map(|(name, _)| name).collect(),
    }
}

/// Until it is tended, it has no devices and plays on its timer.
pub struct Native {
    streams: [Slot<Wish, Stream>; 2],
    /// Those that were running when the runner was last seated.
    running: [Option<Arc<stream::Shared>>; 2],
    timer: Timer,
    /// Where the runner is.
    seat: Seat<Runner>,
    ports: Ports,
    offered: BTreeMap<Socket, Vec<String>>,
}

impl Native {
    /// `name` is that of its own MIDI ports.
    pub fn new(processor: Box<Processor>, name: &str) -> Self {
        let ((ports, received), timer) = (Ports::new(name), Timer::start());
        let (clock, sender) = (WallClock::new(Instant::now()), Sender::start(ports.outlet()));
        timer.seat.put(Box::new(Runner { processor, clock, received, sender, bridge: None }));
        let (streams, running, offered) = Default::default();
        Self { streams, running, seat: timer.seat.clone(), timer, ports, offered }
    }

    pub fn with_own_ports(mut self) -> Self {
        self.ports.make_own();
        self
    }

    /// Listing the devices takes a while, so it is done only when `lists`.
    pub fn tend(&mut self, choices: &Choices, lists: bool) -> Report {
        let wish = |socket| {
            let device =
                Some(choices.native.device(socket).clone()).filter(|device| *device != Device::None)?;
            let channel = choices.native.channel.filter(|_| socket == Socket::Input);
            Some(Wish {
                device,
                channel,
                period_frames: choices.period_frames,
                sample_rate: choices.sample_rate,
            })
        };
        let ended =
            [0, 1].map(|index| self.streams[index].review(wish(AUDIO[index]), |_, stream| stream.check()));
        self.reseat();
        drop(ended);

        let mut report = Report { system: System::Native, ..Report::default() };
        for (slot, socket) in self.streams.iter_mut().zip(AUDIO) {
            slot.fill(|wish| Stream::open(socket, wish));
            slot.problem.take_if(|_| slot.open.as_ref().is_some_and(Stream::is_running));
            report.problems.extend(slot.problem.clone().map(|problem| (socket, problem)));
        }
        let end_notes = || {
            let mut runner = self.seat.take();
            runner.end_notes();
            runner
        };
        if let Some(mut runner) = self.ports.tend(&choices.native, end_notes, &mut report) {
            runner.clock = WallClock::new(Instant::now());
            self.seat.put(runner);
        }

        if lists {
            self.offered = Socket::ALL.map(|socket| (socket, offered(socket))).into();
            let own = self.ports.own_name();
            self.offered.values_mut().for_each(|names| names.retain(|name| name.rsplit(':').next() != own));
        }
        let input_channels = self.streams[0].open.as_ref().map(|input| input.channels);
        Report { offered: self.offered.clone(), input_channels, summary: self.summary(), ..report }
    }

    fn running(&self) -> [Option<&Stream>; 2] {
        self.streams.each_ref().map(|slot| slot.open.as_ref().filter(|stream| stream.is_running()))
    }

    /// Moves the runner if a stream has begun or ended.
    fn reseat(&mut self) {
        let [input, output] = self.running();
        let running = [input, output].map(|stream| stream.map(|stream| stream.shared.clone()));
        let addresses =
            |streams: &[Option<Arc<_>>; 2]| streams.each_ref().map(|shared| shared.as_ref().map(Arc::as_ptr));
        if addresses(&running) == addresses(&self.running) {
            return;
        }
        let mut runner = self.seat.take();
        if let Some((output, _)) = self.running[1].as_ref().zip(runner.bridge.take()) {
            output.bridge.take();
        }
        if let (Some(input), Some(output)) = (input, output) {
            let (producer, bridge) =
                bridge(input.sample_rate, output.sample_rate, input.period_frames as usize);
            runner.bridge = Some(producer);
            output.shared.bridge.put(bridge);
        }
        let leader = input.or(output);
        leader.inspect(|leader| runner.processor.set_sample_rate(leader.sample_rate));
        runner.clock = WallClock::new(Instant::now());
        self.seat = leader.map_or(&self.timer.seat, |leader| &leader.shared.seat).clone();
        self.seat.put(runner);
        self.running = running;
    }

    fn summary(&self) -> String {
        let audio = match self.running().into_iter().flatten().next() {
            Some(leader) => {
                format!(
                    "{NATIVE_NAME} at {} Hz, {} samples at a time.",
                    leader.sample_rate, leader.period_frames
                )
            }
            None => "With no audio device, the band keeps its own time.".to_owned(),
        };
        match self.ports.own_name() {
            Some(name) => format!("{audio} Other programs see its MIDI as {name}."),
            None if cfg!(windows) => format!("{audio} To reach a DAW, send the MIDI to a loopback port."),
            None => audio,
        }
    }

    pub fn close(self) -> Box<Processor> {
        let mut runner = self.seat.take();
        runner.end_notes();
        runner.processor
    }
}
