//! Which track of a file plays each part.

use std::ops::RangeInclusive;

use super::names;
use super::roles::BASS_PROGRAMS;
use crate::music::{ClipNote, Role, Track};

/// Pianos and organs, which play whole chords all through a song.
const KEYBOARD_PROGRAMS: RangeInclusive<u8> = 0..=23;
/// A line with more notes than this in each of its bars is a sequencer's figure, and no tune.
const MOST_SUNG_NOTES_A_BAR: f32 = 9.0;

/// What the musician asks of a file with several parts. The default takes the best track for each role.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PartChoice {
    /// If there are any, only these.
    pub roles: Vec<Role>,
    /// Tracks by name, each with the pitched part that it is to play.
    pub tracks: Vec<(Role, String)>,
}

/// What a track was taken for.
#[derive(Debug, Clone, PartialEq)]
pub struct TrackUse {
    /// Its own, or else its number.
    pub name: String,
    pub role: Role,
    pub is_used: bool,
}

impl PartChoice {
    /// `roles` has what each of the `tracks` was read as. Where they all have one role, each is a clip of its own.
    pub(super) fn uses(&self, tracks: &[Track], roles: &[Role]) -> Vec<TrackUse> {
        let mut uses = Vec::new();
        for (index, (track, &role)) in tracks.iter().zip(roles).enumerate() {
            let own = Some(track.name.trim().to_owned()).filter(|name| !name.is_empty());
            let name = own.unwrap_or_else(|| format!("part {}", index + 1));
            let asked = self.role_for(&name).filter(|_| role != Role::Drums);
            uses.push(TrackUse { name, role: asked.unwrap_or(role), is_used: asked.is_some() });
        }
        let is_band = uses.iter().any(|track| track.role != uses[0].role);
        let claim = |(track, usage): (&Track, &TrackUse)| {
            if usage.is_used { f32::MAX } else { merit(track, usage.role) }
        };
        let claims: Vec<f32> = tracks.iter().zip(&uses).map(claim).collect();
        for index in 0..uses.len() {
            // Each pattern of a type 2 file has tracks of its own.
            let part = |index: usize| (uses[index].role, tracks[index].beats.start);
            let rivals = (0..uses.len()).rev().filter(|&other| part(other) == part(index));
            let is_best = rivals.max_by(|&a, &b| claims[a].total_cmp(&claims[b])) == Some(index);
            let is_wanted = self.roles.is_empty() || self.roles.contains(&uses[index].role);
            uses[index].is_used = is_wanted && (is_best || !is_band);
        }
        uses
    }

    /// The part that the musician has given to the track of this name.
    pub fn role_for(&self, track: &str) -> Option<Role> {
        let named = self.tracks.iter().find(|(_, name)| name.trim().to_lowercase() == track.to_lowercase());
        named.map(|&(role, _)| role)
    }
}

/// The bars in which it plays, the more so the better it suits the role.
fn merit(track: &Track, role: Role) -> f32 {
    let notes: Vec<ClipNote> = track.notes.iter().map(ClipNote::from).collect();
    let strikes: Vec<&[ClipNote]> = notes.chunk_by(ClipNote::is_struck_with).collect();
    let bars = || strikes.chunk_by(|a, b| (a[0].beat / 4.0).floor() == (b[0].beat / 4.0).floor());
    let (played, is_named) = (bars().count() as f32, names::role(&track.name) == Some(role));
    let has_program = |programs: RangeInclusive<u8>| track.program.is_some_and(|own| programs.contains(&own));
    let times = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
    match role {
        Role::Drums => played,
        Role::Bass => played * times(is_named || has_program(BASS_PROGRAMS), 3.0),
        Role::Chords => {
            let whole = bars().filter(|bar| bar.iter().any(|strike| strike.len() > 2)).count() as f32;
            (whole + 0.3 * played) * times(is_named || has_program(KEYBOARD_PROGRAMS), 1.3)
        }
        Role::Lead => {
            // A tune goes by step, in more notes than a pad has and fewer than a sequence.
            let is_step =
                |pair: &&[&[ClipNote]]| (1..=2).contains(&pair[0][0].pitch.abs_diff(pair[1][0].pitch));
            let steps = strikes.windows(2).filter(is_step).count() as f32;
            let is_figure = strikes.len() as f32 > MOST_SUNG_NOTES_A_BAR * played;
            (played + steps.min(3.0 * played)) * times(is_named, 5.0) * times(is_figure, 0.4)
        }
    }
}
