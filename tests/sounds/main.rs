//! Listening, teaching and their commands, on drums and tones that are synthesised here.

#[path = "../common/allocations.rs"]
mod allocations;
#[path = "../common/command.rs"]
mod command;
mod commands;
mod flow;
mod hits;
#[path = "../common/saved.rs"]
mod json;
mod stage;
mod synth;
mod teaching;

use tonotope::som::Progress;
use tonotope::sounds::{Draft, Example, ExampleFinder, Heard, Listen, Listener, Listening, SoundMap, train};

use synth::{Drum, RATE, take};

const KIT: [Drum; 4] = [Drum::Kick, Drum::Snare, Drum::Hat, Drum::Tom];

/// Every event, with the sample at which it went out.
fn events(
    samples: &[f32],
    rate: f32,
    block: usize,
    map: Option<&SoundMap>,
    listening: Listening,
) -> Vec<(usize, Heard)> {
    let (mut listener, mut events) = (Listener::new(rate), Vec::new());
    for (index, samples) in samples.chunks(block).enumerate() {
        listener.hear(samples, map, &listening, |offset, heard| {
            events.push((index * block + offset, heard));
        });
    }
    events
}

/// What a lesson gathers.
fn examples(samples: &[f32], listen: Listen) -> Vec<Example> {
    finder(samples, listen).examples(true)
}

fn finder(samples: &[f32], listen: Listen) -> ExampleFinder {
    let mut finder = ExampleFinder::new(listen, RATE, ExampleFinder::ENOUGH);
    finder.hear(samples, &Listening::default());
    finder.finish();
    finder
}

/// Twenty hits over 15 dB.
fn lesson(drum: Drum) -> Vec<f32> {
    take((0..20).map(|hit| (drum, -3.75 * (hit % 5) as f32)), 0.4, RATE)
}

fn draft_of(drums: &[Drum]) -> Draft {
    let mut draft = Draft::new(Listen::Hits);
    drums.iter().for_each(|&drum| draft.teach(Some(drum.name()), &examples(&lesson(drum), Listen::Hits)));
    draft
}

fn trained(draft: &Draft) -> SoundMap {
    train(draft, None, 0, &Progress::default()).unwrap()
}

fn kit() -> &'static SoundMap {
    static MAP: std::sync::LazyLock<SoundMap> = std::sync::LazyLock::new(|| trained(&draft_of(&KIT)));
    &MAP
}

/// Each hit's name, or "?".
fn names<'a>(samples: &[f32], rate: f32, map: &'a SoundMap, listening: Listening) -> Vec<&'a str> {
    let name = |(_, heard)| match heard {
        Heard::Hit { label, .. } => {
            Some(label.sound.map_or("?", |sound: usize| map.sounds()[sound].name.as_str()))
        }
        _ => None,
    };
    events(samples, rate, 512, Some(map), listening).into_iter().filter_map(name).collect()
}
