//! The whole window: it lays the views out, and gives each what it needs of the frame.

use std::sync::Arc;

use egui::{Key, Modifiers, Rect, Ui, Vec2, vec2};

use super::advanced::Advanced;
use super::dialogs::Dialogs;
use super::hand::{Hand, Host};
use super::listen::{ListenMap, SoundList, links};
use super::navigation::{Navigation, Page};
use super::play::{MotifList, PlayMap};
use super::snapshot::Snapshot;
use super::stage::{Capture, ChainStrip, Fifths, Roll, Toast, deck, header};
use super::theme::{self, GUTTER, SMALLEST_SIZE};
use super::widgets::{self, Cut};
use crate::session::{Session, Shelf};

/// Frames follow each other for this long after the engine's last news: longer than any block of audio.
const AWAKE_SECONDS: f64 = 0.25;

/// Dropping it ends its gestures and its audition, and keeps what was being taught or recorded.
pub struct Editor {
    session: Arc<Session>,
    snapshot: Snapshot,
    hand: Hand,
    navigation: Navigation,
    views: Views,
    dialogs: Dialogs,
    last_news_s: f64,
    /// As the host was last told of it.
    reported: Activity,
}

#[derive(Default)]
struct Views {
    listen: ListenMap,
    play: PlayMap,
    sounds: SoundList,
    motifs: MotifList,
    advanced: Advanced,
    roll: Roll,
    capture: Capture,
    chain: ChainStrip,
    fifths: Fifths,
    notice: Toast,
}

/// What makes a project need saving.
#[derive(Clone, Copy, PartialEq)]
struct Activity {
    edits: u64,
    working: bool,
    recording: bool,
}

impl Activity {
    fn of(session: &Session, recording: bool) -> Self {
        Self { edits: session.edits(), working: session.work().is_some(), recording }
    }

    /// Work counts as it starts, since the editor may be closed by the time that it ends.
    fn needs_saving_since(self, before: Self) -> bool {
        self.edits != before.edits
            || (self.working && !before.working)
            || (self.recording && !before.recording)
    }
}

impl Editor {
    pub fn new(session: Arc<Session>, host: impl Host + 'static, shelf: Shelf) -> Self {
        Self {
            // This one is never drawn, so it clears the hits that waited while the editor was closed.
            snapshot: Snapshot::take(&session, 0.0),
            hand: Hand::new(Box::new(host), session.clone()),
            navigation: Navigation::default(),
            views: Views::default(),
            dialogs: Dialogs::new(shelf),
            last_news_s: 0.0,
            reported: Activity::of(&session, false),
            session,
        }
    }

    /// Draws one frame, on a context that has had [`install`](super::install).
    pub fn show(&mut self, ui: &mut Ui) {
        if !ui.text_edit_focused() {
            // The space bar starts the host, and must not also press a button here.
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space));
        }
        self.begin_frame(ui);
        let window = Rect::from_min_size(ui.content_rect().min, ui.content_rect().size().max(SMALLEST_SIZE));
        ui.painter().rect_filled(window, 0.0, theme::BACKDROP);

        let Self { session, snapshot, hand, navigation, views, dialogs, .. } = self;
        let mut rest = window.shrink2(vec2(GUTTER + 2.0, 0.0));
        rest.max.y -= GUTTER + 2.0;
        header::show(ui, rest.cut_top(50.0, 0.0), snapshot, session, hand, navigation);
        let mut lower = rest.cut_bottom((0.6 * window.height() - 120.0).clamp(288.0, 440.0), GUTTER);
        views.page(ui, rest, snapshot, session, hand, navigation);
        views.fifths.show(
            ui,
            lower.cut_right((0.2 * window.width()).min(lower.height() - 36.0), GUTTER),
            snapshot,
            hand,
        );
        deck::show(ui, lower.cut_bottom(108.0, GUTTER), &mut views.chain, snapshot, session, hand);
        let mut notes = widgets::panel(ui, lower);
        views.capture.show(ui, notes.cut_bottom(theme::ROW, GUTTER), snapshot, session, hand, navigation);
        views.roll.show(ui, notes, snapshot, session, hand, navigation);

        if let Some(request) = navigation.take_request() {
            dialogs.answer(request, snapshot, session, hand);
        }
        dialogs.show(ui, snapshot, session, hand, navigation);
        views.notice.show(ui, notes, snapshot, session, hand);
        resize_grip(ui, window);
        self.end_frame(ui);
    }

    fn begin_frame(&mut self, ui: &Ui) {
        let before = self.snapshot.status;
        self.snapshot = Snapshot::take(&self.session, ui.input(|input| input.time));
        let Snapshot { status, now_s, .. } = self.snapshot;
        self.hand.follow(status.overrides, now_s);
        self.hand.apply(&self.session.take_moves(&self.hand.controls));
        if status.ccs_received != before.ccs_received {
            self.hand.learn.receive_cc(status.last_cc);
        }
        if status != before {
            self.last_news_s = now_s;
        }
        if now_s - self.last_news_s < AWAKE_SECONDS {
            ui.request_repaint();
        }
    }

    fn end_frame(&mut self, ui: &Ui) {
        self.hand.end_frame(ui.input(|input| input.pointer.any_down()));
        // A lesson or a recording never goes on unseen.
        let Views { sounds, motifs, .. } = &mut self.views;
        if self.navigation.page != Page::Sounds {
            sounds.lesson = None;
        }
        if self.navigation.page != Page::Motifs {
            motifs.recorder = None;
        }

        let activity = Activity::of(&self.session, sounds.lesson.is_some() || motifs.recorder.is_some());
        if activity.needs_saving_since(self.reported) {
            self.hand.host.mark_project_changed();
        }
        if activity != self.reported || activity.working || self.snapshot.work.is_some() {
            ui.request_repaint();
        }
        self.reported = activity;
    }
}

impl Views {
    /// A map's list opens in the other map's place, so that the map is seen changing.
    fn page(
        &mut self,
        ui: &mut Ui,
        mut right: Rect,
        snapshot: &Snapshot,
        session: &Arc<Session>,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let page = navigation.page;
        if page == Page::Advanced {
            return self.advanced.show(ui, right, snapshot, session, hand, navigation);
        }
        let left = right.cut_left(right.width() * 0.41, GUTTER);
        let mut names = Vec::new();
        match page {
            Page::Motifs => self.motifs.show(ui, left, snapshot, session, hand, navigation),
            _ => names = self.listen.show(ui, left, snapshot, session, hand, navigation),
        }
        match page {
            Page::Sounds => self.sounds.show(ui, right, snapshot, session, hand, navigation),
            _ => {
                if let Some(field) = self.play.show(ui, right, snapshot, session, hand, navigation) {
                    links::show(ui, &names, field, snapshot, session, hand);
                }
            }
        }
    }
}

/// Many hosts give a plugin's window no edge to drag.
fn resize_grip(ui: &Ui, window: Rect) {
    let corner = Rect::from_min_max(window.max - Vec2::splat(16.0), window.max);
    let response = ui.interact(corner, egui::Id::unique("resize"), egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Splitter, true, "Resize the window"));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO) {
        let size = (pointer - window.min + corner.size() / 2.0).max(SMALLEST_SIZE);
        ui.send_viewport_cmd(egui::ViewportCommand::InnerSize(size.round()));
    }
    let colour = if response.on_hover_cursor(egui::CursorIcon::ResizeNwSe).hovered() {
        theme::TEXT
    } else {
        theme::FAINT
    };
    for reach in [6.0, 10.0] {
        ui.painter()
            .line_segment([window.max - vec2(reach, 2.5), window.max - vec2(2.5, reach)], (1.0, colour));
    }
}
