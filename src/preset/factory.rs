//! The presets that are built in. `cargo xtask presets` makes their files.

use std::sync::LazyLock;

use super::Preset;
use crate::controls::Settings;

pub struct Factory {
    /// The stem of its file in `presets`, and what `--preset` takes.
    pub id: &'static str,
    pub name: &'static str,
    bytes: &'static [u8],
}

macro_rules! factory {
    ($($id:literal $name:literal,)*) => {
        &[$(Factory { id: $id, name: $name, bytes: include_bytes!(concat!("../../presets/", $id, ".tonotope")) }),*]
    };
}

/// Presets that hold a motif map; the default preset plays the first.
pub static MOTIFS: &[Factory] = factory! {
    "house-band" "House band",
    "techno-band" "Techno band",
    "funk-band" "Funk band",
    "hip-hop-band" "Hip-hop band",
    "rock-band" "Rock band",
    "ballad-band" "Ballad band in 6/8",
    "arpeggios" "Trance arpeggios",
    "house-bass" "House bass",
    "techno-bass" "Techno bass",
    "funk" "Funk bass",
    "minimal" "Minimal",
    "lead" "Lyrical lead",
    "chords" "Chords",
    "club-drums" "Club drums",
    "breakbeats" "Breakbeats",
};

/// Presets that hold a sound map; the default preset listens with the first.
pub static SOUNDS: &[Factory] = factory! {
    "drums" "Drums and percussion",
    "timbre" "Timbre",
    "beatbox" "Beatbox",
};

impl Factory {
    pub fn preset(&self) -> Preset {
        Preset::from_bytes(self.bytes).expect("the tests open every factory preset")
    }
}

/// The factory preset with this ID or name, in any letter case.
pub fn find(name: &str) -> Option<&'static Factory> {
    let named =
        |factory: &&Factory| [factory.id, factory.name].iter().any(|own| own.eq_ignore_ascii_case(name));
    MOTIFS.iter().chain(SOUNDS).find(named)
}

/// What a new instance plays. Its maps are read once, and shared by all instances.
pub fn default_preset() -> Preset {
    static DEFAULT: LazyLock<Preset> = LazyLock::new(|| {
        let halves = SOUNDS.iter().take(1).chain(MOTIFS.iter().take(1)).map(Factory::preset);
        // A new instance starts on the controls' own defaults, as hosts expect.
        Preset { settings: Settings::new(), ..halves.fold(Preset::default(), Preset::combined_with) }
    });
    DEFAULT.clone()
}
