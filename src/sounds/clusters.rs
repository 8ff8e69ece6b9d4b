//! Cutting unlabelled sound into timbres, and naming them by their character.

use std::sync::Arc;

use super::example::{Moment, features};
use super::plan::squared_distances;
use super::{Example, Response, Sound, SoundMap};
use crate::stats::Pca;

const COMPONENTS: usize = 8;
/// Unless more are asked for. Few players keep more timbres apart.
const MOST_CLUSTERS: usize = 10;
/// Fewer examples than this a cluster, on average, are too few to choose a number by.
const LEAST_MEAN_SIZE: usize = 4;
/// The brightness up to which each word holds.
const TONES: [(f32, &str); 4] = [(0.25, "dark"), (0.5, "warm"), (0.75, "clear"), (f32::INFINITY, "bright")];
const NOISY: f32 = 0.55;

/// Ward's clusters: `count` of them, or the number up to `room` that sets them apart best.
pub fn cut(examples: &[Example], count: Option<usize>, room: usize) -> Vec<Vec<Example>> {
    if examples.is_empty() {
        return Vec::new();
    }
    let moments: Vec<Moment> = examples.iter().map(Example::moment).collect();
    let features = features(moments.iter());
    let points = Pca::fit(features.view(), COMPONENTS).transform(features.view());
    let apart = squared_distances(points.view(), points.view());
    let size = examples.len();
    let pairs = (0..size).flat_map(|a| (a + 1..size).map(move |b| (a, b)));
    let mut distances: Vec<f32> = pairs.map(|pair| apart[pair].sqrt()).collect();
    let tree = kodama::linkage(&mut distances, size, kodama::Method::Ward);
    let within =
        |count: usize| tree.steps()[..size - count].iter().map(|s| s.dissimilarity.powi(2)).sum::<f32>();
    let quality =
        |count: usize| (within(1) / within(count) - 1.0) * (size - count) as f32 / (count - 1) as f32;
    let counts = 2..=MOST_CLUSTERS.min(room).min(size / LEAST_MEAN_SIZE);
    let count = count.or_else(|| counts.max_by(|&a, &b| quality(a).total_cmp(&quality(b)))).unwrap_or(1);
    let mut clusters: Vec<Vec<Example>> = examples.iter().map(|&example| vec![example]).collect();
    for step in &tree.steps()[..size - count] {
        let merged = [step.cluster1, step.cluster2].map(|cluster| std::mem::take(&mut clusters[cluster]));
        clusters.push(merged.concat());
    }
    clusters.retain(|cluster| !cluster.is_empty());
    clusters
}

/// Appends the clusters to `sounds`, darkest first.
pub fn name(mut clusters: Vec<Vec<Example>>, previous: Option<&SoundMap>, sounds: &mut Vec<Sound>) {
    let mean = |cluster: &[Example], figure: fn(&Moment) -> f32| {
        cluster.iter().map(|example| figure(&example.moment())).sum::<f32>() / cluster.len() as f32
    };
    clusters.sort_by(|a, b| mean(a, Moment::brightness).total_cmp(&mean(b, Moment::brightness)));
    for cluster in clusters {
        let is_free = |name: &str| sounds.iter().all(|sound| sound.name != name);
        let known = previous.and_then(|map| known_as(map, &cluster));
        let known = known.filter(|known| is_free(&known.name) && sounds.iter().all(|s| s.note != known.note));
        let sound = known.cloned().unwrap_or_else(|| {
            let brightness = mean(&cluster, Moment::brightness);
            let tone = TONES.iter().find(|&&(most, _)| brightness <= most).map_or("", |&(_, word)| word);
            let name =
                if mean(&cluster, Moment::noisiness) > NOISY { format!("{tone} noisy") } else { tone.into() };
            let mut names =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
            Sound::named(&names.find(|name| is_free(name)).unwrap_or_default(), sounds)
        });
        sounds.push(Sound { examples: Arc::new(cluster), place: None, ..sound });
    }
}

/// The sound that `map` hears in most of the examples.
fn known_as<'a>(map: &'a SoundMap, examples: &[Example]) -> Option<&'a Sound> {
    let mut votes = vec![0; map.sounds().len()];
    let heard = examples.iter().filter_map(|example| map.name(&example.moment(), Response::Ms25).sound);
    heard.for_each(|sound| votes[sound] += 1);
    votes.iter().position(|&votes| 2 * votes > examples.len()).map(|sound| &map.sounds()[sound])
}
