//! Cutting unlabelled sound into timbres, and naming them by their character.

use std::sync::Arc;

use ndarray::ArrayView2;

use super::cluster_names::TONES;
use crate::sounds::classifier::{Input, feature_rows};
use crate::sounds::layout::squared_distances;
use crate::sounds::{Example, Sound, SoundMap};
use crate::stats::{Pca, Tree, silhouettes};

const COMPONENTS: usize = 8;
/// Unless more are asked for. Few players keep more timbres apart.
const MOST_CLUSTERS: usize = 10;
/// A cluster of fewer examples, or of under 2% of them, is strays and no timbre.
const FEWEST_EXAMPLES: usize = 3;
/// The coarsest cuts score best, so the finest is taken whose silhouette is this share of the best.
const SILHOUETTE_SHARE: f64 = 0.85;
/// Below this silhouette it is all one timbre.
const LEAST_SILHOUETTE: f64 = 0.2;
const NOISY: f32 = 0.55;

/// Ward's clusters: `count` of them, or the number up to `room` that sets them apart best.
pub fn cut(examples: &[Example], count: Option<usize>, room: usize) -> Vec<Vec<Example>> {
    if examples.is_empty() {
        return Vec::new();
    }
    let inputs: Vec<_> = examples.iter().map(Example::input).collect();
    let features = feature_rows(inputs.iter().map(Box::as_ref));
    let points = Pca::fit(features.view(), COMPONENTS).transform(features.view());
    let tree = Tree::ward(squared_distances(points.view(), points.view()).sqrt().view());
    let clusters = tree.cut(count.unwrap_or_else(|| clearest_count(&tree, points.view(), room)));
    // In the order in which they were played, which cross-validation relies on.
    let gather = |mut rows: Vec<usize>| {
        rows.sort_unstable();
        rows.into_iter().map(|row| examples[row].clone()).collect()
    };
    clusters.into_iter().map(gather).collect()
}

fn clearest_count(tree: &Tree, points: ArrayView2<f32>, room: usize) -> usize {
    let fewest = FEWEST_EXAMPLES.max(points.nrows() / 50);
    let cuts = (2..=MOST_CLUSTERS.min(room)).map(|count| tree.cut(count));
    let labels = |cut: Vec<Vec<usize>>| {
        let mut labels = vec![0; points.nrows()];
        cut.iter().enumerate().for_each(|(label, rows)| rows.iter().for_each(|&row| labels[row] = label));
        labels
    };
    let cuts: Vec<_> =
        cuts.take_while(|cut| cut.iter().all(|rows| rows.len() >= fewest)).map(labels).collect();
    let scores: Vec<f64> = silhouettes(points, &cuts).into_iter().map(|score| score.unwrap_or(0.0)).collect();
    let needed = scores.iter().fold(LEAST_SILHOUETTE, |needed, score| needed.max(SILHOUETTE_SHARE * score));
    scores.iter().rposition(|&score| score >= needed).map_or(1, |index| index + 2)
}

/// Appends the clusters to `sounds`, darkest first.
pub fn name(mut clusters: Vec<Vec<Example>>, previous: Option<&SoundMap>, sounds: &mut Vec<Sound>) {
    let mean = |cluster: &[Example], figure: fn(&(dyn Input + 'static)) -> f32| {
        cluster.iter().map(|example| figure(&*example.input())).sum::<f32>() / cluster.len() as f32
    };
    clusters.sort_by(|a, b| mean(a, Input::brightness).total_cmp(&mean(b, Input::brightness)));
    for cluster in clusters {
        let is_free = |name: &str| sounds.iter().all(|sound| sound.name != name);
        let known = previous.and_then(|map| known_as(map, &cluster));
        let known =
            known.filter(|known| is_free(&known.name) && sounds.iter().all(|s| s.key() != known.key()));
        let sound = known.cloned().unwrap_or_else(|| {
            let brightness = mean(&cluster, Input::brightness);
            let tone = TONES.iter().find(|&&(most, _)| brightness <= most).map_or("", |&(_, word)| word);
            let name =
                if mean(&cluster, Input::noisiness) > NOISY { format!("{tone} noisy") } else { tone.into() };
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
    let heard = examples.iter().filter_map(|example| map.name(example)?.sound());
    heard.for_each(|sound| votes[sound] += 1);
    votes.iter().position(|&votes| 2 * votes > examples.len()).map(|sound| &map.sounds()[sound])
}
