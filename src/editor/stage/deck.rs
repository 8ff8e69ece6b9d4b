//! The bottom row: six large knobs, and the scenes over their chain.

use egui::{Rect, Ui, vec2};

use super::{ChainStrip, scenes};
use crate::controls::Control;
use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, GUTTER};
use crate::editor::widgets::{self, Cut, controls};
use crate::session::Session;

const KNOBS: [Control; 6] = [
    Control::Density,
    Control::Variation,
    Control::Swing,
    Control::Octave,
    Control::Glide,
    Control::Quantise,
];

pub fn show(
    ui: &mut Ui,
    mut rect: Rect,
    chain: &mut ChainStrip,
    snapshot: &Snapshot,
    session: &Session,
    hand: &mut Hand,
) {
    let mut knobs = widgets::panel(ui, rect.cut_left(rect.width() * 0.57, GUTTER)).expand2(vec2(6.0, 1.0));
    let width = knobs.width() / KNOBS.len() as f32;
    for control in KNOBS {
        controls::knob(ui, knobs.cut_left(width, 0.0), hand, control);
    }

    let mut pads = widgets::panel(ui, rect).expand(2.0);
    chain.show(ui, pads.cut_bottom(theme::ROW, 4.0), snapshot, session, hand);
    scenes::show(ui, pads, snapshot, session, hand);
}
