//! An instance's worker: its thread, cancelling, and what a host's save and restore do to work in hand.

#[expect(dead_code, reason = "the editor's tests use the rest")]
#[path = "common/material.rs"]
mod material;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use material::{RATE, Tap, riffs, taps};
use tonotope::controls::Control;
use tonotope::controls::Controls;
use tonotope::engine::Received;
use tonotope::engine::{Block, Engine, Transport};
use tonotope::music::Message;
use tonotope::music::Metre;
use tonotope::preset::{Link, Memory, Route};
use tonotope::preset::{Preset, factory};
use tonotope::session::Recorder;
use tonotope::session::{Direction, Job, Lesson, Notice, Outcome, Purpose, Session, Subject};
use tonotope::sounds::Listen;

fn instance() -> (Engine, Arc<Session>) {
    Session::new(factory::default_preset(), RATE)
}

/// The pitches that begin while `audio` is heard from the top of the song.
fn play(engine: &mut Engine, audio: &[f32]) -> Vec<u8> {
    let block = Block {
        audio,
        transport: Transport::steady(120.0, 0, RATE.into()),
        controls: &Controls::default(),
        midi: &[],
    };
    let mut pitches = Vec::new();
    engine.process(&block, &mut vec![[0.0; 2]; audio.len()], &mut |sent| {
        if let Message::NoteOn { pitch, .. } = sent.message {
            pitches.push(pitch);
        }
        true
    });
    pitches
}

fn bar(engine: &mut Engine) -> Vec<u8> {
    play(engine, &vec![0.0; 96_000])
}

fn finish(session: &Session) {
    while session.work().is_some() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Starts a job that names the preset "trained" once it is released, whether or not it was cancelled.
fn start_held_job(session: &Session) -> mpsc::Sender<()> {
    let ((started, has_started), (release, released)) = (mpsc::channel(), mpsc::channel());
    session.run(Job::new("Train", Subject::Motifs, move |_, _| {
        started.send(())?;
        released.recv()?;
        Ok(Outcome::new(|preset| preset.name = "trained".to_owned()))
    }));
    has_started.recv().unwrap();
    release
}

/// Lets the held job end, and waits until the worker has got past it.
fn release(session: &Session, held: mpsc::Sender<()>) {
    held.send(()).unwrap();
    session.run(Job::new("Nothing", Subject::Chords, |_, _| Ok(Outcome::new(|_| {}))));
    finish(session);
}

#[test]
fn the_old_map_plays_and_is_saved_until_training_ends_and_edits_made_meanwhile_stay() {
    let (mut engine, session) = instance();
    let (old, folder) = (bar(&mut engine), tempfile::tempdir().unwrap());
    let held = start_held_job(&session);
    session.run(Job::add_clips(vec![riffs(folder.path(), 8)], true));
    session.edit("MIDI learn", |preset| _ = preset.learnt.insert(1, tonotope::controls::Control::X));
    assert_eq!(bar(&mut engine), old);
    assert_eq!(session.preset().motifs, factory::default_preset().motifs);

    release(&session, held);
    assert_ne!(bar(&mut engine), old);
    assert_eq!((session.preset().motifs.unwrap().sources().len(), session.preset().learnt.len()), (8, 1));
}

#[test]
fn cancelling_undoing_or_a_restored_state_wins_over_training_in_flight() {
    let restore = |session: &Session| {
        session.restore(Ok((factory::default_preset(), Memory::default())), Controls::default())
    };
    let undo = |session: &Session| _ = session.travel(Direction::Undo, &Controls::default());
    for interrupt in [Session::cancel, undo, restore] {
        let (_engine, session) = instance();
        let held = start_held_job(&session);
        interrupt(&session);
        assert_eq!(session.work(), None);
        release(&session, held);
        assert_eq!((session.preset().name, session.notice()), (factory::default_preset().name, None));
    }
}

#[test]
fn dropping_an_instance_while_it_trains_cancels_and_joins_beside_another_that_plays() {
    let ((mut playing, _its_session), (engine, session)) = (instance(), instance());
    let before = bar(&mut playing);
    let (ended, (started, has_started)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let end = ended.clone();
    session.run(Job::new("Train", Subject::Motifs, move |_, progress| {
        started.send(())?;
        while progress.report(0.5).is_ok() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_millis(20));
        end.store(true, SeqCst);
        Ok(Outcome::new(|_| {}))
    }));
    session.run(Job::new("Never", Subject::Motifs, |_, _| std::process::abort()));
    has_started.recv().unwrap();
    drop((engine, session));
    assert!(ended.load(SeqCst));
    assert_eq!(bar(&mut playing), before);
}

#[test]
fn a_save_just_after_a_lesson_holds_its_sound_and_one_during_the_next_holds_the_first() {
    let (mut engine, session) = Session::new(Preset::default(), RATE);
    let names = || {
        session.preset().sounds.unwrap().sounds().iter().map(|sound| sound.name.clone()).collect::<Vec<_>>()
    };
    for (name, tap, so_far) in [("kick", Tap::Thump, 1), ("hat", Tap::Tick, 2)] {
        let lesson = Lesson::begin(
            &session,
            Purpose::Teach { name: Some(name.to_owned()), replaces: false },
            Listen::Hits,
        );
        play(&mut engine, &taps([tap; 20], 1));
        assert_eq!(session.preset().sounds.map_or(0, |map| map.sounds().len()), so_far - 1);
        drop(lesson);
        assert_eq!(names(), ["kick", "hat"][..so_far]);
    }
}

#[test]
fn a_lesson_that_is_cancelled_once_it_is_heard_leaves_the_engine_with_the_documents_sounds() {
    let (mut engine, session) = instance();
    let cowbell = session.program().preset().sounds.as_ref().unwrap().sounds().len();
    let hears_cowbell = |engine: &mut Engine| {
        session.remote().flashes().for_each(drop);
        play(engine, &taps([Tap::Ring], 2));
        session.remote().flashes().any(|flash| flash.sound == Some(cowbell))
    };
    let purpose = Purpose::Teach { name: Some("cowbell".to_owned()), replaces: false };
    let lesson = Lesson::begin(&session, purpose, Listen::Hits);
    play(&mut engine, &taps([Tap::Ring; 20], 1));
    drop(lesson);
    while session.work().is_some() && !hears_cowbell(&mut engine) {}
    assert!(hears_cowbell(&mut engine));
    session.cancel();
    session.run(Job::new("Nothing", Subject::Chords, |_, _| Err("so that it hands nothing over".into())));
    finish(&session);
    assert_eq!(hears_cowbell(&mut engine), session.preset().sounds.unwrap().sounds().len() > cowbell);
}

#[test]
fn a_panic_in_a_job_is_a_message_and_the_next_job_runs() {
    let (mut engine, session) = instance();
    let before = bar(&mut engine);
    session.run(Job::new("Train", Subject::Motifs, |_, _| panic!("a bug")));
    session.run(Job::new("Name", Subject::Motifs, |_, _| {
        Ok(Outcome::new(|preset| preset.name = "next".to_owned()))
    }));
    finish(&session);
    assert!(matches!(session.notice(), Some(Notice::Problem { why, .. }) if why.contains("a bug")));
    assert_eq!((session.preset().name.as_str(), bar(&mut engine)), ("next", before));
}

#[test]
fn training_runs_on_a_pool_of_its_own_with_one_thread() {
    let ((_engine, session), (tell, told)) = (instance(), mpsc::channel());
    session.run(Job::new("Train", Subject::Motifs, move |_, _| {
        tell.send((rayon::current_thread_index(), rayon::current_num_threads()))?;
        Ok(Outcome::new(|_| {}))
    }));
    assert_eq!(told.recv().unwrap(), (Some(0), 1));
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_changes_nothing() {
    let ((_engine, session), folder) = (instance(), tempfile::tempdir().unwrap());
    let file = folder.path().join("notes.mid");
    std::fs::write(&file, "not music").unwrap();
    let paths = || vec![file.clone()];
    for job in [
        Job::add_clips(paths(), true),
        Job::add_recordings(None, paths(), Listen::Hits, true),
        Job::learn_chords(paths()),
    ] {
        session.dismiss_notice();
        session.run(job);
        finish(&session);
        assert!(matches!(session.notice(), Some(Notice::Problem { why, .. }) if why.contains("notes.mid")));
    }
    assert_eq!(session.edits(), 0);
}

/// Records one note a beat in bars of `beats_a_bar`, with pitches that rise from 100.
fn record(engine: &mut Engine, session: &Arc<Session>, beats: usize, beats_a_bar: u8) -> Recorder {
    let recorder = Recorder::begin(session);
    let note = |beat: usize| {
        let (channel, pitch) = (0, 100 + beat as u8 % 24);
        let messages =
            [Message::NoteOn { channel, pitch, velocity: 90 }, Message::NoteOff { channel, pitch }];
        (0..)
            .zip(messages)
            .map(move |(half, message)| Received { offset: 24_000 * beat + 12_000 * half, message })
    };
    let midi: Vec<_> = (0..beats).flat_map(note).collect();
    let metre = Some(Metre { numerator: beats_a_bar, denominator: 4 });
    let transport = Transport { metre, ..Transport::steady(120.0, 0, RATE.into()) };
    let audio = &vec![0.0; 24_000 * beats];
    engine.process(
        &Block { audio, transport, controls: &Controls::default(), midi: &midi },
        &mut [],
        &mut |_| true,
    );
    recorder
}

/// How many notes the map's takes hold.
fn recorded_notes(session: &Session) -> usize {
    let sections = session.preset().motifs.unwrap().sections();
    sections
        .iter()
        .flat_map(|section| section.clips())
        .filter(|clip| clip.name.starts_with("Take"))
        .map(|clip| clip.notes().len())
        .sum()
}

#[test]
fn a_take_of_any_length_or_metre_is_kept_whole_and_pads_no_other_source() {
    for (beats, beats_a_bar) in [(4, 4), (12, 4), (20, 4), (44, 4), (9, 3), (10, 5)] {
        let (mut engine, session) = instance();
        let before = session.preset().motifs.unwrap();
        drop(record(&mut engine, &session, beats, beats_a_bar));
        finish(&session);
        assert_eq!((recorded_notes(&session), session.notice()), (beats, None));
        let after = session.preset().motifs.unwrap();
        for (old, new) in before.sources().iter().zip(after.sources()) {
            let [old, new] = [before.band(old.node), after.band(new.node)].map(|band| band.played().count());
            assert_eq!(new * before.bars(), old * after.bars(), "{beats} beats");
        }
    }
}

#[test]
fn a_take_outlasts_redo_and_a_preset_load_and_comes_back_after_undo() {
    let controls = &Controls::default();
    let interruptions: [&dyn Fn(&Session); 3] = [
        &|session| _ = session.travel(Direction::Redo, controls),
        &|session| _ = session.load_factory(&factory::MOTIFS[1], controls),
        &|session| _ = session.travel(Direction::Undo, controls),
    ];
    for (index, interrupt) in interruptions.into_iter().enumerate() {
        let (mut engine, session) = instance();
        let held = start_held_job(&session);
        drop(record(&mut engine, &session, 8, 4));
        interrupt(&session);
        release(&session, held);
        if index == 2 {
            assert_eq!(recorded_notes(&session), 0);
            session.travel(Direction::Redo, controls);
            finish(&session);
        }
        assert_eq!(recorded_notes(&session), 8);
    }
}

#[test]
fn a_lesson_outlasts_loading_a_map_that_listens_for_another_kind_of_sound() {
    let (mut engine, session) = instance();
    let lesson = Lesson::begin(
        &session,
        Purpose::Teach { name: Some("knock".to_owned()), replaces: false },
        Listen::Hits,
    );
    play(&mut engine, &taps([Tap::Knock; 10], 1));
    session.load_factory(factory::find("timbre").unwrap(), &Controls::default());
    drop(lesson);
    assert_eq!(session.preset().sounds.unwrap().sounds()[0].examples.len(), 10);
}

/// What each scene plays for eight bars.
fn scenes_of(preset: &Preset) -> Vec<Vec<(usize, Message)>> {
    let scene = |number: u8| {
        let (mut engine, _session) = Session::new(preset.clone(), 8000.0);
        let (controls, mut sent) = (&preset.controls().with(Control::Scene, number), Vec::new());
        let block = Block {
            audio: &[0.0; 128_000],
            transport: Transport::steady(120.0, 0, 8000.0),
            controls,
            midi: &[],
        };
        engine.process(&block, &mut [], &mut |event| {
            sent.push((event.offset, event.message));
            true
        });
        sent
    };
    (1..=8).map(scene).collect()
}

#[test]
fn no_edit_changes_a_stored_scene() {
    let ((mut engine, session), folder) = (instance(), tempfile::tempdir().unwrap());
    session.edit("Vary", |preset| {
        _ = preset.scenes[2].as_mut().unwrap().settings.insert(Control::Variation, 0.8)
    });
    let rehearsed = scenes_of(&session.preset());
    session.run(Job::add_clips(vec![riffs(folder.path(), 3)], false));
    session.run(Job::edit_motifs("Remove", |clips, _| _ = clips.remove(0)));
    session.run(Job::edit_motifs("Shuffle", |_, options| (options.seed, options.size) = (7, Some([12, 12]))));
    drop(record(&mut engine, &session, 16, 4));
    finish(&session);
    let saved = Preset::from_bytes(&session.preset().to_bytes()).unwrap();
    assert_eq!(saved.motifs.as_ref().unwrap().bars(), 4);
    assert!(scenes_of(&saved) == rehearsed && rehearsed[0] != rehearsed[1]);
}

#[test]
fn a_link_moves_with_its_source_and_a_path_or_link_whose_source_has_gone_is_reported() {
    let (_engine, session) = instance();
    let place_of = |name: &str| {
        let map = session.preset().motifs.unwrap();
        map.lattice().flat_place(map.sources()[map.source_named(name).unwrap()].node)
    };
    let preset = session.preset();
    let [first, second] = [0, 2].map(|index| preset.motifs.as_ref().unwrap().sources()[index].name.clone());
    let link = Link { sound: preset.sounds.unwrap().sounds()[0].name.clone(), place: place_of(&first) };
    let path = Route::Sources(vec![first.clone(), second.clone()]);
    session.edit("Set up", |preset| (preset.links, preset.path) = (vec![link.clone()], Some(path)));

    session.run(Job::edit_motifs("Shuffle", |_, options| options.seed = 3));
    finish(&session);
    assert_ne!(place_of(&first), link.place);
    assert_eq!((session.preset().links[0].place, session.notice()), (place_of(&first), None));

    session.run(Job::edit_motifs("Remove", |clips, _| _ = clips.remove(0)));
    finish(&session);
    assert_eq!(session.preset().path, Some(Route::Sources(vec![second])));
    let Some(Notice::Problem { why, .. }) = session.notice() else { panic!("nothing was said") };
    assert!(why.contains("path") && why.contains("linked") && why.matches(&first).count() == 2, "{why}");
}
