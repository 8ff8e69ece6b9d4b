//! Windows: the monitor, OLE's drag, and a hook that leaves the host its keys.
#![expect(unsafe_code, reason = "Windows is called through its C interface")]

use std::cell::Cell;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};

use baseview::dpi::NativeSize;
use baseview::{EventStatus, HandlerError, MouseEvent, WindowContext, WindowWaker};
use egui::Key;
use keyboard_types::KeyboardEvent;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windows::Win32::Foundation::*;
use windows::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromPoint,
};
use windows::Win32::System::Com::IDataObject;
use windows::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
use windows::Win32::System::LibraryLoader::*;
use windows::Win32::System::Ole::{DROPEFFECT, DROPEFFECT_COPY, DoDragDrop, IDropSource, IDropSource_Impl};
use windows::Win32::System::SystemServices::{MK_LBUTTON, MODIFIERKEYS_FLAGS};
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::Shell::{BHID_DataObject, IShellItem, SHCreateItemFromParsingName};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows_core::{BOOL, HRESULT, HSTRING, PCWSTR, Result, implement};

use super::Keys;
use super::Screen;

thread_local! {
    /// The editor that last had the keyboard, and the keys that it wants.
    static LISTENER: Cell<Option<(HWND, Keys)>> = const { Cell::new(None) };
}

/// A program with no console of its own still prints to the one that started it.
pub fn own_process(_: fn()) {
    // SAFETY: the process is the standalone, with no other window library, and a missing console is only an error.
    unsafe {
        baseview::assume_standalone_in_process();
        _ = AttachConsole(ATTACH_PARENT_PROCESS);
    }
}

/// A program that was started by a click has no console, and would end without a word.
pub fn alert_if_no_console(text: &str) {
    if io::stderr().as_raw_handle().is_null() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Tonotope").set_description(text).show();
    }
}

pub fn can_open_windows() -> bool {
    true
}

/// The monitor under the pointer, where a host is likeliest to open the window.
pub fn screen() -> Option<Screen> {
    let (mut pointer, mut dpi, mut vertical_dpi) = (POINT::default(), 0, 0);
    let mut info = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..MONITORINFO::default() };
    // SAFETY: each call writes only to the locals that it is lent.
    unsafe {
        GetCursorPos(&mut pointer).ok()?;
        let monitor = MonitorFromPoint(pointer, MONITOR_DEFAULTTONEAREST);
        GetMonitorInfoW(monitor, &mut info).ok().ok()?;
        GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut dpi, &mut vertical_dpi).ok()?;
    }
    let whole = info.rcMonitor;
    let size = NativeSize::new(whole.right.abs_diff(whole.left), whole.bottom.abs_diff(whole.top));
    Some(Screen { size, scale: Some(f64::from(dpi) / f64::from(USER_DEFAULT_SCREEN_DPI)) })
}

/// Keeps this library in memory until the host quits.
pub fn stay_loaded() -> Result<()> {
    let flags = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    // SAFETY: with that flag the name is any address in the library, and is not read.
    unsafe { GetModuleHandleExW(flags, PCWSTR(stay_loaded as *const u16), &mut HMODULE::default()) }
}

pub struct System {
    window: HWND,
    hook: HHOOK,
    waker: WindowWaker,
    to_drag: Cell<Option<PathBuf>>,
}

impl System {
    pub fn new(window: &WindowContext) -> std::result::Result<Self, HandlerError> {
        let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
            return Err(io::Error::other("not a window of Windows").into());
        };
        // SAFETY: the hook is for this thread alone, and is removed on drop. Being newer than baseview's, it
        // is called first.
        let hook = unsafe { SetWindowsHookExW(WH_GETMESSAGE, Some(readdress), None, GetCurrentThreadId()) }?;
        Ok(Self {
            window: HWND(handle.hwnd.get() as _),
            hook,
            waker: window.waker(),
            to_drag: Cell::new(None),
        })
    }

    pub fn shown(&self) {}

    pub fn keep(&self, keys: Keys) {
        // SAFETY: it takes nothing.
        if unsafe { GetFocus() } == self.window {
            LISTENER.set(Some((self.window, keys)));
        }
    }

    /// The hook has already given the host its keys.
    pub fn settle_key(&self, _: &KeyboardEvent, _: bool) -> EventStatus {
        EventStatus::Captured
    }

    /// The drag runs a message loop of its own, which must not begin inside the message that paints.
    pub fn drag(&self, file: PathBuf) {
        self.to_drag.set(Some(file));
        self.waker.request_poll();
    }

    pub fn poll(&self) {
        // SAFETY: it takes a number. The state is negative while the primary button is down.
        let is_held = || unsafe { GetKeyState(VK_LBUTTON.0.into()) } < 0;
        if let Some(file) = self.to_drag.take().filter(|_| is_held()) {
            _ = drag_until_dropped(&file);
        }
    }

    /// Windows shows its own cursor.
    pub fn is_dragging(&self) -> bool {
        false
    }

    pub fn located(&self, event: MouseEvent) -> MouseEvent {
        event
    }
}

impl Drop for System {
    fn drop(&mut self) {
        LISTENER.set(LISTENER.get().filter(|(window, _)| *window != self.window));
        // SAFETY: the hook is this window's own.
        _ = unsafe { UnhookWindowsHookEx(self.hook) };
    }
}

fn drag_until_dropped(file: &Path) -> Result<()> {
    // SAFETY: baseview has set OLE up on this thread, and the interfaces count their own references.
    unsafe {
        let item: IShellItem = SHCreateItemFromParsingName(&HSTRING::from(file), None)?;
        let data: IDataObject = item.BindToHandler(None, &BHID_DataObject)?;
        // baseview answers the loss of the mouse by releasing it, which would take it from the drag.
        ReleaseCapture()?;
        DoDragDrop(&data, &IDropSource::from(Source), DROPEFFECT_COPY, &mut DROPEFFECT::default()).ok()
    }
}

#[implement(IDropSource)]
struct Source;

impl IDropSource_Impl for Source_Impl {
    fn QueryContinueDrag(&self, escaped: BOOL, held: MODIFIERKEYS_FLAGS) -> HRESULT {
        match (escaped.as_bool(), held.contains(MK_LBUTTON)) {
            (true, _) => DRAGDROP_S_CANCEL,
            (false, true) => S_OK,
            (false, false) => DRAGDROP_S_DROP,
        }
    }

    fn GiveFeedback(&self, _: DROPEFFECT) -> HRESULT {
        DRAGDROP_S_USEDEFAULTCURSORS
    }
}

/// baseview's hook swallows every key that is addressed to its window. This one addresses the host's keys
/// to the host's window first, so that they go through its message loop like any others.
unsafe extern "system" fn readdress(code: i32, removal: WPARAM, message: LPARAM) -> LRESULT {
    // SAFETY: for this code Windows passes a message that a hook may change.
    unsafe {
        if code == HC_ACTION as i32
            && let Some(message) = (message.0 as *mut MSG).as_mut()
            && matches!(message.message, WM_KEYDOWN | WM_KEYUP | WM_SYSKEYDOWN | WM_SYSKEYUP)
            && LISTENER
                .get()
                .is_some_and(|(window, keys)| window == message.hwnd && !keys.include(key_of(message)))
            && let Ok(parent) = GetParent(message.hwnd)
        {
            message.hwnd = parent;
        }
        CallNextHookEx(None, code, removal, message)
    }
}

/// Only the keys that the editor may want without wanting all.
fn key_of(message: &MSG) -> Option<Key> {
    Some(match VIRTUAL_KEY(message.wParam.0 as u16) {
        VK_LEFT => Key::ArrowLeft,
        VK_RIGHT => Key::ArrowRight,
        VK_UP => Key::ArrowUp,
        VK_DOWN => Key::ArrowDown,
        VK_DELETE => Key::Delete,
        VK_BACK => Key::Backspace,
        VK_ESCAPE => Key::Escape,
        VK_TAB => Key::Tab,
        VK_RETURN => Key::Enter,
        _ => return None,
    })
}
