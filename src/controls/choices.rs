//! The controls that choose between behaviours, as types.

use super::{Control, Controls};
use crate::sounds::Response;

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident, $getter:ident, $control:ident: $($variant:ident),*) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($variant),*
        }

        impl From<$name> for f32 {
            fn from(choice: $name) -> f32 {
                f32::from(choice as u8)
            }
        }

        impl Controls {
            pub fn $getter(&self) -> $name {
                let all = [$($name::$variant),*];
                all[(self[Control::$control] as usize).min(all.len() - 1)]
            }
        }
    };
}

choice!(Quantise, quantise, Quantise: Step, Beat, Bar);
choice!(ClockSource, clock, Clock: Host, Player);
choice!(KeyMode, key_mode, KeyMode: Fixed, FollowMidi, FollowAudio);
choice!(
    /// See [`Controls::named_scale`] for which scale `Named` is.
    ScaleChoice, scale_choice, Scale: AsWritten, FillIn, FillInRaga, Named
);
choice!(PathMode, path_mode, Path: Off, Once, Loop, BackAndForth);
choice!(ChainMode, chain_mode, Chain: Off, On, Loop);
choice!(Output, output, Output: Motifs, Labels, Both);
choice!(Microtones, microtones, Microtones: Off, PitchBend, NoteExpression);

impl Controls {
    /// Whether the musician plays a part of their own, by which the band goes.
    pub fn is_duet(&self) -> bool {
        self.clock() == ClockSource::Player || self.is_on(Control::Match)
    }

    pub fn response(&self) -> Response {
        Response::ALL[(self[Control::Response] as usize).min(Response::ALL.len() - 1)]
    }
}
