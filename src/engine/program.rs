//! A preset made ready for the audio thread, which then only looks things up.

use std::sync::Arc;

use crate::motifs::{self, Motif, MotifMap};
use crate::preset::{Preset, Route};
use crate::som::Place;
use crate::tonal::ChordNet;

/// How many motifs lie on the way from one source to the next: about one an edit.
const LEG_FRAMES: usize = 32;

/// A place on the motif map, or a moment of a morph between two sources.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub place: Place,
    pub(super) frame: Option<usize>,
}

impl Spot {
    pub fn at(place: Place) -> Self {
        Self { place: place.map(|side| side.clamp(0.0, 1.0)), frame: None }
    }
}

pub struct Program {
    preset: Preset,
    /// The path's corners, each with how far along the path it lies; the last one closes the loop.
    corners: Vec<(f32, Place)>,
    /// For a path through sources, the morph along each leg.
    frames: Vec<Motif>,
    /// Each linked sound, its centre on the sound map and its place on the motif map.
    pub(super) links: Vec<(usize, [f32; 3], Place)>,
    /// The directions on the motif map in which motifs get higher, and denser.
    pub(super) higher: Place,
    pub(super) denser: Place,
    pub(super) chords: Arc<ChordNet>,
}

impl Program {
    pub fn new(preset: Preset) -> Self {
        let map = preset.motifs.as_deref();
        let (corners, frames) = match (&preset.path, map) {
            (Some(Route::Drawn(points)), _) => (measure(points), Vec::new()),
            (Some(Route::Sources(names)), Some(map)) => tour(map, names),
            _ => Default::default(),
        };
        let links = preset.sounds.iter().flat_map(|sounds| {
            preset.links.iter().filter_map(|link| {
                let sound = sounds.sounds().iter().position(|sound| sound.name == link.sound)?;
                Some((sound, sounds.centre_of(sound), link.place))
            })
        });
        let notes = |motif: &Motif| motif.written().count() as f32;
        let higher = map.map_or([0.0; 2], |map| rise(map, Motif::mean_pitch));
        let denser = map.map_or([0.0; 2], |map| rise(map, notes));
        let chords = preset.chords.clone().unwrap_or_else(|| ChordNet::pretrained().into());
        Self { corners, frames, links: links.collect(), higher, denser, chords, preset }
    }

    pub fn preset(&self) -> &Preset {
        &self.preset
    }

    /// The motif at `spot`, and a number that no other motif of this program has.
    pub fn motif(&self, spot: Spot) -> Option<(usize, &Motif)> {
        let map = self.preset.motifs.as_deref()?;
        let on_path = spot.frame.and_then(|at| Some((map.lattice().node_count() + at, self.frames.get(at)?)));
        Some(on_path.unwrap_or_else(|| {
            let node = map.lattice().node_at(spot.place);
            (node, map.motif(node))
        }))
    }

    pub fn spot_of(&self, node: usize) -> Option<Spot> {
        let lattice = self.preset.motifs.as_ref()?.lattice();
        (node < lattice.node_count()).then(|| Spot::at(lattice.flat_place(node)))
    }

    /// The places that the path passes, in order.
    pub fn path(&self) -> impl Iterator<Item = Place> {
        self.corners.iter().rev().skip(1).rev().map(|&(_, place)| place)
    }

    /// The spot at `share` of the path; if `closed`, the path leads back to its start.
    pub(super) fn along_path(&self, share: f64, closed: bool) -> Option<Spot> {
        let corners = if closed { &self.corners } else { self.corners.split_last()?.1 };
        let along = share as f32 * corners.last()?.0;
        let next = corners.partition_point(|&(at, _)| at <= along).min(corners.len() - 1);
        let ((from_at, from), (to_at, to)) = (corners[next.saturating_sub(1)], corners[next]);
        let part = ((along - from_at) / (to_at - from_at).max(f32::EPSILON)).clamp(0.0, 1.0);
        let place = [0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis]));
        let frame = (!self.frames.is_empty()).then_some((along * LEG_FRAMES as f32) as usize);
        Some(Spot { place, frame })
    }
}

fn measure(points: &[Place]) -> Vec<(f32, Place)> {
    let mut last = (0.0, points.first().copied().unwrap_or_default());
    let corner = |&[x, y]: &Place| {
        last = (last.0 + (x - last.1[0]).hypot(y - last.1[1]), [x, y]);
        last
    };
    points.iter().chain(points.first()).map(corner).collect()
}

/// Every leg takes as long as the others. Sources that were removed since are passed over.
fn tour(map: &MotifMap, names: &[String]) -> (Vec<(f32, Place)>, Vec<Motif>) {
    let mut stops: Vec<usize> = names.iter().filter_map(|name| map.source_named(name)).collect();
    stops.extend(stops.first().copied());
    let place_of = |stop: usize| map.lattice().flat_place(map.sources()[stop].node);
    let corners = (0u8..).zip(&stops).map(|(leg, &stop)| (f32::from(leg), place_of(stop)));
    let legs = stops.windows(2).map(|leg| motifs::morph(map, leg[0], leg[1], LEG_FRAMES + 1));
    (corners.collect(), legs.flat_map(|leg| leg.into_iter().take(LEG_FRAMES)).collect())
}

/// The unit direction in which `measure` rises across the map; zero if it is level.
fn rise(map: &MotifMap, measure: impl Fn(&Motif) -> f32) -> Place {
    let lattice = map.lattice();
    let values: Vec<f32> = (0..lattice.node_count()).map(|node| measure(map.motif(node))).collect();
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    let moment = |axis: usize| -> f32 {
        values
            .iter()
            .enumerate()
            .map(|(node, value)| (value - mean) * (lattice.place(node)[axis] - 0.5))
            .sum()
    };
    let [x, y] = [0, 1].map(moment);
    [x, y].map(|side| side / x.hypot(y).max(1e-2))
}
