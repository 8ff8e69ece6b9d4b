//! Match: gathers the bar that the musician is playing, and has it matched at the bar line.

use arrayvec::ArrayVec;

use crate::controls::{Control, Controls, PartState};
use crate::engine::Program;
use crate::engine::time::Clock;
use crate::motifs::{Matcher, Profile, Strike};
use crate::music::{DRUM_CHANNEL, Kind, Message, Role, STEP_BEATS};
use crate::som::Place;
use crate::sounds::{Heard, Label};

/// More than a bar of anybody's playing.
const KEPT_NOTES: usize = 192;

#[derive(Clone, Copy)]
struct Played {
    sample: u64,
    kind: Kind,
    pitch: u8,
    velocity: u8,
}

/// Each input is kept apart, or a drum that has a trigger and a microphone would count twice, and the
/// attacks of a keyboard that is also heard would count as drums.
#[derive(Default)]
pub(crate) struct Matching {
    received: ArrayVec<Played, KEPT_NOTES>,
    heard: ArrayVec<Played, KEPT_NOTES>,
    matcher: Matcher,
    /// The sample and the beat of the last bar line.
    last_line: Option<(u64, f64)>,
}

fn keep(notes: &mut ArrayVec<Played, KEPT_NOTES>, note: Played) {
    if notes.is_full() {
        notes.remove(0);
    }
    notes.push(note);
}

impl Matching {
    pub fn receive(&mut self, now: u64, message: Message) {
        if let Message::NoteOn { channel, pitch, velocity } = message {
            let kind = Role::Lead.or_drums(channel).kind();
            keep(&mut self.received, Played { sample: now, kind, pitch, velocity });
        }
    }

    pub fn hear(&mut self, now: u64, heard: &Heard, program: &Program) {
        if let Heard::Hit { label: Label { sound: Some(sound), velocity, .. }, samples_since_onset, .. } =
            *heard
            && let Some(sound) = program.preset().sounds.as_ref().and_then(|map| map.sounds().get(sound))
            && !sound.ignore
            && sound.channel == DRUM_CHANNEL
        {
            let sample = now.saturating_sub(samples_since_onset.into());
            keep(&mut self.heard, Played { sample, kind: Kind::Drums, pitch: sound.note, velocity });
        }
    }

    /// Node numbers mean nothing on another map.
    pub fn forget_node(&mut self) {
        self.matcher = Matcher::default();
    }

    /// Call on each bar line. Returns the place that goes with the bar before it, if there is one.
    pub fn close_bar(
        &mut self,
        now: u64,
        beat: f64,
        clock: &Clock,
        controls: &Controls,
        program: &Program,
    ) -> Option<Place> {
        let last_line = self.last_line.replace((now, beat));
        let map = program.preset().motifs.as_ref().filter(|_| controls.is_on(Control::Match))?;
        let bar_beats = map.metre().beats_per_bar();
        // The tempo may have bent since the last line; before a start there was none.
        let bar_samples = match last_line.filter(|&(_, line)| beat - line == bar_beats) {
            Some((sample, _)) => (now - sample) as f64,
            None => bar_beats * clock.samples_per_beat(),
        };
        let strikes = |notes: &[Played], kind: Kind| -> ArrayVec<Strike, KEPT_NOTES> {
            let strike = |&Played { sample, pitch, velocity, .. }: &Played| Strike {
                beat: bar_beats * (1.0 - now.saturating_sub(sample) as f64 / bar_samples),
                pitch,
                velocity,
            };
            let in_bar = |strike: &Strike| (0.0..bar_beats).contains(&(strike.beat + STEP_BEATS / 2.0));
            notes.iter().filter(|note| note.kind == kind).map(strike).filter(in_bar).collect()
        };
        // The musician's own part is the one that is muted, if any is.
        let is_muted = |role: Role| controls.part_state(role) == PartState::Mute;
        let inputs =
            [(&self.received, Kind::Drums), (&self.received, Kind::Pitched), (&self.heard, Kind::Drums)];
        let (kind, strikes) = inputs
            .into_iter()
            .map(|(notes, kind)| (kind, strikes(notes, kind)))
            .filter(|(_, strikes)| !strikes.is_empty())
            .min_by_key(|&(kind, _)| (kind == Kind::Drums) != is_muted(Role::Drums))?;
        let roles = map.roles().iter().copied().filter(|role| role.kind() == kind);
        let any_is_muted = roles.clone().any(is_muted);
        let played = Profile::of(kind, map.metre().steps_per_bar(), &strikes);
        let node = self.matcher.hear(
            played,
            roles.filter(|&role| is_muted(role) || !any_is_muted),
            &program.bars,
        )?;
        Some(map.lattice().flat_place(node))
    }
}
