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
mod synth;
mod teaching;

use tonotope::som::Progress;
use tonotope::sounds::{Draft, Example, Heard, Listen, Listener, Listening, SoundMap, train};

use synth::{Drum, RATE, take};

const KIT: [Drum; 4] = [Drum::Kick, Drum::Snare, Drum::Hat, Drum::Tom];

/// Every event but the examples, with the sample at which it went out.
fn events(
    samples: &[f32],
    rate: f32,
    block: usize,
    map: Option<&SoundMap>,
    listening: Listening,
) -> Vec<(usize, Heard<'static>)> {
    let (mut listener, mut events) = (Listener::new(rate), Vec::new());
    for (index, samples) in samples.chunks(block).enumerate() {
        listener.hear(samples, map, &listening, |offset, heard| {
            let heard = match heard {
                Heard::Hit { sound, confidence, velocity, node, place, samples_since_onset } => {
                    Heard::Hit { sound, confidence, velocity, node, place, samples_since_onset }
                }
                Heard::Flow { sound, confidence, velocity, node, place } => {
                    Heard::Flow { sound, confidence, velocity, node, place }
                }
                Heard::Character { brightness, busyness, loudness, level_db, threshold_db } => {
                    Heard::Character { brightness, busyness, loudness, level_db, threshold_db }
                }
                Heard::Silence => Heard::Silence,
                Heard::Example(_) => return,
            };
            events.push((index * block + offset, heard));
        });
    }
    events
}

/// What live teaching gathers.
fn examples(samples: &[f32], listen: Listen) -> Vec<Example> {
    let (listening, mut examples) =
        (Listening { teaching: Some(listen), ..Listening::default() }, Vec::new());
    Listener::new(RATE).hear(samples, None, &listening, |_, heard| {
        if let Heard::Example(example) = heard {
            examples.push(*example);
        }
    });
    examples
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
        Heard::Hit { sound, .. } => Some(sound.map_or("?", |sound: usize| map.sounds()[sound].name.as_str())),
        _ => None,
    };
    events(samples, rate, 512, Some(map), listening).into_iter().filter_map(name).collect()
}
