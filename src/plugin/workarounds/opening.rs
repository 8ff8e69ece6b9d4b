//! One opening of the editor, whose real window is made only when it can be shown at once.
//!
//! A CLAP host creates a window first and gives it a parent later. On X11, a baseview window that is
//! asked to draw before it is shown waits for ever for that frame, and stays black.

use std::cell::{Cell, OnceCell};
use std::io::{Error, Result};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use baseview::Window;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{EditorHandle, ParentWindowHandle, ResizeHint};

use super::gestures::Gestures;
use super::host_link::HostLink;
use crate::editor::SMALLEST_SIZE;
use crate::plugin::params::Parameters;
use crate::window::{Repaint, Shape};

pub(crate) const RESIZING: ResizeHint =
    ResizeHint::resizable().with_min_logical_size(LogicalSize::new(SMALLEST_SIZE.x, SMALLEST_SIZE.y));

pub(crate) fn for_host(shape: &Shape) -> NativeSize<u32> {
    NativeSize::from_size(shape.size().into(), shape.scale)
}

/// Makes the window, given its parent.
type Spawn = dyn FnOnce(Option<ParentWindowHandle>) -> Result<Window>;

pub struct Opening {
    real: OnceCell<Window>,
    spawn: Cell<Option<Box<Spawn>>>,
    host: Option<HostLink>,
    gestures: Gestures,
    thread_end: mpsc::Receiver<()>,
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.host.as_ref().inspect(|host| host.ui_thread().stop_waking());
        drop((self.real.take(), self.spawn.take()));
        // On X11 baseview returns from closing while the window's thread is still taking OpenGL down, and a
        // host that unloads the plugin then would crash.
        _ = self.thread_end.recv_timeout(Duration::from_secs(5));
        self.gestures.finish();
        self.gestures.parameters.saved.shape.forget_screen();
    }
}

/// Call on the window's thread, to keep its [`Opening`] waiting until that thread ends.
pub(crate) fn hold_until_thread_ends(alive: mpsc::Sender<()>) {
    thread_local!(static ALIVE: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) });
    // Elsewhere the window runs on the host's own thread.
    if cfg!(not(any(windows, target_os = "macos"))) {
        ALIVE.set(Some(alive));
    }
}

pub struct Handle {
    pub(in crate::plugin) parameters: Arc<Parameters>,
    pub(in crate::plugin) repaint: Repaint,
}

pub(crate) fn failed(error: impl ToString) -> Error {
    Error::other(error.to_string())
}

impl Opening {
    pub(in crate::plugin) fn new(
        spawn: Box<Spawn>,
        host: Option<HostLink>,
        gestures: Gestures,
        thread_end: mpsc::Receiver<()>,
    ) -> Self {
        Self { real: OnceCell::new(), spawn: Cell::new(Some(spawn)), host, gestures, thread_end }
    }

    pub(crate) fn open(&self, parent: Option<ParentWindowHandle>) -> Result<&Window> {
        let real = self.spawn.take().ok_or(failed("the window could not be made"))?(parent)?;
        Ok(self.real.get_or_init(|| real))
    }
}

impl EditorHandle for Handle {
    type Window = Opening;
    type Error = Error;

    fn run_until_closed(mut opening: Opening) -> Result<()> {
        opening.real.take().ok_or(failed("the window was never made"))?.run_until_closed().map_err(failed)
    }

    fn set_parent(&self, parent: ParentWindowHandle, opening: &Opening) -> Result<()> {
        match opening.real.get() {
            Some(real) => real.set_parent(&parent).map_err(failed),
            None => opening.open(Some(parent)).and_then(|_| self.show(opening)),
        }
    }

    fn show(&self, opening: &Opening) -> Result<()> {
        self.repaint.request();
        opening.real.get().map_or(Ok(()), |real| real.show().map_err(failed))
    }

    fn hide(&self, opening: &Opening) -> Result<()> {
        opening.real.get().map_or(Ok(()), |real| real.hide().map_err(failed))
    }

    fn set_size(&self, size: NativeSize<u32>, opening: &Opening) -> Result<()> {
        if let Some(real) = opening.real.get() {
            return real.resize(size).map_err(failed);
        }
        let mut shape = self.parameters.saved.shape.get();
        let size = size.cast().to_logical(shape.scale);
        shape.resize(size);
        Ok(())
    }

    fn adjust_size(&self, size: NativeSize<u32>, _: &Opening) -> Option<NativeSize<u32>> {
        let shape = self.parameters.saved.shape.get();
        Some(RESIZING.adjust_size(size, for_host(&shape), shape.scale))
    }

    fn set_fallback_scale_factor(&self, scale: f64, opening: &Opening) -> Result<()> {
        let shape = || self.parameters.saved.shape.get();
        let Some(real) = opening.real.get() else {
            shape().rescale(Some(scale));
            return Ok(());
        };
        let before = shape().scale;
        real.suggest_fallback_scale_factor(scale).map_err(failed)?;
        if shape().scale == before {
            return Ok(());
        }
        // baseview has resized the window, but tells the host nothing.
        shape().fit_screen();
        let shape = *shape();
        real.resize(shape.native_size()).map_err(failed)?;
        let ask =
            |host: &HostLink| host.ask_for_size(shape.native_size().into(), shape.scale).map_err(failed);
        opening.host.as_ref().map_or(Ok(()), ask)
    }

    fn host_main_thread_callback(&self, opening: &Opening) {
        opening.gestures.deliver();
        opening.real.get().inspect(|real| real.host_main_thread_callback());
    }

    fn state_changed(&self) {
        self.repaint.request();
    }

    fn param_value_changed(&self, _: &str, _: f32) {
        self.repaint.request();
    }

    fn param_modulation_changed(&self, _: &str, _: f32) {
        self.repaint.request();
    }
}
