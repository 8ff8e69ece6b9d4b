//! The whole window: it lays the views out, and gives each what it needs of the frame.

use std::sync::Arc;

use egui::{Key, Modifiers, Rect, Ui, Vec2, vec2};

use super::advanced::Advanced;
use super::dialogs::Dialogs;
use super::drops;
use super::hand::{Hand, Host};
use super::listen::{ListenMap, SoundList, folded, links, wants_audio};
use super::navigation::{Navigation, Page};
use super::play::{MotifList, PlayMap};
use super::roll::RollPanel;
use super::snapshot::Snapshot;
use super::stage::{ChainStrip, Fifths, Toast, deck, header};
use super::theme::{self, GUTTER, SMALLEST_SIZE};
use super::widgets::Cut;
use crate::session::{Session, Shelf};

/// Frames follow each other for this long after the engine's last news: longer than any block of audio.
const AWAKE_SECONDS: f64 = 0.25;
const DECK_HEIGHT: f32 = 108.0;
/// The least for the roll and the deck together.
const LOWER_HEIGHT: f32 = 288.0;
/// With less room under the header, the pages that need most of it take that of the roll or the deck as well.
const LOW_HEIGHT: f32 = 640.0;

/// Dropping it ends its gestures and its audition, and keeps what was being taught or recorded.
pub struct Editor {
    session: Arc<Session>,
    snapshot: Snapshot,
    hand: Hand,
    navigation: Navigation,
    views: Views,
    dialogs: Dialogs,
    shelf: Shelf,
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
    roll: RollPanel,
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
            dialogs: Dialogs::new(shelf.clone()),
            shelf,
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

        let Self { session, snapshot, hand, navigation, views, dialogs, shelf, .. } = self;
        let mut rest = window.shrink2(vec2(GUTTER + 2.0, 0.0));
        rest.max.y -= GUTTER + 2.0;
        header::show(ui, rest.cut_top(50.0, 0.0), snapshot, session, hand, navigation);
        let notice = views.show(ui, rest, snapshot, session, hand, navigation);

        if let Some(request) = navigation.take_request() {
            dialogs.answer(request, snapshot, session, hand);
        }
        dialogs.show(ui, snapshot, session, hand, navigation);
        views.notice.show(ui, notice, snapshot, session, hand);
        drops::send(shelf, snapshot, session, hand, navigation);
        drops::receive(ui, window, shelf, session, hand, navigation);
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
    /// Returns where messages go, and whether that is under a list.
    fn show(
        &mut self,
        ui: &mut Ui,
        mut rest: Rect,
        snapshot: &Snapshot,
        session: &Arc<Session>,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) -> (Rect, bool) {
        if matches!(navigation.page, Page::Notes(role) if snapshot.motifs().is_none_or(|map| !map.roles().contains(&role)))
        {
            navigation.page = Page::Maps;
        }
        let (page, is_low) = (navigation.page, rest.height() < LOW_HEIGHT);
        if matches!(page, Page::Notes(_)) || is_low && matches!(page, Page::Advanced | Page::Sounds) {
            deck::show(ui, rest.cut_bottom(DECK_HEIGHT, GUTTER), &mut self.chain, snapshot, session, hand);
        } else if is_low && page == Page::Motifs {
            self.roll.show(
                ui,
                rest.cut_bottom(LOWER_HEIGHT - DECK_HEIGHT - GUTTER, GUTTER),
                snapshot,
                session,
                hand,
                navigation,
            );
        } else {
            let mut lower = rest.cut_bottom((0.6 * rest.height() - 84.0).clamp(LOWER_HEIGHT, 440.0), GUTTER);
            let key = lower.cut_right((0.2 * lower.width() + 4.0).min(lower.height() - 68.0), GUTTER);
            self.fifths.show(ui, key, snapshot, hand, navigation);
            deck::show(ui, lower.cut_bottom(DECK_HEIGHT, GUTTER), &mut self.chain, snapshot, session, hand);
            self.roll.show(ui, lower, snapshot, session, hand, navigation);
        }
        // Clear of the rows of controls at the foot of each panel.
        let over_page = rest.with_max_y(rest.bottom() - 50.0);
        match page {
            Page::Notes(_) => self.roll.show(ui, rest, snapshot, session, hand, navigation),
            Page::Advanced => self.advanced.show(ui, rest, snapshot, session, hand, navigation),
            _ => {
                return self
                    .maps(ui, rest, snapshot, session, hand, navigation)
                    .map_or((over_page, false), |list| (list, true));
            }
        }
        (over_page, false)
    }

    /// A map's list opens in the other map's place, so that the map is seen changing. Returns the list's place.
    fn maps(
        &mut self,
        ui: &mut Ui,
        mut right: Rect,
        snapshot: &Snapshot,
        session: &Arc<Session>,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) -> Option<Rect> {
        let page = navigation.page;
        let above_notice = |list: Rect| {
            list.with_max_y(
                list.bottom() - (self.notice.height + GUTTER) * f32::from(self.notice.height > 0.0),
            )
        };
        let (mut names, mut list) = (Vec::new(), None);
        if page == Page::Motifs {
            let left = list.insert(right.cut_left(right.width() * 0.46, GUTTER));
            self.motifs.show(ui, above_notice(*left), snapshot, session, hand, navigation);
        } else if page == Page::Sounds
            || navigation.listen_is_open.unwrap_or_else(|| wants_audio(snapshot, hand))
        {
            names = self.listen.show(
                ui,
                right.cut_left(right.width() * 0.41, GUTTER),
                snapshot,
                session,
                hand,
                navigation,
            );
        } else {
            folded::show(ui, right.cut_left(folded::WIDTH, GUTTER), snapshot, navigation);
        }
        if page == Page::Sounds {
            self.sounds.show(ui, above_notice(*list.insert(right)), snapshot, session, hand, navigation);
        } else if let Some(field) = self.play.show(ui, right, snapshot, session, hand, navigation) {
            links::show(ui, &names, field, snapshot, session, hand);
        }
        list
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
