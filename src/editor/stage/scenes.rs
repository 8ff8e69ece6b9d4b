//! The scenes' pads: storing, recalling, renaming and clearing one.

use egui::{Align2, Color32, Popup, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::controls::Control;
use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, BODY, DIM, FAINT, HOVERED, LINE, PLAY, RAISED, ROUND, SMALL, TEXT};
use crate::editor::widgets::{self, Cut, Icon};
use crate::preset::{SCENES, Scene};
use crate::session::Session;

/// In two rows.
pub fn show(ui: &mut Ui, mut rect: Rect, snapshot: &Snapshot, session: &Session, hand: &mut Hand) {
    let size = (rect.size() - vec2(12.0, 4.0)) / vec2(4.0, 2.0);
    let mut row = rect;
    for index in 0..SCENES {
        if index % 4 == 0 {
            row = rect.cut_top(size.y, 4.0);
        }
        pad(ui, row.cut_left(size.x, 4.0), snapshot, session, hand, index);
    }
}

fn pad(ui: &mut Ui, rect: Rect, snapshot: &Snapshot, session: &Session, hand: &mut Hand, index: usize) {
    let (name, number) =
        (snapshot.preset().scenes[index].as_ref().map(|scene| scene.name.clone()), index + 1);
    let response = ui.interact(rect, ui.scope_id().with(("scene", index)), Sense::click());
    let (active, waiting) =
        (snapshot.status.overrides.scene == Some(index), snapshot.status.next_scene == Some(index));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, active, format!("Scene {number}")));

    let (fill, edge, ink) = match &name {
        None => (RAISED.gamma_multiply(response.hovered().into()), LINE, FAINT),
        Some(_) if active => (PLAY.gamma_multiply(0.16), PLAY.gamma_multiply(0.55), PLAY),
        Some(_) if waiting => (RAISED, PLAY, TEXT),
        Some(_) => (if response.hovered() { HOVERED } else { RAISED }, Color32::TRANSPARENT, TEXT),
    };
    ui.painter().rect(rect, ROUND, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    let mut inside = rect.shrink2(vec2(5.0, 2.0));
    let numeral = if name.is_some() && !active { DIM } else { ink };
    widgets::write(
        ui,
        inside.cut_left(8.0, 3.0),
        Align2::LEFT_CENTER,
        &number.to_string(),
        theme::strong(10.5),
        numeral,
    );
    match &name {
        Some(name) => {
            let tight = widgets::fitted(ui, name, SMALL, ink, inside.width()).elided;
            let font = if tight { egui::FontId::proportional(9.5) } else { SMALL };
            widgets::write(ui, inside, Align2::LEFT_CENTER, name, font, ink);
        }
        None => Icon::Plus.paint(ui.painter(), rect.center(), FAINT),
    }
    widgets::focus_ring(ui, &response);

    let store = |hand: &Hand, name: String| {
        let heard = snapshot.status.pass.phrase.spot;
        let [x, y] =
            if hand.controls.is_on(Control::Freeze) { heard.place } else { hand.puck(&snapshot.status) };
        let map = snapshot.preset().scene(heard.scene).and_then(|scene| scene.map.clone());
        let (controls, holds) =
            (hand.controls.with(Control::X, x).with(Control::Y, y), snapshot.status.pass.phrase.part_holds());
        let scene = Scene { map, holds, ..Scene::of(name, &controls, snapshot.progression()) };
        session.edit("Store scene", |preset| preset.scenes[index] = Some(scene));
    };
    let Some(name) = name else {
        if response.on_hover_text("Stores the puck, the knobs, the parts and the chords as a scene").clicked()
        {
            store(hand, format!("Scene {number}"));
        }
        return;
    };
    if response.clicked() {
        hand.set(Control::Scene, number as f32);
    }
    let response = response
        .on_hover_text(format!("Recalls \"{name}\" at the next bar. Right-click to store, rename or clear."));
    let popup = Popup::context_menu(&response);
    widgets::form(popup, 190.0, |ui| {
        let (_, mut row) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        Icon::Pencil.paint(ui.painter(), row.cut_left(26.0, -3.0).center(), DIM);
        if let Some(typed) = widgets::editable(ui, row, "Scene name", &name, BODY, Align2::LEFT_CENTER) {
            session.edit("Rename scene", |preset| {
                preset.scenes[index].iter_mut().for_each(|scene| scene.name = typed.clone())
            });
        }
        if widgets::item(ui, Some(Icon::Save), "Store here").clicked() {
            store(hand, name);
            ui.close();
        }
        if widgets::item(ui, Some(Icon::Close), "Clear").clicked() {
            session.edit("Clear scene", |preset| {
                preset.scenes[index] = None;
                preset.chain.remove(index);
            });
            ui.close();
        }
    });
}
