//! The standalone's window, and what the editor may ask of the program.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use baseview::{Event, EventStatus, HandlerError, TimerHandle, WindowContext, WindowHandler, WindowSize};

use super::Knobs;
use super::devices::Devices;
use crate::controls::{Control, Controls};
use crate::editor::{self, FileDialogs, Host};
use crate::window::{Desktop, Handler};

pub struct Standalone {
    pub knobs: Arc<Knobs>,
    pub devices: Arc<Devices>,
    pub desktop: Desktop,
}

/// Nothing records gestures, and the project is saved unasked.
impl Host for Standalone {
    fn controls(&self) -> Controls {
        self.knobs.get()
    }

    fn begin(&self, _: Control) {}

    fn set(&self, control: Control, value: f32) {
        self.knobs.set(control, value);
    }

    fn end(&self, _: Control) {}

    fn mark_project_changed(&self) {}

    fn drag_out(&self, file: &Path) {
        self.desktop.drag_out(file);
    }

    fn file_dialogs(&self) -> Option<Box<dyn FileDialogs>> {
        self.desktop.file_dialogs()
    }

    fn devices(&self) -> Option<&dyn editor::Devices> {
        Some(&*self.devices)
    }
}

/// The editor's window, which also closes when the program is told to quit.
pub struct MainWindow {
    pub handler: Handler,
    pub context: WindowContext,
    pub quit: Arc<AtomicBool>,
}

impl MainWindow {
    fn closes(&self) -> bool {
        self.quit.load(Relaxed).then(|| self.context.request_close()).is_some()
    }
}

impl WindowHandler for MainWindow {
    fn draw(&self) -> Result<(), HandlerError> {
        // On X11 no timer fires while slow frames follow one another.
        if self.closes() { Ok(()) } else { self.handler.draw() }
    }

    fn resized(&self, size: WindowSize) -> Result<(), HandlerError> {
        self.handler.resized(size)
    }

    fn on_event(&self, event: Event) -> EventStatus {
        self.handler.on_event(event)
    }

    fn on_timer(&self, timer: &TimerHandle) {
        if !self.closes() {
            self.handler.on_timer(timer);
        }
    }

    fn poll(&self) {
        self.handler.poll();
    }
}
