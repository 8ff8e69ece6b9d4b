//! macOS: the screen, a dragging session, and the one call that older systems lack.
#![expect(unsafe_code, reason = "AppKit is called through Objective-C")]

use std::io::Error;
use std::path::{Path, PathBuf};

use baseview::dpi::{LogicalPosition, NativeSize};
use baseview::{EventStatus, HandlerError, MouseEvent, WindowContext};
use keyboard_types::KeyboardEvent;
use objc2::rc::{Retained, Weak};
use objc2::runtime::{NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{
    AnyThread, ClassType, DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send, sel,
};
use objc2_app_kit::{
    NSApplication, NSApplicationDelegate, NSDragOperation, NSDraggingContext, NSDraggingItem,
    NSDraggingSession, NSDraggingSource, NSEvent, NSEventModifierFlags, NSEventType, NSScreen, NSView,
    NSWorkspace,
};
use objc2_foundation::{NSArray, NSNotification, NSPoint, NSProcessInfo, NSRect, NSSize, NSString, NSURL};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use super::Keys;
use super::Screen;

/// The side of the dragged file's icon, in points.
const ICON: f64 = 32.0;

/// baseview paces its frames with a call that came with macOS 14, and takes the host down without it.
pub fn can_open_windows() -> bool {
    NSView::class().responds_to(sel!(displayLinkWithTarget:selector:))
}

pub fn screen() -> Option<Screen> {
    let screen = NSScreen::mainScreen(MainThreadMarker::new()?)?;
    let size = screen.frame().size;
    Some(Screen {
        size: NativeSize::new(size.width, size.height).cast(),
        scale: Some(screen.backingScaleFactor()),
    })
}

define_class!(
    // SAFETY: NSObject asks nothing of a subclass. With no name given, the CLAP and the VST3 can share it.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    struct Source;

    unsafe impl NSObjectProtocol for Source {}

    unsafe impl NSDraggingSource for Source {
        #[unsafe(method(draggingSession:sourceOperationMaskForDraggingContext:))]
        fn operations(&self, _: &NSDraggingSession, _: NSDraggingContext) -> NSDragOperation {
            NSDragOperation::Copy
        }
    }
);

define_class!(
    // SAFETY: as for `Source`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = fn()]
    struct Delegate;

    unsafe impl NSObjectProtocol for Delegate {}

    unsafe impl NSApplicationDelegate for Delegate {
        #[unsafe(method(applicationWillTerminate:))]
        fn will_terminate(&self, _: &NSNotification) {
            self.ivars()();
        }
    }
);

/// Quit in the Dock ends the process without closing its window.
pub fn own_process(before_the_end: fn()) {
    let Some(main) = MainThreadMarker::new() else { return };
    // SAFETY: NSObject's `init` takes nothing, and returns the object.
    let delegate: Retained<Delegate> =
        unsafe { msg_send![super(Delegate::alloc(main).set_ivars(before_the_end)), init] };
    NSApplication::sharedApplication(main).setDelegate(Some(ProtocolObject::from_ref(&*delegate)));
    // The application does not keep its delegate alive.
    std::mem::forget(delegate);
}

pub struct System {
    /// Weak, since the view owns this.
    view: Weak<NSView>,
    source: Retained<Source>,
}

impl System {
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        let handle = window.window_handle().map_err(|error| Error::other(error.to_string()))?.as_raw();
        let (RawWindowHandle::AppKit(handle), Some(main_thread)) = (handle, MainThreadMarker::new()) else {
            return Err(Error::other("not a view on the main thread").into());
        };
        // SAFETY: the handle is that of a live view, and `init` is NSObject's own.
        let (view, source) = unsafe {
            (handle.ns_view.cast::<NSView>().as_ref(), msg_send![Source::alloc(main_thread), init])
        };
        Ok(Self { view: Weak::new(view), source })
    }

    pub fn shown(&self) {}

    pub fn keep(&self, _: Keys) {}

    /// baseview passes an ignored key up to the host's views.
    pub fn settle_key(&self, _: &KeyboardEvent, is_wanted: bool) -> EventStatus {
        if is_wanted { EventStatus::Captured } else { EventStatus::Ignored }
    }

    pub fn drag(&self, file: PathBuf) {
        if NSEvent::pressedMouseButtons() & 1 == 1 {
            self.begin_session(&file);
        }
    }

    fn begin_session(&self, file: &Path) -> Option<Retained<NSDraggingSession>> {
        let view = self.view.load()?;
        let (window, path) = (view.window()?, NSString::from_str(file.to_str()?));
        let pointer = window.mouseLocationOutsideOfEventStream();
        // A frame is drawn outside any event, so the one that a session begins with is made here.
        let event = NSEvent::mouseEventWithType_location_modifierFlags_timestamp_windowNumber_context_eventNumber_clickCount_pressure(
            NSEventType::LeftMouseDragged,
            pointer,
            NSEventModifierFlags::empty(),
            NSProcessInfo::processInfo().systemUptime(),
            window.windowNumber(),
            None,
            0,
            1,
            1.0,
        )?;
        let url = NSURL::fileURLWithPath(&path);
        let item = NSDraggingItem::initWithPasteboardWriter(
            NSDraggingItem::alloc(),
            ProtocolObject::from_ref(&*url),
        );
        let NSPoint { x, y } = view.convertPoint_fromView(pointer, None);
        let frame = NSRect::new(NSPoint::new(x - ICON / 2.0, y - ICON / 2.0), NSSize::new(ICON, ICON));
        // SAFETY: an image is one of the kinds of contents that it takes.
        unsafe {
            item.setDraggingFrame_contents(frame, Some(&NSWorkspace::sharedWorkspace().iconForFile(&path)))
        };
        let (items, source) =
            (NSArray::from_retained_slice(&[item]), ProtocolObject::from_ref(&*self.source));
        Some(view.beginDraggingSessionWithItems_event_source(&items, &event, source))
    }

    pub fn poll(&self) {}

    /// macOS shows its own cursor.
    pub fn is_dragging(&self) -> bool {
        false
    }

    /// baseview measures a drop from the bottom left of the host's window, and not in the view.
    pub fn located(&self, mut event: MouseEvent) -> MouseEvent {
        if let MouseEvent::DragEntered { position, .. }
        | MouseEvent::DragMoved { position, .. }
        | MouseEvent::DragDropped { position, .. } = &mut event
            && let Some(view) = self.view.load()
            && let Some(scale) = view.window().map(|window| window.backingScaleFactor())
        {
            let point =
                view.convertPoint_fromView(NSPoint::new(position.x / scale, position.y / scale), None);
            *position = LogicalPosition::new(point.x, point.y).to_physical(scale);
        }
        event
    }
}
