//! All that one running standalone is, opened from its project and saved to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::devices::Devices;
use super::options::Options;
use super::project::{Project, Saved, Settings};
use super::{Knobs, Processor};
use crate::controls::{Control, Controls};
use crate::engine::Program;
use crate::files::FileError;
use crate::session::{Notice, Session, Shelf};
use crate::window::{Repaint, SavedShape};

/// A full disk is not written to ten times a second.
const RETRY: Duration = Duration::from_secs(5);

pub struct Instance {
    pub session: Arc<Session>,
    pub knobs: Arc<Knobs>,
    pub shape: Arc<SavedShape>,
    pub devices: Arc<Devices>,
    pub repaint: Repaint,
    /// None if there is nowhere to keep it.
    project: Option<Project>,
    failed: Option<Instant>,
}

impl Instance {
    pub fn open(options: &Options) -> (Self, Box<Processor>) {
        let (engine, session) = Session::new(Program::of_default_preset(), Processor::SAMPLE_RATE as f32);
        let mut notice = None;
        let opened = Project::open(&Shelf::of_this_user().0.with_file_name(""), |error| {
            let why =
                format!("{error}. Its folder is left as it is. Move it away to be rid of this message.");
            notice = Some(Notice::problem("What was last played here does not open", why));
        });
        let (project, saved) = match opened {
            Ok((project, saved)) => (Some(project), saved),
            Err(error) => {
                notice = Some(not_saved(&error));
                (None, None)
            }
        };

        let (shape, repaint) = <(Arc<SavedShape>, Repaint)>::default();
        let mut controls = Controls::default().with(Control::Preview, true).with(Control::FreeRun, true);
        let mut choices = Default::default();
        if let Some(Saved { preset, memory, settings }) = saved {
            controls = settings.controls();
            session.restore(Ok((preset, memory)), controls);
            shape.restore(settings.window);
            choices = settings.devices;
        }
        notice.into_iter().for_each(|notice| session.tell(notice));

        let knobs = Arc::new(Knobs::new(&controls));
        let devices =
            Devices::new(choices.clone(), options.over(choices), session.clone(), repaint.clone()).into();
        let processor = Processor::new(engine, knobs.clone(), repaint.clone(), options.tempo);
        (Self { session, knobs, shape, devices, repaint, project, failed: None }, processor)
    }

    /// The name of its window and of its MIDI ports, which tells copies that run together apart.
    pub fn name(&self) -> String {
        match self.project.as_ref().map(|project| project.number) {
            Some(number @ 2..) => format!("Tonotope {number}"),
            _ => "Tonotope".to_owned(),
        }
    }

    pub fn autosave(&mut self) {
        if self.failed.is_some_and(|failed| failed.elapsed() < RETRY) {
            return;
        }
        let result = self.save();
        if let (Err(error), None) = (&result, self.failed) {
            self.session.tell(not_saved(error));
            self.repaint.request();
        }
        self.failed = result.is_err().then(Instant::now);
    }

    /// Waits for a take or a lesson that is still training.
    pub fn save_last(&mut self) -> Result<(), FileError> {
        self.session.preset();
        self.save()
    }

    fn save(&mut self) -> Result<(), FileError> {
        let Some(project) = &mut self.project else { return Ok(()) };
        let (memory, shape) = (self.session.remote().memory(), *self.shape.get());
        let settings = Settings::new(&self.knobs.get(), &memory, shape, self.devices.saved());
        project.save(self.session.edits(), || self.session.program().preset().to_bytes(), &settings)
    }
}

fn not_saved(error: &FileError) -> Notice {
    Notice::problem("Your work is not being kept; save it as a preset somewhere else", error)
}
