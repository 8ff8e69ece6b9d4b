//! The thread that sends each MIDI message at its time, since the systems' ports take no time with one.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rtrb::{Producer, RingBuffer};

use super::priority;
use crate::live::Processor;
use crate::live::midi_bytes::Bytes;

/// Many times what a band sends in the longest period.
const CAPACITY: usize = 4096;
/// A clock that has gone wrong holds no message back for longer, and a port that hangs no flush.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// The audio thread's end. The thread ends soon after it is dropped.
pub struct Sender {
    queue: Producer<(Instant, Bytes)>,
    thread: Thread,
    unsent: Arc<AtomicUsize>,
}

impl Sender {
    pub fn start(mut port: impl FnMut(Bytes) + Send + 'static) -> Self {
        let ((queue, mut waiting), unsent) =
            (RingBuffer::<(Instant, Bytes)>::new(CAPACITY), Arc::<AtomicUsize>::default());
        let count = unsent.clone();
        let thread = thread::spawn(move || {
            priority::raise(64, Processor::SAMPLE_RATE);
            while !waiting.is_abandoned() {
                while let Ok((due, bytes)) = waiting.pop() {
                    thread::sleep(due.saturating_duration_since(Instant::now()).min(LONGEST_WAIT));
                    port(bytes);
                    count.fetch_sub(1, SeqCst);
                }
                thread::park_timeout(LONGEST_WAIT);
            }
        });
        Self { queue, thread: thread.thread().clone(), unsent }
    }

    /// Never waits. Says whether there was room.
    pub fn send(&mut self, due: Instant, bytes: Bytes) -> bool {
        if self.queue.is_full() {
            return false;
        }
        self.unsent.fetch_add(1, SeqCst);
        _ = self.queue.push((due, bytes));
        self.thread.unpark();
        true
    }

    /// Waits until all has gone out, so not for the audio thread.
    pub fn flush(&self) {
        let start = Instant::now();
        while self.unsent.load(SeqCst) > 0 && start.elapsed() < 2 * LONGEST_WAIT {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
