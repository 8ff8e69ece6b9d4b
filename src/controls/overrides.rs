//! What scenes and learnt CCs have laid over the host's values. The last touch wins.

use super::{Control, Controls, Settings};

/// Closer than this, a value has only been rounded on its way through the host.
pub const SAME_VALUE: f32 = 1e-5;
/// A host reports a move of the editor's within a block or two. One that has not by now has refused it.
pub const HOST_ECHO_SECONDS: f64 = 0.25;

/// A value for some of the controls. Unlike [`Settings`], it never allocates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layer([Option<f32>; Control::ALL.len()]);

impl Default for Layer {
    fn default() -> Self {
        Self([None; Control::ALL.len()])
    }
}

impl Layer {
    pub fn of(settings: &Settings) -> Self {
        let value =
            |control: Control| settings.get(&control).map(|&value| control.spec().range.nearest(value));
        Self(std::array::from_fn(|index| value(Control::ALL[index])))
    }

    pub fn has(&self, control: Control) -> bool {
        self.0[control as usize].is_some()
    }

    pub fn settings(&self) -> Settings {
        Control::ALL.iter().zip(self.0).filter_map(|(&control, value)| Some((control, value?))).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Overrides {
    pub by_cc: Layer,
    /// These lie over the CCs' values, which come back when the scene goes.
    pub by_scene: Layer,
    /// The scene that has the puck.
    pub scene: Option<usize>,
    /// The scene that `by_scene` is left from, also when the puck has gone elsewhere.
    pub recalled: Option<usize>,
    /// The musician has given chords since then, which outrank that scene's.
    pub off_scene_chords: bool,
    /// X or Y was moved since Path was last set.
    pub off_path: bool,
}

impl Overrides {
    pub fn get(&self, control: Control) -> Option<f32> {
        self.by_scene.0[control as usize].or(self.by_cc.0[control as usize])
    }

    pub fn over(&self, host: &Controls) -> Controls {
        Controls::from_fn(|control| self.get(control).unwrap_or(host[control]))
    }

    /// The scene whose progression is played, if it holds one.
    pub fn chords_scene(&self) -> Option<usize> {
        self.recalled.filter(|_| !self.off_scene_chords)
    }

    /// Whether the path, if it is on, has the puck.
    pub fn allows_path(&self) -> bool {
        !self.off_path && self.scene.is_none()
    }

    /// Moves `control` to `value`, which is a CC's or else the host's own.
    pub fn touch(&mut self, control: Control, value: f32, by_cc: bool) {
        self.by_scene.0[control as usize] = None;
        self.by_cc.0[control as usize] = by_cc.then_some(value);
        match control {
            Control::X | Control::Y => self.off_path = true,
            Control::Path if value != 0.0 => self.off_path = false,
            _ => return,
        }
        self.scene = None;
    }

    /// Lays the scene of this index and these settings over the rest, or takes the last one away.
    pub fn recall(&mut self, scene: Option<(usize, &Settings)>) {
        self.scene = scene.map(|(index, _)| index);
        self.recalled = self.scene;
        self.off_scene_chords = false;
        self.by_scene = scene.map(|(_, settings)| Layer::of(settings)).unwrap_or_default();
    }
}
