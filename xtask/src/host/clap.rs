//! The CLAP bundle in clack-host.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, anyhow};
use clack_extensions::audio_ports_config::PluginAudioPortsConfig;
use clack_extensions::gui::{GuiSize, HostGui, HostGuiImpl};
use clack_extensions::params::{ParamInfoBuffer, PluginParams};
use clack_extensions::render::{PluginRender, RenderMode};
use clack_extensions::state::PluginState;
use clack_host::events::event_types::{MidiEvent, ParamValueEvent, TransportEvent, TransportFlags};
use clack_host::events::io::{OutputEventBuffer, TryPushError};
use clack_host::events::spaces::CoreEventSpace;
use clack_host::events::{EventFlags, EventHeader, UnknownEvent};
use clack_host::prelude::*;
use clack_host::process::StartedPluginAudioProcessor;
use clack_host::utils::{BeatTime, SecondsTime};
use tonotope::engine::Transport;
use tonotope::music::Message;

use super::{Cycle, Host, LONGEST_BLOCK, Output, Setup, message_of};

pub struct Clap {
    /// Declared first, so that it stops before the instance goes.
    pub audio: AudioThread,
    pub main: MainThread,
}

pub struct MainThread(pub PluginInstance<Daw>);

pub struct AudioThread {
    processor: StartedPluginAudioProcessor<Daw>,
    /// In the order of the table of controls.
    param_ids: Vec<ClapId>,
    channels: usize,
}

/// The framework opens no editor in a host without the GUI extension. This one grants all and does nothing.
pub struct Daw;

impl HostHandlers for Daw {
    type Shared<'a> = Self;
    type MainThread<'a> = ();
    type AudioProcessor<'a> = ();

    fn declare_extensions(builder: &mut HostExtensions<Self>, _: &Self) {
        builder.register::<HostGui>();
    }
}

impl SharedHandler<'_> for Daw {
    fn request_restart(&self) {}
    fn request_process(&self) {}
    fn request_callback(&self) {}
}

impl HostGuiImpl for Daw {
    fn resize_hints_changed(&self) {}
    fn request_resize(&self, _: GuiSize) -> Result<(), HostError> {
        Ok(())
    }
    fn request_show(&self) -> Result<(), HostError> {
        Ok(())
    }
    fn request_hide(&self) -> Result<(), HostError> {
        Ok(())
    }
    fn closed(&self, _: bool) {}
}

impl Clap {
    pub fn load(bundle: &Path, setup: Setup) -> anyhow::Result<Self> {
        // SAFETY: this is the project's own plugin, just built.
        #[expect(unsafe_code, reason = "loading a library runs its code")]
        let entry = unsafe { PluginEntry::load(bundle) }?;
        let id = if setup.instrument { c"org.tonotope.instrument" } else { c"org.tonotope.effect" };
        let info = HostInfo::new("xtask", "Tonotope", "", env!("CARGO_PKG_VERSION"))?;
        let mut instance = PluginInstance::<Daw>::new(|_| Daw, |_| (), &entry, id, &info)?;

        let plugin = instance.plugin_handle();
        let params: PluginParams = plugin.get_extension().context("no parameters")?;
        let id_of = |index| Some(params.get_info(&plugin, index, &mut ParamInfoBuffer::new())?.id);
        let param_ids = (0..params.count(&plugin)).filter_map(id_of).collect();
        if setup.channels == 1 {
            let layouts: PluginAudioPortsConfig = plugin.get_extension().context("no layouts")?;
            layouts.select(&plugin, ClapId::new(layouts.count(&plugin) - 1))?;
        }
        if setup.offline {
            plugin
                .get_extension::<PluginRender>()
                .context("no render mode")?
                .set(&plugin, RenderMode::Offline)?;
        }
        let sample_rate = setup.sample_rate.into();
        let config = PluginAudioConfiguration {
            sample_rate,
            min_frames_count: 1,
            max_frames_count: LONGEST_BLOCK as u32,
        };
        let processor =
            instance.activate(|_, _| (), config)?.start_processing().map_err(|error| anyhow!("{error}"))?;
        Ok(Self {
            audio: AudioThread { processor, param_ids, channels: setup.channels },
            main: MainThread(instance),
        })
    }
}

impl Host for Clap {
    fn process(&mut self, cycle: &Cycle) -> anyhow::Result<Output> {
        self.main.0.call_on_main_thread_callback();
        self.audio.process(cycle)
    }

    fn save(&mut self) -> anyhow::Result<Vec<u8>> {
        let plugin = self.main.0.plugin_handle();
        let mut bytes = Vec::new();
        plugin.get_extension::<PluginState>().context("no state")?.save(&plugin, &mut bytes)?;
        Ok(bytes.split_off(size_of::<u64>()))
    }

    fn load(&mut self, state: &[u8]) -> anyhow::Result<()> {
        self.main.load(state)
    }
}

impl MainThread {
    pub fn load(&mut self, json: &[u8]) -> anyhow::Result<()> {
        self.0.call_on_main_thread_callback();
        let plugin = self.0.plugin_handle();
        let state: PluginState = plugin.get_extension().context("no state")?;
        Ok(state.load(&plugin, &mut (json.len() as u64).to_le_bytes().chain(json))?)
    }
}

impl AudioThread {
    fn events_of(&self, cycle: &Cycle) -> EventBuffer {
        let mut events = EventBuffer::new();
        for &(offset, control, value) in cycle.automation {
            // Stepped parameters count their steps, and the others go from 0 to 1.
            let range = control.spec().range;
            let (min, max) = range.bounds();
            let value = (value - min) / if range.is_stepped() { 1.0 } else { max - min };
            let id = self.param_ids[control as usize];
            events.push(&ParamValueEvent::new(offset as u32, id, Pckn::match_all(), value.into()));
        }
        for received in cycle.midi {
            let bytes = match received.message {
                Message::NoteOn { channel, pitch, velocity } => [0x90 | channel, pitch, velocity],
                Message::NoteOff { channel, pitch } => [0x80 | channel, pitch, 0],
                Message::Cc { channel, number, value } => [0xb0 | channel, number, value],
                Message::Bend { .. } | Message::Tuning { .. } => continue,
            };
            events.push(&MidiEvent::new(received.offset as u32, 0, bytes));
        }
        if let Some(jump) = cycle.jump.and_then(|(offset, transport)| transport_event(offset, &transport)) {
            events.push(&jump);
        }
        events.sort();
        events
    }

    pub fn process(&mut self, cycle: &Cycle) -> anyhow::Result<Output> {
        let mut inputs = vec![cycle.audio.to_vec(); if cycle.input_missing { 0 } else { self.channels }];
        // Hosts do not clear the outputs.
        let mut outputs = vec![vec![f32::NAN; cycle.audio.len()]; self.channels];
        let [mut input_ports, mut output_ports] =
            [(); 2].map(|()| AudioPorts::with_capacity(self.channels, 1));
        let channels = AudioPortBufferType::f32_input_only(inputs.iter_mut().map(InputChannel::variable));
        let input = input_ports.with_input_buffers([AudioPortBuffer { latency: 0, channels }]);
        let channels = AudioPortBufferType::f32_output_only(outputs.iter_mut().map(Vec::as_mut_slice));
        let mut output = output_ports.with_output_buffers([AudioPortBuffer { latency: 0, channels }]);

        let events = self.events_of(cycle);
        let mut queue = Queue { midi: Vec::new(), room: cycle.room.unwrap_or(usize::MAX) };
        let transport = transport_event(0, &cycle.transport);
        let mut sent = OutputEvents::from_buffer(&mut queue);
        self.processor.process(
            &input,
            &mut output,
            &events.as_input(),
            &mut sent,
            None,
            transport.as_ref(),
        )?;
        Ok(Output { audio: outputs.swap_remove(0), midi: queue.midi })
    }
}

struct Queue {
    midi: Vec<(usize, Message)>,
    room: usize,
}

impl OutputEventBuffer for Queue {
    fn try_push(&mut self, event: &UnknownEvent) -> Result<(), TryPushError> {
        self.room = self.room.checked_sub(1).ok_or(TryPushError::new())?;
        let note = |status: u8, pckn: Pckn, velocity: f64| {
            [status | pckn.raw_channel() as u8, pckn.raw_key() as u8, (velocity * 127.0).round() as u8]
        };
        let bytes = match event.as_core_event() {
            Some(CoreEventSpace::NoteOn(on)) => note(0x90, on.pckn(), on.velocity()),
            Some(CoreEventSpace::NoteOff(off)) => note(0x80, off.pckn(), 0.0),
            Some(CoreEventSpace::Midi(midi)) => midi.data(),
            _ => return Ok(()),
        };
        self.midi.extend(message_of(bytes).map(|message| (event.header().time() as usize, message)));
        Ok(())
    }
}

fn transport_event(offset: usize, transport: &Transport) -> Option<TransportEvent> {
    let (beat, (loop_start, loop_end)) = (transport.beat?, transport.looped.unwrap_or_default());
    let metre = transport.metre.unwrap_or_default();
    let mut flags =
        TransportFlags::HAS_TEMPO | TransportFlags::HAS_BEATS_TIMELINE | TransportFlags::HAS_TIME_SIGNATURE;
    flags.set(TransportFlags::IS_PLAYING, transport.playing);
    flags.set(TransportFlags::IS_LOOP_ACTIVE, transport.looped.is_some());
    Some(TransportEvent {
        header: EventHeader::new_core(offset as u32, EventFlags::empty()),
        flags,
        song_pos_beats: BeatTime::from_float(beat),
        song_pos_seconds: SecondsTime::from_int(0),
        tempo: transport.bpm?,
        tempo_inc: 0.0,
        loop_start_beats: BeatTime::from_float(loop_start),
        loop_end_beats: BeatTime::from_float(loop_end),
        loop_start_seconds: SecondsTime::from_int(0),
        loop_end_seconds: SecondsTime::from_int(0),
        bar_start: BeatTime::from_float(transport.bar_line.unwrap_or_default()),
        bar_number: 0,
        time_signature_numerator: metre.numerator.into(),
        time_signature_denominator: metre.denominator.into(),
    })
}
