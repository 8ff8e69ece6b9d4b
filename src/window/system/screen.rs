//! The screen that a window is likely to open on.

use baseview::dpi::NativeSize;

#[derive(Clone, Copy)]
pub struct Screen {
    pub size: NativeSize<u32>,
    /// None if the system leaves it to the host.
    pub scale: Option<f64>,
}
