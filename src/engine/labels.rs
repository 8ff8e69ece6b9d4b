//! Sends what was heard: a note for the label, and CCs for its place and confidence.

use super::clock::Clock;
use super::held::{HeldNote, HeldNotes, Holder};
use super::outlet::Outlet;
use crate::controls::{Control, Controls};
use crate::music::Message;
use crate::sounds::{Heard, SoundMap};

/// Long enough for a gated sampler to sound.
const HIT_SECONDS: f64 = 0.1;
/// Keeps four CCs well within what a MIDI cable carries, and is shorter than the fastest roll.
const CC_GAP_SECONDS: f64 = 0.02;
const CCS: [Control; 4] = [Control::XCc, Control::YCc, Control::DepthCc, Control::ConfidenceCc];

#[derive(Default)]
pub(super) struct Labels {
    wanted: [Option<u8>; CCS.len()],
    sent: [Option<Message>; CCS.len()],
    next_cc_sample: u64,
}

/// When, and with what, labels go out.
pub(super) struct Scope<'a> {
    pub now: u64,
    pub clock: &'a Clock,
    pub controls: &'a Controls,
    pub map: &'a SoundMap,
}

impl Labels {
    pub fn send(&mut self, heard: &Heard, scope: &Scope, held: &mut HeldNotes, outlet: &mut Outlet) {
        let is_flow = |note: &HeldNote| note.holder == Holder::Flow;
        let (Heard::Hit { sound, confidence, velocity, place: [x, y, depth], .. }
        | Heard::Flow { sound, confidence, velocity, place: [x, y, depth], .. }) = *heard
        else {
            if matches!(heard, Heard::Silence) {
                held.release(outlet, is_flow);
            }
            return self.send_ccs(scope, outlet);
        };

        let sound = sound.and_then(|index| scope.map.sounds().get(index));
        if !sound.is_some_and(|sound| sound.ignore) {
            let depth = Some(depth).filter(|_| scope.map.lattice().depth() > 1);
            self.wanted = [Some(x), Some(y), depth, Some(confidence)]
                .map(|share| share.map(|share| (share.clamp(0.0, 1.0) * 127.0).round() as u8));
            // Ahead of the note, so that a synth hears where the sound is as it starts.
            self.send_ccs(scope, outlet);
        }

        let key = sound.filter(|sound| !sound.ignore).map(|sound| (sound.channel, sound.note));
        held.release(outlet, |note| is_flow(note) && Some((note.channel, note.pitch)) != key);
        let Some((channel, pitch)) = key else { return };
        if let Heard::Hit { samples_since_onset, .. } = *heard {
            let holder = Holder::Hit { until_sample: scope.now + scope.clock.samples_in(HIT_SECONDS) };
            // Only the tape goes by this beat, and it keeps a hit where it was played.
            outlet.beat = scope.clock.beat_at(scope.now.saturating_sub(samples_since_onset.into()));
            held.start(HeldNote { channel, pitch, holder }, velocity, outlet);
        } else if !held.any(is_flow) {
            held.start(HeldNote { channel, pitch, holder: Holder::Flow }, velocity, outlet);
        }
    }

    fn send_ccs(&mut self, scope: &Scope, outlet: &mut Outlet) {
        if scope.now < self.next_cc_sample {
            return;
        }
        let channel = (scope.controls[Control::Channel] as u8).saturating_sub(1);
        for ((control, wanted), sent) in CCS.iter().zip(&mut self.wanted).zip(&mut self.sent) {
            let number = scope.controls[*control] as u8;
            let Some(value) = wanted.take().filter(|_| number > 0) else { continue };
            let message = Message::Cc { channel, number, value };
            if sent.replace(message) != Some(message) {
                outlet.send(message);
                self.next_cc_sample = scope.now + scope.clock.samples_in(CC_GAP_SECONDS);
            }
        }
    }
}
