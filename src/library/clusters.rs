//! Dividing a collection into clusters, by either method.

use std::cmp::Reverse;

use ndarray::{Array1, ArrayView2};

use crate::som::{Cancelled, GrowingMap, Progress, Unit};
use crate::stats::{Fitting, Mixture, calinski_harabasz, centre, members, silhouettes, squared_distance};

pub const MOST_CLUSTERS: usize = 100;
/// The most that are tried when no number is given: as many playlists as one takes in at a glance.
const MOST_CHOSEN_CLUSTERS: usize = 12;
/// Below this silhouette a collection is one cloud without gaps, whose best division is often just
/// in half. That sorts nothing, so such a collection gets a number that suits its size.
const CLEAR_SILHOUETTE: f64 = 0.25;
/// A small collection has more poor fits to fall into, and its restarts cost less. Together they
/// fit about this many rows.
const RESTARTED_ROWS: usize = 4_000;
const LEAST_RESTARTS: usize = 4;
const MOST_RESTARTS: usize = 24;
/// A cluster needs several tracks a dimension before its shape means more than chance.
const PRIOR_TRACKS_PER_DIMENSION: f64 = 4.0;
/// Child maps are opened until there are this many units for each cluster to be made of.
const UNITS_PER_CLUSTER: usize = 2;

#[derive(Clone, Copy)]
pub enum Method<'a> {
    Mixture {
        seed: u64,
    },
    /// Units of this map, merged.
    Units(&'a GrowingMap),
}

pub struct Clusters {
    /// One a track. Cluster 0 is the largest, and none is empty.
    pub labels: Vec<usize>,
    /// Each cluster's tracks, the most typical first.
    pub members: Vec<Vec<usize>>,
    /// `None` for one cluster, or for one a track.
    pub silhouette: Option<f64>,
    pub calinski_harabasz: Option<f64>,
}

impl Clusters {
    /// Exactly `count` clusters, if there are that many rows; or the number with the best silhouette.
    pub fn find(
        rows: ArrayView2<f32>,
        method: Method,
        count: Option<usize>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let all_alike = rows.outer_iter().all(|row| row == rows.row(0));
        let counts = match count {
            Some(count) => count.min(rows.nrows())..=count.min(rows.nrows()),
            None if all_alike || rows.nrows() < 3 => 1..=1,
            None => 2..=(rows.nrows() / 2).clamp(2, MOST_CHOSEN_CLUSTERS),
        };
        let mut candidates = Vec::new();
        for count in counts.clone() {
            progress.report(((count - 1) as f32 / *counts.end() as f32).powi(2))?;
            let groups = match method {
                Method::Mixture { seed } => {
                    let restarts = (RESTARTED_ROWS / rows.nrows()).clamp(LEAST_RESTARTS, MOST_RESTARTS);
                    let prior_rows = PRIOR_TRACKS_PER_DIMENSION * rows.ncols() as f64;
                    members(
                        &Mixture::fit(rows, &Fitting { components: count, restarts, prior_rows, seed })
                            .labels,
                    )
                }
                Method::Units(map) => merged(rows, opened_units(map, UNITS_PER_CLUSTER * count), count),
            };
            candidates.push(labelled(split(rows, groups, count), rows.nrows()));
        }
        let enough =
            (rows.nrows() / 3).isqrt().min(MOST_CHOSEN_CLUSTERS / 2).clamp(*counts.start(), *counts.end());
        let scored = silhouettes(rows, &candidates).into_iter().zip(candidates).zip(counts);
        let scored = scored
            .filter(|((score, _), count)| {
                (enough..=2 * enough + 1).contains(count) || *score >= Some(CLEAR_SILHOUETTE)
            })
            .map(|(scored, _)| scored);
        let (silhouette, labels) =
            scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).expect("a count");
        let members = members(&labels)
            .into_iter()
            .map(|group| by_distance(rows, &group).into_iter().map(|(row, _)| row).collect());
        Ok(Self {
            members: members.collect(),
            silhouette,
            calinski_harabasz: calinski_harabasz(rows, &labels),
            labels,
        })
    }
}

/// The top map's units, with the worst replaced by their children until there are `wanted`.
fn opened_units(map: &GrowingMap, wanted: usize) -> Vec<Vec<usize>> {
    let used = |unit: &&Unit| !unit.rows.is_empty();
    let mut units: Vec<&Unit> = map.units.iter().filter(used).collect();
    while units.len() < wanted {
        let parents =
            units.iter().enumerate().filter_map(|(at, unit)| Some((at, unit.error, unit.child.as_ref()?)));
        let Some((at, _, child)) = parents.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        units.splice(at..=at, child.units.iter().filter(used));
    }
    units.into_iter().map(|unit| unit.rows.clone()).collect()
}

/// Ward's rule: joins the two groups whose union adds least variance, until `count` are left.
fn merged(rows: ArrayView2<f32>, mut groups: Vec<Vec<usize>>, count: usize) -> Vec<Vec<usize>> {
    let mut centres: Vec<Array1<f32>> = groups.iter().map(|group| centre(rows, group)).collect();
    while groups.len() > count {
        let cost = |(a, b): (usize, usize)| {
            let [size_a, size_b] = [a, b].map(|group| groups[group].len() as f32);
            (
                size_a * size_b / (size_a + size_b) * squared_distance(centres[a].view(), centres[b].view()),
                a,
                b,
            )
        };
        let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let (_, kept, gone) = pairs.map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).expect("two groups");
        let moved = groups.swap_remove(gone);
        groups[kept].extend(moved);
        centres.swap_remove(gone);
        centres[kept] = centre(rows, &groups[kept]);
    }
    groups
}

/// Makes up a shortfall of groups: the widest loses the rows nearer its outlier than its centre.
/// Copies of one sound are parted only when nothing else is left to divide.
fn split(rows: ArrayView2<f32>, mut groups: Vec<Vec<usize>>, count: usize) -> Vec<Vec<usize>> {
    groups.retain(|group| !group.is_empty());
    while groups.len() < count {
        let divisible = groups.iter().enumerate().filter(|(_, group)| group.len() > 1);
        let spread = |ranked: &[(usize, f32)]| ranked.iter().map(|(_, square)| square).sum::<f32>();
        let ranked = divisible.map(|(at, group)| (at, by_distance(rows, group)));
        let (at, mut ranked) =
            ranked.max_by(|a, b| spread(&a.1).total_cmp(&spread(&b.1))).expect("more rows than groups");
        let (outlier, _) = ranked.pop().expect("two rows");
        let (mut kept, mut parted) = (Vec::new(), vec![outlier]);
        for (row, to_centre) in ranked {
            let nearer = !kept.is_empty() && squared_distance(rows.row(row), rows.row(outlier)) < to_centre;
            if nearer { parted.push(row) } else { kept.push(row) }
        }
        groups[at] = kept;
        groups.push(parted);
    }
    groups
}

/// A group's rows with their squared distances from its centre, the nearest first.
fn by_distance(rows: ArrayView2<f32>, group: &[usize]) -> Vec<(usize, f32)> {
    let centre = centre(rows, group);
    let mut ranked: Vec<_> =
        group.iter().map(|&row| (row, squared_distance(rows.row(row), centre.view()))).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    ranked
}

fn labelled(mut groups: Vec<Vec<usize>>, rows: usize) -> Vec<usize> {
    groups.sort_by_key(|group| (Reverse(group.len()), group.iter().min().copied()));
    let mut labels = vec![0; rows];
    for (label, group) in groups.iter().enumerate() {
        group.iter().for_each(|&row| labels[row] = label);
    }
    labels
}
