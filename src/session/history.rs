//! Undo and redo. A step costs little, since presets share their maps.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::controls::{Controls, Settings};
use crate::engine::Program;

/// Bounds the memory that old maps hold.
const STEPS_KEPT: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// The state on the far side of one edit.
pub(super) struct Step {
    pub title: String,
    pub program: Arc<Program>,
    /// The controls that the edit moved.
    pub settings: Settings,
}

/// The steps that lie in each [`Direction`], the nearest last.
#[derive(Default)]
pub(super) struct History([VecDeque<Step>; 2]);

impl History {
    pub fn record(&mut self, before: Step) {
        let [undo, redo] = &mut self.0;
        redo.clear();
        if undo.len() == STEPS_KEPT {
            undo.pop_front();
        }
        undo.push_back(before);
    }

    /// The last edit has also moved controls, from these `settings`.
    pub fn add_to_last(&mut self, settings: Settings) {
        if let Some(step) = self.0[Direction::Undo as usize].back_mut() {
            step.settings.extend(settings);
        }
    }

    pub fn next(&self, direction: Direction) -> Option<&Step> {
        self.0[direction as usize].back()
    }

    /// Takes the next step, and leaves the present as the way back.
    pub fn travel(
        &mut self,
        direction: Direction,
        program: Arc<Program>,
        controls: &Controls,
    ) -> Option<Step> {
        let step = self.0[direction as usize].pop_back()?;
        let settings = present(&step.settings, controls);
        self.0[1 - direction as usize].push_back(Step { title: step.title.clone(), program, settings });
        Some(step)
    }
}

/// The values that `settings` would replace.
pub(super) fn present(settings: &Settings, controls: &Controls) -> Settings {
    settings.keys().map(|&control| (control, controls[control])).collect()
}
