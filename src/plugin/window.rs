//! The editor in a host's window.

use std::error::Error;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};
use nice_plug_egui::baseview::{HandlerError, WindowSize};
use nice_plug_egui::{
    EguiEditorState, EguiNiceSettings, Frame, Key, KeyCapture, NiceEguiApp, RepaintNotifier,
    create_egui_editor,
};

use super::params::{Gestures, Parameters};
use super::shape::RESIZING;
use super::workarounds::opening::{Handle, Opening, failed, hold_until_thread_ends};
use crate::editor::{self, Editor};
use crate::session::Shelf;

/// How often an idle window looks for news; once awake, the editor asks for its own frames. The first
/// look always asks for a frame, so it must come after the window is shown, even on a busy machine.
const WAKE_EVERY: Duration = Duration::from_millis(100);

/// Makes a new egui editor for every opening. So it has the size that was saved, and is dropped with
/// its window, which is the only word of closing that the framework gives.
pub struct Window {
    pub(super) parameters: Arc<Parameters>,
    pub(super) repaint: RepaintNotifier,
}

impl nice_plug::editor::Editor for Window {
    type Handle = Handle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        fallback_scale_factor: Option<f64>,
        context: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<Self::Handle>, Box<dyn Error>> {
        let (parameters, repaint) = (self.parameters.clone(), self.repaint.clone());
        let handle = Handle { parameters: parameters.clone(), repaint: repaint.clone() };
        let (alive, end) = mpsc::channel();
        let spawn = move |parent, scale| {
            let shape = *parameters.saved.shape.get();
            let gestures = Gestures { parameters: parameters.clone(), context: context.clone() };
            let editor = Editor::new(parameters.saved.session.clone(), gestures, Shelf::of_this_user());
            let settings = EguiNiceSettings::new()
                .with_tile("Tonotope")
                .with_resize_hint(RESIZING)
                .with_repaint_poll_interval(WAKE_EVERY);
            let points = LogicalSize::new(shape.size().width / shape.zoom, shape.size().height / shape.zoom);
            let state = EguiEditorState::from_size(points, shape.zoom);
            let egui = create_egui_editor(
                state,
                repaint,
                settings,
                Open { editor, installed: false, parameters, alive },
            );
            egui.ok_or(failed("no editor"))?.spawn(parent, false, scale, context, host).map_err(failed)
        };
        let window = Opening::new(fallback_scale_factor, Box::new(spawn), end);
        if !wait_for_parent {
            window.open(parent)?;
        }
        Ok(SpawnedEditor { handle, window })
    }

    fn size(&self) -> NativeSize<u32> {
        self.parameters.saved.shape.get().native_size()
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZING
    }
}

struct Open {
    editor: Editor,
    installed: bool,
    alive: mpsc::Sender<()>,
    parameters: Arc<Parameters>,
}

impl NiceEguiApp for Open {
    fn build(&mut self, _: egui::Context, _: GuiContext, _: &mut Frame) -> Result<(), HandlerError> {
        hold_until_thread_ends(self.alive.clone());
        Ok(())
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut Frame) {
        // Not in `build`: it asks for a frame, which must wait until the window is shown.
        if !std::mem::replace(&mut self.installed, true) {
            editor::install(ui);
            return ui.request_repaint();
        }
        self.editor.show(ui);
        let WindowSize { logical, scale_factor, .. } = frame.baseview_window().size();
        let mut shape = self.parameters.saved.shape.get();
        (shape.zoom, shape.scale) = (ui.zoom_factor(), scale_factor);
        shape.resize(logical.cast());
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
        let size = size.physical.to_logical(shape.scale);
        shape.resize(size);
    }
}
