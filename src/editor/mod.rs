//! The editor: egui views of one session. It knows no host, and reaches parameters through [`Host`].
//!
//! A view's signature says what it can do. It reads the frame's `Snapshot`, edits the document through the
//! `Session`, moves controls with the `Hand`, and opens pages and dialogs through `Navigation`.
//!
//! Runs on the window's thread, and asks for a frame only while something moves. Imports
//! `session` and the layers below.

mod advanced;
mod devices;
mod dialogs;
mod drops;
mod hand;
mod learn;
mod listen;
mod navigation;
mod play;
mod roll;
mod snapshot;
mod stage;
mod theme;
mod widgets;
mod window;

pub use devices::{DeviceRow, Devices};
pub use dialogs::{FileAnswer, FileDialogs, FileQuestion, Pick};
pub use hand::Host;
pub use theme::{DEFAULT_SIZE, SMALLEST_SIZE, install};
pub use window::Editor;
