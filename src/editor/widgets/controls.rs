//! The widgets that move a [`Control`], all with the same tooltip and menu.

use egui::{
    Align2, Color32, CursorIcon, Popup, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use crate::controls::{Control, Range};
use crate::editor::hand::Hand;
use crate::editor::theme::{self, BODY, DIM, HOVERED, LISTEN, PLAY, RAISED, ROUND, ROW, TEXT, WELL};
use crate::editor::widgets::{self, Button, Cut, Icon, arc, around};

/// The drag that takes a knob from end to end, in points.
const KNOB_TRAVEL: f32 = 180.0;
/// With Shift down.
const FINE_PACE: f32 = 0.15;
/// How far a knob turns to either side of the top, in turns.
const SWEEP_TURNS: f32 = 0.375;
/// Choices that would get less than this each open as a list.
const SEGMENT_WIDTH: f32 = 48.0;

/// Listening is blue, and playing is amber.
fn colour_of(control: Control) -> Color32 {
    use Control::*;
    if matches!(
        control,
        Follow
            | Match
            | Clock
            | Tightness
            | Sensitivity
            | Response
            | XCc
            | YCc
            | DepthCc
            | ConfidenceCc
            | BlendCc
    ) {
        LISTEN
    } else {
        PLAY
    }
}

/// A large knob, between its name and its value.
pub fn knob(ui: &mut Ui, mut rect: Rect, hand: &mut Hand, control: Control) {
    let (spec, colour) = (control.spec(), colour_of(control));
    widgets::write(ui, rect.cut_top(14.0, 2.0), Align2::CENTER_CENTER, spec.name, theme::strong(11.5), DIM);
    typed_value(ui, rect.cut_bottom(18.0, -2.0), hand, control, Align2::CENTER_CENTER);
    let rect = Rect::from_center_size(rect.center(), egui::Vec2::splat(rect.height()));
    let response = grip(ui, rect, hand, control, KNOB_TRAVEL);

    let (centre, radius, painter) = (rect.center() + vec2(0.0, 1.0), rect.height() / 2.0 - 3.0, ui.painter());
    let turns = |value: f32| SWEEP_TURNS * (2.0 * spec.range.share_of(value) - 1.0);
    let (zero, now) = (turns(0.0), turns(hand[control]));
    let lit = f32::from(response.hovered() || response.dragged() || response.has_focus());
    painter.line(arc(centre, radius, -SWEEP_TURNS, SWEEP_TURNS), Stroke::new(3.0, WELL));
    if let Range::Choice(names) = spec.range {
        for choice in 0..names.len() {
            painter.circle_filled(around(centre, radius, turns(choice as f32)), 1.5, theme::FAINT);
        }
        widgets::glow(painter, around(centre, radius, now), 9.0, colour.gamma_multiply(0.5));
    } else if now != zero {
        painter.line(arc(centre, radius, zero, now), Stroke::new(3.0, colour));
        painter.circle_filled(around(centre, radius, zero), 1.5, colour);
    }
    painter.circle_filled(around(centre, radius, now), 2.5, colour);
    let cap = radius - 6.5;
    widgets::glow(painter, centre + vec2(0.0, 3.0), cap * 1.6, Color32::BLACK);
    painter.circle_filled(centre - vec2(0.0, 1.0), cap, HOVERED.lerp_to_gamma(DIM, 0.25));
    painter.circle_filled(centre, cap, RAISED.lerp_to_gamma(HOVERED, 0.45 + 0.55 * lit));
    painter.line_segment([0.35, 0.88].map(|reach| around(centre, cap * reach, now)), Stroke::new(2.0, TEXT));
}

/// Whichever small widget suits the control, filling `rect`.
pub fn field(ui: &mut Ui, rect: Rect, hand: &mut Hand, control: Control) {
    let (spec, chosen) = (control.spec(), hand[control] as usize);
    let (response, choice) = match spec.range {
        Range::Choice(names)
            if rect.width() >= SEGMENT_WIDTH * names.len() as f32 && control != Control::Microtones =>
        {
            let names = if control == Control::KeyMode { &["Fixed", "MIDI", "Audio"] } else { names };
            widgets::segmented(ui, rect, spec.name, names, chosen, colour_of(control))
        }
        Range::Choice(names) => {
            // These two have no name beside them.
            let is_unset = chosen == 0 && matches!(control, Control::Key | Control::Scale);
            widgets::choose(
                ui,
                rect,
                spec.name,
                if is_unset { spec.name } else { names[chosen] },
                names.iter(),
                Some(chosen),
            )
        }
        Range::Whole { .. } if !matches!(control, Control::Tempo | Control::PathBars) => {
            return stepper(ui, rect, hand, control);
        }
        _ => return slider(ui, rect, hand, control),
    };
    choice.inspect(|&choice| hand.set(control, choice as f32));
    tooltip_and_menu(ui, &response, hand, control);
}

/// A control's name and its field, as a row of a menu.
pub fn menu_row(ui: &mut Ui, hand: &mut Hand, control: Control) {
    let (_, mut row) = ui.allocate_space(vec2(ui.available_width(), ROW + 4.0));
    let name = row.cut_left(104.0, 0.0).translate(vec2(6.0, 0.0));
    widgets::write(ui, name, Align2::LEFT_CENTER, control.spec().name, theme::SMALL, DIM);
    field(ui, row.shrink(2.0), hand, control);
}

/// For numbers that name something, such as a channel, and have no more or less.
fn stepper(ui: &mut Ui, mut rect: Rect, hand: &mut Hand, control: Control) {
    widgets::well(ui, rect);
    let ends = [
        (rect.cut_left(ROW, 0.0), Icon::Left, "Lower", -1.0),
        (rect.cut_right(ROW, 0.0), Icon::Right, "Raise", 1.0),
    ];
    for (mut end, icon, verb, step) in ends {
        widgets::from_left(ui, &mut end, |ui| {
            let response = Button::icon(icon, &format!("{verb} {}", control.spec().name)).help("").show(ui);
            if response.clicked() {
                hand.set(control, hand[control] + step);
            }
            tooltip_and_menu(ui, &response, hand, control);
        });
    }
    typed_value(ui, rect.shrink(2.0), hand, control, Align2::CENTER_CENTER);
}

fn slider(ui: &mut Ui, mut rect: Rect, hand: &mut Hand, control: Control) {
    typed_value(ui, rect.cut_right(44.0, 0.0).shrink2(vec2(0.0, 2.0)), hand, control, Align2::RIGHT_CENTER);
    let rail = rect.shrink2(vec2(7.0, rect.height() / 2.0 - 2.0));
    let response = grip(ui, rect, hand, control, rail.width());
    let x = |value: f32| egui::lerp(rail.x_range(), control.spec().range.share_of(value));
    let (zero, now) = (x(0.0).max(rail.left()), x(hand[control]));
    ui.painter().rect_filled(rail, 2.0, WELL);
    ui.painter().rect_filled(
        rail.with_min_x(zero.min(now)).with_max_x(zero.max(now)),
        2.0,
        colour_of(control),
    );
    let radius = if response.hovered() || response.dragged() || response.has_focus() { 6.5 } else { 5.0 };
    ui.painter().circle_filled(pos2(now, rail.center().y), radius, TEXT);
}

/// A switch. `button` gives its look.
pub fn switch(ui: &mut Ui, button: Button, on: bool, hand: &mut Hand, control: Control) {
    let colour = if control == Control::Panic { theme::ALARM } else { colour_of(control) };
    let response = button.switch(on, colour).show(ui);
    if response.clicked() {
        hand.set(control, !on);
    }
    tooltip_and_menu(ui, &response, hand, control);
}

/// Dragging, arrow keys, the wheel, and a double-click that resets.
fn grip(ui: &Ui, rect: Rect, hand: &mut Hand, control: Control, travel: f32) -> Response {
    let (spec, value) = (control.spec(), hand[control]);
    let response = ui.interact(rect, ui.scope_id().with(control as usize), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, value.into(), spec.name));
    if response.clicked() || response.drag_started() {
        response.request_focus();
    }
    let arrows = widgets::arrows(ui, &response);
    if response.double_clicked() {
        hand.set(control, spec.default);
    } else if response.dragged_by(egui::PointerButton::Primary) {
        // Kept unrounded, so that a slow drag still gets from one step to the next.
        let before = ui.data(|data| data.get_temp(response.id)).filter(|_| !response.drag_started());
        let pace = if ui.input(|input| input.modifiers.shift) { FINE_PACE } else { 1.0 };
        let moved = pace * (response.drag_delta().x - response.drag_delta().y) / travel;
        let share = (before.unwrap_or(spec.range.share_of(value)) + moved).clamp(0.0, 1.0);
        ui.data_mut(|data| data.insert_temp(response.id, share));
        hand.set(control, spec.range.at(share));
    } else if arrows != egui::Vec2::ZERO {
        let step = if spec.range.is_stepped() { 1.0 } else { spec.range.bounds().1 / 100.0 };
        hand.set(control, value + step * (arrows.x + arrows.y));
    } else if response.hovered() && !spec.range.is_stepped() {
        let wheel = ui.input(|input| input.smooth_scroll_delta().y);
        if wheel != 0.0 {
            hand.set(control, spec.range.at(spec.range.share_of(value) + FINE_PACE * wheel / KNOB_TRAVEL));
        }
    }
    tooltip_and_menu(ui, &response, hand, control);
    response.on_hover_and_drag_cursor(if rect.aspect_ratio() > 1.5 {
        CursorIcon::ResizeHorizontal
    } else {
        CursorIcon::ResizeVertical
    })
}

pub fn typed_value(ui: &mut Ui, rect: Rect, hand: &mut Hand, control: Control, align: Align2) {
    let (name, range) = (control.spec().name, control.spec().range);
    let shown = range.show(hand[control]);
    let Some(typed) = widgets::editable(ui, rect, &format!("{name} value"), &shown, BODY, align) else {
        return;
    };
    hand.set_from_text(control, &typed);
}

/// The menu has Reset and MIDI learn.
pub fn tooltip_and_menu(ui: &Ui, response: &Response, hand: &mut Hand, control: Control) {
    if hand.learn.waiting == Some(control) {
        ui.painter().rect_stroke(
            response.rect.expand(2.0),
            ROUND,
            Stroke::new(1.5, LISTEN),
            StrokeKind::Outside,
        );
    }
    response.clone().on_hover_text(control.spec().help);
    let popup = Popup::context_menu(response).id(response.id.with("menu"));
    // Shown at other times, it would close the list of choices that a plain click has just opened.
    if response.secondary_clicked() || Popup::is_id_open(ui, popup.get_id()) {
        widgets::menu(popup, 190.0, |ui| {
            if widgets::item(ui, Some(Icon::Undo), "Reset").clicked() {
                hand.set(control, control.spec().default);
            }
            learn_items(ui, hand, control);
        });
    }
}

pub fn learn_items(ui: &mut Ui, hand: &mut Hand, control: Control) {
    let name = control.spec().name;
    if widgets::item(ui, Some(Icon::Link), &format!("MIDI learn {name}")).clicked() {
        hand.learn.waiting = Some(control);
    }
    if let Some(number) = hand.learn.cc_of(control)
        && widgets::item(ui, Some(Icon::Close), &format!("Forget CC {number}")).clicked()
    {
        hand.learn.forget(control);
    }
}
