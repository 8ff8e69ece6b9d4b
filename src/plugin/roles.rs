//! The two forms of the plugin.

use nice_plug::prelude::*;

use crate::controls::{Control, Controls};
use crate::music;

pub trait Role: Send + 'static {
    const NAME: &'static str;
    const LAYOUTS: &'static [AudioIOLayout];
    const PASSES_AUDIO: bool;

    /// The controls of a new instance.
    fn defaults() -> Controls;
}

/// Most synths ignore channels, so a plugin starts by sending one part: the one that suits any sound.
fn plugin_defaults() -> Controls {
    Controls::default().sending(music::Role::Chords)
}

/// Listens to its track and leaves the audio alone.
pub struct Effect;
/// Listens on a sidechain, for hosts that take MIDI most easily from an instrument.
pub struct Instrument;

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

    fn defaults() -> Controls {
        plugin_defaults()
    }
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

    fn defaults() -> Controls {
        plugin_defaults().with(Control::Preview, true)
    }
}
