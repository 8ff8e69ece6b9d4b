//! Every other control, and the settings of the self-organising maps.

use egui::{Align2, Color32, Rect, Ui, vec2};

use super::hand::Hand;
use super::navigation::{FilePurpose, Navigation, Request};
use super::snapshot::Snapshot;
use super::theme::{BODY, DEFAULT_SIZE, DIM, FAINT, GUTTER, LISTEN, PLAY, ROW, TEXT};
use super::widgets::training::Training;
use super::widgets::{self, Button, Cut, controls};
use crate::controls::Control;
use crate::motifs::{Metric, MotifMap, Options};
use crate::session::{Job, Session, Subject};
use crate::som::Lattice;

const COLUMNS: [(&str, Color32, &[Control]); 3] = {
    use Control::*;
    [
        ("Puck and keys", PLAY, &[X, Y, PathBars, SceneNote, Transpose, Tempo]),
        ("Output", PLAY, &[Output, Channel, Microtones, PreviewLevel, Bypass]),
        ("Listening", LISTEN, &[Response, XCc, YCc, DepthCc, ConfidenceCc, BlendCc]),
    ]
};
const ENCODINGS: [(&str, Metric); 3] =
    [("Hamming", Metric::Hamming), ("Euclidean", Metric::Euclidean), ("Histogram", Metric::Histogram)];
const SIDES: [usize; 5] = [8, 12, 16, 24, 32];
const SWITCH: [&str; 2] = ["Off", "On"];
const NAME_WIDTH: f32 = 100.0;

#[derive(Default)]
pub struct Advanced {
    training: Training,
}

impl Advanced {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut rect: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let width = (rect.width() - 3.0 * GUTTER) / 4.0;
        let [.., mut listening] = COLUMNS.map(|(title, colour, controls)| {
            let mut column = widgets::panel(ui, rect.cut_left(width, GUTTER));
            widgets::title(ui, &mut column.cut_top(ROW, 4.0), title, colour);
            for &control in controls {
                let place = row(ui, &mut column, control.spec().name);
                controls::field(ui, place, hand, control);
            }
            column
        });
        sound_map(ui, &mut listening, snapshot, session);

        let mut column = widgets::panel(ui, rect);
        widgets::title(ui, &mut column.cut_top(ROW, 4.0), "Motif map", PLAY);
        if let Some(map) = snapshot.motifs() {
            motif_map(ui, &mut column, &map, session);
        }
        chords(ui, &mut column, snapshot, session, navigation);
        let subject = snapshot.work.as_ref().map_or(Subject::Chords, |work| work.subject);
        if !self.training.progress(
            ui,
            column.with_max_y(column.top() + ROW),
            snapshot,
            session,
            subject,
            TEXT,
        ) {
            let legend = "Each source is pinned to a node of a self-organising map, and the nodes between them are composed.";
            widgets::paragraph(ui, column.shrink2(vec2(0.0, 4.0)), egui::Align::LEFT, legend, FAINT);
        }
    }
}

/// Writes a name on the next row of `column`, and returns the place for its widget.
fn row(ui: &Ui, column: &mut Rect, name: &str) -> Rect {
    let mut row = column
        .cut_top(ROW, egui::remap_clamp(ui.content_rect().height(), 700.0..=DEFAULT_SIZE.y, 7.0..=16.0));
    widgets::write(ui, row.cut_left(NAME_WIDTH, 0.0), Align2::LEFT_CENTER, name, BODY, DIM);
    row
}

/// A list of square sizes. Returns the side that was chosen.
fn size(ui: &Ui, place: Rect, name: &str, lattice: Lattice) -> Option<usize> {
    let text = |width: usize, height: usize| format!("{width} × {height}");
    let chosen = SIDES.iter().position(|&side| [side; 2] == [lattice.width(), lattice.height()]);
    let sizes = SIDES.iter().map(|&side| text(side, side));
    let (response, choice) =
        widgets::choose(ui, place, name, &text(lattice.width(), lattice.height()), sizes, chosen);
    response.on_hover_text("The lattice of the self-organising map, in nodes. Changing it retrains the map.");
    choice.map(|choice| SIDES[choice])
}

fn sound_map(ui: &mut Ui, column: &mut Rect, snapshot: &Snapshot, session: &Session) {
    let Some(map) = snapshot.sounds().filter(|map| map.lattice().depth() == 1) else { return };
    if let Some(side) = size(ui, row(ui, column, "Lattice"), "Sound lattice", map.lattice()) {
        session.run(Job::edit_sounds("Resize sound map", map.listen(), move |draft| {
            draft.lattice = Lattice::hexagonal(side, side)
        }));
    }
    let legend = "Each sound is named by its best-matching units.";
    widgets::paragraph(ui, column.shrink2(vec2(0.0, 4.0)), egui::Align::LEFT, legend, FAINT);
}

fn motif_map(ui: &mut Ui, column: &mut Rect, map: &MotifMap, session: &Session) {
    let (before, mut options) = (map.options(), map.options());
    let chosen = ENCODINGS.iter().position(|&(_, metric)| metric == options.metric).unwrap_or(0);
    let names = ENCODINGS.map(|(name, _)| name);
    let (response, choice) = widgets::choose(
        ui,
        row(ui, column, "Encoding"),
        "Encoding",
        names[chosen],
        names.iter(),
        Some(chosen),
    );
    response.on_hover_text("How motifs are compared. Hamming steps between notes of the scale, Euclidean glides, and Histogram ignores order.");
    options.metric = ENCODINGS[choice.unwrap_or(chosen)].1;

    let (response, choice) = widgets::segmented(
        ui,
        row(ui, column, "Context"),
        "Context",
        &SWITCH,
        usize::from(options.context),
        PLAY,
    );
    response.on_hover_text("Places each motif together with those before and after it in its song");
    options.context = choice.map_or(options.context, |choice| choice == 1);
    let side = size(ui, row(ui, column, "Lattice"), "Motif lattice", map.lattice());
    options.size = side.map(|side| [side; 2]).or(options.size);
    let mut place = row(ui, column, "Layout");
    let width = place.width();
    widgets::from_left(ui, &mut place, |ui| {
        let shuffle = Button::new("Shuffle")
            .width(width)
            .help("Trains from another random start, which moves the sources");
        options.seed = options.seed.wrapping_add(shuffle.clicked(ui).into());
    });
    if options != before {
        session.run(Job::edit_motifs("Retrain motif map", move |_, old: &mut Options| *old = options));
    }
}

fn chords(
    ui: &mut Ui,
    column: &mut Rect,
    snapshot: &Snapshot,
    session: &Session,
    navigation: &mut Navigation,
) {
    let (mut place, own) = (row(ui, column, "Next chord"), snapshot.preset().chords.is_some());
    let width = place.width();
    widgets::from_left(ui, &mut place, |ui| {
        let learn = Button::new("Learn songs")
            .help("Trains the network that expects the next chord on your own songs");
        if !own && learn.width(width).clicked(ui) {
            navigation.request(Request::Files(FilePurpose::Chords));
        }
        if own
            && Button::new("Forget songs").width(width).help("Goes back to common progressions").clicked(ui)
        {
            session.edit("Forget chords", |preset| preset.chords = None);
        }
    });
}
