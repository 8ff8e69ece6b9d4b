//! Beatboxers: each one's freestyle, on a map of their own takes and on a map of other people's.

use std::path::{Path, PathBuf};

use tonotope::files::{self, audio};
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Listen, Response, SoundMap, train};

use super::marks::{Count, MAIN_DRUMS, halves};
use super::print;
use super::takes::{Take, triggers};
use crate::presets::beatbox;
use crate::soundfont::examples_of;

/// The marks are up to 90 ms early.
const TOLERANCE_S: f64 = 0.1;
/// The folders before this name are the half that the constants were chosen on.
const FIRST_HELD_OUT: &str = "LN";

pub fn run(data: &Path) -> anyhow::Result<()> {
    let (tuned, other): (Vec<PathBuf>, _) =
        beatbox::people(data)?.into_iter().partition(|person| files::stem(person).as_str() < FIRST_HELD_OUT);
    let [mut own, mut strangers] = [[[Count::default(); 2]; 3]; 2];
    for (half, (people, others)) in [(&tuned, &other), (&other, &tuned)].into_iter().enumerate() {
        let theirs = trained(&beatbox::draft(others)?)?;
        for person in people {
            let freestyle = Take::read(&person.join("freestyle.flac"))?;
            let add = |counts: &mut [[Count; 2]; 3], map: &SoundMap| {
                for (count, response) in counts.iter_mut().zip(Response::ALL) {
                    let notes = triggers(&freestyle.audio, Some(map), response);
                    count[half].add(&freestyle.played, &notes, MAIN_DRUMS, 0.0..f64::MAX, TOLERANCE_S);
                }
            };
            add(&mut strangers, &theirs);
            taught(person)?.inspect(|map| add(&mut own, map));
        }
    }
    print("Beatboxers: F", ["tuned", "held out", "both"]);
    for (what, counts) in [("taught", own), ("taught as the factory map is, from the other half", strangers)]
    {
        for (counts, response) in counts.into_iter().zip(Response::ALL) {
            print(&format!("  {what}, {} ms", response.milliseconds()), halves(counts));
        }
        print(
            "    notes a sound",
            counts[2].map(|count| format!("{:.2}", count.sent as f64 / count.marked as f64)),
        );
    }
    Ok(())
}

/// `None` unless there is a take of each sound.
fn taught(person: &Path) -> anyhow::Result<Option<SoundMap>> {
    let mut draft = Draft::new(Listen::Hits);
    for name in MAIN_DRUMS {
        let take = person.join(name).with_extension("flac");
        if !take.exists() {
            return Ok(None);
        }
        draft.teach(Some(name), &examples_of(&audio::read(&take)?, Listen::Hits));
    }
    trained(&draft).map(Some)
}

fn trained(draft: &Draft) -> anyhow::Result<SoundMap> {
    Ok(train(draft, None, 0, &Progress::default())?)
}
