use tonotope::controls::{Control, Output};
use tonotope::music::{DRUM_CHANNEL, Take};
use tonotope::preset::factory;

use crate::rig::*;
use tonotope::music::{Message, take_of};

fn line_of(take: &Take) -> Line {
    take.notes.iter().map(|note| (note.beat, note.length, note.pitch)).collect()
}

fn assert_close(take: &Line, sent: &Line) {
    let close = |(a, b): (&(f64, f64, u8), &(f64, f64, u8))| {
        a.2 == b.2 && (a.0 - b.0).abs() + (a.1 - b.1).abs() < 1e-3
    };
    assert!(take.len() == sent.len() && take.iter().zip(sent).all(close), "{take:?}\n{sent:?}");
}

#[test]
fn the_last_whole_bars_equal_what_was_sent() {
    let mut rig = Rig::new(&MOTIFS);
    assert_eq!(rig.remote.capture(8, false), None);
    rig.set(Control::Variation, 1.0).set(Control::Swing, 0.4).play(8.0);
    let sent = rig.play(8.0);
    rig.play(0.001);
    let take = rig.remote.capture(2, true).unwrap();
    assert_close(&line_of(&take), &sent);
    assert_eq!(
        (take.beats, take.tempos, take.metres),
        (8.0, vec![(0.0, 120.0)], vec![(0.0, metre(4, 4).unwrap())])
    );
}

#[test]
fn a_take_is_found_long_after_the_stop_with_no_empty_bars_round_it() {
    let mut rig = Rig::on("walk");
    rig.transport.playing = false;
    rig.play(9.3);
    rig.transport.playing = true;
    let sent = rig.play(8.0);
    rig.transport.playing = false;
    rig.play(50.0);
    let take = rig.remote.capture(8, false).unwrap();
    assert_close(&line_of(&take), &sent);
    assert_eq!(take.beats, 8.0);
}

#[test]
fn loops_seeks_and_changes_of_tempo_and_metre_stay_on_the_bar_lines() {
    let mut rig = Rig::on("walk");
    rig.transport.looped = Some((0.0, 4.0));
    rig.play(10.0);
    (rig.transport.looped, rig.transport.beat) = (None, Some(41.0));
    rig.play(3.0);
    (rig.transport.metre, rig.transport.bar_line, rig.transport.bpm) = (metre(3, 4), Some(44.0), Some(60.0));
    rig.play(6.0);
    let take = rig.remote.capture(99, false).unwrap();
    assert_eq!(
        beats(&line_of(&take)),
        (0..19).filter(|beat| !(10..13).contains(beat)).map(f64::from).collect::<Vec<_>>()
    );
    assert_eq!(take.tempos, [(0.0, 120.0), (16.0, 60.0)]);
    assert_eq!((take.metres[1], take.beats), ((16.0, metre(3, 4).unwrap()), 19.0));
}

#[test]
fn hits_are_put_back_on_their_onsets() {
    let mut rig = Rig::new(&factory::default_preset());
    rig.set(Control::Output, Output::Labels).set(Control::Response, 2.0).hear(&drums(".khk...."));
    let take = rig.remote.capture(1, false).unwrap();
    assert_eq!(take.notes.len(), 3);
    for (note, beat) in take.notes.iter().zip([0.5, 1.0, 1.5]) {
        assert!(note.channel == DRUM_CHANNEL && (note.beat - beat).abs() < 0.005, "{note:?}");
    }
}

#[test]
fn ten_minutes_are_kept() {
    let mut rig = Rig { block: 8192, ..Rig::on("run") };
    (0..300).for_each(|_| _ = rig.play(4.0));
    assert_eq!(rig.remote.capture(300, false).unwrap().notes.len(), 300 * 16);
}

#[test]
fn a_motif_played_in_is_cut_into_whole_bars_and_transposes_nothing() {
    let mut rig = Rig::on("walk");
    let recording = rig.remote.start_recording();
    rig.play(3.95);
    // An early downbeat, three more notes, and the downbeat again.
    for (pitch, beats) in [(70, 1.05), (72, 1.0), (74, 1.0), (75, 0.97), (70, 1.0)] {
        rig.press(&[pitch]).play(0.5);
        rig.lift(&[pitch]).play(beats - 0.5);
    }
    assert!(rig.notes_since(0).iter().all(|note| pitches(&written("walk")).contains(&note.pitch)));
    let take = rig.remote.recorded(recording).unwrap();
    assert_eq!(take.beats, 4.0);
    assert_close(
        &line_of(&take),
        &vec![(-0.05, 0.5, 70), (1.0, 0.5, 72), (2.0, 0.5, 74), (3.0, 0.5, 75), (3.97, 0.5, 70)],
    );
}

#[test]
fn with_the_transport_stopped_the_first_note_played_in_is_the_downbeat() {
    let mut rig = Rig::on("walk");
    rig.transport.playing = false;
    let recording = rig.remote.start_recording();
    rig.play(1.37);
    rig.press(&[60]).play(1.5);
    rig.lift(&[60]).press(&[62]).play(1.0);
    rig.lift(&[62]).play(9.0);
    assert_close(&line_of(&rig.remote.recorded(recording).unwrap()), &vec![(0.0, 1.5, 60), (1.5, 1.0, 62)]);
}

#[test]
fn a_capture_is_whole_loops_from_the_first_bar_of_the_phrase() {
    let mut rig = Rig { block: 8192, ..Rig::new(&factory::find("lead").unwrap().preset()) };
    let whole = rig.play(16.0);
    rig.play(27.0);
    for (bars, loops) in [(2, 1), (4, 1), (6, 2), (64, 2)] {
        let take = rig.remote.capture(bars, true).unwrap();
        assert_eq!((take.beats, take.notes.len()), (16.0 * loops as f64, whole.len() * loops));
        assert_eq!(pitches(&line_of(&take))[..whole.len()], pitches(&whole));
    }

    let mut late = Rig::new(&rig.preset);
    late.transport.beat = Some(4.0);
    late.play(8.1);
    assert_eq!(late.remote.capture(8, true).unwrap().beats, 8.0, "less than a loop is still kept");
    late.play(20.0);
    assert_eq!(pitches(&line_of(&late.remote.capture(8, true).unwrap())), pitches(&whole));
}

#[test]
fn a_recording_honours_the_sustain_pedal() {
    let mut rig = Rig::on("walk");
    let pedal = |value| Message::Cc { channel: 0, number: 64, value };
    rig.midi.push(pedal(127));
    rig.play(4.0);
    let recording = rig.remote.start_recording();
    for pitch in [60, 64, 60] {
        rig.press(&[pitch]).play(0.25);
        rig.lift(&[pitch]).play(0.75);
    }
    rig.midi.push(pedal(0));
    rig.press(&[67]).play(0.25);
    rig.lift(&[67]).play(0.75);
    let played = vec![(0.0, 2.0, 60), (1.0, 2.0, 64), (2.0, 1.0, 60), (3.0, 0.25, 67)];
    assert_close(&line_of(&rig.remote.recorded(recording).unwrap()), &played);
}

#[test]
fn a_take_begins_with_the_bend_that_was_on_and_ends_at_rest() {
    let bend = |value| Message::Bend { channel: 2, value };
    let take = take_of([(-2.0, bend(100)), (-1.0, bend(9000)), (3.0, bend(7000)), (5.0, bend(1))], 4.0);
    assert_eq!(take.controls, [(0.0, bend(9000)), (3.0, bend(7000)), (4.0, bend(Message::NO_BEND))]);
}
