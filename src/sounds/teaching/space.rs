//! A space as a sound map for the plugin.

use std::path::PathBuf;

use ndarray::{Axis, s};

use super::Draft;
use super::recordings::examples_in;
use crate::files::audio::Unused;
use crate::som::{Lattice, Progress};
use crate::sounds::{Listen, SoundMap};
use crate::timbre::{Space, Timbre, read_sound};

impl Space {
    /// A draft that pins each trained sound where the space has it, with each axis stretched over the
    /// whole map. If there are more sounds than a map holds, the nearest share a name and a note.
    ///
    /// Unless `listen` says otherwise, the map listens for hits if most of the sounds are struck. Also
    /// returns the files that it cannot hear that way, such as a click in a map for flow.
    pub fn draft(
        &self,
        files: &[PathBuf],
        names: &[String],
        lattice: Lattice,
        listen: Option<Listen>,
        progress: &Progress,
    ) -> Result<(Draft, Vec<Unused>), Unused> {
        let files = &files[..self.trained()];
        let listen = listen.map_or_else(|| suited_to(files), Ok)?;
        // Live sound is placed between nodes by straight lines, so the map has edges even for a torus.
        let lattice = Lattice::rectangular(lattice.width(), lattice.height()).with_depth(lattice.depth());
        let mut draft = Draft { lattice, ..Draft::new(listen) };
        let heard = progress.over(files, |file, progress| examples_in(file, listen, files.len(), progress));
        let mut unheard = Vec::new();
        let heard: Vec<_> = heard
            .into_iter()
            .map(|heard| heard.map_err(|file| unheard.push(file)).unwrap_or_default())
            .collect();
        let places = self.places.slice(s![..files.len(), ..]);
        let low = places.fold_axis(Axis(0), f32::MAX, |low, &place| low.min(place));
        let high = places.fold_axis(Axis(0), f32::MIN, |high, &place| high.max(place));
        let mut groups = self.tree.cut(lattice.node_count().min(SoundMap::MAX_SOUNDS));
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort_unstable();
        let sides = [lattice.width(), lattice.height(), lattice.depth()];
        for mut group in groups {
            group.retain(|&sound| !heard[sound].is_empty());
            let Some(name) = group.first().map(|&sound| &names[sound]) else { continue };
            group.iter().for_each(|&sound| draft.teach(Some(name), &heard[sound]));
            let middle = places.select(Axis(0), &group).sum_axis(Axis(0)) / group.len() as f32;
            draft.sound(name).place = Some([0, 1, 2].map(|axis| match high[axis] - low[axis] {
                range if range > 1e-3 && sides[axis] > 1 => {
                    ((middle[axis] - low[axis]) / range).clamp(0.0, 1.0)
                }
                _ => 0.5,
            }));
        }
        Ok((draft, unheard))
    }
}

fn suited_to(files: &[PathBuf]) -> Result<Listen, Unused> {
    const ENOUGH_TO_TELL: usize = 32;
    let mut struck_lead = 0;
    for file in files.iter().step_by(files.len().div_ceil(ENOUGH_TO_TELL)) {
        let sound = read_sound(file)?;
        struck_lead += if Timbre::of(&sound.samples, sound.sample_rate as f32).is_struck() { 1 } else { -1 };
    }
    Ok(if struck_lead > 0 { Listen::Hits } else { Listen::Flow })
}
