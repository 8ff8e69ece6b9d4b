//! A preset made ready for the audio thread, which then only looks things up.

use std::sync::Arc;

use super::ranks::Ranks;
use crate::motifs::{self, Band, BarIndex, MotifMap};
use crate::preset::{Preset, Route, SCENES, SceneChords, Spot};
use crate::som::Place;
use crate::tonal::{Chart, ChordNet};

/// How many motifs lie on the way from one source to the next: about one an edit.
const LEG_FRAMES: usize = 32;

pub struct Program {
    preset: Preset,
    /// The path's corners, each with how far along the path it lies; the last one closes the loop.
    corners: Vec<(f32, Place)>,
    /// For a path through sources, the morph along each leg.
    frames: Vec<Band>,
    /// Each linked sound, its centre on the sound map and its place on the motif map.
    pub(super) links: Vec<(usize, [f32; 3], Place)>,
    /// Those of the map, and then those of each scene's own.
    ranks: [Option<Ranks>; 1 + SCENES],
    pub(super) bars: BarIndex,
    pub(super) chords: Arc<ChordNet>,
    /// The musician's progression in its key, and then the one that holds under each scene.
    charts: [Option<Chart>; 1 + SCENES],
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
        let ranks = std::array::from_fn(|slot| match slot.checked_sub(1) {
            None => map.map(Ranks::of),
            scene => preset.scene(scene)?.map.as_deref().map(Ranks::of),
        });
        let bars = map.map(BarIndex::of).unwrap_or_default();
        let chords = preset.chords.clone().unwrap_or_else(|| ChordNet::pretrained().into());
        let charts = std::array::from_fn(|slot| {
            preset.progression_under(slot.checked_sub(1)).cloned().map(Chart::from)
        });
        Self { corners, frames, links: links.collect(), ranks, bars, chords, charts, preset }
    }

    pub fn preset(&self) -> &Preset {
        &self.preset
    }

    /// The map that `spot` lies on: the preset's, unless its scene was stored on an earlier one.
    pub fn map_at(&self, spot: Spot) -> Option<&Arc<MotifMap>> {
        self.preset.scene(spot.scene).and_then(|scene| scene.map.as_ref()).or(self.preset.motifs.as_ref())
    }

    pub fn band(&self, spot: Spot) -> Option<&Band> {
        let map = self.map_at(spot)?;
        let on_path = spot.frame.and_then(|frame| self.frames.get(frame));
        Some(on_path.unwrap_or_else(|| map.band(map.lattice().node_at(spot.place))))
    }

    /// The musician's chords while those of this scene hold, and whether they are the scene's own.
    pub(super) fn chart_under(&self, scene: Option<usize>) -> Option<(&Chart, bool)> {
        let chart = self.charts.get(scene.map_or(0, |index| index + 1))?.as_ref()?;
        Some((
            chart,
            self.preset.scene(scene).is_some_and(|scene| matches!(scene.chords, SceneChords::Given(_))),
        ))
    }

    /// See [`Ranks::pushed`].
    pub(super) fn pushed(&self, centre: Spot, push: [f32; 2]) -> Place {
        let own = centre.scene.and_then(|index| self.ranks.get(1 + index)?.as_ref());
        own.or(self.ranks[0].as_ref()).map_or(centre.place, |ranks| ranks.pushed(centre.place, push))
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
        Some(Spot { place, frame, scene: None })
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
fn tour(map: &MotifMap, names: &[String]) -> (Vec<(f32, Place)>, Vec<Band>) {
    let mut stops: Vec<usize> = names.iter().filter_map(|name| map.source_named(name)).collect();
    stops.extend(stops.first().copied());
    let place_of = |stop: usize| map.lattice().flat_place(map.sources()[stop].node);
    let corners = (0u8..).zip(&stops).map(|(leg, &stop)| (f32::from(leg), place_of(stop)));
    let legs = stops.windows(2).map(|leg| motifs::morph(map, leg[0], leg[1], LEG_FRAMES + 1));
    (corners.collect(), legs.flat_map(|leg| leg.into_iter().take(LEG_FRAMES)).collect())
}
