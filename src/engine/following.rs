//! The keys that are held and the chords that are heard, turned into what a motif's pitches become.

use arrayvec::ArrayVec;

use super::Program;
use super::band::Tuning;
use super::chord_log::ChordLog;
use super::time::{Clock, Motion, Step};
use crate::controls::{Control, Controls, KeyMode, ScaleChoice};
use crate::music::{DRUM_CHANNEL, Message, SUSTAIN_PEDAL};
use crate::preset::SCENES;
use crate::tonal::{Chord, Follower, Harmony, Key, Layers, Remembered, ScaleNet, Tones, Triad};

const MIDDLE_C: i16 = 60;
/// A bass that plays this near above the scene notes, and under the C below middle C, will go down among them.
const NEAR_SCENE_SEMITONES: usize = 5;
const LOW_BASS_BELOW: u8 = 48;
const TICK_SECONDS: f64 = 0.01;
/// Long enough for the follower to take the notes that are down as a whole chord.
const SETTLE_SECONDS: f32 = 0.03;
/// All Sound Off and All Notes Off.
const RELEASING_CCS: [u8; 2] = [Message::FIRST_MODE_CC, Message::ALL_NOTES_OFF_CC];

/// What the editor's circle of fifths shows.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Tonality {
    /// The key that motifs are moved to, before octaves and held keys.
    pub key: Option<Key>,
    /// The one that is followed or typed.
    pub chord: Option<Chord>,
    pub expected: Option<Triad>,
    /// The tones of the last bars, for [`Musact`](crate::tonal::Musact).
    pub tones: Tones,
    pub followed: ChordLog,
}

#[derive(Default)]
pub(super) struct Following {
    follower: Follower,
    log: ChordLog,
    /// The keys that transpose, the newest last.
    keys_down: ArrayVec<u8, 16>,
    next_tick: u64,
    last_note: Option<u64>,
    /// By channel: whether it has played a bass line down to the scene notes.
    plays_low_bass: [bool; 16],
    /// What a start or a seek goes back to.
    pub lasting: Option<Remembered>,
    /// Something was played since the transport last rolled.
    playing_alone: bool,
    /// The follower is as it was when `lasting` was taken from it, which is too slow to do in every block.
    is_remembered: bool,
}

fn scale_net(controls: &Controls) -> Option<ScaleNet> {
    match controls.scale_choice() {
        ScaleChoice::FillIn => Some(ScaleNet::Western),
        ScaleChoice::FillInRaga => Some(ScaleNet::Ragas),
        ScaleChoice::AsWritten | ScaleChoice::Named => None,
    }
}

/// Whether the MIDI input's job is chords rather than transposing.
fn midi_plays_chords(controls: &Controls) -> bool {
    match controls.key_mode() {
        KeyMode::Fixed => scale_net(controls).is_some(),
        KeyMode::FollowMidi => true,
        KeyMode::FollowAudio => false,
    }
}

impl Following {
    pub fn receive(&mut self, now: u64, message: Message, controls: &Controls) {
        self.is_remembered = false;
        match message {
            _ if message.channel() == DRUM_CHANNEL => {}
            Message::NoteOn { channel, pitch, .. } if midi_plays_chords(controls) => {
                let above_scenes = controls[Control::SceneNote] as usize + SCENES;
                let is_near = (above_scenes..above_scenes + NEAR_SCENE_SEMITONES).contains(&pitch.into());
                self.plays_low_bass[usize::from(channel & 0x0f)] |= is_near && pitch < LOW_BASS_BELOW;
                self.follower.note_on(pitch);
                self.last_note = Some(now);
                self.playing_alone = true;
                self.log.note_playing();
            }
            Message::NoteOn { pitch, .. } => {
                if self.keys_down.is_full() {
                    self.keys_down.remove(0);
                }
                self.keys_down.push(pitch);
            }
            Message::NoteOff { pitch, .. } => {
                self.follower.note_off(pitch);
                self.keys_down.retain(|down| *down != pitch);
            }
            Message::Cc { number, .. } if RELEASING_CCS.contains(&number) => self.release_keys(),
            Message::Cc { number: SUSTAIN_PEDAL, value, .. } => self.follower.pedal(value >= 64),
            _ => {}
        }
    }

    /// Whether a scene note on this channel is only the bottom of a bass line that is being followed.
    pub fn plays_low_bass(&self, channel: u8, controls: &Controls) -> bool {
        self.plays_low_bass[usize::from(channel & 0x0f)] && midi_plays_chords(controls)
    }

    pub fn release_keys(&mut self) {
        self.is_remembered = false;
        self.follower.release_all();
        self.keys_down.clear();
    }

    pub fn hear(&mut self, chroma: &Tones, layers: &Layers) {
        self.is_remembered = false;
        let before = self.follower.chord();
        self.follower.hear(chroma, layers);
        self.playing_alone |= self.follower.chord() != before;
    }

    /// Call after each block. What is played while the transport is stopped lasts.
    pub fn remember(&mut self, rolling: bool) {
        self.playing_alone &= !rolling;
        if self.playing_alone && !std::mem::replace(&mut self.is_remembered, true) {
            // The transport may start before a chord that was just struck has been named.
            let mut settled = self.follower.clone();
            settled.elapse(SETTLE_SECONDS);
            self.lasting = Some(settled.remembered());
        }
    }

    /// Forgets the chords of the song. A key that transposes is still down, and goes on doing so.
    pub fn rewind(&mut self) {
        let follower = self.lasting.map(Follower::resumed).unwrap_or_default();
        let keys_down = std::mem::take(&mut self.keys_down);
        *self = Self { follower, keys_down, log: self.log.ended(), lasting: self.lasting, ..Self::default() };
    }

    /// Lets the follower's time pass, and returns the sample at which it next must.
    pub fn tick(&mut self, now: u64, clock: &Clock, controls: &Controls) -> u64 {
        if controls.key_mode() == KeyMode::Fixed && scale_net(controls).is_none() {
            return u64::MAX;
        }
        if now >= self.next_tick {
            self.is_remembered = false;
            if controls.key_mode() != KeyMode::FollowAudio {
                self.follower.hear_silence();
            }
            self.follower.elapse(TICK_SECONDS as f32);
            self.next_tick = now + clock.samples_in(TICK_SECONDS).max(1);
        }
        self.next_tick
    }

    /// Call as each step begins. A chord that is played on it counts for it.
    pub fn step(&mut self, now: u64, step: Step, clock: &Clock, controls: &Controls) {
        self.is_remembered = false;
        let is_moving = clock.motion != Motion::Stopped;
        if is_moving && step.is_strong {
            self.follower.mark_strong_beat(step.on_bar);
        }
        if self.last_note.take().is_some_and(|then| now - then <= clock.samples_in(SETTLE_SECONDS.into())) {
            self.follower.elapse(SETTLE_SECONDS);
        }
        if let Some(chord) =
            self.follower.chord().filter(|_| is_moving && controls.key_mode() != KeyMode::Fixed)
        {
            self.log.write(step.beat - clock.origin_for(clock.metre), clock.metre, chord);
        }
    }

    pub fn tuning(&self, controls: &Controls, program: &Program) -> Tuning {
        let transposes =
            controls.is_on(Control::Transpose) && !midi_plays_chords(controls) && !controls.is_duet();
        let held = self.keys_down.last().filter(|_| transposes).map_or(0, |&key| i16::from(key) - MIDDLE_C);
        let heard =
            (controls.key_mode() != KeyMode::Fixed).then(|| self.follower.harmony(&program.chords)).flatten();
        let tonic = (controls[Control::Key] as u8).checked_sub(1).filter(|_| heard.is_none());
        let filled = scale_net(controls).and_then(|net| self.follower.completed(net, tonic));
        Tuning {
            tonic: filled.map(|key| key.tonic).or(tonic),
            scale: filled.map(|key| key.scale).or(controls.named_scale()),
            heard,
            semitones: held + 12 * controls[Control::Octave] as i16,
        }
    }

    /// `played` is what the motifs are played over, if there are any.
    pub fn tonality(&self, played: Option<Harmony>, tuning: Tuning) -> Tonality {
        let harmony =
            played.or(tuning.heard.map(|heard| Harmony { key: tuning.key_for(heard.key), ..heard }));
        Tonality {
            key: harmony.map(|harmony| harmony.key),
            chord: harmony.and_then(|harmony| harmony.chord),
            expected: harmony.and_then(|harmony| harmony.expected),
            tones: self.follower.tones(),
            followed: self.log,
        }
    }
}
