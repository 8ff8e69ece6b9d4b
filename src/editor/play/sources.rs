//! What lies on the Play map: its land, the sources' cards, the scenes' numbers and a node's preview.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, LayerId, Order, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::captions;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, DIM, HOVERED, PLAY, SMALL, TEXT, WELL};
use crate::editor::widgets::terrain::{Field, Land, stretched};
use crate::editor::widgets::{self, Cut, staff};
use crate::motifs::{MotifMap, Note, Source};
use crate::som::Lattice;

/// A card where there is room. Crowded cards shrink, and small ones have no room for their names.
const CARD: Vec2 = vec2(78.0, 48.0);
const NAMED_SCALE: f32 = 0.72;
const NAME_HEIGHT: f32 = 9.0;
const LEAST_SCALE: f32 = 0.2;
/// A card hangs this far below its node, so that the puck sits on its notes and not on its name.
const HANG: f32 = 6.0;
const BADGE_RADIUS: f32 = 7.5;
/// The land's colours, from the lowest motifs to the highest.
const REGISTERS: [Color32; 3] = [
    Color32::from_rgb(0x6e, 0x6a, 0xff),
    Color32::from_rgb(0xe0, 0x58, 0xb0),
    Color32::from_rgb(0xff, 0x98, 0x40),
];

/// Leaves room for a card on every node.
pub fn field(well: Rect) -> Field {
    Field(well.shrink2(CARD / 2.0 + Vec2::splat(10.0)).translate(vec2(0.0, 1.0 - HANG)))
}

fn nearest(map: &MotifMap, node: usize) -> &Source {
    let distance = |source: &Source| map.lattice().distance(node, source.node);
    map.sources().iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a map has a source")
}

/// A source's name, or where a node lies among them.
pub fn describe(map: &MotifMap, node: usize) -> String {
    let source = nearest(map, node);
    if source.node == node { source.name.clone() } else { format!("Near {}", source.name) }
}

/// Each source is a hill, which falls away as its notes change. Higher motifs are warmer.
pub fn survey(map: &MotifMap) -> (Lattice, Vec<Land>) {
    let nodes = 0..map.lattice().node_count();
    let likeness = |node: usize| {
        let (band, source) = (map.band(node), map.band(nearest(map, node).node));
        let kept = |&(role, note): &(_, &Note)| {
            source[role].played().any(|own| (own.grid_beat, own.pitch) == (note.grid_beat, note.pitch))
        };
        2.0 * band.played().filter(kept).count() as f32
            / (band.played().count() + source.played().count()).max(1) as f32
    };
    let land = |(pitch, likeness): (f32, f32)| {
        let [low, middle, high] = REGISTERS;
        let colour = if pitch < 0.5 {
            low.lerp_to_gamma(middle, 2.0 * pitch)
        } else {
            middle.lerp_to_gamma(high, 2.0 * pitch - 1.0)
        };
        (colour, 0.14 + 0.86 * likeness.powf(1.5))
    };
    let pitches = stretched(nodes.clone().map(|node| map.band(node).mean_pitch()).collect());
    (map.lattice(), pitches.into_iter().zip(stretched(nodes.map(likeness).collect())).map(land).collect())
}

/// One for each source, in order.
pub fn cards(ui: &Ui, field: Field, map: &MotifMap, playing: usize) -> Vec<Response> {
    let centres: Vec<Pos2> =
        map.sources().iter().map(|source| field.point(map.lattice().place(source.node))).collect();
    let card = |(index, source): (usize, &Source)| {
        let others = centres.iter().filter(|&&other| other != centres[index]);
        let room =
            others.map(|&other| (((other - centres[index]).abs() - vec2(3.0, HANG)) / CARD).max_elem());
        let scale = room.fold(1.0, f32::min).max(LEAST_SCALE);
        let hang = vec2(0.0, if scale >= NAMED_SCALE { HANG } else { 0.0 });
        let rect = Rect::from_center_size(centres[index] + hang, CARD * scale)
            .round_to_pixels(ui.pixels_per_point());
        let response = ui.interact(rect, ui.scope_id().with(("source", index)), Sense::CLICK);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} on the map", source.name)));

        let edge = if response.hovered() { DIM } else { TEXT.gamma_multiply(0.16) };
        let (edge, notes) =
            if source.node == playing { (PLAY, PLAY) } else { (edge, PLAY.lerp_to_gamma(TEXT, 0.45)) };
        ui.painter().rect(
            rect,
            6.0 * scale,
            WELL.gamma_multiply(0.9),
            Stroke::new(1.0, edge),
            StrokeKind::Inside,
        );
        let mut inside = rect.shrink(6.0 * scale);
        if is_named(rect) {
            inside.cut_bottom(NAME_HEIGHT, 4.0);
        }
        staff::thumbnail(ui.painter(), inside, map, source.node, notes);
        response
    };
    map.sources().iter().enumerate().map(card).collect()
}

/// Drawn after the puck, which then hides none of them. A small card's stands beside it, if there is room.
pub fn names(ui: &Ui, field: Field, cards: &[Response], map: &MotifMap) {
    let names = captions::short_names(map.sources().iter().map(|source| source.name.as_str()).collect());
    let mut taken: Vec<Rect> = cards.iter().map(|card| card.rect).collect();
    for (card, name) in cards.iter().map(|card| card.rect).zip(names) {
        let line = if is_named(card) {
            card.shrink(6.0 * card.width() / CARD.x).cut_bottom(NAME_HEIGHT, 0.0).expand2(vec2(2.0, 0.0))
        } else {
            let size = vec2(captions::width(ui, name).min(CARD.x), NAME_HEIGHT);
            let reach = (card.width() + size.x) / 2.0 + 4.0;
            let inward = if card.center().x < field.0.center().x { reach } else { -reach };
            let beside = Rect::from_center_size(card.center() + vec2(inward, BADGE_RADIUS / 2.0), size);
            if taken.iter().any(|other| other.intersects(beside.expand(2.0))) {
                continue;
            }
            taken.push(beside);
            beside
        };
        ui.painter().rect_filled(line.expand(1.5), 3.0, WELL.gamma_multiply(0.85));
        captions::write(ui, line, name, DIM.lerp_to_gamma(TEXT, 0.4));
    }
}

fn is_named(card: Rect) -> bool {
    card.width() >= NAMED_SCALE * CARD.x
}

/// A scene's number stands at its place, or on the corner of a card that lies there.
pub fn scenes(ui: &Ui, field: Field, cards: &[Response], snapshot: &Snapshot) {
    let mut taken: Vec<Pos2> = Vec::new();
    for (index, scene) in snapshot.preset().scenes.iter().enumerate().rev() {
        let Some(point) = scene.as_ref().and_then(|scene| scene.place()).map(|place| field.point(place))
        else {
            continue;
        };
        let card = cards.iter().find(|card| card.rect.expand(BADGE_RADIUS).contains(point));
        let mut centre = card.map_or(point, |card| card.rect.right_top() + vec2(-2.0, 2.0));
        let step = if card.is_some() || point.x > field.0.center().x { -2.0 } else { 2.0 } * BADGE_RADIUS;
        while taken.iter().any(|other| other.distance(centre) < 1.9 * BADGE_RADIUS) {
            centre.x += step;
        }
        taken.push(centre);
        let (fill, ink) =
            if snapshot.status.overrides.scene == Some(index) { (PLAY, WELL) } else { (HOVERED, TEXT) };
        ui.painter().circle(centre, BADGE_RADIUS, fill, Stroke::new(1.0, WELL));
        ui.painter().text(centre, Align2::CENTER_CENTER, index + 1, theme::strong(10.0), ink);
    }
}

/// The motif under the pointer, on a card that keeps out of its way.
pub fn preview(ui: &Ui, pointer: Pos2, well: Rect, map: &MotifMap, node: usize) {
    let size = vec2(150.0, 72.0);
    let reach = size + Vec2::splat(18.0);
    let right = if pointer.x + reach.x < well.right() { 1.0 } else { -1.0 };
    let down = if pointer.y - reach.y > well.top() { -1.0 } else { 1.0 };
    let rect = Rect::from_center_size(pointer + vec2(right, down) * (reach - size / 2.0), size);
    let painter = ui.layer_painter(LayerId::new(Order::Middle, ui.scope_id().with("preview")));
    painter.add(ui.visuals().popup_shadow.as_shape(rect, 8.0));
    painter.rect(rect, 8.0, ui.visuals().window_fill, ui.visuals().window_stroke, StrokeKind::Inside);
    let mut inside = rect.shrink(8.0);
    let name = widgets::fitted(ui, &describe(map, node), SMALL, DIM, inside.width());
    painter.galley(inside.cut_bottom(12.0, 5.0).min, name, DIM);
    staff::thumbnail(&painter, inside, map, node, PLAY);
}
