//! The standalone's audio and MIDI devices.

use egui::{Align, Align2, Rect, Ui, vec2};

use super::frame;
use crate::editor::devices::Devices;
use crate::editor::theme::{ALARM, BODY, DIM, ROW, TEXT};
use crate::editor::widgets::{self, Cut};

const WIDTH: f32 = 600.0;
const NAME_WIDTH: f32 = 120.0;

/// Returns whether it stays open. `height` is what its last frame needed.
pub fn show(ui: &Ui, devices: &dyn Devices, height: &mut f32) -> bool {
    // Devices come and go while the list is open.
    ui.request_repaint_after_secs(0.5);
    let (before, summary) = (*height, devices.summary());
    let stays = frame::show(ui, "Devices", vec2(WIDTH, before), |ui, mut rect| {
        devices.choose(&mut |row| {
            let mut field = rect.cut_top(ROW, 8.0);
            widgets::write(ui, field.cut_left(NAME_WIDTH, 0.0), Align2::LEFT_CENTER, row.name, BODY, TEXT);
            let (_, clicked) = widgets::choose(
                ui,
                field,
                row.name,
                &row.entries[row.chosen],
                row.entries.iter(),
                Some(row.chosen),
            );
            if let Some(problem) = &row.problem {
                let under = Rect::from_x_y_ranges(field.x_range(), field.bottom() + 4.0..=f32::MAX);
                rect.min.y = widgets::paragraph(ui, under, Align::LEFT, problem, ALARM).bottom() + 8.0;
            }
            clicked
        });
        let end = widgets::paragraph(ui, rect.with_min_y(rect.top() + 4.0), Align::LEFT, &summary, DIM);
        *height += end.bottom() - rect.bottom();
        false
    });
    if (*height - before).abs() > 0.5 {
        ui.request_repaint();
    }
    stays
}
