//! The thread that keeps the engine on the chosen audio system, and tells the window how that is going.

use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Processor;
use super::choices::{Choices, System};
use super::jack::Jack;
use super::native::Native;
use super::report::Report;
use crate::editor::{self, DeviceRow};
use crate::session::{Notice, Session};
use crate::window::Repaint;

const TICK: Duration = Duration::from_millis(50);
/// How often a missing server is looked for, and the devices while their list is on show.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const PROBLEM: &str = "Something under Devices is not working";

/// Shared by the window and the devices' thread.
pub struct Devices {
    state: Mutex<State>,
    session: Arc<Session>,
    repaint: Repaint,
}

struct State {
    /// What was chosen in the window, and the same with this run's options over it.
    saved: Choices,
    current: Choices,
    report: Report,
    is_listed: bool,
}

enum Driver {
    Jack(Jack),
    Native(Box<Native>),
    /// While there is no audio system, the editor still shows the band play.
    Timer(Box<Native>),
}

impl Driver {
    fn close(self) -> Box<Processor> {
        match self {
            Self::Jack(jack) => jack.close(),
            Self::Native(native) | Self::Timer(native) => native.close(),
        }
    }

    /// Keeps what is playing if that suits `system`. The text says why JACK is not there, if it must be.
    fn switched(self, system: System, name: &str) -> (Self, Option<String>) {
        let wants_jack = matches!(system, System::Auto | System::Jack);
        if wants_jack && matches!(self, Self::Jack(_)) {
            return (self, None);
        }
        let native = |driver: Self| Native::new(driver.close(), name);
        match (wants_jack.then(Jack::open), system, self) {
            (Some(Ok(mut jack)), _, driver) => {
                jack.start(driver.close());
                (Self::Jack(jack), None)
            }
            (_, System::Auto | System::Native, driver @ Self::Native(_)) => (driver, None),
            (_, System::Auto | System::Native, driver) => {
                (Self::Native(native(driver).with_own_ports().into()), None)
            }
            (jack, _, driver @ Self::Timer(_)) => (driver, jack.and_then(Result::err)),
            (jack, _, driver) => (Self::Timer(native(driver).into()), jack.and_then(Result::err)),
        }
    }
}

impl Devices {
    pub fn new(saved: Choices, current: Choices, session: Arc<Session>, repaint: Repaint) -> Self {
        Self {
            state: Mutex::new(State { saved, current, report: Report::default(), is_listed: false }),
            session,
            repaint,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn saved(&self) -> Choices {
        self.state().saved.clone()
    }

    /// Plays until `quit`, and then ends every note. `name` is that of its own MIDI ports.
    pub fn play(&self, processor: Box<Processor>, name: &str, quit: &AtomicBool) -> anyhow::Result<()> {
        let mut driver = Driver::Timer(Native::new(processor, name).into());
        let (mut system, mut system_problem, mut next_look) = (None, None, Instant::now());
        while !quit.load(Relaxed) {
            // ALSA would print a page at every try. Each new handler forgets what the last one took.
            #[cfg(target_os = "linux")]
            let _ = alsa::Output::local_error_handler();
            let (choices, is_due) = (self.state().current.clone(), Instant::now() >= next_look);
            let lists = is_due && std::mem::take(&mut self.state().is_listed);
            if lists || is_due && system_problem.is_some() {
                next_look = Instant::now() + LOOK_EVERY;
            }
            if system.replace(choices.system) != Some(choices.system) || is_due && system_problem.is_some() {
                (driver, system_problem) = driver.switched(choices.system, name);
            }
            let report = match &mut driver {
                Driver::Jack(jack) => jack.tend(&choices.jack),
                Driver::Native(native) => Some(native.tend(&choices, lists)),
                Driver::Timer(_) => Some(Report { system: System::Dummy, ..Report::default() }),
            };
            let Some(report) = report else {
                driver.close();
                anyhow::bail!("the JACK server has stopped");
            };
            self.publish(Report { system_problem: system_problem.clone(), ..report });
            std::thread::sleep(TICK);
        }
        driver.close();
        Ok(())
    }

    /// A problem is said as it comes, and taken back as it goes.
    fn publish(&self, report: Report) {
        let before = std::mem::replace(&mut self.state().report, report.clone());
        if before == report {
            return;
        }
        self.repaint.request();
        let (before, now) = (before.complaints(), report.complaints());
        let new = Vec::from_iter(now.iter().filter(|complaint| !before.contains(complaint)));
        new.iter().for_each(|complaint| _ = writeln!(std::io::stderr(), "{complaint}"));
        let is_shown = self.session.notice() == Some(Notice::problem(PROBLEM, before.join("\n")));
        if is_shown && now.is_empty() {
            self.session.dismiss_notice();
        } else if !new.is_empty() || is_shown {
            self.session.tell(Notice::problem(PROBLEM, now.join("\n")));
        }
    }
}

impl editor::Devices for Devices {
    fn has_problem(&self) -> bool {
        !self.state().report.complaints().is_empty()
    }

    fn has_input(&self) -> bool {
        self.state().report.input_channels.is_some()
    }

    fn summary(&self) -> String {
        self.state().report.summary.clone()
    }

    fn choose(&self, show: &mut dyn FnMut(&DeviceRow) -> Option<usize>) {
        let State { saved, current, report, is_listed } = &mut *self.state();
        *is_listed = true;
        for (row, choices) in report.rows(current) {
            if let Some(choice) = show(&row).and_then(|index| choices.get(index)) {
                choice.apply(saved);
                choice.apply(current);
            }
        }
    }
}
