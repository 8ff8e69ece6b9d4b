//! The chords over the piano roll, and the menu in which a progression is typed, captured or imported.

use egui::{Align2, Popup, PopupCloseBehavior, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::controls::{Control, KeyMode};
use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, DIM, FAINT, LISTEN, PLAY, RAISED, SMALL};
use crate::editor::widgets::{self, Cut, Icon, Prompt};
use crate::motifs::MotifMap;
use crate::music::STEP_BEATS;
use crate::session::Session;
use crate::tonal::Progression;

pub const HEIGHT: f32 = 15.0;
const MENU_WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct ChordLane {
    prompt: Prompt,
}

impl ChordLane {
    /// The names begin `gutter` points into the lane, as the roll's notes do.
    pub fn show(
        &mut self,
        ui: &Ui,
        (lane, gutter): (Rect, f32),
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let response = ui.interact(lane, ui.scope_id().with("chords"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Chords"));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(lane.expand(1.0), 4.0, RAISED);
        }
        let mut names = lane;
        Icon::Pencil.paint(ui.painter(), names.cut_left(gutter, 0.0).center() - vec2(5.0, 0.0), DIM);
        snapshot.playing().inspect(|map| write_names(ui, names, map, snapshot));

        if response.clicked() {
            self.prompt.open(snapshot.progression().map(Progression::to_string).unwrap_or_default());
        }
        let response =
            response.on_hover_text("The chords that the parts are played over. Click to give your own.");
        let mut popup = Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        // The circle of fifths is a keyboard for the menu: its first click begins a progression, and the rest add bars.
        if let Some(triad) = navigation.clicked_chord.take() {
            let before = snapshot.progression().filter(|_| popup.is_open());
            let (changes, bars) = before.map_or((&[][..], 0), |own| (own.changes(), own.bars()));
            let progression =
                Progression::new(changes.iter().copied().chain([(bars as f64, triad.into())]), bars + 1);
            self.prompt.open(progression.as_ref().map(Progression::to_string).unwrap_or_default());
            session.set_progression(progression);
            Popup::open_id(ui, popup.get_id());
            popup = popup.close_behavior(PopupCloseBehavior::IgnoreClicks);
        }
        widgets::menu(popup, MENU_WIDTH, |ui| self.menu(ui, snapshot, session, hand, navigation));
    }

    fn menu(
        &mut self,
        ui: &mut Ui,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let advice = "Type a chord for each bar and press Enter, or click them on the circle. Bar lines and dots divide a bar further.";
        let read = |text: &str| (!text.is_empty()).then(|| text.parse::<Progression>()).transpose();
        if let Some(progression) =
            self.prompt.show(ui, "Progression", "Am7 F C/E G7, or C . G . | Am", advice, read)
        {
            session.set_progression(progression);
        }

        let followed = snapshot.status.tonality.followed;
        let capture = ui
            .add_enabled_ui(!followed.is_empty(), |ui| {
                widgets::item(ui, Some(Icon::Record), "Capture what was followed")
            })
            .inner;
        if capture
            .on_disabled_hover_text("Set Key mode to follow, and play some bars while the song runs.")
            .clicked()
            && let Some(progression) = followed.progression()
        {
            self.prompt.open(progression.to_string());
            session.set_progression(Some(progression));
            // Or the last chord that was played would go on outranking it.
            hand.set(Control::KeyMode, KeyMode::Fixed);
        }
        if widgets::item(ui, Some(Icon::File), "Take from a MIDI file").clicked() {
            navigation.request(Request::Files(FilePurpose::Progression));
            ui.close();
        }
        if snapshot.progression().is_some()
            && widgets::item(ui, Some(Icon::Close), "Play the motifs' own chords").clicked()
        {
            session.set_progression(None);
            ui.close();
        }
    }
}

/// Chords that are followed or typed are bright, and the motif's own are faint.
fn write_names(ui: &Ui, lane: Rect, map: &MotifMap, snapshot: &Snapshot) {
    let (phrase, first_bar) = (snapshot.status.phrase, snapshot.status.pass.first_bar);
    let beats = (0..(map.beats() / STEP_BEATS) as usize).map(|step| step as f64 * STEP_BEATS);
    let mut changes: Vec<_> =
        beats.filter_map(|beat| Some((beat, phrase.chord_at(beat, &snapshot.program, first_bar)?))).collect();
    changes.dedup_by_key(|(_, over)| *over);
    let (font, colour) = match snapshot.progression() {
        _ if phrase.is_following() => (theme::strong(11.0), LISTEN),
        Some(_) => (theme::strong(11.0), PLAY),
        None => (SMALL, FAINT),
    };
    let x = |beat: f64| egui::lerp(lane.x_range(), (beat / map.beats()) as f32);
    let ends = changes.iter().skip(1).map(|&(beat, _)| beat).chain([map.beats()]);
    for (&(beat, over), end) in changes.iter().zip(ends) {
        let place = lane.with_min_x(x(beat) + 2.0).with_max_x(x(end));
        widgets::write(
            ui,
            place,
            Align2::LEFT_CENTER,
            &over.chord.spelt(over.key.has_flats()),
            font.clone(),
            colour,
        );
    }
}
