//! One taught sound, and the note that it sends.

use std::sync::Arc;

use super::Example;

/// Channel 10, where General MIDI keeps its drums.
const DRUM_CHANNEL: u8 = 9;
/// Sounds that are no drum count up from middle C.
const FIRST_FREE_NOTE: u8 = 60;

/// The first row of which a name has a word of every group gives its General MIDI drum.
const DRUMS: &[(&[&str], u8)] = &[
    (&["kick bd kd bassdrum kickdrum"], 36),
    (&["bass", "drum"], 36),
    (&["rim rimshot rimclick sidestick crossstick stick"], 37),
    (&["snare sd sn snaredrum"], 38),
    (&["clap handclap cp"], 39),
    (&["hat hihat hh", "open opened"], 46),
    (&["openhat ohh oh"], 46),
    (&["hat hihat hh", "pedal foot"], 44),
    (&["hat hihat hh closedhat chh ch"], 42),
    (&["tom", "floor low lo"], 41),
    (&["floortom"], 41),
    (&["tom", "high hi"], 50),
    (&["tom tt"], 45),
    (&["ride", "bell"], 53),
    (&["ride"], 51),
    (&["china"], 52),
    (&["splash"], 55),
    (&["crash cymbal cy"], 49),
    (&["tambourine tamb"], 54),
    (&["cowbell"], 56),
    (&["bongo"], 60),
    (&["conga"], 63),
    (&["timbale"], 65),
    (&["agogo"], 67),
    (&["cabasa"], 69),
    (&["shaker maraca"], 70),
    (&["guiro"], 73),
    (&["clave"], 75),
    (&["woodblock block"], 76),
    (&["triangle"], 81),
];

/// Cheap to clone.
#[derive(Debug, Clone, PartialEq)]
pub struct Sound {
    pub name: String,
    pub note: u8,
    /// Counted from 0.
    pub channel: u8,
    /// It is recognised, and sends nothing.
    pub ignore: bool,
    /// Where it must lie, each axis from 0 to 1. Holds only if every sound of the map has a place.
    pub place: Option<[f32; 3]>,
    pub examples: Arc<Vec<Example>>,
}

impl Sound {
    /// An untaught sound on the General MIDI drum that its name suggests, or else on a note that none
    /// of the `others` sends. Once the notes run out, it goes on to channel 2.
    ///
    /// A name with the word "ignore" in it makes an Ignore sound.
    pub fn named(name: &str, others: &[Self]) -> Self {
        let lower_case = name.to_lowercase();
        let words = || lower_case.split(|letter: char| !letter.is_alphabetic());
        let has_one_of = |group: &str| {
            let mut known = group.split(' ');
            known.any(|known| words().any(|word| word == known || word.strip_suffix('s') == Some(known)))
        };
        let drum = DRUMS.iter().find(|(groups, _)| groups.iter().all(|group| has_one_of(group)));
        let (first, channel) = drum.map_or((FIRST_FREE_NOTE, 0), |&(_, note)| (note, DRUM_CHANNEL));
        let free = |note: &u8| others.iter().all(|other| other.ignore || other.note != *note);
        // General MIDI has a second kick and snare, and six toms.
        let stand_ins: &[u8] = match first {
            36 => &[35],
            38 => &[40],
            41 | 45 | 50 => &[47, 48, 43, 45, 50, 41],
            49 => &[57],
            51 => &[59],
            _ => &[],
        };
        let spare = |from: u8| (from..128).chain((0..FIRST_FREE_NOTE).rev());
        let mut notes =
            [first].into_iter().chain(stand_ins.iter().copied()).chain(spare(FIRST_FREE_NOTE.max(first)));
        let further_channels = (1..16).filter(|&channel| channel != DRUM_CHANNEL);
        let further =
            further_channels.flat_map(|channel| spare(FIRST_FREE_NOTE).map(move |note| (note, channel)));
        let is_unsent = |key: &(u8, u8)| others.iter().all(|other| other.ignore || other.key() != *key);
        let (note, channel) = (notes.find(free).map(|note| (note, channel)))
            .or_else(|| [(first, channel)].into_iter().chain(further).find(is_unsent))
            .unwrap_or((first, channel));
        let ignore = has_one_of("ignore ignored");
        Self { name: name.to_owned(), note, channel, ignore, place: None, examples: Arc::default() }
    }

    /// Its note and channel.
    pub(super) fn key(&self) -> (u8, u8) {
        (self.note, self.channel)
    }

    pub(super) fn is_valid(&self) -> bool {
        let mut axes = self.place.iter().flatten();
        self.note < 128 && self.channel < 16 && axes.all(|axis| (0.0..=1.0).contains(axis))
    }
}
