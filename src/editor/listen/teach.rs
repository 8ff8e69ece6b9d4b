//! Teaching a sound from the live input: naming it, and watching the count. A sound check is watched alike.

use std::sync::Arc;

use egui::{Align, Align2, Rect, Stroke, Ui, vec2};

use crate::editor::navigation::{FilePurpose, Navigation, Request};
use crate::editor::theme::{self, DIM, HOVERED, LISTEN, ROW, SMALL, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon, arc};
use crate::session::{Lesson, Purpose, Session};
use crate::sounds::Listen;

/// A flow gives an example this often.
const FLOW_EXAMPLE_SECONDS: f32 = 0.075;
/// What is enough for one named sound, for finding sounds in free playing, and for a sound check.
const ENOUGH_HITS: [f32; 3] = [20.0, 100.0, 40.0];
const ENOUGH_SECONDS: [f32; 3] = [10.0, 60.0, 10.0];

#[derive(Default)]
pub struct Teach {
    name: String,
    /// For a map that has yet to be made.
    listen: Listen,
}

impl Teach {
    /// Returns the lesson that was begun, if one was.
    pub fn bar(
        &mut self,
        ui: &mut Ui,
        mut row: Rect,
        session: &Arc<Session>,
        navigation: &mut Navigation,
    ) -> Option<Lesson> {
        let name = Some(self.name.trim().to_owned()).filter(|name| !name.is_empty());
        let (mut teaches, mut finds, mut browses) = (false, false, false);
        widgets::from_right(ui, &mut row, |ui| {
            let help = "Teaches the named sound from audio files. With no name, each sub-folder is a sound.";
            browses = Button::new("Add files").with(Icon::Folder).help(help).clicked(ui);
            let help = "Play freely for a minute, and Tonotope finds and names the timbres in it";
            finds = Button::new("Find sounds").help(help).clicked(ui);
            let help = "Name a sound, press this, and play it. A sound called \"ignore\" sends nothing.";
            teaches = Button::new("Teach")
                .with(Icon::Record)
                .primary(LISTEN)
                .help(help)
                .enabled(name.is_some())
                .clicked(ui);
        });
        teaches |=
            widgets::entry(ui, row, "Sound name", "Name a sound: kick, snare, ignore…", &mut self.name)
                && name.is_some();
        if teaches || finds {
            self.name.clear();
            return Some(Lesson::begin(
                session,
                Purpose::Teach { name: name.filter(|_| teaches), replaces: false },
                self.listen,
            ));
        }
        if browses {
            navigation.request(Request::Files(FilePurpose::Recordings {
                name,
                listen: self.listen,
                afresh: false,
            }));
            self.name.clear();
        }
        None
    }

    /// In place of the list, while there is no map.
    pub fn invite(&mut self, ui: &mut Ui, rect: Rect) {
        let advice = match self.listen {
            Listen::Hits => {
                "Drums, beatboxing and anything tapped. Name a sound above, press Teach, and play it 20 times."
            }
            Listen::Flow => {
                "Guitar, voice, winds and synths. Name a sound and teach it for 10 seconds, or press Find sounds."
            }
        };
        widgets::empty_state(ui, rect, "What will you play?", advice, 220.0, |ui| {
            let choices = ["Hits", "Sustained sounds"];
            let (_, choice) =
                widgets::segmented(ui, ui.max_rect(), "Listen for", &choices, self.listen as usize, LISTEN);
            self.listen = choice.map_or(self.listen, |choice| [Listen::Hits, Listen::Flow][choice]);
        });
    }
}

/// What a lesson asks for next.
struct Instruction {
    heading: String,
    advice: &'static str,
    heard: f32,
    enough: f32,
    unit: &'static str,
}

impl Instruction {
    fn of(lesson: &mut Lesson) -> Self {
        let count = lesson.count() as f32;
        if let Some(seconds) = lesson.room_seconds() {
            return Self {
                heading: "Rest, and let the band play".to_owned(),
                advice: "Tonotope learns what bleeds into your microphone.",
                heard: seconds as f32,
                enough: Lesson::ROOM_SECONDS as f32,
                unit: "seconds",
            };
        }
        let (heading, kind) = match lesson.purpose() {
            Purpose::Teach { name: Some(name), .. } => (format!("Play “{name}”"), 0),
            Purpose::Teach { name: None, .. } => ("Play all your sounds".to_owned(), 1),
            Purpose::SoundCheck => ("Now play all your sounds".to_owned(), 2),
        };
        let (heard, enough, unit, advice) = match lesson.listen() {
            Listen::Hits => (count, ENOUGH_HITS[kind], "hits", "Play soft and hard, as you will on stage."),
            Listen::Flow => (
                count * FLOW_EXAMPLE_SECONDS,
                ENOUGH_SECONDS[kind],
                "seconds",
                "Play low and high, soft and loud.",
            ),
        };
        let advice = if heard < enough {
            advice
        } else {
            "That is enough. More does no harm; press Done when you like."
        };
        Self { heading, advice, heard, enough, unit }
    }
}

/// Shows the lesson that is `running`, and ends it on Done or Cancel.
pub fn progress(ui: &mut Ui, rect: Rect, running: &mut Option<Lesson>) {
    let Some(lesson) = running else { return };
    ui.request_repaint();
    let (Instruction { heading, advice, heard, enough, unit }, may_end) =
        (Instruction::of(lesson), lesson.room_seconds().is_none());
    widgets::well(ui, rect);
    let mut card = Rect::from_center_size(rect.center(), vec2(rect.width().min(480.0) - 32.0, 132.0));
    let ring = card.cut_left(132.0, 28.0);
    let (centre, radius) = (ring.center(), ring.width() / 2.0 - 4.0);
    widgets::glow(
        ui.painter(),
        centre,
        1.7 * radius,
        LISTEN.gamma_multiply(0.08 + 0.14 * (heard / enough).min(1.0)),
    );
    ui.painter().line(arc(centre, radius, 0.0, 1.0), Stroke::new(5.0, HOVERED));
    if heard > 0.0 {
        ui.painter().line(arc(centre, radius, 0.0, (heard / enough).min(1.0)), Stroke::new(5.0, LISTEN));
    }
    let (figure, caption) = (heard.floor().to_string(), format!("of {enough} {unit}"));
    widgets::label(
        ui,
        ring.translate(vec2(0.0, -8.0)),
        Align2::CENTER_CENTER,
        &figure,
        theme::strong(38.0),
        TEXT,
    );
    widgets::label(ui, ring.translate(vec2(0.0, 24.0)), Align2::CENTER_CENTER, &caption, SMALL, DIM);

    card = card.shrink2(vec2(0.0, 8.0));
    widgets::label(ui, card.cut_top(26.0, 6.0), Align2::LEFT_CENTER, &heading, theme::strong(19.0), TEXT);
    widgets::paragraph(ui, card, Align::LEFT, advice, DIM);
    widgets::from_left(ui, &mut card.cut_bottom(ROW, 0.0), |ui| {
        if Button::new("Done").with(Icon::Tick).primary(LISTEN).width(96.0).enabled(may_end).clicked(ui) {
            *running = None;
        }
        if Button::new("Cancel").clicked(ui)
            && let Some(lesson) = running.take()
        {
            lesson.cancel();
        }
    });
}
