//! A map in training: its net unfolding, how far the job has come, and Cancel.

use egui::{Align2, Color32, Rect, Stroke, Ui, vec2};
use ndarray::{Array1, Array2};

use super::terrain::{Field, stretched};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{BODY, ROUND, TEXT, WELL};
use crate::editor::widgets::{self, Button, Cut};
use crate::session::{Session, Subject};
use crate::som::{Lattice, Place, Som};

/// Training is over in a blink, so the net takes this long to lie down flat afterwards.
const SETTLING_SECONDS: f64 = 0.9;
/// A job that is shorter than this shows no progress, which would only flicker.
const BRIEF_SECONDS: f64 = 0.15;

#[derive(Default)]
pub struct Training {
    /// Where each node's weights lie, seen from above.
    net: Option<(Lattice, Vec<Place>)>,
    last_busy_s: f64,
    busy_since_s: Option<f64>,
}

impl Training {
    /// Draws the net over the map in `well`.
    pub fn unfold(
        &mut self,
        ui: &Ui,
        well: Rect,
        field: Field,
        snapshot: &Snapshot,
        subject: Subject,
        colour: Color32,
    ) {
        if let Some((_, som)) = snapshot.picture.as_ref().filter(|(pictured, _)| *pictured == subject) {
            self.net = Some((som.lattice(), seen_from_above(som)));
            self.last_busy_s = snapshot.now_s;
        }
        if snapshot.work.as_ref().is_some_and(|work| work.subject == subject) {
            self.last_busy_s = snapshot.now_s;
        }
        let settled = ((snapshot.now_s - self.last_busy_s) / SETTLING_SECONDS) as f32;
        self.net.take_if(|_| settled >= 1.0);
        let Some((lattice, places)) = &self.net else { return };
        let (flat, strength) = (egui::emath::easing::cubic_in_out(settled), 1.0 - settled.powi(3));
        let point = |node: usize| field.point(places[node]).lerp(field.point(lattice.place(node)), flat);
        ui.painter().rect_filled(well, ROUND, WELL.gamma_multiply(0.88 * strength));
        let stroke = Stroke::new(1.0, colour.gamma_multiply(0.55 * strength));
        for node in 0..places.len() {
            for other in lattice.neighbours(node).filter(|&other| other > node) {
                ui.painter().line_segment([point(node), point(other)], stroke);
            }
        }
        ui.request_repaint();
    }

    /// Fills `row` with the job's progress, if one is at work on `subject`, and says whether it did.
    pub fn progress(
        &mut self,
        ui: &mut Ui,
        mut row: Rect,
        snapshot: &Snapshot,
        session: &Session,
        subject: Subject,
        colour: Color32,
    ) -> bool {
        let Some(work) = snapshot.work.as_ref().filter(|work| work.subject == subject) else {
            self.busy_since_s = None;
            return false;
        };
        if snapshot.now_s - *self.busy_since_s.get_or_insert(snapshot.now_s) < BRIEF_SECONDS {
            return false;
        }
        widgets::from_right(ui, &mut row, |ui| {
            if Button::new("Cancel").named("Cancel training").help("Keeps the map as it was").clicked(ui) {
                session.cancel();
            }
        });
        widgets::label(
            ui,
            row.cut_left(row.width() * 0.4, 8.0),
            Align2::LEFT_CENTER,
            &work.title,
            BODY,
            TEXT,
        );
        widgets::bar(ui, row.shrink2(vec2(4.0, 0.0)), work.done, colour);
        true
    }
}

/// Projects the weights on the two directions in which they change along the lattice.
fn seen_from_above(som: &Som) -> Vec<Place> {
    let (lattice, weights): (_, &Array2<f32>) = (som.lattice(), som.weights());
    let [xs, ys] = [0, 1].map(|axis| {
        let along: Array1<f32> = (0..lattice.node_count()).map(|node| lattice.place(node)[axis]).collect();
        let centred = &along - along.mean().unwrap_or_default();
        stretched(weights.dot(&centred.dot(weights)).to_vec())
    });
    xs.into_iter().zip(ys).map(Place::from).collect()
}
