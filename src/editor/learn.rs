//! MIDI learn: giving a control to the next CC that arrives.

use std::sync::Arc;

use crate::controls::Control;
use crate::session::{Notice, Session};

pub struct MidiLearn {
    /// The control that the next CC is to move.
    pub waiting: Option<Control>,
    session: Arc<Session>,
}

impl MidiLearn {
    pub fn new(session: Arc<Session>) -> Self {
        Self { waiting: None, session }
    }

    pub fn receive_cc(&mut self, number: u8) {
        let Some(control) = self.waiting.take() else { return };
        self.session.edit("MIDI learn", |preset| {
            preset.learnt.retain(|_, learnt| *learnt != control);
            preset.learnt.insert(number, control);
        });
        self.session.tell(Notice::Done(format!("CC {number} now moves {}", control.spec().name)));
    }

    pub fn cc_of(&self, control: Control) -> Option<u8> {
        let program = self.session.program();
        program.preset().learnt.iter().find(|(_, learnt)| **learnt == control).map(|(&number, _)| number)
    }

    pub fn forget(&self, control: Control) {
        self.session.edit("Forget CC", |preset| preset.learnt.retain(|_, learnt| *learnt != control));
    }
}
