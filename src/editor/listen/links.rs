//! The links from sounds on the Listen map to places on the Play map.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Shape, Stroke, Ui, vec2};

use super::map::{Name, colour_of};
use crate::controls::Control;
use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::WELL;
use crate::editor::widgets::around;
use crate::editor::widgets::terrain::Field;
use crate::preset::Link;
use crate::session::{Notice, Session};
use crate::som::Place;

/// A link that is let go this near the Play map, in points, lands on it.
const CATCH_POINTS: f32 = 40.0;

pub fn show(ui: &Ui, names: &[Name], field: Field, snapshot: &Snapshot, session: &Session, hand: &mut Hand) {
    let Some(map) = snapshot.sounds() else { return };
    for Name { sound, response } in names {
        let (name, colour) = (&map.sounds()[*sound].name, colour_of(&map, *sound));
        let from = response.rect.right_center();
        let linked = snapshot.preset().links.iter().find(|link| link.sound == *name).map(|link| link.place);
        match response.interact_pointer_pos() {
            Some(pointer) if response.drag_stopped() && field.0.expand(CATCH_POINTS).contains(pointer) => {
                set(session, hand, name, Some(field.place(pointer)));
            }
            Some(pointer) => cable(ui, from, pointer, colour, 1.0),
            None => {
                let live = snapshot.status.input.sound == Some(*sound) || response.hovered();
                // With Follow at zero, links pull nothing.
                linked.filter(|_| response.hovered() || hand[Control::Follow] != 0.0).inspect(|place| {
                    cable(ui, from, field.point(place), colour, if live { 0.9 } else { 0.4 })
                });
            }
        }
    }
}

/// Links a sound to a place, or unlinks it.
pub fn set(session: &Session, hand: &mut Hand, sound: &str, place: Option<Place>) {
    session.edit(if place.is_some() { "Link sound" } else { "Unlink sound" }, |preset| {
        preset.links.retain(|link| link.sound != sound);
        let room = preset.links.len() < Link::MAX;
        preset.links.extend(place.filter(|_| room).map(|place| Link { sound: sound.to_owned(), place }));
    });
    if place.is_some() && hand[Control::Follow] == 0.0 {
        hand.set(Control::Follow, 1.0);
        session.tell(Notice::Done("Follow is now at 100%, so linked sounds pull the puck".to_owned()));
    }
}

fn cable(ui: &Ui, from: Pos2, to: Pos2, colour: Color32, strength: f32) {
    let bend = vec2((to.x - from.x).abs() * 0.45, 0.0);
    let stroke = Stroke::new(1.5, colour.gamma_multiply(strength));
    let points = [from, from + bend, to - bend, to];
    ui.painter().add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke));
    let diamond = (0..4).map(|corner| around(to, 7.0, corner as f32 / 4.0)).collect();
    ui.painter().add(Shape::convex_polygon(diamond, colour, Stroke::new(1.5, WELL)));
}
