//! The circle of fifths, glowing with the activations of the tonal network.

use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};

use crate::controls::{Control, KeyMode};
use crate::editor::hand::Hand;
use crate::editor::navigation::Navigation;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, DIM, FAINT, LISTEN, PANEL, PLAY, RAISED, ROW, SMALL, TEXT, WELL};
use crate::editor::widgets::{self, Cut, arc, around, controls};
use crate::engine::Tonality;
use crate::tonal::{Chord, Key, Musact, Tones, Triad, tones_of};

/// The rings' edges as shares of the radius: major chords outside, their relative minors inside.
const EDGES: [f32; 3] = [1.0, 0.74, 0.5];
/// Every chord is partly active at equilibrium; this leaves the glow to the nearest few.
const CONTRAST: i32 = 4;

#[derive(Default)]
pub struct Fifths {
    /// The net as it settled on these tones.
    settled: (Tones, Musact),
}

impl Fifths {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        snapshot: &Snapshot,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let mut rest = widgets::panel(ui, rect);
        controls::field(ui, rest.cut_bottom(ROW, 8.0), hand, Control::KeyMode);
        let mut head = rest.cut_top(ROW, 8.0);
        controls::field(ui, head.cut_left(56.0, 6.0), hand, Control::Key);
        controls::field(ui, head, hand, Control::Scale);
        let (centre, radius) = (rest.center() + vec2(0.0, 1.0), rest.size().min_elem() / 2.0 - 1.0);
        let mut tonality = snapshot.status.tonality;
        let drums = snapshot.motifs().is_some_and(|map| !map.is_pitched());
        tonality.key.take_if(|_| drums && tonality.chord.is_none());
        let following = hand.controls.key_mode() != KeyMode::Fixed;

        // A fixed key glows as its own tonic chord would, or the one that is typed.
        let home = tonality.key.map(home_chord);
        let heard = following && tonality.tones.iter().any(|&tone| tone > 0.0);
        let tones = if heard {
            tonality.tones
        } else {
            tones_of(tonality.chord.map(Chord::triad).or(home).into_iter().flat_map(Triad::tones))
        };
        if self.settled.0 != tones {
            self.settled = (tones, Musact::settled(&tones).glow());
        }
        let chord = tonality.chord.map(Chord::triad);
        let (colour, lit) = if heard { (LISTEN, chord) } else { (PLAY, chord.or(home)) };
        for chord in Triad::all() {
            let glow = if Some(chord) == lit {
                1.0
            } else {
                0.5 * self.settled.1.chords[chord.unit()].powi(CONTRAST)
            };
            let (turns, outer, inner) = sector_of(chord, radius);
            // Chords that are followed would outrank any that were clicked.
            let place = Rect::from_center_size(
                around(centre, (outer + inner) / 2.0, turns),
                Vec2::splat(0.22 * radius),
            );
            let is_hovered = !following && !drums && chord_button(ui, place, chord, navigation);
            let fill = RAISED.lerp_to_gamma(colour, glow).lerp_to_gamma(TEXT, 0.2 * f32::from(is_hovered));
            sector(ui, centre, turns, [outer, inner], fill);
        }
        // These seams also smooth the sectors' edges.
        for edge in EDGES {
            ui.painter().circle_stroke(centre, radius * edge - 1.0, Stroke::new(2.0, PANEL));
        }
        for seam in 0..12 {
            let ends =
                [EDGES[0], EDGES[2]].map(|edge| around(centre, radius * edge, (seam as f32 + 0.5) / 12.0));
            ui.painter().line_segment(ends, Stroke::new(2.0, PANEL));
        }
        for chord in Triad::all() {
            let (turns, outer, inner) = sector_of(chord, radius);
            let glow = self.settled.1.chords[chord.unit()].powi(CONTRAST);
            let ink = if Some(chord) == lit { WELL } else { DIM.lerp_to_gamma(TEXT, (2.0 * glow).min(1.0)) };
            let (name, font) = if chord.minor {
                (root_name(chord).to_lowercase(), FontId::proportional(10.5))
            } else {
                (root_name(chord).to_owned(), theme::strong(11.5))
            };
            ui.painter().text(
                around(centre, (outer + inner) / 2.0, turns),
                Align2::CENTER_CENTER,
                name,
                font,
                ink,
            );
            if tonality.expected == Some(chord) {
                ui.painter()
                    .line(arc(centre, outer - 2.0, turns - 0.036, turns + 0.036), Stroke::new(2.0, PLAY));
            }
        }

        hub(
            ui,
            Rect::from_center_size(centre, vec2(radius * EDGES[2] * 1.8, 38.0)),
            &tonality,
            following && !heard,
        );
    }
}

/// Says whether the pointer is on it.
fn chord_button(ui: &Ui, place: Rect, chord: Triad, navigation: &mut Navigation) -> bool {
    let response = ui.interact(place, ui.scope_id().with(("chord", chord.unit())), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{chord} on the circle")));
    if response.clicked() {
        navigation.clicked_chord = Some(chord);
    }
    response.on_hover_text("Click chords in turn to play a bar of each").hovered()
}

/// The chord that is heard and its key, or else the key alone.
fn hub(ui: &Ui, mut rect: Rect, tonality: &Tonality, waiting: bool) {
    let Some(key) = tonality.key else {
        widgets::label(
            ui,
            rect,
            Align2::CENTER_CENTER,
            if waiting { "Play a chord" } else { "No key" },
            SMALL,
            FAINT,
        );
        return;
    };
    let (tonic, named) = (root_name(home_chord(key)), key.to_string());
    let scale = named.split_once(' ').map_or("", |(_, scale)| scale);
    let (large, small) = match tonality.chord {
        Some(chord) => (chord.spelt(key.has_flats()), format!("in {tonic} {scale}")),
        None => (tonic.to_owned(), if waiting { "play a chord" } else { scale }.to_owned()),
    };
    let help = "Chords glow as they fit what is heard. An amber rim marks the chord that is expected next.";
    widgets::label(
        ui,
        rect.cut_top(24.0, 0.0),
        Align2::CENTER_CENTER,
        &large,
        theme::strong(if large.len() > 4 { 14.0 } else { 20.0 }),
        TEXT,
    )
    .on_hover_text(help);
    widgets::label(ui, rect, Align2::CENTER_CENTER, &small, SMALL, DIM).on_hover_text(&small);
}

fn home_chord(key: Key) -> Triad {
    Triad { root: key.tonic, minor: !key.contains(key.tonic + 4) }
}

/// Spelt as its key signature is.
fn root_name(chord: Triad) -> &'static str {
    const MAJOR: [&str; 12] = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];
    const MINOR: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "Bb", "B"];
    (if chord.minor { MINOR } else { MAJOR })[usize::from(chord.root % 12)]
}

/// The angle of a chord's sector in turns, and its outer and inner radius.
fn sector_of(chord: Triad, radius: f32) -> (f32, f32, f32) {
    let ring = usize::from(chord.minor);
    let fifths = (usize::from(chord.root) + 3 * ring) * 7 % 12;
    (fifths as f32 / 12.0, radius * EDGES[ring], radius * EDGES[ring + 1])
}

fn sector(ui: &Ui, centre: Pos2, turns: f32, radii: [f32; 2], colour: Color32) {
    let [outer, inner] = radii.map(|radius| arc(centre, radius, turns - 1.0 / 24.0, turns + 1.0 / 24.0));
    let mut mesh = Mesh::default();
    for (index, corner) in (0..).zip(outer.into_iter().zip(inner).flat_map(<[Pos2; 2]>::from)) {
        mesh.colored_vertex(corner, colour);
        if index >= 2 {
            mesh.add_triangle(index - 2, index - 1, index);
        }
    }
    ui.painter().add(mesh);
}
