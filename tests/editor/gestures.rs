//! Gestures, keys, MIDI learn, repainting, and what closing the window leaves behind.

use egui::{Key, PointerButton, vec2};
use tonotope::controls::Control;
use tonotope::music::Message;
use tonotope::preset::{Preset, factory};
use tonotope::session::{Job, Subject};

use super::material::{Tap, taps};
use super::rig::{BAR, Rig};

fn rig() -> Rig {
    Rig::new(factory::default_preset())
}

#[test]
fn a_drag_is_one_gesture_a_double_click_resets_and_a_value_can_be_typed() {
    let mut rig = rig();
    let knob = rig.rect("Density").center();
    rig.drag(&[knob, knob - vec2(0.0, 60.0)]);
    assert!(rig.controls()[Control::Density] > 0.7);
    assert_eq!(rig.daw.lock().unwrap().gestures, [Control::Density]);

    rig.window.run_steps(20);
    rig.window.hover_at(knob);
    for pressed in [true, false, true, false] {
        rig.window.event(egui::Event::PointerButton {
            pos: knob,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        });
    }
    rig.settle();
    assert_eq!(rig.controls()[Control::Density], 0.5);

    rig.enter("Density value", "25");
    ["Key", "F#"].into_iter().for_each(|name| rig.click(name));
    rig.enter("Density value", "lots");
    assert_eq!([Control::Density, Control::Key].map(|control| rig.controls()[control]), [0.25, 7.0]);
    assert!(rig.shows("It goes from 0% to 100%"));
    assert_eq!(rig.daw.lock().unwrap().held, []);
}

#[test]
fn the_puck_moves_by_arrow_keys_and_the_space_bar_presses_nothing() {
    let mut rig = rig();
    rig.click("Puck");
    let [x, y] = [Control::X, Control::Y].map(|control| rig.controls()[control]);
    [Key::ArrowRight, Key::ArrowRight, Key::ArrowDown].into_iter().for_each(|key| rig.window.key_press(key));
    rig.settle();
    assert!(rig.controls()[Control::X] > x + 0.08 && rig.controls()[Control::Y] < y - 0.04);

    egui_kittest::kittest::Queryable::get_by_label(&rig.window, "Panic").focus();
    rig.settle();
    rig.window.key_press(Key::Space);
    rig.settle();
    assert!(!rig.controls().is_on(Control::Panic));
    rig.window.key_press(Key::Enter);
    rig.settle();
    assert!(rig.controls().is_on(Control::Panic));
}

#[test]
fn a_learnt_controller_moves_its_knob_and_the_project_needs_saving() {
    let mut rig = rig();
    let full = rig.bars(2).len();
    assert!(!rig.daw.lock().unwrap().needs_saving);
    rig.click_with(PointerButton::Secondary, "Density");
    rig.click("MIDI learn Density");
    for value in [64, 10] {
        rig.midi.push(Message::Cc { channel: 3, number: 74, value });
        rig.wait(BAR / 8);
    }
    assert!(rig.bars(2).len() < full / 2);
    assert_eq!(rig.session.preset().learnt[&74], Control::Density);
    assert!(rig.daw.lock().unwrap().needs_saving);
}

#[test]
fn after_a_hand_leaves_a_scene_the_hosts_parameters_play_what_was_heard() {
    let mut rig = rig();
    rig.click("Scene 6");
    rig.bars(1);
    rig.enter("Variation value", "0");
    rig.enter("Density value", "40");
    let heard = rig.bars(2);
    assert_eq!(rig.controls()[Control::Scene], 0.0);

    let mut reopened = Rig::new(rig.session.preset());
    reopened.daw.lock().unwrap().controls = rig.controls();
    assert_eq!(reopened.bars(2), heard);
}

#[test]
fn holding_the_puck_is_heard_while_the_transport_is_stopped_until_the_window_closes() {
    let mut rig = rig();
    rig.playing = false;
    assert_eq!(rig.wait(BAR / 2), []);
    rig.click("Open Listen");
    assert!(rig.shows("The transport is stopped") && rig.shows("No audio is arriving"));
    rig.button(rig.rect("Puck").center(), PointerButton::Primary, true);
    assert_ne!(rig.wait(BAR / 2), []);
    rig.close();
    assert_eq!(rig.wait(BAR / 2), []);
    assert_eq!(rig.daw.lock().unwrap().held, []);
}

#[test]
fn closing_the_window_in_a_lesson_keeps_the_sound_and_cancel_does_not() {
    let mut rig = Rig::new(Preset::default());
    rig.click("Teach sounds");
    rig.enter("Sound name", "hat");
    rig.hear(&taps([Tap::Tick; 8], 1));
    rig.click("Cancel");
    rig.enter("Sound name", "kick");
    rig.hear(&taps([Tap::Thump; 12], 1));
    rig.close();
    let pitches: Vec<_> =
        rig.hear(&taps([Tap::Thump, Tap::Tick], 2)).into_iter().map(|note| note.2).collect();
    assert_eq!(pitches, [36]);
    assert!(rig.daw.lock().unwrap().needs_saving);
}

#[test]
fn an_editor_in_which_nothing_moves_asks_for_no_frame_until_something_does() {
    let mut rig = rig();
    rig.hear(&taps([Tap::Thump; 4], 1));
    rig.playing = false;
    rig.wait(3 * BAR);
    let asks = |rig: &Rig| {
        rig.window.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay.as_secs() < 3600
    };
    assert!(!asks(&rig));

    // With no frames drawn, only the engine's news can wake the window.
    rig.close();
    rig.wait(BAR);
    assert!(!rig.engine.has_news());
    rig.hear(&taps([Tap::Thump], 1));
    assert!(rig.engine.has_news());
}

#[test]
fn long_training_shows_its_progress_while_the_old_map_plays_and_can_be_cancelled() {
    let mut rig = rig();
    let before = rig.bars(2);
    rig.session.run(Job::new("Add a whole album", Subject::Motifs, |_, progress| {
        loop {
            progress.report(0.4)?;
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }));
    assert_eq!(rig.bars(2), before);
    assert!(rig.shows("Add a whole album"));
    rig.click("Cancel training");
    assert!(!rig.shows("Add a whole album") && rig.session.notice().is_none());
    assert_eq!(rig.bars(2), before);
}

#[test]
fn keep_keeps_what_is_heard_under_density_and_a_lock_and_undo_gives_them_back() {
    for density in [0.25, 0.8] {
        let mut rig = rig();
        rig.bars(1);
        rig.automate(Control::RhythmLock, true);
        rig.wait(BAR / 4);
        rig.automate(Control::X, 0.23);
        rig.automate(Control::Density, density);
        let heard = rig.bars(4);
        rig.click("Keep");
        assert_eq!(rig.bars(4), heard);
        let map = rig.session.preset().motifs.unwrap();
        let kept = map.band(map.sources()[map.source_named("Kept 1").unwrap()].node);
        assert_eq!(kept.played().count(), heard.len());
        rig.click("Undo");
        assert_eq!((rig.controls()[Control::Density], rig.controls()[Control::RhythmLock]), (density, 1.0));
    }
}

#[test]
fn a_knob_leaves_a_scene_on_the_map_that_it_was_stored_on() {
    let mut rig = rig();
    rig.automate(Control::X, 0.23);
    rig.bars(1);
    rig.click_with(PointerButton::Secondary, "Scene 2");
    rig.click("Store here");
    let stored = rig.bars(2);
    rig.session.run(tonotope::session::Job::edit_motifs("Shuffle", |_, options| options.seed = 5));
    rig.settle();
    assert_ne!(rig.bars(2), stored);
    rig.click("Scene 2");
    rig.bars(1);
    rig.enter("Glide value", "1");
    assert_eq!(rig.bars(2), stored);
    assert!(rig.shows("The scene as it was stored"));
}

#[test]
fn a_preset_that_was_saved_frozen_loads_frozen_on_the_same_motif() {
    let mut rig = rig();
    rig.bars(1);
    rig.click("Freeze");
    rig.automate(Control::X, 0.1);
    let (heard, file) = (rig.bars(2), rig.folder.path().join("frozen.tonotope"));
    rig.session.save(&file, &rig.controls());

    let mut other = Rig::new(Preset::default());
    other.wait(BAR / 4);
    ["Presets", "Import"].into_iter().for_each(|name| other.click(name));
    other.browse_to(&file);
    other.click("Open");
    assert_eq!(other.bars(2), heard);
}
