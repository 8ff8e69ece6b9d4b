//! X11, over connections of our own beside baseview's.

mod dialogs;
mod drag;
mod link;
mod relay;

use std::cell::{Cell, RefCell};
use std::io::Error;
use std::path::PathBuf;

use baseview::dpi::NativeSize;
use baseview::{EventStatus, HandlerError, MouseEvent, WindowContext};
use keyboard_types::{Code, KeyState, KeyboardEvent};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask, KeyPressEvent, Window};
use x11rb::wrapper::ConnectionExt as _;

use super::Keys;
use super::Screen;
use drag::Drag;
use link::{Fallible, Link};
use relay::Relay;

pub use dialogs::SystemDialogs;

/// The dots an inch of a screen that is not scaled.
const PLAIN_DPI: f64 = 96.0;

/// Here a program is ended by a signal.
pub fn own_process(_: fn()) {}

pub fn can_open_windows() -> bool {
    true
}

/// The monitor under the pointer, where a host is likeliest to open the window, with baseview's scale.
pub fn screen() -> Option<Screen> {
    let (x11, number) = x11rb::connect(None).ok()?;
    let whole = &x11.setup().roots[number];
    let dpi = x11rb::resource_manager::new_from_default(&x11).ok()?.get_value::<u32>("Xft.dpi", "");
    let pointer = x11.query_pointer(whole.root).ok()?.reply().ok()?;
    let monitors = x11.randr_get_monitors(whole.root, true).ok().and_then(|asked| asked.reply().ok());
    let spans = |start: i16, length: u16, at: i16| at >= start && at.abs_diff(start) < length;
    let has_pointer = |one: &MonitorInfo| {
        spans(one.x, one.width, pointer.root_x) && spans(one.y, one.height, pointer.root_y)
    };
    let size = match monitors.and_then(|reply| reply.monitors.into_iter().find(has_pointer)) {
        Some(monitor) => NativeSize::new(monitor.width, monitor.height),
        None => NativeSize::new(whole.width_in_pixels, whole.height_in_pixels),
    };
    Some(Screen { size: size.cast(), scale: dpi.ok().flatten().map(|dpi| f64::from(dpi) / PLAIN_DPI) })
}

pub struct System {
    window: Window,
    /// Gets the window's keys too, as the server sent them; baseview keeps too little of one to pass it on.
    keys: Link,
    relay: Cell<Option<Relay>>,
    drag: RefCell<Option<Drag>>,
}

impl System {
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        let Ok(RawWindowHandle::Xlib(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
            return Err(Error::other("not a window of X11").into());
        };
        let (window, keys) = (handle.window as Window, Link::open().map_err(HandlerError::from_boxed)?);
        let listening =
            ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS | EventMask::KEY_RELEASE);
        keys.x11.change_window_attributes(window, &listening)?.check()?;
        Ok(Self { window, keys, relay: Cell::new(None), drag: RefCell::new(None) })
    }

    pub fn shown(&self) {
        self.relay.set(Relay::begin(self.window).ok().flatten());
    }

    pub fn keep(&self, _: Keys) {}

    pub fn settle_key(&self, event: &KeyboardEvent, is_wanted: bool) -> EventStatus {
        let cancels_drag = event.code == Code::Escape && self.drag.take().is_some_and(|drag| drag.is_going());
        if let Ok(Some(key)) = self.next_key(event.state)
            && !(is_wanted || cancels_drag)
        {
            _ = self.give_to_host(key);
        }
        EventStatus::Captured
    }

    /// None for a key that a program sent. The host may have, and the two would pass it to and fro.
    fn next_key(&self, state: KeyState) -> Fallible<Option<KeyPressEvent>> {
        self.keys.x11.sync()?;
        while let Some(event) = self.keys.x11.poll_for_event()? {
            // The server gives a window's second listener a false release before each press.
            if let (Event::KeyPress(key), KeyState::Down) | (Event::KeyRelease(key), KeyState::Up) =
                (&event, state)
            {
                return Ok(Some(*key).filter(|_| !event.sent_event()));
            }
        }
        Ok(None)
    }

    /// To the nearest of the host's windows that listens for keys.
    fn give_to_host(&self, key: KeyPressEvent) -> Fallible<()> {
        let (x11, frames) = (&self.keys.x11, self.keys.frames_around(self.window)?);
        let listens = |frame: &&Window| {
            let attributes = x11.get_window_attributes(**frame).ok().and_then(|asked| asked.reply().ok());
            attributes.is_some_and(|attributes| attributes.all_event_masks.contains(EventMask::KEY_PRESS))
        };
        // A toolkit that takes its keys from XInput listens on none.
        if let Some(&frame) = frames.iter().find(listens).or(frames.last()) {
            let key = KeyPressEvent { event: frame, child: x11rb::NONE, ..key };
            x11.send_event(false, frame, EventMask::NO_EVENT, key)?.check()?;
        }
        Ok(())
    }

    pub fn drag(&self, file: PathBuf) {
        self.drag.replace(Drag::begin(file).ok());
    }

    pub fn poll(&self) {}

    pub fn is_dragging(&self) -> bool {
        self.drag.borrow().as_ref().is_some_and(Drag::is_going)
    }

    pub fn located(&self, event: MouseEvent) -> MouseEvent {
        event
    }
}
