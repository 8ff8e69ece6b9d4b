//! Strokes of several drums, mixed from lessons of each drum alone. The powers of drums add.

use std::array::from_fn;

use fastrand::Rng;

use crate::hearing::{BANDS, Bands, Hit, SLICES, Slices, delayed, each, power, slice_freedoms};
use crate::sounds::drum::Drum;
use crate::stats::normal;

/// How many drums a stroke has, by lot.
const COUNTS: [usize; 6] = [0, 1, 1, 2, 2, 3];
/// The deviations of a drum's level, of its tuning, and of how far it lags behind the first.
const LEVEL_DB: f32 = 5.0;
const TUNING_BANDS: f32 = 0.3;
const LAG_FRAMES: f32 = 10.0;
/// Each of two tails of earlier hits rings under this share of the strokes, at between these levels.
const TAIL_SHARE: f32 = 0.4;
const TAIL_DB: [f32; 2] = [-35.0, -10.0];
/// Noise never has the same powers twice. This is the deviation of their logarithm, at a freedom of 1.
const ROUGHNESS: f32 = 0.7;
const ROUGH_PATTERNS: usize = 512;
/// Drummers keep time on the hat, so it is this much likelier than another drum to be in a stroke.
const HAT_ODDS: f32 = 2.0;

pub struct Mixer {
    /// Each drum's hits. No list is empty.
    lessons: Vec<(Drum, Vec<Hit>)>,
    rough: Vec<Slices>,
}

impl Mixer {
    /// `None` unless there are two drums to mix.
    pub fn new(hits: &[(Drum, Hit)], rng: &mut Rng) -> Option<Self> {
        let own = |drum: Drum| (drum, hits.iter().filter(|hit| hit.0 == drum).map(|hit| hit.1).collect());
        let mut lessons: Vec<(_, Vec<_>)> = Drum::ALL.map(own).into();
        lessons.retain(|(_, hits)| !hits.is_empty());
        let freedoms = slice_freedoms();
        let mut pattern =
            |_| freedoms.map(|bands| bands.map(|freedom| (ROUGHNESS * normal(rng) / freedom.sqrt()).exp()));
        (lessons.len() > 1).then(|| Self { lessons, rough: (0..ROUGH_PATTERNS).map(&mut pattern).collect() })
    }

    /// A stroke, and the drums in it.
    pub fn stroke(&self, rng: &mut Rng) -> (Hit, Vec<Drum>) {
        let count = COUNTS[rng.usize(..COUNTS.len())];
        let rank = |drum: Drum| rng.f32().powf(if drum == Drum::Hat { 1.0 / HAT_ODDS } else { 1.0 });
        let mut order: Vec<_> =
            self.lessons.iter().map(|lesson| lesson.0).map(rank).zip(&self.lessons).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        order.truncate(count);

        let (mut before, mut slices) = ([0.0; BANDS], [[0.0; BANDS]; SLICES]);
        for (index, (_, (drum, hits))) in order.iter().enumerate() {
            let (hit, vary) = (&hits[rng.usize(..hits.len())], variation(0.0, rng));
            let own =
                if index == 0 { hit.fresh() } else { delayed(&hit.fresh(), LAG_FRAMES * normal(rng).abs()) };
            add(&mut slices, &own.map(|powers| vary(&powers)));
            // The first drum keeps what rang under it, and so does a cymbal, which is seldom still.
            if index == 0 || *drum == Drum::Cymbal {
                add(std::array::from_mut(&mut before), &[vary(&hit.before)]);
                add(&mut slices, &hit.ringing().map(|powers| vary(&powers)));
            }
        }
        for _ in 0..2 {
            if count == 0 || rng.f32() < TAIL_SHARE {
                let hits = &self.lessons[rng.usize(..self.lessons.len())].1;
                let level_db = TAIL_DB[0] + rng.f32() * (TAIL_DB[1] - TAIL_DB[0]);
                let tail = variation(level_db, rng)(&hits[rng.usize(..hits.len())].fresh()[SLICES - 1]);
                add(std::array::from_mut(&mut before), &[tail]);
                add(&mut slices, &[tail; SLICES]);
            }
        }
        let [rough, other] = [(); 2].map(|()| &self.rough[rng.usize(..ROUGH_PATTERNS)]);
        let hit = Hit {
            is_opening: false,
            rebound_frames: None,
            before: from_fn(|band| before[band] * other[SLICES - 1][band]),
            slices: each(|slice, band| slices[slice][band] * rough[slice][band]),
        };
        (hit, order.iter().map(|(_, lesson)| lesson.0).collect())
    }
}

/// A random change of tuning, and of level around `level_db`.
fn variation(level_db: f32, rng: &mut Rng) -> impl Fn(&Bands) -> Bands + use<> {
    let (gain, shift) = (power(level_db + LEVEL_DB * normal(rng)), TUNING_BANDS * normal(rng));
    move |powers| {
        let neighbour =
            |band: usize| if shift > 0.0 { band.saturating_sub(1) } else { (band + 1).min(BANDS - 1) };
        from_fn(|band| gain * (powers[band] + shift.abs() * (powers[neighbour(band)] - powers[band])))
    }
}

fn add<const ROWS: usize>(sum: &mut [Bands; ROWS], powers: &[Bands; ROWS]) {
    sum.as_flattened_mut().iter_mut().zip(powers.as_flattened()).for_each(|(sum, power)| *sum += power);
}
