//! From a stream to a name that is held, and a place that glides.

use super::{FlowClassifier, FlowExample};
use crate::hearing::{Flow, Onset, Onsets};
use crate::sounds::classifier::{Naming, Scored};
use crate::sounds::{Example, Heard, Listen, Listening};

/// A flow must stand this far above the gate for hits, since room noise is a flow too.
const GATE_MARGIN_DB: f32 = 12.0;
/// Weaker onsets in a flow are bow noise and vibrato, and begin no new note.
const NEW_NOTE_DB: f32 = 3.0;
/// Flow frames, of 12.5 ms, between examples. Closer ones would be copies of each other.
const EXAMPLE_GAP_FRAMES: u32 = 6;
/// Another name takes over once it has led the held one by this many frames.
const HYSTERESIS_FRAMES: u32 = 6;
/// The share of the way to its new place that a flow moves in a frame.
const GLIDE_SHARE: f32 = 0.25;

pub struct FlowTracker {
    flow: Flow,
    state: State,
}

#[derive(Default)]
struct State {
    is_running: bool,
    /// One of the flow's frames has ended, and has not been named.
    has_new_frame: bool,
    frames_since_example: u32,
    held: Option<Held>,
}

/// The flow that is sounding.
struct Held {
    sound: Option<usize>,
    /// By how much other names lead it.
    lead_frames: u32,
    place: [f32; 3],
}

impl FlowTracker {
    pub fn new(sample_rate: f32) -> Self {
        Self { flow: Flow::new(sample_rate), state: State::default() }
    }

    pub fn reset(&mut self) {
        self.state = State::default();
    }

    /// Call before each block. Gives the level at which a flow begins, or `None` if neither the map nor
    /// teaching needs flow.
    pub fn prepare(
        &mut self,
        map: Option<&Scored<FlowClassifier>>,
        teaching: Option<Listen>,
        hit_gate_db: f32,
    ) -> Option<f32> {
        let is_needed = map.is_some() || teaching == Some(Listen::Flow);
        if is_needed && !self.state.is_running {
            self.flow.reset();
        }
        self.state.is_running = is_needed;
        // Sensitivity moves what a map takes for the room as it moves the gate.
        let room_db = map.filter(|_| teaching.is_none()).map_or(f32::MIN, Scored::room_db);
        let over_gate_db = room_db - Onsets::gate_db(Listening::default().sensitivity);
        is_needed.then_some(hit_gate_db + GATE_MARGIN_DB.max(over_gate_db))
    }

    pub fn hear(&mut self, samples: &[f32], gate_db: f32) {
        self.state.has_new_frame |= self.flow.hear(samples, gate_db);
    }

    pub fn begin(&mut self, onset: Onset) {
        if onset.strength_db > NEW_NOTE_DB {
            self.flow.begin_note();
        }
    }

    /// Call once a frame of the filter bank.
    pub fn follow(
        &mut self,
        map: Option<&Scored<FlowClassifier>>,
        teaching: Option<Listen>,
        send: &mut impl FnMut(Heard),
    ) {
        let state = &mut self.state;
        if (map.is_none() || self.flow.texture().is_none()) && state.held.take().is_some() {
            send(Heard::Silence);
        }
        if !std::mem::take(&mut state.has_new_frame) {
            return;
        }
        let is_hum = self.flow.was_hum();
        let Some(texture) = self.flow.texture() else { return };
        if let Some(map) = map {
            let Naming { sound, confidence, velocity, node, place } = map.name(texture);
            let sound = sound.filter(|_| !is_hum);
            let held = state.held.get_or_insert(Held { sound, lead_frames: 0, place });
            // The room, heard between notes, is unknown and softer than all that was taught.
            let place = if is_hum || sound.is_none() && velocity == 1 { held.place } else { place };
            held.follow(sound, place, map.classifier.nodes.centres.len());
            let confidence = if held.sound == sound { confidence } else { 0.0 };
            send(Heard::Flow { sound: held.sound, confidence, velocity, node, place: held.place });
        }
        state.frames_since_example = (state.frames_since_example + 1) % EXAMPLE_GAP_FRAMES;
        if teaching == Some(Listen::Flow) && state.frames_since_example == 1 {
            send(Heard::Example(&Example::Flow(FlowExample::of(texture))));
        }
    }
}

impl Held {
    fn follow(&mut self, sound: Option<usize>, place: [f32; 3], sound_count: usize) {
        self.place
            .iter_mut()
            .zip(place)
            .for_each(|(axis, target)| *axis += GLIDE_SHARE * (target - *axis) + 1e-20);
        self.lead_frames =
            if sound == self.sound { self.lead_frames.saturating_sub(1) } else { self.lead_frames + 1 };
        // A new map may have fewer sounds.
        if self.lead_frames >= HYSTERESIS_FRAMES || self.sound.is_some_and(|held| held >= sound_count) {
            self.sound = sound;
            self.lead_frames = 0;
        }
    }
}
