//! Sends what was heard: a note for the label, and CCs for its place, confidence and blend.

use super::held::{HeldNote, Holder, Port};
use super::outlet::Outlet;
use crate::controls::{Control, Controls};
use crate::engine::time::{Clock, Time};
use crate::music::Message;
use crate::sounds::{Heard, Label, SoundMap};

/// Long enough for a gated sampler to sound.
const HIT_SECONDS: f64 = 0.1;
/// Keeps five CCs well within what a MIDI cable carries, and is shorter than the fastest roll.
const CC_GAP_SECONDS: f64 = 0.02;
const CCS: [Control; 5] =
    [Control::XCc, Control::YCc, Control::DepthCc, Control::ConfidenceCc, Control::BlendCc];

#[derive(Default)]
pub(crate) struct Labels {
    wanted: [Option<u8>; CCS.len()],
    sent: [Option<Message>; CCS.len()],
    next_cc_sample: u64,
}

impl Labels {
    pub fn send(
        &mut self,
        now: u64,
        heard: &Heard,
        map: &SoundMap,
        clock: &Clock,
        controls: &Controls,
        outlet: &mut Outlet,
    ) {
        let time = clock.time_at(now);
        let is_flow = |note: &HeldNote| note.holder == Holder::Flow;
        let (Heard::Hit { label, .. } | Heard::Flow(label)) = *heard else {
            if matches!(heard, Heard::Silence) {
                outlet.release(time, is_flow);
            }
            return self.send_ccs(time, clock, controls, outlet);
        };

        let Label { sound, confidence, velocity, place: [x, y, depth], blend, .. } = label;
        let sound = sound.and_then(|index| map.sounds().get(index));
        if !sound.is_some_and(|sound| sound.ignore) {
            let depth = Some(depth).filter(|_| map.lattice().depth() > 1);
            // A stroke has the place of its plainest drum.
            let own = [Some(x), Some(y), depth, Some(confidence)].map(|share| heard.main_label().and(share));
            for (wanted, share) in self.wanted.iter_mut().zip(own.into_iter().chain([blend])) {
                *wanted = share.map(|share| (share.clamp(0.0, 1.0) * 127.0).round() as u8).or(*wanted);
            }
            if blend.is_some() && matches!(heard, Heard::Hit { .. }) {
                self.next_cc_sample = now;
            }
            // Ahead of the note, so that a synth hears where the sound is as it starts.
            self.send_ccs(time, clock, controls, outlet);
        }

        let key = sound.filter(|sound| !sound.ignore).map(|sound| (sound.channel, sound.note));
        outlet.release(time, |note| is_flow(note) && Some((note.channel, note.pitch)) != key);
        let Some((channel, pitch)) = key else { return };
        if let Heard::Hit { samples_since_onset, .. } = *heard {
            let holder = Holder::Hit { until_sample: now + clock.samples_in(HIT_SECONDS) };
            // Only the tape goes by this beat, and it keeps a hit where it was played.
            let beat = clock.beat_at(now.saturating_sub(samples_since_onset.into()));
            outlet.start(
                Time { sample: now, beat },
                HeldNote { port: Port::LABELS, channel, pitch, holder },
                velocity,
            );
        } else if !outlet.held().any(is_flow) {
            outlet.start(
                time,
                HeldNote { port: Port::LABELS, channel, pitch, holder: Holder::Flow },
                velocity,
            );
        }
    }

    fn send_ccs(&mut self, time: Time, clock: &Clock, controls: &Controls, outlet: &mut Outlet) {
        if time.sample < self.next_cc_sample {
            return;
        }
        let channel = (controls[Control::Channel] as u8).saturating_sub(1);
        for ((control, wanted), sent) in CCS.iter().zip(&mut self.wanted).zip(&mut self.sent) {
            let number = controls[*control] as u8;
            let Some(value) = wanted.take().filter(|_| number > 0) else { continue };
            let message = Message::Cc { channel, number, value };
            if sent.replace(message) != Some(message) {
                outlet.send(time, Port::LABELS, message);
                self.next_cc_sample = time.sample + clock.samples_in(CC_GAP_SECONDS);
            }
        }
    }
}
