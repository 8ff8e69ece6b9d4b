//! The top row: the preset, undo and redo, the transport, and the switches for the stage.

use egui::{Align2, Popup, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::duet;
use crate::controls::{ClockSource, Control};
use crate::editor::hand::Hand;
use crate::editor::listen::wants_audio;
use crate::editor::navigation::{Navigation, Page, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, ALARM, BODY, DIM, LISTEN, PLAY, ROUND, ROW, TEXT};
use crate::editor::widgets::controls::switch;
use crate::editor::widgets::{self, Button, Cut, Icon, around};
use crate::engine::Motion;
use crate::session::{Direction, Session};

/// A narrower header has no room for the word Devices.
const ROOMY_WIDTH: f32 = 1100.0;
const ZOOMS: [f32; 4] = [1.0, 1.25, 1.5, 2.0];

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    snapshot: &Snapshot,
    session: &Session,
    hand: &mut Hand,
    navigation: &mut Navigation,
) {
    let mut row = rect.shrink2(vec2(0.0, (rect.height() - ROW) / 2.0));
    let corner = row.cut_left(124.0, 8.0);
    logo(ui, corner);
    zoom(ui, corner);
    let room = rect.width() - hand.host.devices().map_or(760.0, |_| 800.0);
    preset(ui, row.cut_left((rect.width() * 0.22).min(room).min(300.0), 6.0), snapshot, navigation);
    widgets::from_left(ui, &mut row, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (direction, icon, name) in
            [(Direction::Undo, Icon::Undo, "Undo"), (Direction::Redo, Icon::Redo, "Redo")]
        {
            let title = session.next_step(direction);
            let help = title
                .as_ref()
                .map_or(format!("Nothing to {}", name.to_lowercase()), |title| format!("{name}: {title}"));
            if Button::icon(icon, name).help(&help).enabled(title.is_some()).clicked(ui) {
                hand.apply(&session.travel(direction, &hand.controls));
            }
        }
    });
    widgets::from_right(ui, &mut row, |ui| {
        if Button::new("Help").quiet(DIM).help("Routing MIDI in your DAW, and gestures").clicked(ui) {
            navigation.request(Request::Help);
        }
        let advanced =
            Button::new("Advanced").with(Icon::Sliders).help("Every other control, and the maps' settings");
        let advanced =
            if navigation.page == Page::Advanced { advanced.switch(true, TEXT) } else { advanced.quiet(DIM) };
        if advanced.clicked(ui) {
            navigation.toggle(Page::Advanced);
        }
        devices(ui, rect.width() >= ROOMY_WIDTH, snapshot, hand, navigation);
        ui.add_space(6.0);
        let [previewing, running] =
            [Control::Preview, Control::FreeRun].map(|control| hand.controls.is_on(control));
        switch(ui, Button::new("Panic"), snapshot.status.panicked, hand, Control::Panic);
        switch(ui, Button::new("Preview").with(Icon::Speaker), previewing, hand, Control::Preview);
        let (icon, verb) = if running { (Icon::Stop, "Stop") } else { (Icon::Play, "Play") };
        // With no DAW to follow, Free run is Play and Stop.
        let run = if hand.host.devices().is_some() {
            Button::new(verb).width(72.0)
        } else {
            Button::new("Free run")
        };
        match hand.controls.clock() {
            ClockSource::Host => switch(ui, run.with(icon), running, hand, Control::FreeRun),
            ClockSource::Player => duet::buttons(ui, hand),
        }
        duet::menu(ui, session, hand);
        ui.add_space(4.0);
    });
    let (state, colour) = match (snapshot.status.count, snapshot.status.motion) {
        _ if hand.controls.is_on(Control::Bypass) => ("Bypassed".to_owned(), ALARM),
        _ if snapshot.status.panicked => ("Silenced by Panic".to_owned(), ALARM),
        (Some(count), motion) => return duet::count(ui, row, count, motion),
        (None, Motion::Stopped) => ("Stopped".to_owned(), DIM),
        _ => (format!("{} BPM", (snapshot.status.bpm * 10.0).round() / 10.0), DIM),
    };
    widgets::label(ui, row, Align2::RIGHT_CENTER, &state, BODY, colour);
}

/// It is lit while a device fails, or while something listens to an input that is not there.
fn devices(ui: &mut Ui, is_roomy: bool, snapshot: &Snapshot, hand: &Hand, navigation: &mut Navigation) {
    let Some(devices) = hand.host.devices() else { return };
    let (text, help, is_lit) = if devices.has_problem() {
        ("Devices", "A device is not working", true)
    } else if !devices.has_input() && wants_audio(snapshot, hand) {
        ("No input", "Choose an audio input for Tonotope to listen to", true)
    } else {
        ("Devices", "Choose the audio and MIDI devices", false)
    };
    let button = if is_roomy {
        Button::new(text).with(Icon::Plug).width(88.0)
    } else {
        Button::icon(Icon::Plug, text)
    };
    let button = if is_lit { button.switch(true, ALARM) } else { button.quiet(DIM) };
    if button.named("Devices").help(help).clicked(ui) {
        navigation.request(Request::Devices);
    }
}

/// Three cells of a map: what is heard, what is played, and the one between.
fn logo(ui: &Ui, mut rect: Rect) {
    let centre = rect.cut_left(26.0, 7.0).center() + vec2(2.0, 1.5);
    for (third, colour) in [(0.0, TEXT), (1.0, PLAY), (2.0, LISTEN)] {
        let cell = around(centre, 6.2, third / 3.0);
        let corners = (0..6).map(|corner| around(cell, 5.3, corner as f32 / 6.0)).collect();
        ui.painter().add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }
    widgets::write(ui, rect, Align2::LEFT_CENTER, "Tonotope", theme::strong(17.0), TEXT);
}

/// In the one corner that stays on the screen when the window has outgrown it.
fn zoom(ui: &Ui, rect: Rect) {
    let response = ui.interact(rect, ui.scope_id().with("zoom"), Sense::click()).on_hover_text("Zoom");
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Zoom"));
    widgets::focus_ring(ui, &response);
    widgets::menu(Popup::menu(&response), rect.width(), |ui| {
        for zoom in ZOOMS {
            let tick = (zoom == ui.zoom_factor()).then_some(Icon::Tick);
            if widgets::item(ui, tick, &format!("Zoom {}%", 100.0 * zoom)).clicked() {
                ui.set_zoom_factor(zoom);
            }
        }
    });
}

fn preset(ui: &mut Ui, mut rect: Rect, snapshot: &Snapshot, navigation: &mut Navigation) {
    ui.painter().rect(rect, ROUND, theme::PANEL, Stroke::new(1.0, theme::LINE), egui::StrokeKind::Inside);
    let name =
        Some(snapshot.preset().name.clone()).filter(|name| !name.is_empty()).unwrap_or("Untitled".to_owned());
    let width = rect.width() - 2.0 * ROW;
    widgets::from_left(ui, &mut rect, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        if Button::icon(Icon::Left, "Previous preset").clicked(ui) {
            navigation.request(Request::PreviousPreset);
        }
        let browse = Button::new(&name).named("Presets").help("Browse, save, import and export presets");
        if browse.quiet(TEXT).width(width).clicked(ui) {
            navigation.request(Request::Presets);
        }
        if Button::icon(Icon::Right, "Next preset").clicked(ui) {
            navigation.request(Request::NextPreset);
        }
    });
}
