//! What the sequential network knows before it meets any of the musician's songs.

use crate::tonal::Triad;

/// Written on C or A; the network hears intervals only. Lower case is minor.
const COMMON: &[&str] = &[
    // Cadences, hymns and folk songs
    "C F G C F G C",
    "F G C a d G C",
    "C G C F C G C",
    "C F C G C F G C",
    "C d G C a d G C",
    "d G C F d G C",
    "C G a e F C F G C",
    "C e F G C a D G C",
    "C F f C G C",
    // Pop and rock
    "C G a F C G a F C",
    "C G a F C G F C",
    "F C G a F C G a F",
    "C a F G C a F G C",
    "a F C G a F C G a",
    "F G e a F G C",
    "C A# F C A# F C",
    // The blues
    "C F C G F C G C F C",
    // Falling fifths
    "C e a d G C a d G C",
    "C E A D G C",
    "C A d G C E a d G C",
    // Minor keys
    "a d E a d E a",
    "a G F E a G F E a",
    "a d G C F d E a",
    "a F G a d F G a",
    "a G C E a F E a",
    "a d a e a G a",
];

pub(crate) fn common() -> Vec<Vec<Triad>> {
    let chord = |name: &str| {
        let root = (0..).zip(crate::tonal::TONE_NAMES).find(|(_, tone)| tone.eq_ignore_ascii_case(name));
        Triad { root: root.expect("a tone's name").0, minor: name.starts_with(char::is_lowercase) }
    };
    COMMON.iter().map(|progression| progression.split(' ').map(chord).collect()).collect()
}
