//! The ways in which DAWs and packs save one clip.

use midly::num::u28;
use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tonotope::motifs::{Corrections, Reading};
use tonotope::music::{ClipNote, MidiNote, Role, Song};

use crate::material::*;

#[derive(Default)]
pub struct Track {
    pub name: &'static str,
    pub program: Option<u8>,
    pub notes: Vec<MidiNote>,
}

impl Track {
    pub fn of(name: &'static str, notes: &[ClipNote], channel: u8) -> Self {
        Self { name, program: None, notes: take(notes, channel).notes }
    }
}

/// A type 1 file whose tracks run to `end_beat`, or else to their last note.
pub fn file(tracks: &[Track], ticks_per_beat: u16, end_beat: f64) -> Vec<u8> {
    let tick = |beat: f64| (beat * f64::from(ticks_per_beat)).round() as u32;
    let events = |track: &Track| {
        let midi = |note: &MidiNote, message| TrackEventKind::Midi { channel: note.channel.into(), message };
        let mut events = vec![(0, TrackEventKind::Meta(MetaMessage::TrackName(track.name.as_bytes())))];
        events.extend(track.program.map(|program| {
            (0, midi(&track.notes[0], MidiMessage::ProgramChange { program: program.into() }))
        }));
        for (is_on, note) in
            [false, true].into_iter().flat_map(|is_on| track.notes.iter().map(move |note| (is_on, note)))
        {
            let message =
                MidiMessage::NoteOn { key: note.pitch.into(), vel: (note.velocity * u8::from(is_on)).into() };
            events.push((tick(note.beat + if is_on { 0.0 } else { note.length }), midi(note, message)));
        }
        events.sort_by_key(|&(tick, _)| tick);
        events.push((
            tick(end_beat).max(events[events.len() - 1].0),
            TrackEventKind::Meta(MetaMessage::EndOfTrack),
        ));
        let mut now = 0;
        events
            .into_iter()
            .map(|(tick, kind)| TrackEvent {
                delta: u28::new(tick - std::mem::replace(&mut now, tick)),
                kind,
            })
            .collect()
    };
    let header = Header::new(Format::Parallel, Timing::Metrical(ticks_per_beat.into()));
    let mut bytes = Vec::new();
    Smf { header, tracks: tracks.iter().map(events).collect() }.write(&mut bytes).unwrap();
    bytes
}

pub fn read(name: &str, bytes: &[u8]) -> Reading {
    Reading::new(name, &Song::parse(bytes).unwrap(), &Corrections::default())
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Channels {
    One,
    /// The same part on channel 1, which matters for drums.
    First,
    ANote,
    AString,
    AHand,
}

#[derive(Debug, Clone, Copy)]
struct Export {
    channels: Channels,
    empty_bars: u8,
    count_in: bool,
    closing_downbeat: bool,
    last_note_rings: bool,
    keyswitch: bool,
    ends_on_the_bar: bool,
    ticks_per_beat: u16,
}

const CLEAN: Export = Export {
    channels: Channels::One,
    empty_bars: 0,
    count_in: false,
    closing_downbeat: false,
    last_note_rings: false,
    keyswitch: false,
    ends_on_the_bar: true,
    ticks_per_beat: 480,
};

/// Four bars.
fn clip(role: Role, seed: u64) -> Vec<ClipNote> {
    let halves = |half: fn(u64) -> Vec<ClipNote>| [half(seed), moved(&half(seed + 1), 8.0, 0)].concat();
    match role {
        Role::Drums => halves(groove)
            .iter()
            .map(|hit| ClipNote { beat: (hit.beat * 4.0).round() / 4.0 % 16.0, ..*hit })
            .collect(),
        Role::Bass => bass_lines()[seed as usize % 4].clone(),
        Role::Chords => chord_parts()[seed as usize % 3].clone(),
        Role::Lead => halves(melody),
    }
}

fn exported(role: Role, notes: &[ClipNote], way: Export) -> Vec<u8> {
    let mut notes = sorted(notes.to_vec());
    notes.dedup_by_key(|note| (note.beat, note.pitch));
    let last = notes[notes.len() - 1].beat;
    if way.last_note_rings && !way.closing_downbeat && role != Role::Drums {
        notes.iter_mut().filter(|note| note.beat == last).for_each(|note| note.length = 17.5 - last);
    }
    if way.closing_downbeat {
        let opening = notes.iter().filter(|note| note.beat == notes[0].beat);
        let closing: Vec<_> = opening.map(|note| ClipNote { beat: 16.0, length: 0.25, ..*note }).collect();
        notes.extend(closing);
    }
    let start = 4.0 * f64::from(way.empty_bars + u8::from(way.count_in));
    let mut part =
        take(&moved(&notes, start, 0), if way.channels == Channels::One { role.channel(true) } else { 0 })
            .notes;
    let middle = mean(notes.iter().map(|note| note.pitch.into())) as u8;
    let mut other_hand = Vec::new();
    match way.channels {
        _ if role == Role::Drums => {}
        Channels::ANote => {
            (0..).zip(&mut part).for_each(|(index, note)| note.channel = 1 + (index % 15) as u8)
        }
        Channels::AString if role != Role::Chords => {
            part.iter_mut().for_each(|note| note.channel = (note.pitch / 4) % 6)
        }
        Channels::AHand => other_hand = part.extract_if(.., |note| note.pitch <= middle).collect(),
        _ => {}
    }
    if way.keyswitch && role != Role::Drums {
        part.push(MidiNote { beat: (start - 0.25).max(0.0), length: 0.125, pitch: 13, ..part[0] });
    }
    let mut tracks = vec![
        Track { name: "Part RH", program: None, notes: part },
        Track { name: "Part LH", program: None, notes: other_hand },
    ];
    if way.count_in {
        let clicks: Vec<_> = (0..4).map(|beat| note(start - 4.0 + f64::from(beat), 0.125, 37)).collect();
        tracks.push(Track::of("", &clicks, 9));
    }
    let end = start + 16.0 + if way.closing_downbeat || way.last_note_rings { 4.0 } else { 0.0 };
    file(&tracks, way.ticks_per_beat, if way.ends_on_the_bar { end } else { 0.0 })
}

fn any_export() -> impl Strategy<Value = Export> {
    use Channels::*;
    let (channels, resolutions) =
        (select(&[One, First, ANote, AString, AHand][..]), select(&[96, 480, 960][..]));
    (channels, select(&[0, 0, 1, 3, 4, 16][..]), any::<[bool; 5]>(), resolutions).prop_map(
        |(
            channels,
            empty_bars,
            [count_in, closing_downbeat, last_note_rings, keyswitch, ends_on_the_bar],
            ticks_per_beat,
        )| Export {
            channels,
            empty_bars,
            count_in,
            closing_downbeat,
            last_note_rings,
            keyswitch,
            ends_on_the_bar,
            ticks_per_beat,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_clip_gives_the_same_source_however_it_is_exported(role in select(&Role::ALL[..]), seed in 0..40_u64, way in any_export()) {
        // A note that rings on is longer, and may tip the key.
        let source = |way: Export| {
            let clips = clips_of(&read("clip", &exported(role, &clip(role, seed), way)));
            let notes = |notes: &[ClipNote]| notes.iter().map(|note| (note.beat, note.pitch, note.velocity)).collect::<Vec<_>>();
            clips.iter().map(|clip| (clip.name.clone(), clip.role(), clip.bars(), notes(clip.notes()))).collect::<Vec<_>>()
        };
        let clean = source(CLEAN);
        prop_assert_eq!((clean.len(), clean[0].1, clean[0].2), (1, role, 4));
        prop_assert_eq!(source(way), clean);
        if !way.last_note_rings {
            let [own, clean] = [way, CLEAN].map(|way| read("clip", &exported(role, &clip(role, seed), way)));
            prop_assert_eq!((own.key(), own.progression()), (clean.key(), clean.progression()));
        }
    }
}
