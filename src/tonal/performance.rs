//! A whole song or recording, heard as the plugin would hear it live.

use rayon::prelude::*;

use super::{Chord, ChordNet, Follower, Key, Layers, NoChords, Tones, Triad};
use crate::music::Song;

/// Time passes in ticks, as in the plugin, for as long after a note as its chord may be named.
const TICK_S: f64 = 0.01;
const NAMING_TICKS: usize = 30;
/// A recording without chords needs this much melody to have a key.
const LEAST_PITCHED_S: f32 = 0.75;

#[derive(Debug, Clone, Default)]
pub struct Performance {
    /// As it stands at the end.
    pub follower: Follower,
    /// Each change of chord, and the time in seconds at which it was named.
    pub chords: Vec<(f64, Chord)>,
    /// The same for the chord that would be played, which may come ahead of the one that is heard.
    pub played: Vec<(f64, Chord)>,
    seconds: f64,
    /// The seconds for which each tone has sounded in audio.
    heard: [f64; 12],
}

impl Performance {
    /// Hears every part but the drums.
    pub fn of_song(song: &Song) -> Self {
        let notes = song.tracks.iter().filter(|part| !part.drums).flat_map(|part| &part.notes);
        let mut heard = Self::default();
        let mut events: Vec<(f64, i32, u8)> = notes
            .flat_map(|note| [(note.beat, 1, note.pitch), (note.beat + note.length, -1, note.pitch)])
            .map(|(beat, fingers, pitch)| (song.seconds_at(beat), fingers, pitch))
            .collect();
        events.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        // Two parts may hold one pitch.
        let mut holding = [0; 256];
        let mut strong_beats =
            song.strong_beats().map(|(beat, is_bar_line)| (song.seconds_at(beat), is_bar_line)).peekable();
        for (seconds, fingers, pitch) in events {
            while let Some((strong_s, is_bar_line)) =
                strong_beats.next_if(|&(strong_s, _)| strong_s <= seconds)
            {
                heard.play_on_until(strong_s);
                heard.mark_strong_beat(strong_s, is_bar_line);
            }
            heard.play_on_until(seconds);
            holding[usize::from(pitch)] += fingers;
            if fingers > 0 {
                heard.follower.note_on(pitch);
            }
            if holding[usize::from(pitch)] <= 0 {
                heard.follower.note_off(pitch);
            }
        }
        heard.play_on_until(heard.seconds + TICK_S * NAMING_TICKS as f64);
        heard
    }

    /// A bar or its second half begins at `seconds`.
    pub fn mark_strong_beat(&mut self, seconds: f64, is_bar_line: bool) {
        self.wait_until(seconds);
        self.follower.mark_strong_beat(is_bar_line);
        self.note_changes();
    }

    /// Takes the frame of chroma that ends at `seconds`.
    pub fn hear(&mut self, seconds: f64, chroma: &Tones, layers: &Layers) {
        self.follower.hear(chroma, layers);
        for (heard, &tone) in self.heard.iter_mut().zip(self.follower.chroma()) {
            *heard += f64::from(tone) * (seconds - self.seconds);
        }
        self.wait_until(seconds);
    }

    /// The key of the whole recording, or `None` if nothing pitched was heard.
    pub fn key(&self) -> Option<Key> {
        let heard = self.heard.map(|seconds| seconds as f32);
        let pitched = !self.chords.is_empty() || heard.iter().sum::<f32>() >= LEAST_PITCHED_S;
        pitched.then(|| Key::of_tones(&heard))
    }

    pub fn progression(&self) -> Vec<Triad> {
        let mut triads: Vec<_> = self.chords.iter().map(|(_, chord)| chord.triad()).collect();
        triads.dedup();
        triads
    }

    fn play_on_until(&mut self, seconds: f64) {
        for _ in 0..NAMING_TICKS {
            self.wait_until(seconds.min(self.seconds + TICK_S));
        }
        self.wait_until(seconds);
    }

    fn wait_until(&mut self, seconds: f64) {
        if seconds <= self.seconds {
            return;
        }
        self.follower.elapse((seconds - self.seconds) as f32);
        self.seconds = seconds;
        self.note_changes();
    }

    fn note_changes(&mut self) {
        for (changes, chord) in
            [(&mut self.chords, self.follower.chord()), (&mut self.played, self.follower.chord_to_play())]
        {
            let last = changes.last().map(|&(_, chord)| chord);
            changes.extend(chord.filter(|_| chord != last).map(|chord| (self.seconds, chord)));
        }
    }
}

impl ChordNet {
    /// The pretrained network, trained further on the chords that a follower hears in `songs`.
    pub fn of_songs(songs: &[Song]) -> Result<Self, NoChords> {
        let pieces: Vec<_> = songs.par_iter().map(|song| Performance::of_song(song).progression()).collect();
        Self::of_progressions(&pieces)
    }
}
