//! A connection to the X server, with the words of its drag and drop protocol, XDND.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

pub const XDND_VERSION: u32 = 5;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        TARGETS, WM_STATE, XdndActionCopy, XdndAware, XdndDrop, XdndEnter, XdndFinished, XdndLeave,
        XdndPosition, XdndProxy, XdndSelection, XdndStatus, XdndTypeList,
        UriList: b"text/uri-list",
    }
}

pub struct Link {
    pub x11: RustConnection,
    pub atoms: Atoms,
    pub root: Window,
    /// A window that is never shown, for others to send to. It goes with the connection.
    pub mailbox: Window,
}

impl Link {
    pub fn open() -> Fallible<Self> {
        let (x11, number) = x11rb::connect(None)?;
        let (root, mailbox) = (x11.setup().roots[number].root, x11.generate_id()?);
        let events = CreateWindowAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
        x11.create_window(0, mailbox, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &events)?;
        let atoms = Atoms::new(&x11)?.reply()?;
        Ok(Self { x11, atoms, root, mailbox })
    }

    /// Empty if the window has no such property, or has gone.
    pub fn property(&self, window: Window, name: Atom) -> Vec<u32> {
        let asked = self.x11.get_property(false, window, name, AtomEnum::ANY, 0, u16::MAX.into());
        let reply = asked.ok().and_then(|asked| asked.reply().ok());
        reply.and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default()
    }

    /// The window that takes messages for this one, if it is still there to say so.
    pub fn proxy_of(&self, window: Window) -> Option<Window> {
        let named_by = |window| self.property(window, self.atoms.XdndProxy).first().copied();
        named_by(window).filter(|&proxy| named_by(proxy) == Some(proxy))
    }

    /// The host's windows that hold this one, from its parent out to the one that the window manager frames.
    pub fn frames_around(&self, mut window: Window) -> Fallible<Vec<Window>> {
        let mut frames = Vec::new();
        while self.property(window, self.atoms.WM_STATE).is_empty() {
            window = self.x11.query_tree(window)?.reply()?.parent;
            if window == self.root {
                break;
            }
            frames.push(window);
        }
        Ok(frames)
    }

    pub fn send(&self, to: Window, about: Window, kind: Atom, words: [u32; 5]) -> Fallible<()> {
        self.x11.send_event(
            false,
            to,
            EventMask::NO_EVENT,
            ClientMessageEvent::new(32, about, kind, words),
        )?;
        Ok(self.x11.flush()?)
    }
}
