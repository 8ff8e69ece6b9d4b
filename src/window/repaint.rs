//! Word from any thread, the audio thread too, that the editor has something new to show.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Default)]
pub struct Repaint(Arc<AtomicBool>);

impl Repaint {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn take_request(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
