//! What Freeze, a lock or a part holds, now and at the next start.

use crate::preset::Held;

#[derive(Default)]
pub(super) struct Hold {
    now: Option<Held>,
    /// What it takes up again after a start or a seek, and what is saved.
    pub lasting: Option<Held>,
    /// The song began with it, so the song's automation does not replace `lasting`.
    pinned: bool,
    /// The earliest beat from which the song has rolled with `lasting`.
    pinned_beat: Option<f64>,
    /// Nothing has been taken up since the last start or seek.
    resumes: bool,
}

impl Hold {
    pub fn restored(lasting: Option<Held>) -> Self {
        Self { lasting, ..Self::default() }
    }

    /// `start_beat` is where the song rolls from, or `None` if it has yet to begin.
    pub fn rewind(&mut self, on: bool, start_beat: Option<f64>) {
        // Being off later in the song may be the work of automation that has it on at the top.
        let is_later = start_beat.zip(self.pinned_beat).is_some_and(|(beat, pinned)| beat > pinned);
        let resumes = on || start_beat.is_none();
        let lasting = self.lasting.filter(|_| resumes || is_later);
        let pinned_beat =
            if is_later || start_beat.is_none() { self.pinned_beat } else { start_beat.filter(|_| on) };
        *self = Self { now: None, lasting, pinned: on || lasting.is_some(), pinned_beat, resumes };
    }

    /// The musician has moved the control, so what it does next lasts.
    pub fn unpin(&mut self) {
        self.pinned = false;
        self.pinned_beat = None;
    }

    /// Holds what a scene says, in place of what it has.
    pub fn take(&mut self, held: Held) -> Option<Held> {
        self.now = Some(held);
        self.resumes = false;
        self.now
    }

    /// What it holds as a change lands. If it has just come `on`, that is what was `playing`.
    pub fn land(&mut self, on: bool, playing: Held, sounding: bool) -> Option<Held> {
        if on != self.now.is_some() {
            let resumed = self.lasting.filter(|_| self.resumes);
            self.now = on.then(|| resumed.unwrap_or(playing));
            self.resumes = false;
            if self.lasting.is_none() && sounding {
                self.lasting = self.now;
            }
        }
        if !self.pinned && !self.resumes {
            self.lasting = self.now;
        }
        self.now
    }
}
