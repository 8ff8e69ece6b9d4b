//! Which drums of a kit a stroke holds, by a network that was trained on mixed strokes.

use std::array::from_fn;

use fastrand::Rng;
use ndarray::{Array2, aview1, s};

use super::mixing::Mixer;
use crate::hearing::{BANDS, Hit, Template, vectorised};
use crate::sounds::drum::Drum;
use crate::sounds::nodes::Nodes;
use crate::stats::Network;

/// More examples have more to teach, within these numbers of strokes.
const STROKES_AN_EXAMPLE: usize = 24;
const STROKES: [usize; 2] = [16_000, 48_000];

#[derive(Clone)]
pub struct Kit {
    /// Each sound's, as it was when the network was trained.
    pub drums: Vec<Option<Drum>>,
    pub network: Network,
    /// The mean of each drum's nodes, if it has any.
    pub(super) templates: [Option<Template>; Drum::ALL.len()],
}

impl Kit {
    /// What was ringing, and then the slices.
    pub const INPUTS: usize = BANDS + Hit::FEATURES;

    /// `None` if no two of the sounds can be struck together.
    pub fn train(hits: &[(Drum, Hit)], drums: Vec<Option<Drum>>, nodes: &Nodes, seed: u64) -> Option<Self> {
        let rng = &mut Rng::with_seed(seed);
        let mixer = Mixer::new(hits, rng)?;
        let count = (STROKES_AN_EXAMPLE * hits.len()).clamp(STROKES[0], STROKES[1]);
        let (mut rows, mut targets) =
            (Array2::zeros((count, 1 + Self::INPUTS)), Array2::zeros((count, Drum::ALL.len())));
        for row in 0..count {
            let (hit, struck) = mixer.stroke(rng);
            rows.slice_mut(s![row, 1..]).assign(&aview1(&inputs(&hit)));
            struck.iter().for_each(|&drum| targets[(row, drum as usize)] = 1.0);
        }
        Some(Self::new(drums, Network::fit(rows, targets.view(), rng), nodes))
    }

    pub fn new(drums: Vec<Option<Drum>>, network: Network, nodes: &Nodes) -> Self {
        let mean = |drum: Drum| {
            let all = nodes.som.weights().rows().into_iter().zip(&nodes.labels);
            let own: Vec<_> = all.filter(|(_, sound)| drums.get(**sound) == Some(&Some(drum))).collect();
            let feature =
                |index: usize| own.iter().map(|(row, _)| row[index]).sum::<f32>() / own.len() as f32;
            (!own.is_empty()).then(|| from_fn(feature))
        };
        Self { templates: Drum::ALL.map(mean), drums, network }
    }

    /// How likely each of [`Drum::ALL`] is to be in the stroke.
    pub fn chances(&self, hit: &Hit) -> [f32; Drum::ALL.len()] {
        let mut chances = [0.0; Drum::ALL.len()];
        vectorised(
            #[inline(always)]
            || chances = self.network.respond(&inputs(hit)),
        );
        chances
    }
}

/// Eighth roots of power, with the loudness divided out.
#[inline(always)]
fn inputs(hit: &Hit) -> [f32; Kit::INPUTS] {
    let mut inputs = [0.0; Kit::INPUTS];
    inputs[BANDS..].copy_from_slice(hit.slices.as_flattened());
    inputs[..BANDS].copy_from_slice(&hit.sounding());
    inputs.iter_mut().for_each(|power| *power = (*power + 1e-20).sqrt().sqrt().sqrt());
    let scale = Hit::FEATURES as f32 / aview1(&inputs[BANDS..]).sum();
    inputs.iter_mut().for_each(|root| *root *= scale);
    inputs
}
