//! One taught sound, and the note that it sends.

use std::sync::Arc;

use super::Example;
use super::drum::Drum;
use super::scores::is_level_range;
use crate::music::DRUM_CHANNEL;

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

/// The two ends of a taught blend.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlendEnd {
    Low,
    High,
}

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
    /// The blend is at this end when it is played.
    pub blend: Option<BlendEnd>,
    /// The softest and the loudest that it was played in the sound check.
    pub checked_levels_db: Option<[f32; 2]>,
    pub examples: Arc<Vec<Example>>,
}

impl Sound {
    /// An untaught sound on the General MIDI drum that its name suggests, or else on a note that none
    /// of the `others` sends. Once the notes run out, it goes on to channel 2.
    ///
    /// A name with the word "ignore" in it makes an Ignore sound.
    pub fn named(name: &str, others: &[Self]) -> Self {
        let (first, channel) = drum_note(name).map_or((FIRST_FREE_NOTE, 0), |note| (note, DRUM_CHANNEL));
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
        let (ignore, examples) = (has_one_of(name, "ignore ignored"), Arc::default());
        Self {
            name: name.to_owned(),
            note,
            channel,
            ignore,
            place: None,
            blend: None,
            checked_levels_db: None,
            examples,
        }
    }

    /// By its name, or else by its General MIDI note. An Ignore sound is no part of the kit.
    pub(super) fn drum(&self) -> Option<Drum> {
        let note = drum_note(&self.name).or((self.channel == DRUM_CHANNEL).then_some(self.note));
        (!self.ignore).then(|| note.map_or(Drum::Other, Drum::of_note))
    }

    /// Its note and channel.
    pub(super) fn key(&self) -> (u8, u8) {
        (self.note, self.channel)
    }

    pub(super) fn is_valid(&self) -> bool {
        let mut axes = self.place.iter().flatten();
        self.note < 128
            && self.channel < 16
            && axes.all(|axis| (0.0..=1.0).contains(axis))
            && self.checked_levels_db.is_none_or(is_level_range)
    }
}

fn drum_note(name: &str) -> Option<u8> {
    DRUMS.iter().find(|(groups, _)| groups.iter().all(|group| has_one_of(name, group))).map(|&(_, note)| note)
}

/// Whether the name has one of the words in `group`, or its plural.
fn has_one_of(name: &str, group: &str) -> bool {
    let is_known =
        |word: &str| group.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known));
    name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(is_known)
}
