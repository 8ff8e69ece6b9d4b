//! One file a command: its arguments, its work and its report. Main thread; imports what `cli` may.

pub(super) mod check;
pub(super) mod cluster;
pub(super) mod features;
pub(super) mod harmony;
pub(super) mod label;
pub(super) mod morph;
pub(super) mod play;
pub(super) mod show;
pub(super) mod similar;
pub(super) mod som;
pub(super) mod space;
pub(super) mod train_motifs;
pub(super) mod train_sounds;
