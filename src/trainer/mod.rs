//! One instance's document and the work done on it. Any thread but the audio thread; imports
//! `engine` and the layers below.

mod session;

pub use session::Session;
