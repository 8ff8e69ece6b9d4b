//! The editor on the real engine and session, in a small host with a hand on the mouse.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;
use tonotope::controls::{Control, Controls};
use tonotope::editor::{self, DEFAULT_SIZE, DeviceRow, Devices, Editor, FileDialogs, Host};
use tonotope::engine::{Block, Engine, Received, Transport};
use tonotope::files::midi;
use tonotope::music::{Message, Song};
use tonotope::preset::Preset;
use tonotope::session::{Session, Shelf};

use super::material::{RATE, Tap, taps};

/// The samples between two frames, and in a bar at 120 BPM.
const FRAME: usize = 2400;
pub const BAR: usize = 96_000;
/// A bar for [`Rig::drum`].
pub const FLOOR: &str = "k.h.s.h.k.h.s.h.";

/// What a host knows. It fails on a value that is set outside a gesture.
#[derive(Default)]
pub struct Daw {
    pub controls: Controls,
    pub held: Vec<Control>,
    pub gestures: Vec<Control>,
    pub needs_saving: bool,
    pub dragged: Vec<PathBuf>,
    pub file_dialogs: Option<Box<dyn Fn() -> Box<dyn FileDialogs> + Send>>,
    /// With these it is the standalone.
    pub devices: Option<Vec<DeviceRow>>,
}

struct Parameters(Arc<Mutex<Daw>>);

impl Host for Parameters {
    fn controls(&self) -> Controls {
        self.0.lock().unwrap().controls
    }

    fn begin(&self, control: Control) {
        let mut daw = self.0.lock().unwrap();
        assert!(!daw.held.contains(&control), "{control:?} began twice");
        daw.held.push(control);
        daw.gestures.push(control);
    }

    fn set(&self, control: Control, value: f32) {
        let mut daw = self.0.lock().unwrap();
        assert!(daw.held.contains(&control), "{control:?} moved outside a gesture");
        daw.controls.set(control, value);
    }

    fn end(&self, control: Control) {
        assert_eq!(self.0.lock().unwrap().held.extract_if(.., |held| *held == control).count(), 1);
    }

    fn drag_out(&self, file: &Path) {
        self.0.lock().unwrap().dragged.push(file.to_owned());
    }

    fn file_dialogs(&self) -> Option<Box<dyn FileDialogs>> {
        self.0.lock().unwrap().file_dialogs.as_ref().map(|dialogs| dialogs())
    }

    fn mark_project_changed(&self) {
        self.0.lock().unwrap().needs_saving = true;
    }

    fn devices(&self) -> Option<&dyn Devices> {
        self.0.lock().unwrap().devices.is_some().then_some(self)
    }
}

impl Devices for Parameters {
    fn has_problem(&self) -> bool {
        self.0.lock().unwrap().devices.iter().flatten().any(|row| row.problem.is_some())
    }

    fn has_input(&self) -> bool {
        self.0.lock().unwrap().devices.iter().flatten().any(|row| row.name == "Audio input" && row.chosen > 0)
    }

    fn summary(&self) -> String {
        "ALSA at 48000 Hz, 256 samples at a time. Other programs see its MIDI as Tonotope.".to_owned()
    }

    fn choose(&self, show: &mut dyn FnMut(&DeviceRow) -> Option<usize>) {
        for row in self.0.lock().unwrap().devices.iter_mut().flatten() {
            row.chosen = show(row).unwrap_or(row.chosen);
        }
    }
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

pub struct Rig {
    pub window: Harness<'static, Option<Editor>>,
    pub session: Arc<Session>,
    pub daw: Arc<Mutex<Daw>>,
    pub folder: TempDir,
    pub playing: bool,
    /// Goes in with the next block.
    pub midi: Vec<Message>,
    /// The loudest sample of the preview so far.
    pub preview_peak: f32,
    pub engine: Engine,
    pub sample: usize,
}

impl Rig {
    pub fn new(preset: Preset) -> Self {
        Self::sized(preset, DEFAULT_SIZE, 1.0)
    }

    pub fn sized(preset: Preset, size: Vec2, pixels_per_point: f32) -> Self {
        let (engine, session) = Session::new(preset, RATE);
        let window = Harness::builder()
            .with_size(size)
            .with_pixels_per_point(pixels_per_point)
            .with_step_dt(FRAME as f32 / RATE)
            .allow_missing_glyphs()
            .with_context_setup(editor::install)
            .build_ui_state(
                |ui, editor: &mut Option<Editor>| _ = editor.as_mut().map(|editor| editor.show(ui)),
                None,
            );
        let (daw, folder) = (Arc::default(), tempfile::tempdir().unwrap());
        let mut rig = Self {
            window,
            session,
            daw,
            folder,
            playing: true,
            midi: Vec::new(),
            preview_peak: 0.0,
            engine,
            sample: 0,
        };
        rig.open();
        rig
    }

    pub fn open(&mut self) {
        let shelf = Shelf(self.folder.path().join("presets"));
        *self.window.state_mut() =
            Some(Editor::new(self.session.clone(), Parameters(self.daw.clone()), shelf));
        self.settle();
    }

    pub fn close(&mut self) {
        *self.window.state_mut() = None;
        self.settle();
    }

    pub fn controls(&self) -> Controls {
        self.daw.lock().unwrap().controls
    }

    /// As automation does.
    pub fn automate(&mut self, control: Control, value: impl Into<f32>) {
        self.daw.lock().unwrap().controls.set(control, value.into());
    }

    /// Plays `audio` into the engine, drawing frames meanwhile. Returns the notes begun, as sample,
    /// channel and pitch.
    pub fn hear(&mut self, audio: &[f32]) -> Vec<(usize, u8, u8)> {
        let mut notes = Vec::new();
        for (start, audio) in (0..).step_by(FRAME).zip(audio.chunks(FRAME)) {
            let transport = Transport {
                playing: self.playing,
                ..Transport::steady(120.0, self.sample as u64, RATE.into())
            };
            let midi: Vec<_> = self.midi.drain(..).map(|message| Received { offset: 0, message }).collect();
            let (block, mut preview) = (
                Block { audio, transport, controls: &self.controls(), midi: &midi },
                vec![[0.0; 2]; audio.len()],
            );
            let previewed = self.engine.process(&block, &mut preview, &mut |sent| {
                if let Message::NoteOn { channel, pitch, .. } = sent.message {
                    notes.push((start + sent.offset, channel, pitch));
                }
                true
            });
            self.preview_peak = preview
                .iter()
                .filter(|_| previewed)
                .fold(self.preview_peak, |peak, sample| peak.max(sample[0]));
            self.sample += audio.len() * usize::from(self.playing);
            self.window.step();
        }
        notes
    }

    pub fn wait(&mut self, samples: usize) -> Vec<(usize, u8, u8)> {
        self.hear(&vec![0.0; samples])
    }

    /// Plays a kit by MIDI at 100 BPM. Each letter is a sixteenth: kick, snare with kick, hat, or a rest.
    pub fn drum(&mut self, steps: &str) -> Vec<(usize, u8, u8)> {
        let step = |letter: char| {
            let pitches: &[u8] = match letter {
                'k' => &[36],
                's' => &[36, 38],
                'h' => &[42],
                _ => &[],
            };
            self.midi.extend(pitches.iter().map(|&pitch| Message::NoteOn {
                channel: 9,
                pitch,
                velocity: 100,
            }));
            self.wait(BAR * 6 / 5 / 16)
        };
        steps.chars().flat_map(step).collect()
    }

    pub fn wait_for_multiple(&mut self, samples: usize) {
        self.wait(self.sample.next_multiple_of(samples) - self.sample);
    }

    /// Waits for the start of the next four bars, and returns `count` bars from there as sixteenth and pitch.
    pub fn bars(&mut self, count: usize) -> Vec<(usize, u8)> {
        self.wait_for_multiple(4 * BAR);
        self.wait(count * BAR)
            .into_iter()
            .map(|(sample, _, pitch)| ((sample + BAR / 32) / (BAR / 16), pitch))
            .collect()
    }

    /// Draws frames until training and the file browser are done, and dialogs have faded in.
    pub fn settle(&mut self) {
        self.window.step();
        while self.session.work().is_some() || self.shows("Reading the folder") {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.window.step();
        }
        self.window.run_steps(4);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    /// Of the widget with this name that was drawn last.
    pub fn rect(&self, name: &str) -> Rect {
        self.window.get_all_by_label(name).next_back().unwrap().rect()
    }

    pub fn rect_containing(&self, text: &str) -> Rect {
        self.window.get_all_by_label_contains(text).next_back().unwrap().rect()
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.window.hover_at(pos);
        self.window.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.window.step();
    }

    pub fn click_with(&mut self, button: PointerButton, name: &str) {
        let pos = self.rect(name).center();
        self.button(pos, button, true);
        self.button(pos, button, false);
        self.window.remove_cursor();
        self.settle();
    }

    pub fn click(&mut self, name: &str) {
        self.click_with(PointerButton::Primary, name);
    }

    pub fn drag(&mut self, through: &[Pos2]) {
        self.button(through[0], PointerButton::Primary, true);
        for leg in through.windows(2) {
            (1..=8).for_each(|part| self.window.hover_at(leg[0].lerp(leg[1], part as f32 / 8.0)));
        }
        self.button(through[through.len() - 1], PointerButton::Primary, false);
        self.window.remove_cursor();
        self.settle();
    }

    /// Replaces the text of a field, and presses Enter.
    pub fn enter(&mut self, name: &str, text: &str) {
        self.click(name);
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.event(Event::Text(text.to_owned()));
        self.window.key_press(Key::Enter);
        self.settle();
    }

    pub fn drop_files(&mut self, paths: &[&Path]) {
        self.window.input_mut().dropped_files =
            paths.iter().map(|&path| Arc::new(Dropped(path.to_owned())) as _).collect();
        self.settle();
    }

    /// The file that a drag of this widget gives to the DAW.
    pub fn drag_out(&mut self, name: &str) -> Song {
        let from = self.rect(name).center();
        self.drag(&[from, from + Vec2::new(0.0, -40.0)]);
        let dragged = std::mem::take(&mut self.daw.lock().unwrap().dragged);
        assert_eq!(dragged.len(), 1);
        midi::read(&dragged[0]).unwrap()
    }

    pub fn browse_to(&mut self, folder: &Path) {
        self.enter("Folder", folder.to_str().unwrap());
    }

    /// On the Sounds page.
    pub fn teach(&mut self, name: &str, tap: Tap) {
        self.enter("Sound name", name);
        self.hear(&taps([tap; 20], 1));
        self.click("Done");
    }
}
