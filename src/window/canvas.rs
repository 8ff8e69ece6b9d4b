//! Painting egui's shapes with the window's OpenGL context.
#![expect(unsafe_code, reason = "OpenGL's calls go to whichever context is current")]

use std::io::Error;
use std::sync::Arc;

use baseview::gl::GlContext;
use baseview::{HandlerError, WindowContext};
use egui::{ClippedPrimitive, TexturesDelta};
use egui_glow::{Painter, glow};

pub struct Canvas {
    context: GlContext,
    painter: Painter,
}

impl Canvas {
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        let context = window.gl_context().ok_or(Error::other("the window has no OpenGL"))?;
        let painter = while_current(&context, || {
            // SAFETY: the functions are those of the current context, which the canvas keeps.
            let gl =
                unsafe { glow::Context::from_loader_function_cstr(|name| context.get_proc_address(name)) };
            Painter::new(Arc::new(gl), "", None, true)
        })??;
        Ok(Self { context, painter })
    }

    pub fn max_texture_side(&self) -> usize {
        self.painter.max_texture_side()
    }

    pub fn paint(
        &mut self,
        pixels: [u32; 2],
        pixels_per_point: f32,
        primitives: &[ClippedPrimitive],
        textures: &mut TexturesDelta,
    ) -> Result<(), baseview::Error> {
        while_current(&self.context, || {
            self.painter.clear(pixels, [0.0, 0.0, 0.0, 1.0]);
            self.painter.paint_and_update_textures(pixels, pixels_per_point, primitives, textures);
            self.context.swap_buffers()
        })?
    }
}

impl Drop for Canvas {
    /// If the window has gone first, its textures go with its context.
    fn drop(&mut self) {
        _ = while_current(&self.context, || self.painter.destroy());
    }
}

/// Other plugins may draw on the same thread, so the context is never left current.
fn while_current<T>(context: &GlContext, work: impl FnOnce() -> T) -> Result<T, baseview::Error> {
    // SAFETY: a context cannot leave its window's thread, so it is current on no other.
    unsafe { context.make_current() }?;
    let result = work();
    // SAFETY: as above.
    unsafe { context.make_not_current() }?;
    Ok(result)
}
