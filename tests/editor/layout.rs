//! Nothing is clipped, overlapping or unnamed, on any page.

use egui::accesskit::Role;
use egui::{Rect, Shape};
use egui_kittest::kittest::NodeT;
use tonotope::editor::{DEFAULT_SIZE, SMALLEST_SIZE};

use super::rig::Rig;
use super::tour;

/// These stops have a dialog, a menu or a card lying over the page.
const LAYERED: [&str; 14] = [
    "devices",
    "drop",
    "locks-menu",
    "duet-menu",
    "part-menu",
    "chain-menu",
    "chords-menu",
    "presets",
    "help",
    "files",
    "scene-menu",
    "sound-menu",
    "problem",
    "drums",
];

fn assert_apart(stop: &str, things: &[(String, Rect)]) {
    for (index, (name, rect)) in things.iter().enumerate() {
        for (other, other_rect) in &things[..index] {
            assert!(
                !rect.shrink(1.0).intersects(other_rect.shrink(1.0)),
                "{stop}: \"{name}\" overlaps \"{other}\""
            );
        }
    }
}

fn check(stop: &str, rig: &Rig) {
    rig.window.check_accessibility();
    let (window, mut texts) = (rig.window.ctx.content_rect(), Vec::new());
    for clipped in &rig.window.output().shapes {
        let Shape::Text(text) = &clipped.shape else { continue };
        let (words, rect) = (text.galley.text(), text.visual_bounding_rect());
        if !rect.is_positive() || !clipped.clip_rect.y_range().contains(rect.center().y) {
            continue;
        }
        let bounds = clipped.clip_rect.intersect(window).x_range();
        assert!(
            bounds.contains(rect.left()) && bounds.contains(rect.right()),
            "{stop}: \"{words}\" is clipped"
        );
        // Only what the user named may be cut short.
        let on_a_card = text.galley.job.sections[0].format.font_id.size <= 11.0;
        assert!(
            !text.galley.elided || on_a_card || words.contains("long ") || !words.is_ascii(),
            "{stop}: \"{words}\" is cut short"
        );
        texts.push((words.to_owned(), rect));
    }
    if !LAYERED.contains(&stop) {
        assert_apart(stop, &texts);
        let in_a_list = |name: &str| {
            ["Go to", "Rename", "Remove", "Role of", "Key of", "Bars of", "First bar of", "Tracks of"]
                .iter()
                .any(|verb| name.starts_with(verb))
        };
        let buttons = rig.window.root().children_recursive().filter_map(|node| {
            let name = node
                .accesskit_node()
                .label()
                .filter(|name| !in_a_list(name) && !name.ends_with("on the circle"))?;
            [Role::Button, Role::RadioButton, Role::ComboBox]
                .contains(&node.accesskit_node().role())
                .then(|| (name, node.rect()))
        });
        assert_apart(stop, &buttons.collect::<Vec<_>>());
    }
}

#[test]
fn every_page_fits_the_smallest_window() {
    tour::walk(SMALLEST_SIZE, 1.0, check);
}

#[test]
fn every_page_fits_the_usual_window_at_one_and_a_half_times_the_scale() {
    tour::walk(DEFAULT_SIZE, 1.5, check);
}
