//! Audio in, named sounds out.

use super::flow::FlowTracker;
use super::hits::{Hearing, HitTracker};
use super::{Heard, Listening, SoundMap};
use crate::hearing::{Accents, Bands, Character, Echo, FilterBank, Onsets, decibels, sum};

/// Runs on the audio thread, and allocates only in [`Listener::new`].
pub struct Listener {
    bank: FilterBank,
    onsets: Onsets,
    hits: HitTracker,
    flow: FlowTracker,
    character: Character,
    echo: Echo,
    /// While the beat is followed.
    accents: Option<Accents>,
}

impl Listener {
    pub fn new(sample_rate: f32) -> Self {
        let sample_rate = FilterBank::usable_rate(sample_rate);
        Self {
            bank: FilterBank::new(sample_rate),
            onsets: Onsets::default(),
            hits: HitTracker::default(),
            flow: FlowTracker::new(sample_rate),
            character: Character::default(),
            echo: Echo::new(sample_rate),
            accents: None,
        }
    }

    /// Forgets all that it has heard, and sends nothing about it.
    pub fn reset(&mut self) {
        self.bank.reset();
        self.echo.reset();
        self.onsets.reset();
        self.hits = HitTracker::default();
        self.flow.reset();
        self.accents = None;
        self.forget_character();
    }

    /// Forgets how bright, busy and loud the playing has been. Hits and flows go on as they were.
    pub fn forget_character(&mut self) {
        self.character = Character::default();
        self.hits.labeller.forget_levels();
    }

    /// Says whether to tell of accents from now on.
    pub fn hear_accents(&mut self, is_wanted: bool) {
        if is_wanted != self.accents.is_some() {
            self.accents = is_wanted.then(Accents::default);
        }
    }

    /// Takes what was sent to the loudspeakers during the samples that it heard last, so as not to be
    /// taken in by its echo.
    pub fn played(&mut self, mono: impl ExactSizeIterator<Item = f32>) {
        self.echo.played(mono);
    }

    /// Calls `heard` for each event in order, with the sample of `mono` at which it goes out.
    pub fn hear(
        &mut self,
        mono: &[f32],
        map: Option<&SoundMap>,
        listening: &Listening,
        mut heard: impl FnMut(usize, Heard),
    ) {
        let is_flow = self.flow.prepare(map);
        let gate_db = Onsets::gate_db(listening.sensitivity());
        let own_gate_db = if is_flow { FlowTracker::gate_db(map, gate_db) } else { gate_db };
        let mut done = 0;
        while done < mono.len() {
            let bleed = self.bleed(map);
            let bleed_db = bleed.map_or(f32::MIN, |bleed| decibels(sum(&bleed)));
            let threshold_db = own_gate_db.max(bleed_db);
            let (taken, frame_is_complete) = self.bank.take(&mono[done..]);
            self.echo.heard(&mono[done..][..taken], self.bank.powers());
            if is_flow {
                self.flow.hear(&mono[done..][..taken], threshold_db);
            }
            done += taken;
            if !frame_is_complete {
                break;
            }
            let send = &mut |event: Heard| heard(done - 1, event);
            if let Some(onset) = self.onsets.follow(&self.bank, listening.sensitivity()) {
                self.hits.begin(onset);
                self.flow.begin(onset);
            }
            let hearing =
                Hearing { bank: &self.bank, onsets: &self.onsets, map, listening, bleed: bleed.as_ref() };
            self.character.count_hits(self.hits.follow(&hearing, send));
            self.flow.follow(map, send);
            if let Some(accents) = &mut self.accents
                && let Some(accent) = accents.follow(self.bank.powers(), gate_db, bleed.as_ref())
            {
                send(Heard::Accent(accent));
            }
            if self.character.follow(self.bank.powers(), gate_db.max(bleed_db)) {
                let Character { brightness, busyness, loudness, level_db, .. } = self.character;
                send(Heard::Character { brightness, busyness, loudness, level_db, threshold_db });
            }
        }
    }

    /// The most that the band and the preview may bring to each band, if anything is known of either.
    fn bleed(&self, map: Option<&SoundMap>) -> Option<Bands> {
        let both = [self.echo.ceiling(), map.and_then(SoundMap::bleed).copied()].into_iter().flatten();
        both.reduce(|echo, checked| std::array::from_fn(|band| echo[band] + checked[band]))
    }
}
