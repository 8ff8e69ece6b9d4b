//! The VST3 bundle in vst3-host, which has no loop points, no queue limit and always a transport.

use std::path::Path;

use anyhow::Context;
use tonotope::controls::Control;
use tonotope::music::Message;
use vst3_host::audio::{BusDirection, MediaType, SpeakerArrangement};
use vst3_host::midi::{MidiChannel, MidiEvent, PluginEventData};
use vst3_host::plugin::ProcessMode;
use vst3_host::{Plugin, TransportPosition, Vst3Host};
use xtask::host::{Cycle, Host, LONGEST_BLOCK, Output, Setup, message_of};

pub struct Vst3 {
    pub plugin: Plugin,
    param_ids: Vec<u32>,
    _host: Vst3Host,
}

impl Vst3 {
    pub fn load(bundle: &Path, setup: Setup) -> anyhow::Result<Self> {
        let mut host =
            Vst3Host::builder().sample_rate(setup.sample_rate.into()).block_size(LONGEST_BLOCK).build()?;
        let class = if setup.instrument { b"TonotopeInstrum1" } else { b"TonotopeEffect01" };
        let mut plugin = host.load_plugin_class(bundle, &class.map(|byte| format!("{byte:02X}")).concat())?;
        if setup.channels == 1 {
            plugin.set_bus_arrangements(&[SpeakerArrangement::MONO], &[SpeakerArrangement::MONO])?;
        }
        plugin.set_bus_active(MediaType::Audio, BusDirection::Input, 0, true)?;
        if setup.offline {
            plugin.set_process_mode(ProcessMode::Offline)?;
        }
        let params = plugin.get_parameters()?;
        let id_of =
            |control: &Control| Some(params.iter().find(|param| param.name == control.spec().name)?.id);
        let param_ids =
            Control::ALL.iter().map(id_of).collect::<Option<_>>().context("a control is missing")?;
        plugin.start_processing()?;
        Ok(Self { plugin, param_ids, _host: host })
    }

    fn send(&mut self, cycle: &Cycle) -> anyhow::Result<()> {
        let (plugin, transport) = (&mut self.plugin, cycle.transport);
        let (beat, bpm) = (transport.beat.unwrap_or(0.0), transport.bpm.unwrap_or(120.0));
        let metre = transport.metre.unwrap_or_default();
        plugin.set_playing(transport.playing)?;
        plugin.set_tempo(bpm)?;
        plugin.set_time_signature(metre.numerator.into(), metre.denominator.into())?;
        let samples = (beat * 60.0 / bpm * plugin.sample_rate()) as i64;
        plugin.set_transport_position(TransportPosition { samples, quarter_notes: beat })?;
        for &(offset, control, value) in cycle.automation {
            let (min, max) = control.spec().range.bounds();
            let share = (value - min) / (max - min);
            plugin.set_parameter_at(self.param_ids[control as usize], share.into(), offset as i32)?;
        }
        for received in cycle.midi {
            let channel = MidiChannel::Ch1;
            let event = match received.message {
                Message::NoteOn { pitch, velocity, .. } => {
                    MidiEvent::NoteOn { channel, note: pitch, velocity }
                }
                Message::NoteOff { pitch, .. } => MidiEvent::NoteOff { channel, note: pitch, velocity: 0 },
                Message::Cc { number, value, .. } => {
                    MidiEvent::ControlChange { channel, controller: number, value }
                }
                Message::Bend { .. } | Message::Tuning { .. } => continue,
            };
            plugin.send_midi_event_at(event, received.offset as i32)?;
        }
        Ok(())
    }
}

impl Host for Vst3 {
    fn process(&mut self, cycle: &Cycle) -> anyhow::Result<Output> {
        self.send(cycle)?;
        let mut buffers = self.plugin.create_bus_audio_buffers(cycle.audio.len().max(1))?;
        buffers.block_size = cycle.audio.len();
        for channel in &mut buffers.inputs[0].channels {
            *channel = if cycle.input_missing { vec![0.0; cycle.audio.len()] } else { cycle.audio.to_vec() };
        }
        buffers.outputs[0].channels.fill(vec![f32::NAN; cycle.audio.len()]);
        self.plugin.process_bus_audio(&mut buffers)?;

        let midi = self.plugin.take_output_events().into_iter().filter_map(|event| {
            let bytes = match event.data {
                PluginEventData::NoteOn { channel, pitch, velocity, .. } => {
                    [0x90 | channel as u8, pitch as u8, (velocity * 127.0).round() as u8]
                }
                PluginEventData::NoteOff { channel, pitch, .. } => [0x80 | channel as u8, pitch as u8, 0],
                PluginEventData::LegacyMidiCcOut {
                    control_number: number @ ..128, channel, value, ..
                } => [0xb0 | channel as u8, number, value],
                _ => return None,
            };
            Some((event.sample_offset as usize, message_of(bytes)?))
        });
        Ok(Output { midi: midi.collect(), audio: buffers.outputs[0].channels.swap_remove(0) })
    }

    fn save(&mut self) -> anyhow::Result<Vec<u8>> {
        let mut envelope = self.plugin.save_state()?;
        let json = envelope
            .windows(10)
            .position(|bytes| bytes == b"{\"version\"")
            .context("no JSON in the state")?;
        Ok(envelope.split_off(json))
    }

    fn load(&mut self, state: &[u8]) -> anyhow::Result<()> {
        Ok(self.plugin.load_state(state)?)
    }
}
