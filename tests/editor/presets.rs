//! Presets, and undoing.

use egui::accesskit::Toggled;
use egui_kittest::kittest::{NodeT, Queryable};
use tonotope::controls::Control;
use tonotope::preset::{Preset, PresetError, factory};

use super::material::Tap;
use super::pages::with_own_riffs;
use super::rig::Rig;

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

/// Saves the first factory motif map as the user's own, told apart by its Density.
fn save_own(rig: &Rig, file: &str, density: f32) {
    let path = rig.folder.path().join("presets").join(file).with_extension("tonotope");
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let settings = [(Control::Density, density)].into();
    Preset { settings, ..factory::default_preset() }.save(&path).unwrap();
}

#[test]
fn the_arrows_walk_through_every_preset_both_ways_whatever_their_names() {
    let mut rig = Rig::new(factory::default_preset());
    rig.click("Next preset");
    rig.click("Previous preset");
    let own = [("Funk bass", 0.1), ("Trance arpeggios", 0.2), ("a/Set", 0.3), ("b/Set", 0.4)];
    own.iter().for_each(|&(file, density)| save_own(&rig, file, density));
    let loaded = |rig: &Rig| (rig.session.preset().name, rig.controls()[Control::Density]);
    let from_factory =
        factory::MOTIFS.iter().map(|map| (map.name, map.preset().controls()[Control::Density]));
    let all = from_factory.chain(own.map(|(file, density)| (file.rsplit('/').next().unwrap(), density)));
    let all: Vec<_> = all.map(|(name, density)| (name.to_owned(), density)).collect();

    for expected in all[1..].iter().chain(&all[..1]) {
        rig.click("Next preset");
        assert_eq!(loaded(&rig), *expected);
    }
    // Each step from a new window, which has no memory of the last.
    for expected in all.iter().rev() {
        rig.click("Previous preset");
        assert_eq!(loaded(&rig), *expected);
        rig.close();
        rig.open();
    }
}

#[test]
fn the_arrows_pass_a_preset_that_cannot_be_read() {
    let mut rig = Rig::new(factory::default_preset());
    save_own(&rig, "first", 0.1);
    std::fs::write(rig.folder.path().join("presets/second.tonotope"), "damaged").unwrap();
    rig.click("Previous preset");
    assert!(rig.shows("was not loaded"));
    rig.click("Previous preset");
    assert_eq!(rig.session.preset().name, "first");
}

#[test]
fn of_two_presets_with_one_name_only_the_loaded_one_is_ticked() {
    let mut rig = Rig::new(factory::default_preset());
    save_own(&rig, "Funk bass", 0.1);
    save_own(&rig, "Drums and percussion", 0.1);
    let ticks = |rig: &Rig, name: &str| -> Vec<bool> {
        let items = rig.window.get_all_by_label(name);
        items.map(|item| item.accesskit_node().toggled() == Some(Toggled::True)).collect()
    };
    rig.click("Presets");
    assert_eq!(ticks(&rig, "Drums and percussion"), [true, false]);
    rig.window.get_all_by_label("Funk bass").next().unwrap().click();
    rig.settle();
    assert_eq!(ticks(&rig, "Funk bass"), [true, false]);
    rig.click("Funk bass");
    assert_eq!(ticks(&rig, "Funk bass"), [false, true]);
    ["Close", "Undo", "Presets"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(ticks(&rig, "Funk bass"), [true, false]);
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
            ["Advanced", "Encoding", "Euclidean", "Advanced", "Open Listen", "Teach sounds"]
                .into_iter()
                .for_each(|name| rig.click(name))
        },
        |rig| rig.teach("table", Tap::Knock),
        |rig| {
            rig.click("Back to the maps");
            rig.drag(&[rig.rect("table on the map").center(), rig.rect("hook on the map").center()]);
        },
        |rig| ["Presets", "Lyrical lead", "Close"].into_iter().for_each(|name| rig.click(name)),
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
    rig.session.restore(Err(PresetError::Newer(9)), rig.controls());
    rig.open();
    assert!(rig.shows("by a newer Tonotope"));
}
