//! The window's events, gathered as egui's input for the next frame.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use baseview::dpi::PhysicalPosition;
use baseview::{DropData, DropEffect, EventStatus, MouseButton, MouseEvent, ScrollDelta};
use copypasta::{ClipboardContext, ClipboardProvider};
use egui::{Event, HoveredFile, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, vec2};
use keyboard_types::{Code, KeyState, KeyboardEvent};

use crate::window::system::Keys;

#[derive(Default)]
pub struct Input {
    pub raw: RawInput,
    /// Those that the editor wanted in its last frame.
    pub keys: Keys,
    pointer: Pos2,
    modifiers: Modifiers,
    /// The buttons that egui believes to be down.
    held: Vec<PointerButton>,
    clipboard: Option<ClipboardContext>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Input {
    pub fn mouse(&mut self, event: MouseEvent, zoom: f32, scale: f64) -> EventStatus {
        let point = |position: PhysicalPosition<f64>| {
            Pos2::from(<[f32; 2]>::from(position.to_logical::<f32>(scale))) / zoom
        };
        match event {
            MouseEvent::CursorMoved { position, modifiers } => {
                self.hold(modifiers);
                self.move_to(point(position));
            }
            MouseEvent::ButtonPressed { button, modifiers } => {
                self.hold(modifiers);
                self.press(button, true);
            }
            MouseEvent::ButtonReleased { button, modifiers } => {
                self.hold(modifiers);
                self.press(button, false);
            }
            MouseEvent::WheelScrolled { delta, modifiers } => {
                self.hold(modifiers);
                self.scroll(delta, zoom);
            }
            // A drag goes on outside the window.
            MouseEvent::CursorLeft if self.held.is_empty() => self.raw.events.push(Event::PointerGone),
            MouseEvent::DragEntered { position, data, .. } | MouseEvent::DragMoved { position, data, .. } => {
                let hovered = |path| HoveredFile { path: Some(path), ..HoveredFile::default() };
                self.raw.hovered_files = files_in(data).map(hovered).collect();
                return self.offer(point(position), !self.raw.hovered_files.is_empty());
            }
            MouseEvent::DragDropped { position, data, .. } => {
                self.raw.hovered_files.clear();
                self.raw.dropped_files = files_in(data).map(|path| Arc::new(Dropped(path)) as _).collect();
                return self.offer(point(position), !self.raw.dropped_files.is_empty());
            }
            MouseEvent::DragLeft => {
                self.raw.hovered_files.clear();
                self.raw.events.push(Event::PointerGone);
            }
            _ => {}
        }
        EventStatus::Captured
    }

    fn move_to(&mut self, pointer: Pos2) {
        self.pointer = pointer;
        self.raw.events.push(Event::PointerMoved(pointer));
    }

    fn press(&mut self, button: MouseButton, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            _ => return,
        };
        let was_held = self.held.extract_if(.., |held| *held == button).count() > 0;
        self.held.extend(pressed.then_some(button));
        if pressed || was_held {
            let (pos, modifiers) = (self.pointer, self.modifiers);
            self.raw.events.push(Event::PointerButton { pos, button, pressed, modifiers });
        }
    }

    fn scroll(&mut self, delta: ScrollDelta, zoom: f32) {
        let (unit, delta) = match delta {
            ScrollDelta::Lines { x, y } => (MouseWheelUnit::Line, vec2(x, y)),
            // Only macOS gives these, and in its own points.
            ScrollDelta::Pixels { x, y } => (MouseWheelUnit::Point, vec2(x, y) / zoom),
        };
        let (phase, source) = (egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
        self.raw.events.push(Event::MouseWheel { unit, delta, modifiers: self.modifiers, phase, source });
    }

    fn offer(&mut self, pointer: Pos2, has_files: bool) -> EventStatus {
        self.move_to(pointer);
        if has_files { EventStatus::AcceptDrop(DropEffect::Copy) } else { EventStatus::Ignored }
    }

    /// The system takes the pointer with a file that is dragged out, and may never say that the button went up.
    pub fn let_go(&mut self) {
        self.press(MouseButton::Left, false);
        self.raw.events.push(Event::PointerGone);
    }

    /// Returns whether the key is the editor's, and not the host's.
    pub fn key(&mut self, event: &KeyboardEvent) -> bool {
        self.hold(event.modifiers);
        let (key, pressed) = (Key::from_name(&event.key.to_string()), event.state == KeyState::Down);
        let is_wanted = self.keys.include(key);
        // The release of a key that ended the typing comes when it is no longer wanted.
        if let Some(key) = key.filter(|_| is_wanted || !pressed) {
            let (repeat, modifiers) = (event.repeat, self.modifiers);
            self.raw.events.push(Event::Key { key, physical_key: None, pressed, repeat, modifiers });
        }
        if is_wanted && pressed {
            let typed = self.typed(event);
            self.raw.events.extend(typed);
        }
        is_wanted
    }

    fn typed(&mut self, event: &KeyboardEvent) -> Option<Event> {
        let Modifiers { command, ctrl, shift, alt, .. } = self.modifiers;
        // Windows reports AltGr as Ctrl and Alt.
        let (command, ctrl) = (command && !alt, ctrl && !alt);
        match (event.code, &event.key) {
            (Code::KeyX, _) if command => Some(Event::Cut),
            (Code::Delete, _) if shift && cfg!(windows) => Some(Event::Cut),
            (Code::KeyC | Code::Insert, _) if command => Some(Event::Copy),
            (Code::KeyV, _) if command => self.clipboard()?.get_contents().ok().map(Event::Paste),
            (Code::Insert, _) if shift => self.clipboard()?.get_contents().ok().map(Event::Paste),
            (_, keyboard_types::Key::Character(text)) if !command && !ctrl => Some(Event::Text(text.clone())),
            _ => None,
        }
    }

    pub fn copy(&mut self, text: String) {
        self.clipboard().map(|clipboard| clipboard.set_contents(text));
    }

    /// Made on first use, since on X11 it takes a thread and two connections.
    fn clipboard(&mut self) -> Option<&mut ClipboardContext> {
        self.clipboard = self.clipboard.take().or_else(|| ClipboardContext::new().ok());
        self.clipboard.as_mut()
    }

    fn hold(&mut self, held: keyboard_types::Modifiers) {
        let mac_cmd = cfg!(target_os = "macos") && held.meta();
        let command = if cfg!(target_os = "macos") { mac_cmd } else { held.ctrl() };
        let modifiers =
            Modifiers { alt: held.alt(), ctrl: held.ctrl(), shift: held.shift(), mac_cmd, command };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.raw.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    pub fn focus(&mut self, is_focused: bool) {
        self.raw.events.push(Event::WindowFocused(is_focused));
    }
}

fn files_in(data: DropData) -> impl Iterator<Item = PathBuf> {
    if let DropData::Files(files) = data { files } else { Vec::new() }.into_iter()
}
