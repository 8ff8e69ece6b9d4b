//! The chain under the scenes: its switch, a picture of the song, and the menu in which it is typed.

use egui::{Align2, Popup, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::controls::{ChainMode, Control};
use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, DIM, FAINT, HOVERED, PLAY, RAISED, ROW, SMALL, WELL};
use crate::editor::widgets::{self, Button, Prompt, controls};
use crate::engine::Cue;
use crate::preset::Chain;
use crate::session::Session;

#[derive(Default)]
pub struct ChainStrip {
    prompt: Prompt,
}

impl ChainStrip {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut row: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
    ) {
        let (preset, is_on) = (snapshot.preset(), hand.controls.is_on(Control::Chain));
        widgets::from_left(ui, &mut row, |ui| {
            let switch = Button::new("Chain").enabled(is_on || preset.chain.bars() > 0);
            controls::switch(ui, switch, is_on, hand, Control::Chain);
        });
        let response = ui.interact(row, ui.scope_id().with("chain"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Edit the chain"));
        widgets::well(ui, row);
        paint(ui, row.shrink(3.0), response.hovered(), snapshot);
        widgets::focus_ring(ui, &response);

        if response.clicked() {
            self.prompt.open(preset.chain.text(&preset.scenes));
        }
        let response =
            response.on_hover_text("Scenes in a row make a song. Click to type their order and bars.");
        let popup = Popup::menu(&response);
        widgets::form(popup, 600.0, |ui| {
            let advice = "Type each scene and its bars, with commas between, and press Enter. The chain starts on the song's first bar.";
            let read = |text: &str| Chain::parse(text, &preset.scenes);
            if let Some(chain) =
                self.prompt.show(ui, "Chain of scenes", "Intro 8, Verse 16, Chorus 8", advice, read)
            {
                session.edit("Set chain", |preset| preset.chain = chain);
            }
            let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
            let modes = ["Off", "Play once", "Loop"];
            let chosen = hand.controls.chain_mode() as usize;
            if let (_, Some(mode)) = widgets::segmented(ui, row, "Chain mode", &modes, chosen, PLAY) {
                hand.set(Control::Chain, [ChainMode::Off, ChainMode::On, ChainMode::Loop][mode]);
            }
        });
    }
}

/// A block for each scene, as long as its bars.
fn paint(ui: &Ui, rect: Rect, is_hovered: bool, snapshot: &Snapshot) {
    let chain = &snapshot.preset().chain;
    if chain.bars() == 0 {
        widgets::write(ui, rect, Align2::CENTER_CENTER, "Put scenes in a row", SMALL, FAINT);
    }
    let x = |bar: usize| egui::lerp(rect.x_range(), bar as f32 / chain.bars() as f32).round();
    for (first, passage) in chain.timed() {
        let is_playing = matches!(snapshot.status.cue, Cue::Scene { first_bar, .. } if first_bar as usize % chain.bars() == first);
        let (fill, ink) =
            if is_playing { (PLAY, WELL) } else { (if is_hovered { HOVERED } else { RAISED }, DIM) };
        let block = rect.with_min_x(x(first)).with_max_x(x(first + passage.bars) - 1.0);
        ui.painter().rect_filled(block, 3.0, fill);
        if block.width() >= 8.0 {
            ui.painter().text(
                block.center(),
                Align2::CENTER_CENTER,
                passage.scene + 1,
                theme::strong(10.0),
                ink,
            );
        }
    }
}
