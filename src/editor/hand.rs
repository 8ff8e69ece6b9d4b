//! The controls as the editor shows them, and the gestures by which it moves them.

use std::ops::Index;
use std::sync::Arc;

use super::learn::MidiLearn;
use crate::controls::{Control, Controls, Settings};
use crate::engine::Status;
use crate::preset::Scene;
use crate::session::{Notice, Session};
use crate::som::Place;

/// Closer than this, a value has only been rounded on its way through the host.
const SAME: f32 = 1e-5;

/// The parameters of whatever holds the editor. Every `set` lies between a `begin` and an `end`.
pub trait Host: Send {
    /// With no DAW to follow, Free run is Play and Stop.
    fn is_standalone(&self) -> bool;
    fn controls(&self) -> Controls;
    fn begin(&self, control: Control);
    fn set(&self, control: Control, value: f32);
    fn end(&self, control: Control);
    /// Something other than a parameter has changed, and the project needs saving.
    fn mark_project_changed(&self);
}

/// Dropping it ends its gestures and its audition.
pub struct Hand {
    pub host: Box<dyn Host>,
    pub learn: MidiLearn,
    /// The node to play while the transport is stopped; asked for anew in every frame.
    pub audition: Option<usize>,
    session: Arc<Session>,
    /// Whoever moved a control last has it here: the host, the engine's scenes and CCs, or this hand.
    pub controls: Controls,
    from_host: Controls,
    from_engine: Option<Controls>,
    on_path: bool,
    in_scene: bool,
    held: Vec<Control>,
}

impl Index<Control> for Hand {
    type Output = f32;

    fn index(&self, control: Control) -> &f32 {
        &self.controls[control]
    }
}

impl Hand {
    pub fn new(host: Box<dyn Host>, session: Arc<Session>) -> Self {
        let controls = host.controls();
        let held = Vec::new();
        Self {
            host,
            learn: MidiLearn::new(session.clone()),
            audition: None,
            session,
            controls,
            from_host: controls,
            from_engine: None,
            on_path: false,
            in_scene: false,
            held,
        }
    }

    pub fn follow(&mut self, status: Option<&Status>) {
        let (host, engine) = (self.host.controls(), status.map(|status| status.controls));
        for &control in Control::ALL.iter().filter(|control| !self.held.contains(control)) {
            if host[control] != self.from_host[control] {
                self.controls.set(control, host[control]);
            }
            if let Some(engine) = engine
                && self.from_engine.is_none_or(|before| before[control] != engine[control])
            {
                self.controls.set(control, engine[control]);
            }
        }
        self.from_host = host;
        self.from_engine = engine;
        self.on_path = status.is_some_and(|status| status.on_path);
        self.in_scene =
            self.controls.is_on(Control::Scene) || status.is_some_and(|status| status.scene.is_some());
    }

    /// Moves a control, in a gesture that ends with the frame in which no button is down.
    pub fn set(&mut self, control: Control, value: impl Into<f32>) {
        if !self.held.contains(&control) {
            if matches!(control, Control::X | Control::Y) && self.controls.is_on(Control::Path) {
                self.send(Control::Path, 0.0);
            }
            if Scene::CONTROLS.contains(&control) && std::mem::take(&mut self.in_scene) {
                self.leave_scene();
            }
        }
        self.send(control, value.into());
    }

    /// Takes a typed value, or tells the musician why not.
    pub fn set_from_text(&mut self, control: Control, typed: &str) {
        let (name, range) = (control.spec().name, control.spec().range);
        match range.parse_shown(typed) {
            Some(value) => self.set(control, value),
            None => {
                let (min, max) = range.bounds();
                let why = format!("It goes from {} to {}.", range.show(min), range.show(max));
                self.session.tell(Notice::problem(format!("{name} cannot be \"{typed}\""), why));
            }
        }
    }

    /// Where the hand or the path has the puck.
    pub fn puck(&self, status: &Status) -> Place {
        match status.on_path && self.controls.is_on(Control::Path) {
            true => status.course.centre,
            false => [self[Control::X], self[Control::Y]],
        }
    }

    pub fn place_puck(&mut self, [x, y]: Place) {
        self.set(Control::X, x);
        self.set(Control::Y, y);
    }

    /// Sets the controls of a preset that differ from the host's, or from what is heard.
    pub fn apply(&mut self, settings: &Settings) {
        for (&control, &value) in settings {
            if value != self.controls[control] || value != self.from_host[control] {
                self.send(control, value);
            }
        }
    }

    /// Hosts never saw what the scene did. Told now, they save a session that sounds as this one does.
    fn leave_scene(&mut self) {
        let unseen = Scene::CONTROLS.into_iter().filter(|&control| {
            self.controls[control] != self.from_host[control]
                && !(self.on_path && matches!(control, Control::X | Control::Y))
        });
        let settings = unseen.map(|control| (control, self.controls[control])).chain([(Control::Scene, 0.0)]);
        self.apply(&settings.collect());
    }

    fn send(&mut self, control: Control, value: f32) {
        let value = control.spec().range.nearest(value);
        if !self.held.contains(&control) {
            self.held.push(control);
            self.host.begin(control);
        } else if value == self.controls[control] {
            return;
        }
        self.controls.set(control, value);
        self.host.set(control, value);
        // A new value is a touch in itself, and an earlier touch would play the old one until it came.
        if (value - self.from_host[control]).abs() < SAME {
            self.session.remote().touch(control);
        }
    }

    pub fn end_frame(&mut self, button_down: bool) {
        if !button_down {
            self.held.drain(..).for_each(|control| self.host.end(control));
        }
        self.session.remote().audition(self.audition.take());
    }
}

impl Drop for Hand {
    fn drop(&mut self) {
        self.audition = None;
        self.end_frame(false);
    }
}
