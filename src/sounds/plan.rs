//! From labelled moments to a lattice of labelled nodes.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, aview1, aview2};

use super::discernment::Discernment;
use super::example::{Moment, features};
use super::fit::{Fit, MOST_AXES};
use super::{Listen, Response};
use crate::som::{Cancelled, Lattice, Progress, Som, Start, Training};
use crate::stats::{discriminant, squared_distance};

const SHRINKAGE: f64 = 0.02;
/// A flow's features are taken to spread by at least this, however steady the taught sound was.
const LEAST_SPREAD: f64 = 0.02;
/// Axes beyond those that separate the sounds, so that a place also says how a sound was played.
const SPARE_AXES: usize = 1;
const FEWEST_AXES: usize = 8;
const LAST_SIGMA: f32 = 0.7;
/// The nearest examples that choose a node's label.
const WITNESSES: usize = 5;
/// A node on a border blends two sounds, and is like neither. Each node is drawn this far toward
/// the nearest examples of its own sound.
const PURITY: f32 = 0.8;
/// Weights are rounded to steps of one over this, which halves a saved map.
const STEPS: f32 = 2000.0;

/// Over ringing, a hit's soft beginning is lost, and its onset is placed about this many frames late.
const LATE: usize = 3;

/// One example, ready to learn from.
#[derive(Clone, Copy)]
pub struct Lesson {
    pub moment: Moment,
    pub sound: usize,
    /// Where it lay on the previous map, or must lie on this one.
    pub place: Option<[f32; 3]>,
}

/// What stays the same from one fold of cross-validation to the next.
pub struct Plan {
    pub listen: Listen,
    pub lattice: Lattice,
    pub sound_count: usize,
    /// The lessons' places are binding.
    pub pinned: bool,
    pub seed: u64,
}

impl Plan {
    /// Every sound needs a lesson, and the lattice a node for every sound.
    pub fn fit(&self, lessons: &[Lesson], progress: &Progress) -> Result<Fit, Cancelled> {
        let lessons = &*with_late_copies(lessons);
        let sounds: Vec<usize> = lessons.iter().map(|lesson| lesson.sound).collect();
        let (mut points, mut axes) = (features(lessons.iter().map(|lesson| &lesson.moment)), Vec::new());
        if self.listen == Listen::Flow {
            let count = (self.sound_count - 1 + SPARE_AXES).clamp(FEWEST_AXES, MOST_AXES);
            let found = discriminant(points.view(), &sounds, count, SHRINKAGE, LEAST_SPREAD);
            (points, axes) = (points.dot(&found.t()), found.into_iter().collect());
        }
        let som = Som::train(points.view(), self.lattice, &self.training(lessons, points.view()), progress)?;
        let apart = squared_distances(som.weights().view(), points.view());
        let labels = self.label(&apart, &sounds);
        let centres = (0..self.sound_count).map(|sound| self.centre(sound, &labels, lessons)).collect();
        let own =
            |(node, row)| if labels[node] == sounds[row] { f32::powi(apart[(node, row)], -3) } else { 0.0 };
        let pure = blend(Array2::from_shape_fn(apart.dim(), own), points.view());
        let weights = (pure * PURITY + som.weights() * (1.0 - PURITY)).mapv(rounded);
        let discern =
            |response| Discernment::learn(response, (weights.view(), &labels), (points.view(), &sounds));
        let discernments = (self.listen == Listen::Hits).then(|| Response::ALL.map(discern));
        Ok(Fit { som: Som::new(self.lattice, weights), axes, labels, centres, discernments })
    }

    fn training(&self, lessons: &[Lesson], points: ArrayView2<f32>) -> Training {
        let fresh = Training { seed: self.seed, last_sigma: LAST_SIGMA, ..Training::default() };
        let Some(places) = lessons.iter().map(|lesson| lesson.place).collect::<Option<Vec<_>>>() else {
            return fresh;
        };
        // Each node starts as a blend of the lessons that lay near it.
        let nodes: Vec<_> = (0..self.lattice.node_count()).map(|node| self.lattice.place(node)).collect();
        let blur = if self.pinned { 0.0 } else { 0.01 };
        let shares = squared_distances(aview2(&nodes), aview2(&places)).mapv(|apart| (apart + blur).powi(-3));
        let longest_side = self.lattice.width().max(self.lattice.height()) as f32;
        Training {
            start: Start::From(blend(shares, points)),
            epochs: if self.pinned { 0 } else { fresh.epochs },
            first_sigma: Some((longest_side / 8.0).max(1.0)),
            ..fresh
        }
    }

    /// Each node's sound, given how far each node is from each lesson.
    fn label(&self, apart: &Array2<f32>, sounds: &[usize]) -> Vec<usize> {
        let vote = |apart: ArrayView1<f32>| {
            let mut votes = vec![0.0_f32; self.sound_count];
            nearest(apart, WITNESSES).iter().for_each(|&(row, apart)| votes[sounds[row]] += apart.powi(-2));
            (0..votes.len()).max_by(|&a, &b| votes[a].total_cmp(&votes[b])).unwrap_or(0)
        };
        let mut labels: Vec<usize> = apart.rows().into_iter().map(vote).collect();
        let mut owned = vec![0; self.sound_count];
        labels.iter().for_each(|&sound| owned[sound] += 1);
        // A sound that won no node takes the nearest from a sound that has several.
        while let Some(sound) = owned.iter().position(|&nodes| nodes == 0) {
            let own: Vec<usize> = (0..sounds.len()).filter(|&row| sounds[row] == sound).collect();
            let totals = apart.select(Axis(1), &own).sum_axis(Axis(1));
            let spare = (0..labels.len()).filter(|&node| owned[labels[node]] > 1);
            let node = spare.min_by(|&a, &b| totals[a].total_cmp(&totals[b])).expect("a node a sound");
            owned[std::mem::replace(&mut labels[node], sound)] -= 1;
            owned[sound] += 1;
        }
        labels
    }

    /// The place that the sound was given, or else that of its node nearest to the middle of its nodes.
    fn centre(&self, sound: usize, labels: &[usize], lessons: &[Lesson]) -> [f32; 3] {
        let given = lessons.iter().find(|lesson| self.pinned && lesson.sound == sound);
        let own = (0..labels.len()).filter(|&node| labels[node] == sound);
        let places: Vec<_> = own.map(|node| self.lattice.place(node)).collect();
        let middle = aview2(&places).mean_axis(Axis(0)).expect("a node a sound");
        let off = |place: &[f32; 3]| squared_distance(aview1(place), middle.view());
        let nearest = places.iter().copied().min_by(|a, b| off(a).total_cmp(&off(b)));
        given.map_or(nearest, |lesson| lesson.place).unwrap_or([0.5; 3])
    }
}

/// Each hit is followed by its late copy.
fn with_late_copies(lessons: &[Lesson]) -> Vec<Lesson> {
    let late = |lesson: &Lesson| match &lesson.moment {
        Moment::Hit(hit) => Some(Lesson { moment: Moment::Hit(hit.later(LATE)), ..*lesson }),
        Moment::Flow(_) => None,
    };
    lessons.iter().flat_map(|lesson| [Some(*lesson), late(lesson)]).flatten().collect()
}

pub fn rounded(weight: f32) -> f32 {
    (weight * STEPS).round() / STEPS
}

/// Up to `count` of the least distances, each with its index, in no order.
pub fn nearest(distances: ArrayView1<f32>, count: usize) -> Vec<(usize, f32)> {
    let mut near: Vec<(usize, f32)> = distances.iter().copied().enumerate().collect();
    if count < near.len() {
        near.select_nth_unstable_by(count, |a, b| a.1.total_cmp(&b.1));
        near.truncate(count);
    }
    near
}

/// From each row of `from` to each of `to`, and never quite 0.
pub fn squared_distances(from: ArrayView2<f32>, to: ArrayView2<f32>) -> Array2<f32> {
    let lengths = |rows: ArrayView2<f32>| rows.pow2().sum_axis(Axis(1));
    (from.dot(&to.t()) * -2.0 + lengths(from).insert_axis(Axis(1)) + lengths(to))
        .mapv_into(|d| d.max(0.0) + 1e-4)
}

/// One mean of the points for each row of shares.
fn blend(shares: Array2<f32>, points: ArrayView2<f32>) -> Array2<f32> {
    shares.dot(&points) / shares.sum_axis(Axis(1)).insert_axis(Axis(1))
}
