//! The three forms of the plugin, and how hosts know them. IDs are in saved sessions: they never change.

use nice_plug::prelude::*;

use super::Tonotope;
use crate::controls::Control;

pub trait Role: Send + 'static {
    const NAME: &'static str;
    const LAYOUTS: &'static [AudioIOLayout];
    const PASSES_AUDIO: bool;
    /// The switches that start on.
    const SWITCHED_ON: &'static [Control];
}

/// Listens to its track and leaves the audio alone.
pub struct Effect;
/// Listens on a sidechain, for hosts that take MIDI most easily from an instrument.
pub struct Instrument;
/// The standalone, whose input is a microphone that must never reach the speakers.
pub struct Live;

const MONO: NonZeroU32 = new_nonzero_u32(1);
const STEREO: NonZeroU32 = new_nonzero_u32(2);

const fn through(input: NonZeroU32, output: NonZeroU32) -> AudioIOLayout {
    AudioIOLayout {
        main_input_channels: Some(input),
        main_output_channels: Some(output),
        ..AudioIOLayout::const_default()
    }
}

impl Role for Effect {
    const NAME: &'static str = "Tonotope";
    const LAYOUTS: &'static [AudioIOLayout] = &[through(STEREO, STEREO), through(MONO, MONO)];
    const PASSES_AUDIO: bool = true;
    const SWITCHED_ON: &'static [Control] = &[];
}

impl Role for Instrument {
    const NAME: &'static str = "Tonotope Instrument";
    /// Only one: with no main input, the VST3 wrapper reads a host's request at the wrong index.
    const LAYOUTS: &'static [AudioIOLayout] = &[AudioIOLayout {
        main_output_channels: Some(STEREO),
        aux_input_ports: &[STEREO],
        names: PortNames { aux_inputs: &["Sidechain"], ..PortNames::const_default() },
        ..AudioIOLayout::const_default()
    }];
    const PASSES_AUDIO: bool = false;
    const SWITCHED_ON: &'static [Control] = &[Control::Preview];
}

impl Role for Live {
    const NAME: &'static str = "Tonotope";
    const LAYOUTS: &'static [AudioIOLayout] = &[through(STEREO, STEREO), through(MONO, STEREO)];
    const PASSES_AUDIO: bool = false;
    const SWITCHED_ON: &'static [Control] = &[Control::Preview, Control::FreeRun];
}

const DESCRIPTION: Option<&str> = Some("Names what it hears as MIDI, and morphs your motifs");

impl ClapPlugin for Tonotope<Effect> {
    const CLAP_ID: &'static str = "org.tonotope.effect";
    const CLAP_DESCRIPTION: Option<&'static str> = DESCRIPTION;
    const CLAP_MANUAL_URL: Option<&'static str> = None;
    const CLAP_SUPPORT_URL: Option<&'static str> = None;
    const CLAP_FEATURES: &'static [ClapFeature] =
        &[ClapFeature::AudioEffect, ClapFeature::NoteDetector, ClapFeature::Stereo, ClapFeature::Mono];

    fn remote_controls(&self, context: &mut impl RemoteControlsContext) {
        self.parameters.add_remote_pages(context);
    }
}

impl ClapPlugin for Tonotope<Instrument> {
    const CLAP_ID: &'static str = "org.tonotope.instrument";
    const CLAP_DESCRIPTION: Option<&'static str> = DESCRIPTION;
    const CLAP_MANUAL_URL: Option<&'static str> = None;
    const CLAP_SUPPORT_URL: Option<&'static str> = None;
    const CLAP_FEATURES: &'static [ClapFeature] =
        &[ClapFeature::Instrument, ClapFeature::Synthesizer, ClapFeature::Stereo];

    fn remote_controls(&self, context: &mut impl RemoteControlsContext) {
        self.parameters.add_remote_pages(context);
    }
}

impl Vst3Plugin for Tonotope<Effect> {
    const VST3_CLASS_ID: [u8; 16] = *b"TonotopeEffect01";
    const VST3_SUBCATEGORIES: &'static [Vst3SubCategory] = &[Vst3SubCategory::Fx, Vst3SubCategory::Tools];
}

impl Vst3Plugin for Tonotope<Instrument> {
    const VST3_CLASS_ID: [u8; 16] = *b"TonotopeInstrum1";
    const VST3_SUBCATEGORIES: &'static [Vst3SubCategory] =
        &[Vst3SubCategory::Instrument, Vst3SubCategory::Synth];
}
