//! The controls' values, which in a DAW would be the host's parameters. For any thread.

use std::sync::atomic::Ordering::Relaxed;

use atomic_float::AtomicF32;

use crate::controls::{Control, Controls};

pub struct Knobs([AtomicF32; Control::ALL.len()]);

impl Knobs {
    pub fn new(controls: &Controls) -> Self {
        Self(std::array::from_fn(|index| controls[Control::ALL[index]].into()))
    }

    pub fn get(&self) -> Controls {
        Controls::from_fn(|control| self.0[control as usize].load(Relaxed))
    }

    pub fn set(&self, control: Control, value: f32) {
        self.0[control as usize].store(value, Relaxed);
    }
}
