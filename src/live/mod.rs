//! The standalone: the engine on JACK or on the system's own devices, with the editor in a window of its own.
//!
//! The main thread has the window, one thread tends the devices, and another saves the project and ends the
//! program. [`Processor`] runs on the audio thread. May import any layer but `plugin` and `cli`.

mod choices;
mod devices;
mod instance;
mod jack;
mod knobs;
mod midi_bytes;
pub mod native;
mod options;
mod processor;
mod project;
mod report;
mod run;
mod seat;
mod window;

pub use knobs::Knobs;
pub use processor::{Cycle, Processor};
pub use run::main;
