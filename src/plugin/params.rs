//! The table of controls as host parameters.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use nice_plug::context::gui::GuiContext;
use nice_plug::plugin::ParamValue;
use nice_plug::prelude::*;

use super::state::Saved;
use crate::controls::{Control, Controls};
use crate::session::Session;

/// CLAP remote pages, of at most eight knobs each.
const PAGES: [(&str, &[Control]); 6] = {
    use Control::*;
    [
        ("Steer", &[X, Y, Density, Variation, Follow, Glide, Quantise, Scene]),
        ("Band", &[Drums, Bass, Chords, Lead, BassOctave, ChordsOctave, LeadOctave, Chain]),
        ("Pitch and time", &[KeyMode, Key, Scale, Octave, Swing, RhythmLock, PitchLock, Freeze]),
        ("Perform", &[Path, PathBars, FreeRun, Tempo, Output, Preview, PreviewLevel, Panic]),
        ("Duet", &[Clock, Tap, One, Tightness, Tempo, Match, KeyMode, Follow]),
        ("Listen", &[Sensitivity, Response, XCc, YCc, DepthCc, ConfidenceCc, BlendCc]),
    ]
};

enum Parameter {
    Continuous(FloatParam),
    Stepped(IntParam),
    /// Hosts need a switch for their own bypass button.
    Switch(BoolParam),
}

/// Runs `$body` on whichever kind of parameter it is.
macro_rules! with_param {
    ($parameter:expr, $param:ident => $body:expr) => {
        match $parameter {
            Parameter::Continuous($param) => $body,
            Parameter::Stepped($param) => $body,
            Parameter::Switch($param) => $body,
        }
    };
}

impl Parameter {
    fn new(control: Control, default: f32) -> Self {
        let (name, range) = (control.spec().name, control.spec().range);
        let (min, max) = range.bounds();
        if control == Control::Bypass {
            Self::Switch(BoolParam::new(name, false).make_bypass())
        } else if range.is_stepped() {
            Self::Stepped(
                IntParam::new(name, default as i32, IntRange::Linear { min: min as i32, max: max as i32 })
                    .with_value_to_string(Arc::new(move |value| range.show(value as f32)))
                    .with_string_to_value(Arc::new(move |text| Some(range.parse_shown(text)? as i32))),
            )
        } else {
            Self::Continuous(
                FloatParam::new(name, default, FloatRange::Linear { min, max })
                    .with_value_to_string(Arc::new(move |value| range.show(value)))
                    .with_string_to_value(Arc::new(move |text| range.parse_shown(text))),
            )
        }
    }

    fn value(&self) -> f32 {
        match self {
            Self::Continuous(param) => param.value(),
            Self::Stepped(param) => param.value() as f32,
            Self::Switch(param) => param.value().into(),
        }
    }

    fn saved_value(&self) -> ParamValue {
        match self {
            Self::Continuous(param) => ParamValue::F32(param.unmodulated_plain_value()),
            Self::Stepped(param) => ParamValue::I32(param.unmodulated_plain_value()),
            Self::Switch(param) => ParamValue::Bool(param.unmodulated_plain_value()),
        }
    }
}

/// A project from before a control existed has no value for it, and would keep whatever the instance had.
pub(super) fn fill_in_missing(params: &mut BTreeMap<String, ParamValue>, defaults: &Controls) {
    for &control in Control::ALL {
        let default = || Parameter::new(control, defaults[control]).saved_value();
        params.entry(control.spec().id.to_owned()).or_insert_with(default);
    }
}

pub(super) struct Parameters {
    /// In the order of [`Control::ALL`].
    parameters: Box<[Parameter]>,
    /// Flips at each edit of a map. The framework has no other way to say that a project needs saving.
    /// It is not hidden, since the framework would make it read-only, and hosts ignore an edit of such a one.
    edited: Box<Parameter>,
    /// The value that the host was last given for it, which not every host hands back.
    was_edited: AtomicBool,
    pub saved: Saved,
}

impl Parameters {
    pub fn new(session: Arc<Session>, defaults: &Controls) -> Self {
        let parameters =
            Control::ALL.iter().map(|&control| Parameter::new(control, defaults[control])).collect();
        let edited = Box::new(Parameter::Switch(BoolParam::new("Edited", false).non_automatable()));
        Self { parameters, edited, was_edited: false.into(), saved: Saved::new(session) }
    }

    pub fn controls(&self) -> Controls {
        Controls::from_fn(|control| self.parameters[control as usize].value())
    }

    fn by_id(&self) -> impl Iterator<Item = (String, &Parameter)> {
        let controls = Control::ALL.iter().map(|control| control.spec().id.to_owned()).zip(&self.parameters);
        controls.chain([("edited".to_owned(), &*self.edited)])
    }

    pub fn add_remote_pages(&self, context: &mut impl RemoteControlsContext) {
        context.add_section("Tonotope", |section| {
            for (name, controls) in PAGES {
                section.add_page(name, |page| {
                    for &control in controls {
                        with_param!(&self.parameters[control as usize], param => page.add_param(param));
                    }
                });
            }
        });
    }
}

/// A step of the editor's hand on the parameters.
#[derive(Clone, Copy)]
pub(super) enum Gesture {
    Begin(Control),
    Set(Control, f32),
    End(Control),
    MarkEdited,
}

impl Parameters {
    pub fn perform(&self, gesture: Gesture, context: &GuiContext) {
        let (setter, of) = (context.param_setter(), |control| &self.parameters[control as usize]);
        match gesture {
            Gesture::Begin(control) => with_param!(of(control), param => setter.begin_set_parameter(param)),
            Gesture::Set(control, value) => {
                let share = control.spec().range.share_of(value);
                with_param!(of(control), param => setter.set_parameter_normalized(param, share));
            }
            Gesture::End(control) => with_param!(of(control), param => setter.end_set_parameter(param)),
            Gesture::MarkEdited => with_param!(&*self.edited, param => {
                setter.begin_set_parameter(param);
                setter.set_parameter_normalized(param, (!self.was_edited.fetch_not(Relaxed)).into());
                setter.end_set_parameter(param);
            }),
        }
    }
}

// SAFETY: the pointers stay valid for as long as `self` does, since the boxes never change.
#[expect(unsafe_code, reason = "the derive macro cannot read a table")]
unsafe impl Params for Parameters {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        self.by_id()
            .map(|(id, parameter)| (id, with_param!(parameter, p => p.as_ptr()), String::new()))
            .collect()
    }

    fn serialize_fields(&self) -> BTreeMap<String, String> {
        self.saved.fields(|| self.by_id().map(|(id, parameter)| (id, parameter.saved_value())).collect())
    }

    fn deserialize_fields(&self, fields: &BTreeMap<String, String>) {
        self.was_edited.store(self.edited.value() != 0.0, Relaxed);
        self.saved.restore(fields, self.controls());
    }
}
