//! The jobs that change the sound map.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::{Failure, Job, Outcome, PlayEarly, Subject, explained};
use crate::files::{self, audio::Unused};
use crate::hearing::Bands;
use crate::preset::Preset;
use crate::som::Progress;
use crate::sounds::{self, Draft, Example, Listen, Sound};

/// That of the command line's default, so that both make the same map.
const SEED: u64 = 0;

impl Job {
    /// Changes what the map is taught, and retrains it if that needs it. Without a map, the draft is a
    /// new one that listens for `listen`.
    pub fn edit_sounds(
        title: impl Into<String>,
        listen: Listen,
        edit: impl FnOnce(&mut Draft) + Send + 'static,
    ) -> Self {
        Self::new(title, Subject::Sounds, move |preset, progress| {
            let mut draft = draft_of(preset, listen);
            edit(&mut draft);
            if draft.sounds.is_empty() && draft.unlabelled.is_empty() {
                return Ok(Outcome::telling(|preset| preset.set_sounds(None)));
            }
            train(&draft, preset, &[], progress)
        })
    }

    /// Teaches what was played live. If it `replaces`, the sound forgets what it was taught before.
    pub(super) fn teach(
        name: Option<String>,
        listen: Listen,
        examples: Vec<Example>,
        replaces: bool,
    ) -> Self {
        let title = name.as_ref().map_or("Find sounds".to_owned(), |name| format!("Teach {name}"));
        Self::live_in_stages(title, Subject::Sounds, move |preset, progress, early| {
            // A preset may have been loaded during the lesson.
            let other_kind = preset.sounds.as_ref().is_some_and(|map| map.listen() != listen);
            let base = if other_kind { &Preset::default() } else { preset };
            let mut draft = draft_of(base, listen);
            if let Some(name) = name.as_deref().filter(|_| replaces) {
                draft.sound(name).examples = Arc::default();
            }
            draft.teach(name.as_deref(), &examples);
            let replaced = "the sound map listened for another kind of sound, so the lesson began a new one; Undo brings it back";
            Ok(train_in_stages(&draft, base, &[], progress, early)?
                .leaving_out(other_kind.then_some(replaced).as_slice()))
        })
    }

    pub(super) fn sound_check(bleed: Bands, played: Vec<Example>) -> Self {
        Self::live("Sound check", Subject::Sounds, move |preset, _| {
            let map =
                preset.sounds.as_ref().ok_or("there is no sound map to check")?.checked(bleed, &played)?;
            Ok(Outcome::telling(|preset| preset.set_sounds(Some(Arc::new(map)))))
        })
    }

    /// Changes the note, channel or Ignore setting of the sound of this name.
    pub fn edit_sound(title: &str, name: &str, edit: impl FnOnce(&mut Sound) + Send + 'static) -> Self {
        let name = name.to_owned();
        Self::edit_sounds(title, Listen::default(), move |draft| {
            draft.sounds.iter_mut().find(|sound| sound.name == name).map(edit);
        })
    }

    /// Its link follows it.
    pub fn rename_sound(from: &str, to: &str) -> Self {
        let (from, to) = (from.to_owned(), to.to_owned());
        Self::new("Rename sound", Subject::Sounds, move |preset, progress| {
            let mut draft = draft_of(preset, Listen::default());
            if draft.sounds.iter().any(|sound| sound.name == to) {
                return Err(format!("another sound is called \"{to}\"; choose another name").into());
            }
            draft
                .sounds
                .iter_mut()
                .filter(|sound| sound.name == from)
                .for_each(|sound| sound.name = to.clone());
            Ok(train(&draft, preset, &[], progress)?.after(move |preset| {
                preset
                    .links
                    .iter_mut()
                    .filter(|link| link.sound == from)
                    .for_each(|link| link.sound = to.clone());
            }))
        })
    }

    /// Teaches the sound `name` from recordings; without a name, each sub-folder is a sound. With
    /// `afresh`, they make a new map.
    pub fn add_recordings(name: Option<String>, paths: Vec<PathBuf>, listen: Listen, afresh: bool) -> Self {
        Self::teach_files(vec![(name, paths)], listen, afresh)
    }

    /// Each file teaches the sound that it is named for, less any number; each folder as above.
    pub(super) fn add_dropped_recordings(paths: Vec<PathBuf>, afresh: bool) -> Self {
        let (folders, loose): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
        let named = |file: PathBuf| {
            let stem = files::stem(&file);
            let name =
                stem.trim_end_matches(|letter: char| letter.is_ascii_digit() || " _-".contains(letter));
            (Some(if name.is_empty() { &stem } else { name }.to_owned()), vec![file])
        };
        Self::teach_files(
            loose.into_iter().map(named).chain([(None, folders)]).collect(),
            Listen::default(),
            afresh,
        )
    }

    fn teach_files(lessons: Vec<(Option<String>, Vec<PathBuf>)>, listen: Listen, afresh: bool) -> Self {
        Self::new("Add recordings", Subject::Sounds, move |preset, progress| {
            let base = if afresh { &Preset::default() } else { preset };
            let (mut draft, mut unused) = (draft_of(base, listen), Vec::new());
            for (index, (name, paths)) in lessons.iter().enumerate() {
                let [from, to] = [index, index + 1].map(|done| 0.7 * done as f32 / lessons.len() as f32);
                unused.extend(draft.teach_files(name.as_deref(), paths, &progress.stage(from, to))?);
            }
            draft.sounds.retain(|sound| !sound.examples.is_empty());
            if !unused.is_empty() && draft == draft_of(base, listen) {
                return Err(explained("no recording could be used", &unused));
            }
            train(&draft, base, &unused, &progress.stage(0.7, 1.0))
        })
    }
}

fn draft_of(preset: &Preset, listen: Listen) -> Draft {
    preset.sounds.as_ref().map_or_else(|| Draft::new(listen), |map| map.draft())
}

fn train(draft: &Draft, before: &Preset, unused: &[Unused], progress: &Progress) -> Result<Outcome, Failure> {
    train_in_stages(draft, before, unused, progress, &drop)
}

fn train_in_stages(
    draft: &Draft,
    before: &Preset,
    unused: &[Unused],
    progress: &Progress,
    early: PlayEarly,
) -> Result<Outcome, Failure> {
    let previous = before.sounds.as_deref();
    let map = match previous.and_then(|map| map.renamed(draft)) {
        Some(map) => map,
        None => sounds::train_in_stages(draft, previous, SEED, progress, early)
            .map_err(|error| explained(error, unused))?,
    };
    Ok(Outcome::telling(|preset| preset.set_sounds(Some(Arc::new(map)))).leaving_out(unused))
}
