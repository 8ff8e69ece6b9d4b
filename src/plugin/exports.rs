//! How hosts know the plugins. IDs are in saved sessions: they never change.

use nice_plug::prelude::*;

use super::{Effect, Instrument, Tonotope};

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
    /// A host may suspend an effect on a silent track unless it is a generator: the framework gives no tail
    /// until it has processed.
    const VST3_SUBCATEGORIES: &'static [Vst3SubCategory] =
        &[Vst3SubCategory::Fx, Vst3SubCategory::Generator, Vst3SubCategory::Tools];
}

impl Vst3Plugin for Tonotope<Instrument> {
    const VST3_CLASS_ID: [u8; 16] = *b"TonotopeInstrum1";
    const VST3_SUBCATEGORIES: &'static [Vst3SubCategory] =
        &[Vst3SubCategory::Instrument, Vst3SubCategory::Synth];
}

nice_export_clap!(Tonotope<Effect>, Tonotope<Instrument>);
nice_export_vst3!(Tonotope<Effect>, Tonotope<Instrument>);
