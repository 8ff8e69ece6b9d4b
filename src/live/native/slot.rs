//! A place for one device, which is opened again for as long as it is wanted and missing.

use std::time::{Duration, Instant};

const RETRY: Duration = Duration::from_secs(1);

pub struct Slot<W, T> {
    wish: Option<W>,
    pub open: Option<T>,
    /// For the musician.
    pub problem: Option<String>,
    /// `None` from a device's loss until it has been closed, which can take seconds. Its fellows must be seen to be
    /// lost too before anything is opened, or a device that stands on JACK crashes libjack.
    next_try: Option<Instant>,
}

impl<W, T> Default for Slot<W, T> {
    fn default() -> Self {
        Self { wish: None, open: None, problem: None, next_try: Some(Instant::now()) }
    }
}

impl<W: PartialEq, T> Slot<W, T> {
    /// Hands back a device that is no longer wished for or that fails its `check`, for the caller to close.
    pub fn review(
        &mut self,
        wish: Option<W>,
        check: impl FnOnce(&W, &mut T) -> Result<(), String>,
    ) -> Option<T> {
        if wish != self.wish {
            return std::mem::replace(self, Self { wish, ..Self::default() }).open;
        }
        self.problem = Some(check(self.wish.as_ref()?, self.open.as_mut()?).err()?);
        self.next_try = None;
        self.open.take()
    }

    /// A problem stands until the caller has seen the device work, so that one which keeps failing is said once.
    pub fn fill(&mut self, open: impl FnOnce(&W) -> Result<T, String>) {
        let is_due = Instant::now() >= *self.next_try.get_or_insert(Instant::now() + RETRY);
        if let Some(wish) = self.wish.as_ref().filter(|_| self.open.is_none() && is_due) {
            match open(wish) {
                Ok(device) => self.open = Some(device),
                Err(problem) => self.problem = Some(problem),
            }
            self.next_try = Some(Instant::now() + RETRY);
        }
    }
}
