//! The editor's gestures on their way to the host.
//!
//! VST3 wants them on the host's UI thread, and the framework sends them from whichever thread calls it.
//! On X11 the window has a thread of its own, so there they wait in a queue.

use std::sync::Arc;

use crossbeam::queue::SegQueue;
use nice_plug::context::gui::GuiContext;
use nice_plug::prelude::PluginApi;

use super::host_link::UiThread;
use crate::plugin::params::{Gesture, Parameters};

#[derive(Clone)]
pub(in crate::plugin) struct Gestures {
    pub parameters: Arc<Parameters>,
    context: GuiContext,
    /// None if gestures go out at once.
    ui_thread: Option<UiThread>,
    waiting: Arc<SegQueue<Gesture>>,
}

impl Gestures {
    pub fn new(parameters: Arc<Parameters>, context: GuiContext, ui_thread: Option<UiThread>) -> Self {
        let must_wait = cfg!(target_os = "linux") && context.plugin_api() == PluginApi::Vst3;
        Self { parameters, context, ui_thread: ui_thread.filter(|_| must_wait), waiting: Arc::default() }
    }

    pub fn send(&self, gesture: Gesture) {
        let Some(ui_thread) = &self.ui_thread else { return self.parameters.perform(gesture, &self.context) };
        self.waiting.push(gesture);
        ui_thread.wake();
    }

    /// Call on the host's UI thread.
    pub fn deliver(&self) {
        self.drain().for_each(|gesture| self.parameters.perform(gesture, &self.context));
    }

    /// Leaves no gesture open. Values are left out: the framework aborts on one while it closes the editor.
    pub fn finish(&self) {
        let edges = self.drain().filter(|gesture| matches!(gesture, Gesture::Begin(_) | Gesture::End(_)));
        edges.for_each(|gesture| self.parameters.perform(gesture, &self.context));
    }

    fn drain(&self) -> impl Iterator<Item = Gesture> {
        std::iter::from_fn(|| self.waiting.pop())
    }
}
