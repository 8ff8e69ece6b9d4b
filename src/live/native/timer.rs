//! A callback with no device, which leads while there is neither an input nor an output.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::{Runner, priority};
use crate::live::Processor;
use crate::live::seat::Seat;

const FRAMES: usize = 256;
/// After a longer gap, as when the computer has slept, the band does not race to catch up.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// Its thread ends once it is dropped.
pub struct Timer {
    pub seat: Seat<Runner>,
    _alive: Arc<()>,
}

impl Timer {
    pub fn start() -> Self {
        let timer = Self { seat: Seat::default(), _alive: Arc::default() };
        let (seat, alive) = (timer.seat.clone(), Arc::downgrade(&timer._alive));
        thread::spawn(move || {
            priority::raise(FRAMES as u32, Processor::SAMPLE_RATE);
            let mut next = Instant::now();
            while alive.strong_count() > 0 {
                let sample_rate = seat.run(|runner| {
                    runner.cycle(FRAMES, |_| [0.0; 2], |_, _| {});
                    runner.processor.sample_rate()
                });
                next = if next.elapsed() > LONGEST_GAP { Instant::now() } else { next };
                next += Duration::from_secs_f64(
                    FRAMES as f64 / f64::from(sample_rate.unwrap_or(Processor::SAMPLE_RATE)),
                );
                thread::sleep(next.saturating_duration_since(Instant::now()));
            }
        });
        timer
    }
}
