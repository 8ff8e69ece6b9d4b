//! The controls as the editor shows them, and the gestures by which it moves them.

use std::collections::BTreeMap;
use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use super::devices::Devices;
use super::dialogs::FileDialogs;
use super::learn::MidiLearn;
use crate::controls::{Control, Controls, HOST_ECHO_SECONDS, Overrides, SAME_VALUE, Settings};
use crate::engine::Status;
use crate::preset::Scene;
use crate::session::{Notice, Session};
use crate::som::Place;

/// The parameters of whatever holds the editor. Every `set` lies between a `begin` and an `end`.
pub trait Host: Send {
    fn controls(&self) -> Controls;
    fn begin(&self, control: Control);
    fn set(&self, control: Control, value: f32);
    fn end(&self, control: Control);
    /// Something other than a parameter has changed, and the project needs saving.
    fn mark_project_changed(&self);
    /// Starts the system's drag with this file. The primary button is down.
    fn drag_out(&self, file: &Path);
    /// Without the system's own, the editor shows its browser.
    fn file_dialogs(&self) -> Option<Box<dyn FileDialogs>> {
        None
    }
    /// Only the standalone has any.
    fn devices(&self) -> Option<&dyn Devices> {
        None
    }
}

/// Dropping it ends its gestures and its audition.
pub struct Hand {
    pub host: Box<dyn Host>,
    pub learn: MidiLearn,
    audition: Option<usize>,
    session: Arc<Session>,
    /// The host's values under the engine's overrides, and under this hand's moves until they show there.
    pub controls: Controls,
    /// Each move, and when it was last made.
    moves: BTreeMap<Control, (f32, f64)>,
    now_s: f64,
    overrides: Overrides,
    /// The controls whose gestures have begun.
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
            moves: BTreeMap::new(),
            now_s: 0.0,
            overrides: Overrides::default(),
            held,
        }
    }

    pub fn follow(&mut self, overrides: Overrides, now_s: f64) {
        self.now_s = now_s;
        self.overrides = overrides;
        self.controls = overrides.over(&self.host.controls());
        self.moves.retain(|control, &mut (value, then_s)| {
            let awaited =
                (value - self.controls[*control]).abs() > SAME_VALUE && now_s - then_s < HOST_ECHO_SECONDS;
            awaited || self.held.contains(control)
        });
        self.moves.iter().for_each(|(&control, &(value, _))| self.controls.set(control, value));
    }

    /// Moves a control, in a gesture that ends with the frame in which no button is down.
    pub fn set(&mut self, control: Control, value: impl Into<f32>) {
        if !self.held.contains(&control) && Scene::CONTROLS.contains(&control) {
            let moves_puck = matches!(control, Control::X | Control::Y);
            if moves_puck && self.controls.is_on(Control::Path) {
                self.send(Control::Path, 0.0);
            }
            // A knob must not take the puck off the map that its scene was stored on.
            if moves_puck || !self.is_on_an_earlier_map() {
                self.leave_scene();
            }
        }
        self.send(control, value.into());
    }

    fn is_on_an_earlier_map(&self) -> bool {
        self.session.program().preset().scene(self.overrides.scene).is_some_and(|scene| scene.map.is_some())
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

    /// Where the hand, the path or Match has the puck.
    pub fn puck(&self, status: &Status) -> Place {
        let is_matched = status.course.is_matched && !self.moves.contains_key(&Control::X);
        match is_matched || status.on_path && self.controls.is_on(Control::Path) {
            true => status.course.centre,
            false => [self[Control::X], self[Control::Y]],
        }
    }

    /// Plays a node while nothing else is playing, for as long as every frame asks.
    pub fn audition(&mut self, node: usize) {
        self.audition = Some(node).filter(|_| !self.controls.is_on(Control::FreeRun));
    }

    pub fn place_puck(&mut self, [x, y]: Place) {
        self.set(Control::X, x);
        self.set(Control::Y, y);
    }

    /// Sets those of `settings` that differ from the host's values or from what is heard, and its scene.
    pub fn apply(&mut self, settings: &Settings) {
        let host = self.host.controls();
        for (&control, &value) in settings {
            let takes_puck = matches!(control, Control::Scene | Control::Path) && value != 0.0;
            let ends_scene = control == Control::Scene && self.overrides.scene.is_some();
            if value != self.controls[control] || value != host[control] || takes_puck || ends_scene {
                self.send(control, value);
            }
        }
    }

    /// Hosts never saw what the scene did. Told now, they record automation that sounds as this does.
    /// Its chords stay too, as the preset's.
    fn leave_scene(&mut self) {
        let program = self.session.program();
        let heard = program.preset().progression_under(self.overrides.chords_scene());
        if self.overrides.recalled.take().is_some() && heard != program.preset().progression.as_ref() {
            self.session.set_progression(heard.cloned());
        }
        let set_by_scene = std::mem::take(&mut self.overrides.by_scene).settings();
        if self.overrides.scene.take().is_some() && self.controls.is_on(Control::Path) {
            self.send(Control::Path, 0.0);
        }
        if !set_by_scene.is_empty() || self.controls.is_on(Control::Scene) {
            let on_path = self.controls.is_on(Control::Path);
            for control in set_by_scene.into_keys() {
                if !(on_path && matches!(control, Control::X | Control::Y)) {
                    self.send(control, self.controls[control]);
                }
            }
            self.send(Control::Scene, 0.0);
        }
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
        self.moves.insert(control, (value, self.now_s));
        // The engine hears of it first, or it would take the host's report for automation.
        self.session.remote().touch(control, value);
        self.host.set(control, value);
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
