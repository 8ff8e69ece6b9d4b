//! The motif map's sources: adding and recording them, and their list.

use std::sync::Arc;

use egui::{Align, Align2, Rect, Ui, vec2};

use super::song::SongView;
use super::source_rows;
use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Page, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, ALARM, BODY, DIM, FAINT, GUTTER, PANEL, PLAY, ROW, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon, staff};
use crate::engine::Motion;
use crate::music::Take;
use crate::session::{Job, Recorder, Session};

/// What is being recorded is cut from the tape this often.
const REFRESH_SECONDS: f64 = 0.1;

#[derive(Default)]
pub struct MotifList {
    pub recorder: Option<Recorder>,
    /// What has been recorded so far, and when that was.
    take: (f64, Option<Take>),
    song: Option<SongView>,
}

impl MotifList {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        snapshot: &Snapshot,
        session: &Arc<Session>,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let mut rest = widgets::panel(ui, rect);
        let mut head = rest.cut_top(ROW, GUTTER);
        widgets::title(ui, &mut head, "Motifs", PLAY);
        widgets::from_right(ui, &mut head, |ui| {
            if Button::icon(Icon::Close, "Back to the maps").clicked(ui) {
                navigation.page = Page::Maps;
            }
        });
        if let Some(map) = snapshot.motifs() {
            let noun = if map.lone_role().is_some() { "motif" } else { "section" };
            let (motifs, bars) =
                (widgets::counted(map.sources().len(), noun), widgets::counted(map.bars(), "bar"));
            let summary = format!("{motifs}, each {bars} of {}", map.metre());
            widgets::label(ui, head, Align2::LEFT_CENTER, &summary, BODY, FAINT);
        }
        if self.recorder.is_some() {
            return self.recording(ui, rest, snapshot);
        }
        self.take = Default::default();
        self.bar(ui, rest.cut_top(ROW, GUTTER), snapshot, session, navigation);
        widgets::well(ui, rest);
        let Some(map) = snapshot.motifs() else {
            let advice =
                "Drums, bass lines, chords and leads make a band. A whole song is cut into sections.";
            return widgets::empty_state(ui, rest, "Drop clips here, or record one", advice, 0.0, |_| {});
        };
        let inside = rest.shrink2(vec2(6.0, 2.0));
        if self.song.is_none() {
            self.song = source_rows::show(ui, inside, &map, snapshot, session, hand).map(SongView::of);
        } else {
            self.song.take_if(|song| !song.show(ui, inside, &map, session));
        }
    }

    fn recording(&mut self, ui: &mut Ui, rect: Rect, snapshot: &Snapshot) {
        if snapshot.now_s - self.take.0 >= REFRESH_SECONDS {
            self.take = (snapshot.now_s, self.recorder.as_ref().and_then(Recorder::take));
        }
        ui.request_repaint_after_secs(REFRESH_SECONDS as f32);
        widgets::well(ui, rect);
        let mut card = rect.shrink(20.0);
        let mut head = card.cut_top(24.0, 6.0);
        Icon::Record.paint(ui.painter(), head.cut_left(10.0, 8.0).center(), ALARM);
        widgets::label(ui, head, Align2::LEFT_CENTER, "Play a motif", theme::strong(19.0), TEXT);
        let advice = match snapshot.status.motion {
            Motion::Stopped => format!("Your first note is the downbeat, at {:.0} BPM.", snapshot.status.bpm),
            _ => "It starts with the bar of your first note.".to_owned(),
        };
        card.min.y = widgets::paragraph(ui, card, Align::LEFT, &advice, DIM).bottom() + 14.0;
        widgets::from_left(ui, &mut card.cut_bottom(ROW, 14.0), |ui| {
            if Button::new("Done").with(Icon::Tick).primary(PLAY).width(96.0).clicked(ui) {
                self.recorder = None;
            }
            if Button::new("Cancel").clicked(ui)
                && let Some(recorder) = self.recorder.take()
            {
                recorder.cancel();
            }
        });
        ui.painter().rect_filled(card, theme::ROUND, PANEL);
        match &self.take.1 {
            Some(take) => staff::strip(ui, card.shrink(10.0), take, |_| PLAY),
            None => _ = widgets::label(ui, card, Align2::CENTER_CENTER, "Waiting for MIDI", BODY, FAINT),
        }
    }

    fn bar(
        &mut self,
        ui: &mut Ui,
        mut row: Rect,
        snapshot: &Snapshot,
        session: &Arc<Session>,
        navigation: &mut Navigation,
    ) {
        widgets::from_left(ui, &mut row, |ui| {
            if Button::new("Add clips")
                .with(Icon::Plus)
                .primary(PLAY)
                .help("MIDI files, or a folder of them")
                .clicked(ui)
            {
                navigation.request(Request::Files(FilePurpose::Clips { afresh: false }));
            }
            if Button::new("Record")
                .with(Icon::Record)
                .help("Records a motif from the MIDI input")
                .clicked(ui)
            {
                self.recorder = Some(Recorder::begin(session));
            }
            let Some(map) = snapshot.motifs().filter(|map| map.is_pitched()) else { return };
            let is_on = map.options().align_keys;
            if Button::new("One key")
                .switch(is_on, PLAY)
                .help("Moves all the sources into one key")
                .clicked(ui)
            {
                session.run(Job::edit_motifs("One key", move |_, options| options.align_keys = !is_on));
            }
        });
        widgets::from_right(ui, &mut row, |ui| {
            let new = Button::new("New motif map")
                .quiet(DIM)
                .help("Removes every motif, to start again. Undo brings them back.");
            if snapshot.motifs().is_some() && new.clicked(ui) {
                session.run(Job::edit_motifs("New motif map", |sections, _| sections.clear()));
            }
        });
    }
}
