//! The sounds that a map is to learn.

use std::sync::Arc;

use super::cluster_names::is_cluster_name;
use crate::hearing::Bands;
use crate::som::Lattice;
use crate::sounds::{BlendEnd, Example, Listen, Sound};

/// Everything that [`train`](super::train) needs. Cheap to clone; edit its fields freely.
#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    /// Examples of the other kind are passed over.
    pub listen: Listen,
    pub lattice: Lattice,
    pub sounds: Vec<Sound>,
    /// Training cuts these into timbre clusters, which become sounds.
    pub unlabelled: Arc<Vec<Example>>,
    /// How many; `None` lets training choose.
    pub clusters: Option<usize>,
    /// That of the last sound check.
    pub bleed: Option<Bands>,
}

impl Draft {
    pub fn new(listen: Listen) -> Self {
        let lattice = Lattice::hexagonal(16, 16);
        Self { listen, lattice, sounds: Vec::new(), unlabelled: Arc::default(), clusters: None, bleed: None }
    }

    /// The sound of this name, which is added if there is none.
    pub fn sound(&mut self, name: &str) -> &mut Sound {
        let index = self.sounds.iter().position(|sound| sound.name == name).unwrap_or_else(|| {
            self.sounds.push(Sound::named(name, &self.sounds));
            self.sounds.len() - 1
        });
        &mut self.sounds[index]
    }

    /// Adds to the examples of the sound of this name, or to the unlabelled ones.
    pub fn teach(&mut self, name: Option<&str>, examples: &[Example]) {
        let kept = match name {
            Some(name) => &mut self.sound(name).examples,
            None => &mut self.unlabelled,
        };
        Arc::make_mut(kept).extend_from_slice(examples);
    }

    /// Makes the sound of this name the only one at this `end` of the blend.
    pub fn set_blend_end(&mut self, name: &str, end: BlendEnd) {
        for sound in &mut self.sounds {
            sound.blend = if sound.name == name { Some(end) } else { sound.blend.filter(|&own| own != end) };
        }
    }

    pub fn forget_sound_check(&mut self) {
        self.bleed = None;
        self.sounds.iter_mut().for_each(|sound| sound.checked_levels_db = None);
    }

    /// Adds what `new` was taught. A sound of the same name gets the new examples in place of its own,
    /// and keeps its settings. Unlabelled examples replace the sounds that were made of them before.
    ///
    /// If they all came from one `folder`, they are the sound of that name where the draft has one, or
    /// where they are new to a draft whose sounds the musician has named.
    pub fn add(&mut self, new: Self, folder: Option<&str>) {
        let is_made_of_them =
            |sound: &Sound| sound.examples.iter().all(|example| new.unlabelled.contains(example));
        let is_one_sound = |folder: &&str| {
            let is_known = self.sounds.iter().any(|sound| sound.name == *folder);
            let has_named_sounds = self.sounds.iter().any(|sound| !is_cluster_name(&sound.name));
            is_known || has_named_sounds && !self.sounds.iter().any(is_made_of_them)
        };
        let is_all_loose = new.sounds.is_empty() && new.clusters.is_none();
        if let Some(name) = folder.filter(|_| is_all_loose).filter(is_one_sound) {
            self.sound(name).examples = new.unlabelled;
            return;
        }
        self.sounds.retain(|sound| !is_made_of_them(sound));
        for sound in new.sounds {
            self.sound(&sound.name).examples = sound.examples;
        }
        self.unlabelled = new.unlabelled;
        self.clusters = new.clusters;
    }
}
