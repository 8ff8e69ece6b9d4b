//! Editing notes in the roll, chords on the circle, and what is dragged out.

use egui::{Key, PointerButton, Vec2, vec2};
use tonotope::controls::Control;
use tonotope::music::Take;
use tonotope::preset::{Preset, factory};

use super::material::riff;
use super::rig::{BAR, Rig};
use super::uses::{part, sent, written};

/// One source of eighths that begins on 1.1.1 and has a rest on 1.1.2, open for editing.
fn editing() -> Rig {
    let mut rig = Rig::new(Preset::default());
    let file = rig.folder.path().join("riff.mid");
    Take { notes: riff(1), beats: 4.0, ..Take::default() }.save(&file).unwrap();
    rig.drop_files(&[&file]);
    ["riff on the map", "Piano roll"].into_iter().for_each(|name| rig.click(name));
    rig
}

/// The beat, length, pitch and velocity of the loop's notes in its first eighth.
fn opening(rig: &mut Rig) -> Vec<(f64, f64, u8, u8)> {
    rig.wait(BAR / 8);
    let song = rig.drag_out("Loop");
    song.notes()
        .filter(|note| note.beat < 0.5)
        .map(|note| (note.beat, note.length, note.pitch, note.velocity))
        .collect()
}

#[test]
fn a_note_is_moved_resized_softened_added_and_deleted_and_undo_takes_each_back() {
    let (mut rig, pitch) = (editing(), riff(1)[0].pitch);
    let (first, ground) = (rig.rect_containing(" at 1.1.1"), rig.rect("Notes of the lead"));
    let (step, row) = (vec2(ground.width() / 16.0, 0.0), vec2(0.0, -first.height() - 1.0));
    let mut states = vec![opening(&mut rig)];
    let mut expect = |rig: &mut Rig, notes: &[(f64, f64, u8, u8)]| {
        states.push(opening(rig));
        assert_eq!(states.last().unwrap(), notes);
    };
    rig.drag(&[first.center(), first.center() + step + row]);
    expect(&mut rig, &[(0.25, 0.25, pitch + 1, 100)]);
    let end = rig.rect_containing(" at 1.1.2").right_center() - vec2(2.0, 0.0);
    rig.drag(&[end, end + step]);
    expect(&mut rig, &[(0.25, 0.5, pitch + 1, 100)]);
    let stalk = ground.left_bottom() + step - vec2(0.0, 10.0);
    rig.drag(&[stalk, stalk + vec2(0.0, 30.0)]);
    expect(&mut rig, &[(0.25, 0.5, pitch + 1, 1)]);
    rig.drag(&[first.center() - row; 2]);
    expect(&mut rig, &[(0.0, 0.5, pitch - 1, 1), (0.25, 0.5, pitch + 1, 1)]);
    for pressed in [true, false] {
        rig.button(first.center() + step + row, PointerButton::Secondary, pressed);
    }
    rig.settle();
    expect(&mut rig, &[(0.0, 0.5, pitch - 1, 1)]);
    rig.drag(&[first.center() - row; 2]);
    rig.window.key_press(Key::ArrowUp);
    rig.settle();
    expect(&mut rig, &[(0.0, 0.5, pitch, 1)]);
    rig.drag(&[first.center(); 2]);
    rig.window.key_press(Key::Delete);
    rig.settle();
    expect(&mut rig, &[]);
    for state in states.iter().rev().skip(1) {
        rig.click("Undo");
        assert_eq!(&opening(&mut rig), state);
    }
    assert_eq!(rig.session.preset().motifs.unwrap().sources().len(), 1);
}

#[test]
fn a_note_that_is_dragged_past_the_loop_stops_at_its_ends() {
    let mut rig = editing();
    let (count, first) = (sent(&mut rig, 1).len(), rig.rect_containing(" at 1.1.1").center());
    rig.drag(&[first, first + Vec2::new(3000.0, 0.0)]);
    let notes = part(&sent(&mut rig, 1), 0);
    assert_eq!((notes.len(), notes[count - 1]), (count, (15, riff(1)[0].pitch)));
}

#[test]
fn editing_one_part_of_a_section_leaves_the_others_and_the_other_sections() {
    let mut rig = Rig::new(factory::default_preset());
    let play = |rig: &mut Rig| {
        ["Peak on the map", "Groove on the map"].map(|name| {
            rig.click(name);
            sent(rig, 4)
        })
    };
    let [peak, groove] = play(&mut rig);
    ["Drums part", "Edit its notes"].into_iter().for_each(|name| rig.click(name));
    rig.click_with(PointerButton::Secondary, "Kick at 1.2.1");
    rig.click("Back to the maps");
    let without: Vec<_> = groove.iter().copied().filter(|&note| note != (4, 9, 36)).collect();
    assert_eq!(play(&mut rig), [peak, without.clone()]);
    assert_eq!(without.len(), groove.len() - 1);
}

#[test]
fn chords_that_are_clicked_on_the_circle_are_played_a_bar_each() {
    let mut rig = Rig::new(factory::find("house-bass").unwrap().preset());
    ["F#m on the circle", "D on the circle", "Chords"].into_iter().for_each(|name| rig.click(name));
    let notes = part(&sent(&mut rig, 2), 0);
    assert_eq!([0, 16].map(|bar| notes.iter().find(|note| note.0 >= bar).unwrap().1 % 12), [6, 2]);
    rig.click("E on the circle");
    assert_eq!(rig.session.preset().progression.unwrap().to_string(), "E");
}

#[test]
fn the_song_and_the_capture_that_are_dragged_out_are_what_is_sent() {
    let mut rig = Rig::new(factory::default_preset());
    rig.automate(Control::Swing, 0.3);
    rig.click("Chain");
    let song = written(&rig.drag_out("Song"));
    let played = sent(&mut rig, 64);
    assert_eq!(song, played);
    let last_bars: Vec<_> = played
        .iter()
        .filter_map(|&(step, channel, pitch)| Some((step.checked_sub(56 * 16)?, channel, pitch)))
        .collect();
    rig.wait(BAR);
    assert_eq!(written(&rig.drag_out("Capture")), last_bars);
}

#[test]
fn a_drag_that_is_let_go_over_the_window_adds_nothing() {
    let mut rig = Rig::new(factory::default_preset());
    let from = rig.rect("Loop").center();
    rig.drag(&[from, from + vec2(0.0, -40.0)]);
    let file = rig.daw.lock().unwrap().dragged[0].clone();
    rig.drop_files(&[&file]);
    assert_eq!((rig.session.edits(), file.file_name().unwrap().to_str()), (0, Some("House band loop.mid")));
}
