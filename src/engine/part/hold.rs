//! What Freeze or a lock holds, now and at the next start.

use crate::preset::Held;

#[derive(Default)]
pub(super) struct Hold {
    now: Option<Held>,
    /// What it takes up again after a start or a seek, and what is saved.
    pub lasting: Option<Held>,
    /// The song began with it, so the song's automation does not replace `lasting`.
    pinned: bool,
    /// Nothing has been taken up since the last start or seek.
    resumes: bool,
}

impl Hold {
    /// `rolling` tells a song that begins with the control as it is from one that has yet to begin.
    pub fn rewind(&mut self, on: bool, rolling: bool) {
        let lasting = self.lasting.filter(|_| on || !rolling);
        *self = Self { now: None, lasting, pinned: on || lasting.is_some(), resumes: true };
    }

    /// The musician has moved the control, so what it does next lasts.
    pub fn unpin(&mut self) {
        self.pinned = false;
    }

    /// What it holds as a change lands. If it has just come `on`, that is what was `playing`.
    pub fn land(&mut self, on: bool, playing: Held, sounding: bool) -> Option<Held> {
        if on != self.now.is_some() {
            let resumed = self.lasting.filter(|_| self.resumes);
            self.now = on.then(|| resumed.unwrap_or(playing));
            self.resumes = false;
            if !self.pinned || (self.lasting.is_none() && sounding) {
                self.lasting = self.now;
            }
        }
        self.now
    }
}
