//! What a voice or a drum adds its sound to.

/// Left, right, and what goes to the room.
pub type Bus = [f32; 3];

/// The gains of a sound that lies at `pan`, from -1 to 1. It is as loud anywhere.
pub fn placed(pan: f32, room: f32) -> Bus {
    [(1.0 - pan).sqrt(), (1.0 + pan).sqrt(), room]
}
