//! The Listen map: named regions, and the live sound's trail and hits.

use std::collections::VecDeque;

use egui::{
    Align2, Color32, CursorIcon, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use super::meter::Meter;
use crate::controls::{Control, Output};
use crate::editor::hand::Hand;
use crate::editor::navigation::{Navigation, Page};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, BODY, DIM, FAINT, GUTTER, LISTEN, ROW, SMALL, TEXT, WELL};
use crate::editor::widgets::terrain::{Field, Land, Terrain, stretched};
use crate::editor::widgets::training::Training;
use crate::editor::widgets::{self, Button, Cut, Icon, controls};
use crate::engine::Flash;
use crate::session::{Session, Subject};
use crate::sounds::{Listen, SoundMap};

const TRAIL_SECONDS: f64 = 1.6;
const FLASH_SECONDS: f64 = 0.5;
const NAME_HEIGHT: f32 = 20.0;
const SUMMIT_REACH_NODES: usize = 4;

#[derive(Default)]
pub struct ListenMap {
    terrain: Terrain,
    summits: Vec<[f32; 3]>,
    training: Training,
    /// Each with the time at which it was heard, the oldest first.
    trail: VecDeque<(f64, [f32; 3])>,
    flashes: VecDeque<(f64, Flash)>,
    last_place: Option<[f32; 3]>,
    meter: Meter,
}

/// A sound's name on the map, from which its link is drawn.
pub struct Name {
    pub sound: usize,
    pub response: Response,
}

pub fn colour_of(map: &SoundMap, sound: usize) -> Color32 {
    theme::sound_colour(sound, map.sounds().get(sound).is_none_or(|sound| sound.ignore))
}

impl ListenMap {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) -> Vec<Name> {
        let mut well = widgets::panel(ui, rect);
        let mut head = well.cut_top(ROW, GUTTER);
        heading(ui, &mut head, snapshot, navigation);
        if snapshot.motifs().is_some() {
            uses(ui, well.cut_bottom(ROW, 4.0), hand, navigation);
        }
        let foot = well.cut_bottom(ROW, GUTTER);
        if !self.training.progress(ui, foot, snapshot, session, Subject::Sounds, LISTEN) {
            self.meter.show(ui, foot, snapshot, hand);
        }
        self.follow_input(ui, snapshot);

        widgets::well(ui, well);
        let deep = snapshot.sounds().is_some_and(|map| map.lattice().depth() > 1);
        let gauge = deep.then(|| well.cut_right(44.0, 0.0));
        let field = Field(well.shrink(22.0));
        let mut names = Vec::new();
        if let Some(map) = snapshot.sounds() {
            self.terrain.show(ui, well, field, &map, || {
                let land = survey(&map);
                self.summits = summits(&map, &land);
                (map.lattice(), land)
            });
            self.live_sound(ui, well, field, &map, snapshot.now_s);
            names = self.names(ui, well, field, &map, snapshot);
            gauge.inspect(|&gauge| self.depth(ui, gauge, &map));
            let heard = snapshot.status.input.sound.and_then(|sound| map.sounds().get(sound));
            let (text, colour) = match (heard, map.listen()) {
                _ if self.trail.is_empty() => (widgets::counted(map.sounds().len(), "sound"), FAINT),
                (Some(sound), _) => (sound.name.clone(), TEXT),
                (None, Listen::Hits) => ("Unknown".to_owned(), DIM),
                (None, Listen::Flow) => (String::new(), DIM),
            };
            widgets::label(ui, head, Align2::LEFT_CENTER, &text, BODY, colour);
        } else if navigation.page == Page::Sounds {
            widgets::empty_state(
                ui,
                well,
                "No sounds yet",
                "The map grows here as you teach them.",
                0.0,
                |_| {},
            );
        } else {
            let advice = "Teach Tonotope your drums, your voice or your guitar, and it names them as MIDI.";
            widgets::empty_state(ui, well, "No sounds yet", advice, 150.0, |ui| {
                if Button::new("Teach a sound").with(Icon::Record).primary(LISTEN).width(150.0).clicked(ui) {
                    navigation.page = Page::Sounds;
                }
            });
        }
        self.training.unfold(ui, well, field, snapshot, Subject::Sounds, LISTEN);
        names
    }

    fn follow_input(&mut self, ui: &Ui, snapshot: &Snapshot) {
        let (now, place) = (snapshot.now_s, snapshot.status.input.place);
        let moved = self.last_place != place;
        self.last_place = place;
        self.trail.extend(place.filter(|_| moved || !snapshot.hits.is_empty()).map(|place| (now, place)));
        self.flashes.extend(snapshot.hits.iter().map(|&hit| (now, hit)));
        self.trail.retain(|(then, _)| now - then < TRAIL_SECONDS);
        self.flashes.retain(|(then, _)| now - then < FLASH_SECONDS);
        if !self.trail.is_empty() {
            ui.request_repaint();
        }
    }

    fn live_sound(&self, ui: &Ui, well: Rect, field: Field, map: &SoundMap, now: f64) {
        let painter = ui.painter_at(well);
        let life = |then: f64| 1.0 - ((now - then) / TRAIL_SECONDS) as f32;
        for (&(then, from), &(_, to)) in self.trail.iter().zip(self.trail.iter().skip(1)) {
            let colour = TEXT.gamma_multiply(0.8 * life(then).powi(2));
            match map.listen() {
                Listen::Flow => painter.line_segment(
                    [from, to].map(|place| field.point(place)),
                    (0.5 + 3.0 * life(then), colour),
                ),
                Listen::Hits => painter.circle_filled(field.point(from), 1.5 + 2.5 * life(then), colour),
            };
        }
        for (then, hit) in &self.flashes {
            let (age, centre) = (((now - then) / FLASH_SECONDS) as f32, field.point(hit.place));
            let colour =
                hit.sound.map_or(DIM, |sound| colour_of(map, sound)).gamma_multiply((1.0 - age).powi(2));
            let reach = 22.0 + 30.0 * f32::from(hit.velocity) / 127.0;
            widgets::glow(&painter, centre, 1.3 * reach, colour);
            painter.circle_stroke(centre, 6.0 + reach * age.sqrt(), Stroke::new(1.5, colour));
        }
        if let Some(&(then, place)) = self.trail.back() {
            widgets::glow(&painter, field.point(place), 20.0, TEXT.gamma_multiply(0.45 * life(then)));
            painter.circle_filled(field.point(place), 4.5, TEXT.gamma_multiply(life(then).sqrt()));
        }
    }

    /// A name moves up or down to clear the others, and shrinks to a dot if it cannot.
    fn names(&self, ui: &Ui, well: Rect, field: Field, map: &SoundMap, snapshot: &Snapshot) -> Vec<Name> {
        let (mut names, bounds): (Vec<Name>, _) = (Vec::new(), well.shrink(5.0));
        for (index, sound) in map.sounds().iter().enumerate() {
            let (colour, centre) = (colour_of(map, index), field.point(self.summits[index]));
            let galley = widgets::fitted(
                ui,
                &sound.name,
                theme::strong(11.0),
                Color32::PLACEHOLDER,
                well.width() * 0.27,
            );
            let size = vec2(galley.size().x + 25.0, NAME_HEIGHT);
            let at = |rows: f32| {
                widgets::kept_inside(
                    Rect::from_center_size(centre + vec2(0.0, rows * (size.y + 2.0)), size),
                    bounds,
                )
            };
            let clear =
                |rect: &Rect| names.iter().all(|name| !name.response.rect.expand(1.0).intersects(*rect));
            let place = [-0.8, 0.8, 0.0, -1.8, 1.8].map(at).into_iter().find(clear);

            let rect = place.unwrap_or(Rect::from_center_size(centre, vec2(8.0, 8.0)));
            let response = ui.interact(rect, ui.scope_id().with(("sound", index)), Sense::DRAG);
            response
                .widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{} on the map", sound.name)));
            let sounding = snapshot.status.input.sound == Some(index) && !self.trail.is_empty();
            if place.is_some() {
                let edge = colour.gamma_multiply(if sounding || response.hovered() { 1.0 } else { 0.25 });
                ui.painter().rect(
                    rect,
                    size.y / 2.0,
                    WELL.gamma_multiply(0.8),
                    Stroke::new(1.0, edge),
                    StrokeKind::Inside,
                );
                ui.painter().galley(rect.left_center() + vec2(17.0, -galley.size().y / 2.0), galley, TEXT);
            }
            ui.painter().circle_filled(rect.left_center() + vec2(rect.height() / 2.0, 0.0), 3.2, colour);
            let help = format!("{}\nDrag it onto the Play map to link it to a place.", sound.name);
            names.push(Name {
                sound: index,
                response: response.on_hover_cursor(CursorIcon::Grab).on_hover_text(help),
            });
        }
        names
    }

    /// The third axis of a timbre space: where each sound lies on it, and the live one.
    fn depth(&self, ui: &Ui, mut gauge: Rect, map: &SoundMap) {
        widgets::label(ui, gauge.cut_bottom(26.0, 0.0), Align2::CENTER_CENTER, "Depth", SMALL, DIM);
        let rail = gauge.shrink2(vec2(gauge.width() / 2.0 - 1.0, 14.0));
        let at = |depth: f32| pos2(rail.center().x, rail.bottom() - depth * rail.height());
        ui.painter().rect_filled(rail, 1.0, theme::HOVERED);
        for sound in 0..map.sounds().len() {
            let tick = Rect::from_center_size(at(map.centre_of(sound)[2]), vec2(12.0, 2.0));
            ui.painter().rect_filled(tick, 1.0, colour_of(map, sound));
        }
        if let Some(&(_, [.., depth])) = self.trail.back() {
            ui.painter().circle(at(depth), 5.0, TEXT, Stroke::new(2.0, WELL));
        }
    }
}

fn heading(ui: &mut Ui, row: &mut Rect, snapshot: &Snapshot, navigation: &mut Navigation) {
    widgets::title(ui, row, "Listen", LISTEN);
    widgets::from_right(ui, row, |ui| {
        let is_teaching = navigation.page == Page::Sounds;
        if !is_teaching && Button::icon(Icon::Left, "Fold Listen away").clicked(ui) {
            navigation.listen_is_open = Some(false);
        }
        let teach = Button::new("Teach sounds").switch(is_teaching, LISTEN);
        if teach.help("Teach your own sounds, and choose the note that each sends").clicked(ui) {
            navigation.toggle(Page::Sounds);
            navigation.listen_is_open = Some(true);
        }
        let help = "Hears the band while you rest, and then your playing. It shuts out the bleed and fits the velocities.";
        if snapshot.sounds().is_some() && Button::new("Sound check").help(help).clicked(ui) {
            navigation.page = Page::Sounds;
            navigation.wants_sound_check = true;
        }
    });
}

/// What the sound is used for, beside a band.
fn uses(ui: &mut Ui, mut row: Rect, hand: &mut Hand, navigation: &mut Navigation) {
    let before = hand.controls;
    widgets::from_left(ui, &mut row, |ui| {
        let sends = hand.controls.output() != Output::Motifs;
        let button = Button::new("Send as notes")
            .help("Sends a MIDI note for each sound that it names, as well as the band");
        if button.switch(sends, LISTEN).clicked(ui) {
            hand.set(Control::Output, if sends { Output::Motifs } else { Output::Both });
        }
    });
    controls::field(ui, row.cut_right(124.0, 2.0), hand, Control::Follow);
    widgets::write(ui, row, Align2::RIGHT_CENTER, "Follow my sound", SMALL, DIM);
    // It must not fold away under the hand.
    if hand.controls != before {
        navigation.listen_is_open = Some(true);
    }
}

/// Land is high where nodes are alike. It falls away along the U-matrix's ridges and between sounds.
fn survey(map: &SoundMap) -> Vec<Land> {
    let (lattice, ridges) = (map.lattice(), stretched(map.som().u_matrix()));
    let height = |node: usize| {
        let border = lattice.neighbours(node).any(|other| map.label_of(other) != map.label_of(node));
        (1.0 - 0.8 * ridges[node]) * if border { 0.4 } else { 1.0 }
    };
    let nodes = (0..ridges.len()).map(|node| (map.label_of(node).unwrap_or(0), height(node)));
    // Every sound gets a full hill, however small its region.
    let mut peaks = vec![f32::EPSILON; map.sounds().len()];
    nodes.clone().for_each(|(sound, height)| peaks[sound] = peaks[sound].max(height));
    nodes.map(|(sound, height)| (colour_of(map, sound), height / peaks[sound])).collect()
}

/// Where each sound's name goes: the node with the most of that sound's land around it.
fn summits(map: &SoundMap, land: &[Land]) -> Vec<[f32; 3]> {
    let lattice = map.lattice();
    let mut mass: Vec<f32> = land.iter().map(|&(_, height)| height).collect();
    for _ in 0..SUMMIT_REACH_NODES {
        let own = |node: usize| {
            lattice.neighbours(node).filter(move |&other| map.label_of(other) == map.label_of(node))
        };
        mass =
            (0..mass.len()).map(|node| own(node).fold(mass[node], |sum, other| sum + mass[other])).collect();
    }
    let summit = |sound: usize| {
        let region = (0..mass.len()).filter(|&node| map.label_of(node) == Some(sound));
        region
            .max_by(|&a, &b| mass[a].total_cmp(&mass[b]))
            .map_or(map.centre_of(sound), |node| lattice.place(node))
    };
    (0..map.sounds().len()).map(summit).collect()
}
