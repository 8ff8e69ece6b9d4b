//! File dialogs that a test answers.

use std::path::PathBuf;
use std::task::Poll;

use crossbeam::channel::{Receiver, Sender, unbounded};
use tonotope::editor::{FileAnswer, FileDialogs, FileQuestion, Pick};

type Paths = Option<Vec<PathBuf>>;
/// What is to be picked, the folder that is shown, and where the answer goes.
pub type Dialog = (Pick, PathBuf, Sender<Paths>);

#[derive(Clone)]
pub struct Desktop(Sender<Dialog>);

impl Desktop {
    pub fn new() -> (Self, Receiver<Dialog>) {
        let (sender, opened) = unbounded();
        (Self(sender), opened)
    }
}

impl FileDialogs for Desktop {
    fn ask(&self, question: &FileQuestion) -> FileAnswer {
        let (sender, answer) = unbounded();
        self.0.send((question.pick.clone(), question.folder.to_owned(), sender)).unwrap();
        Box::pin(std::future::poll_fn(move |_| answer.try_recv().map_or(Poll::Pending, Poll::Ready)))
    }
}
