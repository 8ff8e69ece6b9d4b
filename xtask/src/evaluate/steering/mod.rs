//! How the player moves the puck: by Match and by Follow.

mod follow;
mod matching;

use std::path::Path;

pub fn run(data: &Path) -> anyhow::Result<()> {
    matching::run(data)?;
    follow::run(data)
}
