//! Following a player: the band's beats and bar lines against the true ones.

mod band;
mod cases;
mod human;
mod score;
mod speech;

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::band_songs::{Half, Songs};
use crate::soundfont::Bank;
use band::follow;
use cases::{Case, Part, is_chords, is_drums, parts, recorded};
use score::Score;

/// Where MIDI excerpts begin, in beats. A track's opening is often a pickup or a few sparse hits.
const STARTS: [(&str, f64); 2] = [("from the top", 0.0), ("from bar 17", 64.0)];

pub fn run(data: &Path) -> Result<()> {
    let mdb = |track: &str| recorded(data, "beats/mdb", |name| format!("beats/mdb/{name}.{track}.ogg"));
    report("MDB drums", &recorded(data, "beats/mdb", |name| format!("drum-performances/{name}.flac"))?);
    report("MDB mixes", &mdb("mix")?);
    report("MDB guitars", &mdb("guitar")?);
    let clip = |name: &str| format!("genres-gtzan/{}/{name}.ogg", name.split('.').next().unwrap_or(name));
    report("GTZAN", &recorded(data, "beats/gtzan", clip)?);

    let bank = Bank::general_midi()?;
    for half in Half::BOTH {
        let (songs, grooves) = (Songs::read(data, half)?, Songs::grooves(data, half)?);
        for (start, from) in STARTS {
            for (name, parts) in [
                ("drum tracks", parts(&songs, from, is_drums)),
                ("grooves", parts(&grooves, from, is_drums)),
                ("chord tracks", parts(&songs, from, is_chords)),
            ] {
                let heard = parts.par_iter().map(|part| part.by_ear(&bank)).collect::<Result<Vec<_>>>()?;
                report(&format!("{name} {start} by ear, {half}"), &heard);
                let sent: Vec<_> = parts.iter().map(Part::by_midi).collect();
                report(&format!("{name} {start} by MIDI, {half}"), &sent);
            }
        }
    }

    let talks = speech::talks()?;
    for hint in [None, Some(110.0)] {
        let started = talks.par_iter().filter(|talk| !follow(talk, hint).is_empty()).count();
        println!("speech, {}: {started} of {} talks start the band", hinted(hint.is_some()), talks.len());
    }
    Ok(())
}

fn hinted(has_hint: bool) -> &'static str {
    if has_hint { "with a hint" } else { "no hint" }
}

fn report(name: &str, cases: &[Case]) {
    for has_hint in [false, true] {
        // Hints are spread evenly from 5% slow to 5% fast.
        let hint = |index: usize| cases[index].bpm * (0.95 + 0.1 * (0.618 * index as f64).fract());
        let play = |index: usize| follow(&cases[index].input, has_hint.then(|| hint(index)));
        let played: Vec<_> = (0..cases.len()).into_par_iter().map(play).collect();
        let mut score = Score::default();
        played.iter().zip(cases).for_each(|(played, case)| score.add(played, &case.beats));
        println!("{name} ({}), {}: {score}", cases.len(), hinted(has_hint));
    }
}
