//! A map drawn as land: coloured heights with contour lines, built once and then only copied.

use std::any::Any;
use std::sync::Arc;

use egui::{Color32, Mesh, Pos2, Rect, Ui, Vec2, pos2};

use crate::editor::theme::WELL;
use crate::som::{Lattice, Place};

/// The spacing of the mesh in points, up to a count that keeps a huge window as quick as a usual one.
const CELL: f32 = 5.0;
const MOST_CELLS: f32 = 128.0;
/// How far a node's height spreads, in node spacings.
const SPREAD: f32 = 0.75;
const CONTOURS: usize = 7;
/// The land sinks to nothing over this many points from the edge.
const EDGE_POINTS: f32 = 44.0;

/// The rectangle of the screen that the places of a map span.
#[derive(Clone, Copy, PartialEq)]
pub struct Field(pub Rect);

impl Field {
    pub fn point(self, place: impl AsRef<[f32]>) -> Pos2 {
        let place = place.as_ref();
        self.0.lerp_inside(Vec2::new(place[0], 1.0 - place[1]))
    }

    pub fn place(self, point: Pos2) -> Place {
        let share = (point - self.0.min) / self.0.size();
        [share.x, 1.0 - share.y].map(|side| side.clamp(0.0, 1.0))
    }
}

/// A node's colour, and its height from 0 to 1.
pub type Land = (Color32, f32);

#[derive(Default)]
pub struct Terrain {
    /// Holding the map keeps another from taking its address.
    built_for: Option<(Arc<dyn Any + Send + Sync>, Rect, f32)>,
    mesh: Arc<Mesh>,
}

impl Terrain {
    /// `survey` gives the lattice and each node's land. It runs only when the map or its place is new.
    pub fn show<M: Any + Send + Sync>(
        &mut self,
        ui: &Ui,
        well: Rect,
        field: Field,
        map: &Arc<M>,
        survey: impl FnOnce() -> (Lattice, Vec<Land>),
    ) {
        let scale = ui.pixels_per_point();
        let fits = |(built, rect, built_scale): &(Arc<dyn Any + Send + Sync>, Rect, f32)| {
            std::ptr::addr_eq(Arc::as_ptr(built), Arc::as_ptr(map)) && (*rect, *built_scale) == (well, scale)
        };
        if !self.built_for.as_ref().is_some_and(fits) {
            let (lattice, land) = survey();
            self.mesh = Arc::new(Grid::of(well.shrink(2.0), field, lattice, &land).mesh(scale));
            self.built_for = Some((map.clone(), well, scale));
        }
        ui.painter().add(egui::Shape::Mesh(self.mesh.clone()));
    }
}

/// Stretches `values` over 0 to 1.
pub fn stretched(values: Vec<f32>) -> Vec<f32> {
    let (least, most) =
        values.iter().fold((f32::MAX, f32::MIN), |(least, most), &v| (least.min(v), most.max(v)));
    values
        .into_iter()
        .map(|value| if most > least { (value - least) / (most - least) } else { 0.5 })
        .collect()
}

struct Grid {
    columns: usize,
    /// Row after row.
    points: Vec<(Pos2, Land)>,
}

impl Grid {
    fn of(rect: Rect, field: Field, lattice: Lattice, land: &[Land]) -> Self {
        let [xs, ys] = [rect.x_range(), rect.y_range()].map(|span| {
            let cells = (span.span() / CELL).round().clamp(1.0, MOST_CELLS);
            (0..=cells as usize).map(|line| egui::lerp(span, line as f32 / cells)).collect::<Vec<_>>()
        });
        let spread = SPREAD * field.0.size() / Vec2::new(lattice.width() as f32, lattice.height() as f32);
        // Red, green, blue, height and weight.
        let mut sums = vec![[0.0; 5]; xs.len() * ys.len()];
        for (node, &(colour, height)) in land.iter().enumerate() {
            let centre = field.point(lattice.place(node));
            let [across, down] = [(0, &xs), (1, &ys)].map(|(axis, lines)| {
                let away = |line: f32| {
                    (line.clamp(field.0.min[axis], field.0.max[axis]) - centre[axis]) / spread[axis]
                };
                let near =
                    lines.iter().map(|&line| away(line)).enumerate().filter(|(_, away)| away.abs() < 3.5);
                near.map(|(index, away)| (index, (-0.5 * away * away).exp())).collect::<Vec<_>>()
            });
            // Of the layers of a deep map, the highest land shows.
            let prominence = if lattice.depth() > 1 { 1e-3 + height.powi(4) } else { 1.0 };
            let values = [colour.r().into(), colour.g().into(), colour.b().into(), height, 1.0];
            for ((row, a), (column, b)) in
                down.iter().flat_map(|row| across.iter().map(move |column| (row, column)))
            {
                let sum = &mut sums[row * xs.len() + column];
                sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += a * b * prominence * value);
            }
        }
        let points =
            ys.iter().flat_map(|&y| xs.iter().map(move |&x| pos2(x, y))).zip(sums).map(|(point, sum)| {
                let [red, green, blue, height, _] = sum.map(|part| part / sum[4].max(f32::MIN_POSITIVE));
                let inland = ((point - rect.min).min(rect.max - point) / EDGE_POINTS).min(Vec2::splat(1.0));
                let shore = inland.x * (2.0 - inland.x) * inland.y * (2.0 - inland.y);
                (point, (Color32::from_rgb(red as u8, green as u8, blue as u8), height * shore))
            });
        Self { columns: xs.len(), points: points.collect() }
    }

    fn mesh(&self, pixels_per_point: f32) -> Mesh {
        let (mut mesh, mut contours) = (Mesh::default(), Mesh::default());
        for &(point, (colour, height)) in &self.points {
            mesh.colored_vertex(point, WELL.lerp_to_gamma(colour, height * (0.12 + 0.3 * height)));
        }
        for at in (0..self.points.len() - self.columns).filter(|corner| (corner + 1) % self.columns != 0) {
            let (top, below) = (at as u32, (at + self.columns) as u32);
            mesh.indices.extend([top, top + 1, below, top + 1, below + 1, below]);
            let corners =
                [at, at + 1, at + self.columns + 1, at + self.columns].map(|corner| self.points[corner]);
            for level in (1..=CONTOURS).map(|level| level as f32 / (CONTOURS + 1) as f32) {
                let mut crossings = (0..4).filter_map(|side| {
                    let [(from, (_, low)), (to, (_, high))] = [corners[side], corners[(side + 1) % 4]];
                    ((low < level) != (high < level)).then(|| from.lerp(to, (level - low) / (high - low)))
                });
                while let Some(ends) = crossings.next().zip(crossings.next()) {
                    let colour = corners[0].1.0.gamma_multiply(0.05 + 0.3 * level);
                    hairline(&mut contours, ends.into(), 0.5 + 0.5 / pixels_per_point, colour);
                }
            }
        }
        mesh.append(contours);
        mesh
    }
}

/// Soft at its sides and square at its ends, so that a chain of them shows no joints, as egui's lines would.
fn hairline(mesh: &mut Mesh, ends: [Pos2; 2], reach: f32, colour: Color32) {
    let (first, aside) = (mesh.vertices.len() as u32, reach * (ends[1] - ends[0]).normalized().rot90());
    for end in ends {
        mesh.colored_vertex(end - aside, Color32::TRANSPARENT);
        mesh.colored_vertex(end, colour);
        mesh.colored_vertex(end + aside, Color32::TRANSPARENT);
    }
    mesh.indices.extend([0, 1, 3, 1, 4, 3, 1, 2, 4, 2, 5, 4].map(|corner| first + corner));
}
