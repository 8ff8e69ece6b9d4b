//! Frames, the pointer and the keyboard. An editor runs on the test's thread, so whatever waits here also
//! hands out that thread's messages.
#![expect(unsafe_code, reason = "Windows is called through its C interface")]

use std::cell::RefCell;
use std::time::{Duration, Instant};

use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::Graphics::Gdi::{GetDC, GetPixel, ReleaseDC};
use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows_core::{HSTRING, w};

use crate::embedded;

thread_local! {
    /// The keys that have come to this thread's frames.
    pub static KEYS: RefCell<Vec<VIRTUAL_KEY>> = const { RefCell::new(Vec::new()) };
}

/// A window with no border, at the top of the screen.
pub struct Frame(pub HWND);

impl Frame {
    pub fn at(left: i16, size: [u32; 2]) -> Self {
        let (name, [width, height]) = (w!("Frame"), size.map(|side| side as i32));
        let class = WNDCLASSW { lpfnWndProc: Some(note_keys), lpszClassName: name, ..WNDCLASSW::default() };
        let (style, plain) = (WS_POPUP | WS_VISIBLE | WS_CLIPCHILDREN, WINDOW_EX_STYLE(0));
        // SAFETY: the names are static. Registering the class again fails, and does no harm.
        let window = unsafe {
            RegisterClassW(&class);
            CreateWindowExW(plain, name, name, style, left.into(), 0, width, height, None, None, None, None)
        };
        Self(window.unwrap())
    }

    pub fn id(&self) -> u32 {
        self.0.0 as u32
    }

    pub fn is_empty(&self) -> bool {
        // SAFETY: the window lives until it is dropped.
        unsafe { GetWindow(self.0, GW_CHILD) }.is_err()
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        // SAFETY: it is this thread's window.
        _ = unsafe { DestroyWindow(self.0) };
    }
}

extern "system" fn note_keys(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    if message == WM_KEYDOWN {
        KEYS.with_borrow_mut(|keys| keys.push(VIRTUAL_KEY(first.0 as u16)));
    }
    // SAFETY: the message goes on as it came.
    unsafe { DefWindowProcW(window, message, first, second) }
}

/// Hands out messages for this long, or for as long as one of them takes.
pub fn wait(seconds: f32) {
    let (start, mut message) = (Instant::now(), MSG::default());
    while start.elapsed().as_secs_f32() < seconds {
        // SAFETY: the message is a local.
        unsafe {
            if PeekMessageW(&mut message, None, 0, 0, PM_REMOVE).as_bool() {
                _ = TranslateMessage(&message);
                DispatchMessageW(&message);
            } else {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }
}

pub fn until(what: &str, done: impl FnMut() -> bool) {
    embedded::until(what, || wait(0.05), done);
}

pub fn shows([x, y]: [i16; 2], [blue, green, red]: [u8; 3]) -> bool {
    // SAFETY: the screen's context is given back at once.
    let colour = unsafe {
        let screen = GetDC(None);
        let colour = GetPixel(screen, x.into(), y.into());
        ReleaseDC(None, screen);
        colour
    };
    colour.0.to_le_bytes() == [red, green, blue, 0]
}

/// A window of any program, if it is on the screen.
pub fn window_titled(title: &str) -> Option<HWND> {
    // SAFETY: the title outlives the call.
    unsafe { FindWindowW(None, &HSTRING::from(title)).ok().filter(|&found| IsWindowVisible(found).as_bool()) }
}

pub fn point([x, y]: [i16; 2]) {
    // SAFETY: it takes numbers.
    unsafe { SetCursorPos(x.into(), y.into()) }.unwrap();
    wait(0.4);
}

pub fn button(change: MOUSE_EVENT_FLAGS) {
    // SAFETY: it takes numbers.
    unsafe { mouse_event(change, 0, 0, 0, 0) };
    wait(0.4);
}

pub fn click(place: [i16; 2]) {
    point(place);
    [MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP].into_iter().for_each(button);
}

/// Presses the button and moves, but leaves it down.
pub fn carry([x, y]: [i16; 2], [to_x, to_y]: [i16; 2]) {
    point([x, y]);
    button(MOUSEEVENTF_LEFTDOWN);
    [[x + 15, y + 15], [x + 30, y + 30], [to_x - 2, to_y - 2], [to_x, to_y]].into_iter().for_each(point);
}

/// Holds these keys down together, and lets them go.
pub fn press(keys: &[VIRTUAL_KEY]) {
    for change in [KEYBD_EVENT_FLAGS(0), KEYEVENTF_KEYUP] {
        for key in keys {
            // SAFETY: both take numbers.
            unsafe {
                let scan_code = MapVirtualKeyW(key.0.into(), MAPVK_VK_TO_VSC) as u8;
                // Otherwise an arrow's scan code is that of the number pad.
                let extended = KEYBD_EVENT_FLAGS((VK_LEFT.0..=VK_DOWN.0).contains(&key.0).into());
                keybd_event(key.0 as u8, scan_code, change | extended, 0);
            }
            wait(0.05);
        }
    }
}

pub fn type_text(text: &str) {
    for unit in text.encode_utf16() {
        // SAFETY: it takes a number.
        let [key, shifts] = unsafe { VkKeyScanW(unit) }.to_le_bytes();
        let shift = (shifts == 1).then_some(VK_SHIFT);
        press(&Vec::from_iter(shift.into_iter().chain([VIRTUAL_KEY(key.into())])));
    }
}
