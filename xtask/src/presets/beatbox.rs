//! The factory map for voices, taught from the sessions of Marc Ortuño's VOPEC project (MIT).

use std::path::{Path, PathBuf};

use tonotope::files::{self, audio};
use tonotope::sounds::{Draft, Listen};

use crate::soundfont::examples_of;

/// Each person's folder.
pub fn people(data: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let takes = files::find(&data.join("beatbox/sessions"), audio::EXTENSIONS)?.files;
    let mut people: Vec<PathBuf> = takes.iter().filter_map(|take| Some(take.parent()?.to_owned())).collect();
    people.dedup();
    Ok(people)
}

pub fn draft(people: &[PathBuf]) -> anyhow::Result<Draft> {
    let mut draft = Draft::new(Listen::Hits);
    for name in ["kick", "snare", "hat"] {
        for take in
            people.iter().map(|person| person.join(name).with_extension("flac")).filter(|take| take.exists())
        {
            draft.teach(Some(name), &examples_of(&audio::read(&take)?, Listen::Hits));
        }
    }
    Ok(draft)
}
