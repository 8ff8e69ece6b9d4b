//! Maps, and what is laid over them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Chain, Holds, Link, Route, SCENES, Scene, SceneChords};
use crate::controls::{Control, Controls, Settings};
use crate::motifs::MotifMap;
use crate::sounds::SoundMap;
use crate::tonal::{ChordNet, Progression};

/// Everything that is saved. Cheap to clone, since the maps are shared and immutable.
#[derive(Clone, Default)]
pub struct Preset {
    pub name: String,
    pub sounds: Option<Arc<SoundMap>>,
    pub motifs: Option<Arc<MotifMap>>,
    pub links: Vec<Link>,
    pub path: Option<Route>,
    /// The chords that the motifs are played over, from the song's first bar, unless a player is followed.
    pub progression: Option<Progression>,
    pub scenes: [Option<Scene>; SCENES],
    pub chain: Chain,
    /// The controls that loading this preset sets.
    pub settings: Settings,
    /// What Freeze, the locks and the parts hold, where those settings have them on.
    pub holds: Holds,
    /// MIDI learn: the control that each CC number moves.
    pub learnt: BTreeMap<u8, Control>,
    /// The chord network, if it was trained on the musician's own songs.
    pub chords: Option<Arc<ChordNet>>,
}

impl Preset {
    pub fn with_sounds(self, sounds: Option<Arc<SoundMap>>) -> Self {
        Self { sounds, ..self }
    }

    pub fn with_motifs(self, motifs: Option<Arc<MotifMap>>) -> Self {
        Self { motifs, ..self }
    }

    /// Takes the halves that `other` has. Scenes, their chain, the path and links are places on a motif map, so
    /// they come and go with it.
    pub fn combined_with(mut self, other: Self) -> Self {
        if other.motifs.is_some() {
            self.motifs = other.motifs;
            self.scenes = other.scenes;
            self.chain = other.chain;
            self.path = other.path;
            self.links = other.links;
            self.holds = other.holds;
        }
        self.sounds = other.sounds.or(self.sounds);
        self.progression = other.progression.or(self.progression);
        self.chords = other.chords.or(self.chords);
        self.settings.extend(other.settings);
        self.learnt.extend(other.learnt);
        Self { name: other.name, ..self }
    }

    /// The first of its path, links and scenes that the engine could not play. The maps check
    /// themselves as they are made.
    pub(super) fn part_out_of_range(&self) -> Option<&'static str> {
        let on_the_map = |place: &[f32; 2]| place.iter().all(|side| (0.0..=1.0).contains(side));
        let route_fits = match &self.path {
            Some(Route::Drawn(points)) => points.len() <= Route::MAX_POINTS && points.iter().all(on_the_map),
            Some(Route::Sources(names)) => names.len() <= Route::MAX_SOURCES,
            None => true,
        };
        let links_fit =
            self.links.len() <= Link::MAX && self.links.iter().all(|link| on_the_map(&link.place));
        let scenes_fit = self
            .scenes
            .iter()
            .flatten()
            .flat_map(|scene| scene.settings.keys())
            .all(|c| Scene::CONTROLS.contains(c));
        let parts = [(route_fits, "path"), (links_fit, "links"), (scenes_fit, "scenes")];
        parts.into_iter().find(|(fits, _)| !fits).map(|(_, part)| part)
    }

    /// The progression that is played while this scene's chords hold. With none, each place plays its own.
    pub fn progression_under(&self, scene: Option<usize>) -> Option<&Progression> {
        match self.scene(scene).map(|scene| &scene.chords) {
            Some(SceneChords::Own) => None,
            Some(SceneChords::Given(progression)) => Some(progression),
            Some(SceneChords::Presets) | None => self.progression.as_ref(),
        }
    }

    pub fn scene(&self, index: Option<usize>) -> Option<&Scene> {
        self.scenes.get(index?)?.as_ref()
    }

    /// The default controls, with this preset's settings over them.
    pub fn controls(&self) -> Controls {
        Controls::of(&self.settings)
    }
}
