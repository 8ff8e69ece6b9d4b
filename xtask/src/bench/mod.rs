//! Speed and memory, one file an area.

mod beat;
mod descriptors;
mod engine;
mod library;
mod motifs;
mod plugin;
mod som;
mod sounds;
mod space;

use cpu_time::ProcessTime;

/// Measure speed and memory, on one thread
#[derive(clap::Args)]
pub struct Bench {
    /// Only these areas [default: all]
    areas: Vec<Area>,
    /// A table for `som` or `library`; a recording for `descriptors`, `beat` or `engine`; a folder for `library` or `motifs` [default: made up]
    #[arg(long, value_name = "FILE")]
    input: Option<std::path::PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Area {
    Som,
    Descriptors,
    Sounds,
    Motifs,
    Space,
    Library,
    Beat,
    Engine,
    Plugin,
    Editor,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
        let all = <Area as clap::ValueEnum>::value_variants();
        for area in if self.areas.is_empty() { all } else { &self.areas } {
            match area {
                Area::Som => som::run(self.input.as_deref())?,
                Area::Descriptors => descriptors::run(self.input.as_deref())?,
                Area::Sounds => sounds::run()?,
                Area::Motifs => motifs::run(self.input.as_deref())?,
                Area::Space => space::run()?,
                Area::Library => library::run(self.input.as_deref())?,
                Area::Beat => beat::run(self.input.as_deref())?,
                Area::Engine => engine::run(self.input.as_deref())?,
                Area::Plugin => plugin::run()?,
                Area::Editor => xtask::run(&mut xtask::cargo("run --release --example editor_speed"))?,
            }
        }
        Ok(())
    }
}

/// The least CPU time, in seconds, that `work` took in `repeats` runs.
fn best_seconds<T>(repeats: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = ProcessTime::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..repeats).map(time).fold(f64::INFINITY, f64::min)
}

fn print(work: &str, figure: f64, unit: &str) {
    println!("{work:<64} {figure:>10.3} {unit}");
}
