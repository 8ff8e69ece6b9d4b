//! What goes into and out of the engine in one block.

use crate::music::Message;

/// A message that comes in at a sample of the block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Received {
    pub offset: usize,
    pub message: Message,
}

/// A message that goes out at a sample of the block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sent {
    pub offset: usize,
    /// Where it belongs: between two samples for a motif's note, and on the onset for a hit.
    pub beat: f64,
    pub message: Message,
}
