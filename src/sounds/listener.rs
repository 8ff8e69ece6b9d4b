//! Audio in, named sounds out.

use super::example::Moment;
use super::map::Naming;
use super::{Example, Listen, Response, SoundMap};
use crate::hearing::{Character, FilterBank, Flow, Hit, Onset, Onsets};

/// A flow must stand this far above the gate for hits, since room noise is a flow too.
const FLOW_GATE_DB: f32 = 12.0;
/// Weaker onsets in a flow are bow noise and vibrato, and begin no new note.
const NEW_NOTE_DB: f32 = 3.0;
/// Flow frames, of 12.5 ms, between examples. Closer ones would be copies of each other.
const EXAMPLE_EVERY: u32 = 6;
/// Another name takes over once it has led the held one by this many frames.
const HYSTERESIS: u32 = 6;
/// The share of the way to its new place that a flow moves in a frame.
const GLIDE: f32 = 0.25;

/// The player's settings. None needs retraining.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Listening {
    pub response: Response,
    /// From 0 to 1.
    pub sensitivity: f32,
    /// The kind of [`Heard::Example`] to give, if any.
    pub teaching: Option<Listen>,
}

impl Default for Listening {
    fn default() -> Self {
        Self { response: Response::default(), sensitivity: 0.5, teaching: None }
    }
}

/// `sound` indexes [`SoundMap::sounds`], Ignore sounds included, and is `None` for the unknown.
/// Places and confidences run from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Heard<'a> {
    /// With a map of hits, or with none.
    Hit {
        sound: Option<usize>,
        confidence: f32,
        velocity: u8,
        node: usize,
        place: [f32; 3],
        samples_since_onset: u32,
    },
    /// Every 12.5 ms while it sounds, with a flow map.
    Flow {
        sound: Option<usize>,
        confidence: f32,
        velocity: u8,
        node: usize,
        place: [f32; 3],
    },
    /// Once, when a flow ends or its map goes.
    Silence,
    /// Every 12 ms, with any map or none. The first three are smooth and run from 0 to 1.
    Character {
        brightness: f32,
        busyness: f32,
        loudness: f32,
        level_db: f32,
        threshold_db: f32,
    },
    Example(&'a Example),
}

/// Runs on the audio thread, and allocates only in [`Listener::new`].
pub struct Listener {
    bank: FilterBank,
    onsets: Onsets,
    flow: Flow,
    state: State,
}

#[derive(Default)]
struct State {
    character: Character,
    unnamed: Option<Onset>,
    untaught: Option<Onset>,
    /// The last hit's sound, and the frame until which it is not sent again.
    stroke: Option<(usize, u64)>,
    flow_is_running: bool,
    /// One of the flow's frames ended within the bank's.
    flow_is_new: bool,
    /// Flow frames since the last example.
    flow_frames: u32,
    held: Option<Held>,
}

/// The flow that is sounding.
struct Held {
    sound: Option<usize>,
    /// The frames by which other names lead it.
    lead: u32,
    place: [f32; 3],
}

impl Listener {
    pub fn new(sample_rate: f32) -> Self {
        let sample_rate = if sample_rate > 4000.0 { sample_rate.min(768_000.0) } else { 4000.0 };
        let (bank, flow) = (FilterBank::new(sample_rate), Flow::new(sample_rate));
        Self { bank, onsets: Onsets::default(), flow, state: State::default() }
    }

    /// Forgets all that it has heard, and sends nothing about it.
    pub fn reset(&mut self) {
        self.bank.reset();
        self.onsets.reset();
        self.state = State::default();
    }

    /// Calls `heard` for each event in order, with the sample of `mono` at which it goes out.
    pub fn hear(
        &mut self,
        mono: &[f32],
        map: Option<&SoundMap>,
        listening: &Listening,
        mut heard: impl FnMut(usize, Heard),
    ) {
        let sensitivity = if listening.sensitivity > 0.0 { listening.sensitivity.min(1.0) } else { 0.0 };
        let flow_map = map.filter(|map| map.listen() == Listen::Flow);
        let wants_flow = flow_map.is_some() || listening.teaching == Some(Listen::Flow);
        if wants_flow && !self.state.flow_is_running {
            self.flow.reset();
        }
        self.state.flow_is_running = wants_flow;
        let gate_db = Onsets::gate_db(sensitivity);
        // Sensitivity moves what a map takes for the room as it moves the gate.
        let room_db = flow_map.filter(|_| listening.teaching.is_none()).map_or(f32::MIN, SoundMap::room_db);
        let over_gate_db = room_db - Onsets::gate_db(Listening::default().sensitivity);
        let flow_gate_db = gate_db + FLOW_GATE_DB.max(over_gate_db);
        let mut done = 0;
        while done < mono.len() {
            let (taken, frame_is_complete) = self.bank.take(&mono[done..]);
            self.state.flow_is_new |= wants_flow && self.flow.hear(&mono[done..][..taken], flow_gate_db);
            done += taken;
            if !frame_is_complete {
                break;
            }
            let send = &mut |event: Heard| heard(done - 1, event);
            if let Some(onset) = self.onsets.follow(&self.bank, sensitivity) {
                (self.state.unnamed, self.state.untaught) = (Some(onset), Some(onset));
                self.state.character.count_hit();
                if onset.strength_db > NEW_NOTE_DB {
                    self.flow.begin_note();
                }
            }
            self.follow_hit(map, listening, send);
            self.follow_flow(flow_map, listening, send);
            if self.state.character.follow(self.bank.powers(), gate_db) {
                let Character { brightness, busyness, loudness, level_db, .. } = self.state.character;
                let threshold_db = if wants_flow { flow_gate_db } else { gate_db };
                send(Heard::Character { brightness, busyness, loudness, level_db, threshold_db });
            }
        }
    }

    fn follow_hit(&mut self, map: Option<&SoundMap>, listening: &Listening, send: &mut impl FnMut(Heard)) {
        let (powers, response) = (self.bank.powers(), listening.response);
        // A hit that is being overtaken is not worth sending.
        let is_heard = |onset: &Onset, response: Response| {
            powers.frames() >= onset.frame + response.frames() as u64 && !self.onsets.is_placing()
        };
        if let Some(onset) = self.state.unnamed.take_if(|onset| is_heard(onset, response))
            && map.is_none_or(|map| map.listen() == Listen::Hits)
        {
            let hit = Moment::Hit(Hit::at(onset, powers));
            let Naming { sound, confidence, velocity, node, place } = match map {
                Some(map) => map.name(&hit, response),
                None => Naming::without_map(hit.level_db(response)),
            };
            let samples_since_onset =
                (powers.frames() - onset.frame) as u32 * self.bank.frame_length() as u32 - 1;
            let is_same_stroke =
                |(named, end): (usize, u64)| onset.frame < end && sound.is_none_or(|sound| sound == named);
            if !self.state.stroke.is_some_and(is_same_stroke) {
                self.state.stroke =
                    map.zip(sound).map(|(map, sound)| (sound, onset.frame + map.stroke_frames(sound)));
                send(Heard::Hit { sound, confidence, velocity, node, place, samples_since_onset });
            }
        }
        if let Some(onset) = self.state.untaught.take_if(|onset| is_heard(onset, Response::Ms25))
            && listening.teaching == Some(Listen::Hits)
        {
            send(Heard::Example(&Example::of(&Moment::Hit(Hit::at(onset, powers)))));
        }
    }

    fn follow_flow(&mut self, map: Option<&SoundMap>, listening: &Listening, send: &mut impl FnMut(Heard)) {
        if (map.is_none() || self.flow.texture().is_none()) && self.state.held.take().is_some() {
            send(Heard::Silence);
        }
        let is_new = std::mem::take(&mut self.state.flow_is_new);
        let is_hum = is_new && self.flow.was_hum();
        let Some(texture) = self.flow.texture().filter(|_| is_new).copied().map(Moment::Flow) else { return };
        if let Some(map) = map {
            let Naming { sound, confidence, velocity, node, place } = map.name(&texture, listening.response);
            let sound = sound.filter(|_| !is_hum);
            let held = self.state.held.get_or_insert(Held { sound, lead: 0, place });
            // The room, heard between notes, is unknown and softer than all that was taught.
            let place = if is_hum || sound.is_none() && velocity == 1 { held.place } else { place };
            held.follow(sound, place, map.sounds().len());
            let confidence = if held.sound == sound { confidence } else { 0.0 };
            send(Heard::Flow { sound: held.sound, confidence, velocity, node, place: held.place });
        }
        self.state.flow_frames = (self.state.flow_frames + 1) % EXAMPLE_EVERY;
        if listening.teaching == Some(Listen::Flow) && self.state.flow_frames == 1 {
            send(Heard::Example(&Example::of(&texture)));
        }
    }
}

impl Held {
    fn follow(&mut self, sound: Option<usize>, place: [f32; 3], sound_count: usize) {
        self.place.iter_mut().zip(place).for_each(|(axis, target)| *axis += GLIDE * (target - *axis) + 1e-20);
        self.lead = if sound == self.sound { self.lead.saturating_sub(1) } else { self.lead + 1 };
        // A new map may have fewer sounds.
        if self.lead >= HYSTERESIS || self.sound.is_some_and(|held| held >= sound_count) {
            (self.sound, self.lead) = (sound, 0);
        }
    }
}
