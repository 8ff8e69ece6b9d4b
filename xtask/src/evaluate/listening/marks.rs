//! Annotated recordings, and counting what was sent for them drum by drum.

use std::ops::Range;

use super::takes::{Played, Trigger};

pub const MAIN_DRUMS: &[&str] = &["kick", "snare", "hat"];

/// The part of the kit that a data set's label or a sound's name stands for.
pub fn drum_of(label: &str) -> &'static str {
    match label.split(' ').next().unwrap_or(label).trim_end_matches(char::is_numeric) {
        "bd" | "KD" | "kick" => "kick",
        "sd" | "rs" | "SD" | "snare" => "snare",
        "chh" | "ohh" | "HH" | "hat" => "hat",
        "TT" | "tom" | "mt" | "lt" | "lmt" | "lft" | "mtr" | "ltr" => "tom",
        "CY" | "cymbal" | "c" | "cr" | "rc" | "ch" | "spl" => "cymbal",
        _ => "other",
    }
}

/// Notes against marks, pooled.
#[derive(Clone, Copy, Default)]
pub struct Count {
    pub matched: usize,
    pub marked: usize,
    pub sent: usize,
}

impl Count {
    /// Matches the onsets of each of these `drums` within `span`, one to one in order of time.
    pub fn add(
        &mut self,
        played: &[Played],
        triggers: &[Trigger],
        drums: &[&str],
        span: Range<f64>,
        tolerance_s: f64,
    ) {
        for drum in drums {
            let own = |&(name, onset_s): &(&String, f64)| drum_of(name) == *drum && span.contains(&onset_s);
            let marks = played.iter().map(|played| (&played.name, played.onset_s)).filter(own);
            let notes = triggers.iter().filter_map(|trigger| Some((trigger.name.as_ref()?, trigger.onset_s)));
            let mut notes: Vec<f64> = notes.filter(own).map(|note| note.1).collect();
            notes.sort_by(f64::total_cmp);
            self.sent += notes.len();
            let mut notes = notes.into_iter().peekable();
            for (_, mark_s) in marks {
                while notes.next_if(|&note_s| note_s < mark_s - tolerance_s).is_some() {}
                self.matched +=
                    usize::from(notes.next_if(|&note_s| note_s <= mark_s + tolerance_s).is_some());
                self.marked += 1;
            }
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            matched: self.matched + other.matched,
            marked: self.marked + other.marked,
            sent: self.sent + other.sent,
        }
    }

    pub fn f(&self) -> f64 {
        2.0 * self.matched as f64 / (self.marked + self.sent).max(1) as f64
    }
}

/// The F of the half that the constants were chosen on, of the other half, and of both.
pub fn halves([tuned, other]: [Count; 2]) -> [String; 3] {
    [tuned, other, tuned.and(other)]
        .map(|count| if count.marked > 0 { format!("{:.3}", count.f()) } else { "-".to_owned() })
}
