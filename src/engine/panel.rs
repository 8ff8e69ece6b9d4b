//! The controls as they stand. Host, hand, CC and scene all move them, and the last touch wins.

use crate::controls::{Control, Controls};
use crate::preset::{Preset, SCENES};

/// A set of controls.
#[derive(Clone, Copy, Default)]
pub(super) struct Touched(pub u64);

const _: () = assert!(Control::ALL.len() <= 64);

impl Touched {
    pub fn only(control: Control) -> Self {
        Self(1 << control as u32)
    }

    fn has(self, control: Control) -> bool {
        self.0 & Self::only(control).0 != 0
    }
}

#[derive(Default)]
pub(super) struct Panel {
    pub controls: Controls,
    /// What the host last said, to tell what it moves.
    host: Option<Controls>,
    pub scene: Option<usize>,
    pub next_scene: Option<usize>,
    /// The path has the puck, until a hand, a CC or a scene takes it.
    pub on_path: bool,
    /// The Path control was touched, so a path that plays once starts again.
    pub path_restarts: bool,
    pub panicked: bool,
}

impl Panel {
    /// Takes what the host has moved, and what a hand has `touched` without moving it.
    pub fn follow_host(&mut self, host: &Controls, touched: Touched) {
        if touched.0 == 0 && self.host.as_ref() == Some(host) {
            return;
        }
        let before = self.host.replace(*host);
        for &control in Control::ALL {
            if touched.has(control) || before.is_none_or(|before| before[control] != host[control]) {
                self.touch(control, host[control]);
            }
        }
    }

    pub fn touch(&mut self, control: Control, value: f32) {
        self.controls.set(control, value);
        let on = self.controls.is_on(control);
        match control {
            Control::X | Control::Y => (self.on_path, self.scene) = (false, None),
            Control::Path => (self.on_path, self.path_restarts) = (on, true),
            Control::Scene => self.next_scene = (self.controls[control] as usize).checked_sub(1),
            Control::Panic => self.panicked = on,
            _ => {}
        }
    }

    pub fn follow_cc(&mut self, preset: &Preset, number: u8, value: u8) {
        if let Some(&control) = preset.learnt.get(&number) {
            // A knob's centre detent sends 64, which must be exactly the middle.
            let share = 0.5 + (f32::from(value) - 64.0) / if value < 64 { 128.0 } else { 126.0 };
            self.touch(control, control.spec().range.at(share));
        }
    }

    /// The scene that `pitch` is reserved for.
    pub fn scene_of(&self, pitch: u8) -> Option<usize> {
        let first = self.controls[Control::SceneNote] as usize;
        usize::from(pitch).checked_sub(first).filter(|&scene| first > 0 && scene < SCENES)
    }

    pub fn recall_next_scene(&mut self, preset: &Preset) {
        let Some(index) = self.next_scene.take() else { return };
        if let Some(Some(scene)) = preset.scenes.get(index) {
            for (&control, &value) in &scene.settings {
                self.touch(control, value);
            }
            self.scene = Some(index);
        }
    }

    pub fn is_muted(&self) -> bool {
        self.panicked || self.controls.is_on(Control::Bypass)
    }
}
