//! The parts that every view is made of. They import no view.

mod button;
pub mod controls;
mod icon;
mod prompt;
pub mod staff;
pub mod terrain;
mod text;
pub mod training;

use egui::{Align, Align2, Color32, Layout, Rect, Stroke, StrokeKind, Ui, UiBuilder, pos2};

use super::theme::{self, DIM, FAINT, LINE, PADDING, PANEL, ROUND, ROW, TEXT, WELL};
pub use button::{Button, choose, form, item, menu, segmented};
pub use icon::Icon;
pub use prompt::Prompt;
pub use text::{counted, editable, entry, fitted, label, paragraph, write};

/// Slices strips off a rectangle, leaving `gap` between the strip and the rest.
pub trait Cut {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_left(&mut self, width: f32, gap: f32) -> Rect;
    fn cut_right(&mut self, width: f32, gap: f32) -> Rect;
}

impl Cut for Rect {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_max_y((self.top() + height).round());
        self.min.y = strip.bottom() + gap;
        strip
    }

    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_min_y((self.bottom() - height).round());
        self.max.y = strip.top() - gap;
        strip
    }

    fn cut_left(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_max_x((self.left() + width).round());
        self.min.x = strip.right() + gap;
        strip
    }

    fn cut_right(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_min_x((self.right() - width).round());
        self.max.x = strip.left() - gap;
        strip
    }
}

/// Lays widgets out in `rect`. Their names, not their order, tell them apart.
pub fn within<T>(ui: &mut Ui, rect: Rect, layout: Layout, add: impl FnOnce(&mut Ui) -> T) -> T {
    add(&mut ui.new_child(UiBuilder::new().scope_id(ui.scope_id()).max_rect(rect).layout(layout)))
}

/// Adds widgets from the left of `row`, and leaves it as the space that remains.
pub fn from_left(ui: &mut Ui, row: &mut Rect, add: impl FnOnce(&mut Ui)) {
    row.min.x = within(ui, *row, Layout::left_to_right(Align::Center), |ui| {
        add(ui);
        ui.cursor().left()
    });
}

pub fn from_right(ui: &mut Ui, row: &mut Rect, add: impl FnOnce(&mut Ui)) {
    row.max.x = within(ui, *row, Layout::right_to_left(Align::Center), |ui| {
        add(ui);
        ui.cursor().right()
    });
}

/// Paints a panel, and returns its inside.
pub fn panel(ui: &Ui, rect: Rect) -> Rect {
    ui.painter().rect(rect, 10.0, PANEL, Stroke::new(1.0, LINE.gamma_multiply(0.7)), StrokeKind::Inside);
    rect.shrink2(egui::vec2(PADDING, 10.0))
}

/// Paints the dark ground of a display.
pub fn well(ui: &Ui, rect: Rect) {
    ui.painter().rect_filled(rect, ROUND, WELL);
}

pub fn title_text(ui: &Ui, text: &str, colour: Color32) -> std::sync::Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_uppercase(), theme::strong(11.0), colour);
    job.sections[0].format.extra_letter_spacing = 1.4;
    ui.painter().layout_job(job)
}

/// Writes a panel's title at the left of `row`, and leaves it as the space that remains.
pub fn title(ui: &Ui, row: &mut Rect, text: &str, colour: Color32) {
    let galley = title_text(ui, text, colour);
    let place = row.cut_left(galley.size().x, PADDING);
    ui.painter().galley(pos2(place.left(), place.center().y - galley.size().y / 2.0), galley, colour);
}

/// Says what to do next where there is nothing to show, above a row of buttons that is `width` wide.
pub fn empty_state(
    ui: &mut Ui,
    rect: Rect,
    heading: &str,
    advice: &str,
    width: f32,
    buttons: impl FnOnce(&mut Ui),
) {
    let mut rest = Rect::from_center_size(rect.center(), egui::vec2(rect.width().min(380.0) - 32.0, 112.0));
    label(ui, rest.cut_top(22.0, 6.0), Align2::CENTER_CENTER, heading, theme::strong(15.0), TEXT);
    rest.min.y = paragraph(ui, rest, Align::Center, advice, DIM).bottom() + 14.0;
    let mut row = Align2::CENTER_TOP.align_size_within_rect(egui::vec2(width, ROW), rest);
    from_left(ui, &mut row, buttons);
}

/// A thin bar across the middle of `row`, filled to `share`.
pub fn bar(ui: &Ui, row: Rect, share: f32, colour: Color32) {
    let rail = Rect::from_center_size(row.center(), egui::vec2(row.width(), 5.0));
    ui.painter().rect_filled(rail, 2.5, WELL);
    ui.painter().rect_filled(rail.with_max_x(egui::lerp(rail.x_range(), share.clamp(0.0, 1.0))), 2.5, colour);
}

/// `rect`, moved as little as it takes.
pub fn kept_inside(rect: Rect, bounds: Rect) -> Rect {
    Rect::from_min_size(rect.min.min(bounds.max - rect.size()).max(bounds.min).round(), rect.size())
}

/// A list in `rect` that scrolls, and builds only the rows that show.
pub fn rows(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    height: f32,
    count: usize,
    mut row: impl FnMut(&mut Ui, Rect, usize),
) {
    within(ui, rect, Layout::top_down(Align::LEFT), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(
            ui,
            height,
            count,
            |ui, shown| {
                for index in shown {
                    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), height));
                    let id = ui.scope_id().with((name, index));
                    row(&mut ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect)), rect, index);
                }
            },
        );
    });
}

/// A soft light. Its brightness falls off as a bell curve.
pub fn glow(painter: &egui::Painter, centre: egui::Pos2, radius: f32, colour: Color32) {
    const SIDES: u32 = 24;
    const RINGS: [(f32, f32); 5] = [(0.0, 1.0), (0.25, 0.72), (0.5, 0.28), (0.75, 0.06), (1.0, 0.0)];
    let mut mesh = egui::Mesh::default();
    for (ring, (reach, strength)) in (0..).zip(RINGS) {
        for side in 0..SIDES {
            let towards = egui::Vec2::angled(side as f32 / SIDES as f32 * std::f32::consts::TAU);
            mesh.colored_vertex(centre + radius * reach * towards, colour.gamma_multiply(strength));
            let [here, next] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
            if ring > 0 {
                mesh.indices.extend([here, next, here - SIDES, next, next - SIDES, here - SIDES]);
            }
        }
    }
    painter.add(mesh);
}

/// Points along a circle, at angles in turns clockwise from the top.
pub fn arc(centre: egui::Pos2, radius: f32, from: f32, to: f32) -> Vec<egui::Pos2> {
    let steps = ((to - from).abs() * 64.0).ceil().max(1.0);
    (0..=steps as usize)
        .map(|step| around(centre, radius, egui::lerp(from..=to, step as f32 / steps)))
        .collect()
}

pub fn around(centre: egui::Pos2, radius: f32, turns: f32) -> egui::Pos2 {
    centre + radius * egui::Vec2::angled((turns - 0.25) * std::f32::consts::TAU)
}

/// Shows which widget the keyboard moves.
pub fn focus_ring(ui: &Ui, response: &egui::Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, ROUND, Stroke::new(1.0, FAINT), StrokeKind::Inside);
    }
}

/// The arrow keys pressed while `response` has the keyboard, which then keeps them. Up is positive.
pub fn arrows(ui: &Ui, response: &egui::Response) -> egui::Vec2 {
    use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    if !response.has_focus() {
        return egui::Vec2::ZERO;
    }
    let filter = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
    egui::vec2(presses(ArrowRight) - presses(ArrowLeft), presses(ArrowUp) - presses(ArrowDown))
}
