//! A song plays the same every time, and a project reopens as it sounded.

use tonotope::controls::{Control, KeyMode, PathMode};
use tonotope::music::{DRUM_CHANNEL, Message};
use tonotope::preset::{Memory, Preset, Route, Scene};

use crate::rig::*;

/// Scene 2 and note 25 play "run", and CC 74 moves Octave.
fn preset() -> Preset {
    let mut preset = MOTIFS.clone();
    preset.scenes[1] = Some(Scene::of("run", &Rig::on("run").controls, None));
    preset.learnt.extend([(74, Control::Octave), (20, Control::Panic), (123, Control::Density)]);
    preset.path = Some(Route::Drawn(vec![place_of(&preset, "long"); 2]));
    preset
}

fn on(source: &str) -> Rig {
    let mut rig = Rig::new(&preset());
    rig.go_to(source);
    rig
}

fn cc(number: u8, value: u8) -> Message {
    Message::Cc { channel: 0, number, value }
}

impl Rig {
    fn seek_to_top(&mut self) -> &mut Self {
        self.transport.beat = Some(0.0);
        self
    }

    fn stop(&mut self) -> &mut Self {
        self.transport.playing = false;
        self.play(0.25);
        self
    }

    fn start_at_top(&mut self) -> &mut Self {
        self.transport.playing = true;
        self.seek_to_top()
    }

    fn by_hand(&mut self, control: Control, value: impl Into<f32> + Copy) -> &mut Self {
        self.remote.touch(control, value.into());
        self.set(control, value)
    }

    fn reopened(&self) -> Self {
        let copy = Self { controls: self.controls, ..Self::new(&self.preset) };
        copy.remote.restore(Memory::from_json(&self.remote.memory().to_json()).unwrap(), self.controls);
        copy
    }
}

#[test]
fn an_automated_scene_is_undone_by_a_seek_and_by_none() {
    let mut rig = on("walk");
    rig.play(4.0);
    assert_eq!(rig.set(Control::Scene, 2.0).play(4.0), written("run"));
    assert_eq!(rig.set(Control::Scene, 0.0).seek_to_top().play(4.0), written("walk"));
    assert_eq!(rig.set(Control::Scene, 2.0).play(4.0), written("run"));
    assert_eq!(rig.set(Control::Scene, 0.0).play(4.0), written("walk"));
}

#[test]
fn a_seek_into_the_middle_of_a_scene_plays_it_at_once() {
    let mut rig = on("walk");
    rig.play(1.0);
    rig.transport.beat = Some(34.0);
    assert_eq!(pitches(&rig.set(Control::Scene, 2.0).play(2.0)), pitches(&written("run"))[8..]);
}

#[test]
fn a_scene_note_and_a_chord_outlast_a_loop_but_not_a_start() {
    let mut rig = on("walk");
    rig.transport.looped = Some((0.0, 4.0));
    rig.block = 480;
    let first = rig.set(Control::KeyMode, KeyMode::FollowMidi).press(&[25, 63, 67, 70]).play(4.0);
    assert!(beats(&first) == beats(&written("run")) && first != written("run"));
    assert_eq!(beats(&rig.lift(&[25, 63, 67, 70]).play(4.0)), beats(&first));
    assert_ne!(rig.play(4.0), written("run"));
    assert_eq!(rig.stop().start_at_top().play(4.0), written("walk"));
}

#[test]
fn a_followed_bass_line_that_goes_down_among_the_scene_notes_recalls_no_scene() {
    let mut rig = on("walk");
    rig.set(Control::KeyMode, KeyMode::FollowMidi).press(&[33]).play(4.0);
    rig.lift(&[33]).press(&[25]).play(4.0);
    assert_eq!(beats(&rig.lift(&[25]).play(4.0)), beats(&written("walk")));
    rig.stop().start_at_top().press(&[25]).play(4.0);
    assert_eq!(beats(&rig.lift(&[25]).play(4.0)), beats(&written("run")));
}

#[test]
fn the_path_gets_the_puck_back_from_a_scene_and_from_automation() {
    let mut rig = on("walk");
    assert_eq!(rig.set(Control::Path, PathMode::Loop).play(4.0), written("long"));
    assert_eq!(rig.set(Control::Scene, 2.0).play(4.0), written("run"));
    assert_eq!(rig.set(Control::Scene, 0.0).play(4.0), written("long"));
    assert_eq!(rig.go_to("eighths").play(4.0), written("eighths"));
    assert_eq!(rig.go_to("walk").seek_to_top().play(4.0), written("long"));
}

#[test]
fn a_scene_note_and_a_chord_played_while_stopped_last() {
    let mut rig = on("walk");
    rig.set(Control::KeyMode, KeyMode::FollowMidi).stop().press(&[25, 63, 67, 70]).play(0.5);
    let heard = rig.lift(&[25, 63, 67, 70]).start_at_top().play(4.0);
    assert!(beats(&heard) == beats(&written("run")) && heard != written("run"));
    assert_eq!([rig.reopened().play(4.0), rig.seek_to_top().play(4.0)], [heard.clone(), heard]);
}

#[test]
fn a_clicked_scene_and_the_knobs_turned_after_it_last() {
    let mut rig = on("walk");
    rig.play(4.0);
    rig.by_hand(Control::Scene, 2.0).play(4.0);
    rig.midi.push(cc(74, 90));
    let heard = rig.by_hand(Control::Density, 0.2).play(4.0);
    assert!(heard.len() < 16 && heard.iter().all(|note| note.2 > 80));
    assert_eq!([rig.reopened().play(4.0), rig.seek_to_top().play(4.0)], [heard.clone(), heard]);
}

#[test]
fn a_path_that_was_started_after_a_scene_lasts() {
    let mut rig = on("walk");
    rig.by_hand(Control::Scene, 2.0).play(4.0);
    rig.by_hand(Control::Path, PathMode::Loop).play(4.0);
    assert_eq!(rig.reopened().play(4.0), written("long"));
}

#[test]
fn what_freeze_and_the_locks_hold_lasts() {
    for control in [Control::Freeze, Control::RhythmLock, Control::PitchLock] {
        let mut rig = on("walk");
        rig.play(4.0);
        let heard = rig.set(control, true).go_to("eighths").play(4.0);
        assert_ne!(heard, written("eighths"));
        assert_eq!([rig.reopened().play(4.0), rig.seek_to_top().play(4.0)], [heard.clone(), heard]);
    }
}

#[test]
fn a_song_that_begins_frozen_begins_the_same_after_freezing_elsewhere() {
    let mut rig = on("walk");
    assert_eq!(rig.set(Control::Freeze, true).play(4.0), written("walk"));
    rig.set(Control::Freeze, false).go_to("run").play(4.0);
    assert_eq!(rig.set(Control::Freeze, true).play(4.0), written("run"));
    assert_eq!(rig.go_to("walk").seek_to_top().play(4.0), written("walk"));
}

#[test]
fn a_project_never_reopens_muted_by_an_old_panic() {
    let mut rig = on("walk");
    rig.midi.push(cc(20, 127));
    assert_eq!(rig.set(Control::Panic, true).play(4.0), []);
    assert_eq!(rig.reopened().play(4.0), written("walk"));
}

#[test]
fn auditioning_does_not_release_panic() {
    let mut rig = on("walk");
    rig.stop().set(Control::Panic, true).play(1.0);
    rig.remote.audition(Some(0));
    assert_eq!(rig.play(4.0), []);
    assert!(rig.remote.status().unwrap().panicked);
}

#[test]
fn a_move_that_the_host_refuses_is_given_up() {
    let mut rig = on("walk");
    rig.play(1.0);
    rig.remote.touch(Control::Octave, 2.0);
    rig.play(3.0);
    assert_eq!(rig.play(4.0), written("walk"));
}

#[test]
fn channel_10_recalls_no_scene_and_releases_no_held_key() {
    let mut rig = on("walk");
    let transposed = rig.press(&[65]).play(4.0);
    rig.midi.extend([
        Message::NoteOn { channel: DRUM_CHANNEL, pitch: 25, velocity: 90 },
        Message::NoteOff { channel: DRUM_CHANNEL, pitch: 65 },
    ]);
    assert_eq!(rig.play(4.0), transposed);
    assert_ne!(transposed, written("walk"));
}

#[test]
fn a_channel_mode_message_is_no_controller() {
    let mut rig = on("walk");
    rig.midi.push(cc(123, 0));
    assert_eq!(rig.play(4.0), written("walk"));
    assert_eq!(rig.remote.status().unwrap().ccs_received, 0);
}

#[test]
fn the_editor_opens_on_the_newest_status() {
    let mut rig = on("walk");
    rig.play(7.0);
    assert!((rig.remote.status().unwrap().motif_beat.unwrap() - 3.0).abs() < 0.1);
}
