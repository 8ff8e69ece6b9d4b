//! What goes into and out of the engine in one block.

use super::Transport;
use crate::controls::Controls;
use crate::music::{Message, Role};

/// One block of input.
pub struct Block<'a> {
    /// Mono.
    pub audio: &'a [f32],
    pub transport: Transport,
    pub controls: &'a Controls,
    /// In order of time.
    pub midi: &'a [Received],
}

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
    /// Labels and their CCs belong to none.
    pub part: Option<Role>,
    pub message: Message,
}

/// One sample of the preview, left and right.
pub type Frame = [f32; 2];
