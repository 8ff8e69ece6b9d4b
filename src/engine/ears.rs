//! Hears the audio: its sounds always, and its tones while chords are followed from it.

use super::output::Outlet;
use super::player::Player;
use super::remote::Shared;
use super::{Flash, Program};
use crate::controls::{Control, KeyMode};
use crate::hearing::Chroma;
use crate::sounds::{Heard, Listen, Listener, Listening};

pub(super) struct Ears {
    listener: Listener,
    chroma: Chroma,
    /// The kind of example that a lesson wants.
    pub teaching: Option<Listen>,
}

impl Ears {
    pub fn new(sample_rate: f32) -> Self {
        Self { listener: Listener::new(sample_rate), chroma: Chroma::new(sample_rate), teaching: None }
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
        let listening = Listening {
            response: controls.response(),
            sensitivity: controls[Control::Sensitivity],
            teaching: self.teaching,
        };
        if controls.key_mode() == KeyMode::FollowAudio {
            self.chroma.hear(audio, |_, chroma| player.following.hear(chroma));
        }
        self.listener.hear(audio, program.preset().sounds.as_deref(), &listening, |offset, heard| {
            match heard {
                Heard::Example(example) => shared.examples.offer(|| *example),
                Heard::Hit { sound, place, velocity, .. } => {
                    shared.flashes.offer(|| Flash { sound, place, velocity })
                }
                _ => {}
            }
            player.hear(now + offset as u64, &heard, program, outlet);
        });
    }
}
