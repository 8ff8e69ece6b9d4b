//! Follows the key and chord of a player, from MIDI notes or from chroma.

use super::anticipation::{Anticipation, Delay};
use super::ear::Ear;
use super::keyboard::Keyboard;
use super::riff::Riff;
use super::{Chord, ChordNet, Harmony, History, Key, Layers, ScaleNet, Tones, Triad, fade, peak, strongest};

/// The context fades by 4% for each quarter second of new playing, and stands still in silence.
const MEMORY_S: f32 = 6.0;
/// A tone that goes on sounding tells less and less, so a held chord never becomes a new key.
const ADAPTING_S: f32 = 1.5;
/// A stab counts as this much playing, however short it is.
const STRIKE_S: f32 = 0.1;
/// The first key waits for a chord or for about a bar of melody.
const ENOUGH_S: f32 = 1.5;
/// A new key must fit this much better. Going from I to V stays under it; one foreign chord does not.
const KEY_MARGIN: f32 = 0.06;
/// Relative keys share their tones, and differ in which tonic chord is played.
const TONIC_CHORD_FIT: f32 = 0.04;
/// How much more the player must dwell on another tone before it becomes a raga's tonic.
const DRONE_MARGIN: f32 = 1.5;

const MIDI_DELAY: Delay = Delay { usual_s: 0.11, longest_s: 0.2 };
const AUDIO_DELAY: Delay = Delay { usual_s: 0.3, longest_s: 0.5 };
/// Without a chord, chroma counts after this many more pitched frames than unpitched. Toms ring for fewer.
const MELODY_FRAMES: u8 = 8;

/// The little that a follower needs to carry on from where it was.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Remembered {
    pub key: Option<Key>,
    pub chord: Option<Chord>,
    /// Seconds of each tone.
    pub context: Tones,
}

/// Safe on the audio thread. Drum notes must be kept from it.
#[derive(Debug, Clone, Default)]
pub struct Follower {
    keyboard: Keyboard,
    ear: Ear,
    riff: Riff,
    /// The last that was played came as audio.
    is_audio: bool,
    anticipation: Anticipation,
    chroma: Tones,
    pitched_frames: u8,
    /// From 0 for a new tone to 1 for one that has sounded long.
    adapted: Tones,
    /// Seconds of each tone, fading.
    context: Tones,
    key: Option<Key>,
    drone: Option<usize>,
    chord: Option<Chord>,
    history: History,
}

impl Follower {
    /// Forgets everything.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn remembered(&self) -> Remembered {
        Remembered { key: self.key, chord: self.chord(), context: self.context }
    }

    /// A follower in that key and on that chord, with no note held and no progression behind it.
    pub fn resumed(Remembered { key, chord, context }: Remembered) -> Self {
        let mut follower = Self { key, context, ..Self::default() };
        chord.inspect(|&chord| follower.change_to(chord));
        follower
    }

    pub fn note_on(&mut self, pitch: u8) {
        self.keyboard.press(pitch);
        self.is_audio = false;
        let tone = usize::from(pitch % 12);
        self.adapted[tone] = 0.0;
        self.context = self.context.map(|seconds| fade(seconds, 1.0 - STRIKE_S / MEMORY_S));
        self.context[tone] += STRIKE_S;
    }

    pub fn note_off(&mut self, pitch: u8) {
        self.keyboard.release(pitch);
    }

    /// The sustain pedal.
    pub fn pedal(&mut self, down: bool) {
        self.keyboard.pedal(down);
    }

    /// A bar or its second half begins, which is where chords tend to change.
    pub fn mark_strong_beat(&mut self, is_bar_line: bool) {
        self.keyboard.mark_strong_beat(is_bar_line);
        self.ear.mark_strong_beat(is_bar_line);
        self.anticipation.mark_strong_beat(self.chord);
        self.heed_struck_chord();
    }

    /// Lets go of every note and of the last chroma. The key and chord stay.
    pub fn release_all(&mut self) {
        self.keyboard.release_all();
        self.hear_silence();
    }

    /// No audio is being heard.
    pub fn hear_silence(&mut self) {
        self.chroma = [0.0; 12];
        self.pitched_frames = 0;
    }

    /// Takes one frame from `hearing::Chroma`.
    pub fn hear(&mut self, chroma: &Tones, layers: &Layers) {
        let chroma = chroma.map(|tone| if tone > 0.0 { tone.min(1.0) } else { 0.0 });
        let pitched = peak(&chroma) > 0.0;
        self.pitched_frames = if pitched {
            (self.pitched_frames + 1).min(2 * MELODY_FRAMES)
        } else {
            self.pitched_frames.saturating_sub(1)
        };
        let triad = match self.ear.hear(&chroma, layers) {
            None if !pitched => self.riff.hear(layers, self.key),
            triad => triad.inspect(|_| self.riff.note_chord()),
        };
        self.chroma =
            if triad.is_some() || self.pitched_frames >= MELODY_FRAMES { chroma } else { [0.0; 12] };
        if let Some(triad) = triad {
            self.is_audio = true;
            // A chopped chord is over before its partials have held their pitch, and tells of the key as a stab does.
            if !pitched && self.history.current != Some(triad) {
                triad.tones().into_iter().for_each(|tone| self.context[tone] += STRIKE_S);
            }
            self.change_to(triad.into());
        }
    }

    /// Lets time pass. Keys, and chords from MIDI, change only here; call it every 10 ms or so.
    pub fn elapse(&mut self, seconds: f32) {
        let held = self.keyboard.held();
        let still_fresh = (-seconds / ADAPTING_S).exp();
        let mut heard_s = [0.0; 12];
        for (tone, adapted) in self.adapted.iter_mut().enumerate() {
            let level = held[tone].max(self.chroma[tone]);
            let gained = level * (1.0 - *adapted) * (1.0 - still_fresh);
            heard_s[tone] = gained * ADAPTING_S;
            *adapted = if level > 0.0 { *adapted + gained } else { fade(*adapted, still_fresh) };
        }
        let kept = (-peak(&heard_s) / MEMORY_S).exp();
        self.context = std::array::from_fn(|tone| fade(self.context[tone], kept) + heard_s[tone]);
        if let Some(chord) = self.keyboard.elapse(seconds, &self.tones(), self.chord) {
            self.change_to(chord);
        }
        self.heed_struck_chord();
        self.anticipation.elapse(seconds, self.chord, if self.is_audio { AUDIO_DELAY } else { MIDI_DELAY });
        if self.chord().is_some() || self.context.iter().sum::<f32>() >= ENOUGH_S {
            self.settle_key();
        }
    }

    pub fn key(&self) -> Option<Key> {
        self.key
    }

    /// The last chord that was played. It stays until another is.
    pub fn chord(&self) -> Option<Chord> {
        self.chord
    }

    /// The same, except just after a strong beat on which a progression that has come round moves on.
    pub fn chord_to_play(&self) -> Option<Chord> {
        self.anticipation.chord.or(self.chord)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// `None` until there is a key.
    pub fn harmony(&self, net: &ChordNet) -> Option<Harmony> {
        Some(Harmony { key: self.key?, chord: self.chord_to_play(), expected: net.expected(&self.history) })
    }

    /// The tones of the last bars, the strongest at 1: the input of [`Musact`] and [`ScaleNet`].
    pub fn tones(&self) -> Tones {
        let most = peak(&self.context).max(f32::MIN_POSITIVE);
        self.context.map(|seconds| seconds / most)
    }

    /// The tonic of the key or, for a raga, the tone that the player dwells on.
    pub fn tonic(&self, net: ScaleNet) -> Option<u8> {
        match net {
            ScaleNet::Western => self.key.map(|key| key.tonic),
            ScaleNet::Ragas => self.drone.map(|tone| tone as u8),
        }
    }

    /// The whole scale that the last notes belong to, on `tonic` if the musician has fixed one.
    pub fn completed(&self, net: ScaleNet, tonic: Option<u8>) -> Option<Key> {
        let tonic = tonic.or(self.tonic(net)).filter(|_| peak(&self.context) > 0.0)?;
        // The root evens out long and short notes: a passing tone belongs to the scale too.
        Some(net.complete(&self.tones().map(f32::sqrt), tonic).on(tonic))
    }

    /// What counts as sounding now, from audio.
    pub(super) fn chroma(&self) -> &Tones {
        &self.chroma
    }

    fn change_to(&mut self, chord: Chord) {
        if self.chord.replace(chord).map(Chord::triad) != Some(chord.triad()) {
            self.anticipation.give_way();
        }
        self.history.push(chord.triad());
    }

    /// A whole chord that is struck on the beat is what the player means, even if it is the old one again.
    fn heed_struck_chord(&mut self) {
        self.anticipation.chord.take_if(|_| self.keyboard.has_just_struck());
    }

    fn settle_key(&mut self) {
        // The chord's own tones decide while audio has told little else, and a bare fifth has no third.
        let mut tones = self.context;
        self.history.current.into_iter().flat_map(Triad::tones).for_each(|tone| tones[tone] += STRIKE_S);
        let at_home =
            |key: Key| self.history.is_fresh(Triad { root: key.tonic, minor: key.scale.is_minor() });
        let fit = |key: Key| key.fit(&tones) + TONIC_CHORD_FIT * f32::from(at_home(key));
        let best = Key::best(fit);
        // A loop such as Am F C G leans to either relative key in turn, and should not swap them.
        let loops = |key: Key| at_home(key) && key.shares_tones_with(best);
        if self.key.is_none_or(|key| fit(best) > fit(key) + KEY_MARGIN && !loops(key)) {
            self.key = Some(best);
        }
        if self.drone.is_none_or(|tone| peak(&tones) > DRONE_MARGIN * tones[tone]) {
            // Among the equal tones of a chord, its root.
            let from_tonic = (0..12).map(|step| (step + usize::from(best.tonic)) % 12);
            self.drone = strongest(from_tonic.map(|tone| (tone, tones[tone])));
        }
    }
}
