//! Lattices and their weights.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::preset::PresetError;
use crate::som;

#[derive(Serialize, Deserialize)]
pub struct Lattice {
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub hexagonal: bool,
    pub toroidal: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Som {
    pub lattice: Lattice,
    /// Node after node.
    pub weights: Vec<f32>,
}

impl From<som::Lattice> for Lattice {
    fn from(lattice: som::Lattice) -> Self {
        Self {
            width: lattice.width(),
            height: lattice.height(),
            depth: lattice.depth(),
            hexagonal: lattice.is_hexagonal(),
            toroidal: lattice.is_toroidal(),
        }
    }
}

impl TryFrom<Lattice> for som::Lattice {
    type Error = PresetError;

    fn try_from(saved: Lattice) -> Result<Self, PresetError> {
        let shape = if saved.hexagonal { Self::hexagonal } else { Self::rectangular };
        let lattice = shape(saved.width, saved.height).with_depth(saved.depth);
        if saved.toroidal { lattice.toroidal() } else { lattice }.check().map_err(PresetError::damaged)
    }
}

impl From<&som::Som> for Som {
    fn from(som: &som::Som) -> Self {
        Self { lattice: som.lattice().into(), weights: som.weights().iter().copied().collect() }
    }
}

impl TryFrom<Som> for som::Som {
    type Error = PresetError;

    fn try_from(Som { lattice, weights }: Som) -> Result<Self, PresetError> {
        let lattice = som::Lattice::try_from(lattice)?;
        let shape = (lattice.node_count(), weights.len() / lattice.node_count());
        Array2::from_shape_vec(shape, weights)
            .ok()
            .filter(|weights| !weights.is_empty() && weights.iter().all(|weight| weight.is_finite()))
            .map(|weights| Self::new(lattice, weights))
            .ok_or_else(|| PresetError::damaged("the map's weights are not one row of finite numbers a node"))
    }
}
