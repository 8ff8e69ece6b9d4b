//! A trained sound map.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::examples::Sound;
use super::som::Som;
use crate::preset::PresetError;
use crate::sounds;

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
    fn from(sounds::SoundMap(map): &sounds::SoundMap) -> Self {
        let fit = &map.fit;
        let weighting =
            |own: &sounds::Discernment| Weighting { leeway: own.leeway.clone(), trusts: own.trusts.clone() };
        Self {
            listen: map.listen.into(),
            sounds: map.sounds.iter().map(Into::into).collect(),
            seed: map.seed,
            fit: Fit {
                som: (&fit.som).into(),
                axes: fit.axes.clone(),
                labels: fit.labels.clone(),
                centres: fit.centres.clone(),
                discernments: fit.discernments.as_ref().map(|all| all.each_ref().map(weighting)),
            },
            scores: map.scores.iter().map(|own| own.iter().cloned().map(Into::into).collect()).collect(),
        }
    }
}

impl TryFrom<SoundMap> for sounds::SoundMap {
    type Error = PresetError;

    fn try_from(saved: SoundMap) -> Result<Self, PresetError> {
        let Fit { som, axes, labels, centres, discernments } = saved.fit;
        let discernments = discernments
            .map(|all| all.map(|Weighting { leeway, trusts }| sounds::Discernment { leeway, trusts }));
        let parts = sounds::Parts {
            listen: saved.listen.into(),
            sounds: saved.sounds.into_iter().map(TryInto::try_into).collect::<Result<_, _>>()?,
            seed: saved.seed,
            fit: Arc::new(sounds::Fit { som: som.try_into()?, axes, labels, centres, discernments }),
            scores: saved.scores.into_iter().map(|own| own.into_iter().map(Into::into).collect()).collect(),
        };
        parts.try_into().map_err(PresetError::damaged)
    }
}

impl From<sounds::Listen> for Listen {
    fn from(listen: sounds::Listen) -> Self {
        match listen {
            sounds::Listen::Hits => Self::Hits,
            sounds::Listen::Flow => Self::Flow,
        }
    }
}

impl From<Listen> for sounds::Listen {
    fn from(listen: Listen) -> Self {
        match listen {
            Listen::Hits => Self::Hits,
            Listen::Flow => Self::Flow,
        }
    }
}

impl From<sounds::Score> for Score {
    fn from(
        sounds::Score { tried, right, taken_for, spread, levels_db, rebound, bounds }: sounds::Score,
    ) -> Self {
        let bounds =
            bounds.map(|sounds::Bounds { middle, radius, noisiest }| Bounds { middle, radius, noisiest });
        Self { tried, right, taken_for, spread, levels_db, rebound, bounds }
    }
}

impl From<Score> for sounds::Score {
    fn from(Score { tried, right, taken_for, spread, levels_db, rebound, bounds }: Score) -> Self {
        let bounds =
            bounds.map(|Bounds { middle, radius, noisiest }| sounds::Bounds { middle, radius, noisiest });
        Self { tried, right, taken_for, spread, levels_db, rebound, bounds }
    }
}
