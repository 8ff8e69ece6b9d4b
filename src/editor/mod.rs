//! The editor: egui views of one [`Session`]. It knows no host, and reaches parameters through [`Host`].
//!
//! Runs on the window's thread, and asks for a frame only while something moves. Imports
//! `session` and the layers below.

mod advanced;
mod browser;
mod capture;
mod controls;
mod deck;
mod desk;
mod dialog;
mod fifths;
mod hand;
mod header;
mod help;
mod links;
mod listen;
mod meter;
mod motif_list;
mod notice;
mod path;
mod play;
mod presets;
mod roll;
mod sound_list;
mod sources;
mod teach;
mod terrain;
mod theme;
mod training;
mod widgets;

use std::sync::Arc;

use egui::{Key, Modifiers, Rect, Ui, Vec2, vec2};

use crate::session::{Session, Shelf};
use desk::{Desk, Dialog, Page};
use theme::GUTTER;
use widgets::Cut;

pub use hand::Host;
pub use theme::install;

/// In points.
pub const SMALLEST_SIZE: Vec2 = vec2(1000.0, 680.0);
pub const DEFAULT_SIZE: Vec2 = vec2(1200.0, 780.0);

/// Dropping it ends its gestures and its audition, and keeps what was being taught or recorded.
pub struct Editor {
    desk: Desk,
    listen: listen::ListenMap,
    play: play::PlayMap,
    sounds: sound_list::SoundList,
    motifs: motif_list::MotifList,
    advanced: advanced::Advanced,
    roll: roll::Roll,
    capture: capture::Capture,
    fifths: fifths::Fifths,
    notice: notice::Toast,
}

impl Editor {
    pub fn new(session: Arc<Session>, host: impl Host + 'static, shelf: Shelf) -> Self {
        Self {
            desk: Desk::new(session, Box::new(host), shelf),
            listen: Default::default(),
            play: Default::default(),
            sounds: Default::default(),
            motifs: Default::default(),
            advanced: Default::default(),
            roll: Default::default(),
            capture: Default::default(),
            fifths: Default::default(),
            notice: Default::default(),
        }
    }

    /// Draws one frame, on a context that has had [`install`].
    pub fn show(&mut self, ui: &mut Ui) {
        if !ui.text_edit_focused() {
            // The space bar starts the host, and must not also press a button here.
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space));
        }
        self.desk.begin_frame(ui);
        let window = Rect::from_min_size(ui.content_rect().min, ui.content_rect().size().max(SMALLEST_SIZE));
        ui.painter().rect_filled(window, 0.0, theme::BACKDROP);

        let mut rest = window.shrink2(vec2(GUTTER + 2.0, 0.0));
        rest.max.y -= GUTTER + 2.0;
        header::show(ui, rest.cut_top(50.0, 0.0), &mut self.desk);
        let mut lower = rest.cut_bottom((window.height() * 0.35).clamp(250.0, 360.0), GUTTER);
        self.pages(ui, rest);
        self.fifths.show(ui, lower.cut_right(lower.height() - 36.0, GUTTER), &mut self.desk);
        deck::show(ui, lower.cut_bottom(108.0, GUTTER), &mut self.desk);
        let mut notes = widgets::panel(ui, lower);
        self.capture.show(ui, notes.cut_bottom(theme::ROW, GUTTER), &mut self.desk);
        self.roll.show(ui, notes, &self.desk);

        self.dialog(ui);
        self.notice.show(ui, notes, &mut self.desk);
        resize_grip(ui, window);
        self.desk.end_frame(ui);
    }

    /// A map's list opens in the other map's place, so that the map is seen changing.
    fn pages(&mut self, ui: &mut Ui, mut right: Rect) {
        let (page, desk) = (self.desk.page, &mut self.desk);
        if page == Page::Advanced {
            return self.advanced.show(ui, right, desk);
        }
        let left = right.cut_left(right.width() * 0.41, GUTTER);
        let mut names = Vec::new();
        match page {
            Page::Motifs => self.motifs.show(ui, left, desk),
            _ => names = self.listen.show(ui, left, desk),
        }
        match page {
            Page::Sounds => self.sounds.show(ui, right, desk),
            _ => {
                if let Some(field) = self.play.show(ui, right, desk) {
                    links::show(ui, &names, field, desk);
                }
            }
        }
    }

    fn dialog(&mut self, ui: &mut Ui) {
        let Some(mut dialog) = self.desk.dialog.take() else { return };
        let stays = match &mut dialog {
            Dialog::Presets(presets) => presets.show(ui, &mut self.desk),
            Dialog::Files(browser) => browser.show(ui, &mut self.desk),
            Dialog::Help => help::show(ui),
        };
        if stays {
            self.desk.dialog.get_or_insert(dialog);
        }
    }
}

/// Many hosts give a plugin's window no edge to drag.
fn resize_grip(ui: &Ui, window: Rect) {
    let corner = Rect::from_min_max(window.max - Vec2::splat(16.0), window.max);
    let response = ui.interact(corner, egui::Id::unique("resize"), egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Splitter, true, "Resize the window"));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO) {
        let size = (pointer - window.min + corner.size() / 2.0).max(SMALLEST_SIZE);
        ui.send_viewport_cmd(egui::ViewportCommand::InnerSize(size.round()));
    }
    let colour = if response.on_hover_cursor(egui::CursorIcon::ResizeNwSe).hovered() {
        theme::TEXT
    } else {
        theme::FAINT
    };
    for reach in [6.0, 10.0] {
        ui.painter()
            .line_segment([window.max - vec2(reach, 2.5), window.max - vec2(2.5, reach)], (1.0, colour));
    }
}
