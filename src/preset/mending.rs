//! Changing a preset's maps without harm to what is laid over them.

use std::sync::Arc;

use super::{Holds, Preset, Route};
use crate::motifs::MotifMap;
use crate::sounds::SoundMap;

/// Each `set` returns what the musician should be told.
impl Preset {
    /// Scenes keep the map that they were stored on, links move with their sources, and the path passes
    /// over sources that have gone.
    pub fn set_motifs(&mut self, map: Arc<MotifMap>) -> Vec<String> {
        let mut told = Vec::new();
        if let Some(old) = self.motifs.replace(map.clone()) {
            for scene in self.scenes.iter_mut().flatten() {
                let stored_on = scene.map.take().unwrap_or_else(|| old.clone());
                scene.map = Some(stored_on).filter(|stored_on| !stored_on.plays_as(&map));
            }
            for link in &mut self.links {
                let Some(source) = old.source_at(old.lattice().node_at(link.place)) else { continue };
                match map.source_named(&source.name).map(|index| map.sources()[index].node) {
                    Some(node) if node == map.lattice().node_at(link.place) => {}
                    Some(node) => link.place = map.lattice().flat_place(node),
                    None => told.push(format!(
                        "\"{}\" was linked to \"{}\", which has gone; it still pulls the puck to that place",
                        link.sound, source.name
                    )),
                }
            }
        }
        if let Some(Route::Sources(names)) = &mut self.path {
            let mut gone: Vec<String> =
                names.extract_if(.., |name| map.source_named(name).is_none()).collect();
            gone.sort();
            gone.dedup();
            told.extend(
                gone.iter().map(|name| format!("the path no longer passes \"{name}\", which has gone")),
            );
            if !gone.is_empty() {
                names.dedup();
            }
            if names.is_empty() {
                self.path = None;
            }
        }
        told
    }

    /// Scenes, their chain, the path and links are places on the map, and the preset's name was the map's.
    pub fn clear_motifs(&mut self) {
        self.name.clear();
        self.motifs = None;
        self.scenes = Default::default();
        self.chain = Default::default();
        self.path = None;
        self.links.clear();
        self.holds = Holds::default();
    }

    /// Links from sounds that have gone go with them.
    pub fn set_sounds(&mut self, map: Option<Arc<SoundMap>>) -> Vec<String> {
        let sounds = map.as_deref().map_or(&[][..], SoundMap::sounds);
        let gone = self.links.extract_if(.., |link| sounds.iter().all(|sound| sound.name != link.sound));
        let told =
            gone.map(|link| format!("the link from \"{}\" has gone with that sound", link.sound)).collect();
        self.sounds = map;
        told
    }
}
