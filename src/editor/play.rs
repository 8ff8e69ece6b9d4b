//! The Play map: the sources, the puck and the sound's pull on it, and the scenes.

use std::sync::Arc;

use egui::{
    Align2, Color32, CursorIcon, Popup, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui,
    Vec2, WidgetInfo, vec2,
};

use super::browser::Errand;
use super::controls;
use super::desk::{Desk, Page};
use super::path::{PathTools, Tool};
use super::roll;
use super::terrain::{Field, Land, Terrain, stretched};
use super::theme::{self, BODY, DIM, FAINT, GUTTER, HOVERED, LISTEN, PLAY, ROW, TEXT, WELL};
use super::training::Training;
use super::widgets::{self, Button, Cut, Icon};
use crate::engine::Motion;
use crate::motifs::MotifMap;
use crate::preset::Control;
use crate::som::Lattice;
use crate::trainer::{Job, Subject};

/// A source's card where there is room. Crowded cards shrink, and small ones lose their names.
const CARD: Vec2 = vec2(76.0, 44.0);
const NAMED_SCALE: f32 = 0.75;
const LEAST_SCALE: f32 = 0.2;
/// The land's colour runs from the lowest motifs to the highest.
const LOW: Color32 = Color32::from_rgb(0x8a, 0x6c, 0xf0);
const HIGH: Color32 = Color32::from_rgb(0xff, 0x9c, 0x54);

#[derive(Default)]
pub struct PlayMap {
    terrain: Terrain,
    training: Training,
    path: PathTools,
}

impl PlayMap {
    /// Returns where the map lies, if there is one.
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, desk: &mut Desk) -> Option<Field> {
        let mut well = widgets::panel(ui, rect);
        let (head, foot) = (well.cut_top(ROW, GUTTER), well.cut_bottom(ROW, GUTTER));
        heading(ui, head, desk);
        if !self.training.progress(ui, foot, desk, Subject::Motifs, PLAY) && desk.motifs().is_some() {
            self.path.bar(ui, foot, desk);
        }
        widgets::well(ui, well);
        let field = Field(well.shrink2(CARD / 2.0 + Vec2::splat(7.0)));
        match desk.motifs() {
            Some(map) => {
                self.terrain.show(ui, well, field, &map, || survey(&map));
                self.map(ui, well, field, &map, desk);
            }
            None => invite(ui, well, desk),
        }
        self.training.unfold(ui, well, field, desk, Subject::Motifs, PLAY);
        desk.motifs().map(|_| field)
    }

    fn map(&mut self, ui: &mut Ui, well: Rect, field: Field, map: &Arc<MotifMap>, desk: &mut Desk) {
        let (lattice, playing) = (map.lattice(), map.lattice().node_at(desk.status.phrase.spot.place));
        let ground = ui.interact(well, ui.scope_id().with("motif map"), Sense::click_and_drag());
        ground.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Puck"));
        for node in 0..lattice.node_count() {
            let (radius, colour) =
                if node == playing { (2.5, PLAY) } else { (1.0, TEXT.gamma_multiply(0.16)) };
            ui.painter().circle_filled(field.point(lattice.place(node)), radius, colour);
        }
        self.path.paint(ui, field, desk);
        let cards = cards(ui, field, map, playing);
        scenes(ui, well, field, desk);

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
                    desk.hand.place_puck(place);
                    desk.audition = (pressed && !desk.hand.controls.is_on(Control::FreeRun))
                        .then(|| lattice.node_at(place));
                }
            }
            Tool::Draw => self.path.draw(pointer.filter(|_| pressed), field, desk),
            Tool::Pick => _ = clicked.inspect(|&source| self.path.pick(&map.sources()[source].name, desk)),
        }
        let arrows = widgets::arrows(ui, &ground);
        if arrows != Vec2::ZERO {
            let ([x, y], steps) =
                (desk.puck(), [lattice.width(), lattice.height()].map(|side| side.max(2) as f32 - 1.0));
            desk.hand.place_puck([x + arrows.x / steps[0], y + arrows.y / steps[1]]);
        }
        puck(ui, well, field, desk);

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
            preview(ui, pointer, well, map, node);
        }
        widgets::menu(Popup::context_menu(&ground), 190.0, |ui| {
            [Control::X, Control::Y].into_iter().for_each(|control| controls::learn_items(ui, desk, control));
        });
    }
}

fn heading(ui: &mut Ui, mut row: Rect, desk: &mut Desk) {
    widgets::title(ui, &mut row, "Play", PLAY);
    widgets::from_right(ui, &mut row, |ui| {
        let list = Button::new("Edit motifs").switch(desk.page == Page::Motifs, PLAY);
        if list.help("Add, record, rename and remove the motifs that the map is made of").clicked(ui) {
            desk.toggle(Page::Motifs);
        }
        let keep =
            Button::new("Keep").with(Icon::Plus).help("Keeps the motif that is playing as a new source");
        if keep.enabled(desk.motifs().is_some()).clicked(ui) {
            desk.session.run(Job::keep(desk.program.clone(), desk.status.phrase.spot));
        }
        let frozen = desk.hand.controls.is_on(Control::Freeze);
        controls::switch(ui, Button::new("Freeze").with(Icon::Snowflake), frozen, desk, Control::Freeze);
    });
    let Some(map) = desk.motifs() else { return };
    if desk.status.motion == Motion::Stopped {
        let help = "Start your DAW or switch on Free run. Meanwhile, hold the puck to hear it.";
        widgets::label(ui, row, Align2::LEFT_CENTER, "The transport is stopped", BODY, DIM)
            .on_hover_text(help);
    } else {
        let name = describe(&map, map.lattice().node_at(desk.status.phrase.spot.place));
        widgets::label(ui, row, Align2::LEFT_CENTER, &name, BODY, TEXT);
    }
}

fn invite(ui: &mut Ui, well: Rect, desk: &mut Desk) {
    let advice = "Add 8 to 30 MIDI clips or play them in, and every place between them becomes a new motif.";
    let listed = desk.page == Page::Motifs;
    widgets::empty_state(ui, well, "No motifs yet", advice, 130.0, |ui| {
        if !listed && Button::new("Add clips").with(Icon::Plus).primary(PLAY).width(130.0).clicked(ui) {
            desk.page = Page::Motifs;
            desk.browse(Errand::Clips { afresh: false });
        }
    });
}

/// A source's name, or where a node lies among them.
fn describe(map: &MotifMap, node: usize) -> String {
    let distance = |other: usize| map.lattice().distance(node, other);
    match map.sources().iter().min_by(|a, b| distance(a.node).total_cmp(&distance(b.node))) {
        Some(source) if source.node == node => source.name.clone(),
        Some(source) => format!("Near {}", source.name),
        None => String::new(),
    }
}

fn cards(ui: &Ui, field: Field, map: &MotifMap, playing: usize) -> Vec<Response> {
    let centres: Vec<Pos2> =
        map.sources().iter().map(|source| field.point(map.lattice().place(source.node))).collect();
    let pairs =
        centres.iter().enumerate().flat_map(|(index, a)| centres[..index].iter().map(move |b| *a - *b));
    let scale = pairs
        .map(|apart| ((apart.abs() - Vec2::splat(4.0)) / CARD).max_elem())
        .fold(1.0, f32::min)
        .max(LEAST_SCALE);
    let card = |(index, source): (usize, &crate::motifs::Source)| {
        let rect = egui::emath::GuiRounding::round_to_pixels(
            Rect::from_center_size(centres[index], CARD * scale),
            ui.pixels_per_point(),
        );
        let response = ui.interact(rect, ui.scope_id().with(("source", index)), Sense::CLICK);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} on the map", source.name)));
        let (edge, notes) = match source.node == playing {
            true => (PLAY, PLAY),
            false => (
                if response.hovered() { DIM } else { TEXT.gamma_multiply(0.13) },
                PLAY.lerp_to_gamma(TEXT, 0.55),
            ),
        };
        ui.painter().rect(
            rect,
            5.0 * scale,
            WELL.gamma_multiply(0.82),
            Stroke::new(1.0, edge),
            StrokeKind::Inside,
        );
        let mut inside = rect.shrink(5.0 * scale);
        if scale >= NAMED_SCALE {
            let line = inside.cut_bottom(10.0, 2.0).expand2(vec2(2.0, 0.0));
            widgets::write(
                ui,
                line,
                Align2::CENTER_CENTER,
                &source.name,
                egui::FontId::proportional(10.0),
                DIM,
            );
        }
        roll::thumbnail(ui.painter(), inside, map, source.node, notes);
        response
    };
    map.sources().iter().enumerate().map(card).collect()
}

/// Each scene's number stands up and to the right of its place, clear of a card that may lie there.
fn scenes(ui: &Ui, well: Rect, field: Field, desk: &Desk) {
    let mut taken: Vec<Pos2> = Vec::new();
    for (index, scene) in desk.preset().scenes.iter().enumerate() {
        let Some(place) = scene.as_ref().and_then(|scene| scene.place()) else { continue };
        let mut centre = well.shrink(9.0).clamp(field.point(place));
        let step = vec2(if centre.x > well.center().x { -17.0 } else { 17.0 }, 0.0);
        let on_source =
            desk.motifs().is_some_and(|map| map.source_at(map.lattice().node_at(place)).is_some());
        if on_source {
            centre += CARD / 2.0 * vec2(-step.x.signum(), -1.0) + vec2(step.x.signum() * 3.0, 3.0);
        }
        while taken.iter().any(|other| other.distance(centre) < 16.0) {
            centre += step;
        }
        taken.push(centre);
        let (fill, ink) = if desk.status.scene == Some(index) { (PLAY, WELL) } else { (HOVERED, TEXT) };
        ui.painter().circle(centre, 7.5, fill, Stroke::new(1.0, WELL));
        ui.painter().text(centre, Align2::CENTER_CENTER, index + 1, theme::strong(10.0), ink);
    }
}

/// The ring is where the hand or the path has it; the light is where the sound and Glide have taken it.
fn puck(ui: &Ui, well: Rect, field: Field, desk: &Desk) {
    let (painter, centre) = (ui.painter_at(well), field.point(desk.puck()));
    let drifts = desk.hand[Control::Follow] != 0.0 || desk.hand[Control::Glide] > 0.0;
    let spot = if drifts { field.point(desk.status.course.spot.place) } else { centre };
    if spot.distance(centre) > 12.0 {
        let colour = if desk.hand[Control::Follow] != 0.0 { LISTEN } else { FAINT };
        let rim = centre + 11.0 * (spot - centre).normalized();
        painter.extend(Shape::dashed_line(&[rim, spot], Stroke::new(1.5, colour), 4.0, 3.0));
    }
    widgets::glow(&painter, spot, 46.0, PLAY.gamma_multiply(0.45));
    painter.circle_stroke(centre, 9.0, Stroke::new(4.0, Color32::from_black_alpha(120)));
    painter.circle_stroke(centre, 10.0, Stroke::new(2.0, TEXT));
    painter.circle(spot, 5.5, PLAY, Stroke::new(1.0, WELL));
}

/// The motif under the pointer, on a card that keeps out of its way.
fn preview(ui: &Ui, pointer: Pos2, well: Rect, map: &MotifMap, node: usize) {
    let size = vec2(150.0, 72.0);
    let towards = vec2(
        if pointer.x + size.x + 24.0 > well.right() { -1.0 } else { 1.0 },
        if pointer.y - size.y - 24.0 < well.top() { 1.0 } else { -1.0 },
    );
    let rect = Rect::from_center_size(pointer + towards * (size / 2.0 + Vec2::splat(18.0)), size);
    let painter = ui
        .painter()
        .clone()
        .with_layer_id(egui::LayerId::new(egui::Order::Middle, ui.scope_id().with("preview")));
    painter.add(ui.visuals().popup_shadow.as_shape(rect, 8.0));
    painter.rect(rect, 8.0, ui.visuals().window_fill, ui.visuals().window_stroke, StrokeKind::Inside);
    let mut inside = rect.shrink(8.0);
    let name = widgets::fitted(ui, &describe(map, node), theme::SMALL, DIM, inside.width());
    painter.galley(inside.cut_bottom(12.0, 5.0).min, name, DIM);
    roll::thumbnail(&painter, inside, map, node, PLAY);
}

/// Land is higher where motifs have more notes, and warmer where they lie higher.
fn survey(map: &MotifMap) -> (Lattice, Vec<Land>) {
    let nodes = 0..map.lattice().node_count();
    let counts: Vec<f32> = nodes.clone().map(|node| map.motif(node).written().count() as f32).collect();
    let pitch = |node: usize| {
        map.motif(node).written().map(|note| f32::from(note.pitch)).sum::<f32>() / counts[node].max(1.0)
    };
    let land = stretched(nodes.map(pitch).collect()).into_iter().zip(stretched(counts.clone()));
    (map.lattice(), land.map(|(pitch, count)| (LOW.lerp_to_gamma(HIGH, pitch), 0.3 + 0.62 * count)).collect())
}
