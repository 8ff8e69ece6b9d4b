//! The taught sounds: how well each is told apart, and the note that it sends.

use egui::{Align2, Popup, Rect, Ui, vec2};

use super::browser::Errand;
use super::desk::{Desk, Page};
use super::listen::colour_of;
use super::roll::note_name;
use super::teach::{self, Teach};
use super::theme::{self, ALARM, BODY, DIM, GUTTER, LINE, LISTEN, ROW, SMALL};
use super::widgets::{self, Button, Cut, Icon};
use super::{controls, links};
use crate::controls::{Control, Output};
use crate::preset::Preset;
use crate::session::{Job, Lesson};
use crate::sounds::{Score, SoundMap};

const ROW_HEIGHT: f32 = 46.0;
/// Below this share, a sound is worth teaching again.
const TRUSTED: f32 = 0.85;

#[derive(Default)]
pub struct SoundList {
    teach: Teach,
}

impl SoundList {
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, desk: &mut Desk) {
        let mut rest = widgets::panel(ui, rect);
        let mut head = rest.cut_top(ROW, GUTTER);
        widgets::title(ui, &mut head, "Sounds", LISTEN);
        widgets::from_right(ui, &mut head, |ui| {
            if Button::icon(Icon::Close, "Back to the maps").clicked(ui) {
                desk.page = Page::Maps;
            }
            let new = Button::new("New sound map")
                .quiet(DIM)
                .help("Forgets these sounds, to start again. Undo brings them back.");
            if desk.sounds().is_some() && desk.lesson.is_none() && new.clicked(ui) {
                desk.session
                    .run(Job::edit_sounds("New sound map", Default::default(), |draft| draft.sounds.clear()));
            }
        });
        if desk.lesson.is_some() {
            return teach::lesson(ui, rest, desk);
        }
        self.teach.bar(ui, rest.cut_top(ROW, GUTTER), desk);
        let Some(map) = desk.sounds() else { return self.teach.invite(ui, rest) };
        foot(ui, rest.cut_bottom(ROW, GUTTER), desk);
        widgets::well(ui, rest);
        widgets::rows(
            ui,
            rest.shrink2(vec2(6.0, 2.0)),
            "sounds",
            ROW_HEIGHT,
            map.sounds().len(),
            |ui, rect, index| {
                row(ui, rect, &map, index, desk);
            },
        );
    }
}

fn foot(ui: &mut Ui, mut row: Rect, desk: &mut Desk) {
    controls::field(ui, row.cut_right(160.0, 8.0), desk, Control::Response);
    widgets::write(ui, row.cut_right(56.0, 8.0), Align2::RIGHT_CENTER, "Response", SMALL, DIM);
    if desk.hand.controls.output() == Output::Motifs && desk.motifs().is_some() {
        widgets::from_left(ui, &mut row, |ui| {
            if Button::new("Send labels").help("Sends each sound's note in place of the motifs").clicked(ui) {
                desk.hand.set(Control::Output, Output::Labels);
            }
        });
        widgets::write(
            ui,
            row.with_min_x(row.left() + 4.0),
            Align2::LEFT_CENTER,
            "These notes are not being sent",
            SMALL,
            DIM,
        );
    }
}

fn row(ui: &mut Ui, rect: Rect, map: &SoundMap, index: usize, desk: &mut Desk) {
    let (sound, session) = (&map.sounds()[index], desk.session.clone());
    let name = sound.name.as_str();
    if index > 0 {
        ui.painter().hline(rect.x_range(), rect.top(), (1.0, LINE.gamma_multiply(0.7)));
    }
    let mut line = rect.shrink2(vec2(0.0, (ROW_HEIGHT - ROW) / 2.0));
    widgets::from_right(ui, &mut line, |ui| {
        let more = Button::icon(Icon::More, &format!("More for {name}"))
            .help("Teach again, link or remove")
            .show(ui);
        widgets::menu(Popup::menu(&more), 210.0, |ui| more_items(ui, name, map, desk));
        let ignore = Button::new("Ignore")
            .help("The sound is recognised, and sends nothing")
            .switch(sound.ignore, LISTEN);
        if ignore.named(&format!("Ignore {name}")).clicked(ui) {
            session.run(Job::edit_sound("Ignore sound", name, |sound| sound.ignore ^= true));
        }
    });
    let (channel, note) = (line.cut_right(68.0, 6.0), line.cut_right(84.0, 8.0));
    if !sound.ignore {
        let text = |channel: u8| format!("Ch {}", channel + 1);
        let (_, choice) = widgets::choose(
            ui,
            channel,
            &format!("Channel of {name}"),
            &text(sound.channel),
            (0..16).map(text),
            Some(sound.channel.into()),
        );
        choice.inspect(|&to| {
            session.run(Job::edit_sound("Change channel", name, move |sound| sound.channel = to as u8))
        });
        let text = |note: u8| format!("{note}  {}", note_name(note));
        let (_, choice) = widgets::choose(
            ui,
            note,
            &format!("Note of {name}"),
            &text(sound.note),
            (0..128).map(text),
            Some(sound.note.into()),
        );
        choice.inspect(|&to| {
            session.run(Job::edit_sound("Change note", name, move |sound| sound.note = to as u8))
        });
    }

    let mut words = rect.with_max_x(line.right()).shrink2(vec2(0.0, 5.0));
    let dot = words.cut_left(22.0, 0.0).center();
    ui.painter().circle_filled(dot, 4.5, colour_of(map, index));
    let title = words.cut_top(20.0, 0.0);
    if let Some(typed) = widgets::editable(
        ui,
        title,
        &format!("Rename {name}"),
        name,
        theme::strong(BODY.size),
        Align2::LEFT_CENTER,
    ) {
        session.run(Job::rename_sound(name, &typed));
    }
    let score = &map.scores(desk.hand.controls.response())[index];
    let colour = if score.accuracy().is_some_and(|accuracy| accuracy < TRUSTED) { ALARM } else { DIM };
    let report = report(score, map);
    widgets::label(ui, words.shrink2(vec2(4.0, 0.0)), Align2::LEFT_CENTER, &report, SMALL, colour)
        .on_hover_text(&report);
}

/// How the sound fared on examples that the map had not been taught.
fn report(score: &Score, map: &SoundMap) -> String {
    let Some(accuracy) = score.accuracy() else { return "Heard once: teach it more".to_owned() };
    let right = format!("{}% right", (accuracy * 100.0).floor());
    let often = if accuracy < TRUSTED { "often" } else { "sometimes" };
    let unknown = score.tried.saturating_sub(
        score.taken_for.iter().fold(score.right, |named, &(_, times)| named.saturating_add(times)),
    );
    match score.taken_for.first() {
        Some(&(other, times)) if times >= unknown => {
            format!("{right}, {often} taken for {}", map.sounds()[other].name)
        }
        _ if unknown > 0 => format!("{right}, {often} not recognised"),
        _ => format!("{right}, never confused"),
    }
}

fn more_items(ui: &mut Ui, name: &str, map: &SoundMap, desk: &mut Desk) {
    for (text, replaces) in [("Teach it more", false), ("Teach it again from nothing", true)] {
        if widgets::item(ui, Some(if replaces { Icon::Undo } else { Icon::Record }), text).clicked() {
            desk.lesson = Some(Lesson::begin(&desk.session, Some(name.to_owned()), map.listen(), replaces));
        }
    }
    if widgets::item(ui, Some(Icon::Folder), "Teach it from files").clicked() {
        desk.browse(Errand::Recordings { name: Some(name.to_owned()), listen: map.listen(), afresh: false });
    }
    let Preset { links, motifs, .. } = desk.preset();
    let linked = links.iter().any(|link| link.sound == name);
    if motifs.is_some() && widgets::item(ui, Some(Icon::Link), "Link to the puck's place").clicked() {
        links::set(desk, name, Some(desk.puck()));
    }
    if linked && widgets::item(ui, None, "Unlink").clicked() {
        links::set(desk, name, None);
    }
    if widgets::item(ui, Some(Icon::Close), "Remove").clicked() {
        let name = name.to_owned();
        desk.session.run(Job::edit_sounds("Remove sound", map.listen(), move |draft| {
            draft.sounds.retain(|sound| sound.name != name)
        }));
    }
}
