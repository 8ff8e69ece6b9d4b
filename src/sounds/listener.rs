//! Audio in, named sounds out.

use super::flow::FlowTracker;
use super::hits::HitTracker;
use super::{Heard, Listen, Listening, SoundMap};
use crate::hearing::{Character, FilterBank, Onsets};

/// Runs on the audio thread, and allocates only in [`Listener::new`].
pub struct Listener {
    bank: FilterBank,
    onsets: Onsets,
    hits: HitTracker,
    flow: FlowTracker,
    character: Character,
}

impl Listener {
    pub fn new(sample_rate: f32) -> Self {
        let sample_rate = if sample_rate > 4000.0 { sample_rate.min(768_000.0) } else { 4000.0 };
        Self {
            bank: FilterBank::new(sample_rate),
            onsets: Onsets::default(),
            hits: HitTracker::default(),
            flow: FlowTracker::new(sample_rate),
            character: Character::default(),
        }
    }

    /// Forgets all that it has heard, and sends nothing about it.
    pub fn reset(&mut self) {
        self.bank.reset();
        self.onsets.reset();
        self.hits = HitTracker::default();
        self.flow.reset();
        self.forget_character();
    }

    /// Starts the smoothed brightness, busyness and loudness afresh. Hits and flows go on as they were.
    pub fn forget_character(&mut self) {
        self.character = Character::default();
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
        let gate_db = Onsets::gate_db(sensitivity);
        let flow_map = map.and_then(SoundMap::flow);
        let flow_gate_db = self.flow.prepare(flow_map, listening.teaching, gate_db);
        let mut done = 0;
        while done < mono.len() {
            let (taken, frame_is_complete) = self.bank.take(&mono[done..]);
            if let Some(flow_gate_db) = flow_gate_db {
                self.flow.hear(&mono[done..][..taken], flow_gate_db);
            }
            done += taken;
            if !frame_is_complete {
                break;
            }
            let send = &mut |event: Heard| heard(done - 1, event);
            if let Some(onset) = self.onsets.follow(&self.bank, sensitivity) {
                self.hits.begin(onset);
                self.flow.begin(onset);
                self.character.count_hit();
            }
            // A hit that is being overtaken is not worth sending.
            if !self.onsets.is_placing() {
                self.follow_hits(map, listening, send);
            }
            self.flow.follow(flow_map, listening.teaching, send);
            if self.character.follow(self.bank.powers(), gate_db) {
                let Character { brightness, busyness, loudness, level_db, .. } = self.character;
                let threshold_db = flow_gate_db.unwrap_or(gate_db);
                send(Heard::Character { brightness, busyness, loudness, level_db, threshold_db });
            }
        }
    }

    fn follow_hits(&mut self, map: Option<&SoundMap>, listening: &Listening, send: &mut impl FnMut(Heard)) {
        if let Some(onset) = self.hits.due_for_naming(&self.bank, listening.response)
            && map.is_none_or(|map| map.listen() == Listen::Hits)
            && let Some(hit) =
                self.hits.name(onset, &self.bank, map.and_then(SoundMap::hits), listening.response)
        {
            send(hit);
        }
        if let Some(onset) = self.hits.due_for_teaching(&self.bank)
            && listening.teaching == Some(Listen::Hits)
        {
            send(Heard::Example(&HitTracker::example(onset, &self.bank)));
        }
    }
}
