//! How the engine passes from one audio callback to another, without either of them ever waiting.

use std::sync::Arc;
use std::time::Duration;

use crossbeam::atomic::AtomicCell;

const _: () = assert!(AtomicCell::<Option<Box<u8>>>::is_lock_free());

/// Each callback has a seat, and runs whatever is in it.
pub struct Seat<T>(Arc<AtomicCell<Option<Box<T>>>>);

impl<T> Default for Seat<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Seat<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Seat<T> {
    /// For the callback. None while the seat is empty.
    pub fn run<R>(&self, work: impl FnOnce(&mut T) -> R) -> Option<R> {
        let mut occupant = self.0.take()?;
        let result = work(&mut occupant);
        self.put(occupant);
        Some(result)
    }

    pub fn put(&self, occupant: Box<T>) {
        self.0.store(Some(occupant));
    }

    /// Waits for the callback to finish with it, so the seat must not be empty.
    pub fn take(&self) -> Box<T> {
        loop {
            match self.0.take() {
                Some(occupant) => return occupant,
                None => std::thread::sleep(Duration::from_micros(100)),
            }
        }
    }
}
