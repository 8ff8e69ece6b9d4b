//! What baseview leaves to each system: the screen, dragging a file out, the host's keys and file dialogs.
//!
//! Each has `can_open_windows`, `screen`, and a `System` that lives as long as one window, on its thread:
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
#[cfg(windows)]
mod win32;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(target_os = "macos")]
pub(super) use appkit::{System, can_open_windows, screen};
#[cfg(not(target_os = "linux"))]
pub(super) use dialogs::SystemDialogs;
pub(super) use keys::Keys;
#[cfg(windows)]
pub(super) use win32::{System, can_open_windows, screen};
#[cfg(target_os = "linux")]
pub(super) use x11::{System, SystemDialogs, can_open_windows, screen};
