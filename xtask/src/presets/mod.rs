//! The factory presets, made from motifs written here and sounds rendered here.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
