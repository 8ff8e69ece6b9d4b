//! The sounds that a map is to learn.

use std::sync::Arc;

use crate::som::Lattice;
use crate::sounds::{Example, Listen, Sound};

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
}

impl Draft {
    pub fn new(listen: Listen) -> Self {
        let lattice = Lattice::hexagonal(16, 16);
        Self { listen, lattice, sounds: Vec::new(), unlabelled: Arc::default(), clusters: None }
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
        Arc::make_mut(kept).extend(examples);
    }
}
