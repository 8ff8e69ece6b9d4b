//! The window's size and zoom, which the project keeps.

use std::sync::{Mutex, MutexGuard, PoisonError};

use baseview::WindowSettings;
use baseview::dpi::{LogicalSize, NativeSize};
use baseview::gl::GlConfig;
use egui::Vec2;
use serde::{Deserialize, Serialize};

use super::system::{self, Screen};
use crate::editor::{DEFAULT_SIZE, SMALLEST_SIZE};

/// No screen is larger, in points.
const LARGEST_SIDE: f32 = 4096.0;

/// What a task bar, a title bar and a host's own strip take of a screen, in points.
const SURROUNDINGS: Vec2 = Vec2::new(20.0, 110.0);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// In the screen's own points, which the zoom does not change.
    size: [f32; 2],
    pub zoom: f32,
    /// The screen's own pixels a point.
    #[serde(skip)]
    pub scale: f64,
    /// Asked for anew at each opening.
    #[serde(skip)]
    screen: Option<Screen>,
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

    pub fn settings(&self) -> WindowSettings {
        WindowSettings::new()
            .with_title("Tonotope")
            .with_size(self.native_size())
            .with_min_size::<LogicalSize<f32>>(LogicalSize::new(SMALLEST_SIZE.x, SMALLEST_SIZE.y))
            .with_fallback_scale_factor(self.scale)
            .with_gl_config(GlConfig::default())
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
pub struct SavedShape(Mutex<Shape>);

impl SavedShape {
    pub fn get(&self) -> MutexGuard<'_, Shape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hosts build their frame before there is a window to ask for its scale, so the screen is asked.
    pub fn on_screen(&self) -> MutexGuard<'_, Shape> {
        let mut shape = self.get();
        if shape.screen.is_none() {
            shape.screen = system::screen();
            shape.rescale(None);
        }
        shape
    }

    pub fn forget_screen(&self) {
        self.get().screen = None;
    }

    pub fn restore(&self, Shape { size, zoom, .. }: Shape) {
        let mut shape = self.get();
        shape.size = size;
        shape.zoom = zoom.clamp(1.0, 2.0);
        shape.fit_screen();
    }
}
