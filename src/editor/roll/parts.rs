//! The parts of the band beside the roll: their colours, Hold and Mute, and a menu. A name drags its part out.

use egui::{Align2, Popup, Rect, Sense, Ui, WidgetInfo, vec2};

use super::export;
use crate::controls::{Control, PartState};
use crate::editor::hand::Hand;
use crate::editor::navigation::{Navigation, Page};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, ALARM, BODY, DIM, FAINT, GUTTER, HOVERED, PLAY, RAISED, ROUND, ROW, TEXT};
use crate::editor::widgets::{self, Cut, Icon, controls};
use crate::motifs::MotifMap;
use crate::music::Role;
use crate::session::Export;

const WIDTH: f32 = 128.0;

/// Takes its room from the left of `rect`. A map of one part needs none, unless that part's controls have been moved.
pub fn show(
    ui: &mut Ui,
    rect: &mut Rect,
    map: &MotifMap,
    snapshot: &Snapshot,
    hand: &mut Hand,
    navigation: &mut Navigation,
) {
    let is_moved =
        |role| own_controls(role).chain([Control::state_of(role)]).any(|own| hand.controls.is_on(own));
    if map.lone_role().is_some_and(|role| !is_moved(role)) {
        return;
    }
    let mut column = rect.cut_left(WIDTH, GUTTER);
    let height = (column.height() / Role::ALL.len() as f32).min(44.0);
    for &role in map.roles().iter().rev() {
        let row = column.cut_top(height, 0.0);
        part(
            ui,
            row.shrink2(vec2(0.0, (row.height() - ROW).max(2.0) / 2.0)),
            (map, role),
            snapshot,
            hand,
            navigation,
        );
    }
}

fn own_controls(role: Role) -> impl Iterator<Item = Control> {
    Control::octave_of(role).into_iter().chain([Control::channel_of(role)])
}

fn part(
    ui: &mut Ui,
    mut row: Rect,
    (map, role): (&MotifMap, Role),
    snapshot: &Snapshot,
    hand: &mut Hand,
    navigation: &mut Navigation,
) {
    let (control, state) = (Control::state_of(role), hand.controls.part_state(role));
    for (letter, verb, asked, colour) in
        [("M", "Mute", PartState::Mute, ALARM), ("H", "Hold", PartState::Hold, PLAY)]
    {
        let rect = row.cut_right(24.0, 3.0);
        let response = ui.interact(rect, ui.scope_id().with((verb, role)), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(egui::Role::Button, true, state == asked, format!("{verb} {role}"))
        });
        let (fill, ink) = match state == asked {
            true => (colour.gamma_multiply(0.2), colour),
            false => (if response.hovered() { HOVERED } else { RAISED }, DIM),
        };
        ui.painter().rect_filled(rect, ROUND, fill);
        widgets::write(ui, rect, Align2::CENTER_CENTER, letter, theme::strong(11.0), ink);
        widgets::focus_ring(ui, &response);
        if response.clicked() {
            hand.set(control, if state == asked { PartState::Play } else { asked });
        }
        controls::tooltip_and_menu(ui, &response, hand, control);
    }

    let response = ui.interact(row, ui.scope_id().with(("part", role)), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("{} part", role.title())));
    if response.hovered() || response.has_focus() || navigation.page == Page::Notes(role) {
        ui.painter().rect_filled(row, ROUND, RAISED);
    }
    let is_muted = state == PartState::Mute;
    let colour = theme::part_colour(role, map).gamma_multiply(if is_muted { 0.3 } else { 1.0 });
    ui.painter().circle_filled(row.cut_left(16.0, 2.0).center(), 4.0, colour);
    widgets::write(ui, row, Align2::LEFT_CENTER, role.title(), BODY, if is_muted { FAINT } else { TEXT });

    export::drag(&response, &role.to_string(), navigation, || {
        export::take_of(Export::Part(role), snapshot, hand)
    });
    if let Page::Notes(edited) = &mut navigation.page {
        *edited = if response.clicked() { role } else { *edited };
        return;
    }
    let channel = hand.controls.channel(role).unwrap_or(map.channel(role)) + 1;
    let response =
        response.on_hover_text(format!("On MIDI channel {channel}. Drag it to your DAW, or click for more."));
    widgets::form(Popup::menu(&response), 230.0, |ui| {
        if widgets::item(ui, Some(Icon::Pencil), "Edit its notes").clicked() {
            navigation.page = Page::Notes(role);
            ui.close();
        }
        if widgets::item(ui, Some(Icon::Save), "Save its loop as MIDI").clicked() {
            export::save(export::take_of(Export::Part(role), snapshot, hand), navigation);
            ui.close();
        }
        own_controls(role).for_each(|control| controls::menu_row(ui, hand, control));
    });
}
