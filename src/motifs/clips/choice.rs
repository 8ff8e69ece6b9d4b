//! Which clips a map holds: one kind, one metre, one length, and no more than it has room for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::motifs::LeftOut;
use crate::motifs::options::{MOST_BARS, MOST_NOTES_IN_CLIP, MOST_NOTES_IN_MAP, MOST_SOURCES};
use crate::motifs::{Clip, MotifError, Options};
use crate::som::Lattice;

/// Songs are cut to this, unless a length is asked for or clips bring their own.
const SONG_MOTIF_BARS: usize = 2;
/// With fewer, there is no room for small steps from one source to the next.
const NODES_PER_SOURCE: usize = 16;
/// Motifs cut from songs grow a map only to 24 by 24; the musician's own clips, to 32 by 32.
const MOST_SONG_MOTIFS: usize = 36;
const DEFAULT_SIDES: [usize; 2] = [16, 32];

pub(crate) struct Choice {
    /// At least one, with names that differ, and none longer than `bars`.
    pub clips: Vec<Clip>,
    pub bars: usize,
    pub lattice: Lattice,
    pub left_out: Vec<LeftOut>,
    /// How many passages were passed over because the map has them already.
    pub repeats: usize,
}

/// A motif that may get a place. Lower ranks go first; whole clips have rank 0.
struct Candidate {
    clip: Clip,
    rank: usize,
    /// The index of the clip that it came from.
    origin: usize,
}

impl Choice {
    pub fn new(clips: &[Clip], options: &Options, previous: Option<Lattice>) -> Result<Self, MotifError> {
        let mut left_out = Vec::new();
        let clips = largest_group(clips, &mut left_out);
        let bars = options.bars.unwrap_or_else(|| loop_bars(&clips));
        let (mut candidates, repeats) = candidates(&clips, bars, &mut left_out);
        if candidates.is_empty() {
            return Err(left_out.into_iter().next().map_or(MotifError::NoClips, MotifError::Unusable));
        }

        let own = candidates.iter().filter(|candidate| candidate.rank == 0).count();
        let lattice = lattice(options, own.max(candidates.len().min(MOST_SONG_MOTIFS)), previous);
        let nodes = lattice.node_count();
        let room = own.max(nodes / NODES_PER_SOURCE).clamp(2, MOST_SOURCES).min(nodes);
        for (origin, count) in make_room(&mut candidates, room) {
            let why = format!("no room for {}: a map of this size holds {room}", motifs(count));
            left_out.push(LeftOut { what: clips[origin].name.clone(), why });
        }

        let mut clips: Vec<Clip> = candidates.into_iter().map(|candidate| candidate.clip).collect();
        let notes: usize = clips.iter().map(|clip| looped_notes(clip, bars)).sum();
        if notes * nodes / clips.len() > MOST_NOTES_IN_MAP {
            return Err(MotifError::TooLarge);
        }
        name_apart(&mut clips);
        Ok(Self { clips, bars, lattice, left_out, repeats })
    }
}

/// The usable clips of the commonest kind and metre. Clips that already have a place decide first,
/// so that adding to a map never empties it.
fn largest_group<'a>(clips: &'a [Clip], left_out: &mut Vec<LeftOut>) -> Vec<&'a Clip> {
    let mut groups: BTreeMap<_, (usize, usize, usize)> = BTreeMap::new();
    for clip in clips.iter().filter(|clip| clip.fault().is_none()) {
        let (placed, motifs, notes) = groups.entry((clip.role.kind(), clip.metre)).or_default();

        *placed += usize::from(clip.place.is_some());
        *motifs += if is_song(clip) { clip.bars.div_ceil(SONG_MOTIF_BARS).min(clip.notes.len()) } else { 1 };
        *notes += clip.notes.len();
    }
    let largest = groups.into_iter().max_by_key(|&(_, size)| size).map(|(group, _)| group);
    let belongs = |clip: &&Clip| {
        let stranger =
            largest.filter(|&group| group != (clip.role.kind(), clip.metre)).map(|(kind, metre)| {
                format!("{} in {}, and the map is {kind} in {metre}", clip.role.kind(), clip.metre)
            });
        let Some(why) = clip.fault().or(stranger) else { return true };
        let from = clip.first_bar.map_or(String::new(), |bar| format!(" from bar {}", bar + 1));
        left_out.push(LeftOut { what: format!("{}{from}", clip.name), why });
        false
    };
    clips.iter().filter(belongs).collect()
}

fn is_song(clip: &Clip) -> bool {
    clip.first_bar.is_some() || clip.bars > MOST_BARS
}

/// The length that most clips fill with whole repeats, unless they are only the odd short tune among many
/// songs. Clips that already have a place decide first, so that adding to a map never changes them.
fn loop_bars(clips: &[&Clip]) -> usize {
    let whole = || clips.iter().filter(|clip| !is_song(clip));
    let placed = || whole().filter(|clip| clip.place.is_some());
    let meant = 4 * whole().count() >= clips.len() || placed().next().is_some();
    let least = placed().map(|clip| clip.bars).max().unwrap_or(1);
    let merit = |&bars: &usize| {
        let fills = |clip: &&&Clip| bars.is_multiple_of(clip.bars);
        (placed().filter(fills).count(), whole().filter(fills).count(), bars.is_power_of_two(), bars)
    };
    let lengths: BTreeSet<usize> = whole().map(|clip| clip.bars).filter(|&bars| bars >= least).collect();
    lengths.into_iter().max_by_key(merit).filter(|_| meant).unwrap_or(SONG_MOTIF_BARS)
}

/// Whole clips as they are, and songs cut up, without repeats and with the most repeated first. Counts the repeats.
fn candidates(clips: &[&Clip], bars: usize, left_out: &mut Vec<LeftOut>) -> (Vec<Candidate>, usize) {
    let (mut candidates, mut seen, mut all_repeats) = (Vec::new(), HashSet::new(), 0);
    for (origin, &clip) in clips.iter().enumerate() {
        let mut leave = |why| left_out.push(LeftOut { what: clip.name.clone(), why });
        let whole = clip.first_bar.is_none() && clip.bars <= bars;
        let mut pieces = if whole { vec![clip.clone()] } else { clip.cut(bars) };
        let dense = pieces.extract_if(.., |piece| looped_notes(piece, bars) > MOST_NOTES_IN_CLIP).count();
        if dense > 0 {
            leave(format!("{} of more than {MOST_NOTES_IN_CLIP} notes", motifs(dense)));
        }
        if whole {
            candidates.extend(pieces.into_iter().map(|clip| Candidate { clip, rank: 0, origin }));
            continue;
        }
        let mut plays: HashMap<_, usize> = HashMap::new();
        pieces.iter().for_each(|piece| *plays.entry(piece.outline()).or_default() += 1);
        let repeats = pieces.extract_if(.., |piece| !seen.insert(piece.outline())).count();
        all_repeats += repeats;
        // A lone pickup or closing note is a poor motif, so those with few notes wait.
        let usual_notes = clip.notes.len() / (pieces.len() + repeats).max(1);
        let mut pieces: Vec<_> = pieces.into_iter().enumerate().collect();
        pieces.sort_by_cached_key(|(index, piece)| {
            (2 * piece.notes.len() < usual_notes, Reverse(plays[&piece.outline()]), scatter(*index))
        });
        candidates.extend((1..).zip(pieces).map(|(rank, (_, clip))| Candidate { clip, rank, origin }));
    }
    (candidates, all_repeats)
}

/// Keeps the best `room` candidates, taking from the songs in turn, and counts the others by origin.
fn make_room(candidates: &mut Vec<Candidate>, room: usize) -> BTreeMap<usize, usize> {
    candidates
        .sort_by_key(|&Candidate { rank, origin, .. }| (rank, if rank == 0 { 0 } else { scatter(origin) }));
    let mut crowded = BTreeMap::new();
    for candidate in candidates.drain(room.min(candidates.len())..) {
        *crowded.entry(candidate.origin).or_default() += 1;
    }
    candidates.sort_by_key(|candidate| (candidate.origin, candidate.clip.first_bar));
    crowded
}

fn lattice(options: &Options, sources: usize, previous: Option<Lattice>) -> Lattice {
    let side = (((sources * NODES_PER_SOURCE) as f32).sqrt().ceil() as usize)
        .clamp(DEFAULT_SIDES[0], DEFAULT_SIDES[1]);
    // A new size would nudge every source, so a map keeps its own until it is twice as crowded.
    let kept = previous.filter(|lattice| 2 * lattice.node_count() >= side * side);
    let [width, height] = options.size.or(kept.map(|old| [old.width(), old.height()])).unwrap_or([side; 2]);
    Lattice::hexagonal(width, height)
}

fn looped_notes(clip: &Clip, bars: usize) -> usize {
    clip.notes.len() * (bars / clip.bars)
}

/// An order whose first few are spread over the whole of a list.
fn scatter(index: usize) -> usize {
    index.reverse_bits()
}

fn motifs(count: usize) -> String {
    format!("{count} motif{}", if count == 1 { "" } else { "s" })
}

fn name_apart(clips: &mut [Clip]) {
    let given: HashSet<String> = clips.iter().map(|clip| clip.name.clone()).collect();
    let mut taken = HashSet::new();
    for clip in clips {
        let (stem, mut number) = (clip.name.clone(), 1);
        while taken.contains(&clip.name) || (number > 1 && given.contains(&clip.name)) {
            number += 1;
            clip.name = format!("{stem} ({number})");
        }
        taken.insert(clip.name.clone());
    }
}
