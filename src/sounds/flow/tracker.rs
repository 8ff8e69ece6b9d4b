//! From a stream to a name that is held, and a place that glides.

use crate::hearing::{Flow, Onset, Onsets, Response, Texture};
use crate::sounds::scores::{ROOM_DB, velocity};
use crate::sounds::{Heard, Label, Listening, SoundMap};

/// A flow must stand this far above the gate for hits, since room noise is a flow too.
const GATE_MARGIN_DB: f32 = 12.0;
/// Weaker onsets in a flow are bow noise and vibrato, and begin no new note.
const NEW_NOTE_DB: f32 = 3.0;
/// Another name takes over once it has led the held one by this many frames, of 12.5 ms.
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

    /// Call before each block. Says whether the map needs flow.
    pub fn prepare(&mut self, map: Option<&SoundMap>) -> bool {
        let is_needed = map.and_then(SoundMap::flow).is_some();
        if is_needed && !self.state.is_running {
            self.flow.reset();
        }
        self.state.is_running = is_needed;
        is_needed
    }

    /// The level at which a flow begins.
    pub fn gate_db(map: Option<&SoundMap>, hit_gate_db: f32) -> f32 {
        // Sensitivity moves what a map takes for the room as it moves the gate.
        let room_db = map.map_or(f32::MIN, |map| map.span_db(Response::default())[0] - ROOM_DB);
        hit_gate_db + GATE_MARGIN_DB.max(room_db - Onsets::gate_db(Listening::default().sensitivity))
    }

    pub fn hear(&mut self, samples: &[f32], gate_db: f32) {
        self.state.has_new_frame |= self.flow.hear(samples, gate_db);
    }

    pub fn begin(&mut self, onset: Onset) {
        if onset.strength_db > NEW_NOTE_DB {
            self.flow.begin_note();
        }
    }

    /// The texture of a frame that has just ended, unless it was silent. Each is given once.
    pub fn new_texture(&mut self) -> Option<&Texture> {
        self.flow.texture().filter(|_| std::mem::take(&mut self.state.has_new_frame))
    }

    /// Call once a frame of the filter bank.
    pub fn follow(&mut self, map: Option<&SoundMap>, send: &mut impl FnMut(Heard)) {
        let (state, flow) = (&mut self.state, map.and_then(SoundMap::flow));
        if (flow.is_none() || self.flow.texture().is_none()) && state.held.take().is_some() {
            send(Heard::Silence);
        }
        if !std::mem::take(&mut state.has_new_frame) {
            return;
        }
        let (is_hum, response) = (self.flow.was_hum(), Response::default());
        let (Some(texture), Some(map), Some(flow)) = (self.flow.texture(), map, flow) else { return };
        let naming = flow.name(texture, response);
        let velocity = velocity(naming.level_db, map.levels_db(naming.vote.sound, response));
        let blend = map.blend(&naming.vote, response, flow.classifier.distances(texture)).filter(|_| !is_hum);
        let label = naming.label(velocity, blend);
        let sound = label.sound.filter(|_| !is_hum);
        let held = state.held.get_or_insert(Held { sound, lead_frames: 0, place: label.place });
        // The room, heard between notes, is unknown and softer than all that was taught.
        let place = if is_hum || sound.is_none() && velocity == 1 { held.place } else { label.place };
        held.follow(sound, place, map.sounds().len());
        let confidence = if held.sound == sound { label.confidence } else { 0.0 };
        send(Heard::Flow(Label { sound: held.sound, confidence, place: held.place, ..label }));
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
