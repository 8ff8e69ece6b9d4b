//! Threads that must wake on time.

/// Where the system refuses, the thread only keeps worse time under load.
pub fn raise(period_frames: u32, sample_rate: u32) {
    _ = audio_thread_priority::promote_current_thread_to_real_time(period_frames, sample_rate);
}
