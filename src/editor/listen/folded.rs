//! Listen while no audio is wanted: a strip that opens it, with the input's level.

use egui::{Rect, Role, Sense, Ui, WidgetInfo, epaint::TextShape, vec2};

use crate::controls::{ClockSource, Control, KeyMode, Output};
use crate::editor::hand::Hand;
use crate::editor::navigation::Navigation;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, DIM, FAINT, LISTEN, RAISED, ROW, WELL};
use crate::editor::widgets::{self, Cut, Icon};
use crate::engine::Input;

pub const WIDTH: f32 = 34.0;

/// Whether anything that is switched on goes by the audio input.
pub fn wants_audio(snapshot: &Snapshot, hand: &Hand) -> bool {
    let controls = &hand.controls;
    let follows = controls.clock() == ClockSource::Player && controls.key_mode() != KeyMode::FollowMidi;
    follows
        || snapshot.motifs().is_none()
        || controls.output() != Output::Motifs
        || controls.key_mode() == KeyMode::FollowAudio
        || [Control::Follow, Control::Match].into_iter().any(|control| controls.is_on(control))
}

pub fn show(ui: &Ui, rect: Rect, snapshot: &Snapshot, navigation: &mut Navigation) {
    widgets::panel(ui, rect);
    let response = ui.interact(rect, ui.scope_id().with("open listen"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Open Listen"));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect.shrink(3.0), theme::ROUND, RAISED);
    }
    if response.on_hover_text("Teach your sounds, send them as notes, or let them steer").clicked() {
        navigation.listen_is_open = Some(true);
    }
    let mut rest = rect.shrink2(vec2(0.0, 12.0));
    Icon::Right.paint(ui.painter(), rest.cut_top(ROW, 6.0).center(), DIM);
    let title = widgets::title_text(ui, "Listen", LISTEN);
    let place = rest.cut_top(title.size().x, 14.0);
    let corner = place.center_bottom() - vec2(title.size().y / 2.0, 0.0);
    ui.painter().add(TextShape::new(corner, title, LISTEN).with_angle(-std::f32::consts::FRAC_PI_2));

    let (rail, input) =
        (Rect::from_center_size(rest.center(), vec2(5.0, rest.height())), snapshot.status.input);
    let top = egui::remap_clamp(input.level_db, Input::SILENCE_DB..=0.0, rail.bottom()..=rail.top());
    ui.painter().rect_filled(rail, 2.5, WELL);
    ui.painter().rect_filled(
        rail.with_min_y(top),
        2.5,
        if input.level_db > input.threshold_db { LISTEN } else { FAINT },
    );
}
