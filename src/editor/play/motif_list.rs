//! The motif map's sources: adding, recording, renaming and removing them.

use std::sync::Arc;

use egui::{Align, Align2, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::controls::Control;
use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Page, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, ALARM, BODY, DIM, FAINT, GUTTER, LINE, PANEL, PLAY, RAISED, ROW, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon, staff};
use crate::engine::Motion;
use crate::motifs::MotifMap;
use crate::music::{self, Take};
use crate::session::{Job, Recorder, Session};

const ROW_HEIGHT: f32 = 38.0;
/// What is being recorded is cut from the tape this often.
const REFRESH_SECONDS: f64 = 0.1;

#[derive(Default)]
pub struct MotifList {
    pub recorder: Option<Recorder>,
    /// What has been recorded so far, and when that was.
    take: (f64, Option<Take>),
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
            return widgets::empty_state(ui, rest, "Add clips, or record one", advice, 0.0, |_| {});
        };
        widgets::rows(
            ui,
            rest.shrink2(vec2(6.0, 2.0)),
            "motifs",
            ROW_HEIGHT,
            map.sources().len(),
            |ui, rect, index| {
                row(ui, rect, &map, index, snapshot, session, hand);
            },
        );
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

fn row(
    ui: &mut Ui,
    rect: Rect,
    map: &MotifMap,
    index: usize,
    snapshot: &Snapshot,
    session: &Session,
    hand: &mut Hand,
) {
    let (name, node) = (map.sources()[index].name.clone(), map.sources()[index].node);
    if index > 0 {
        ui.painter().hline(rect.x_range(), rect.top(), (1.0, LINE.gamma_multiply(0.7)));
    }
    let mut line = rect.shrink2(vec2(0.0, (ROW_HEIGHT - ROW) / 2.0));
    let picture = line.cut_left((0.2 * line.width()).min(96.0), 6.0).expand2(vec2(0.0, 2.0));
    let response = ui.interact(picture, ui.scope_id().with("go"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Go to {name}")));
    let playing = map.lattice().node_at(snapshot.status.phrase.spot.place) == node;
    ui.painter().rect_filled(
        picture,
        4.0,
        if response.hovered() || response.has_focus() { RAISED } else { PANEL },
    );
    staff::thumbnail(ui.painter(), picture.shrink(4.0), map, node, if playing { PLAY } else { DIM });
    if response.is_pointer_button_down_on() && !hand.controls.is_on(Control::FreeRun) {
        hand.audition = Some(node);
    }
    if response.on_hover_text("Moves the puck to this motif").clicked() {
        hand.place_puck(map.lattice().flat_place(node));
    }
    widgets::from_right(ui, &mut line, |ui| {
        if Button::icon(Icon::Close, &format!("Remove {name}")).clicked(ui) {
            let name = name.clone();
            session.run(Job::edit_motifs("Remove motif", move |sections, _| {
                sections.retain(|section| section.name != name)
            }));
        }
    });
    let lone = map.sources()[index].section.lone_clip().map(|clip| clip.role());
    if let Some(own) = lone.filter(|&role| role != music::Role::Drums) {
        role(ui, line.cut_right(76.0, 2.0), &name, own, session);
    }
    if let Some(typed) =
        widgets::editable(ui, line, &format!("Rename {name}"), &name, BODY, Align2::LEFT_CENTER)
    {
        session.run(Job::rename_motif(&name, &typed));
    }
}

fn role(ui: &Ui, rect: Rect, name: &str, own: music::Role, session: &Session) {
    let roles = [music::Role::Bass, music::Role::Chords, music::Role::Lead];
    let (name, chosen) = (name.to_owned(), roles.iter().position(|&role| role == own));
    let words = roles.iter().map(ToString::to_string);
    let (response, choice) =
        widgets::choose(ui, rect, &format!("Role of {name}"), &own.to_string(), words, chosen);
    response.on_hover_text(
        "Over other chords, a bass moves with the root, chords are revoiced, and a lead keeps its tune.",
    );
    if let Some(role) = choice.filter(|&choice| Some(choice) != chosen).map(|choice| roles[choice]) {
        session.run(Job::edit_motifs("Set role", move |sections, _| {
            let named = sections.iter_mut().filter(|section| section.name == name);
            named.for_each(|section| *section = section.clone().read_as(role));
        }));
    }
}
