//! Dragging a file out, as an XDND source. The pointer is polled, since baseview's connection has it grabbed.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt, EventMask, KeyButMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, SelectionRequestEvent, Window,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::link::{Fallible, Link, XDND_VERSION};
use crate::files::file_url;

const POLL_EVERY: Duration = Duration::from_millis(10);
/// How long a target may take to answer, or to fetch the file's name after the drop.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Dropping it cancels the drag, and waits for its thread.
pub struct Drag {
    /// Set when the button goes up.
    is_over: Arc<AtomicBool>,
    is_cancelled: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Drag {
    pub fn begin(file: PathBuf) -> Fallible<Self> {
        let uri = file_url(&file) + "\r\n";
        let (is_over, is_cancelled) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
        let mut source =
            Source { link: Link::open()?, uri, target: None, is_cancelled: is_cancelled.clone() };
        let over = is_over.clone();
        let thread = thread::Builder::new().spawn(move || {
            let followed = source.follow_pointer();
            over.store(true, Ordering::Relaxed);
            _ = followed.and_then(|()| source.let_go());
        })?;
        Ok(Self { is_over, is_cancelled, thread: Some(thread) })
    }

    pub fn is_going(&self) -> bool {
        !self.is_over.load(Ordering::Relaxed)
    }
}

impl Drop for Drag {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

struct Source {
    link: Link,
    uri: String,
    target: Option<Target>,
    is_cancelled: Arc<AtomicBool>,
}

#[derive(Clone, Copy, Default)]
struct Target {
    window: Window,
    /// Where its messages go: to its proxy, or to itself.
    mailbox: Window,
    version: u32,
    /// Where it was last told that the pointer is.
    place: Option<u32>,
    owes_answer: bool,
    accepts: bool,
}

impl Source {
    /// Until the button goes up.
    fn follow_pointer(&mut self) -> Fallible<()> {
        let atoms = self.link.atoms;
        self.link.x11.set_selection_owner(self.link.mailbox, atoms.XdndSelection, CURRENT_TIME)?;
        loop {
            let pointer = self.link.x11.query_pointer(self.link.root)?.reply()?;
            let is_held = pointer.mask.intersects(KeyButMask::BUTTON1);
            let under = self.target_in(pointer.child);
            if under.map(|target| target.window) != self.target.map(|target| target.window) {
                self.tell(atoms.XdndLeave, [0; 4])?;
                self.target = under;
                self.tell(
                    atoms.XdndEnter,
                    [under.map_or(0, |target| target.version << 24), atoms.UriList, 0, 0],
                )?;
            }
            // A target is told of one place at a time, but always of the last.
            if !is_held {
                self.wait_for_answer()?;
            }
            let place = u32::from(pointer.root_x as u16) << 16 | u32::from(pointer.root_y as u16);
            if let Some(target) =
                self.target.as_mut().filter(|target| !target.owes_answer && target.place != Some(place))
            {
                target.place = Some(place);
                target.owes_answer = true;
                self.tell(atoms.XdndPosition, [0, place, CURRENT_TIME, atoms.XdndActionCopy])?;
            }
            if !is_held || !self.listen()? {
                return Ok(());
            }
        }
    }

    fn let_go(&mut self) -> Fallible<()> {
        self.wait_for_answer()?;
        let is_cancelled = self.is_cancelled.load(Ordering::Relaxed);
        let Some(target) = self.target.as_mut().filter(|target| target.accepts && !is_cancelled) else {
            self.tell(self.link.atoms.XdndLeave, [0; 4])?;
            return Ok(self.link.x11.sync()?);
        };
        target.owes_answer = true;
        self.tell(self.link.atoms.XdndDrop, [0, CURRENT_TIME, 0, 0])?;
        self.wait_for_answer()
    }

    /// The outermost window under the pointer, from this one in, that takes drops.
    fn target_in(&self, mut window: Window) -> Option<Target> {
        while window != NONE {
            let mailbox = self.link.proxy_of(window).unwrap_or(window);
            if let Some(&version) = self.link.property(mailbox, self.link.atoms.XdndAware).first() {
                return Some(Target {
                    window,
                    mailbox,
                    version: version.min(XDND_VERSION),
                    ..Target::default()
                });
            }
            window = self.link.x11.query_pointer(window).ok()?.reply().ok()?.child;
        }
        None
    }

    fn tell(&self, kind: Atom, [first, second, third, fourth]: [u32; 4]) -> Fallible<()> {
        let words = [self.link.mailbox, first, second, third, fourth];
        self.target.map_or(Ok(()), |target| self.link.send(target.mailbox, target.window, kind, words))
    }

    fn wait_for_answer(&mut self) -> Fallible<()> {
        let start = Instant::now();
        while self.target.is_some_and(|target| target.owes_answer)
            && start.elapsed() < LONGEST_WAIT
            && self.listen()?
        {}
        Ok(())
    }

    /// Waits a moment and answers what came. Returns whether the drag goes on.
    fn listen(&mut self) -> Fallible<bool> {
        thread::sleep(POLL_EVERY);
        while let Some(event) = self.link.x11.poll_for_event()? {
            match (event, &mut self.target) {
                (Event::SelectionRequest(request), _) => self.hand_over(request)?,
                (Event::ClientMessage(message), Some(target)) => {
                    let [from, flags, ..] = message.data.as_data32();
                    if from == target.window || from == target.mailbox {
                        target.owes_answer = false;
                        target.accepts = flags & 1 == 1;
                    }
                }
                _ => {}
            }
        }
        Ok(!self.is_cancelled.load(Ordering::Relaxed))
    }

    fn hand_over(&self, request: SelectionRequestEvent) -> Fallible<()> {
        let Link { x11, atoms, .. } = &self.link;
        let SelectionRequestEvent { time, requestor, selection, target, mut property, .. } = request;
        if target == atoms.UriList {
            x11.change_property8(PropMode::REPLACE, requestor, property, target, self.uri.as_bytes())?;
        } else if target == atoms.TARGETS {
            x11.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &[atoms.UriList])?;
        } else {
            property = NONE;
        }
        let response_type = SELECTION_NOTIFY_EVENT;
        let done =
            SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        x11.send_event(false, requestor, EventMask::NO_EVENT, done)?;
        Ok(x11.flush()?)
    }
}
