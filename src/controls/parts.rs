//! The controls that each part has.

use super::{Control, Controls};
use crate::music::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartState {
    Play,
    Hold,
    Mute,
}

impl From<PartState> for f32 {
    fn from(state: PartState) -> f32 {
        f32::from(state as u8)
    }
}

impl Control {
    pub fn state_of(role: Role) -> Self {
        [Self::Drums, Self::Bass, Self::Chords, Self::Lead][role as usize]
    }

    pub fn channel_of(role: Role) -> Self {
        [Self::DrumsChannel, Self::BassChannel, Self::ChordsChannel, Self::LeadChannel][role as usize]
    }

    /// Drums are never transposed.
    pub fn octave_of(role: Role) -> Option<Self> {
        [None, Some(Self::BassOctave), Some(Self::ChordsOctave), Some(Self::LeadOctave)][role as usize]
    }
}

impl Controls {
    pub fn part_state(&self, role: Role) -> PartState {
        [PartState::Play, PartState::Hold, PartState::Mute][(self[Control::state_of(role)] as usize).min(2)]
    }

    /// The channel that the musician has given to a part, or else to all, counted from 0.
    pub fn channel(&self, role: Role) -> Option<u8> {
        [Control::channel_of(role), Control::Channel]
            .into_iter()
            .find_map(|own| (self[own] as u8).checked_sub(1))
    }

    /// The one part that Send is on, unless it is on all.
    pub fn sent_part(&self) -> Option<Role> {
        Role::ALL.get((self[Control::Send] as usize).checked_sub(1)?).copied()
    }

    pub fn sending(self, role: Role) -> Self {
        self.with(Control::Send, 1.0 + f32::from(role as u8))
    }
}
