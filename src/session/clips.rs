//! The jobs that bring MIDI files onto the motif map, and correct what they were taken for.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::{Job, Subject};
use super::motifs::{sections_and_options, train};
use crate::files;
use crate::motifs::{
    self, Clip, ClipFile, Corrections, Decision, LeftOut, MotifMap, PartChoice, Reading, Section, TrackUse,
};
use crate::music::Role;
use crate::preset::Preset;
use crate::tonal::Key;

#[derive(Debug, Clone, PartialEq)]
pub enum Correction {
    Role(Role),
    Key(Key),
    /// Counted from 0.
    FirstBar(usize),
    Bars(usize),
    /// All the tracks of a song, each with the part that it is to play, if it is used.
    Tracks(Vec<TrackUse>),
}

impl Job {
    /// Adds MIDI files and folders. With `afresh` they make a new map, and the old one's scenes, path
    /// and links go with it.
    pub fn add_clips(paths: Vec<PathBuf>, afresh: bool) -> Self {
        Self::new("Add clips", Subject::Motifs, move |preset, progress| {
            let previous = preset.motifs.as_deref().filter(|_| !afresh);
            let (mut sections, mut options) = sections_and_options(previous);
            let (readings, unread) =
                motifs::read_all(&paths, &Corrections::default(), &progress.stage(0.0, 0.2))?;
            // A map that is in several keys already is so by the musician's choice, and a song by its composer's.
            let was_in_one_key = motifs::is_in_one_key(&sections);
            for (path, reading) in
                readings.iter().filter_map(|reading| Some((reading.path.as_ref()?, reading)))
            {
                sections.extend(ClipFile::sections_of(path, reading)?);
            }
            options.align_keys |= was_in_one_key && !motifs::is_in_one_key(&sections);
            let unread = unread.into_iter().map(LeftOut::from).collect();
            let report = |map: &MotifMap| report(&readings, map);
            let outcome = train(&sections, &options, previous, unread, &progress.stage(0.2, 1.0), report)?;
            let name = if let [only] = &paths[..] { files::stem(only) } else { String::new() };
            let begin = move |preset: &mut Preset| {
                preset.clear_motifs();
                preset.name = name;
            };
            Ok(if previous.is_none() { outcome.after(begin) } else { outcome })
        })
    }

    /// Reads a file again, and puts what it then gives in the place of all that it gave.
    pub fn correct_file(file: Arc<ClipFile>, correction: Correction) -> Self {
        Self::new("Correct clip", Subject::Motifs, move |preset, progress| {
            let previous = preset.motifs.as_deref();
            let (mut sections, options) = sections_and_options(previous);
            let is_its = |clip: &Clip| clip.excerpt.as_ref().is_some_and(|own| own.file.is_same(&file));
            let mut clips: Vec<&mut Clip> = sections
                .iter_mut()
                .flat_map(|section| &mut section.clips)
                .filter(|clip| is_its(clip))
                .collect();
            let (first, excerpt) = clips
                .first()
                .and_then(|clip| Some((clip, clip.excerpt.as_ref()?)))
                .ok_or("its clips have gone")?;
            let mut corrected = ClipFile::clone(&excerpt.file);
            // Training may have settled its role otherwise than its reading did.
            corrected.corrections.role = corrected.corrections.role.and(Some(first.role()));
            correction.apply(&mut corrected);
            let fresh = corrected.sections()?;
            match (&mut clips[..], &fresh[..]) {
                (_, []) => return Err(format!("\"{}\" has no notes there", file.name).into()),
                // It keeps its place beside the other parts of its section.
                ([old], [new])
                    if !new.is_song() && new.clips.len() == 1 && new.clips[0].role() == old.role() =>
                {
                    **old = Clip { name: old.name.clone(), ..new.clips[0].clone() };
                }
                _ => {
                    sections.iter_mut().for_each(|section| section.clips.retain(|clip| !is_its(clip)));
                    sections.retain(|section| !section.clips.is_empty());
                    sections.extend(fresh);
                }
            }
            train(&sections, &options, previous, Vec::new(), progress, |_| Vec::new())
        })
    }

    /// Takes the clip in this `role` of the source `name` for another, without going back to any file.
    pub fn set_role(name: String, role: Role, to: Role) -> Self {
        Self::edit_motifs("Set role", move |sections, _| {
            let Some(section) = sections.iter_mut().find(|section| section.name == name) else { return };
            if section.clips.len() == 1 {
                *section = section.clone().read_as(to);
            } else {
                let moved: Vec<Clip> = section.clips.extract_if(.., |clip| clip.role() == role).collect();
                sections.extend(moved.into_iter().map(|clip| Section::from(clip).read_as(to)));
            }
        })
    }

    /// Likewise for the key, of one clip or with no `role` of a whole section.
    pub fn set_key(name: String, role: Option<Role>, key: Key) -> Self {
        Self::edit_motifs("Set key", move |sections, _| {
            let clips = sections
                .iter_mut()
                .filter(|section| section.name == name)
                .flat_map(|section| &mut section.clips);
            for clip in clips {
                match role {
                    Some(role) if role == clip.role() => *clip = clip.clone().read_as(role, key),
                    Some(_) => {}
                    None => clip.chart.key = key,
                }
            }
        })
    }

    /// Removes one clip, or with no `role` the whole source.
    pub fn remove_motif(name: String, role: Option<Role>) -> Self {
        Self::edit_motifs("Remove motif", move |sections, _| {
            for section in sections.iter_mut().filter(|section| section.name == name) {
                section.clips.retain(|clip| role.is_some_and(|role| role != clip.role()));
            }
            sections.retain(|section| !section.clips.is_empty());
        })
    }
}

impl Correction {
    fn apply(self, file: &mut ClipFile) {
        match self {
            Self::Role(role) => file.corrections.role = Some(role),
            Self::Key(key) => file.corrections.key = Some(key),
            Self::FirstBar(bar) => file.corrections.first_bar = Some(bar),
            Self::Bars(bars) => file.corrections.bars = Some(bars),
            Self::Tracks(tracks) => {
                let tracks: Vec<_> = tracks
                    .into_iter()
                    .filter(|track| track.is_used)
                    .map(|track| (track.role, track.name))
                    .collect();
                file.choice = PartChoice { roles: tracks.iter().map(|(role, _)| *role).collect(), tracks };
            }
        }
    }
}

fn report(readings: &[Reading], map: &MotifMap) -> Vec<String> {
    let decisions: Vec<Decision> = readings.iter().map(Reading::decision).collect();
    let counts =
        Role::ALL.map(|role| (role, decisions.iter().filter(|file| file.roles.contains(&role)).count()));
    let counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 0).collect();
    let are_alike = counts.iter().all(|&(_, count)| count == decisions.len());
    let parts: Vec<String> = counts
        .iter()
        .map(|(role, count)| if are_alike { role.to_string() } else { format!("{count} {role}") })
        .collect();
    let what = if let [only] = &decisions[..] {
        format!("\"{}\"", only.name)
    } else {
        format!("{} files", decisions.len())
    };
    let mut lines = vec![format!("Added {what}: {}", parts.join(", "))];
    if map.options().align_keys && !motifs::is_in_one_key(&map.sections()) {
        lines.push(format!(
            "They were in different keys, and now play in {}. Switch off One key to hear each in its own.",
            map.key().spelt()
        ));
    }
    // The hint of the command line's option is of no use here.
    let remarks = |file: &Decision| {
        file.remarks.iter().filter_map(|remark| remark.split(';').next()).collect::<Vec<_>>().join("; ")
    };
    lines.extend(
        decisions
            .iter()
            .filter(|file| !file.remarks.is_empty())
            .map(|file| format!("{}: {}.", file.name, remarks(file))),
    );
    lines
}
