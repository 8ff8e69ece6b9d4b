//! Ctrl-C and requests to terminate, which must leave no drafts behind.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::files;

/// A handler may only set a flag, and on Windows nothing can wait for one.
const POLL: Duration = Duration::from_millis(20);

/// The process still ends by the signal, so that a shell's loop stops too.
pub(super) fn discard_drafts_on_signals() -> io::Result<()> {
    let received = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, received.clone(), signal as usize)?;
    }
    thread::Builder::new().spawn(move || {
        while received.load(Ordering::Relaxed) == 0 {
            thread::sleep(POLL);
        }
        files::discard_drafts(|| {
            _ = low_level::emulate_default_handler(received.load(Ordering::Relaxed) as i32)
        });
    })?;
    Ok(())
}
