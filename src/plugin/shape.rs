//! The window's size and zoom, which the project keeps.

use std::sync::{Mutex, MutexGuard, PoisonError};

use egui::Vec2;
use nice_plug::editor::ResizeHint;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use serde::{Deserialize, Serialize};

use crate::editor::{DEFAULT_SIZE, SMALLEST_SIZE};

/// No screen is larger, in points.
const LARGEST_SIDE: f32 = 4096.0;

/// What a task bar, a title bar and a host's own strip take of a screen, in points.
const SURROUNDINGS: Vec2 = Vec2::new(20.0, 110.0);

pub(super) const RESIZING: ResizeHint =
    ResizeHint::resizable().with_min_logical_size(LogicalSize::new(SMALLEST_SIZE.x, SMALLEST_SIZE.y));

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub size: NativeSize<u32>,
    /// None if the system leaves it to the host.
    pub scale: Option<f64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Shape {
    /// In the screen's own points, which the zoom does not change.
    size: [f32; 2],
    pub zoom: f32,
    /// The screen's own pixels a point.
    #[serde(skip)]
    pub scale: f64,
    /// Asked for anew at each opening.
    #[serde(skip)]
    pub screen: Option<Screen>,
}

impl Default for Shape {
    fn default() -> Self {
        Self { size: DEFAULT_SIZE.into(), zoom: 1.0, scale: 1.0, screen: None }
    }
}

impl Shape {
    /// Large enough for the editor at its zoom.
    pub fn size(&self) -> LogicalSize<f32> {
        let size = Vec2::from(self.size).clamp(SMALLEST_SIZE * self.zoom, Vec2::splat(LARGEST_SIDE)).round();
        LogicalSize::new(size.x, size.y)
    }

    pub fn native_size(&self) -> NativeSize<u32> {
        NativeSize::from_size(self.size().into(), self.scale)
    }

    pub fn resize(&mut self, size: LogicalSize<f32>) {
        self.size = [size.width, size.height];
    }

    /// Takes the system's scale, or else the one that the host suggests, and fits the screen at it.
    pub fn rescale(&mut self, suggested: Option<f64>) {
        self.scale = self.screen.and_then(|screen| screen.scale).or(suggested).unwrap_or(self.scale);
        self.fit_screen();
    }

    pub fn fit_screen(&mut self) {
        if let Some(screen) = self.screen {
            let LogicalSize { width, height } = screen.size.cast::<f32>().to_logical(self.scale);
            self.size = Vec2::from(self.size).min(Vec2::new(width, height) - SURROUNDINGS).into();
        }
    }
}

#[derive(Default)]
pub(super) struct SavedShape(Mutex<Shape>);

impl SavedShape {
    pub fn get(&self) -> MutexGuard<'_, Shape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn text(&self) -> String {
        serde_json::to_string(&*self.get()).unwrap_or_default()
    }

    pub fn restore(&self, text: &str) {
        if let Ok(Shape { size, zoom, .. }) = serde_json::from_str(text) {
            let mut shape = self.get();
            (shape.size, shape.zoom) = (size, zoom.clamp(1.0, 2.0));
            shape.fit_screen();
        }
    }
}
