//! What the editor knows of the standalone's audio and MIDI devices.

/// One thing to choose, such as the MIDI output.
pub struct DeviceRow {
    pub name: &'static str,
    pub entries: Vec<String>,
    pub chosen: usize,
    /// Why what is chosen does not work.
    pub problem: Option<String>,
}

pub trait Devices {
    fn has_problem(&self) -> bool;
    /// Whether anything is connected to the audio input.
    fn has_input(&self) -> bool;
    /// A sentence or two on what is playing.
    fn summary(&self) -> String;
    /// Gives `show` each row, and takes the entry that it returns.
    fn choose(&self, show: &mut dyn FnMut(&DeviceRow) -> Option<usize>);
}
