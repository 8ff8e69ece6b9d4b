//! Strokes of several drums, mixed from lessons of each drum alone. The powers of drums add.

use std::array::from_fn;
use std::f32::consts::PI;

use fastrand::Rng;

use crate::hearing::{BANDS, Bands, Hit, SLICES, Slices, delayed, each, power, slice_freedoms};
use crate::sounds::drum::Drum;
use crate::stats::normal;

/// How many drums a stroke has, by lot.
const COUNTS: [usize; 6] = [0, 1, 1, 2, 2, 3];
/// The deviations of a drum's level, of its tuning, and of how far it lags behind the first,
const LEVEL_DB: f32 = 5.0;
const TUNING_BANDS: f32 = 0.3;
const LAG_FRAMES: f32 = 14.0;
/// of how much it fades from one slice to the next, and of each of three slow ripples across its bands.
const FADE_DB: f32 = 1.0;
const TONE_DB: f32 = 2.5;
/// Each of two tails of earlier hits rings under this share of the strokes, at between these levels.
const TAIL_SHARE: f32 = 0.4;
const TAIL_DB: [f32; 2] = [-35.0, -5.0];
/// So does what rang under each of two hits of any lesson. Else a cymbal that rings would seem to have been struck.
const RINGING_SHARE: f32 = 0.3;
/// Noise never has the same powers twice. This is the deviation of their logarithm, at a freedom of 1.
const ROUGHNESS: f32 = 0.7;
const PATTERNS: usize = 512;
/// Drummers keep time on the hat, so it is this much likelier than another drum to be in a stroke.
const HAT_ODDS: f32 = 2.0;
/// One hand plays the hat or a cymbal, so this share of the strokes cannot have both.
const ONE_HAND_SHARE: f32 = 0.85;

pub struct Mixer {
    /// Each drum's hits. No list is empty.
    lessons: Vec<(Drum, Vec<Hit>)>,
    rough: Vec<Slices>,
    tones: Vec<Bands>,
}

impl Mixer {
    /// `None` unless there are two drums to mix.
    pub fn new(hits: &[(Drum, Hit)], rng: &mut Rng) -> Option<Self> {
        let own = |drum: Drum| (drum, hits.iter().filter(|hit| hit.0 == drum).map(|hit| hit.1).collect());
        let mut lessons: Vec<(_, Vec<_>)> = Drum::ALL.map(own).into();
        lessons.retain(|(_, hits)| !hits.is_empty());
        let freedoms = slice_freedoms();
        let pattern =
            |_| freedoms.map(|bands| bands.map(|freedom| (ROUGHNESS * normal(rng) / freedom.sqrt()).exp()));
        let rough = (0..PATTERNS).map(pattern).collect();
        (lessons.len() > 1).then(|| Self {
            lessons,
            rough,
            tones: (0..PATTERNS).map(|_| tone(rng)).collect(),
        })
    }

    /// A stroke, and the drums in it.
    pub fn stroke(&self, rng: &mut Rng) -> (Hit, Vec<Drum>) {
        let (struck, mut before, mut slices) = (self.choose(rng), [0.0; BANDS], [[0.0; BANDS]; SLICES]);
        for (index, (drum, hits)) in struck.iter().enumerate() {
            let (hit, vary) = (&hits[rng.usize(..hits.len())], self.variation(0.0, rng));
            let own =
                if index == 0 { hit.fresh() } else { delayed(&hit.fresh(), LAG_FRAMES * normal(rng).abs()) };
            let fade_db = FADE_DB * normal(rng);
            let gains: [f32; SLICES] = from_fn(|slice| power(fade_db * (slice as f32 - (SLICES / 2) as f32)));
            let faded = each(|slice, band| gains[slice] * own[slice][band]);
            slices.iter_mut().zip(&faded).for_each(|(sum, powers)| add(sum, &vary(powers)));
            // The first drum keeps what rang under it, and so does a cymbal, which is seldom still.
            if index == 0 || *drum == Drum::Cymbal {
                add(&mut before, &vary(&hit.before));
                slices.iter_mut().zip(&hit.ringing()).for_each(|(sum, powers)| add(sum, &vary(powers)));
            }
        }
        let mut ring = |level_db: f32, powers: fn(&Hit) -> Bands, rng: &mut Rng| {
            let hits = &self.lessons[rng.usize(..self.lessons.len())].1;
            let tail = self.variation(level_db, rng)(&powers(&hits[rng.usize(..hits.len())]));
            slices.iter_mut().chain([&mut before]).for_each(|sum| add(sum, &tail));
        };
        for _ in 0..2 {
            if struck.is_empty() || rng.f32() < TAIL_SHARE {
                ring(TAIL_DB[0] + rng.f32() * (TAIL_DB[1] - TAIL_DB[0]), |hit| hit.fresh()[SLICES - 1], rng);
            }
            if rng.f32() < RINGING_SHARE {
                ring(0.0, |hit| hit.before, rng);
            }
        }
        let [rough, other] = [(); 2].map(|()| &self.rough[rng.usize(..PATTERNS)]);
        let hit = Hit {
            is_opening: false,
            rebound_frames: None,
            before: from_fn(|band| before[band] * other[SLICES - 1][band]),
            slices: each(|slice, band| slices[slice][band] * rough[slice][band]),
        };
        (hit, struck.iter().map(|lesson| lesson.0).collect())
    }

    /// The lessons of a stroke's drums. Any of them may be the first to land.
    fn choose(&self, rng: &mut Rng) -> Vec<&(Drum, Vec<Hit>)> {
        let rank = |drum: Drum| rng.f32().powf(if drum == Drum::Hat { 1.0 / HAT_ODDS } else { 1.0 });
        let mut ranked: Vec<_> =
            self.lessons.iter().map(|lesson| lesson.0).map(rank).zip(&self.lessons).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut struck: Vec<_> = ranked.into_iter().map(|(_, lesson)| lesson).collect();
        let metals = [Drum::Hat, Drum::Cymbal].map(|drum| struck.iter().position(|lesson| lesson.0 == drum));
        if let [Some(hat), Some(cymbal)] = metals
            && rng.f32() < ONE_HAND_SHARE
        {
            struck.remove(hat.max(cymbal));
        }
        struck.truncate(COUNTS[rng.usize(..COUNTS.len())]);
        rng.shuffle(&mut struck);
        struck
    }

    /// A random change of tuning and tone, and of level around `level_db`.
    fn variation<'a>(&'a self, level_db: f32, rng: &mut Rng) -> impl Fn(&Bands) -> Bands + use<'a> {
        let (gain, shift) = (power(level_db + LEVEL_DB * normal(rng)), TUNING_BANDS * normal(rng));
        let tone = &self.tones[rng.usize(..PATTERNS)];
        move |powers| {
            let mut neighbours = *powers;
            if shift > 0.0 {
                neighbours[1..].copy_from_slice(&powers[..BANDS - 1]);
            } else {
                neighbours[..BANDS - 1].copy_from_slice(&powers[1..]);
            }
            let tuned = |band: usize| powers[band] + shift.abs() * (neighbours[band] - powers[band]);
            from_fn(|band| gain * tone[band] * tuned(band))
        }
    }
}

/// A random gain for each band, which changes slowly from one to the next.
fn tone(rng: &mut Rng) -> Bands {
    let ripples = [1.0, 2.0, 3.0].map(|turns| (turns * PI / (BANDS - 1) as f32, TONE_DB * normal(rng)));
    from_fn(|band| power(ripples.iter().map(|(step, depth_db)| depth_db * (step * band as f32).cos()).sum()))
}

fn add(sum: &mut Bands, powers: &Bands) {
    sum.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power);
}
