//! Drops for an editor inside a host's window.
//!
//! GTK's file managers offer a drop only to the outermost window, and few hosts pass it in. So that window
//! is given a proxy, which carries the messages between the source and the editor.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, PropMode, Window};
use x11rb::wrapper::ConnectionExt as _;

use super::link::{Fallible, Link, XDND_VERSION};

/// Dropping it gives the host's window back, and waits for the thread.
pub struct Relay {
    link: Arc<Link>,
    frame: Window,
    thread: Option<JoinHandle<()>>,
}

impl Relay {
    /// None if the outermost window has a proxy, or is not mostly the editor and may want drops of its own.
    pub fn begin(editor: Window) -> Fallible<Option<Self>> {
        let link = Arc::new(Link::open()?);
        let (x11, atoms, mailbox) = (&link.x11, link.atoms, link.mailbox);
        let Some(frame) = link.frames_around(editor)?.pop() else { return Ok(None) };
        let area = |window| -> Fallible<u64> {
            let geometry = x11.get_geometry(window)?.reply()?;
            Ok(u64::from(geometry.width) * u64::from(geometry.height))
        };
        if link.proxy_of(frame).is_some() || area(frame)? > area(editor)? * 3 / 2 {
            return Ok(None);
        }
        x11.change_property32(PropMode::REPLACE, mailbox, atoms.XdndAware, AtomEnum::ATOM, &[XDND_VERSION])?;
        for window in [mailbox, frame] {
            x11.change_property32(PropMode::REPLACE, window, atoms.XdndProxy, AtomEnum::WINDOW, &[mailbox])?;
        }
        x11.flush()?;
        let shared = link.clone();
        let thread = thread::Builder::new().spawn(move || _ = carry(&shared, frame, editor))?;
        Ok(Some(Self { link, frame, thread: Some(thread) }))
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let Link { x11, atoms, mailbox, .. } = &*self.link;
        _ = x11.delete_property(self.frame, atoms.XdndProxy);
        _ = x11.destroy_window(*mailbox);
        _ = x11.flush();
        self.thread.take().map(JoinHandle::join);
    }
}

/// To the editor the mailbox is the source, and to the source the host's window is the target.
fn carry(link: &Link, frame: Window, editor: Window) -> Fallible<()> {
    let (atoms, mut source) = (link.atoms, x11rb::NONE);
    loop {
        let (kind, mut words) = match link.x11.wait_for_event()? {
            Event::ClientMessage(message) => (message.type_, message.data.as_data32()),
            Event::DestroyNotify(_) => return Ok(()),
            _ => continue,
        };
        if kind == atoms.XdndStatus || kind == atoms.XdndFinished {
            words[0] = frame;
            link.send(source, source, kind, words)?;
            continue;
        }
        source = std::mem::replace(&mut words[0], link.mailbox);
        if kind == atoms.XdndEnter {
            let types = link.property(source, atoms.XdndTypeList);
            link.x11.change_property32(
                PropMode::REPLACE,
                link.mailbox,
                atoms.XdndTypeList,
                AtomEnum::ATOM,
                &types,
            )?;
        } else if kind == atoms.XdndPosition {
            // baseview agrees to whatever is proposed, and after a move the source may delete its file.
            words[4] = atoms.XdndActionCopy;
        }
        link.send(editor, editor, kind, words)?;
    }
}
