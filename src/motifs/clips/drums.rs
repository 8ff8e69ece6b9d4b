//! Telling drums from pitched parts, since DAWs export drum clips on channel 1 like any other.

use crate::motifs::Kind;
use crate::music::{CYMBALS, HATS, KICKS, SNARES};
use crate::music::{Track, nearest_step};

const CLOSED_HAT: u8 = 42;

const DRUM_WORDS: &[&str] = &[
    "drum",
    "drums",
    "drumkit",
    "drumloop",
    "kit",
    "perc",
    "percussion",
    "kick",
    "snare",
    "hat",
    "hats",
    "hihat",
    "hihats",
    "clap",
    "toms",
    "cymbals",
];
/// These outrank the drum words, as in "drum and bass lead" or "steel drums".
const PITCHED_WORDS: &[&str] = &[
    "bass", "bassline", "lead", "melody", "chord", "chords", "pad", "keys", "piano", "arp", "guitar", "steel",
];

/// Goes by the channel, then the track's name, and then by the notes and the file's name.
pub(crate) fn kind_of(part: &Track, file_name: &str) -> Kind {
    let low = |most: u8| part.notes.iter().all(|note| note.pitch <= most);
    // A file's name may be a song's title, so it counts only for notes in a drum rack's range.
    let named = named_kind(&part.name).or(named_kind(file_name).filter(|_| low(59)));
    if part.drums || named == Some(Kind::Drums) || plays_like_a_kit(part) {
        Kind::Drums
    } else {
        Kind::Pitched
    }
}

fn named_kind(name: &str) -> Option<Kind> {
    let name = name.to_lowercase().replace("bass drum", "kick");
    let has = |words: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word));
    if has(PITCHED_WORDS) { Some(Kind::Pitched) } else { has(DRUM_WORDS).then_some(Kind::Drums) }
}

/// Short notes on General MIDI's main drums, in a way that a bass line in that octave is not.
fn plays_like_a_kit(part: &Track) -> bool {
    let steps = |drums: &[u8]| -> Vec<usize> {
        let notes = part.notes.iter().filter(|note| drums.contains(&note.pitch));
        notes.map(|note| nearest_step(note.beat)).collect()
    };
    let share = |count: usize| count as f32 / part.notes.len() as f32;
    let (kicks, snares, metal) = (steps(KICKS), steps(SNARES), steps(&[HATS, CYMBALS].concat()));
    let short = part.notes.iter().filter(|note| note.length <= 0.5).count();
    // A bass line does not dwell on the tritone above C.
    let ticking = share(steps(&[CLOSED_HAT]).len()) >= 0.25;
    // Limbs meet on some steps and not on others; a line never does, and a chord always.
    let layered = |a: &[usize], b: &[usize]| {
        let together = a.iter().filter(|step| b.binary_search(step).is_ok()).count();
        together > 0 && 4 * together <= 3 * a.len().max(b.len())
    };
    !kicks.is_empty()
        && share(kicks.len() + snares.len() + metal.len()) >= 0.75
        && share(short) >= 0.75
        && (ticking || layered(&kicks, &metal) || layered(&snares, &metal) || layered(&kicks, &snares))
}
