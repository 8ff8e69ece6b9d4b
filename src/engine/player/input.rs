//! Routes what is received and what is heard.

use super::Player;

use crate::controls::PartState;
use crate::engine::Program;
use crate::engine::output::Outlet;
use crate::engine::panel::Mover;
use crate::engine::time::Motion;
use crate::music::{DRUM_CHANNEL, Message, Role};
use crate::sounds::Heard;

impl Player {
    pub fn receive(&mut self, now: u64, message: Message, program: &Program, outlet: &mut Outlet) {
        let mover = if self.is_rolling() { Mover::Song } else { Mover::Hand };
        // The lowest notes of a bass are among the scene notes.
        let plays_bass =
            self.controls().is_duet() && self.controls().part_state(Role::Bass) == PartState::Mute;
        match message {
            Message::NoteOn { .. } if self.recording.is_on => {
                // With nothing to play along to, the first note is the downbeat.
                if !self.recording.has_notes && self.clock.motion == Motion::Stopped {
                    self.jump(now, self.clock.origin_for(self.clock.metre), outlet);
                }
            }
            Message::NoteOn { channel, pitch, .. }
                if channel != DRUM_CHANNEL
                    && !plays_bass
                    && !self.following.plays_low_bass(channel, &self.panel.controls)
                    && self.panel.follow_scene_note(pitch, mover, program.preset()) => {}
            Message::NoteOn { .. } => {
                self.player_clock.receive(message);
                self.steering.matching.receive(now, message);
                self.following.receive(now, message, &self.panel.controls);
            }
            Message::Cc { number, value, .. } if number < Message::FIRST_MODE_CC => {
                self.seen.last_cc = number;
                self.seen.ccs_received = self.seen.ccs_received.wrapping_add(1);
                let was_panicked = self.panel.panicked;
                if let Some(control) = self.panel.follow_cc(number, value, program.preset()) {
                    self.band.note_touch(control);
                }
                self.follow_buttons(was_panicked, outlet);
                self.following.receive(now, message, &self.panel.controls);
            }
            _ => self.following.receive(now, message, &self.panel.controls),
        }
        let role = program.preset().motifs.as_ref().and_then(|map| map.lone_role()).unwrap_or(Role::Chords);
        self.recording.receive(self.clock.time_at(now), message, role, outlet);
    }

    pub fn hear(&mut self, now: u64, heard: &Heard, program: &Program, outlet: &mut Outlet) {
        if let Heard::Accent(accent) = heard {
            return self.player_clock.hear(now, accent, self.clock.metre, &self.panel.controls);
        }
        self.steering.hear(now, heard, program);
        self.seen.input.hear(heard);
        if let Some(map) = program.preset().sounds.as_deref().filter(|_| self.sends_labels(program)) {
            self.labels.send(now, heard, map, &self.clock, &self.panel.controls, outlet);
        }
    }
}
