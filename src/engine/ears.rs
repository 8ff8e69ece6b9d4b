//! Hears the audio: its sounds always, and its tones while chords are followed from it.

use super::output::Outlet;
use super::player::Player;
use super::remote::{Overheard, Shared};
use super::{Flash, Frame, Program};
use crate::controls::{Control, KeyMode};
use crate::hearing::Chroma;
use crate::sounds::{Heard, Label, Listener, Listening};

pub(super) struct Ears {
    listener: Listener,
    chroma: Chroma,
    /// The stretch that is being gathered for a lesson.
    overheard: Overheard,
}

impl Ears {
    pub fn new(sample_rate: f32) -> Self {
        let overheard =
            Overheard { samples: Default::default(), sample_rate, listening: Listening::default() };
        Self { listener: Listener::new(sample_rate), chroma: Chroma::new(sample_rate), overheard }
    }

    pub fn reset(&mut self) {
        self.listener.reset();
        self.chroma.reset();
    }

    /// Hears a stretch that begins `now`, and in which nothing else is due.
    pub fn hear(
        &mut self,
        now: u64,
        audio: &[f32],
        player: &mut Player,
        program: &Program,
        shared: &Shared,
        outlet: &mut Outlet,
    ) {
        if std::mem::take(&mut player.rewound) {
            self.chroma.reset();
            self.listener.forget_character();
        }
        let controls = player.controls();
        let listening =
            Listening { response: controls.response(), sensitivity: controls[Control::Sensitivity] };
        if controls.key_mode() == KeyMode::FollowAudio {
            self.chroma.hear(audio, |_, chroma, layers| player.following.hear(chroma, layers));
        }
        self.listener.hear_accents(player.player_clock.leads);
        self.listener.hear(audio, program.preset().sounds.as_deref(), &listening, |offset, heard| {
            if let Heard::Hit { label: Label { sound, place, velocity, .. }, .. } = heard {
                shared.flashes.offer(|| Flash { sound, place, velocity });
            }
            player.hear(now + offset as u64, &heard, program, outlet);
        });
        self.pass_on(audio, listening, shared);
    }

    /// Takes the preview of the block that has just been heard.
    pub fn played(&mut self, preview: &[Frame]) {
        self.listener.played(preview.iter().map(|[left, right]| 0.5 * (left + right)));
    }

    fn pass_on(&mut self, audio: &[f32], listening: Listening, shared: &Shared) {
        let Some(outbox) = shared.overheard() else { return self.overheard.samples.clear() };
        self.overheard.listening = listening;
        for &sample in audio {
            self.overheard.samples.push(sample);
            if self.overheard.samples.is_full() {
                outbox.offer(|| self.overheard.clone());
                self.overheard.samples.clear();
            }
        }
    }
}
