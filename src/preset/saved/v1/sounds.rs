//! A trained sound map.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::examples::Sound;
use super::som::Som;
use crate::preset::PresetError;
use crate::sounds::flow::{self, FlowClassifier};
use crate::sounds::hits::{self, HitClassifier};
use crate::sounds::{self, Model, Nodes, Response, Scored};

#[derive(Serialize, Deserialize)]
pub struct SoundMap {
    pub listen: Listen,
    pub sounds: Vec<Sound>,
    pub seed: u64,
    pub fit: Fit,
    /// Each sound's: three lists for hits, one a response, and one for flow.
    pub scores: Vec<Vec<Score>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listen {
    Hits,
    Flow,
}

#[derive(Serialize, Deserialize)]
pub struct Fit {
    pub som: Som,
    /// For flow, the discriminant's axes, one after another.
    pub axes: Vec<f32>,
    pub labels: Vec<usize>,
    pub centres: Vec<[f32; 3]>,
    /// For hits, at each response.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discernments: Option<[Weighting; 3]>,
}

#[derive(Serialize, Deserialize)]
pub struct Weighting {
    /// The axes along which a misfit counts for less, one after another.
    pub leeway: Vec<f32>,
    /// What each node's vote weighs.
    pub trusts: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct Score {
    pub tried: usize,
    pub right: usize,
    pub taken_for: Vec<(usize, usize)>,
    pub spread: f32,
    pub levels_db: [f32; 2],
    /// For hits, in frames.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rebound: Option<u8>,
    /// For flow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
}

#[derive(Serialize, Deserialize)]
pub struct Bounds {
    pub middle: Vec<f32>,
    pub radius: f32,
    pub noisiest: f32,
}

impl From<&sounds::SoundMap> for SoundMap {
    fn from(map: &sounds::SoundMap) -> Self {
        let Nodes { som, labels, centres } = map.nodes();
        let fit = Fit {
            som: som.into(),
            axes: Vec::new(),
            labels: labels.clone(),
            centres: centres.clone(),
            discernments: None,
        };
        let (listen, fit, scores) = match &*map.model {
            Model::Hits(Scored { classifier, scores }) => {
                let discernments = classifier.weightings.as_ref().map(|all| all.each_ref().map(Into::into));
                let scores = saved_scores(scores, |sound, score| Score {
                    rebound: classifier.rebound_frames[sound],
                    ..score
                });
                (Listen::Hits, Fit { discernments, ..fit }, scores)
            }
            Model::Flow(Scored { classifier, scores }) => {
                let bounds = |sound: usize| classifier.bounds[sound].clone().map(Into::into);
                let scores = saved_scores(scores, |sound, score| Score { bounds: bounds(sound), ..score });
                (Listen::Flow, Fit { axes: classifier.axes.clone(), ..fit }, scores)
            }
        };
        Self { listen, sounds: map.sounds.iter().map(Into::into).collect(), seed: map.seed, fit, scores }
    }
}

/// `complete` adds what the classifier holds of a sound.
fn saved_scores(scores: &[Vec<sounds::Score>], complete: impl Fn(usize, Score) -> Score) -> Vec<Vec<Score>> {
    let saved = |(sound, score): (usize, &sounds::Score)| complete(sound, score.into());
    scores.iter().map(|own| own.iter().enumerate().map(saved).collect()).collect()
}

impl TryFrom<SoundMap> for sounds::SoundMap {
    type Error = PresetError;

    fn try_from(saved: SoundMap) -> Result<Self, PresetError> {
        let Fit { som, axes, labels, centres, discernments } = saved.fit;
        let nodes = Nodes { som: som.try_into()?, labels, centres };
        let scores = saved.scores.iter().map(|own| own.iter().map(Into::into).collect()).collect();
        let scores_in = |list: usize| saved.scores.into_iter().nth(list).into_iter().flatten();
        let model = match saved.listen {
            Listen::Hits => {
                let weightings = discernments.map(|all| all.map(Into::into));
                let rebound_frames = scores_in(Response::Ms10 as usize).map(|score| score.rebound).collect();
                Model::Hits(Scored {
                    classifier: HitClassifier {
                        nodes,
                        weightings,
                        rebound_frames,
                        is_voice: false,
                        kit: None,
                    },
                    scores,
                })
            }
            Listen::Flow => {
                let bounds = scores_in(0).map(|score| score.bounds.map(Into::into)).collect();
                Model::Flow(Scored { classifier: FlowClassifier { nodes, axes, bounds }, scores })
            }
        };
        let sounds = saved.sounds.into_iter().map(TryInto::try_into).collect::<Result<_, _>>()?;
        let map = Self { sounds, seed: saved.seed, bleed: None, model: Arc::new(model) };
        if map.is_valid() {
            Ok(map)
        } else {
            Err(PresetError::damaged("the parts of the sound map do not fit together"))
        }
    }
}

impl From<&hits::Weighting> for Weighting {
    fn from(weighting: &hits::Weighting) -> Self {
        Self { leeway: weighting.variation_axes.clone(), trusts: weighting.node_weights.clone() }
    }
}

impl From<Weighting> for hits::Weighting {
    fn from(Weighting { leeway, trusts }: Weighting) -> Self {
        Self { variation_axes: leeway, node_weights: trusts }
    }
}

impl From<&sounds::Score> for Score {
    fn from(&sounds::Score { tried, right, ref taken_for, spread, levels_db }: &sounds::Score) -> Self {
        Self { tried, right, taken_for: taken_for.clone(), spread, levels_db, rebound: None, bounds: None }
    }
}

impl From<&Score> for sounds::Score {
    fn from(&Score { tried, right, ref taken_for, spread, levels_db, .. }: &Score) -> Self {
        Self { tried, right, taken_for: taken_for.clone(), spread, levels_db }
    }
}

impl From<flow::Bounds> for Bounds {
    fn from(flow::Bounds { middle, radius, noisiest }: flow::Bounds) -> Self {
        Self { middle, radius, noisiest }
    }
}

impl From<Bounds> for flow::Bounds {
    fn from(Bounds { middle, radius, noisiest }: Bounds) -> Self {
        Self { middle, radius, noisiest }
    }
}
