//! The one owner of the controls' values: the host's, with scenes and learnt CCs over them.
//!
//! What the musician does lasts, and is saved. What the song does while it rolls lasts only until the
//! next start or seek, so that it plays the same every time.

use super::Cue;
use crate::controls::{Control, Controls, Overrides, SAME_VALUE};
use crate::preset::{HOLDING, Held, Lasting, Preset, SCENES, Scene, Spot};

/// Who moves a control.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mover {
    /// Automation, and scene notes, while the transport rolls or is being moved.
    Song,
    /// The editor, and the host's own knobs while the transport stands still.
    Hand,
    Cc,
}

#[derive(Default)]
pub(super) struct Panel {
    /// The values that are played.
    pub controls: Controls,
    pub overrides: Overrides,
    pub lasting: Lasting,
    /// What the host last said.
    reported: Controls,
    /// The same, with the editor's moves that the host has yet to report.
    host: Controls,
    /// The value of Scene that waits for the bar line.
    waiting_scene: Option<usize>,
    /// Where the chain stands, as far as its scene has been recalled.
    pub cue: Cue,
    /// The Path control was touched, so a path that plays once starts again.
    pub path_restarts: bool,
    pub panicked: bool,
    /// Tap or The one has been pressed.
    pub pressed: Option<Control>,
}

fn differ(a: f32, b: f32) -> bool {
    (a - b).abs() > SAME_VALUE
}

impl Panel {
    /// As a project opens with these values: it is never muted by a Panic that was saved.
    pub fn restored(lasting: Lasting, host: Controls) -> Self {
        Self { lasting, host, reported: host, ..Self::default() }
    }

    /// Takes what the host has moved.
    pub fn follow_host(&mut self, reported: &Controls, mover: Mover, preset: &Preset) {
        if self.reported == *reported {
            return;
        }
        let before = std::mem::replace(&mut self.reported, *reported);
        for &control in Control::ALL.iter().filter(|&&control| before[control] != reported[control]) {
            let value = reported[control];
            if differ(value, self.host[control]) {
                // Back at the value that lasts, it is the song's automation returning to its start.
                let is_new = differ(value, self.lasting.host[control]);
                self.touch(control, value, if is_new { mover } else { Mover::Song }, preset);
            }
            self.host.set(control, value);
        }
        self.refresh();
    }

    /// Gives up the editor's moves that the host did not take, as under automation that it is reading.
    pub fn stop_waiting_for_host(&mut self) {
        self.host = self.reported;
        self.refresh();
    }

    pub fn follow_cc(&mut self, number: u8, value: u8, preset: &Preset) -> Option<Control> {
        let control = *preset.learnt.get(&number)?;
        // A knob's centre detent sends 64, which must be exactly the middle.
        let share = 0.5 + (f32::from(value) - 64.0) / if value < 64 { 128.0 } else { 126.0 };
        self.touch(control, control.spec().range.at(share), Mover::Cc, preset);
        Some(control)
    }

    pub fn touch(&mut self, control: Control, value: f32, mover: Mover, preset: &Preset) {
        if mover != Mover::Cc {
            self.host.set(control, value);
        }
        match control {
            // These lie over nothing, and so are neither saved nor brought back by a seek.
            Control::Panic => return self.panicked = value != 0.0,
            Control::Tap | Control::One => {
                return self.pressed = (value != 0.0).then_some(control).or(self.pressed);
            }
            Control::Path => self.path_restarts = true,
            Control::Scene => self.waiting_scene = Some(value as usize),
            _ => {}
        }
        self.overrides.touch(control, value, mover == Mover::Cc);
        self.refresh();
        if mover == Mover::Song {
            return;
        }
        self.lasting.host.set(control, self.host[control]);
        let has_moved = |control| differ(self.host[control], self.lasting.host[control]);
        let takes_puck = [Control::Path, Control::Scene];
        if takes_puck.contains(&control)
            || (Scene::CONTROLS.contains(&control) && takes_puck.into_iter().any(has_moved))
        {
            self.outrank_host(preset);
        }
        if control == Control::Scene {
            recall(&mut self.lasting.overrides, value as usize, preset);
        }
        self.lasting.overrides.touch(control, value, mover == Mover::Cc);
    }

    /// Recalls the scene that `pitch` is reserved for, and says whether it is one.
    pub fn follow_scene_note(&mut self, pitch: u8, mover: Mover, preset: &Preset) -> bool {
        let first = self.controls[Control::SceneNote] as usize;
        let index = usize::from(pitch).checked_sub(first).filter(|&index| first > 0 && index < SCENES);
        let Some(number) = index.map(|index| index + 1) else { return false };
        self.waiting_scene = Some(number);
        if mover != Mover::Song {
            self.lasting.host.set(Control::Scene, self.host[Control::Scene]);
            self.outrank_host(preset);
            recall(&mut self.lasting.overrides, number, preset);
        }
        true
    }

    /// Takes in the host's moves that compete for a scene's controls, so that the next touch outranks them.
    fn outrank_host(&mut self, preset: &Preset) {
        self.lasting = self.caught_up(&Scene::CONTROLS, preset);
        self.lasting = self.caught_up(&[Control::Path, Control::Scene], preset);
    }

    /// What lasts, after those of `controls` that the host has moved since then are touched in turn.
    fn caught_up(&self, controls: &[Control], preset: &Preset) -> Lasting {
        let mut lasting = self.lasting;
        for &control in
            controls.iter().filter(|&&control| differ(self.host[control], self.lasting.host[control]))
        {
            let value = self.host[control];
            lasting.host.set(control, value);
            lasting.overrides.touch(control, value, false);
            if control == Control::Scene {
                recall(&mut lasting.overrides, value as usize, preset);
            }
        }
        lasting
    }

    /// Undoes what the song has set: only what lasts, and the host's values as they are now, remain.
    pub fn rewind(&mut self, preset: &Preset) {
        self.overrides = self.caught_up(Control::ALL, preset).overrides;
        self.waiting_scene = None;
        self.cue = Cue::Off;
        self.refresh();
    }

    /// A chain sets what the song sets, so a touch outranks it only until its next scene.
    pub fn follow_cue(&mut self, cue: Cue, preset: &Preset) {
        match cue {
            Cue::Off => self.rewind(preset),
            Cue::Scene { index, .. } => {
                // A hand that has left the last scene must not also take this one away.
                self.waiting_scene.take_if(|number| *number == 0);
                recall(&mut self.overrides, index + 1, preset);
            }
            Cue::Silence => {}
        }
        self.cue = cue;
        self.refresh();
    }

    /// The musician has given a progression, which outranks that of the scene.
    pub fn touch_chords(&mut self, preset: &Preset) {
        self.outrank_host(preset);
        self.overrides.off_scene_chords = true;
        self.lasting.overrides.off_scene_chords = true;
    }

    /// What the hold with this index in [`HOLDING`] has, while it is the recalled scene that has it on.
    pub fn held_by_scene(&self, hold: usize, preset: &Preset) -> Option<Held> {
        let mut switches = HOLDING[hold].switched_on(&self.controls);
        let held = preset.scene(self.overrides.recalled)?.holds[hold]?;
        let spot = Spot { scene: self.overrides.recalled, ..held.spot };
        switches.any(|control| self.overrides.by_scene.has(control)).then_some(Held { spot, ..held })
    }

    pub fn recall_waiting_scene(&mut self, preset: &Preset) {
        if let Some(number) = self.waiting_scene.take() {
            recall(&mut self.overrides, number, preset);
            self.refresh();
        }
    }

    /// The index of the scene that waits for the bar line.
    pub fn next_scene(&self) -> Option<usize> {
        self.waiting_scene?.checked_sub(1)
    }

    pub fn on_path(&self) -> bool {
        self.controls.is_on(Control::Path) && self.overrides.allows_path()
    }

    pub fn is_muted(&self) -> bool {
        self.panicked || self.controls.is_on(Control::Bypass)
    }

    fn refresh(&mut self) {
        self.controls = self.overrides.over(&self.host);
    }
}

/// `number` is a value of Scene: 0 is None. An empty slot changes nothing.
fn recall(overrides: &mut Overrides, number: usize, preset: &Preset) {
    let Some(index) = number.checked_sub(1) else { return overrides.recall(None) };
    if let Some(Some(scene)) = preset.scenes.get(index) {
        overrides.recall(Some((index, &scene.settings)));
    }
}
