//! The editor in a real window, of a host or of its own: egui on baseview, drawn with OpenGL.
//!
//! Runs on the window's thread. Imports `editor` and the layers below.

mod canvas;
mod cursor;
mod desktop;
mod handler;
mod input;
mod repaint;
mod shape;
mod system;

pub use desktop::Desktop;
pub use handler::Handler;
pub use repaint::Repaint;
pub use shape::{SavedShape, Shape};
#[cfg(windows)]
pub use system::alert_if_no_console;
pub use system::{can_open_windows, own_process};
