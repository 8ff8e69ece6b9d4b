//! A song that sections were cut from: which of its tracks play which part, and which of its bars are taken.

use std::sync::Arc;

use egui::{Align2, Rect, Ui, vec2};

use super::source_rows::edit_bars;
use crate::editor::theme::{self, BODY, DIM, PLAY, ROW, SMALL, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon};
use crate::motifs::{ClipFile, MotifMap, TrackUse};
use crate::music::Role;
use crate::session::{Correction, Job, Notice, Session};

pub struct SongView {
    file: Arc<ClipFile>,
    tracks: Vec<TrackUse>,
}

impl SongView {
    pub fn of(file: Arc<ClipFile>) -> Self {
        Self { tracks: file.tracks().unwrap_or_default(), file }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &mut Ui, mut rect: Rect, map: &MotifMap, session: &Session) -> bool {
        let clips = map.sources().iter().flat_map(|source| source.section.clips());
        let Some(newest) =
            clips.filter_map(|clip| Some(&clip.excerpt.as_ref()?.file)).find(|file| file.is_same(&self.file))
        else {
            return false;
        };
        if !Arc::ptr_eq(newest, &self.file) {
            *self = Self::of(newest.clone());
        }
        let (mut head, mut stays) = (rect.cut_top(ROW + 6.0, 0.0).shrink2(vec2(0.0, 3.0)), true);
        widgets::from_left(ui, &mut head, |ui| {
            stays = !Button::icon(Icon::Left, "Back to the list").clicked(ui)
        });
        let [bars, from] = [("Bars", 34.0), ("From bar", 56.0)].map(|(title, width)| {
            let field = head.cut_right(40.0, 4.0);
            widgets::write(ui, head.cut_right(width, 0.0), Align2::RIGHT_CENTER, title, SMALL, DIM);
            field
        });
        edit_bars(ui, [from, bars], &self.file.name, &self.file, session);
        widgets::label(ui, head, Align2::LEFT_CENTER, &self.file.name, theme::strong(BODY.size), TEXT);

        widgets::rows(ui, rect, "tracks", ROW + 4.0, self.tracks.len(), |ui, row, index| {
            let (TrackUse { name, role, is_used }, mut row) =
                (&self.tracks[index], row.shrink2(vec2(4.0, 2.0)));
            let roles = if *role == Role::Drums { &Role::ALL[..1] } else { &Role::ALL[1..] };
            let names: Vec<&str> = ["Off"].into_iter().chain(roles.iter().map(|role| role.title())).collect();
            let chosen =
                roles.iter().position(|own| own == role).filter(|_| *is_used).map_or(0, |index| index + 1);
            let mut place = row.cut_right(216.0, 8.0);
            let (_, choice) = widgets::segmented(
                ui,
                place.cut_left(54.0 * names.len() as f32, 0.0),
                name,
                &names,
                chosen,
                PLAY,
            );
            widgets::label(ui, row, Align2::LEFT_CENTER, name, BODY, if *is_used { TEXT } else { DIM });
            if let Some(choice) = choice.filter(|&choice| choice != chosen) {
                self.give(index, choice.checked_sub(1).map(|index| roles[index]), session);
            }
        });
        stays
    }

    /// A part has one track, so the one that had it goes off.
    fn give(&self, track: usize, role: Option<Role>, session: &Session) {
        let mut tracks = self.tracks.clone();
        tracks.iter_mut().for_each(|other| other.is_used &= Some(other.role) != role);
        tracks[track].role = role.unwrap_or(tracks[track].role);
        tracks[track].is_used = role.is_some();
        if tracks.iter().any(|track| track.is_used) {
            session.run(Job::correct_file(self.file.clone(), Correction::Tracks(tracks)));
        } else {
            session.tell(Notice::problem("A song needs one track", "Switch another one on first."));
        }
    }
}
