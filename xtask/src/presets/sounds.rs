//! The factory sound maps. The one for flow is taught from FluidR3.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use tonotope::preset::Preset;
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Listen, train};

use super::{beatbox, drums};
use crate::soundfont::{Bank, Note, Patch, examples_of};

pub fn write(data: &Path) -> anyhow::Result<()> {
    let (bank, rng) = (&Bank::general_midi()?, || Rng::with_seed(0));
    save("drums", "Drums and percussion", drums::draft(data, bank, &mut rng())?)?;
    save("beatbox", "Beatbox", beatbox::draft(&beatbox::people(data)?)?)?;
    save("timbre", "Timbre", timbres(bank, &mut rng())?)
}

/// A factory map leaves out its examples' audio, since it can be taught again from its sources.
fn save(id: &str, name: &str, mut draft: Draft) -> anyhow::Result<()> {
    for examples in draft.sounds.iter_mut().map(|sound| &mut sound.examples).chain([&mut draft.unlabelled]) {
        Arc::make_mut(examples).iter_mut().for_each(|example| example.audio = None);
    }
    let map = train(&draft, None, 0, &Progress::default())?;
    let preset = Preset { name: name.to_owned(), ..Preset::default() }.with_sounds(Some(Arc::new(map)));
    Ok(preset.save(&crate::root().join(format!("presets/{id}.tonotope")))?)
}

/// Detached notes, evenly over a range of keys.
fn notes(count: u8, [low, high]: [u8; 2], rng: &mut Rng) -> Vec<Note> {
    let key = |index: u8| low + (f32::from(high - low) * (f32::from(index) + 0.5) / f32::from(count)) as u8;
    let note =
        |index| Note { start_s: f64::from(index), length_s: 0.7, key: key(index), velocity: rng.u8(60..128) };
    (0..count).map(note).collect()
}

/// Every General MIDI program, unlabelled.
fn timbres(bank: &Bank, rng: &mut Rng) -> anyhow::Result<Draft> {
    let mut draft = Draft { clusters: Some(8), ..Draft::new(Listen::Flow) };
    for program in 0..128 {
        let audio = bank.render(Patch::Program(program), &notes(3, [33, 93], rng), 3.0)?;
        draft.teach(None, &examples_of(&audio, Listen::Flow));
    }
    Ok(draft)
}
