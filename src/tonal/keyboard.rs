//! Which chord the notes of a MIDI input spell, be they two hands or a whole band.
//!
//! Each triad gathers evidence as the notes sound, and a change of chord costs least on a bar line.

use super::evidence::{Evidence, Paths, spell};
use super::{Chord, Musact, Tones, Triad, fade, peak, strongest, tones_of};
use crate::music::Pitches;

/// Fingers that land within this time play one chord.
const TOGETHER_S: f32 = 0.025;
/// A chord is named only this soon after a note begins: long enough for the old chord to be let go
/// in legato, and short enough that lifting the hand later changes nothing.
const NAMING_S: f32 = 0.25;
/// What remains of earlier notes at each new one, so that the last three or four make a broken chord.
const KEPT_PER_NOTE: f32 = 0.6;
const FORGOTTEN_S: f32 = 2.0;

// The least that each tone of a broken chord must keep, and the triad's least share of all tones. A
// run up the scale stays under both.
const FAINTEST_BROKEN: f32 = 0.3;
const BROKEN_SHARE: f32 = 0.8;

/// Evidence is counted in beats of this length, and the newest counts for so many more.
const BEAT_S: f32 = 0.5;
const NEWEST_BEATS: f32 = 0.3;
/// For a change of chord on a bar line, at the half bar, and anywhere else.
const BAR_LINE_COST: f32 = 0.15;
const HALF_BAR_COST: f32 = 0.3;
const CHANGE_COST: f32 = 1.2;
/// Beside 1 for the bass note that sounds now, for the one that opened this half of the bar, and the bar.
const HALF_BAR_BASS: f32 = 0.6;
const BAR_BASS: f32 = 0.6;
/// The bass may come this early or late for a strong beat.
const EARLY_S: f32 = 0.06;
const LATE_S: f32 = 0.1;
/// A bass line is taken to go on for this long after a low note that is struck apart from any chord.
const BASS_LINE_S: f32 = 4.0;
/// A song goes back to its chords: for one that has sounded all the time, which is forgotten in so long.
const FAMILIAR_FIT: f32 = 0.6;
const FAMILIAR_S: f32 = 40.0;
/// A lowest note under this is surely a bass, and one an octave higher much less so.
const BASS_BELOW: f32 = 48.0;
/// From here up a note is more likely melody, and counts less with each semitone.
const MELODY_FROM: f32 = 67.0;
const MELODY_FADE: f32 = 0.06;

#[derive(Debug, Clone, Default)]
pub(super) struct Keyboard {
    held: Pitches,
    /// While the pedal is down, the notes that it keeps sounding.
    sustained: Option<Pitches>,
    /// The last few notes, held or not.
    recent: Tones,
    /// The newest notes, which began together.
    newest: Pitches,
    since_note_s: f32,
    /// What is left of [`BASS_LINE_S`].
    bass_line_s: f32,
    /// The bass note, and for how long it has been.
    bass: (Option<u8>, f32),
    paths: Paths,
    /// The triad that was last named, and the share of the time for which each has been.
    triad: Option<Triad>,
    familiar: [f32; 24],
    /// Of the half bar, and of the bar.
    openings: [Opening; 2],
}

/// The bass note on a strong beat, where a chord's root usually is.
#[derive(Debug, Clone, Copy, Default)]
struct Opening {
    bass: Option<u8>,
    /// The time since that beat, until a bass note is struck for it.
    waiting_s: Option<f32>,
}

impl Opening {
    /// Until then, the note that is held over the beat will do. `age_s` is the time since the bass was struck.
    fn elapse(&mut self, seconds: f32, bass: Option<u8>, age_s: f32) {
        let Some(waiting_s) = self.waiting_s else { return };
        self.bass = bass.or(self.bass);
        let is_settled = bass.is_some() && (waiting_s > LATE_S || age_s < waiting_s + EARLY_S);
        self.waiting_s = (!is_settled).then_some(waiting_s + seconds);
    }
}

impl Keyboard {
    pub fn press(&mut self, pitch: u8) {
        if self.since_note_s >= TOGETHER_S {
            self.newest = Pitches::NONE;
        }
        self.held = self.held.with(Pitches::of(pitch));
        self.newest = self.newest.with(Pitches::of(pitch));
        self.since_note_s = 0.0;
        self.recent = self.recent.map(|tone| fade(tone, KEPT_PER_NOTE));
        self.newest.iter().for_each(|pitch| self.recent[usize::from(pitch % 12)] = 1.0);
    }

    pub fn mark_strong_beat(&mut self, is_bar_line: bool) {
        self.paths.allow_change(if is_bar_line { BAR_LINE_COST } else { HALF_BAR_COST });
        self.openings[..1 + usize::from(is_bar_line)]
            .iter_mut()
            .for_each(|opening| opening.waiting_s = Some(0.0));
    }

    pub fn release(&mut self, pitch: u8) {
        self.sustained = self.sustained.map(|sustained| sustained.with(self.held.among(Pitches::of(pitch))));
        self.held = self.held.without(Pitches::of(pitch));
    }

    pub fn pedal(&mut self, down: bool) {
        self.sustained = down.then(|| self.sustained.unwrap_or_default());
    }

    pub fn release_all(&mut self) {
        self.held = Pitches::NONE;
        self.sustained = None;
    }

    pub fn held(&self) -> Tones {
        tones_of(self.sounding().iter().map(usize::from))
    }

    /// Whether a whole chord was struck a moment ago, and has had time to be named.
    pub fn has_just_struck(&self) -> bool {
        self.newest.classes().len() > 2 && (TOGETHER_S..TOGETHER_S + EARLY_S).contains(&self.since_note_s)
    }

    /// Lets time pass, and names the chord if one has just been played.
    pub fn elapse(&mut self, seconds: f32, context: &Tones, current: Option<Chord>) -> Option<Chord> {
        let is_naming = self.since_note_s < NAMING_S
            && self.since_note_s + seconds >= TOGETHER_S
            && !self.newest.is_empty();
        // A chord that is struck with nothing else sounding, and no bass line, owes nothing to what went before.
        if is_naming && self.is_struck_alone() {
            self.paths = Paths::default();
            self.openings
                .iter_mut()
                .for_each(|opening| opening.bass = opening.bass.and(self.newest.lowest()));
        }
        let bass = self.sounding().lowest().filter(|&lowest| f32::from(lowest) < BASS_BELOW);
        let is_same = bass == self.bass.0;
        self.bass = (bass, if is_same { self.bass.1 + seconds } else { 0.0 });
        self.openings.iter_mut().for_each(|opening| opening.elapse(seconds, bass, self.bass.1));
        if !self.sounding().is_empty() {
            self.paths.hear(&self.fits(self.sounding(), context), seconds / BEAT_S);
            self.paths.allow_change(CHANGE_COST);
        }
        let named = is_naming.then(|| self.name(context, current)).flatten();

        let is_lone_bass = self.newest.classes().len() < 3
            && self.newest.lowest().is_some_and(|lowest| f32::from(lowest) < BASS_BELOW);
        self.bass_line_s =
            if is_naming && is_lone_bass { BASS_LINE_S } else { self.bass_line_s - seconds }.max(0.0);
        self.since_note_s += seconds;
        if self.since_note_s > FORGOTTEN_S {
            self.recent = [0.0; 12];
            self.openings = Default::default();
        } else if let Some(triad) = self.triad {
            let kept = (-seconds / FAMILIAR_S).exp();
            self.familiar = self.familiar.map(|share| fade(share, kept));
            self.familiar[triad.unit()] += 1.0 - kept;
        }
        named
    }

    fn sounding(&self) -> Pitches {
        self.held.with(self.sustained.unwrap_or_default())
    }

    fn is_struck_alone(&self) -> bool {
        self.newest.classes().len() > 2
            && self.bass_line_s <= 0.0
            && self.sounding().without(self.newest).is_empty()
    }

    fn fits(&self, pitches: Pitches, context: &Tones) -> [f32; 24] {
        let mut evidence = Evidence { tones: levels(pitches), ..Evidence::default() };
        let basses = [
            (pitches.lowest(), 1.0),
            (self.openings[0].bass, HALF_BAR_BASS),
            (self.openings[1].bass, BAR_BASS),
        ];
        let all: f32 = basses.iter().filter(|(pitch, _)| pitch.is_some()).map(|(_, weight)| weight).sum();
        for (pitch, weight) in basses.into_iter().filter_map(|(pitch, weight)| Some((pitch?, weight))) {
            let depth = (1.0 - (f32::from(pitch) - BASS_BELOW) / 24.0).clamp(0.4, 1.0);
            evidence.bass[usize::from(pitch % 12)] += depth * weight / all;
        }
        let mut fits = evidence.fits(context);
        if !self.is_struck_alone() {
            fits.iter_mut().zip(self.familiar).for_each(|(fit, share)| *fit += FAMILIAR_FIT * share.sqrt());
        }
        fits
    }

    fn name(&mut self, context: &Tones, current: Option<Chord>) -> Option<Chord> {
        // The newest notes count though let go, so a stab is heard and a hand may lift unevenly.
        let down = self.sounding().with(self.newest);
        let (lowest, tones) = (down.lowest()?, down.classes());
        let mut paths = self.paths;
        paths.hear(&self.fits(down, context), NEWEST_BEATS);
        let triad = paths.best(|triad| !self.is_struck_alone() || tones.has(triad.root));
        let [root, third, fifth] = triad.tones().map(|tone| tones.has(tone as u8));
        let has_bass = f32::from(lowest) < BASS_BELOW;
        let is_struck =
            self.newest.len() > 1 && (tones.len() > 2 || root && fifth && lowest % 12 == triad.root);
        let is_forearm = down.len() > 3 && usize::from(down.highest()? - lowest) < down.len() + 2;
        if !is_forearm && (root && third && fifth || is_struck || has_bass) {
            // A melody over a chord does not rename it.
            let is_renamed = self.triad.replace(triad) != Some(triad) || self.newest.classes().len() > 2;
            let bass = self.openings[0].bass.filter(|_| !self.is_struck_alone()).unwrap_or(lowest);
            let mut levels = levels(down);
            // A third that has only stopped sounding for now does not make the chord a suspended one.
            let third = &mut levels[triad.tones()[1]];
            *third = third.max(if self.is_struck_alone() || !triad.minor { 0.0 } else { f32::MIN_POSITIVE });
            let chord = spell(triad, &levels, Some(bass).filter(|_| has_bass || down.len() > 3));
            return current.filter(|_| !is_renamed).or(Some(chord));
        }
        let triad = strongest(Triad::all().map(|triad| (triad, Musact::first_cycle(triad, &self.recent))))?;
        let share = Musact::first_cycle(triad, &self.recent) / self.recent.iter().sum::<f32>();
        let is_broken_chord =
            share >= BROKEN_SHARE && triad.tones().iter().all(|&tone| self.recent[tone] >= FAINTEST_BROKEN);
        (is_broken_chord && !is_forearm && self.triad.replace(triad) != Some(triad)).then(|| triad.into())
    }
}

/// How strongly each tone sounds, the strongest at no more than 1.
fn levels(pitches: Pitches) -> Tones {
    let mut levels = [0.0f32; 12];
    for pitch in pitches.iter() {
        levels[usize::from(pitch % 12)] +=
            (1.0 - MELODY_FADE * (f32::from(pitch) - MELODY_FROM)).clamp(0.1, 1.0);
    }
    let strongest_level = peak(&levels).max(1.0);
    levels.map(|level| (level / strongest_level).sqrt())
}
