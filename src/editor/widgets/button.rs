//! Things to click: buttons, rows of choices and menus.

use egui::{
    Align2, Color32, Popup, PopupCloseBehavior, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind,
    Ui, WidgetInfo, pos2, vec2,
};

use super::{Cut, Icon, fitted, focus_ring, write};
use crate::editor::theme::{self, BODY, DIM, FAINT, HOVERED, RAISED, ROUND, ROW, TEXT, WELL};

const ICON_WIDTH: f32 = 14.0;
const SIDE: f32 = 10.0;

#[must_use]
pub struct Button<'a> {
    name: &'a str,
    text: &'a str,
    help: &'a str,
    icon: Option<Icon>,
    look: Look,
    width: Option<f32>,
    enabled: bool,
    sense: Sense,
}

#[derive(Clone, Copy)]
enum Look {
    Plain,
    /// No fill until it is hovered.
    Quiet(Color32),
    /// The thing to do next.
    Primary(Color32),
    Switch(bool, Color32),
}

impl<'a> Button<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            name: text,
            text,
            help: "",
            icon: None,
            look: Look::Plain,
            width: None,
            enabled: true,
            sense: Sense::click(),
        }
    }

    /// An icon alone, whose name is its tooltip.
    pub fn icon(icon: Icon, name: &'a str) -> Self {
        Self {
            text: "",
            help: name,
            icon: Some(icon),
            look: Look::Quiet(DIM),
            width: Some(ROW),
            ..Self::new(name)
        }
    }

    pub fn with(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// What a screen reader says, where the text alone would not tell it from others.
    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub fn help(self, help: &'a str) -> Self {
        Self { help, ..self }
    }

    pub fn quiet(self, ink: Color32) -> Self {
        Self { look: Look::Quiet(ink), ..self }
    }

    pub fn primary(self, colour: Color32) -> Self {
        Self { look: Look::Primary(colour), ..self }
    }

    pub fn switch(self, on: bool, colour: Color32) -> Self {
        Self { look: Look::Switch(on, colour), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    pub fn draggable(self) -> Self {
        Self { sense: Sense::click_and_drag(), ..self }
    }

    pub fn clicked(self, ui: &mut Ui) -> bool {
        self.show(ui).clicked()
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let font = if matches!(self.look, Look::Primary(_)) { theme::strong(BODY.size) } else { BODY };
        let lead = self.icon.map_or(0.0, |_| ICON_WIDTH + if self.text.is_empty() { 0.0 } else { 6.0 });
        let room = self.width.map_or(f32::INFINITY, |width| width - lead - SIDE);
        let galley = fitted(ui, self.text, font, Color32::PLACEHOLDER, room);
        let content = lead + galley.size().x;
        let (_, rect) = ui.allocate_space(vec2(self.width.unwrap_or((content + 2.0 * SIDE).ceil()), ROW));
        let sense = if self.enabled { self.sense } else { Sense::hover() };
        let response = ui.interact(rect, ui.scope_id().with(self.name), sense);
        response.widget_info(|| match self.look {
            Look::Switch(on, _) => WidgetInfo::selected(Role::Button, self.enabled, on, self.name),
            _ => WidgetInfo::labeled(Role::Button, self.enabled, self.name),
        });

        let lift = f32::from(response.hovered() && !response.is_pointer_button_down_on());
        let (fill, edge, ink) = match self.look {
            Look::Quiet(_) if !self.enabled => (Color32::TRANSPARENT, None, FAINT.gamma_multiply(0.6)),
            _ if !self.enabled => (RAISED.gamma_multiply(0.6), None, FAINT),
            Look::Quiet(ink) => (RAISED.gamma_multiply(lift), None, ink.lerp_to_gamma(TEXT, lift)),
            Look::Primary(colour) => (colour.lerp_to_gamma(TEXT, 0.25 * lift), None, WELL),
            Look::Switch(true, colour) => (colour.gamma_multiply(0.16 + 0.08 * lift), Some(colour), colour),
            Look::Plain | Look::Switch(..) => (RAISED.lerp_to_gamma(HOVERED, lift), None, TEXT),
        };
        let edge = edge.map_or(Stroke::NONE, |colour| Stroke::new(1.0, colour.gamma_multiply(0.55)));
        ui.painter().rect(rect, ROUND, fill, edge, StrokeKind::Inside);
        let left = rect.center().x - content / 2.0;
        if let Some(icon) = self.icon {
            icon.paint(ui.painter(), pos2(left + ICON_WIDTH / 2.0, rect.center().y), ink);
        }
        ui.painter().galley(pos2(left + lead, rect.center().y - galley.size().y / 2.0), galley, ink);
        focus_ring(ui, &response);
        if self.help.is_empty() { response } else { response.on_hover_text(self.help) }
    }
}

/// A few choices side by side in `rect`, each as wide as its text asks. Returns the one that was clicked.
pub fn segmented(
    ui: &Ui,
    rect: Rect,
    name: &str,
    choices: &[&str],
    chosen: usize,
    colour: Color32,
) -> (Response, Option<usize>) {
    ui.painter().rect_filled(rect, ROUND, WELL);
    let mut whole = ui.interact(rect, ui.scope_id().with(name), Sense::hover());
    let widths: Vec<f32> =
        choices.iter().map(|text| fitted(ui, text, BODY, TEXT, f32::INFINITY).size().x).collect();
    let (mut rest, mut clicked) = (rect.shrink(2.0), None);
    let spare = (rest.width() - widths.iter().sum::<f32>()) / choices.len() as f32;
    for (index, (text, width)) in choices.iter().zip(widths).enumerate() {
        let place = rest.cut_left((width + spare).min(rest.width()), 0.0);
        let response = ui.interact(place, ui.scope_id().with((name, index)), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(Role::RadioButton, true, index == chosen, format!("{name}: {text}"))
        });
        if index == chosen {
            ui.painter().rect_filled(place, ROUND - 2.0, RAISED);
        }
        let colour = if *text == "Off" { TEXT } else { colour };
        let ink = if index == chosen { colour } else { DIM.lerp_to_gamma(TEXT, response.hovered().into()) };
        write(ui, place, Align2::CENTER_CENTER, text, BODY, ink);
        focus_ring(ui, &response);
        clicked = clicked.or(response.clicked().then_some(index));
        whole |= response;
    }
    (whole, clicked)
}

/// A field in `rect` that shows `text`, and opens a list of `choices`. Returns the one that was clicked.
pub fn choose(
    ui: &Ui,
    rect: Rect,
    name: &str,
    text: &str,
    choices: impl Iterator<Item = impl AsRef<str>>,
    chosen: Option<usize>,
) -> (Response, Option<usize>) {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(text.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, true, name)
    });
    ui.painter().rect_filled(rect, ROUND, if response.hovered() { HOVERED } else { RAISED });
    let mut inside = rect.shrink2(vec2(8.0, 0.0));
    Icon::Down.paint(ui.painter(), inside.cut_right(8.0, 2.0).center(), DIM);
    write(ui, inside, Align2::LEFT_CENTER, text, BODY, TEXT);
    focus_ring(ui, &response);

    let mut clicked = None;
    // The list's first frame only measures it, so it scrolls to the choice for a moment longer.
    let opening = ui.input(|input| input.pointer.time_since_last_click()) < 0.1;
    menu(Popup::menu(&response), rect.width().max(150.0), |ui| {
        ScrollArea::vertical().max_height(300.0).animated(false).show(ui, |ui| {
            for (index, choice) in choices.enumerate() {
                let row = item(ui, (Some(index) == chosen).then_some(Icon::Tick), choice.as_ref());
                if opening && Some(index) == chosen {
                    row.scroll_to_me(Some(egui::Align::Center));
                }
                clicked = clicked.or(row.clicked().then_some(index));
            }
        });
    });
    (response, clicked)
}

/// Fills a popup with [`item`]s.
pub fn menu(popup: Popup, width: f32, add: impl FnOnce(&mut Ui)) {
    popup.gap(4.0).show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        add(ui);
    });
}

/// A [`menu`] with fields in it, which only a click outside closes.
pub fn form(popup: Popup, width: f32, add: impl FnOnce(&mut Ui)) {
    menu(popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside), width, add);
}

/// A row of a menu or a list. A ticked one is lit.
pub fn item(ui: &mut Ui, icon: Option<Icon>, text: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let ticked = icon == Some(Icon::Tick);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, ticked, text));
    if ui.is_rect_visible(rect) {
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, ROUND - 1.0, HOVERED);
        }
        let mut inside = rect.shrink2(vec2(6.0, 0.0));
        let lead = inside.cut_left(ICON_WIDTH, 7.0);
        icon.inspect(|icon| icon.paint(ui.painter(), lead.center(), if ticked { theme::PLAY } else { DIM }));
        write(ui, inside, Align2::LEFT_CENTER, text, BODY, if ticked { theme::PLAY } else { TEXT });
    }
    response
}
