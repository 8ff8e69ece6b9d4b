//! How the player moves the puck: by Match and by Follow.

mod follow;
mod matching;

use std::path::Path;

pub fn run(data: &Path) -> anyhow::Result<()> {
    if std::env::var("ONLY").as_deref() != Ok("follow") {
        matching::run(data)?;
    }
    if std::env::var("ONLY").as_deref() != Ok("match") {
        follow::run(data)?;
    }
    Ok(())
}
