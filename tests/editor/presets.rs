//! Presets, and undoing.

use tonotope::controls::Control;
use tonotope::preset::{PresetError, factory};

use super::material::Tap;
use super::rig::Rig;
use super::uses::with_own_riffs;

#[test]
fn a_saved_preset_comes_back_whole_and_leaves_the_stage_switches_alone() {
    let mut rig = with_own_riffs();
    rig.click("riff 3 on the map");
    rig.enter("Density value", "35");
    let heard = rig.bars(2);
    rig.click("Presets");
    rig.enter("Preset name", "Live: set 1/2");
    ["Preview", "Free run", "Next preset"].into_iter().for_each(|name| rig.click(name));
    assert_ne!(rig.bars(2), heard);

    ["Presets", "Live- set 1-2", "Close"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(rig.bars(2), heard);
    assert!(rig.controls().is_on(Control::Preview) && rig.controls().is_on(Control::FreeRun));
}

#[test]
fn undo_and_redo_go_through_every_kind_of_edit() {
    let mut rig = with_own_riffs();
    let state = |rig: &Rig| rig.session.preset().to_bytes();
    let edits: [fn(&mut Rig); 8] = [
        |rig| rig.enter("Rename riff 1", "hook"),
        |rig| rig.click("Remove riff 2"),
        |rig| ["Tool: Pick sources", "hook on the map"].into_iter().for_each(|name| rig.click(name)),
        |rig| rig.click("Scene 4"),
        |rig| {
            ["Advanced", "Encoding", "Euclidean", "Advanced", "Teach sounds"]
                .into_iter()
                .for_each(|name| rig.click(name))
        },
        |rig| rig.teach("table", Tap::Knock),
        |rig| {
            rig.click("Back to the maps");
            rig.drag(&[rig.rect("table on the map").center(), rig.rect("hook on the map").center()]);
        },
        |rig| ["Presets", "Chords", "Close"].into_iter().for_each(|name| rig.click(name)),
    ];
    let mut states = vec![state(&rig)];
    for edit in edits {
        edit(&mut rig);
        assert!(!states.contains(&state(&rig)), "edit {} changed nothing", states.len());
        states.push(state(&rig));
    }
    assert_eq!(rig.controls()[Control::Follow], 0.0);
    for expected in states.iter().rev().skip(1) {
        rig.click("Undo");
        assert!(state(&rig) == *expected);
        assert_eq!(rig.controls()[Control::Follow], 1.0, "as it was before the preset was loaded");
    }
    for expected in &states[1..] {
        rig.click("Redo");
        assert!(state(&rig) == *expected);
    }
}

#[test]
fn a_damaged_preset_is_refused_by_name_and_never_overwritten() {
    let mut rig = Rig::new(factory::default_preset());
    let (heard, folder) = (rig.bars(2), rig.folder.path().to_owned());
    let damaged = &factory::default_preset().to_bytes()[..999];
    std::fs::write(folder.join("gig.tonotope"), damaged).unwrap();
    for (action, confirm, message) in
        [("Import", "Open", "was not loaded"), ("Export", "Replace", "was not saved")]
    {
        ["Presets", action].into_iter().for_each(|name| rig.click(name));
        rig.browse_to(&folder);
        ["gig.tonotope", confirm].into_iter().for_each(|name| rig.click(name));
        assert!(rig.shows(message) && rig.shows("gig.tonotope: damaged"));
        rig.click("Dismiss");
    }
    assert_eq!(std::fs::read(folder.join("gig.tonotope")).unwrap(), damaged);
    assert_eq!(rig.bars(2), heard);
}

#[test]
fn a_refused_state_is_explained_when_the_editor_opens() {
    let mut rig = Rig::new(factory::default_preset());
    rig.close();
    rig.session.restore(Err(PresetError::Newer(9)));
    rig.open();
    assert!(rig.shows("by a newer Tonotope"));
}
