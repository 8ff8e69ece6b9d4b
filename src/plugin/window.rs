//! The editor's window, as the framework opens it in a host's.

use std::error::Error;
use std::sync::{Arc, mpsc};

use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::NativeSize;
use nice_plug::editor::{HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};

use super::host::Daw;
use super::params::Parameters;
use super::workarounds::gestures::Gestures;
use super::workarounds::host_link::HostLink;
use super::workarounds::opening::{Handle, Opening, RESIZING, failed, for_host, hold_until_thread_ends};
use crate::window::{Handler, Repaint};

/// Makes a new editor for every opening. So it has the size that was saved, and is dropped with its
/// window, which is the only word of closing that the framework gives.
pub struct Window {
    pub(super) parameters: Arc<Parameters>,
    pub(super) repaint: Repaint,
}

impl nice_plug::editor::Editor for Window {
    type Handle = Handle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        suggested_scale: Option<f64>,
        context: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<Self::Handle>, Box<dyn Error>> {
        let (parameters, repaint) = (self.parameters.clone(), self.repaint.clone());
        parameters.saved.shape.on_screen().rescale(suggested_scale);
        let handle = Handle { parameters: parameters.clone(), repaint: repaint.clone() };
        let link = host.map(HostLink::new);
        let gestures = Gestures::new(parameters.clone(), context, link.as_ref().map(HostLink::ui_thread));
        let (host, sender) = (link.as_ref().map(HostLink::for_baseview), gestures.clone());
        let (alive, end) = mpsc::channel();
        let spawn = move |parent: Option<ParentWindowHandle>| {
            let (session, shape) = (parameters.saved.session.clone(), parameters.saved.shape.clone());
            let settings = shape.get().settings().with_parent(parent.as_ref());
            let build = move |window| {
                hold_until_thread_ends(alive);
                Handler::new(window, session, shape, repaint, |desktop| Daw { gestures: sender, desktop })
            };
            baseview::Window::create_with_host(settings, build, host).map_err(failed)
        };
        let window = Opening::new(Box::new(spawn), link, gestures, end);
        if !wait_for_parent {
            window.open(parent)?;
        }
        Ok(SpawnedEditor { handle, window })
    }

    fn size(&self) -> NativeSize<u32> {
        for_host(&self.parameters.saved.shape.on_screen())
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZING
    }
}
