//! Draws the editor as a musician leaves it in each use, without a screen. `cargo xtask screenshots` runs it.
//!
//! With a folder as its argument it draws every page there, at every scale and at the smallest size.

#[path = "../tests/common/material.rs"]
mod material;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/editor/rig.rs"]
mod rig;
#[path = "../tests/editor/tour.rs"]
mod tour;

use std::path::{Path, PathBuf};

use egui::epaint::{Primitive, Vertex};
use egui::{ColorImage, Pos2, Rect, Vec2, pos2};
use tonotope::editor::{DEFAULT_SIZE, SMALLEST_SIZE};

/// The stops of the tour that the manual shows.
const IN_THE_MANUAL: [&str; 6] = ["editor", "clips", "notes", "sounds", "drummer", "devices"];

fn main() -> anyhow::Result<()> {
    let all = std::env::args_os().nth(1).map(PathBuf::from);
    let folder = all.clone().unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/images"));
    std::fs::create_dir_all(&folder)?;
    let shapes = [
        ("", DEFAULT_SIZE, 1.0),
        ("-smallest", SMALLEST_SIZE, 1.0),
        ("-150", DEFAULT_SIZE, 1.5),
        ("-200", DEFAULT_SIZE, 2.0),
    ];
    for (suffix, size, scale) in shapes.into_iter().take(if all.is_some() { shapes.len() } else { 1 }) {
        let mut saved = Ok(());
        tour::walk(size, scale, |stop, rig| {
            if saved.is_ok() && (all.is_some() || IN_THE_MANUAL.contains(&stop)) {
                saved = save(&draw(rig), &folder.join(format!("{stop}{suffix}.png")));
            }
        });
        saved?;
    }
    Ok(())
}

/// Blends the last frame's triangles as egui's OpenGL painter does.
fn draw(rig: &rig::Rig) -> ColorImage {
    let context = &rig.window.ctx;
    let scale = context.pixels_per_point();
    let meshes = context.tessellate(rig.window.output().shapes.clone(), scale);
    let atlas = context.fonts(|fonts| fonts.image());
    let screen = context.content_rect() * scale;
    let mut image =
        ColorImage::filled([screen.width() as usize, screen.height() as usize], egui::Color32::BLACK);
    for clipped in meshes {
        let Primitive::Mesh(mesh) = clipped.primitive else { continue };
        for corners in mesh.triangles() {
            let corners = corners.map(|index| mesh.vertices[index as usize]);
            let corners = corners.map(|corner| Vertex { pos: corner.pos * scale, ..corner });
            fill(&mut image, corners, (clipped.clip_rect * scale).intersect(screen), &atlas);
        }
    }
    image
}

fn fill(image: &mut ColorImage, corners: [Vertex; 3], clip: Rect, atlas: &ColorImage) {
    let [a, b, c] = corners.map(|corner| corner.pos);
    let span = |from: Pos2, to: Pos2, point: Pos2| {
        let [side, reach] = [to - from, point - from].map(|way| [f64::from(way.x), f64::from(way.y)]);
        side[0] * reach[1] - side[1] * reach[0]
    };
    let (area, bounds) = (span(a, b, c), Rect::from_points(&[a, b, c]).intersect(clip));
    let pixels = |axis: usize| bounds.min[axis] as usize..bounds.max[axis].ceil() as usize;
    for (x, y) in pixels(1).flat_map(|y| pixels(0).map(move |x| (x, y))) {
        // A little off centre, so that no pixel lies on an edge that two triangles share.
        let point = pos2(x as f32 + 0.5013, y as f32 + 0.5031);
        let weights =
            [span(b, c, point), span(c, a, point), span(a, b, point)].map(|part| (part / area) as f32);
        if weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
            let mix = |of: &dyn Fn(&Vertex) -> f32| {
                corners.iter().zip(weights).map(|(corner, weight)| weight * of(corner)).sum::<f32>()
            };
            let at = Vec2::new(mix(&|corner| corner.uv.x), mix(&|corner| corner.uv.y))
                * Vec2::new(atlas.width() as f32, atlas.height() as f32);
            let texel = sample(atlas, at);
            let ink = [0, 1, 2, 3]
                .map(|part| mix(&|corner| corner.color[part].into()) * f32::from(texel[part]) / 255.0);
            let [red, green, blue] = [0, 1, 2].map(|part| {
                (ink[part] + f32::from(image[(x, y)][part]) * (1.0 - ink[3] / 255.0)).round() as u8
            });
            image[(x, y)] = egui::Color32::from_rgb(red, green, blue);
        }
    }
}

/// Between the four nearest texels.
fn sample(atlas: &ColorImage, at: Vec2) -> egui::Color32 {
    let at = (at - Vec2::splat(0.5)).max(Vec2::ZERO);
    let texel = |right: usize, down: usize| {
        atlas
            [((at.x as usize + right).min(atlas.width() - 1), (at.y as usize + down).min(atlas.height() - 1))]
    };
    let [upper, lower] = [0, 1].map(|down| texel(0, down).lerp_to_gamma(texel(1, down), at.x.fract()));
    upper.lerp_to_gamma(lower, at.y.fract())
}

fn save(image: &ColorImage, path: &Path) -> anyhow::Result<()> {
    let mut encoder =
        png::Encoder::new(std::fs::File::create(path)?, image.width() as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);

    let bytes: Vec<u8> = image.pixels.iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    Ok(encoder.write_header()?.write_image_data(&bytes)?)
}
