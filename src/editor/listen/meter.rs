//! The input meter, with the threshold that Sensitivity sets.

use egui::{Align2, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::controls::Control;
use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{BODY, DIM, FAINT, LISTEN, SMALL, TEXT};
use crate::editor::widgets::{self, Cut, controls};
use crate::engine::Input;

/// A pause in the playing is not yet a missing cable.
const QUIET_SECONDS: f64 = 3.0;
const FALL_DB_PER_SECOND: f32 = 60.0;

#[derive(Default)]
pub struct Meter {
    /// From 0 to 1.
    level: f32,
    last_audio_s: Option<f64>,
}

impl Meter {
    pub fn show(&mut self, ui: &mut Ui, mut row: Rect, snapshot: &Snapshot, hand: &mut Hand) {
        let input = snapshot.status.input;
        let share = |db: f32| (1.0 - db / Input::SILENCE_DB).clamp(0.0, 1.0);
        let fall = FALL_DB_PER_SECOND / -Input::SILENCE_DB * ui.input(|input| input.stable_dt);
        self.level = share(input.level_db).max(self.level - fall);
        if self.level > share(input.level_db) {
            ui.request_repaint();
        }
        if input.level_db > Input::SILENCE_DB {
            self.last_audio_s = Some(snapshot.now_s);
        }
        let until_silent_s = self.last_audio_s.map_or(0.0, |then| then + QUIET_SECONDS - snapshot.now_s);

        controls::field(ui, row.cut_right(124.0, 2.0), hand, Control::Sensitivity);
        widgets::write(ui, row.cut_right(64.0, 10.0), Align2::RIGHT_CENTER, "Sensitivity", SMALL, DIM);
        if until_silent_s <= 0.0 {
            let help = match hand.host.devices() {
                Some(_) => "Choose an audio input and its channel under Devices.",
                None => {
                    "Put Tonotope on the track that you play, or send that track to the instrument's sidechain."
                }
            };
            widgets::label(ui, row, Align2::LEFT_CENTER, "No audio is arriving", BODY, DIM)
                .on_hover_text(help);
            return;
        }
        if input.level_db <= Input::SILENCE_DB {
            ui.request_repaint_after_secs(until_silent_s as f32);
        }
        widgets::write(ui, row.cut_left(30.0, 4.0), Align2::LEFT_CENTER, "Input", SMALL, DIM);
        widgets::bar(
            ui,
            row,
            self.level,
            if self.level > share(input.threshold_db) { LISTEN } else { FAINT },
        );
        let mark = Pos2::new(egui::lerp(row.x_range(), share(input.threshold_db)), row.center().y);
        ui.painter().rect_filled(Rect::from_center_size(mark, vec2(2.0, 14.0)), 1.0, TEXT);
        let meter = ui.interact(row, ui.scope_id().with("meter"), Sense::hover());
        meter.widget_info(|| WidgetInfo::labeled(Role::Meter, true, "Input level"));
        meter.on_hover_text("The input's level. Sounds that pass the mark are heard.");
    }
}
