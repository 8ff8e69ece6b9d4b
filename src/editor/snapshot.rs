//! The session as it stands in one frame, for views to read.

use std::sync::Arc;

use crate::engine::{Flash, Program, Status};
use crate::motifs::MotifMap;
use crate::preset::Preset;
use crate::session::{Session, Subject, Work};
use crate::som::Som;
use crate::sounds::SoundMap;
use crate::tonal::Progression;

pub struct Snapshot {
    pub now_s: f64,
    pub work: Option<Work>,
    pub program: Arc<Program>,
    /// A map in training, in the frame in which its picture came.
    pub picture: Option<(Subject, Som)>,
    /// The default, until the engine has reported.
    pub status: Status,
    /// Those heard since the last snapshot.
    pub hits: Vec<Flash>,
}

impl Snapshot {
    pub fn take(session: &Session, now_s: f64) -> Self {
        // In this order, a job that ends in between still gets one more frame.
        let work = session.work();
        let program = session.program();
        let picture = session.take_picture();
        let status = session.remote().status();
        let hits = session.remote().flashes().collect();
        Self { now_s, work, program, picture, status: status.unwrap_or_default(), hits }
    }

    pub fn preset(&self) -> &Preset {
        self.program.preset()
    }

    /// The musician's chords, or those of the scene that has replaced them.
    pub fn progression(&self) -> Option<&Progression> {
        self.preset().progression_under(self.status.overrides.chords_scene())
    }

    pub fn sounds(&self) -> Option<Arc<SoundMap>> {
        self.preset().sounds.clone()
    }

    /// The map that is heard: that of a scene, if it was stored before the preset's was changed.
    pub fn playing(&self) -> Option<Arc<MotifMap>> {
        self.status.phrase.map(&self.program).cloned()
    }

    /// The node of `map` that is heard.
    pub fn node_on(&self, map: &MotifMap) -> usize {
        map.lattice().node_at(self.status.phrase.spot.place)
    }

    pub fn motifs(&self) -> Option<Arc<MotifMap>> {
        self.preset().motifs.clone()
    }
}
