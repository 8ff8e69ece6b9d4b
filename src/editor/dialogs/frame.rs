//! The frame that every dialog shares. It is part of the window, so the host never waits for one.

use egui::{Align2, Color32, Frame, Id, Modal, Rect, Ui, Vec2};

use crate::editor::theme::{self, PANEL, ROW, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon};

/// `fill` gets the room under the title, and says whether it is finished. Returns whether the dialog stays.
pub fn show(ui: &Ui, title: &str, size: Vec2, fill: impl FnOnce(&mut Ui, Rect) -> bool) -> bool {
    let frame = Frame::menu(ui.style()).fill(PANEL).corner_radius(12.0).inner_margin(18.0);
    let modal = Modal::new(Id::unique(title)).frame(frame).backdrop_color(Color32::from_black_alpha(150));
    let shown = modal.show(ui, |ui| {
        let (_, mut rect) = ui.allocate_space(size);
        let mut head = rect.cut_top(ROW, 12.0);
        let mut closed = false;
        widgets::from_right(ui, &mut head, |ui| closed = Button::icon(Icon::Close, "Close").clicked(ui));
        widgets::label(ui, head, Align2::LEFT_CENTER, title, theme::strong(16.0), TEXT);
        fill(ui, rect) || closed
    });
    !(shown.inner || shown.should_close())
}
