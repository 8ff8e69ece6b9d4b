//! Icons, drawn as lines so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

use super::arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Undo,
    Redo,
    Left,
    Right,
    Down,
    Up,
    Play,
    Stop,
    Record,
    Plus,
    Close,
    Tick,
    More,
    Folder,
    File,
    Speaker,
    Snowflake,
    Link,
    Sliders,
    Pencil,
    Save,
    Grip,
    Lock,
    Plug,
}

/// Strokes, as x and y in points from the centre.
type Lines = &'static [&'static [[f32; 2]]];

const UNDO: Lines = &[
    &[[-2.0, -5.5], [-5.5, -2.5], [-2.0, 0.5]],
    &[[-5.0, -2.5], [2.0, -2.5], [4.2, -1.6], [5.4, 0.2], [5.4, 2.2], [4.2, 4.1], [2.0, 5.0], [-2.0, 5.0]],
];
const FOLDER: Lines = &[&[
    [0.0, 4.5],
    [-6.0, 4.5],
    [-6.0, -4.5],
    [-2.0, -4.5],
    [0.0, -2.5],
    [6.0, -2.5],
    [6.0, 4.5],
    [0.0, 4.5],
]];
const FILE: Lines =
    &[&[[0.0, 5.5], [-4.0, 5.5], [-4.0, -5.5], [1.0, -5.5], [4.0, -2.5], [4.0, 5.5], [0.0, 5.5]]];
const SPEAKER: Lines = &[&[
    [-6.0, 0.0],
    [-6.0, -2.0],
    [-3.5, -2.0],
    [0.0, -5.0],
    [0.0, 5.0],
    [-3.5, 2.0],
    [-6.0, 2.0],
    [-6.0, 0.0],
]];
const SNOWFLAKE: Lines =
    &[&[[0.0, -6.0], [0.0, 6.0]], &[[-5.2, -3.0], [5.2, 3.0]], &[[-5.2, 3.0], [5.2, -3.0]]];
const SLIDERS: Lines = &[
    &[[-6.0, -3.0], [6.0, -3.0]],
    &[[-6.0, 3.0], [6.0, 3.0]],
    &[[-2.0, -5.5], [-2.0, -0.5]],
    &[[2.5, 0.5], [2.5, 5.5]],
];
const PENCIL: Lines = &[&[[-2.0, 4.7], [-5.0, 5.0], [-4.7, 2.0], [2.5, -5.2], [5.2, -2.5], [-2.0, 4.7]]];
const SHACKLE: Lines = &[&[[-2.8, -1.0], [-2.8, -3.6], [-1.4, -5.2], [1.4, -5.2], [2.8, -3.6], [2.8, -1.0]]];
const PLUG: Lines = &[
    &[[0.0, -2.5], [4.5, -2.5], [4.5, 0.5], [2.0, 3.2], [-2.0, 3.2], [-4.5, 0.5], [-4.5, -2.5], [0.0, -2.5]],
    &[[-2.0, -6.0], [-2.0, -2.5]],
    &[[2.0, -6.0], [2.0, -2.5]],
    &[[0.0, 3.2], [0.0, 6.2]],
];
const SAVE: Lines =
    &[&[[0.0, -5.5], [0.0, 2.0]], &[[-3.2, -1.0], [0.0, 2.2], [3.2, -1.0]], &[[-5.0, 5.5], [5.0, 5.5]]];

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let stroke = Stroke::new(1.4, colour);
        let mirror = if matches!(self, Self::Redo | Self::Right) { -1.0 } else { 1.0 };
        let at = |&[x, y]: &[f32; 2]| centre + vec2(mirror * x, y);
        let solid = |corners: &[[f32; 2]]| {
            Shape::convex_polygon(corners.iter().map(at).collect(), colour, Stroke::NONE)
        };
        let dot = |x: f32, y: f32, radius: f32| Shape::circle_filled(at(&[x, y]), radius, colour);
        let (lines, shapes): (Lines, Vec<Shape>) = match self {
            Self::Undo | Self::Redo => (UNDO, vec![]),
            Self::Left | Self::Right => (&[&[[2.0, -4.0], [-2.0, 0.0], [2.0, 4.0]]], vec![]),
            Self::Down => (&[&[[-3.5, -1.5], [0.0, 2.0], [3.5, -1.5]]], vec![]),
            Self::Up => (&[&[[-4.0, -1.0], [0.0, -5.0], [4.0, -1.0]], &[[0.0, -5.0], [0.0, 5.0]]], vec![]),
            Self::Play => (&[], vec![solid(&[[-3.5, -5.0], [5.0, 0.0], [-3.5, 5.0]])]),
            Self::Stop => (&[], vec![solid(&[[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, 4.0]])]),
            Self::Record => (&[], vec![dot(0.0, 0.0, 4.2)]),
            Self::Plus => (&[&[[-4.5, 0.0], [4.5, 0.0]], &[[0.0, -4.5], [0.0, 4.5]]], vec![]),
            Self::Close => (&[&[[-3.8, -3.8], [3.8, 3.8]], &[[-3.8, 3.8], [3.8, -3.8]]], vec![]),
            Self::Tick => (&[&[[-4.5, 0.0], [-1.5, 3.2], [4.5, -3.5]]], vec![]),
            Self::More => (&[], [-4.5, 0.0, 4.5].map(|x| dot(x, 0.0, 1.3)).into()),
            Self::Folder => (FOLDER, vec![]),
            Self::File => (FILE, vec![]),
            Self::Speaker => {
                (SPEAKER, [3.2, 6.2].map(|reach| Shape::line(arc(centre, reach, 0.13, 0.37), stroke)).into())
            }
            Self::Snowflake => (SNOWFLAKE, vec![]),
            Self::Link => (&[&[[-3.0, 3.0], [3.0, -3.0]]], vec![dot(-3.6, 3.6, 2.3), dot(3.6, -3.6, 2.3)]),
            Self::Sliders => (SLIDERS, vec![]),
            Self::Pencil => (PENCIL, vec![]),
            Self::Grip => (
                &[],
                [-4.0, 0.0, 4.0].into_iter().flat_map(|y| [dot(-2.0, y, 1.2), dot(2.0, y, 1.2)]).collect(),
            ),
            Self::Lock => (SHACKLE, vec![solid(&[[-4.5, -1.0], [4.5, -1.0], [4.5, 5.5], [-4.5, 5.5]])]),
            Self::Plug => (PLUG, vec![]),
            Self::Save => (SAVE, vec![]),
        };
        painter.extend(
            lines.iter().map(|line| Shape::line(line.iter().map(at).collect(), stroke)).chain(shapes),
        );
    }
}
