//! A band that follows one input in 4/4.

use tonotope::engine::{Followed, Pace};
use tonotope::hearing::{Accent, Accents, BeatTracker, FilterBank, Hints, Onsets};

use super::cases::Input;

/// The second of each beat that the band plays, and whether it is a bar line.
pub fn follow(input: &Input, hint: Option<f64>) -> Vec<(f64, bool)> {
    let (frame_s, accents) = accents(input);
    let (notes, is_drum) = match input {
        Input::Midi { notes, is_drum } => (&notes[..], *is_drum),
        Input::Audio(_) => (&[][..], false),
    };
    let (mut notes, hints) = (notes.iter().peekable(), Hints { bpm: hint, ..Hints::default() });
    let (mut tracker, mut followed) = (BeatTracker::new(frame_s), Followed::default());
    let (mut beats, mut next) = (Vec::new(), None);
    for (frame, accent) in accents.iter().enumerate() {
        let now_s = (frame + 1) as f64 * frame_s;
        while let Some(note) = notes.next_if(|note| note.start_s < now_s) {
            tracker.note(note.key, note.velocity, is_drum);
        }
        tracker.hear(accent, &hints);
        let belief = tracker.belief();
        next = next.or_else(|| followed.entry(&belief, 0.0).map(|(wait_s, _)| (now_s + wait_s, 0)));
        if let Some((due_s, step)) = next.take_if(|(due_s, _)| *due_s < now_s + frame_s)
            && let Pace::Play { bpm, shift_pulses } =
                followed.step(&belief, due_s - now_s, f64::from(step) / 4.0, 0.5, &hints)
        {
            let step = (step + 4 * shift_pulses).rem_euclid(16);
            beats.extend((step % 4 == 0).then_some((due_s, step == 0)));
            next = Some((due_s + 15.0 / bpm, (step + 1) % 16));
        }
    }
    beats
}

/// The seconds from one accent to the next, and all of them.
fn accents(input: &Input) -> (f64, Vec<Accent>) {
    let audio = match input {
        Input::Audio(audio) => audio,
        Input::Midi { notes, .. } => {
            let seconds = notes.last().map_or(0.0, |note| note.start_s + 0.5);
            return (0.01, vec![Accent::default(); (100.0 * seconds) as usize]);
        }
    };
    let (mut bank, mut accents) = (FilterBank::new(audio.sample_rate as f32), Accents::default());
    let frame_s = (Accents::FRAMES * bank.frame_length()) as f64 / f64::from(audio.sample_rate);
    let all = audio.samples.chunks_exact(bank.frame_length()).filter_map(|frame| {
        bank.take(frame);
        accents.follow(bank.powers(), Onsets::gate_db(0.5), None)
    });
    (frame_s, all.collect())
}
