//! The MIDI output: its light, what is sent, and the loop, the song and the last bars to drag out.

use egui::{Align2, CursorIcon, Rect, Sense, Ui, WidgetInfo, vec2};

use super::export;
use crate::controls::Control;
use crate::editor::hand::Hand;
use crate::editor::navigation::Navigation;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, ALARM, DIM, FAINT, HOVERED, PLAY, ROUND, SMALL};
use crate::editor::widgets::{self, Button, Cut, Icon, controls, staff};
use crate::engine::Motion;
use crate::motifs::MotifMap;
use crate::music::{Role, Take};
use crate::session::{Export, Session};

/// The longest is ten minutes at 200 BPM.
const BARS: [usize; 8] = [2, 4, 8, 16, 32, 64, 128, 512];
const WIDTH_OF_SEND: f32 = 132.0;
const LIGHT_SECONDS: f64 = 0.18;
/// The strip is cut from the tape no more often than this.
const REFRESH_SECONDS: f64 = 0.25;

/// What a take depends on: the bars asked for, the count of notes played, and the beat.
type Moment = (usize, u32, Option<u32>);

pub struct Capture {
    bars: usize,
    take: Option<Take>,
    /// When the take was cut.
    cut: Option<(f64, Moment)>,
    /// The count of notes sent, and when it last rose.
    sent: Option<(u32, f64)>,
}

impl Default for Capture {
    fn default() -> Self {
        Self { bars: 8, take: None, cut: None, sent: None }
    }
}

impl Capture {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut row: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        // The beat counts, since a bar can end with no note sent.
        let beat = snapshot.status.motif_beat.map(|beat| beat as u32);
        let wanted = (self.bars, snapshot.status.notes_played, beat);
        match self.cut {
            Some((_, cut)) if cut == wanted => {}
            Some((then, _)) if snapshot.now_s - then < REFRESH_SECONDS => {
                ui.request_repaint_after_secs(REFRESH_SECONDS as f32)
            }
            _ => {
                self.take = self.cut_now(snapshot, session);
                self.cut = Some((snapshot.now_s, wanted));
            }
        }

        self.light(ui, row.cut_left(68.0, 4.0), snapshot);
        let map = snapshot.playing();
        if let Some(map) = map.as_deref().filter(|map| map.lone_role().is_none()) {
            send(ui, row.cut_left(WIDTH_OF_SEND, 8.0), map, hand);
        }
        widgets::from_left(ui, &mut row, |ui| {
            let handles = [
                (
                    Export::Loop,
                    "Loop",
                    map.is_some(),
                    "Drag this loop to your DAW as MIDI, or click to save it. Drag a part's name for that part alone.",
                ),
                (
                    Export::Chain,
                    "Song",
                    snapshot.preset().chain.bars() > 0,
                    "Drag the whole chain of scenes to your DAW as MIDI, or click to save it.",
                ),
            ];
            for (what, text, _, help) in handles.into_iter().filter(|handle| handle.2) {
                let response = Button::new(text).with(Icon::Grip).help(help).draggable().show(ui);
                export::drag_or_save(response, &text.to_lowercase(), navigation, || {
                    export::take_of(what, snapshot, hand)
                });
            }
        });
        widgets::from_right(ui, &mut row, |ui| {
            let save = Button::new("Save MIDI")
                .with(Icon::Save)
                .help("Saves the last bars as a MIDI file, with a track for each part");
            let response = save.enabled(self.take.is_some()).draggable().show(ui);
            export::drag_or_save(response, "capture", navigation, || self.cut_now(snapshot, session));
        });
        let name = |bars: usize| format!("{bars} bars");
        let chosen = BARS.iter().position(|&bars| bars == self.bars);
        let (_, choice) = widgets::choose(
            ui,
            row.cut_right(80.0, 8.0),
            "Bars to save",
            &name(self.bars),
            BARS.map(name).iter(),
            chosen,
        );
        self.bars = choice.map_or(self.bars, |choice| BARS[choice]);

        widgets::well(ui, row);
        match &self.take {
            Some(take) => {
                let response = ui.interact(row, ui.scope_id().with("capture"), Sense::DRAG);
                response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "Capture"));
                export::drag(&response, "capture", navigation, || self.cut_now(snapshot, session));
                response
                    .on_hover_cursor(CursorIcon::Grab)
                    .on_hover_text("The last bars that were played. Drag them to your DAW.");
                Icon::Grip.paint(ui.painter(), row.cut_left(20.0, -6.0).center(), DIM);
                let band = map.as_deref().filter(|map| map.lone_role().is_none());
                let colour = |role| band.map_or(DIM, |map| theme::part_colour(role, map).gamma_multiply(0.8));
                staff::strip(ui, row.shrink2(vec2(6.0, 4.0)), take, colour);
            }
            None => {
                _ = widgets::write(
                    ui,
                    row,
                    Align2::CENTER_CENTER,
                    "What is played is kept here",
                    SMALL,
                    FAINT,
                )
            }
        }
    }

    fn cut_now(&self, snapshot: &Snapshot, session: &Session) -> Option<Take> {
        session.remote().capture(self.bars, snapshot.status.motion != Motion::Stopped)
    }

    fn light(&mut self, ui: &Ui, mut rect: Rect, snapshot: &Snapshot) {
        let (count, since) = self.sent.get_or_insert((snapshot.status.notes_sent, f64::MIN));
        if *count != snapshot.status.notes_sent {
            *count = snapshot.status.notes_sent;
            *since = snapshot.now_s;
        }
        let lit = (1.0 - (snapshot.now_s - *since) / LIGHT_SECONDS).max(0.0) as f32;
        let centre = rect.cut_left(12.0, 5.0).center();
        if lit > 0.0 {
            widgets::glow(ui.painter(), centre, 13.0, PLAY.gamma_multiply(0.6 * lit));
            ui.request_repaint();
        }
        ui.painter().circle_filled(centre, 3.5, HOVERED.lerp_to_gamma(PLAY, lit));
        widgets::label(ui, rect, Align2::LEFT_CENTER, "MIDI out", SMALL, DIM);
    }
}

/// Says which part of a band leaves this instance, and warns when the band has no such part.
fn send(ui: &Ui, rect: Rect, map: &MotifMap, hand: &mut Hand) {
    let sent = hand.controls.sent_part();
    let missing = sent.filter(|role| !map.roles().contains(role));
    let shown = match (sent, missing) {
        (_, Some(role)) => format!("No {role} to send"),
        (Some(role), _) => format!("Send {role}"),
        (None, _) => "Send all parts".to_owned(),
    };
    let choices = ["All parts"].into_iter().chain(Role::ALL.map(Role::title));
    let (response, choice) =
        widgets::choose(ui, rect, "Send", &shown, choices, Some(hand[Control::Send] as usize));
    if missing.is_some() {
        ui.painter().rect_stroke(rect, ROUND, (1.0, ALARM), egui::StrokeKind::Inside);
    }
    choice.inspect(|&choice| hand.set(Control::Send, choice as f32));
    controls::tooltip_and_menu(ui, &response, hand, Control::Send);
}
