//! Messages: good news that goes by itself, reports and problems that stay, and the wait for MIDI learn.

use egui::{
    Align, Align2, Area, Frame, Id, Label, Layout, Margin, Order, Rect, RichText, ScrollArea, Stroke, Ui,
    vec2,
};

use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, ALARM, DIM, LISTEN, PLAY, ROW};
use crate::editor::widgets::{Button, Icon};
use crate::session::{Notice, Session};

const DONE_SECONDS: f64 = 4.0;
const WIDTH: f32 = 580.0;
/// A list of causes that takes more of the page scrolls.
const LIST_SHARE: f32 = 0.22;

#[derive(Default)]
pub struct Toast {
    /// The notice on show, and when it came.
    shown: Option<(Notice, f64)>,
    /// As it was last drawn, for a list to make room.
    pub height: f32,
}

impl Toast {
    /// It lies at the bottom of `rect`. A report stays only `beside_list`, and until a dialog opens.
    pub fn show(
        &mut self,
        ui: &Ui,
        (rect, beside_list): (Rect, bool),
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
    ) {
        let notice = session.notice();
        let keeps_report = beside_list && ui.memory(|memory| memory.top_modal_layer().is_none());
        let last_height = std::mem::take(&mut self.height);
        if notice.as_ref() != self.shown.as_ref().map(|(shown, _)| shown) {
            self.shown = notice.map(|notice| (notice, snapshot.now_s));
        }
        let waiting = hand
            .learn
            .waiting
            .map(|control| format!("Move a knob on your controller to give it {}", control.spec().name));
        let (what, why, colour) = match (&waiting, &self.shown) {
            (Some(waiting), _) => (waiting, None, LISTEN),
            (_, Some((Notice::Problem { what, why }, _))) => (what, Some(why), ALARM),
            (_, Some((Notice::Report { what, details }, _))) if keeps_report => {
                (what, Some(details).filter(|text| !text.is_empty()), PLAY)
            }
            (_, Some((Notice::Done(what) | Notice::Report { what, .. }, since)))
                if snapshot.now_s - since < DONE_SECONDS =>
            {
                ui.request_repaint_after_secs((since + DONE_SECONDS - snapshot.now_s) as f32);
                (what, None, DIM)
            }
            (_, Some(_)) => return session.dismiss_notice(),
            (None, None) => return,
        };
        let area = Area::new(Id::unique("notice")).order(Order::Tooltip).fade_in(false).interactable(true);
        let (width, list_height) = (
            if beside_list { rect.width() } else { rect.width().min(WIDTH) } - ROW - 30.0,
            LIST_SHARE * rect.height(),
        );
        let shown = area.pivot(Align2::CENTER_BOTTOM).fixed_pos(rect.center_bottom()).show(ui, |ui| {
            let frame = Frame::menu(ui.style()).stroke(Stroke::new(1.0, colour.gamma_multiply(0.7)));
            frame.inner_margin(Margin { left: 14, right: 6, top: 6, bottom: 6 }).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    ui.allocate_ui_with_layout(vec2(width, ROW), Layout::top_down(Align::LEFT), |ui| {
                        ui.set_min_width(if beside_list { width } else { 0.0 });
                        ui.add_space(5.0);
                        ui.add(Label::new(RichText::new(what).font(theme::strong(12.5))).wrap());
                        if let Some(why) = why {
                            let label =
                                Label::new(RichText::new(why).color(DIM).line_height(Some(17.0))).wrap();
                            let list = ScrollArea::vertical()
                                .min_scrolled_height(list_height)
                                .max_height(list_height);
                            list.show(ui, |ui| ui.add(label));
                            ui.add_space(4.0);
                        }
                    });
                    if Button::icon(Icon::Close, "Dismiss").clicked(ui) && hand.learn.waiting.take().is_none()
                    {
                        session.dismiss_notice();
                    }
                });
            });
        });
        self.height = shown.response.rect.height();
        if self.height != last_height {
            ui.request_repaint();
        }
    }
}
