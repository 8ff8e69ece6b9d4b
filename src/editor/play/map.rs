//! The Play map: steering the puck over it, and the sound's pull on the puck.

use std::sync::Arc;

use egui::{
    Align2, Color32, CursorIcon, Popup, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
};

use super::path::{PathTools, Tool};
use super::sources;
use crate::controls::Control;
use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Page, Request};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{BODY, DIM, FAINT, GUTTER, LISTEN, PLAY, ROW, TEXT, WELL};
use crate::editor::widgets::terrain::{Field, Terrain};
use crate::editor::widgets::training::Training;
use crate::editor::widgets::{self, Button, Cut, Icon, controls};
use crate::engine::Motion;
use crate::motifs::MotifMap;
use crate::session::{Job, Notice, Session, Subject};

#[derive(Default)]
pub struct PlayMap {
    terrain: Terrain,
    training: Training,
    path: PathTools,
}

impl PlayMap {
    /// Returns where the map lies, if there is one.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) -> Option<Field> {
        let mut well = widgets::panel(ui, rect);
        heading(ui, well.cut_top(ROW, GUTTER), snapshot, session, hand, navigation);
        if snapshot.motifs().is_some() || snapshot.work.is_some() {
            let foot = well.cut_bottom(ROW, GUTTER);
            if !self.training.progress(ui, foot, snapshot, session, Subject::Motifs, PLAY)
                && snapshot.motifs().is_some()
            {
                self.path.bar(ui, foot, snapshot, session, hand);
            }
        }
        widgets::well(ui, well);
        let field = sources::field(well);
        match snapshot.motifs() {
            Some(map) => {
                self.terrain.show(ui, well, field, &map, || sources::survey(&map));
                self.map(ui, well, &map, snapshot, session, hand);
            }
            None => invite(ui, well, navigation),
        }
        self.training.unfold(ui, well, field, snapshot, Subject::Motifs, PLAY);
        snapshot.motifs().map(|_| field)
    }

    fn map(
        &mut self,
        ui: &mut Ui,
        well: Rect,
        map: &MotifMap,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
    ) {
        let field = sources::field(well);
        let (lattice, playing) = (map.lattice(), snapshot.node_on(map));
        let ground = ui.interact(well, ui.scope_id().with("motif map"), Sense::click_and_drag());
        ground.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Puck"));
        for node in 0..lattice.node_count() {
            ui.painter().circle_filled(field.point(lattice.place(node)), 0.9, TEXT.gamma_multiply(0.2));
        }
        self.path.paint(ui, field, snapshot, hand);
        let cards = sources::cards(ui, field, map, playing);
        sources::scenes(ui, field, &cards, snapshot);

        let pressed = ground.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        let pointer = ui.input(|input| input.pointer.latest_pos());
        let under = pointer.and_then(|pointer| cards.iter().rposition(|card| card.rect.contains(pointer)));
        let clicked = cards.iter().position(Response::clicked);
        let place_of = |source: usize| field.place(field.point(lattice.place(map.sources()[source].node)));
        match self.path.tool {
            Tool::Steer => {
                // A press on a card goes to the source itself; a drag across it does not stick.
                let source = clicked.or(under.filter(|_| pressed && !ground.dragged()));
                let free = pointer.filter(|_| pressed || ground.clicked_by(egui::PointerButton::Primary));
                if let Some(place) = source.map(place_of).or(free.map(|pointer| field.place(pointer))) {
                    ground.request_focus();
                    hand.place_puck(place);
                    if pressed {
                        hand.audition(lattice.node_at(place));
                    }
                }
            }
            Tool::Draw => self.path.draw(pointer.filter(|_| pressed), field, session, hand),
            Tool::Pick => {
                _ = clicked.inspect(|&source| self.path.pick(&map.sources()[source].name, session, hand))
            }
        }
        let arrows = widgets::arrows(ui, &ground);
        if arrows != Vec2::ZERO {
            let ([x, y], steps) = (
                hand.puck(&snapshot.status),
                [lattice.width(), lattice.height()].map(|side| side.max(2) as f32 - 1.0),
            );
            hand.place_puck([x + arrows.x / steps[0], y + arrows.y / steps[1]]);
        }
        puck(ui, well, field, snapshot, hand);
        sources::names(ui, field, &cards, map);

        if let Some(pointer) =
            pointer.filter(|_| ground.contains_pointer() && !ui.input(|input| input.pointer.any_down()))
        {
            ui.set_cursor_icon(if self.path.tool == Tool::Draw {
                CursorIcon::Crosshair
            } else {
                CursorIcon::PointingHand
            });
            let node =
                under.map_or(lattice.node_at(field.place(pointer)), |source| map.sources()[source].node);
            sources::preview(ui, pointer, well, map, node);
        }
        widgets::menu(Popup::context_menu(&ground), 190.0, |ui| {
            [Control::X, Control::Y].into_iter().for_each(|control| controls::learn_items(ui, hand, control));
        });
    }
}

fn heading(
    ui: &mut Ui,
    mut row: Rect,
    snapshot: &Snapshot,
    session: &Session,
    hand: &mut Hand,
    navigation: &mut Navigation,
) {
    widgets::title(ui, &mut row, "Play", PLAY);
    widgets::from_right(ui, &mut row, |ui| {
        let list = Button::new("Edit motifs").switch(navigation.page == Page::Motifs, PLAY);
        if list.help("Add, record, rename and remove the motifs that the map is made of").clicked(ui) {
            navigation.toggle(Page::Motifs);
        }
        let keep = Button::new("Keep").with(Icon::Plus).help("Keeps what is playing as a new source");
        if keep.enabled(snapshot.motifs().is_some()).clicked(ui) {
            match Job::keep(&snapshot.program, &snapshot.status) {
                Ok(job) => session.run(job),
                Err(why) => session.tell(Notice::problem("Nothing was kept", why)),
            }
        }
        locks(ui, hand);
        let frozen = hand.controls.is_on(Control::Freeze);
        controls::switch(ui, Button::new("Freeze").with(Icon::Snowflake), frozen, hand, Control::Freeze);
    });
    let Some(map) = snapshot.motifs() else { return };
    if snapshot.status.motion == Motion::Stopped && snapshot.status.count.is_some() {
        widgets::label(ui, row, Align2::LEFT_CENTER, "Waiting for you to play", BODY, DIM);
    } else if snapshot.status.motion == Motion::Stopped {
        let help = "Start it, or press the play button above. Meanwhile, hold the puck to hear it.";
        widgets::label(ui, row, Align2::LEFT_CENTER, "The transport is stopped", BODY, DIM)
            .on_hover_text(help);
    } else if snapshot.playing().is_some_and(|playing| !Arc::ptr_eq(&playing, &map)) {
        let help =
            "The map has changed since this scene was stored, and the scene still plays what it did then.";
        widgets::label(ui, row, Align2::LEFT_CENTER, "The scene as it was stored", BODY, TEXT)
            .on_hover_text(help);
    } else {
        let name = sources::describe(&map, snapshot.node_on(&map));
        widgets::label(ui, row, Align2::LEFT_CENTER, &name, BODY, TEXT);
    }
}

fn locks(ui: &mut Ui, hand: &mut Hand) {
    const LOCKS: [Control; 2] = [Control::RhythmLock, Control::PitchLock];
    let is_locked = LOCKS.into_iter().any(|lock| hand.controls.is_on(lock));
    let button = Button::icon(Icon::Lock, "Locks")
        .help("Keep the rhythm or the pitches while the puck changes the other");
    let popup = Popup::menu(&button.switch(is_locked, PLAY).show(ui));
    widgets::form(popup, 220.0, |ui| LOCKS.into_iter().for_each(|lock| controls::menu_row(ui, hand, lock)));
}

fn invite(ui: &mut Ui, well: Rect, navigation: &mut Navigation) {
    let advice = "Drop 8 to 30 MIDI clips or a song here, and every place between them becomes a new motif.";
    let listed = navigation.page == Page::Motifs;
    widgets::empty_state(ui, well, "No motifs yet", advice, 130.0, |ui| {
        if !listed && Button::new("Add clips").with(Icon::Plus).primary(PLAY).width(130.0).clicked(ui) {
            navigation.page = Page::Motifs;
            navigation.request(Request::Files(FilePurpose::Clips { afresh: false }));
        }
    });
}

/// The ring is where the hand, the path or Match has it; the light is where the sound and Glide have taken it.
fn puck(ui: &Ui, well: Rect, field: Field, snapshot: &Snapshot, hand: &Hand) {
    let (painter, centre) = (ui.painter_at(well), field.point(hand.puck(&snapshot.status)));
    let drifts = hand[Control::Follow] != 0.0 || hand[Control::Glide] > 0.0;
    let spot = if drifts && !snapshot.status.course.is_matched {
        field.point(snapshot.status.course.spot.place)
    } else {
        centre
    };
    if spot.distance(centre) > 12.0 {
        let colour = if hand[Control::Follow] != 0.0 { LISTEN } else { FAINT };
        let rim = centre + 11.0 * (spot - centre).normalized();
        painter.extend(Shape::dashed_line(&[rim, spot], Stroke::new(1.5, colour), 4.0, 3.0));
    }
    widgets::glow(&painter, spot, 46.0, PLAY.gamma_multiply(0.45));
    painter.circle_stroke(centre, 9.0, Stroke::new(4.0, Color32::from_black_alpha(120)));
    painter.circle_stroke(centre, 10.0, Stroke::new(2.0, TEXT));
    painter.circle(spot, 5.5, PLAY, Stroke::new(1.0, WELL));
}
