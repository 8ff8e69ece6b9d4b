//! How other threads reach an engine, without it ever waiting for them.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use arrayvec::ArrayVec;
use atomic_float::AtomicF32;
use crossbeam::atomic::AtomicCell;
use crossbeam::queue::ArrayQueue;
use triple_buffer::{Input, Output, triple_buffer};

use super::output::Tape;
use super::output::capture::{self, Grid};
use super::{Program, Status};
use crate::controls::{Control, Controls};
use crate::music::Take;
use crate::preset::{Holds, Memory};
use crate::sounds::Listening;

/// A hit, for the editor to flash.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flash {
    pub sound: Option<usize>,
    pub place: [f32; 3],
    pub velocity: u8,
}

/// A stretch of the input, for a lesson or a sound check.
#[derive(Clone)]
pub struct Overheard {
    pub samples: ArrayVec<f32, 256>,
    pub sample_rate: f32,
    pub listening: Listening,
}

/// At 48 kHz, a lesson loses nothing if its audio is collected every 40 seconds.
const OVERHEARD_STRETCHES: usize = 8192;

const _: () = assert!(AtomicCell::<Option<Arc<Program>>>::is_lock_free());

pub(super) struct Shared {
    /// A slot rather than a queue: the newest program wins, even while the host is not processing.
    next: AtomicCell<Option<Arc<Program>>>,
    /// At most two wait here, since every hand-over empties it.
    retired: ArrayQueue<Arc<Program>>,
    /// A bit for each control that the editor has moved, and where it has moved each to.
    touched: AtomicU64,
    touched_values: [AtomicF32; Control::ALL.len()],
    touched_chords: AtomicBool,
    /// The node to audition, plus one.
    audition: AtomicCell<usize>,
    overhears: AtomicBool,
    recording: AtomicBool,
    pub flashes: Outbox<Flash>,
    /// Made by the first lesson, since it is large.
    overheard: OnceLock<Outbox<Overheard>>,
    pub tape: Arc<Tape>,
}

/// What the other threads want of one block.
#[derive(Clone, Copy)]
pub(super) struct Requests<'a> {
    touched: u64,
    touched_values: &'a [AtomicF32],
    pub touched_chords: bool,
    pub audition: Option<usize>,
    pub recording: bool,
}

impl Requests<'_> {
    /// The editor's moves, in the order of the table of controls.
    pub fn touches(&self) -> impl Iterator<Item = (Control, f32)> {
        let touched = Control::ALL.iter().filter(|&&control| self.touched & bit(control) != 0);
        touched.map(|&control| (control, self.touched_values[control as usize].load(Relaxed)))
    }
}

const _: () = assert!(Control::ALL.len() <= 64);

fn bit(control: Control) -> u64 {
    1 << control as u32
}

/// A memory on its way to or from the engine.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Handover {
    /// Counts the memories that the engine was given, to tell whether it has taken the last.
    pub serial: u64,
    pub memory: Memory,
    /// The host's values, if it is a whole project's.
    pub host: Option<Controls>,
}

/// The audio thread's ends of the channels in which the newest value wins.
pub(super) struct AudioEnds {
    pub shared: Arc<Shared>,
    pub status: Input<Option<Status>>,
    pub memory: Input<Handover>,
    pub restored: Output<Handover>,
}

/// The other ends. The audio thread never takes their lock.
struct Ends {
    status: Output<Option<Status>>,
    memory: Output<Handover>,
    restored: Input<Handover>,
    last_restored: Handover,
}

impl Ends {
    /// The engine's memory, or the one that it has yet to take.
    fn newest(&mut self) -> Handover {
        let engines = *self.memory.read();
        if engines.serial == self.last_restored.serial { engines } else { self.last_restored }
    }
}

pub(super) fn connect() -> (AudioEnds, Remote) {
    let shared = Arc::new(Shared::new());
    let (status_in, status) = triple_buffer(&None);
    let (memory_in, memory) = triple_buffer(&Handover::default());
    let (restored, restored_out) = triple_buffer(&Handover::default());
    let ends = Mutex::new(Ends { status, memory, restored, last_restored: Handover::default() });
    let audio_ends =
        AudioEnds { shared: shared.clone(), status: status_in, memory: memory_in, restored: restored_out };
    (audio_ends, Remote { shared, ends })
}

/// A queue out of the audio thread. While nobody reads it, it stays full and costs nothing.
pub(super) struct Outbox<T>(ArrayQueue<T>);

impl<T> Outbox<T> {
    /// One slot stays spare, since a push into the slot that is being read would spin.
    fn has_room(&self) -> bool {
        self.0.len() + 1 < self.0.capacity()
    }

    pub fn offer(&self, item: impl FnOnce() -> T) {
        if self.has_room() {
            _ = self.0.push(item());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn drain(&self) -> impl Iterator<Item = T> {
        std::iter::from_fn(|| self.0.pop()).take(self.0.capacity())
    }
}

impl Shared {
    fn new() -> Self {
        Self {
            next: AtomicCell::new(None),
            retired: ArrayQueue::new(4),
            touched: AtomicU64::new(0),
            touched_values: std::array::from_fn(|_| AtomicF32::new(0.0)),
            touched_chords: AtomicBool::new(false),
            audition: AtomicCell::new(0),
            overhears: AtomicBool::new(false),
            recording: AtomicBool::new(false),
            flashes: Outbox(ArrayQueue::new(64)),
            overheard: OnceLock::new(),
            tape: Arc::new(Tape::new()),
        }
    }

    pub fn requests(&self) -> Requests<'_> {
        let touched = if self.touched.load(Relaxed) == 0 { 0 } else { self.touched.swap(0, Acquire) };
        let touched_chords = self.touched_chords.load(Relaxed) && self.touched_chords.swap(false, Acquire);
        Requests { touched_chords, ..self.requests_with(touched) }
    }

    fn requests_with(&self, touched: u64) -> Requests<'_> {
        Requests {
            touched,
            touched_values: &self.touched_values,
            touched_chords: self.touched_chords.load(Relaxed),
            audition: self.audition.load().checked_sub(1),
            recording: self.recording.load(Relaxed),
        }
    }

    /// Where the input is to go, while a lesson wants it.
    pub fn overheard(&self) -> Option<&Outbox<Overheard>> {
        self.overheard.get().filter(|_| self.overhears.load(Relaxed))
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
pub struct Remote {
    shared: Arc<Shared>,
    ends: Mutex<Ends>,
}

/// The point on the tape at which a recording began.
#[derive(Debug, Clone, Copy)]
pub struct TapePosition(u64);

impl Remote {
    /// The engine plays `program` from its next block on.
    pub fn hand_over(&self, program: Arc<Program>) {
        while self.shared.retired.pop().is_some() {}
        self.shared.next.store(Some(program));
    }

    /// Says that the musician is moving the host's parameter to `value`. That takes the control back from
    /// a scene, a CC or the path, even if the parameter is there already, and unlike automation it lasts.
    pub fn touch(&self, control: Control, value: f32) {
        // Letting go of a button does nothing, and must not overwrite a press that is still waiting.
        if matches!(control, Control::Tap | Control::One) && value == 0.0 {
            return;
        }
        self.shared.touched_values[control as usize].store(value, Relaxed);
        self.shared.touched.fetch_or(bit(control), Release);
    }

    /// Says that the musician has given the preset a progression, which takes the chords back from a scene.
    pub fn touch_chords(&self) {
        self.shared.touched_chords.store(true, Release);
    }

    /// What the song starts from, for the project to save.
    pub fn memory(&self) -> Memory {
        self.ends().newest().memory
    }

    /// Hands over a project's memory, with the host's values as that project has them.
    pub fn restore(&self, memory: Memory, host: Controls) {
        self.shared.touched.store(0, Relaxed);
        self.shared.touched_chords.store(false, Relaxed);
        self.send_memory(|handover| Handover { memory, host: Some(host), ..handover });
    }

    /// Gives Freeze, the locks and the parts what a preset held, for when they are on.
    pub fn hold(&self, holds: Holds) {
        self.send_memory(|handover| Handover { memory: Memory { holds, ..handover.memory }, ..handover });
    }

    fn send_memory(&self, change: impl FnOnce(Handover) -> Handover) {
        let mut ends = self.ends();
        let newest = ends.newest();
        let handover = Handover { serial: newest.serial + 1, ..change(newest) };
        ends.last_restored = handover;
        ends.restored.write(handover);
    }

    fn ends(&self) -> MutexGuard<'_, Ends> {
        self.ends.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays a node of the motif map while the transport is stopped.
    pub fn audition(&self, node: Option<usize>) {
        self.shared.audition.store(node.map_or(0, |node| node.saturating_add(1)));
    }

    /// While this is on, the input arrives through [`Self::overheard`].
    pub fn overhear(&self, on: bool) {
        self.shared.overheard.get_or_init(|| Outbox(ArrayQueue::new(OVERHEARD_STRETCHES)));
        self.shared.overhears.store(on, Relaxed);
    }

    pub fn overheard(&self) -> impl Iterator<Item = Overheard> {
        self.shared.overheard.get().into_iter().flat_map(Outbox::drain)
    }

    /// The hits since the last call; after a long pause, old ones.
    pub fn flashes(&self) -> impl Iterator<Item = Flash> {
        self.shared.flashes.drain()
    }

    /// The newest status; none until the host first processes.
    pub fn status(&self) -> Option<Status> {
        let mut status = (*self.ends().status.read())?;
        // A host that has stopped processing leaves the editor's moves waiting.
        let waiting = self.shared.requests_with(self.shared.touched.load(Acquire));
        waiting.touches().for_each(|(control, value)| status.overrides.touch(control, value, false));
        status.overrides.off_scene_chords |= waiting.touched_chords;
        Some(status)
    }

    /// The last `bars` bars in which anything was sent, in whole loops. While the engine is `playing`, the bar that it
    /// is in is left out.
    pub fn capture(&self, bars: usize, playing: bool) -> Option<Take> {
        capture::last_bars(&self.shared.tape, bars, playing)
    }

    /// Adds the bars and tempos that are new since the last call.
    pub fn read_grid(&self, grid: &mut Grid) {
        grid.read(&self.shared.tape);
    }

    /// Until [`Self::stop_recording`], the MIDI input's one job is to be recorded.
    pub fn start_recording(&self) -> TapePosition {
        let recording = TapePosition(self.shared.tape.written());
        self.shared.recording.store(true, Relaxed);
        recording
    }

    pub fn stop_recording(&self) {
        self.shared.recording.store(false, Relaxed);
    }

    /// What was played so far, in whole bars.
    pub fn recorded(&self, start: TapePosition) -> Option<Take> {
        capture::played_since(&self.shared.tape, start.0)
    }
}
