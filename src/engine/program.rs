//! A preset made ready for the audio thread, which then only looks things up.

use std::sync::{Arc, LazyLock};

use super::ranks::Ranks;
use crate::motifs::{self, Band, BarIndex, MotifMap};
use crate::preset::{Preset, Route, SCENES, SceneChords, Spot, factory};
use crate::som::Place;
use crate::tonal::{Chart, ChordNet};

/// How many motifs lie on the way from one source to the next: about one an edit.
const LEG_FRAMES: usize = 32;

pub struct Program {
    preset: Preset,
    /// The path's corners, each with how far along the path it lies; the last one closes the loop.
    corners: Vec<(f32, Place)>,
    /// For a path through sources, each one's index, and the morph along each leg.
    stops: Vec<usize>,
    frames: Arc<[Band]>,
    /// Each linked sound, its centre on the sound map and its place on the motif map.
    pub(super) links: Vec<(usize, [f32; 3], Place)>,
    /// Those of the map, and then those of each scene's own.
    ranks: [Option<Arc<Ranks>>; 1 + SCENES],
    pub(super) bars: Arc<BarIndex>,
    pub(super) chords: Arc<ChordNet>,
    /// The musician's progression in its key, and then the one that holds under each scene.
    charts: [Option<Chart>; 1 + SCENES],
}

impl Program {
    pub fn new(preset: Preset) -> Self {
        Self::after(None, preset)
    }

    /// What a new instance plays. It is made once, and shared by them all.
    pub fn of_default_preset() -> Arc<Self> {
        static DEFAULT: LazyLock<Arc<Program>> =
            LazyLock::new(|| Arc::new(Program::new(factory::default_preset())));
        DEFAULT.clone()
    }

    /// As [`Self::new`], but what was worked out for maps that `preset` still has is not worked out again.
    pub fn followed_by(&self, preset: Preset) -> Self {
        Self::after(Some(self), preset)
    }

    fn after(previous: Option<&Self>, preset: Preset) -> Self {
        let map = preset.motifs.as_ref();
        let on_same_map = previous.filter(|previous| {
            previous.preset.motifs.as_ref().zip(map).is_some_and(|(old, new)| are_alike(old, new))
        });
        let (corners, stops) = match (&preset.path, map) {
            (Some(Route::Drawn(points)), _) => (measure(points), Vec::new()),
            (Some(Route::Sources(names)), Some(map)) => tour(map, names),
            _ => Default::default(),
        };
        let frames = match on_same_map.filter(|previous| previous.stops == stops) {
            Some(previous) => previous.frames.clone(),
            None => map.map(|map| morphs(map, &stops)).unwrap_or_default(),
        };
        let bars = match on_same_map {
            Some(previous) => previous.bars.clone(),
            None => Arc::new(map.map(|map| BarIndex::of(map)).unwrap_or_default()),
        };
        let ranks = std::array::from_fn(|slot| {
            let map = map_in(&preset, slot)?;
            let known = previous.and_then(|previous| previous.ranks_of(map));
            Some(known.unwrap_or_else(|| Arc::new(Ranks::of(map))))
        });
        let links = preset.sounds.iter().flat_map(|sounds| {
            preset.links.iter().filter_map(|link| {
                let sound = sounds.sounds().iter().position(|sound| sound.name == link.sound)?;
                Some((sound, sounds.centre_of(sound), link.place))
            })
        });
        let chords = preset.chords.clone().unwrap_or_else(|| ChordNet::pretrained().into());
        let charts = std::array::from_fn(|slot| {
            preset.progression_under(slot.checked_sub(1)).cloned().map(Chart::from)
        });
        Self { corners, stops, frames, links: links.collect(), ranks, bars, chords, charts, preset }
    }

    fn ranks_of(&self, map: &Arc<MotifMap>) -> Option<Arc<Ranks>> {
        let holds = |&slot: &usize| map_in(&self.preset, slot).is_some_and(|own| are_alike(own, map));
        self.ranks[(0..self.ranks.len()).find(holds)?].clone()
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

/// The corners and the stops of a path through sources. Every leg takes as long as the others, and sources that
/// were removed since are passed over.
fn tour(map: &MotifMap, names: &[String]) -> (Vec<(f32, Place)>, Vec<usize>) {
    let mut stops: Vec<usize> = names.iter().filter_map(|name| map.source_named(name)).collect();
    stops.extend(stops.first().copied());
    let place_of = |stop: usize| map.lattice().flat_place(map.sources()[stop].node);
    let corners = (0u8..).zip(&stops).map(|(leg, &stop)| (f32::from(leg), place_of(stop)));
    (corners.collect(), stops)
}

fn morphs(map: &MotifMap, stops: &[usize]) -> Arc<[Band]> {
    let legs = stops.windows(2).map(|leg| motifs::morph(map, leg[0], leg[1], LEG_FRAMES + 1));
    legs.flat_map(|leg| leg.into_iter().take(LEG_FRAMES)).collect()
}

/// The preset's map in slot 0, and then each scene's own.
fn map_in(preset: &Preset, slot: usize) -> Option<&Arc<MotifMap>> {
    match slot.checked_sub(1) {
        None => preset.motifs.as_ref(),
        scene => preset.scene(scene)?.map.as_ref(),
    }
}

/// Whether they differ in names at most.
fn are_alike(one: &Arc<MotifMap>, other: &Arc<MotifMap>) -> bool {
    let nodes = |map: &MotifMap| Vec::from_iter(map.sources().iter().map(|source| source.node));
    Arc::ptr_eq(one, other)
        || one.options() == other.options() && nodes(one) == nodes(other) && one.plays_as(other)
}

impl From<Preset> for Arc<Program> {
    fn from(preset: Preset) -> Self {
        Self::new(Program::new(preset))
    }
}
