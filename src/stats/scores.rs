//! How good a clustering is, defined as in scikit-learn. Labels count from 0.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use pulp::Arch;
use rayon::prelude::*;

/// Rows measured together against each other row: four vectors' worth.
const LANES: usize = 32;
/// In a longer table, evenly spaced rows stand for the rest, so that the time stays linear.
const MOST_SCORED_ROWS: usize = 10_000;

/// The rows that carry each label.
pub fn members(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().enumerate().for_each(|(row, &label)| members[label].push(row));
    members
}

/// The mean of the chosen rows; zero for none.
pub fn centre(rows: ArrayView2<f32>, chosen: &[usize]) -> Array1<f32> {
    super::column_means(rows.select(Axis(0), chosen).view()).mapv(|mean| mean as f32)
}

pub fn squared_distance(a: ArrayView1<f32>, b: ArrayView1<f32>) -> f32 {
    ndarray::Zip::from(a).and(b).fold(0.0, |sum, a, b| sum + (a - b) * (a - b))
}

/// Both scores need two clusters, and one of them with two rows.
fn scorable(clusters: &[Vec<usize>], rows: usize) -> Option<usize> {
    Some(clusters.iter().filter(|cluster| !cluster.is_empty()).count())
        .filter(|count| (2..rows).contains(count))
}

/// The mean silhouette, from -1 to 1, of each of several labellings, from one pass over the distances.
pub fn silhouettes(rows: ArrayView2<f32>, labellings: &[Vec<usize>]) -> Vec<Option<f64>> {
    let rows = rows.as_standard_layout();
    let clusters: Vec<_> = labellings.iter().map(|labels| members(labels)).collect();
    let count = rows.nrows().min(MOST_SCORED_ROWS);
    let scored: Vec<usize> = (0..count).map(|index| index * rows.nrows() / count).collect();
    let score_block = |block: &[usize]| -> Vec<f64> {
        let mut sums: Vec<_> = clusters.iter().map(|clusters| vec![[0.0; LANES]; clusters.len()]).collect();
        add_distances(rows.view(), block, labellings, &mut sums);
        let score = |at: usize| summed_silhouettes(block, &labellings[at], &clusters[at], &sums[at]);
        (0..labellings.len()).map(score).collect()
    };
    let blocks: Vec<Vec<f64>> = scored.par_chunks(LANES).map(score_block).collect();
    let mean = |index: usize| blocks.iter().map(|scores| scores[index]).sum::<f64>() / count as f64;
    (0..labellings.len()).map(|index| scorable(&clusters[index], rows.nrows()).map(|_| mean(index))).collect()
}

/// Given the summed distances from each row of `block` to each cluster.
fn summed_silhouettes(
    block: &[usize],
    labels: &[usize],
    clusters: &[Vec<usize>],
    sums: &[[f32; LANES]],
) -> f64 {
    let silhouette = |(lane, &row): (usize, &usize)| {
        let own = labels[row];
        let within = sums[own][lane] / (clusters[own].len() - 1) as f32;
        let others = (0..clusters.len()).filter(|&other| other != own);
        let nearest = others
            .map(|other| sums[other][lane] / clusters[other].len() as f32)
            .fold(f32::INFINITY, f32::min);
        f64::from((nearest - within) / nearest.max(within))
    };
    // A row alone in its cluster divides 0 by 0, and scores 0.
    block.iter().enumerate().map(silhouette).filter(|score| score.is_finite()).sum()
}

/// Adds the distance from each row of `block` to every row, under each of that row's labels.
fn add_distances(
    rows: ArrayView2<f32>,
    block: &[usize],
    labellings: &[Vec<usize>],
    sums: &mut [Vec<[f32; LANES]>],
) {
    let columns = Array2::from_shape_fn((rows.ncols(), LANES), |(column, lane)| {
        rows[[block[lane % block.len()], column]]
    });
    let columns = columns.as_slice().expect("a new table").as_chunks::<LANES>().0;
    let rows = rows.to_slice().expect("contiguous rows").chunks_exact(columns.len().max(1));
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for (index, row) in rows.enumerate() {
                let mut distances = [0.0_f32; LANES];
                for (column, value) in columns.iter().zip(row) {
                    for lane in 0..LANES {
                        distances[lane] += (column[lane] - value) * (column[lane] - value);
                    }
                }
                for distance in &mut distances {
                    *distance = distance.sqrt();
                }
                for (labels, sums) in labellings.iter().zip(&mut *sums) {
                    let sums = &mut sums[labels[index]];
                    for lane in 0..LANES {
                        sums[lane] += distances[lane];
                    }
                }
            }
        },
    );
}

/// The variance between clusters over that within them.
pub fn calinski_harabasz(rows: ArrayView2<f32>, labels: &[usize]) -> Option<f64> {
    let clusters = members(labels);
    let count = scorable(&clusters, rows.nrows())?;
    let middle = super::column_means(rows).mapv(|mean| mean as f32);
    let (mut between, mut within) = (0.0, 0.0);
    for cluster in &clusters {
        let centre = centre(rows, cluster);
        between += cluster.len() as f64 * f64::from(squared_distance(centre.view(), middle.view()));
        within +=
            cluster.iter().map(|&row| f64::from(squared_distance(rows.row(row), centre.view()))).sum::<f64>();
    }
    Some(if within == 0.0 {
        1.0
    } else {
        between / (count - 1) as f64 / (within / (rows.nrows() - count) as f64)
    })
}

/// How far two labellings of the same things agree: 1 wholly, about 0 by chance.
pub fn adjusted_rand_index<A: Ord, B: Ord>(labels: &[(A, B)]) -> f64 {
    fn pairs_alike<Key: Ord>(keys: impl Iterator<Item = Key>) -> f64 {
        let mut counts = BTreeMap::new();
        keys.for_each(|key| *counts.entry(key).or_insert(0.0) += 1.0);
        counts.values().map(|count| count * (count - 1.0) / 2.0).sum()
    }
    let first = pairs_alike(labels.iter().map(|(a, _)| a));
    let second = pairs_alike(labels.iter().map(|(_, b)| b));
    let both = pairs_alike(labels.iter());
    if both == first && both == second {
        return 1.0;
    }
    let by_chance = first * second / pairs_alike(labels.iter().map(|_| ()));
    (both - by_chance) / ((first + second) / 2.0 - by_chance)
}
