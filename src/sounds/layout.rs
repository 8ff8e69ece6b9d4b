//! From labelled points to a lattice of labelled nodes.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, Zip, aview1, aview2, s};

use super::nodes::Nodes;
use crate::som::{Cancelled, Lattice, Progress, Som, Start, Training};
use crate::stats::squared_distance;

const LAST_SIGMA: f32 = 0.7;
/// The nearest examples that choose a node's label.
const LABEL_NEIGHBOURS: usize = 5;
/// A node on a border blends two sounds, and is like neither. Each node is drawn this share of the way
/// toward the nearest examples of its own sound.
const OWN_SOUND_PULL: f32 = 0.8;
/// Weights are rounded to steps of one over this, which halves a saved map.
const WEIGHT_STEPS: f32 = 2000.0;

/// One example, ready to learn from.
#[derive(Clone, Copy)]
pub struct Labelled<I> {
    pub input: I,
    pub sound: usize,
    /// Where it lay on the previous map, or must lie on this one.
    pub place: Option<[f32; 3]>,
}

/// Each sound's examples. They must come sound by sound.
pub fn by_sound<I>(examples: &[Labelled<I>]) -> impl Iterator<Item = &[Labelled<I>]> {
    examples.chunk_by(|a, b| a.sound == b.sound)
}

pub fn sounds_of<I>(examples: &[Labelled<I>]) -> Vec<usize> {
    examples.iter().map(|example| example.sound).collect()
}

/// How sounds are laid out on a map: the same from one fold of cross-validation to the next.
pub struct Layout {
    pub lattice: Lattice,
    pub sound_count: usize,
    /// The examples' places are binding.
    pub pinned: bool,
    pub seed: u64,
}

impl Layout {
    /// `points` has a row for each example, and they come sound by sound. Every sound needs an example, and the lattice a node for
    /// every sound. Nodes are drawn to their sound's mean as if `shrinkage` more points lay there.
    pub fn train<I>(
        &self,
        examples: &[Labelled<I>],
        points: ArrayView2<f32>,
        shrinkage: f32,
        progress: &Progress,
    ) -> Result<Nodes, Cancelled> {
        let sounds = sounds_of(examples);
        let som = Som::train(points, self.lattice, &self.training(examples, points), progress)?;
        let distances = squared_distances(som.weights().view(), points);
        let labels = self.label(&distances, &sounds);
        let centres = (0..self.sound_count).map(|sound| self.centre(sound, &labels, examples)).collect();
        let mut weights = som.weights() * (1.0 - OWN_SOUND_PULL);
        let mut first = 0;
        for own in by_sound(examples) {
            let rows = first..first + own.len();
            first = rows.end;
            let nodes: Vec<usize> = (0..labels.len()).filter(|&node| labels[node] == own[0].sound).collect();
            let (points, distances) = (points.slice(s![rows.clone(), ..]), distances.slice(s![.., rows]));
            let nearby =
                blend(distances.select(Axis(0), &nodes).mapv_into(|squared| squared.powi(-3)), points);
            let mean = points.sum_axis(Axis(0)) / own.len() as f32;
            let shrunk_share = shrinkage / (own.len() as f32 + shrinkage);
            for (&node, nearby) in nodes.iter().zip(nearby.rows()) {
                Zip::from(weights.row_mut(node)).and(nearby).and(&mean).for_each(|weight, nearby, mean| {
                    *weight += OWN_SOUND_PULL * nearby;
                    *weight += shrunk_share * (mean - *weight);
                });
            }
        }
        Ok(Nodes { som: Som::new(self.lattice, weights.mapv(rounded)), labels, centres })
    }

    fn training<I>(&self, examples: &[Labelled<I>], points: ArrayView2<f32>) -> Training {
        let fresh = Training { seed: self.seed, last_sigma: LAST_SIGMA, ..Training::default() };
        let Some(places) = examples.iter().map(|example| example.place).collect::<Option<Vec<_>>>() else {
            return fresh;
        };
        // Each node starts as a blend of the examples that lay near it.
        let nodes: Vec<_> = (0..self.lattice.node_count()).map(|node| self.lattice.place(node)).collect();
        let blur = if self.pinned { 0.0 } else { 0.01 };
        let shares =
            squared_distances(aview2(&nodes), aview2(&places)).mapv(|distance| (distance + blur).powi(-3));
        let longest_side = self.lattice.width().max(self.lattice.height()) as f32;
        Training {
            start: Start::From(blend(shares, points)),
            epochs: if self.pinned { 0 } else { fresh.epochs },
            first_sigma: Some((longest_side / 8.0).max(1.0)),
            ..fresh
        }
    }

    /// Each node's sound, given how far each node is from each example.
    fn label(&self, distances: &Array2<f32>, sounds: &[usize]) -> Vec<usize> {
        let vote = |distances: ArrayView1<f32>| {
            let mut votes = vec![0.0_f32; self.sound_count];
            nearest(distances, LABEL_NEIGHBOURS)
                .iter()
                .for_each(|&(row, distance)| votes[sounds[row]] += distance.powi(-2));
            (0..votes.len()).max_by(|&a, &b| votes[a].total_cmp(&votes[b])).unwrap_or(0)
        };
        let mut labels: Vec<usize> = distances.rows().into_iter().map(vote).collect();
        let mut owned = vec![0; self.sound_count];
        labels.iter().for_each(|&sound| owned[sound] += 1);
        // A sound that won no node takes the nearest from a sound that has several.
        while let Some(sound) = owned.iter().position(|&nodes| nodes == 0) {
            let own: Vec<usize> = (0..sounds.len()).filter(|&row| sounds[row] == sound).collect();
            let totals = distances.select(Axis(1), &own).sum_axis(Axis(1));
            let spare = (0..labels.len()).filter(|&node| owned[labels[node]] > 1);
            let node = spare.min_by(|&a, &b| totals[a].total_cmp(&totals[b])).expect("a node a sound");
            owned[labels[node]] -= 1;
            labels[node] = sound;
            owned[sound] += 1;
        }
        labels
    }

    /// The place that the sound was given, or else that of its node nearest to the middle of its nodes.
    fn centre<I>(&self, sound: usize, labels: &[usize], examples: &[Labelled<I>]) -> [f32; 3] {
        let given = examples.iter().find(|example| self.pinned && example.sound == sound);
        let own = (0..labels.len()).filter(|&node| labels[node] == sound);
        let places: Vec<_> = own.map(|node| self.lattice.place(node)).collect();
        let middle = aview2(&places).mean_axis(Axis(0)).expect("a node a sound");
        let off = |place: &[f32; 3]| squared_distance(aview1(place), middle.view());
        let nearest = places.iter().copied().min_by(|a, b| off(a).total_cmp(&off(b)));
        given.map_or(nearest, |example| example.place).unwrap_or([0.5; 3])
    }
}

pub fn rounded(weight: f32) -> f32 {
    (weight * WEIGHT_STEPS).round() / WEIGHT_STEPS
}

/// Up to `count` of the least distances, each with its index, in no order.
pub fn nearest(distances: ArrayView1<f32>, count: usize) -> Vec<(usize, f32)> {
    let keep_nearest = |near: &mut Vec<(usize, f32)>| {
        let (_, &mut (_, first_dropped), _) = near.select_nth_unstable_by(count, |a, b| a.1.total_cmp(&b.1));
        near.truncate(count);
        first_dropped
    };
    // Most distances are further than one that has been dropped, and cost only a comparison.
    let (mut near, mut bar) = (Vec::with_capacity(3 * count + 1), f32::INFINITY);
    for (index, &distance) in distances.iter().enumerate() {
        if distance < bar {
            near.push((index, distance));
            if near.len() > 3 * count {
                bar = keep_nearest(&mut near);
            }
        }
    }
    if near.len() > count {
        keep_nearest(&mut near);
    }
    near
}

/// From each row of `from` to each of `to`, and never quite 0.
pub fn squared_distances(from: ArrayView2<f32>, to: ArrayView2<f32>) -> Array2<f32> {
    let lengths = |rows: ArrayView2<f32>| rows.map_axis(Axis(1), |row| row.dot(&row));
    let (mut distances, to_lengths) = (from.dot(&to.t()), lengths(to));
    for (mut row, length) in distances.rows_mut().into_iter().zip(lengths(from)) {
        row.zip_mut_with(&to_lengths, |entry, other| {
            *entry = (length + other - 2.0 * *entry).max(0.0) + 1e-4
        });
    }
    distances
}

/// One mean of the points for each row of shares.
fn blend(shares: Array2<f32>, points: ArrayView2<f32>) -> Array2<f32> {
    shares.dot(&points) / shares.sum_axis(Axis(1)).insert_axis(Axis(1))
}
