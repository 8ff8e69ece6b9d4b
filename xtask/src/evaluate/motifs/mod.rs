//! How clips are read, and how musical the nodes between them are, judged from their notes alone.

mod bands;
pub(super) mod draws;
mod following;
mod nodes;
mod reading;

use std::path::Path;

use anyhow::Result;
use tonotope::music::Role;

use super::band_songs::{Half, Songs};
use draws::{Figures, print};

pub fn run(data: &Path) -> Result<()> {
    reading::run(data)?;
    for half in Half::BOTH {
        let songs = Songs::read(data, half)?;
        for role in Role::ALL {
            let maps = draws::maps(&songs, role)?;
            let figures: Vec<Figures> = maps
                .iter()
                .map(|map| [nodes::figures(map, role), following::figures(map, role)].concat())
                .collect();
            print(&format!("{role}, {half}"), &figures);
        }
        bands::run(&songs, half)?;
    }
    Ok(())
}
