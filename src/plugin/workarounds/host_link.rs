//! The framework's calls to the host, shared between baseview and the editor.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use baseview::{HandlerError, WindowSize};
use nice_plug::editor::dpi::Size;
use nice_plug::editor::{HostCallbacks, HostMainThreadCaller, HostMethods};

/// Stays on the host's UI thread.
#[derive(Clone)]
pub(crate) struct HostLink {
    callbacks: Rc<RefCell<Box<dyn HostCallbacks>>>,
    ui_thread: UiThread,
}

#[derive(Clone)]
pub(crate) struct UiThread(Arc<Mutex<Option<Box<dyn HostMainThreadCaller>>>>);

impl HostLink {
    pub fn new(host: HostMethods) -> Self {
        let ui_thread = UiThread(Arc::new(Mutex::new(Some(host.main_thread_caller))));
        Self { callbacks: Rc::new(RefCell::new(host.callbacks)), ui_thread }
    }

    pub fn ui_thread(&self) -> UiThread {
        self.ui_thread.clone()
    }

    pub fn for_baseview(&self) -> baseview::host::Host {
        baseview::host::Host::new().with_callbacks(self.clone()).with_main_thread(self.ui_thread())
    }

    /// A host that is already answering such a request is not asked again.
    pub fn ask_for_size(&self, size: Size, scale: f64) -> Result<(), HandlerError> {
        let Ok(mut callbacks) = self.callbacks.try_borrow_mut() else { return Ok(()) };
        callbacks.request_resize(size, scale).map_err(HandlerError::from_boxed)
    }
}

impl baseview::host::HostCallbacks for HostLink {
    fn request_resize(&mut self, size: WindowSize) -> Result<(), HandlerError> {
        self.ask_for_size(size.physical.into(), size.scale_factor)
    }

    fn destroyed(&mut self) {
        _ = self.callbacks.try_borrow_mut().map(|mut callbacks| callbacks.destroyed());
    }
}

impl UiThread {
    /// Has the host call the editor's handle on that thread, soon.
    pub fn wake(&self) {
        if let Some(caller) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            caller.call_main_thread();
        }
    }

    /// The framework aborts if it has to make such a call while it closes the editor.
    pub fn stop_waking(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

impl baseview::host::HostMainThreadCaller for UiThread {
    fn call_main_thread(&mut self) {
        self.wake();
    }
}
