//! One opening of the editor, whose real window is made only when it can be shown at once.
//!
//! A CLAP host creates a window first and gives it a parent later. On X11, a baseview window that is
//! asked to draw before it is shown waits for ever for that frame, and stays black.

use std::cell::{Cell, OnceCell};
use std::io::{Error, Result};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use nice_plug::editor::dpi::NativeSize;
use nice_plug::editor::{EditorHandle, ParentWindowHandle, SpawnedEditor};
use nice_plug_egui::{EguiEditorHandle, RepaintNotifier};

use crate::plugin::params::Parameters;
use crate::plugin::shape::RESIZING;

type Real = SpawnedEditor<EguiEditorHandle>;
/// Makes the window, given its parent and the scale that the host suggests.
type Spawn = dyn FnOnce(Option<ParentWindowHandle>, Option<f64>) -> Result<Real>;

pub struct Opening {
    real: OnceCell<Real>,
    spawn: Cell<Option<Box<Spawn>>>,
    scale: Cell<Option<f64>>,
    /// Declared last, so that it waits once the window has been told to close.
    _end: ThreadEnd,
}

/// Dropping it waits until its sender is gone. On X11 baseview returns from closing while the window's
/// thread is still taking OpenGL down, and a host that unloads the plugin then would crash.
struct ThreadEnd(mpsc::Receiver<()>);

impl Drop for ThreadEnd {
    fn drop(&mut self) {
        _ = self.0.recv_timeout(Duration::from_secs(5));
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
    pub(crate) repaint: RepaintNotifier,
}

pub(crate) fn failed(error: impl ToString) -> Error {
    Error::other(error.to_string())
}

impl Opening {
    pub(crate) fn new(scale: Option<f64>, spawn: Box<Spawn>, end: mpsc::Receiver<()>) -> Self {
        Self {
            real: OnceCell::new(),
            spawn: Cell::new(Some(spawn)),
            scale: Cell::new(scale),
            _end: ThreadEnd(end),
        }
    }

    pub(crate) fn open(&self, parent: Option<ParentWindowHandle>) -> Result<&Real> {
        let real =
            self.spawn.take().ok_or(failed("the window could not be made"))?(parent, self.scale.get())?;
        Ok(self.real.get_or_init(|| real))
    }
}

impl EditorHandle for Handle {
    type Window = Opening;
    type Error = Error;

    fn run_until_closed(opening: Opening) -> Result<()> {
        let real = opening.real.into_inner().ok_or(failed("the window was never made"))?;
        EguiEditorHandle::run_until_closed(real.window).map_err(failed)
    }

    fn set_parent(&self, parent: ParentWindowHandle, opening: &Opening) -> Result<()> {
        match opening.real.get() {
            Some(real) => real.handle.set_parent(parent, &real.window).map_err(failed),
            None => opening.open(Some(parent)).and_then(|_| self.show(opening)),
        }
    }

    fn show(&self, opening: &Opening) -> Result<()> {
        opening.real.get().map_or(Ok(()), |real| real.handle.show(&real.window).map_err(failed))
    }

    fn hide(&self, opening: &Opening) -> Result<()> {
        opening.real.get().map_or(Ok(()), |real| real.handle.hide(&real.window).map_err(failed))
    }

    fn set_size(&self, size: NativeSize<u32>, opening: &Opening) -> Result<()> {
        if let Some(real) = opening.real.get() {
            return real.handle.set_size(size, &real.window).map_err(failed);
        }
        let mut shape = self.parameters.saved.shape.get();
        let size = size.cast().to_logical(shape.scale);
        shape.resize(size);
        Ok(())
    }

    fn adjust_size(&self, size: NativeSize<u32>, _: &Opening) -> Option<NativeSize<u32>> {
        let shape = self.parameters.saved.shape.get();
        Some(RESIZING.adjust_size(size, shape.native_size(), shape.scale))
    }

    fn set_fallback_scale_factor(&self, scale: f64, opening: &Opening) -> Result<()> {
        if let Some(real) = opening.real.get() {
            return real.handle.set_fallback_scale_factor(scale, &real.window).map_err(failed);
        }
        opening.scale.set(Some(scale));
        self.parameters.saved.shape.get().scale = scale;
        Ok(())
    }

    fn host_main_thread_callback(&self, opening: &Opening) {
        opening.real.get().inspect(|real| real.handle.host_main_thread_callback(&real.window));
    }

    fn state_changed(&self) {
        self.repaint.request_repaint();
    }

    fn param_value_changed(&self, _: &str, _: f32) {
        self.repaint.request_repaint();
    }

    fn param_modulation_changed(&self, _: &str, _: f32) {
        self.repaint.request_repaint();
    }
}
