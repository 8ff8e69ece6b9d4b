//! Text that stays inside its place, and text that can be typed over.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, CursorIcon, FontId, Frame, Galley, Key, Margin, Rect, Response, Role, Sense,
    Stroke, TextEdit, Ui, WidgetInfo,
};

use crate::editor::theme::{BODY, FAINT, LINE, RAISED, ROUND, TEXT, WELL};

/// Far longer than any name, and short enough to lay out at once.
const MOST_LETTERS: usize = 1024;

/// One line, which ends in an ellipsis if it is wider than `width`.
pub fn fitted(ui: &Ui, text: &str, font: FontId, colour: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.chars().take(MOST_LETTERS).collect(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

/// Paints one line inside `rect`, and returns where it went.
pub fn write(ui: &Ui, rect: Rect, align: Align2, text: &str, font: FontId, colour: Color32) -> Rect {
    let galley = fitted(ui, text, font, colour, rect.width());
    let place = align.align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
    place
}

/// As [`write`], for text that a screen reader should know.
pub fn label(ui: &Ui, rect: Rect, align: Align2, text: &str, font: FontId, colour: Color32) -> Response {
    announce(ui, write(ui, rect, align, text, font, colour), text)
}

/// Wraps text from the top of `rect`, and returns where it went.
pub fn paragraph(ui: &Ui, rect: Rect, align: Align, text: &str, colour: Color32) -> Rect {
    let mut job = LayoutJob::simple(text.to_owned(), BODY, colour, rect.width());
    job.halign = align;
    job.sections[0].format.line_height = Some(18.0);
    let galley = ui.painter().layout_job(job);
    let anchor = Align2([align, Align::TOP]).pos_in_rect(&rect);
    let place = galley.rect.translate(anchor.to_vec2());
    ui.painter().galley(anchor, galley, colour);
    announce(ui, place, text).rect
}

fn announce(ui: &Ui, place: Rect, text: &str) -> Response {
    let id = ui.scope_id().with((place.left() as i32, place.top() as i32, text));
    let response = ui.interact(place, id, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    response
}

fn field<'a>(text: &'a mut String, rect: Rect) -> TextEdit<'a> {
    let frame = Frame::new().fill(WELL).stroke(Stroke::new(1.0, LINE)).corner_radius(ROUND);
    TextEdit::singleline(text)
        .frame(frame.inner_margin(Margin::symmetric(7, 0)))
        .char_limit(MOST_LETTERS)
        .desired_width(rect.width())
        .min_size(rect.size())
        .align(Align2::LEFT_CENTER)
}

/// A field that is always open. Says whether Enter was pressed in it.
pub fn entry(ui: &mut Ui, rect: Rect, name: &str, hint: &str, text: &mut String) -> bool {
    let field =
        field(text, rect).id(egui::Id::unique(name)).hint_text(egui::RichText::new(hint).color(FAINT));
    let response = ui.place(rect, field).accessible_name(name);
    response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

/// Shows `text` until it is clicked, and then a field. Returns what was typed, once, if it differs.
pub fn editable(
    ui: &mut Ui,
    rect: Rect,
    name: &str,
    text: &str,
    font: FontId,
    align: Align2,
) -> Option<String> {
    let id = ui.scope_id().with(name);
    let field_id = id.with("field");
    let Some(mut typed) = ui.data(|data| data.get_temp::<String>(id)) else {
        let response = ui.interact(rect, id, Sense::click()).on_hover_cursor(CursorIcon::Text);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 4.0, RAISED);
        }
        write(ui, rect.shrink2(egui::vec2(4.0, 0.0)), align, text, font, TEXT);
        if response.clicked() {
            let mut state = egui::text_edit::TextEditState::default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.store(ui, field_id);
            ui.data_mut(|data| data.insert_temp(id, text.to_owned()));
            ui.memory_mut(|memory| memory.request_focus(field_id));
        }
        return None;
    };
    let response = ui.place(rect, field(&mut typed, rect).id(field_id).font(font).align(align));
    response.accessible_name(name);
    if ui.memory(|memory| memory.has_focus(field_id)) {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let escaped = ui.input(|input| input.key_pressed(Key::Escape));
    Some(typed.trim().to_owned()).filter(|typed| !escaped && !typed.is_empty() && typed != text)
}

/// "1 bar", "2 bars".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
