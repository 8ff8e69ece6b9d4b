//! The taught sounds: how well each is told apart, and the note that it sends.

use std::sync::Arc;

use egui::{Align2, Popup, Rect, Ui, vec2};

use super::links;
use super::map::colour_of;
use super::teach::{self, Teach};
use crate::controls::{Control, Output};
use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Page, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, ALARM, BODY, DIM, GUTTER, LINE, LISTEN, ROW, SMALL};
use crate::editor::widgets::staff::note_name;
use crate::editor::widgets::{self, Button, Cut, Icon, controls};
use crate::preset::Preset;
use crate::session::{Job, Lesson, Purpose, Session};
use crate::sounds::{BlendEnd, Draft, Score, SoundMap};

const ROW_HEIGHT: f32 = 46.0;
/// Below this share, a sound is worth teaching again.
const GOOD_ACCURACY: f32 = 0.85;

#[derive(Default)]
pub struct SoundList {
    pub lesson: Option<Lesson>,
    teach: Teach,
}

impl SoundList {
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
        widgets::title(ui, &mut head, "Sounds", LISTEN);
        widgets::from_right(ui, &mut head, |ui| {
            if Button::icon(Icon::Close, "Back to the maps").clicked(ui) {
                navigation.page = Page::Maps;
            }
            let new = Button::new("New sound map")
                .quiet(DIM)
                .help("Forgets these sounds, to start again. Undo brings them back.");
            if snapshot.sounds().is_some() && self.lesson.is_none() && new.clicked(ui) {
                session
                    .run(Job::edit_sounds("New sound map", Default::default(), |draft| draft.sounds.clear()));
            }
            let forget = Button::new("Forget check")
                .quiet(DIM)
                .help("Goes back to the taught levels, and forgets the bleed");
            if let Some(map) = snapshot.sounds().filter(|map| map.bleed().is_some() && self.lesson.is_none())
                && forget.clicked(ui)
            {
                session.run(Job::edit_sounds("Forget sound check", map.listen(), Draft::forget_sound_check));
            }
        });
        if let Some(map) = snapshot.sounds().filter(|_| std::mem::take(&mut navigation.wants_sound_check)) {
            self.lesson.get_or_insert_with(|| Lesson::begin(session, Purpose::SoundCheck, map.listen()));
        }
        if self.lesson.is_some() {
            return teach::progress(ui, rest, &mut self.lesson);
        }
        self.lesson = self.teach.bar(ui, rest.cut_top(ROW, GUTTER), session, navigation);
        let Some(map) = snapshot.sounds() else { return self.teach.invite(ui, rest) };
        foot(ui, rest.cut_bottom(ROW, GUTTER), snapshot, hand);
        widgets::well(ui, rest);
        widgets::rows(
            ui,
            rest.shrink2(vec2(6.0, 2.0)),
            "sounds",
            ROW_HEIGHT,
            map.sounds().len(),
            |ui, rect, index| {
                SoundRow { map: &map, index, snapshot, session }.show(
                    ui,
                    rect,
                    hand,
                    navigation,
                    &mut self.lesson,
                );
            },
        );
    }
}

fn foot(ui: &mut Ui, mut row: Rect, snapshot: &Snapshot, hand: &mut Hand) {
    controls::field(ui, row.cut_right(160.0, 8.0), hand, Control::Response);
    widgets::write(ui, row.cut_right(56.0, 8.0), Align2::RIGHT_CENTER, "Response", SMALL, DIM);
    if hand.controls.output() == Output::Motifs && snapshot.motifs().is_some() {
        widgets::from_left(ui, &mut row, |ui| {
            if Button::new("Send only these")
                .help("Sends each sound's note in place of the motifs")
                .clicked(ui)
            {
                hand.set(Control::Output, Output::Labels);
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

/// One sound of the list.
struct SoundRow<'a> {
    map: &'a SoundMap,
    index: usize,
    snapshot: &'a Snapshot,
    session: &'a Arc<Session>,
}

impl SoundRow<'_> {
    fn show(
        &self,
        ui: &mut Ui,
        rect: Rect,
        hand: &mut Hand,
        navigation: &mut Navigation,
        lesson: &mut Option<Lesson>,
    ) {
        let Self { map, index, session, .. } = *self;
        let sound = &map.sounds()[index];
        let name = sound.name.as_str();
        if index > 0 {
            ui.painter().hline(rect.x_range(), rect.top(), (1.0, LINE.gamma_multiply(0.7)));
        }
        let mut line = rect.shrink2(vec2(0.0, (ROW_HEIGHT - ROW) / 2.0));
        widgets::from_right(ui, &mut line, |ui| {
            let more = Button::icon(Icon::More, &format!("More for {name}"))
                .help("Teach again, link, blend or remove")
                .show(ui);
            widgets::menu(Popup::menu(&more), 210.0, |ui| self.more_items(ui, hand, navigation, lesson));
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
        let score = &map.scores(hand.controls.response())[index];
        let colour =
            if score.accuracy().is_some_and(|accuracy| accuracy < GOOD_ACCURACY) { ALARM } else { DIM };
        let blend = sound
            .blend
            .map_or("", |end| if end == BlendEnd::Low { "Blend from here. " } else { "Blend to here. " });
        let report = format!("{blend}{}", report(score, map));
        widgets::label(ui, words.shrink2(vec2(4.0, 0.0)), Align2::LEFT_CENTER, &report, SMALL, colour)
            .on_hover_text(&report);
    }

    fn more_items(
        &self,
        ui: &mut Ui,
        hand: &mut Hand,
        navigation: &mut Navigation,
        lesson: &mut Option<Lesson>,
    ) {
        let Self { map, index, snapshot, session } = *self;
        let name = map.sounds()[index].name.as_str();
        for (text, replaces) in [("Teach it more", false), ("Teach it again from nothing", true)] {
            if widgets::item(ui, Some(if replaces { Icon::Undo } else { Icon::Record }), text).clicked() {
                *lesson = Some(Lesson::begin(
                    session,
                    Purpose::Teach { name: Some(name.to_owned()), replaces },
                    map.listen(),
                ));
            }
        }
        if widgets::item(ui, Some(Icon::Folder), "Teach it from files").clicked() {
            navigation.request(Request::Files(FilePurpose::Recordings {
                name: Some(name.to_owned()),
                listen: map.listen(),
                afresh: false,
            }));
        }
        let Preset { links, motifs, .. } = snapshot.preset();
        let linked = links.iter().any(|link| link.sound == name);
        if motifs.is_some() && widgets::item(ui, Some(Icon::Link), "Link to the puck's place").clicked() {
            links::set(session, hand, name, Some(hand.puck(&snapshot.status)));
        }
        if linked && widgets::item(ui, None, "Unlink").clicked() {
            links::set(session, hand, name, None);
        }
        for (text, end) in [("Blend from this sound", BlendEnd::Low), ("Blend to this sound", BlendEnd::High)]
        {
            let is_end = map.sounds()[index].blend == Some(end);
            if widgets::item(ui, is_end.then_some(Icon::Tick), text).clicked() {
                let name = name.to_owned();
                session.run(Job::edit_sounds("Change blend", map.listen(), move |draft| {
                    if is_end { draft.sound(&name).blend = None } else { draft.set_blend_end(&name, end) }
                }));
            }
        }
        if widgets::item(ui, Some(Icon::Close), "Remove").clicked() {
            let name = name.to_owned();
            session.run(Job::edit_sounds("Remove sound", map.listen(), move |draft| {
                draft.sounds.retain(|sound| sound.name != name)
            }));
        }
    }
}

/// How the sound fared on examples that the map had not been taught.
fn report(score: &Score, map: &SoundMap) -> String {
    let Some(accuracy) = score.accuracy() else { return "Heard once: teach it more".to_owned() };
    let right = format!("{}% right", (accuracy * 100.0).floor());
    let often = if accuracy < GOOD_ACCURACY { "often" } else { "sometimes" };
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
