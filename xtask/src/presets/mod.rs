//! The factory presets, made from motifs written here and sounds rendered here.

mod motifs;
mod notation;
mod sounds;

/// Regenerate the factory presets
#[derive(clap::Args)]
pub struct Presets {
    /// Only this half [default: both]
    half: Option<Half>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Half {
    Motifs,
    Sounds,
}

impl Presets {
    pub fn run(self) -> anyhow::Result<()> {
        if self.half != Some(Half::Sounds) {
            motifs::write()?;
        }
        if self.half != Some(Half::Motifs) {
            sounds::write()?;
        }
        Ok(())
    }
}
