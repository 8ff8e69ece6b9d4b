//! What was played, as notes and controls.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::{Message, Metre, MidiNote, Role};

/// Each list may be in any order, and times are in beats.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Take {
    pub notes: Vec<MidiNote>,
    /// CCs and pitch bends.
    pub controls: Vec<(f64, Message)>,
    /// In BPM.
    pub tempos: Vec<(f64, f64)>,
    pub metres: Vec<(f64, Metre)>,
    /// Where the track ends, unless a note rings on.
    pub beats: f64,
    /// If there are any, they share out all the notes and controls.
    pub tracks: Vec<TakeTrack>,
}

/// The notes and controls of a take that one part played, as indices.
#[derive(Debug, Clone, PartialEq)]
pub struct TakeTrack {
    /// Labels belong to none.
    pub part: Option<Role>,
    pub notes: Range<usize>,
    pub controls: Range<usize>,
}

impl Take {
    /// Adds a track for `part`.
    pub fn add(&mut self, part: Option<Role>, Self { notes, controls, .. }: Self) {
        let (first_note, first_control) = (self.notes.len(), self.controls.len());
        self.notes.extend(notes);
        self.controls.extend(controls);
        let (notes, controls) = (first_note..self.notes.len(), first_control..self.controls.len());
        if !notes.is_empty() || !controls.is_empty() {
            self.tracks.push(TakeTrack { part, notes, controls });
        }
    }
}

/// As [`take_of`], with a track for each part.
pub fn take_of_parts(messages: impl IntoIterator<Item = (f64, Option<Role>, Message)>, beats: f64) -> Take {
    let mut by_part: BTreeMap<_, Vec<_>> = BTreeMap::new();
    messages
        .into_iter()
        .for_each(|(beat, part, message)| by_part.entry(part).or_default().push((beat, message)));
    let mut take = Take { beats, ..Take::default() };
    by_part.into_iter().for_each(|(part, messages)| take.add(part, take_of(messages, beats)));
    take
}

/// Pairs timed messages, in the order in which they were sent, into the notes and controls of a take
/// that is `beats` long. Notes that began before beat 0 are left out, and no bend outlasts the take.
pub fn take_of(messages: impl IntoIterator<Item = (f64, Message)>, beats: f64) -> Take {
    let mut take = Take { beats, ..Take::default() };
    let mut sounding = HashMap::new();
    let mut bends = [None; 16];
    for (beat, message) in messages {
        if let Message::Bend { channel, value } = message
            && beat < beats
        {
            bends[usize::from(channel & 0x0f)] = (value != Message::NO_BEND).then_some(message);
            if beat < 0.0 {
                take.controls = bends.iter().flatten().map(|&bend| (0.0, bend)).collect();
            }
        }
        if let Message::NoteOn { channel, pitch, .. } | Message::NoteOff { channel, pitch } = message
            && let Some(index) = sounding.remove(&(channel, pitch))
        {
            let note: &mut MidiNote = &mut take.notes[index];
            note.length = (beat - note.beat).max(0.0);
        }
        match message {
            _ if !(0.0..beats).contains(&beat) => {}
            Message::NoteOn { channel, pitch, velocity } => {
                sounding.insert((channel, pitch), take.notes.len());
                take.notes.push(MidiNote { beat, length: beats - beat, pitch, velocity, channel });
            }
            Message::Cc { .. } | Message::Bend { .. } => take.controls.push((beat, message)),
            Message::NoteOff { .. } | Message::Tuning { .. } => {}
        }
    }
    let end = take.notes.iter().map(|note| note.beat + note.length).fold(beats, f64::max);
    let at_rest = |bend: &Message| (end, Message::Bend { channel: bend.channel(), value: Message::NO_BEND });
    take.controls.extend(bends.iter().flatten().map(at_rest));
    take
}
