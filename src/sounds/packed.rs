//! Numbers kept in little room.

/// Values as one byte each, between their least and their greatest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Packed<const N: usize> {
    pub range: [f32; 2],
    pub steps: [u8; N],
}

impl<const N: usize> Packed<N> {
    pub fn new(values: [f32; N]) -> Self {
        let low = values.iter().fold(f32::MAX, |low, &value| low.min(value)).floor();
        let high = values.iter().fold(low + 1.0, |high, &value| high.max(value)).ceil();
        Self {
            range: [low, high],
            steps: values.map(|value| (255.0 * (value - low) / (high - low)).round() as u8),
        }
    }

    pub fn unpack(&self) -> [f32; N] {
        let [low, high] = self.range;
        self.steps.map(|step| low + (high - low) * f32::from(step) / 255.0)
    }
}
