//! A song from the command line and a performance through the built CLAP, left as files to hear and see.

use std::fs;

use tonotope::controls::{Control, PartState, PathMode};
use tonotope::files::audio::{Audio, write_wav};
use tonotope::music::take_of;
use tonotope::preset::factory;
use xtask::bundle::{Bundle, bundled};
use xtask::host::{Clap, Host, Setup, drummer};
use xtask::{target, tonotope};

const BARS: u32 = 16;
const BPM: f64 = 120.0;
/// The factory bands, each at the tempo that it was written for.
const BANDS: [(&str, u32); 6] = [
    ("house-band", 124),
    ("techno-band", 132),
    ("funk-band", 102),
    ("hip-hop-band", 90),
    ("rock-band", 132),
    ("ballad-band", 84),
];

/// Render the default band's song, and play a performance through the built plugin, into target/demo
#[derive(clap::Args)]
pub struct Demo {
    /// Also render every factory band's chain and every factory preset's path to a WAV
    #[arg(long)]
    tours: bool,
}

impl Demo {
    pub fn run(self) -> anyhow::Result<()> {
        Bundle::release(false).run()?;
        let folder = target().join("demo");
        fs::create_dir_all(&folder)?;

        let song = folder.join("song.wav");
        tonotope("play --set chain=on", &[("-o", &song.with_extension("mid")), ("--wav", &song)])?;

        let drums = drummer(BARS, BPM, &folder.join("drummer.wav"))?;
        let mut plugin = Clap::load(&bundled("clap"), Setup::effect(drums.sample_rate))?;
        let settings = [
            (Control::Path, PathMode::Loop.into()),
            (Control::Follow, 0.5),
            (Control::Preview, 1.0),
            (Control::Drums, PartState::Mute.into()),
            (Control::Send, 0.0),
        ];
        let output = plugin.perform(&drums, BPM, 256, &settings)?;
        let beat_of = |sample: usize| sample as f64 / f64::from(drums.sample_rate) * BPM / 60.0;
        let timed = output.midi.iter().map(|&(sample, message)| (beat_of(sample), message));
        let mut take = take_of(timed, beat_of(output.audio.len()));
        take.tempos.push((0.0, BPM));
        take.save(&folder.join("take.mid"))?;
        // Room for the drums and the synth to peak together.
        let samples = output.audio.iter().map(|sample| sample * 0.7).collect();
        write_wav(&folder.join("take.wav"), &Audio { samples, ..drums })?;

        let preset = folder.join("default.tonotope");
        factory::default_preset().save(&preset)?;
        tonotope("show", &[("", &preset), ("-o", &folder.join("maps.svg"))])?;

        for (id, bpm) in BANDS.iter().filter(|_| self.tours) {
            let song = folder.join(format!("song-{id}.wav"));
            let words = format!("play --preset {id} --bpm {bpm} --set chain=on");
            tonotope(&words, &[("-o", &song.with_extension("mid")), ("--wav", &song)])?;
        }
        for preset in factory::MOTIFS.iter().filter(|_| self.tours) {
            let (id, bars) = (preset.id, preset.preset().controls()[Control::PathBars]);
            let tour = folder.join(format!("tour-{id}.wav"));
            let words = format!("play --preset {id} --bars {bars} --set path=loop");
            tonotope(&words, &[("-o", &tour.with_extension("mid")), ("--wav", &tour)])?;
        }
        println!(
            "\nThe plugin played {} notes. See song.wav, song.mid, take.wav, take.mid and maps.svg in {}",
            take.notes.len(),
            folder.display()
        );
        Ok(())
    }
}
