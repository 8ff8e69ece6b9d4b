//! Cutting a song into sections, and putting the most telling first.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use crate::motifs::clips::{Lineup, Origin, Outline};
use crate::motifs::{Clip, Section};
use crate::music::{CRASHES, EARLY_BEATS, Role};
use crate::tonal::Key;

/// What the key of a song adds to its fit in a passage of it, which must differ plainly to be in another.
const SONG_KEY_FIT: f32 = 0.12;
/// For bars that make no whole phrase, beside about 1 for a crash or a part that comes in.
const SHORT_PHRASE_COST: f32 = 1.5;
/// A band's section that shares this much of its notes with another is that section again.
const REPEAT_SHARE: f32 = 0.7;
/// Comparing sections takes the square of their number, and no song has more that differ.
const MOST_COMPARED: usize = 128;

/// The passages of `bars` that have notes, each named for its first bar. A band's begin with its phrases.
pub(crate) fn cut(song: &Section, bars: usize) -> Vec<Section> {
    let phrases = song.is_band_song().then(|| phrase_starts(song, bars)).filter(|starts| !starts.is_empty());
    let starts = phrases.unwrap_or_else(|| (0..song.bars()).step_by(bars).collect());
    let outline = |first: Option<usize>| Some(passage(song, first?, bars)?.outline());
    let in_context = |first: usize| {
        let piece = passage(song, first, bars)?;
        let context =
            [first.checked_sub(bars), Some(first + bars)].map(|first| outline(first).unwrap_or_default());
        Some(in_its_key(Section { context: Some(context), ..piece }))
    };
    starts.into_iter().filter_map(in_context).collect()
}

fn passage(song: &Section, first: usize, bars: usize) -> Option<Section> {
    let early = if song.origin.unbarred { 0.0 } else { EARLY_BEATS };
    let clips: Vec<Clip> = song.clips.iter().filter_map(|clip| clip.passage(first, bars, early)).collect();
    let first_bar = song.origin.first_bar.unwrap_or(0) + first;
    let origin = Origin { first_bar: Some(first_bar), ..song.origin };
    (!clips.is_empty()).then(|| {
        Section { origin, lineup: song.lineup, ..Section::new(&song.name, clips) }.named(&format!(
            "{} bar {}",
            song.name,
            first_bar + 1
        ))
    })
}

fn in_its_key(mut piece: Section) -> Section {
    let (chart, bar_beats) = (&piece.harmony().chart, piece.metre().beats_per_bar());
    let chords = chart.progression.tones().map(|(tone, bars)| (tone, bars * bar_beats / 2.0));
    let notes = piece.clips.iter().filter(|clip| clip.role != Role::Drums).flat_map(|clip| &clip.notes);
    let heard = chords.chain(notes.map(|note| (note.pitch, note.length)));
    let own = Key::likeliest(heard, |key| SONG_KEY_FIT * f32::from(key == chart.key));
    if !piece.origin.key_is_given && piece.lineup != Lineup::Open && !own.shares_tones_with(chart.key) {
        piece.clips.iter_mut().for_each(|clip| clip.chart.key = own);
    }
    piece
}

/// The first bars of the whole phrases, when the song is divided where it changes most.
fn phrase_starts(song: &Section, bars: usize) -> Vec<usize> {
    let changes = changes(song);
    let usual = changes.iter().sum::<f32>() / changes.len() as f32;
    // For each bar line, the merit of the best division up to it, and where its last phrase begins.
    let mut best = vec![(0.0, 0)];
    for end in 1..=changes.len() {
        let from = |start: usize| {
            let is_short = end - start < bars && end < changes.len();
            (best[start].0 + changes[start] - usual - SHORT_PHRASE_COST * f32::from(is_short), start)
        };
        let ways = (end.saturating_sub(bars)..end).rev().map(from);
        best.push(ways.max_by(|a: &(f32, usize), b| a.0.total_cmp(&b.0)).unwrap_or_default());
    }
    let lines = std::iter::successors(Some(changes.len()), |&end| (end > 0).then(|| best[end].1));
    let lines: Vec<usize> = lines.collect();
    lines.windows(2).rev().filter(|pair| pair[0] - pair[1] == bars).map(|pair| pair[1]).collect()
}

/// For each bar, how plainly something new begins there. The lead is not asked, since it comes in on pickups.
fn changes(song: &Section) -> Vec<f32> {
    let mut changes = vec![0.0; song.bars()];
    let steps = song.metre().steps_per_bar();
    for clip in song.clips.iter().filter(|clip| clip.role != Role::Lead) {
        let mut rhythms = vec![BTreeSet::new(); changes.len()];
        for (step, pitch) in clip.outline() {
            rhythms[step / steps].insert((step % steps, if clip.role == Role::Drums { pitch } else { 0 }));
        }
        let rhythms: Vec<Outline> = rhythms.into_iter().map(Vec::from_iter).collect();
        for (bar, (change, own)) in changes.iter_mut().zip(&rhythms).enumerate().skip(1) {
            // What is like neither of the bars before it, but goes on, is a new figure and no fill.
            let likest =
                |others: &[Outline]| others.iter().map(|other| likeness(own, other)).fold(0.0, f32::max);
            let (before, after) =
                (&rhythms[bar.saturating_sub(2)..bar], &rhythms[bar + 1..rhythms.len().min(bar + 3)]);
            let crashes = own.iter().any(|&(step, drum)| step == 0 && CRASHES.contains(&drum));
            *change += (likest(after) - likest(before)).max(0.0) + f32::from(crashes);
        }
    }
    changes
}

/// The share of their notes that two outlines have in common.
fn likeness(a: &Outline, b: &Outline) -> f32 {
    let shared = a.iter().filter(|note| b.binary_search(note).is_ok()).count().min(b.len());
    if a.is_empty() && b.is_empty() { 1.0 } else { shared as f32 / (a.len() + b.len() - shared) as f32 }
}

/// The `pieces` of one song that are not `known`, the best first, and how many were passed over as repeats.
pub(super) fn distinct(mut pieces: Vec<Section>, known: &mut BTreeSet<Outline>) -> (Vec<Section>, usize) {
    let (all, mut plays) = (pieces.len(), HashMap::<_, usize>::new());
    let usual_notes = pieces.iter().map(Section::note_count).sum::<usize>() / all.max(1);
    pieces.iter().for_each(|piece| *plays.entry(piece.outline()).or_default() += 1);
    pieces.retain(|piece| known.insert(piece.outline()));
    let counted = |(index, piece): (usize, Section)| (scatter(index), plays[&piece.outline()], piece);
    let mut pieces: Vec<_> = pieces.into_iter().enumerate().map(counted).collect();
    // A lone pickup or closing note is a poor motif, so those with few notes wait.
    pieces.sort_by_key(|&(order, plays, ref piece)| {
        (2 * piece.note_count() < usual_notes, Reverse(plays), order)
    });
    let mut pieces: Vec<_> = pieces.into_iter().map(|(_, plays, piece)| (plays, piece)).collect();
    if pieces.first().is_some_and(|(_, piece)| piece.lineup == Lineup::Written) {
        let others = pieces.split_off(MOST_COMPARED.min(pieces.len()));
        pieces = [covering(pieces), others].concat();
    }
    let repeats = all - pieces.len();
    (pieces.into_iter().map(|(_, piece)| piece).collect(), repeats)
}

/// A band seldom plays a section twice alike. Each in turn is the one that stands for most of what the
/// earlier ones do not, counting how often each is played; one that is nearly an earlier one is dropped.
fn covering(pieces: Vec<(usize, Section)>) -> Vec<(usize, Section)> {
    let outlines = |(_, piece): &(usize, Section)| Role::ALL.map(|role| piece.clip(role).map(Clip::outline));
    let outlines: Vec<_> = pieces.iter().map(outlines).collect();
    let alike = |a: usize, b: usize| {
        let parts = outlines[a].iter().zip(&outlines[b]).filter(|(a, b)| a.is_some() || b.is_some());
        let shares: Vec<f32> =
            parts.map(|(a, b)| a.as_ref().zip(b.as_ref()).map_or(0.0, |(a, b)| likeness(a, b))).collect();
        // The part that differs most counts as much as all together, so a new tune makes a new section.
        (shares.iter().sum::<f32>() / shares.len() as f32 + shares.iter().copied().fold(1.0, f32::min)) / 2.0
    };
    let indices = 0..pieces.len();
    let table: Vec<Vec<f32>> =
        indices.clone().map(|a| indices.clone().map(|b| alike(a, b)).collect()).collect();
    let (mut covered, mut chosen) = (vec![0.0_f32; pieces.len()], Vec::new());
    loop {
        let gain = |own: usize| -> f32 {
            indices
                .clone()
                .map(|other| pieces[other].0 as f32 * (table[own][other] - covered[other]).max(0.0))
                .sum()
        };
        let fresh = indices.clone().rev().filter(|&own| covered[own] < REPEAT_SHARE);
        let Some((_, next)) = fresh.map(|own| (gain(own), own)).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return chosen;
        };
        covered.iter_mut().zip(&table[next]).for_each(|(covered, &share)| *covered = covered.max(share));
        chosen.push(pieces[next].clone());
    }
}

/// An order whose first few are spread over the whole of a list.
pub(super) fn scatter(index: usize) -> usize {
    index.reverse_bits()
}
