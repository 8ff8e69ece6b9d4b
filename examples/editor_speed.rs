//! Times the editor's frames and actions, in CPU time. `cargo xtask bench editor` runs it.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/common/material.rs"]
mod material;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/editor/rig.rs"]
mod rig;

use cpu_time::ProcessTime;
use material::{Tap, taps};
use rig::{BAR, Rig};
use tonotope::preset::factory;

fn print(work: &str, start: ProcessTime, repeats: u32) {
    println!(
        "{:<64} {:>10.3} ms",
        format!("editor: {work}"),
        start.elapsed().as_secs_f64() * 1e3 / f64::from(repeats)
    );
}

/// Laying out, the accessibility tree and tessellation, while hits are heard and the engine runs.
fn frames(rig: &mut Rig, work: &str) {
    let audio = taps([Tap::Thump, Tap::Tick, Tap::Knock].repeat(20), 1);
    let start = ProcessTime::now();
    for block in audio.chunks(800).take(600) {
        rig.hear(block);
        let context = &rig.window.ctx;
        std::hint::black_box(
            context.tessellate(rig.window.output().shapes.clone(), context.pixels_per_point()),
        );
    }
    print(work, start, 600);
}

/// From the last click to the finished map, with the frames that a click takes.
fn action(rig: &mut Rig, work: &str, clicks: &[&str]) {
    let (last, first) = clicks.split_last().expect("an action has a click");
    first.iter().for_each(|name| rig.click(name));
    let (start, edits) = (ProcessTime::now(), rig.session.edits());
    let at = rig.rect(last).center();
    rig.button(at, egui::PointerButton::Primary, true);
    rig.button(at, egui::PointerButton::Primary, false);
    while rig.session.work().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    rig.window.step();
    print(work, start, 1);
    assert!(rig.session.edits() > edits, "{work} changed nothing");
    rig.settle();
}

fn main() {
    let start = ProcessTime::now();
    let mut rig = Rig::new(factory::default_preset());
    print("a new instance and its first five frames", start, 1);
    rig.click("Open Listen");
    rig.wait(8 * BAR);
    frames(&mut rig, "a frame with the default maps");

    action(&mut rig, "load a factory preset", &["Next preset"]);
    action(&mut rig, "undo", &["Undo"]);
    let map = rig.rect("Puck");
    rig.drag(&[map.center(), map.lerp_inside(egui::vec2(0.6, 0.55))]);
    rig.wait(BAR);
    action(&mut rig, "keep a motif", &["Keep"]);
    rig.click("Piano roll");
    frames(&mut rig, "a frame while notes are edited");
    action(&mut rig, "add a note to a section", &["Bass part", "Notes of the bass"]);
    rig.click("Back to the maps");
    for what in ["Loop", "Song"] {
        let start = ProcessTime::now();
        rig.drag_out(what);
        print(&format!("drag out the {}, with 20 frames", what.to_lowercase()), start, 1);
    }
    let folder = material::riffs(rig.folder.path(), 48);
    ["Edit motifs", "Add clips"].into_iter().for_each(|name| rig.click(name));
    rig.browse_to(&folder);
    action(&mut rig, "add 48 clips", &["Add this folder"]);
    action(&mut rig, "retrain the motif map on 32 x 32", &["Advanced", "Motif lattice", "32 × 32"]);
    action(&mut rig, "retrain the factory drums on 32 x 32", &["Sound lattice", "32 × 32"]);
    rig.click("Advanced");
    frames(&mut rig, "a frame with a band and a sound map of 32 x 32, and 60 sources");
    action(&mut rig, "store a scene", &["Edit motifs", "New motif map", "Scene 1"]);

    ["Back to the maps", "Teach sounds", "New sound map"].into_iter().for_each(|name| rig.click(name));
    rig.teach("kick", Tap::Thump);
    rig.teach("hat", Tap::Tick);
    rig.enter("Sound name", "snare");
    rig.hear(&taps([Tap::Knock; 20], 1));
    action(&mut rig, "teach a third sound", &["Done"]);
    action(&mut rig, "set a sound to Ignore", &["Ignore hat"]);
}
