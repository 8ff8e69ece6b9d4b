//! From labelled moments to axes, weights and labelled nodes.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, concatenate, s};

use super::example::Moment;
use super::map::Fit;
use super::view::{MOST_AXES, View};
use super::{Listen, Response};
use crate::som::{Cancelled, Lattice, Progress, Som, Start, Training};
use crate::stats::discriminant;

const SHRINKAGE: f64 = 0.2;
/// Axes beyond those that separate the sounds, so that a place also says how a sound was played.
const SPARE_AXES: usize = 5;
/// Taught levels that span less are widened to this, or a steady player would get wild velocities.
const LEAST_RANGE_DB: f32 = 18.0;
/// The nearest examples that choose a node's label.
const WITNESSES: usize = 5;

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

/// One row of features for each moment.
pub fn describe<'a>(moments: impl ExactSizeIterator<Item = &'a Moment>, columns: usize) -> Array2<f32> {
    let mut values = vec![0.0; moments.len() * columns];
    values.chunks_exact_mut(columns).zip(moments).for_each(|(row, moment)| moment.describe(row));
    Array2::from_shape_vec((values.len() / columns, columns), values).expect("whole rows")
}

impl Plan {
    /// One map is trained on all the responses' axes side by side, and then parted between them.
    pub fn fit(&self, lessons: &[Lesson], progress: &Progress) -> Result<Fit, Cancelled> {
        let sounds: Vec<usize> = lessons.iter().map(|lesson| lesson.sound).collect();
        let axis_count = (self.sound_count - 1 + SPARE_AXES).min(MOST_AXES);
        let mut projections = Vec::new();
        for &response in self.listen.responses() {
            progress.report(0.0)?;
            let features = describe(lessons.iter().map(|l| &l.moment), self.listen.feature_count(response));
            let axes = discriminant(features.view(), &sounds, axis_count, SHRINKAGE);
            projections.push((features.dot(&axes.t()), axes, response));
        }
        let points: Vec<_> = projections.iter().map(|(points, ..)| points.view()).collect();
        let points = concatenate(Axis(1), &points).expect("one row a lesson");
        let som = Som::train(points.view(), self.lattice, &self.training(lessons, points.view()), progress)?;
        let (labels, centres) = self.label(&som, points.view(), lessons);
        let view = |(index, (points, axes, response)): (usize, (Array2<f32>, Array2<f32>, Response))| {
            let weights = som.weights().slice(s![.., index * axis_count..(index + 1) * axis_count]);
            let som = Som::new(self.lattice, weights.to_owned());
            let reach = 4.0 * som.quantisation_error(points.view()) + 4.0;
            let levels_db =
                (0..self.sound_count).map(|sound| level_range(lessons, sound, response)).collect();
            View { axes: axes.into_iter().collect(), som, reach, levels_db }
        };
        Ok(Fit { labels, centres, views: projections.into_iter().enumerate().map(view).collect() })
    }

    fn training(&self, lessons: &[Lesson], points: ArrayView2<f32>) -> Training {
        let fresh = Training { seed: self.seed, last_sigma: 0.7, ..Training::default() };
        if lessons.iter().all(|lesson| lesson.place.is_none()) {
            return fresh;
        }
        // Each node starts as a blend of the lessons that lay near it.
        let blur = if self.pinned { 1e-4 } else { 1e-2 };
        let mut shares =
            Array2::from_shape_fn((self.lattice.node_count(), lessons.len()), |(node, lesson)| {
                let here = self.lattice.place(node);
                let apart =
                    |place: [f32; 3]| squared_distance(ndarray::aview1(&here), ndarray::aview1(&place));
                lessons[lesson].place.map_or(0.0, |place| (apart(place) + blur).powi(-3))
            });
        shares /= &shares.sum_axis(Axis(1)).insert_axis(Axis(1));
        let longest_side = self.lattice.width().max(self.lattice.height()) as f32;
        Training {
            start: Start::From(shares.dot(&points)),
            epochs: if self.pinned { 0 } else { fresh.epochs },
            first_sigma: Some((longest_side / 8.0).max(1.0)),
            ..fresh
        }
    }

    /// Each node's sound, and each sound's place.
    fn label(&self, som: &Som, points: ArrayView2<f32>, lessons: &[Lesson]) -> (Vec<usize>, Vec<[f32; 3]>) {
        let vote = |weights: ArrayView1<f32>| {
            let distances = points.rows().into_iter().map(|point| squared_distance(point, weights));
            let mut near: Vec<(f32, usize)> = distances.zip(lessons).map(|(d, l)| (d, l.sound)).collect();
            let witnesses = WITNESSES.min(near.len());
            near.select_nth_unstable_by(witnesses - 1, |a, b| a.0.total_cmp(&b.0));
            let mut votes = vec![0.0; self.sound_count];
            near[..witnesses].iter().for_each(|&(apart, sound)| votes[sound] += (apart + 1e-3).powi(-2));
            (0..votes.len()).max_by(|&a, &b| f32::total_cmp(&votes[a], &votes[b])).unwrap_or(0)
        };
        let mut labels: Vec<usize> = som.weights().rows().into_iter().map(vote).collect();
        let mut centres = vec![[0.5; 3]; self.sound_count];
        for (sound, centre) in centres.iter_mut().enumerate() {
            let own: Vec<usize> = (0..lessons.len()).filter(|&row| lessons[row].sound == sound).collect();
            let Some(mean) = points.select(Axis(0), &own).mean_axis(Axis(0)) else { continue };
            // A sound that won no node takes one from a sound that has several.
            let owned = |sound: usize| labels.iter().filter(|&&label| label == sound).count();
            let has_nodes = owned(sound) > 0;
            let open =
                |&node: &usize| if has_nodes { labels[node] == sound } else { owned(labels[node]) > 1 };
            let apart = |node: usize| squared_distance(som.weights().row(node), mean.view());
            let node =
                (0..labels.len()).filter(open).min_by(|&a, &b| apart(a).total_cmp(&apart(b))).unwrap_or(0);
            labels[node] = sound;
            *centre = lessons[own[0]].place.filter(|_| self.pinned).unwrap_or(self.lattice.place(node));
        }
        (labels, centres)
    }
}

pub fn squared_distance(a: ArrayView1<f32>, b: ArrayView1<f32>) -> f32 {
    ndarray::Zip::from(a).and(b).fold(0.0, |sum, a, b| sum + (a - b) * (a - b))
}

/// The levels that a sound's velocities span, leaving out the odd stray.
fn level_range(lessons: &[Lesson], sound: usize, response: Response) -> [f32; 2] {
    let own = lessons.iter().filter(|lesson| lesson.sound == sound);
    let mut levels_db: Vec<f32> = own.map(|lesson| lesson.moment.level_db(response)).collect();
    levels_db.sort_by(f32::total_cmp);
    let strays = levels_db.len() / 20;
    let soft_db = levels_db.get(strays).copied().unwrap_or(0.0);
    let loud_db = levels_db.iter().nth_back(strays).copied().unwrap_or(0.0);
    let lacking_db = (LEAST_RANGE_DB - (loud_db - soft_db)).max(0.0);
    [soft_db - 0.75 * lacking_db, loud_db + 0.25 * lacking_db]
}
