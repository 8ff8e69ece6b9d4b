//! What all views share: the session as it stands in this frame, the hand, and what is open.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;

use super::browser::{Browser, Errand};
use super::hand::{Hand, Host};
use super::presets::Presets;
use crate::controls::Control;
use crate::engine::{Program, Status};
use crate::motifs::MotifMap;
use crate::preset::Preset;
use crate::session::{Lesson, Notice, Recorder, Session, Shelf, Subject, Work};
use crate::som::{Place, Som};
use crate::sounds::SoundMap;

/// Frames follow each other for this long after the engine's last news: longer than any block of audio.
const AWAKE_SECONDS: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Maps,
    Sounds,
    Motifs,
    Advanced,
}

pub enum Dialog {
    Presets(Presets),
    Files(Browser),
    Help,
}

pub struct Desk {
    pub session: Arc<Session>,
    pub hand: Hand,
    pub program: Arc<Program>,
    pub status: Status,
    pub work: Option<Work>,
    /// A map in training, in the frame in which its picture came.
    pub picture: Option<(Subject, Som)>,
    /// In seconds.
    pub now: f64,
    last_news: f64,
    pub page: Page,
    pub dialog: Option<Dialog>,
    pub lesson: Option<Lesson>,
    pub recorder: Option<Recorder>,
    /// The control that the next CC is to move.
    pub learning: Option<Control>,
    /// The node to play while the transport is stopped; asked for anew in every frame.
    pub audition: Option<usize>,
    pub shelf: Shelf,
    /// Where the file browser last was.
    pub folder: PathBuf,
    /// The count of edits, whether a job ran and whether a take did, as the host was last told of them.
    reported: (u64, bool, bool),
}

impl Desk {
    pub fn new(session: Arc<Session>, host: Box<dyn Host>, shelf: Shelf) -> Self {
        // These waited while the editor was closed.
        session.remote().flashes().for_each(drop);
        session.take_picture();
        Self {
            hand: Hand::new(host, session.remote().clone()),
            program: session.program(),
            status: session.remote().status().unwrap_or_default(),
            work: None,
            picture: None,
            now: 0.0,
            last_news: 0.0,
            page: Page::Maps,
            dialog: None,
            lesson: None,
            recorder: None,
            learning: None,
            audition: None,
            shelf,
            folder: dirs::home_dir().unwrap_or_default(),
            reported: (session.edits(), session.work().is_some(), false),
            session,
        }
    }

    pub fn preset(&self) -> &Preset {
        self.program.preset()
    }

    pub fn sounds(&self) -> Option<Arc<SoundMap>> {
        self.preset().sounds.clone()
    }

    pub fn motifs(&self) -> Option<Arc<MotifMap>> {
        self.preset().motifs.clone()
    }

    /// Where the hand or the path has the puck.
    pub fn puck(&self) -> Place {
        match self.status.on_path && self.hand.controls.is_on(Control::Path) {
            true => self.status.course.centre,
            false => [self.hand[Control::X], self.hand[Control::Y]],
        }
    }

    pub fn browse(&mut self, errand: Errand) {
        self.dialog = Some(Dialog::Files(Browser::new(errand, self)));
    }

    /// Opens `page`, or goes back to the maps if it is open.
    pub fn toggle(&mut self, page: Page) {
        self.page = if self.page == page { Page::Maps } else { page };
    }

    pub fn begin_frame(&mut self, ui: &Ui) {
        self.now = ui.input(|input| input.time);
        // In this order, a job that ends in between still gets one more frame.
        self.work = self.session.work();
        self.program = self.session.program();
        self.picture = self.session.take_picture();
        let status = self.session.remote().status();
        self.hand.follow(status.as_ref());
        let before = std::mem::replace(&mut self.status, status.unwrap_or_default());
        if before != self.status {
            self.last_news = self.now;
        }
        if self.now - self.last_news < AWAKE_SECONDS {
            ui.request_repaint();
        }
        if let Some(control) = self.learning.take_if(|_| before.ccs_received != self.status.ccs_received) {
            let number = self.status.last_cc;
            self.session.edit("MIDI learn", |preset| {
                preset.learnt.retain(|_, learnt| *learnt != control);
                preset.learnt.insert(number, control);
            });
            self.session.tell(Notice::Done(format!("CC {number} now moves {}", control.spec().name)));
        }
    }

    pub fn end_frame(&mut self, ui: &Ui) {
        if !ui.input(|input| input.pointer.any_down()) {
            self.hand.let_go();
        }
        self.session.remote().audition(self.audition.take());
        // Neither goes on unseen.
        self.lesson.take_if(|_| self.page != Page::Sounds);
        self.recorder.take_if(|_| self.page != Page::Motifs);

        // Work counts as it starts, since the editor may be closed by the time that it ends.
        let state = (
            self.session.edits(),
            self.session.work().is_some(),
            self.lesson.is_some() || self.recorder.is_some(),
        );
        let before = std::mem::replace(&mut self.reported, state);
        if state.0 != before.0 || (state.1 && !before.1) || (state.2 && !before.2) {
            self.hand.host.mark_project_changed();
        }
        if state != before || state.1 || self.work.is_some() {
            ui.request_repaint();
        }
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.hand.let_go();
        self.session.remote().audition(None);
    }
}
