//! How other threads reach an engine, without it ever waiting for them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam::atomic::AtomicCell;
use crossbeam::queue::ArrayQueue;

use super::output::Tape;
use super::output::capture;
use super::panel::Touched;
use super::{Program, Status};
use crate::controls::Control;
use crate::music::Take;
use crate::sounds::{Example, Listen};

/// A hit, for the editor to flash.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flash {
    pub sound: Option<usize>,
    pub place: [f32; 3],
    pub velocity: u8,
}

const _: () = assert!(AtomicCell::<Option<Arc<Program>>>::is_lock_free());
const _: () = assert!(AtomicCell::<Option<Listen>>::is_lock_free());

pub(super) struct Shared {
    /// A slot rather than a queue: the newest program wins, even while the host is not processing.
    next: AtomicCell<Option<Arc<Program>>>,
    /// At most two wait here, since every hand-over empties it.
    retired: ArrayQueue<Arc<Program>>,
    touched: AtomicU64,
    /// The node to audition, plus one.
    audition: AtomicCell<usize>,
    teaching: AtomicCell<Option<Listen>>,
    recording: AtomicBool,
    /// Only those that differ from the one before.
    pub statuses: Outbox<Status>,
    /// The last one read. The audio thread never takes this lock.
    latest: Mutex<Option<Status>>,
    pub flashes: Outbox<Flash>,
    pub examples: Outbox<Example>,
    pub tape: Arc<Tape>,
}

/// What the other threads want of one block.
#[derive(Clone, Copy)]
pub(super) struct Requests {
    pub touched: Touched,
    pub audition: Option<usize>,
    pub teaching: Option<Listen>,
    pub recording: bool,
}

/// A queue out of the audio thread. While nobody reads it, it stays full and costs nothing.
pub(super) struct Outbox<T>(ArrayQueue<T>);

impl<T> Outbox<T> {
    /// One slot stays spare, since a push into the slot that is being read would spin.
    pub fn has_room(&self) -> bool {
        self.0.len() + 1 < self.0.capacity()
    }

    pub fn offer(&self, item: impl FnOnce() -> T) {
        if self.has_room() {
            _ = self.0.push(item());
        }
    }

    fn drain(&self) -> impl Iterator<Item = T> {
        std::iter::from_fn(|| self.0.pop()).take(self.0.capacity())
    }
}

impl Shared {
    pub fn new() -> Self {
        Self {
            next: AtomicCell::new(None),
            retired: ArrayQueue::new(4),
            touched: AtomicU64::new(0),
            audition: AtomicCell::new(0),
            teaching: AtomicCell::new(None),
            recording: AtomicBool::new(false),
            statuses: Outbox(ArrayQueue::new(8)),
            latest: Mutex::new(None),
            flashes: Outbox(ArrayQueue::new(64)),
            examples: Outbox(ArrayQueue::new(1024)),
            tape: Arc::new(Tape::new()),
        }
    }

    pub fn requests(&self) -> Requests {
        Requests {
            touched: Touched(if self.touched.load(Relaxed) == 0 { 0 } else { self.touched.swap(0, Relaxed) }),
            audition: self.audition.load().checked_sub(1),
            teaching: self.teaching.load(),
            recording: self.recording.load(Relaxed),
        }
    }

    pub fn take_program(&self) -> Option<Arc<Program>> {
        self.next.take()
    }

    /// Hands a program back, for the next [`Remote::hand_over`] to free.
    pub fn retire(&self, program: Arc<Program>) {
        if let Err(program) = self.retired.push(program) {
            std::mem::forget(program);
        }
    }
}

/// The other end of an [`Engine`](super::Engine), for any thread but the audio thread.
#[derive(Clone)]
pub struct Remote(pub(super) Arc<Shared>);

/// The point on the tape at which a recording began.
#[derive(Debug, Clone, Copy)]
pub struct Recording(u64);

impl Remote {
    /// The engine plays `program` from its next block on.
    pub fn hand_over(&self, program: Arc<Program>) {
        while self.0.retired.pop().is_some() {}
        self.0.next.store(Some(program));
    }

    /// Makes the host's value of `control` count again, after a scene, a CC or the path took it over.
    pub fn touch(&self, control: Control) {
        self.0.touched.fetch_or(Touched::only(control).0, Relaxed);
    }

    /// Plays a node of the motif map while the transport is stopped.
    pub fn audition(&self, node: Option<usize>) {
        self.0.audition.store(node.map_or(0, |node| node.saturating_add(1)));
    }

    /// While this is on, what is heard arrives through [`Self::examples`].
    pub fn teach(&self, listen: Option<Listen>) {
        self.0.teaching.store(listen);
    }

    pub fn examples(&self) -> impl Iterator<Item = Example> {
        self.0.examples.drain()
    }

    /// The hits since the last call; after a long pause, old ones.
    pub fn flashes(&self) -> impl Iterator<Item = Flash> {
        self.0.flashes.drain()
    }

    /// The newest status; none until the host first processes.
    pub fn status(&self) -> Option<Status> {
        let mut latest = self.0.latest.lock().unwrap_or_else(PoisonError::into_inner);
        *latest = self.0.statuses.drain().last().or(*latest);
        *latest
    }

    /// Whether a status or a hit waits to be shown. The audio thread may ask this.
    pub fn has_news(&self) -> bool {
        !(self.0.statuses.0.is_empty() && self.0.flashes.0.is_empty())
    }

    /// The last `bars` bars in which anything was sent. While the engine is `playing`, the bar that it
    /// is in is left out.
    pub fn capture(&self, bars: usize, playing: bool) -> Option<Take> {
        capture::last_bars(&self.0.tape, bars, playing)
    }

    /// Until [`Self::stop_recording`], the MIDI input's one job is to be recorded.
    pub fn start_recording(&self) -> Recording {
        let recording = Recording(self.0.tape.written());
        self.0.recording.store(true, Relaxed);
        recording
    }

    pub fn stop_recording(&self) {
        self.0.recording.store(false, Relaxed);
    }

    /// What was played so far, in whole bars.
    pub fn recorded(&self, recording: Recording) -> Option<Take> {
        capture::played_since(&self.0.tape, recording.0)
    }
}
