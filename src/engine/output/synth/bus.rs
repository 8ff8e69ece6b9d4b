//! What the voices and drums add their sound to, a chunk at a time.

pub const CHUNK_FRAMES: usize = 64;

pub type Chunk = [f32; CHUNK_FRAMES];
/// Left, right, and what goes to the room.
pub type Buses = [Chunk; 3];
/// One for each bus.
pub type Gains = [f32; 3];

/// The gains of a sound that lies at `pan`, from -1 to 1. It is as loud anywhere.
pub fn placed(pan: f32, room: f32) -> Gains {
    [(1.0 - pan).sqrt(), (1.0 + pan).sqrt(), room]
}

pub fn add(buses: &mut Buses, mono: &[f32], gains: Gains) {
    for (bus, gain) in buses.iter_mut().zip(gains) {
        bus.iter_mut().zip(mono).for_each(|(sum, sample)| *sum += gain * sample);
    }
}
