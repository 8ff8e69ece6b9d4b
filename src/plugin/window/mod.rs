//! The editor in a host's window: egui on baseview, drawn with OpenGL.

mod canvas;
mod cursor;
mod handler;
mod host;
mod input;

use std::error::Error;
use std::sync::{Arc, mpsc};

use baseview::WindowSettings;
use baseview::gl::GlConfig;
use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};

use super::params::Parameters;
use super::repaint::Repaint;
use super::shape::{RESIZING, Shape};
use super::system;
use super::workarounds::gestures::Gestures;
use super::workarounds::host_link::HostLink;
use super::workarounds::opening::{Handle, Opening, failed, hold_until_thread_ends};
use crate::editor::SMALLEST_SIZE;
use handler::Handler;

/// Makes a new editor for every opening. So it has the size that was saved, and is dropped with its
/// window, which is the only word of closing that the framework gives.
pub struct Window {
    pub(super) parameters: Arc<Parameters>,
    pub(super) repaint: Repaint,
}

impl Window {
    /// Hosts build their frame before there is a window to ask for its scale, so the screen is asked.
    fn shape(&self) -> Shape {
        let mut shape = self.parameters.saved.shape.get();
        if shape.screen.is_none() {
            shape.screen = system::screen();
            shape.rescale(None);
        }
        *shape
    }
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
        self.shape();
        parameters.saved.shape.get().rescale(suggested_scale);
        let handle = Handle { parameters: parameters.clone(), repaint: repaint.clone() };
        let link = host.map(HostLink::new);
        let gestures = Gestures::new(parameters.clone(), context, link.as_ref().map(HostLink::ui_thread));
        let (host, sender) = (link.as_ref().map(HostLink::for_baseview), gestures.clone());
        let (alive, end) = mpsc::channel();
        let spawn = move |parent: Option<ParentWindowHandle>| {
            let shape = *parameters.saved.shape.get();
            let settings = WindowSettings::new()
                .with_title("Tonotope")
                .with_size(shape.native_size())
                .with_min_size::<LogicalSize<f32>>(LogicalSize::new(SMALLEST_SIZE.x, SMALLEST_SIZE.y))
                .with_fallback_scale_factor(shape.scale)
                .with_parent(parent.as_ref())
                .with_gl_config(GlConfig::default());
            let build = move |window| {
                hold_until_thread_ends(alive);
                Handler::new(window, sender, repaint)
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
        self.shape().native_size()
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZING
    }
}
