//! How finely a track is measured, in time and in pitch.

pub const SAMPLE_RATE: u32 = 22_050;
/// 46 ms parts the low harmonics of a chord; 43 frames a second follow modulation up to 21 Hz.
pub const FRAME: usize = 1024;
pub const HOP: usize = 512;
pub const FRAME_RATE_HZ: f32 = SAMPLE_RATE as f32 / HOP as f32;
/// Bands about two critical bands wide, for what changes over time.
pub const BANDS: usize = 10;

/// The frames in a beat.
pub fn beat_frames(bpm: f32) -> f32 {
    60.0 * FRAME_RATE_HZ / bpm
}
