//! What baseview calls: events go to egui, and egui's frames to the canvas.
//!
//! On Windows and macOS a call to the window or the host may call back at once, so nothing that an event
//! needs is borrowed across one.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use baseview::dpi::LogicalSize;
use baseview::{
    Event, EventStatus, HandlerError, MouseCursor, MouseEvent, TimerHandle, WindowContext, WindowEvent,
    WindowHandler, WindowSize,
};
use egui::{Context, FullOutput, OutputCommand, Pos2, RawInput, Rect, Vec2, ViewportCommand, ViewportId};

use super::canvas::Canvas;
use super::input::Input;
use super::system::{Keys, System};
use super::{Desktop, Repaint, SavedShape, cursor};
use crate::editor::{self, Editor, Host};
use crate::session::{Session, Shelf};

/// How often an idle window looks for news; once awake, the editor asks for its own frames.
const WAKE_EVERY: Duration = Duration::from_millis(100);

pub struct Handler {
    drawing: RefCell<(Editor, Canvas)>,
    input: RefCell<Input>,
    egui: Context,
    system: System,
    shape: Arc<SavedShape>,
    repaint: Repaint,
    drags: mpsc::Receiver<PathBuf>,
    opened: Instant,
    has_drawn: Cell<bool>,
    cursor: Cell<MouseCursor>,
    /// It fires for as long as it is kept.
    _timer: TimerHandle,
    window: WindowContext,
}

impl Handler {
    pub fn new<H: Host + 'static>(
        window: WindowContext,
        session: Arc<Session>,
        shape: Arc<SavedShape>,
        repaint: Repaint,
        host: impl FnOnce(Desktop) -> H,
    ) -> Result<Self, HandlerError> {
        let egui = Context::default();
        editor::install(&egui);
        let zoom = shape.get().zoom;
        egui.options_mut(|options| options.zoom_factor = zoom);
        let (sender, drags) = mpsc::channel();
        let host = host(Desktop { window: window.platform_handle(), drags: sender });
        let editor = Editor::new(session, host, Shelf::of_this_user());
        Ok(Self {
            drawing: RefCell::new((editor, Canvas::new(&window)?)),
            input: RefCell::default(),
            egui,
            system: System::new(&window)?,
            shape,
            repaint,
            drags,
            opened: Instant::now(),
            has_drawn: Cell::new(false),
            cursor: Cell::new(MouseCursor::Default),
            _timer: window.create_timer(WAKE_EVERY)?,
            window,
        })
    }

    fn take_input(&self, size: WindowSize, canvas: &Canvas) -> RawInput {
        let mut input = self.input.borrow_mut().raw.take();
        let points = Vec2::from(<[f32; 2]>::from(size.logical)) / self.egui.zoom_factor();
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, points));
        input.time = Some(self.opened.elapsed().as_secs_f64());
        input.max_texture_side = Some(canvas.max_texture_side());
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(size.scale_factor as f32);
        input
    }

    /// Keeps the window's shape for the project, and returns another size if the window needs one.
    fn reshape(&self, size: WindowSize, old_zoom: f32, output: &FullOutput) -> Option<LogicalSize<f32>> {
        let (mut shape, zoom) = (self.shape.get(), self.egui.zoom_factor());
        // The window may have opened on another screen than the one that was asked for its scale.
        let is_misjudged = !self.has_drawn.get() && shape.scale != size.scale_factor;
        shape.zoom = zoom;
        shape.scale = size.scale_factor;
        if !is_misjudged {
            shape.resize(size.logical.cast());
        }
        let mut wanted = *shape;
        let asked =
            output.viewport_output.values().flat_map(|viewport| &viewport.commands).find_map(|command| {
                if let ViewportCommand::InnerSize(points) = command { Some(*points * zoom) } else { None }
            });
        if let Some(size) = asked {
            wanted.resize(LogicalSize::new(size.x, size.y));
        } else if zoom != old_zoom || is_misjudged {
            let LogicalSize { width, height } = if is_misjudged { shape.size() } else { size.logical.cast() };
            wanted.resize(LogicalSize::new(width * zoom / old_zoom, height * zoom / old_zoom));
            wanted.fit_screen();
        } else {
            return None;
        }
        Some(wanted.size())
    }

    /// Does what a frame asked of the system.
    fn obey(&self, output: FullOutput) {
        let keys = Keys::wanted_by(&self.egui);
        self.input.borrow_mut().keys = keys;
        self.system.keep(keys);
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.input.borrow_mut().copy(text);
            }
        }
        let icon = output.platform_output.cursor_icon;
        let cursor = if self.system.is_dragging() { MouseCursor::HandGrabbing } else { cursor::of(icon) };
        if self.cursor.replace(cursor) != cursor {
            _ = self.window.set_mouse_cursor(cursor);
        }
        match output.viewport_output.values().map(|viewport| viewport.repaint_delay).min() {
            Some(Duration::ZERO) => self.window.request_redraw(),
            Some(Duration::MAX) | None => {}
            Some(delay) => self.window.request_redraw_after(delay),
        }
    }
}

impl WindowHandler for Handler {
    fn draw(&self) -> Result<(), HandlerError> {
        let Ok(mut drawing) = self.drawing.try_borrow_mut() else { return Ok(()) };
        let (editor, canvas) = &mut *drawing;
        let (size, old_zoom) = (self.window.size(), self.egui.zoom_factor());
        self.repaint.take_request();
        let mut output = self.egui.run_ui(self.take_input(size, canvas), |ui| editor.show(ui));
        let primitives = self.egui.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        canvas.paint(
            size.physical.into(),
            output.pixels_per_point,
            &primitives,
            &mut output.textures_delta,
        )?;
        drop(drawing);

        if let Some(size) = self.reshape(size, old_zoom, &output) {
            _ = self.window.resize(size);
        }
        if !self.has_drawn.replace(true) {
            self.system.shown();
        }
        self.obey(output);
        if let Some(file) = self.drags.try_iter().last() {
            self.input.borrow_mut().let_go();
            self.window.request_redraw();
            self.system.drag(file);
        }
        Ok(())
    }

    /// Hosts ask for the size before the next frame.
    fn resized(&self, size: WindowSize) -> Result<(), HandlerError> {
        let mut shape = self.shape.get();
        shape.scale = size.scale_factor;
        shape.resize(size.logical.cast());
        Ok(())
    }

    fn on_event(&self, event: Event) -> EventStatus {
        let mut status = EventStatus::Captured;
        match event {
            Event::Mouse(event) => {
                // A window inside another gets no keys until it asks.
                if matches!(event, MouseEvent::ButtonPressed { .. }) && !self.window.has_focus() {
                    _ = self.window.focus();
                }
                let (event, zoom) = (self.system.located(event), self.egui.zoom_factor());
                status = self.input.borrow_mut().mouse(event, zoom, self.window.scale_factor());
            }
            Event::Keyboard(event) => {
                let is_wanted = self.input.borrow_mut().key(&event);
                status = self.system.settle_key(&event, is_wanted);
            }
            Event::Window(WindowEvent::Focused) => self.input.borrow_mut().focus(true),
            Event::Window(WindowEvent::Unfocused) => self.input.borrow_mut().focus(false),
            _ => return status,
        }
        self.window.request_redraw();
        status
    }

    fn on_timer(&self, _: &TimerHandle) {
        // On X11, a window that is asked to draw before it is shown waits for ever for that frame.
        let has_news =
            if self.has_drawn.get() { self.repaint.take_request() } else { !cfg!(target_os = "linux") };
        if has_news {
            self.window.request_redraw();
        }
    }

    fn poll(&self) {
        self.system.poll();
    }
}
