//! The engine in a host: parameters, state, buses and events. Nothing musical happens here.
//!
//! `process` and `reset` run on the audio thread, the rest on the host's. May import any layer but `cli`.

mod events;
mod exports;
mod host;
mod params;
mod roles;
mod state;
mod window;
mod workarounds;

use std::marker::PhantomData;
use std::sync::Arc;

use nice_plug::prelude::*;

use crate::engine::{Block, Engine, Frame, Program, Received};
use crate::hearing::MixDown;
use crate::session::Session;
use crate::window::{Repaint, can_open_windows};
use params::Parameters;
use roles::Role;
use workarounds::timeline::Timeline;

pub use roles::{Effect, Instrument};

pub struct Tonotope<R> {
    engine: Engine,
    parameters: Arc<Parameters>,
    repaint: Repaint,
    timeline: Timeline,
    mix_down: MixDown,
    mono: Vec<f32>,
    preview: Vec<Frame>,
    midi: Vec<Received>,
    role: PhantomData<R>,
}

impl<R: Role> Default for Tonotope<R> {
    fn default() -> Self {
        // The host says its rate before it processes.
        let sample_rate = 48_000.0;
        let (engine, session) = Session::new(Program::of_default_preset(), sample_rate);
        Self {
            engine,
            parameters: Arc::new(Parameters::new(session, &R::defaults())),
            repaint: Repaint::default(),
            timeline: Timeline::default(),
            mix_down: MixDown::new(sample_rate),
            mono: Vec::new(),
            preview: Vec::new(),
            midi: Vec::with_capacity(Self::INPUT_EVENT_CAPACITY),
            role: PhantomData,
        }
    }
}

impl<R: Role> Plugin for Tonotope<R> {
    const NAME: &'static str = R::NAME;
    const VENDOR: &'static str = "Tonotope";
    const URL: &'static str = "";
    const EMAIL: &'static str = "";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const AUDIO_IO_LAYOUTS: &'static [AudioIOLayout] = R::LAYOUTS;
    const MIDI_INPUT: MidiConfig = MidiConfig::MidiCCs;
    const MIDI_OUTPUT: MidiConfig = MidiConfig::MidiCCs;
    const SAMPLE_ACCURATE_AUTOMATION: bool = true;
    /// The wrapper allocates past this many events in a block.
    const INPUT_EVENT_CAPACITY: usize = 8192;

    type Editor = window::Window;
    type SysExMessage = ();
    /// The framework's shared worker can abort a host; the session has its own.
    type BackgroundTask = ();

    fn params(&self) -> Arc<dyn Params> {
        self.parameters.clone()
    }

    fn editor(&mut self, _: AsyncExecutor<Self>) -> Option<Self::Editor> {
        let (parameters, repaint) = (self.parameters.clone(), self.repaint.clone());
        can_open_windows().then_some(window::Window { parameters, repaint })
    }

    fn filter_state(state: &mut PluginState) {
        if !state::withhold_if_unreadable(state) {
            params::fill_in_missing(&mut state.params, &R::defaults());
        }
    }

    fn activate(
        &mut self,
        _: &AudioIOLayout,
        config: &BufferConfig,
        _: &mut impl ActivateContext<Self>,
    ) -> bool {
        self.engine.set_sample_rate(config.sample_rate);
        self.mix_down = MixDown::new(config.sample_rate);
        self.mono.resize(config.max_buffer_size as usize, 0.0);
        self.preview.resize(config.max_buffer_size as usize, [0.0; 2]);
        true
    }

    fn reset(&mut self) {
        self.engine.reset();
        self.mix_down.reset();
    }

    fn process(
        &mut self,
        buffer: &mut Buffer,
        aux: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        let length = buffer.samples().min(self.mono.len());
        let (mono, preview) = (&mut self.mono[..length], &mut self.preview[..length]);
        self.mix_down.mix(aux.inputs.first().unwrap_or(buffer).as_slice_immutable(), mono);

        self.midi.clear();
        while let Some(event) = context.next_event() {
            let room = self.midi.capacity() - self.midi.len();
            self.midi.extend(events::received(&event).take(room));
        }
        let transport = self.timeline.transport(context, buffer, self.engine.expected_beats());
        let block = Block { audio: mono, transport, controls: &self.parameters.controls(), midi: &self.midi };
        let previewed = self
            .engine
            .process(&block, preview, &mut |sent| context.try_send_event(events::for_host(sent)).is_ok());

        let is_mono = buffer.channels() == 1;
        for (side, channel) in buffer.as_slice().iter_mut().enumerate() {
            if !R::PASSES_AUDIO {
                channel.fill(0.0);
            }
            if previewed {
                let synth =
                    |frame: &Frame| if is_mono { frame[0].midpoint(frame[1]) } else { frame[side % 2] };
                channel.iter_mut().zip(&*preview).for_each(|(sample, frame)| *sample += synth(frame));
            }
        }
        if self.engine.has_news() {
            self.repaint.request();
        }
        // Or CLAP hosts put the sequencer to sleep on silence.
        ProcessStatus::KeepAlive
    }
}
