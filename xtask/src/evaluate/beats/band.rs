//! The engine under the player's clock, with a motif of one note a beat.

use std::sync::{Arc, LazyLock};

use tonotope::controls::{ClockSource, Control, Controls};
use tonotope::motifs::{self, Clip, Options};
use tonotope::music::{ClipNote, DEFAULT_BPM, Message, Metre, Role};
use tonotope::preset::Preset;
use tonotope::som::Progress;

use crate::evaluate::stage::{self, Input};

const DOWNBEAT: u8 = 36;

static CLICK: LazyLock<Preset> = LazyLock::new(|| {
    let note = |(beat, pitch): (u8, u8)| ClipNote { beat: beat.into(), length: 0.25, pitch, velocity: 100 };
    let clip = Clip::new(
        "click",
        Role::Drums,
        Metre::COMMON,
        1,
        (0..).zip([DOWNBEAT, 38, 38, 38]).map(note).collect(),
    );
    let trained = motifs::train(&[clip.into()], &Options::default(), None, &Progress::default());
    Preset::default().with_motifs(Some(Arc::new(trained.expect("a bar of clicks trains").map)))
});

/// The second at which each beat is sent, and whether it is a bar line.
pub fn follow(input: &Input, hint: Option<f64>) -> Vec<(f64, bool)> {
    let map = CLICK.motifs.as_ref().expect("it was trained");
    let [x, y] = map.lattice().flat_place(map.sources()[0].node);
    let controls =
        Controls::default().with(Control::X, x).with(Control::Y, y).with(Control::Clock, ClockSource::Player);
    let controls = controls.with(Control::Tempo, hint.unwrap_or(0.0) as f32);
    let beat = |(seconds, sent): (f64, tonotope::engine::Sent)| match sent.message {
        Message::NoteOn { pitch, .. } => Some((seconds, pitch == DOWNBEAT)),
        _ => None,
    };
    stage::perform(&CLICK, &controls, DEFAULT_BPM, input, |_, _| {}).into_iter().filter_map(beat).collect()
}
