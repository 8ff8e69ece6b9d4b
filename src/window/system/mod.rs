//! What baseview leaves to each system: the screen, dragging a file out, the host's keys and file dialogs.
//!
//! Each has `can_open_windows`, `screen`, and `own_process`, which the standalone calls first, with what is to
//! run if the system ends the program. Each has a `System` that lives as long as one window, on its thread:
//!
//! | Method | Is called |
//! |---|---|
//! | `shown` | After the first frame |
//! | `keep` | After every frame, with the keys that the editor wants |
//! | `settle_key` | For every key that came to the window, to give the host those that are not wanted |
//! | `drag`, `poll`, `is_dragging` | After the frame that began a drag; between frames; for the cursor |
//! | `located` | For every mouse event, to correct its position |

#[cfg(target_os = "macos")]
mod appkit;
#[cfg(not(target_os = "linux"))]
mod dialogs;
mod keys;
mod screen;
#[cfg(windows)]
mod win32;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(target_os = "macos")]
pub use appkit::{System, can_open_windows, own_process, screen};
#[cfg(not(target_os = "linux"))]
pub use dialogs::SystemDialogs;
pub use keys::Keys;
pub use screen::Screen;
#[cfg(windows)]
pub use win32::{System, alert_if_no_console, can_open_windows, own_process, screen};
#[cfg(target_os = "linux")]
pub use x11::{System, SystemDialogs, can_open_windows, own_process, screen};
