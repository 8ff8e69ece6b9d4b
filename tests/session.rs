//! An instance's worker: its thread, cancelling, and what a host's save and restore do to work in hand.

#[expect(dead_code, reason = "the editor's tests use the rest")]
#[path = "common/material.rs"]
mod material;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use material::{RATE, Tap, riffs, taps};
use tonotope::controls::Controls;
use tonotope::engine::{Block, Engine, Transport};
use tonotope::music::Message;
use tonotope::preset::{Preset, factory};
use tonotope::session::{Direction, Job, Lesson, Notice, Outcome, Session, Subject};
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
    engine.process(&block, &mut vec![0.0; audio.len()], &mut |sent| {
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
    let restore = |session: &Session| session.restore(Ok(factory::default_preset()));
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
        let lesson = Lesson::begin(&session, Some(name.to_owned()), Listen::Hits, false);
        play(&mut engine, &taps([tap; 20], 1));
        assert_eq!(session.preset().sounds.map_or(0, |map| map.sounds().len()), so_far - 1);
        drop(lesson);
        assert_eq!(names(), ["kick", "hat"][..so_far]);
    }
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
