//! Learning from the live input: a sound that is taught, or a sound check.

use std::sync::Arc;

use super::{Job, Notice, Session};
use crate::engine::Overheard;
use crate::hearing::Bands;
use crate::sounds::{ExampleFinder, Listen, Room};

/// A lesson that is forgotten while it runs stops growing here, far above what a map keeps.
const MOST_FOUND: usize = 20_000;

pub enum Purpose {
    /// Without a name, what is played is sorted into timbres. If it `replaces`, the sound forgets what
    /// it was taught before.
    Teach {
        name: Option<String>,
        replaces: bool,
    },
    SoundCheck,
}

/// While it lives, the engine passes on what it hears. Dropping it changes the map, so a lesson is not
/// lost when the editor closes.
pub struct Lesson {
    session: Arc<Session>,
    purpose: Purpose,
    listen: Listen,
    room: Option<Room>,
    finder: Option<ExampleFinder>,
    /// How many examples there were when so many had been found.
    counted: (usize, usize),
    cancelled: bool,
}

impl Lesson {
    /// A sound check begins by hearing the room for this long.
    pub const ROOM_SECONDS: f64 = 5.0;

    /// `listen` counts only for a new map.
    pub fn begin(session: &Arc<Session>, purpose: Purpose, listen: Listen) -> Self {
        let listen = session.program().preset().sounds.as_ref().map_or(listen, |map| map.listen());
        session.remote().overheard().for_each(drop);
        session.remote().overhear(true);
        Self {
            session: session.clone(),
            purpose,
            listen,
            room: None,
            finder: None,
            counted: (0, 0),
            cancelled: false,
        }
    }

    pub fn purpose(&self) -> &Purpose {
        &self.purpose
    }

    pub fn listen(&self) -> Listen {
        self.listen
    }

    /// How much of the room has been heard, while a sound check wants more of it.
    pub fn room_seconds(&self) -> Option<f64> {
        let seconds = self.room.as_ref().map_or(0.0, Room::seconds);
        (matches!(self.purpose, Purpose::SoundCheck) && seconds < Self::ROOM_SECONDS).then_some(seconds)
    }

    /// Collects what was heard since the last call, and counts all the examples.
    pub fn count(&mut self) -> usize {
        for Overheard { samples, sample_rate, listening } in self.session.clone().remote().overheard() {
            if self.room_seconds().is_some() {
                self.room.get_or_insert_with(|| Room::new(sample_rate)).hear(&samples);
                continue;
            }
            let finder = self
                .finder
                .get_or_insert_with(|| ExampleFinder::new(self.listen, sample_rate, ExampleFinder::ENOUGH));
            if finder.found().len() < MOST_FOUND {
                finder.hear(&samples, &listening);
            }
        }
        if let Some(finder) = self.finder.as_ref().filter(|finder| finder.found().len() != self.counted.1) {
            self.counted = (finder.count(self.bleed().as_ref()), finder.found().len());
        }
        self.counted.0
    }

    /// Only a sound check has any, and it has it before anything is played.
    fn bleed(&self) -> Option<Bands> {
        self.room.as_ref()?.bleed().ok()
    }

    pub fn cancel(mut self) {
        self.cancelled = true;
    }
}

impl Drop for Lesson {
    fn drop(&mut self) {
        self.session.remote().overhear(false);
        if self.cancelled {
            return;
        }
        let count = self.count();
        let Some(mut finder) = self.finder.take().filter(|_| count > 0) else {
            let why = match self.purpose {
                Purpose::Teach { .. } => {
                    "Check that audio reaches Tonotope, and that its meter passes the threshold."
                }
                Purpose::SoundCheck => "Rest while the room is heard, and then play louder than it.",
            };
            return self.session.tell(Notice::problem("Nothing was heard", why));
        };
        finder.finish();
        let job = match (self.bleed(), &mut self.purpose) {
            (_, Purpose::Teach { name, replaces }) => {
                Job::teach(name.take(), self.listen, finder.examples(false), *replaces)
            }
            (Some(bleed), Purpose::SoundCheck) => Job::sound_check(bleed, finder.played().cloned().collect()),
            (None, Purpose::SoundCheck) => return,
        };
        self.session.run(job);
    }
}
