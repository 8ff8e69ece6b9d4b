//! Choosing files, in the system's dialogs and in the editor's browser.

use std::fs;
use std::path::PathBuf;
use std::task::Poll;

use crossbeam::channel::{Receiver, Sender, unbounded};
use tonotope::editor::{FileAnswer, FileDialogs, FileQuestion, Pick};
use tonotope::files::midi;
use tonotope::preset::factory;

use super::material::riffs;
use super::rig::Rig;

/// What is to be picked, the folder that is shown, and where the answer goes.
type Dialog = (Pick, PathBuf, Sender<Option<Vec<PathBuf>>>);

/// File dialogs that the test answers.
struct Desktop(Sender<Dialog>);

impl FileDialogs for Desktop {
    fn ask(&self, question: &FileQuestion) -> FileAnswer {
        let (sender, answer) = unbounded();
        self.0.send((question.pick.clone(), question.folder.to_owned(), sender)).unwrap();
        Box::pin(std::future::poll_fn(move |_| answer.try_recv().map_or(Poll::Pending, Poll::Ready)))
    }
}

fn on_a_desktop() -> (Rig, Receiver<Dialog>) {
    let (rig, (dialogs, opened)) = (Rig::new(factory::default_preset()), unbounded());
    rig.daw.lock().unwrap().file_dialogs = Some(Box::new(move || Box::new(Desktop(dialogs.clone()))));
    (rig, opened)
}

#[test]
fn a_folder_starts_a_new_map_and_the_next_dialog_opens_beside_it() {
    let (mut rig, opened) = on_a_desktop();
    let folder = riffs(rig.folder.path(), 4);
    ["Edit motifs", "Add clips", "Map: Start a new map", "Choose a folder"]
        .into_iter()
        .for_each(|name| rig.click(name));
    let (pick, _, answer) = opened.try_recv().unwrap();
    assert_eq!(pick, Pick::Folder);
    answer.send(Some(vec![folder])).unwrap();
    rig.settle();
    assert_eq!(rig.session.preset().motifs.unwrap().sources().len(), 4);

    rig.close();
    rig.open();
    ["Edit motifs", "Add clips", "Choose files"].into_iter().for_each(|name| rig.click(name));
    let (pick, shown, answer) = opened.try_recv().unwrap();
    assert_eq!((pick, shown.as_path()), (Pick::Files, rig.folder.path()));
    let edits = rig.session.edits();
    answer.send(Some(Vec::new())).unwrap();
    rig.settle();
    assert!(!rig.shows("Add MIDI clips or songs") && rig.session.edits() == edits);
}

#[test]
fn a_name_gets_its_extension_but_replaces_no_file_unasked() {
    let (mut rig, opened) = on_a_desktop();
    let (typed, file) = (rig.folder.path().join("take"), rig.folder.path().join("take.mid"));
    let save = |rig: &mut Rig| {
        rig.click("Loop");
        let (pick, _, answer) = opened.try_recv().unwrap();
        assert_eq!(pick, Pick::NewFile("House band.mid".to_owned()));
        answer.send(Some(vec![typed.clone()])).unwrap();
        rig.settle();
        rig.settle();
    };
    save(&mut rig);
    assert!(midi::read(&file).unwrap().notes().count() > 30);

    fs::write(&file, "precious").unwrap();
    save(&mut rig);
    assert_eq!(fs::read(&file).unwrap(), b"precious");
    rig.click("Replace");
    assert!(midi::read(&file).is_ok());
}

#[test]
fn the_browser_takes_over_from_a_dialog_that_fails_and_lists_drives_and_keeps_its_folder() {
    let (mut rig, opened) = on_a_desktop();
    let folder = riffs(rig.folder.path(), 2);
    ["Edit motifs", "Add clips", "Choose files"].into_iter().for_each(|name| rig.click(name));
    opened.try_recv().unwrap().2.send(None).unwrap();
    rig.settle();
    rig.click("Drives");
    rig.click(folder.ancestors().last().unwrap().to_str().unwrap());
    rig.browse_to(&folder);

    rig.close();
    rig.daw.lock().unwrap().file_dialogs = None;
    rig.open();
    ["Edit motifs", "Add clips"].into_iter().for_each(|name| rig.click(name));
    assert!(rig.shows("riff 1.mid"));
}
