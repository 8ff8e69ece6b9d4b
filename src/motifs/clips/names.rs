//! What the name of a track, file or folder says of its music.

use std::ops::RangeInclusive;

use crate::music::Role;
use crate::tonal::Key;

/// Phrases whose words mean something else apart.
const PHRASES: [(&str, &str); 13] = [
    (" bass drum ", " kick "),
    (" steel drum ", " keys "),
    (" steel drums ", " keys "),
    (" drum pad ", " drum "),
    (" drum and bass ", " "),
    (" drum n bass ", " "),
    (" drum bass ", " "),
    (" future bass ", " "),
    (" bass house ", " "),
    (" bass clef ", " "),
    (" treble clef ", " "),
    (" left hand ", " lh "),
    (" right hand ", " rh "),
];
/// The first role with a word in the name has it. A plural counts too.
const ROLE_WORDS: [(Role, &str); 4] = [
    (Role::Bass, "bass basse bassline subbass contrabass reese"),
    (Role::Lead, "lead melody melodie melo topline vocal vox hook"),
    (Role::Chords, "chord pad stab progression comping arp arpeggio"),
    (Role::Drums, "drum drumkit drumloop kit perc percussion kick snare hat hihat clap tom cymbal shaker"),
];
/// These play any pitched role.
const INSTRUMENT_WORDS: &str = "piano keys guitar organ rhodes string synth";
const HAND_WORDS: [&str; 8] = ["lh", "rh", "left", "right", "l", "r", "upper", "lower"];
const TEMPOS_BPM: RangeInclusive<f64> = 60.0..=200.0;

/// The name in lower-case words, also where only a capital parts them, as in `DeepBass02`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::from(" ");
    let mut after_small = false;
    for letter in name.chars() {
        if (!letter.is_alphabetic() || after_small && letter.is_uppercase()) && !spaced.ends_with(' ') {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
        after_small = letter.is_lowercase();
    }
    let spaced = PHRASES.iter().fold(spaced + " ", |text, (phrase, meaning)| text.replace(phrase, meaning));
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn has_any(name: &str, known: &str) -> bool {
    let is_known =
        |word: &String| known.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known));
    words(name).iter().any(is_known)
}

pub(super) fn role(name: &str) -> Option<Role> {
    let role = ROLE_WORDS.iter().find(|(_, known)| has_any(name, known))?.0;
    (role != Role::Drums || !is_instrument(name)).then_some(role)
}

/// Whether it names a pitched instrument.
pub(super) fn is_instrument(name: &str) -> bool {
    has_any(name, INSTRUMENT_WORDS)
}

/// Whether two tracks are named for one instrument: alike, or alike but for the hand.
pub(super) fn are_one_instrument(a: &str, b: &str) -> bool {
    let [(a_hand, a_rest), (b_hand, b_rest)] = [a, b].map(|name| {
        words(name).into_iter().partition::<Vec<_>, _>(|word| HAND_WORDS.contains(&word.as_str()))
    });
    !a.is_empty() && a == b || a_hand != b_hand && a_rest == b_rest
}

/// The keys that a name may mean: one for `Am` or `Eb major`, and both on the tonic for `F#` or `128 F`.
/// A name with several chords in it is a progression, and names no key.
pub(super) fn keys(name: &str) -> Vec<Key> {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric() && !"#♯♭".contains(letter)).collect();
    let mut named = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let next = words.get(index + 1).filter(|next| next.len() > 2);
        let with_mode = next.and_then(|mode| format!("{word} {mode}").parse::<Key>().ok());
        let Some(key) = with_mode.or(word.parse().ok()) else { continue };
        let has_mode = with_mode.is_some() || word.contains(['m', 'M']);
        // A lone letter is more often a variation, as in `Verse B`.
        let is_tonic = word.chars().count() > 1 || bpm(name).is_some();
        named.push(match (has_mode, is_tonic) {
            (true, _) => vec![key],
            (false, true) => vec![key, Key { scale: crate::tonal::Scale::MINOR, ..key }],
            (false, false) => Vec::new(),
        });
    }
    if named.len() == 1 { named.remove(0) } else { Vec::new() }
}

/// The one number in the name that could be a tempo.
pub(super) fn bpm(name: &str) -> Option<f64> {
    let numbers =
        name.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.starts_with('0'));
    let mut tempos = numbers.filter_map(|digits| digits.parse().ok()).filter(|bpm| TEMPOS_BPM.contains(bpm));
    tempos.next().filter(|_| tempos.next().is_none())
}
