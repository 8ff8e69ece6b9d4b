//! The editor in a host's window: its size, its keys, and its gestures on the parameters.

use std::error::Error;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};
use nice_plug_egui::baseview::{HandlerError, WindowSize};
use nice_plug_egui::{
    EguiEditorHandle, EguiEditorState, EguiNiceSettings, Frame, Key, KeyCapture, NiceEguiApp,
    RepaintNotifier, create_egui_editor,
};
use serde::{Deserialize, Serialize};

use super::params::{Gestures, Parameters};
use crate::editor::{self, DEFAULT_SIZE, Editor, SMALLEST_SIZE};
use crate::trainer::Shelf;

/// No screen is larger, in points.
const LARGEST_SIDE: f32 = 4096.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
struct Shape {
    /// In the screen's own points, which the zoom does not change.
    size: [f32; 2],
    zoom: f32,
    /// The screen's own pixels a point.
    #[serde(skip)]
    scale: f64,
}

impl Default for Shape {
    fn default() -> Self {
        Self { size: DEFAULT_SIZE.into(), zoom: 1.0, scale: 1.0 }
    }
}

impl Shape {
    /// Large enough for the editor at its zoom.
    fn fitted(&self) -> LogicalSize<f32> {
        let size = egui::Vec2::from(self.size)
            .clamp(SMALLEST_SIZE * self.zoom, egui::Vec2::splat(LARGEST_SIDE))
            .round();
        LogicalSize::new(size.x, size.y)
    }
}

/// The window's size and zoom, which the project keeps.
#[derive(Default)]
pub(super) struct SavedShape(Mutex<Shape>);

impl SavedShape {
    fn get(&self) -> MutexGuard<'_, Shape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn text(&self) -> String {
        serde_json::to_string(&*self.get()).unwrap_or_default()
    }

    pub fn restore(&self, text: &str) {
        if let Ok(Shape { size, zoom, .. }) = serde_json::from_str(text) {
            let mut shape = self.get();
            (shape.size, shape.zoom) = (size, zoom.clamp(1.0, 2.0));
        }
    }
}

/// Makes a new egui editor for every opening. So it has the size that was saved, and is dropped with
/// its window, which is the only word of closing that the framework gives.
pub struct Window {
    pub(super) parameters: Arc<Parameters>,
    pub(super) repaint: RepaintNotifier,
}

impl nice_plug::editor::Editor for Window {
    type Handle = EguiEditorHandle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        fallback_scale_factor: Option<f64>,
        context: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<Self::Handle>, Box<dyn Error>> {
        let (parameters, shape) = (self.parameters.clone(), *self.parameters.saved.shape.get());
        let gestures = Gestures { parameters: parameters.clone(), context: context.clone() };
        let editor = Editor::new(parameters.saved.session.clone(), gestures, Shelf::of_this_user());
        let settings = EguiNiceSettings::new().with_tile("Tonotope").with_resize_hint(self.resize_hint());
        let LogicalSize { width, height } = shape.fitted();
        let state =
            EguiEditorState::from_size(LogicalSize::new(width / shape.zoom, height / shape.zoom), shape.zoom);
        let window = create_egui_editor(state, self.repaint.clone(), settings, Open { editor, parameters });
        window.ok_or("no editor")?.spawn(parent, wait_for_parent, fallback_scale_factor, context, host)
    }

    fn size(&self) -> NativeSize<u32> {
        let shape = *self.parameters.saved.shape.get();
        NativeSize::from_size(shape.fitted().into(), shape.scale)
    }

    fn resize_hint(&self) -> ResizeHint {
        ResizeHint::resizable().with_min_logical_size(LogicalSize::new(SMALLEST_SIZE.x, SMALLEST_SIZE.y))
    }
}

struct Open {
    editor: Editor,
    parameters: Arc<Parameters>,
}

impl NiceEguiApp for Open {
    fn build(&mut self, context: egui::Context, _: GuiContext, _: &mut Frame) -> Result<(), HandlerError> {
        editor::install(&context);
        Ok(())
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut Frame) {
        self.editor.show(ui);
        let WindowSize { logical, scale_factor, .. } = frame.baseview_window().size();
        let size = [logical.width as f32, logical.height as f32];
        *self.parameters.saved.shape.get() = Shape { size, zoom: ui.zoom_factor(), scale: scale_factor };
        // The framework gives the host every key while no widget has the keyboard.
        let steering =
            ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"].iter().flat_map(|name| name.parse::<Key>());
        let typing = ui.text_edit_focused();
        frame.set_key_capture(if typing {
            KeyCapture::CaptureAll
        } else {
            KeyCapture::CaptureKeys(steering.collect())
        });
    }

    /// Hosts ask for the size before the next frame. The logical size given here may lack the zoom.
    fn resized(&mut self, size: WindowSize) {
        let mut shape = self.parameters.saved.shape.get();
        shape.size =
            [size.physical.width, size.physical.height].map(|side| (f64::from(side) / shape.scale) as f32);
    }
}
