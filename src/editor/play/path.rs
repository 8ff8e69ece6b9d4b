//! Making a path on the Play map, by drawing it or by picking sources, and setting it going.

use egui::{Align2, Pos2, Rect, Shape, Stroke, Ui};

use crate::controls::{Control, PathMode};
use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{DIM, PLAY, SMALL, TEXT};
use crate::editor::widgets::terrain::Field;
use crate::editor::widgets::{self, Button, Cut, Icon, controls};
use crate::preset::Route;
use crate::session::Session;
use crate::som::Place;

/// The points of a drawn path lie this far apart on the screen, which smooths a shaky hand.
const STRIDE_POINTS: f32 = 6.0;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Tool {
    #[default]
    Steer,
    Draw,
    Pick,
}

#[derive(Default)]
pub struct PathTools {
    pub tool: Tool,
    drawn: Vec<Place>,
    /// Since the tool was chosen, so that the first pick starts a new path.
    picked: Vec<String>,
}

impl PathTools {
    pub fn bar(
        &mut self,
        ui: &mut Ui,
        mut row: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
    ) {
        let tools = ["Steer", "Draw path", "Pick sources"];
        let (response, choice) =
            widgets::segmented(ui, row.cut_left(236.0, 10.0), "Tool", &tools, self.tool as usize, PLAY);
        response.on_hover_text("Steer moves the puck. A path is drawn freehand, or goes through the sources that you click in turn.");
        if let Some(choice) = choice {
            *self = Self { tool: [Tool::Steer, Tool::Draw, Tool::Pick][choice], ..Self::default() };
        }
        if snapshot.preset().path.is_none() {
            let advice = ["", "Drag across the map", "Click the sources in turn"][self.tool as usize];
            widgets::write(ui, row, Align2::LEFT_CENTER, advice, SMALL, DIM);
            return;
        }
        widgets::from_right(ui, &mut row, |ui| {
            if Button::icon(Icon::Close, "Clear the path").clicked(ui) {
                self.picked.clear();
                session.edit("Clear path", |preset| preset.path = None);
            }
        });
        widgets::write(ui, row.cut_right(26.0, 0.0), Align2::LEFT_CENTER, "bars", SMALL, DIM);
        controls::typed_value(ui, row.cut_right(38.0, 2.0), hand, Control::PathBars, Align2::RIGHT_CENTER);
        controls::field(ui, row.cut_right(118.0, 8.0), hand, Control::Path);
        widgets::write(ui, row, Align2::RIGHT_CENTER, "Path", SMALL, DIM);
    }

    /// Follows the `pointer` while it is down, and makes the path when it is let go.
    pub fn draw(&mut self, pointer: Option<Pos2>, field: Field, session: &Session, hand: &mut Hand) {
        if let Some(place) = pointer.map(|pointer| field.place(pointer)) {
            let far = |last: &Place| field.point(last).distance(field.point(place)) >= STRIDE_POINTS;
            if self.drawn.last().is_none_or(far) && self.drawn.len() < Route::MAX_POINTS {
                self.drawn.push(place);
            }
        } else if let drawn = std::mem::take(&mut self.drawn)
            && drawn.len() > 1
        {
            self.tool = Tool::Steer;
            follow(Route::Drawn(drawn), session, hand);
        }
    }

    pub fn pick(&mut self, source: &str, session: &Session, hand: &mut Hand) {
        if self.picked.len() < Route::MAX_SOURCES && self.picked.last().is_none_or(|last| last != source) {
            self.picked.push(source.to_owned());
            follow(Route::Sources(self.picked.clone()), session, hand);
        }
    }

    pub fn paint(&self, ui: &Ui, field: Field, snapshot: &Snapshot, hand: &Hand) {
        let places =
            if self.drawn.is_empty() { snapshot.program.path().collect() } else { self.drawn.clone() };
        let points: Vec<Pos2> = places.iter().map(|place| field.point(place)).collect();
        let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return };
        let active = snapshot.status.on_path || self.tool != Tool::Steer;
        let stroke = if active {
            Stroke::new(2.0, PLAY.gamma_multiply(0.85))
        } else {
            Stroke::new(1.0, TEXT.gamma_multiply(0.35))
        };
        if hand.controls.path_mode() == PathMode::Loop && self.drawn.is_empty() {
            ui.painter().extend(Shape::dashed_line(
                &[last, first],
                Stroke { width: 1.0, ..stroke },
                3.0,
                4.0,
            ));
        }
        ui.painter().circle_filled(first, 2.0 * stroke.width, stroke.color);
        if active {
            ui.painter().line(points, stroke);
        } else {
            ui.painter().extend(Shape::dashed_line(&points, stroke, 1.5, 4.5));
        }
    }
}

fn follow(route: Route, session: &Session, hand: &mut Hand) {
    session.edit("Make path", |preset| preset.path = Some(route));
    let mode = hand.controls.path_mode();
    hand.set(Control::Path, if mode == PathMode::Off { PathMode::Loop } else { mode });
}
