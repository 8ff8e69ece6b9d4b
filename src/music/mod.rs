//! Beats, metre, notes, messages and General MIDI: the words that every other layer speaks.
//!
//! Any thread; only [`Song`], [`Take`] and [`Keyboard`] allocate. Imports nothing.

mod general_midi;
mod keyboard;
mod message;
mod note;
mod pitches;
mod role;
mod rows;
mod song;
mod take;
mod time;

pub use general_midi::{CRASHES, CYMBALS, DRUM_CHANNEL, HATS, KICKS, SNARES, SUSTAIN_PEDAL, TOMS};
pub use keyboard::{Keyboard, TickNote};
pub use message::Message;
pub use note::{ClipNote, MidiNote, nearest_where, playable};
pub use pitches::Pitches;
pub use role::{Kind, Role};
pub use rows::Rows;
pub use song::{KeySignature, Song, Track};
pub use take::{Take, TakeTrack, take_of, take_of_parts};
pub use time::{DEFAULT_BPM, EARLY_BEATS, MOST_BAR_STEPS, Metre, STEP_BEATS, STEPS_PER_BEAT, nearest_step};
