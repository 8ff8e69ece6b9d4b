//! The five things that a musician does, by the window alone, and judged by the MIDI.

use egui::Vec2;
use tonotope::controls::Control;
use tonotope::music::{Role, Song};
use tonotope::preset::{Preset, factory};

use super::material::{self, Tap, bass_line, riff, taps};
use super::pages::{steps, with_own_riffs};
use super::rig::{BAR, Rig};

/// Each note's sixteenth, channel and pitch, sorted.
pub type Notes = Vec<(usize, u8, u8)>;

pub fn sent(rig: &mut Rig, bars: usize) -> Notes {
    rig.wait_for_multiple(bars * BAR);
    let step = |(sample, channel, pitch): (usize, u8, u8)| ((sample * 16 + BAR / 2) / BAR, channel, pitch);
    let mut notes: Notes = rig.wait(bars * BAR).into_iter().map(step).collect();
    notes.sort_unstable();
    notes
}

pub fn written(song: &Song) -> Notes {
    let mut notes: Notes =
        song.notes().map(|note| ((note.beat * 4.0).round() as usize, note.channel, note.pitch)).collect();
    notes.sort_unstable();
    notes
}

pub fn part(notes: &Notes, channel: u8) -> Vec<(usize, u8)> {
    notes.iter().filter(|note| note.1 == channel).map(|note| (note.0, note.2)).collect()
}

#[test]
fn in_the_first_minute_the_band_follows_the_puck_and_typed_chords_and_its_loop_is_dragged_out() {
    let mut rig = Rig::new(factory::default_preset());
    let first = sent(&mut rig, 4);
    rig.drag(&["Puck", "Peak on the map"].map(|name| rig.rect(name).center()));
    let moved = sent(&mut rig, 4);
    assert!(
        Role::ALL.iter().all(|role| part(&first, role.channel(false)) != part(&moved, role.channel(false)))
    );

    rig.click("Chords");
    rig.enter("Progression", "Dm7 G7 Cmaj7");
    let played = sent(&mut rig, 12);
    let bass = part(&played, Role::Bass.channel(false));
    let roots = [0, 1, 2].map(|bar| bass.iter().find(|note| note.0 >= 16 * bar).unwrap().1 % 12);
    assert_eq!(roots, [2, 7, 0]);
    assert_eq!(written(&rig.drag_out("Loop")), played);
    let alone = written(&rig.drag_out("Bass part"));
    assert_eq!((part(&alone, 1), alone.len()), (bass.clone(), bass.len()));
}

#[test]
fn own_clips_are_dropped_one_is_corrected_and_a_morph_is_mended_and_kept() {
    let mut rig = Rig::new(factory::default_preset());
    let folder = material::pack(rig.folder.path());
    rig.drop_files(&[&folder]);
    assert!(rig.shows("Added 6 files: 3 drums, 3 bass") && rig.shows("now play in A minor"));
    let go_to = |rig: &mut Rig, clip: &str| {
        let map = rig.session.preset().motifs.unwrap();
        let has_it = |source: &&tonotope::motifs::Source| {
            source.section.clips().iter().any(|own| own.name == clip && !own.is_borrowed())
        };
        let name = format!("{} on the map", map.sources().iter().find(has_it).unwrap().name);
        rig.click(&name);
        name
    };
    go_to(&mut rig, "low 2");
    let in_one_key = part(&sent(&mut rig, 1), 0);
    assert_eq!(
        in_one_key.iter().map(|note| (note.0, note.1 % 12)).collect::<Vec<_>>(),
        bass_line(2).iter().map(|note| (note.0, note.1 % 12)).collect::<Vec<_>>()
    );
    ["Dismiss", "One key"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(part(&sent(&mut rig, 1), 0)[0], (0, 38));

    ["Role of low 1", "lead"].into_iter().for_each(|name| rig.click(name));
    let ends = ["low 1", "low 0"].map(|clip| go_to(&mut rig, clip));
    assert_eq!(part(&sent(&mut rig, 1), Role::Bass.channel(false)), bass_line(0));

    let other = go_to(&mut rig, "low 2");
    let [from, to] = [&ends[1], &other].map(|name| rig.rect(name).center());
    rig.drag(&[from, from.lerp(to, 0.45)]);
    let morph = sent(&mut rig, 1);
    ["Bass part", "Edit its notes"].into_iter().for_each(|name| rig.click(name));
    let note = rig.rect_containing(" at 1.1.1");
    rig.drag(&[note.center(), note.center() - Vec2::new(0.0, 2.0 * (note.height() + 1.0))]);
    let mut mended = morph.clone();
    mended.iter_mut().filter(|note| (note.0, note.1) == (0, 1)).for_each(|note| note.2 += 2);
    ["Back to the maps", &other, "Edited 1 on the map"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(sent(&mut rig, 1), mended);
}

#[test]
fn a_kit_that_is_taught_drum_by_drum_and_checked_sends_two_drums_struck_together() {
    let mut rig = Rig::new(factory::default_preset());
    ["Open Listen", "Teach sounds", "New sound map"].into_iter().for_each(|name| rig.click(name));
    for (name, tap) in [("kick", Tap::Thump), ("snare", Tap::Knock), ("hat", Tap::Tick)] {
        rig.teach(name, tap);
    }
    // Across a room, its notes neither begin nor end with a click.
    let edge = |index: usize| ((index % 24_000).min(24_000 - index % 24_000) as f32 / 500.0).min(1.0);
    let band: Vec<f32> = material::strum(0.6, 6)
        .iter()
        .enumerate()
        .map(|(index, sample)| 0.1 * edge(index) * sample)
        .collect();
    let over_band = |drums: Vec<f32>| {
        drums.iter().zip(band.iter().cycle()).map(|(drum, band)| drum + band).collect::<Vec<_>>()
    };
    ["Send only these", "Sound check"].into_iter().for_each(|name| rig.click(name));
    rig.hear(&band);
    rig.hear(&over_band(taps([Tap::Thump, Tap::Tick, Tap::Knock].repeat(8), 2)));
    rig.click("Done");
    assert!(rig.session.preset().sounds.unwrap().bleed().is_some());
    assert_eq!(rig.hear(&band), []);
    let together =
        taps([Tap::Thump; 4], 3).iter().zip(taps([Tap::Tick; 4], 4)).map(|(kick, hat)| kick + hat).collect();
    let mut pitches: Vec<u8> = rig.hear(&over_band(together)).into_iter().map(|note| note.2).collect();
    pitches.sort_unstable();
    assert_eq!(pitches, [[36; 4], [42; 4]].concat());
}

#[test]
fn in_a_duet_it_comes_in_on_the_bar_with_the_section_that_fits_and_stops_with_the_drummer() {
    let mut rig = Rig::new(factory::default_preset());
    rig.playing = false;
    let folder = material::pack(rig.folder.path());
    rig.drop_files(&[&folder]);
    ["beat 2 on the map", "Duet", "I play the drums"].into_iter().for_each(|name| rig.click(name));
    rig.drum(&"k...s...k...s...".repeat(4));
    let bar = rig.drum("k...s...k...s...");
    let map = rig.session.preset().motifs.unwrap();
    let fitting = map.band(map.sources()[map.source_named("beat 0").unwrap()].node)[Role::Bass].played();
    assert!(bar.iter().all(|note| note.1 != 9));
    // The next downbeat may come a moment early, and this one have done so.
    let pitches: Vec<u8> = fitting.map(|note| note.pitch).collect();
    let heard: Vec<u8> = bar.iter().map(|note| note.2).collect();
    assert!(
        heard.windows(pitches.len() - 1).any(|run| run == &pitches[1..]) && heard.len() <= pitches.len() + 1,
        "{heard:?}"
    );
    rig.wait(3 * BAR);
    assert_eq!(rig.wait(2 * BAR), []);
}

#[test]
fn on_stage_scenes_change_on_the_bar_and_panic_works_with_the_files_gone_and_the_editor_closed() {
    let mut rehearsal = with_own_riffs();
    ["riff 2 on the map", "Scene 1", "riff 7 on the map", "Scene 2"]
        .into_iter()
        .for_each(|name| rehearsal.click(name));
    let (project, controls) = (rehearsal.session.preset().to_bytes(), rehearsal.controls());
    drop(rehearsal);

    let mut rig = Rig::new(Preset::default());
    rig.close();
    rig.daw.lock().unwrap().controls = controls;
    rig.session
        .restore(Preset::from_bytes(&project).map(|preset| (preset, Default::default())), rig.controls());
    rig.wait(BAR / 4);
    rig.automate(Control::Scene, 1.0);
    let rest: Vec<_> = rig
        .wait(3 * BAR / 4)
        .into_iter()
        .map(|(sample, _, pitch)| (4 + sample / (BAR / 16), pitch))
        .collect();
    assert_eq!(rest, steps(&riff(7)).into_iter().filter(|note| note.0 >= 4).collect::<Vec<_>>());
    assert_eq!(
        rig.wait(BAR).iter().map(|note| note.2).collect::<Vec<_>>(),
        riff(2).iter().map(|note| note.pitch).collect::<Vec<_>>()
    );

    rig.open();
    rig.click("Scene 2");
    assert_eq!(rig.bars(1), steps(&riff(7)));
    rig.click("Panic");
    assert_eq!(rig.bars(1), []);
    rig.click("Panic");
    assert_eq!(rig.bars(1), steps(&riff(7)));
}
