//! The factory presets, made from motifs written here and sounds rendered here.

mod sounds;

pub fn run() -> anyhow::Result<()> {
    sounds::write()?;

    Ok(())
}
