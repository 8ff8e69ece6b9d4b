//! MIDI files as programs really write them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tonotope::files::midi::{self, MidiError};
use tonotope::music::{Message, Metre, MidiNote, Song, Take};

const END: &[u8] = &[0, 0xFF, 0x2F, 0];
const TICKS: [u8; 2] = [0, 96];

fn chunk(name: &[u8], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_be_bytes(), body].concat()
}

fn file(format: u8, division: [u8; 2], tracks: &[&[u8]]) -> Vec<u8> {
    let header = [[0, format], (tracks.len() as u16).to_be_bytes(), division].concat();
    let tracks = tracks.iter().flat_map(|track| chunk(b"MTrk", &[track, END].concat()));
    chunk(b"MThd", &header).into_iter().chain(tracks).collect()
}

/// Beat, length and pitch.
fn notes(file: &[u8]) -> Vec<(f64, f64, u8)> {
    Song::parse(file).unwrap().notes().map(|note| (note.beat, note.length, note.pitch)).collect()
}

fn track_notes(track: &[u8]) -> Vec<(f64, f64, u8)> {
    notes(&file(0, TICKS, &[track]))
}

const C_THEN_D: &[u8] = &[0, 0x90, 60, 100, 96, 60, 0, 0, 62, 100, 48, 0x80, 62, 64];
const C_AND_D: [(f64, f64, u8); 2] = [(0.0, 1.0, 60), (1.0, 0.5, 62)];

#[test]
fn running_status_carries_across_meta_and_system_events() {
    for between in [&[0xFF, 1, 2, b'h', b'i'][..], &[0xF0, 2, 0x7E, 0xF7], &[0xF8]] {
        let track = [&C_THEN_D[..7], &[0], between, &C_THEN_D[7..]].concat();
        assert_eq!(track_notes(&track), C_AND_D);
    }
}

#[test]
fn padding_unknown_chunks_and_a_riff_wrapper_change_nothing() {
    let clean = file(0, TICKS, &[C_THEN_D]);
    let mut overstated = clean.clone();
    overstated[21] += 9;
    let variants = [
        [&clean[..], &[0x1A; 37]].concat(),
        [&clean[..], &[0; 64]].concat(),
        [&clean[..14], &chunk(b"XFIH", &[0x90, 1, 2]), &clean[14..]].concat(),
        [&clean[..14], &chunk(b"MTrk", &[C_THEN_D, END, &[0; 5]].concat())].concat(),
        [&clean[..14], &chunk(b"MTrk", &[&C_THEN_D[..7], END, &C_THEN_D[7..], END].concat())].concat(),
        [&clean[..14], &chunk(b"MTrk", C_THEN_D)].concat(),
        [&b"RIFF\0\0\0\0RMIDdata\0\0\0\0"[..], &clean].concat(),
        overstated,
    ];
    for variant in variants {
        assert_eq!(notes(&variant), C_AND_D, "{variant:?}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_never_half_read() {
    let whole = file(1, TICKS, &[C_THEN_D, C_THEN_D]);
    assert!((0..whole.len()).all(|length| Song::parse(&whole[..length]).is_err()));
    let mut understated = file(0, TICKS, &[C_THEN_D]);
    understated[21] = 7;
    assert_eq!(Song::parse(&understated), Err(MidiError::Damaged(1)));
    assert_eq!(Song::parse(b"RIFF....WAVEfmt "), Err(MidiError::NotMidi));
}

#[test]
fn tracks_play_together_in_type_1_and_in_turn_in_type_2() {
    let beats =
        |format| notes(&file(format, TICKS, &[C_THEN_D; 2])).iter().map(|note| note.0).collect::<Vec<_>>();
    assert_eq!(beats(1), [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(beats(2), [0.0, 1.0, 1.5, 2.5]);
}

#[test]
fn smpte_time_keeps_its_seconds_through_a_tempo_change() {
    // 100 ticks a second; after the first second, 60 BPM.
    let track =
        [&[0, 0x90, 60, 100, 100, 60, 0, 0, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40][..], &[100, 62, 9, 50, 62, 0]];
    let smpte = file(0, [-25_i8 as u8, 4], &[&track.concat()]);
    assert_eq!(notes(&smpte), [(0.0, 2.0, 60), (3.0, 0.5, 62)]);
    assert_eq!(Song::parse(&smpte).unwrap().seconds_at(3.0), 2.0);
}

#[test]
fn the_pedal_holds_a_note_until_it_lifts_or_the_key_is_struck_again() {
    let track = |channel: u8| {
        let (key, pedal) = (0x90 | channel, 0xB0 | channel);
        [
            0, pedal, 64, 127, 0, key, 60, 9, 24, 60, 0, 72, 60, 9, 24, 60, 0, 120, pedal, 64, 0, 0, key, 62,
            9, 24, 62, 0,
        ]
    };
    assert_eq!(track_notes(&track(0)), [(0.0, 1.0, 60), (1.0, 1.5, 60), (2.5, 0.25, 62)]);
    assert!(track_notes(&track(tonotope::music::DRUM_CHANNEL)).iter().all(|note| note.1 == 0.25));
}

#[test]
fn a_pedal_that_was_left_down_makes_no_drone() {
    let track = [0, 0xB0, 64, 127, 0, 0x90, 60, 9, 96, 60, 0, 0xCA, 0x20, 62, 9, 96, 62, 0];
    assert_eq!(track_notes(&track), [(0.0, 1.0, 60), (100.0, 1.0, 62)]);
}

#[test]
fn overlapping_and_unended_notes_get_the_lengths_that_were_meant() {
    assert_eq!(
        track_notes(&[0, 0x90, 60, 9, 96, 60, 9, 0, 60, 0, 48, 60, 0]),
        [(0.0, 1.0, 60), (1.0, 0.5, 60)]
    );
    let first_never_ends = [0, 0x90, 60, 9, 96, 60, 9, 24, 60, 0, 72, 60, 9, 24, 60, 0];
    assert_eq!(track_notes(&first_never_ends), [(0.0, 1.0, 60), (1.0, 0.25, 60), (2.0, 0.25, 60)]);
    assert_eq!(track_notes(&[0, 0x90, 60, 9, 48, 0xB0, 123, 0, 48, 7, 9]), [(0.0, 0.5, 60)]);
    assert_eq!(track_notes(&[0, 0x90, 36, 9, 0, 36, 0]), [(0.0, 1.0 / 96.0, 36)]);
}

#[test]
fn parts_have_their_names_and_know_a_drum_channel() {
    let gs_drums = [0, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x11, 0x15, 1, 0x19, 0xF7];
    let latin_1 = [0, 0xFF, 3, 4, b'C', b'a', b'f', 0xE9];
    let tracks: [&[u8]; 2] = [&[&latin_1, C_THEN_D].concat(), &[&gs_drums, C_THEN_D].concat()];
    let song = Song::parse(&file(1, TICKS, &tracks)).unwrap();
    let parts: Vec<_> = song.tracks.iter().map(|part| (part.name.as_str(), part.drums)).collect();
    assert_eq!(parts, [("Caf\u{FFFD}", false), ("", true)]);
}

#[test]
fn files_past_a_limit_are_refused_with_the_limit() {
    let refusal = |file: Vec<u8>| Song::parse(&file).unwrap_err().to_string();
    let crowded = [&[0, 0x90, 60, 9][..], &[0, 60, 9].repeat(500_000)].concat();
    assert!(refusal(file(0, TICKS, &[&crowded])).contains("500000 notes"));
    assert!(refusal(file(0, TICKS, &[&[0xFF, 0xFF, 0xFF, 0x7F, 0x90, 60, 9]])).contains("200000 beats"));
    assert!(refusal(file(1, TICKS, &[C_THEN_D; 1025])).contains("1024 tracks"));
    let large = tempfile::NamedTempFile::new().unwrap();
    large.as_file().set_len(1 << 30).unwrap();
    assert!(midi::read(large.path()).unwrap_err().cause.contains("8 MB"));
}

#[test]
fn a_take_comes_back_exactly_at_the_usual_resolutions() {
    let note = |(ticks, pitch): (f64, u8)| MidiNote {
        beat: 341.0 / ticks,
        length: 7.0 / ticks,
        pitch,
        velocity: 3,
        channel: 2,
    };
    let mut notes: Vec<_> =
        [1024.0, 960.0, 480.0, 384.0, 120.0, 96.0].into_iter().zip(60..).map(note).collect();
    notes.push(MidiNote { beat: 600.0, ..notes[0] });
    let take = Take {
        notes,
        tracks: Vec::new(),
        controls: vec![(0.0, Message::Bend { channel: 2, value: 8192 })],
        tempos: vec![(0.0, 100.0), (6.0, 150.0)],
        metres: vec![(0.0, Metre { numerator: 6, denominator: 8 })],
        beats: 602.0,
    };
    let song = Song::parse(&take.to_bytes()).unwrap();
    assert_eq!(
        (&song.tracks[0].notes, &song.tempos, &song.metres),
        (&take.notes, &take.tempos, &take.metres)
    );
    assert_eq!(song.tracks[0].beats, 0.0..take.beats);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mutated_file_is_refused_or_has_playable_notes(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..5)) {
        let marks = [0, 0xFF, 0x51, 3, 7, 0xA1, 0x20, 0, 0xFF, 0x58, 4, 3, 2, 24, 8, 0, 0xB0, 64, 127];
        let mut bytes = file(1, TICKS, &[&[&marks, C_THEN_D].concat(), C_THEN_D]);
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        if let Ok(song) = Song::parse(&bytes) {
            for note in song.notes() {
                prop_assert!(note.beat >= 0.0 && note.length > 0.0 && song.seconds_at(note.beat).is_finite());
                prop_assert!(note.pitch < 128 && (1..128).contains(&note.velocity));
            }
        }
    }
}

#[test]
fn a_long_take_stays_under_the_ten_million_ticks_that_common_readers_accept() {
    for bars in [8.0, 162.0, 163.0, 2000.0, 20_000.0] {
        let note = MidiNote { beat: 4.0 * bars - 0.75, length: 0.25, pitch: 60, velocity: 90, channel: 0 };
        let bytes = Take { notes: vec![note], beats: 4.0 * bars, ..Take::default() }.to_bytes();
        let ticks_per_beat = f64::from(u16::from_be_bytes([bytes[12], bytes[13]]));
        assert!(4.0 * bars * ticks_per_beat < 1e7 && (bars > 162.0 || ticks_per_beat == 15_360.0));
        assert_eq!(Song::parse(&bytes).unwrap().tracks[0].notes, [note]);
    }
}
