//! The duet in the header: a menu that sets it up, and while the player leads their count, Tap and The one.

use egui::{Align2, Popup, Rect, Ui, pos2, vec2};

use crate::controls::{ClockSource, Control, Controls, KeyMode, PartState, Settings};
use crate::editor::hand::Hand;
use crate::editor::theme::{DIM, HOVERED, LISTEN, PLAY, ROW, SMALL, TEXT};
use crate::editor::widgets::{self, Button, Cut, Icon, controls};
use crate::engine::{Count, Motion};
use crate::music::Role;
use crate::preset::factory;
use crate::session::Session;

/// Each duet's name, the part that the musician takes, and where the chords come from.
const DUETS: [(&str, Role, KeyMode); 3] = [
    ("I play the drums", Role::Drums, KeyMode::Fixed),
    ("I play the chords", Role::Chords, KeyMode::FollowAudio),
    ("I play the chords by MIDI", Role::Chords, KeyMode::FollowMidi),
];
const COUNT_WIDTH: f32 = 84.0;

/// The band leaves the musician's part to them, and follows. With no part, it plays alone again.
fn settings(own: Option<Role>, key_mode: KeyMode, controls: &Controls) -> Settings {
    let state = |role: Role| if own == Some(role) { PartState::Mute } else { PartState::Play };
    let mut settings = Settings::from([
        (Control::Clock, if own.is_some() { ClockSource::Player } else { ClockSource::Host }.into()),
        (Control::Match, (own == Some(Role::Drums)).into()),
        (Control::KeyMode, key_mode.into()),
        (Control::Drums, state(Role::Drums).into()),
        (Control::Chords, state(Role::Chords).into()),
    ]);
    if own == Some(Role::Drums) {
        settings.extend([Control::Path, Control::Chain, Control::Freeze].map(|control| (control, 0.0)));
    }
    if own.is_some() && controls.sent_part() == own {
        settings.insert(Control::Send, controls.sending(Role::Bass)[Control::Send]);
    }
    settings
}

pub fn menu(ui: &mut Ui, session: &Session, hand: &mut Hand) {
    let is_on = hand.controls.is_duet();
    let button = Button::new("Duet").help("You play one part, and the band plays the rest in your time");
    let response = button.switch(is_on, LISTEN).show(ui);
    widgets::form(Popup::menu(&response), 250.0, |ui| {
        for (name, role, key_mode) in DUETS {
            let is_chosen = is_on
                && hand.controls.part_state(role) == PartState::Mute
                && hand.controls.key_mode() == key_mode;
            if widgets::item(ui, is_chosen.then_some(Icon::Tick), name).clicked() {
                if role == Role::Drums && session.program().preset().sounds.is_none() {
                    session
                        .edit("Listen for drums", |preset| preset.sounds = factory::default_preset().sounds);
                }
                hand.apply(&settings(Some(role), key_mode, &hand.controls));
                ui.close();
            }
        }
        if is_on && widgets::item(ui, Some(Icon::Close), "End the duet").clicked() {
            hand.apply(&settings(None, KeyMode::Fixed, &hand.controls));
            ui.close();
        }
        ui.add_space(6.0);
        for control in [Control::Clock, Control::Tempo, Control::Tightness, Control::Match] {
            controls::menu_row(ui, hand, control);
        }
    });
}

/// From the right. They count as they go down, since a click ends too late to keep time by.
pub fn buttons(ui: &mut Ui, hand: &mut Hand) {
    for (control, text) in [(Control::One, "One"), (Control::Tap, "Tap")] {
        let response = Button::new(text).named(control.spec().name).show(ui);
        let was_down = ui.data(|data| data.get_temp(response.id)).unwrap_or(false);
        let is_down = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down())
            || response.clicked() && !was_down;
        if is_down != was_down {
            hand.set(control, is_down);
            ui.data_mut(|data| data.insert_temp(response.id, is_down));
            ui.request_repaint();
        }
        controls::tooltip_and_menu(ui, &response, hand, control);
    }
}

/// At the right of `row`: the tempo, a light for each beat of the bar, and a line as long as it is sure.
pub fn count(ui: &Ui, mut row: Rect, count: Count, motion: Motion) {
    let mut rect = row.cut_right(COUNT_WIDTH, 0.0).expand2(vec2(0.0, (34.0 - ROW) / 2.0));
    let (text, ink, light) = match count.bpm {
        Some(bpm) if motion == Motion::WithPlayer => (format!("{bpm} BPM"), TEXT, PLAY),
        Some(bpm) => (format!("{bpm} BPM?"), DIM, LISTEN),
        None => ("Waiting for you".to_owned(), DIM, HOVERED),
    };
    widgets::label(ui, rect.cut_top(14.0, 2.0), Align2::CENTER_CENTER, &text, SMALL, ink).on_hover_text(
        format!(
            "Your tempo and beat. The line shows how sure the band is of them: {:.0}%. It comes in at half.",
            100.0 * count.sureness
        ),
    );
    widgets::bar(ui, rect.cut_bottom(4.0, 2.0).shrink2(vec2(8.0, 0.0)), count.sureness, LISTEN);
    let pitch = ((rect.width() - 8.0) / count.beats_per_bar as f32).min(18.0);
    for beat in 0..count.beats_per_bar {
        let x = rect.center().x + pitch * (beat as f32 - (count.beats_per_bar - 1) as f32 / 2.0);
        let radius = (pitch / 2.0 - 1.0).min(if beat == 0 { 4.5 } else { 3.0 });
        ui.painter().circle_filled(
            pos2(x, rect.center().y),
            radius,
            if beat == count.beat { light } else { HOVERED },
        );
    }
}
