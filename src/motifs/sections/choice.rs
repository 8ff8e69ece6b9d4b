//! Which sections a map holds: one metre, one loop, and no more than it has room for.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::loose::{self, Count};
use super::songs::{self, scatter};
use crate::motifs::clips::Lineup;
use crate::motifs::options::{
    MOST_BARS, MOST_LOOP_BARS, MOST_NOTES_IN_CLIP, MOST_NOTES_IN_MAP, MOST_SOURCES,
};
use crate::motifs::{Clip, LeftOut, MotifError, Options, Section};
use crate::music::Role;
use crate::som::Lattice;

/// Songs of one part are cut to this, unless a length is asked for or clips bring their own.
const SONG_MOTIF_BARS: usize = 2;
/// A band's are cut to phrases, which hold a progression.
const SONG_SECTION_BARS: usize = 4;
/// With fewer, there is no room for small steps from one source to the next.
const NODES_PER_SOURCE: usize = 16;
/// Motifs cut from songs grow a map of one part to 24 by 24; the musician's own clips, to 32 by 32.
const MOST_SONG_MOTIFS: usize = 36;
/// However full a map is, it grows for this many passages of the songs that are added.
const FEWEST_SONG_SECTIONS: usize = 12;
const DEFAULT_SIDES: [usize; 2] = [16, 32];

pub(crate) struct Choice {
    /// At least one, with names that differ, and none longer than `bars`.
    pub sections: Vec<Section>,
    pub bars: usize,
    pub lattice: Lattice,
    pub left_out: Vec<LeftOut>,
    /// How many passages were passed over because the map has them already.
    pub repeats: usize,
}

/// A section that may get a place. Lower ranks go first; those that are whole have rank 0.
struct Candidate {
    section: Section,
    rank: usize,
    /// The index of what it came from.
    origin: usize,
}

impl Choice {
    pub fn new(given: &[Section], options: &Options, previous: Option<Lattice>) -> Result<Self, MotifError> {
        let mut left_out = Vec::new();
        let mut given = in_one_metre(given, &mut left_out);
        loose::settle_strays(&mut given);
        let bars = options.bars.unwrap_or_else(|| loop_bars(&given));
        let (mut candidates, repeats) = candidates(&given, bars, &mut left_out);
        if candidates.is_empty() {
            return Err(left_out.into_iter().next().map_or(MotifError::NoClips, MotifError::Unusable));
        }

        let [own, all] = [0, usize::MAX].map(|worst| {
            let counted = candidates.iter().filter(|candidate| candidate.rank <= worst);
            counted.fold(Count::default(), |count, candidate| count.with(&candidate.section)).sections()
        });
        let is_band =
            Role::ALL.iter().filter(|&&role| given.iter().any(|own| own.clip(role).is_some())).count() > 1;
        let wanted = all.min((own + FEWEST_SONG_SECTIONS).max(if is_band { 0 } else { MOST_SONG_MOTIFS }));
        let lattice = lattice(options, wanted, previous);
        let nodes = lattice.node_count();
        let least = if options.size.is_some() { own } else { wanted };
        let room = least.max(nodes / NODES_PER_SOURCE).clamp(2, MOST_SOURCES).min(nodes);
        for (origin, count) in make_room(&mut candidates, room) {
            let why =
                format!("no room for {}: a map of this size holds {room}", counted(count, &given[origin]));
            left_out.push(LeftOut { what: given[origin].name.clone(), why });
        }

        let mut sections =
            loose::assembled(candidates.into_iter().map(|candidate| candidate.section).collect());
        let notes: usize =
            sections.iter().flat_map(Section::clips).map(|clip| looped_notes(clip, bars)).sum();
        if notes * nodes / sections.len() > MOST_NOTES_IN_MAP {
            return Err(MotifError::TooLarge);
        }
        name_apart(&mut sections);
        Ok(Self { sections, bars, lattice, left_out, repeats })
    }
}

/// The usable sections of the commonest metre. Those that already have a place decide first, so that
/// adding to a map never empties it.
fn in_one_metre(sections: &[Section], left_out: &mut Vec<LeftOut>) -> Vec<Section> {
    let mut groups: BTreeMap<_, (usize, usize, usize)> = BTreeMap::new();
    for section in sections.iter().filter(|section| section.fault().is_none()) {
        let (placed, motifs, notes) = groups.entry(section.metre()).or_default();
        let pieces = section.bars().div_ceil(SONG_MOTIF_BARS).min(section.note_count());
        *placed += usize::from(section.place.is_some());
        *motifs += if section.is_song() { pieces } else { 1 };
        *notes += section.note_count();
    }
    let largest = groups.into_iter().max_by_key(|&(_, size)| size).map(|(metre, _)| metre);
    let belongs = |section: &&Section| {
        let stranger = || {
            let metre = largest.filter(|&metre| metre != section.metre())?;
            Some(format!("in {}, and the map is in {metre}", section.metre()))
        };
        let Some(why) = section.fault().or_else(stranger) else { return true };
        let from = section.origin.first_bar.map_or(String::new(), |bar| format!(" from bar {}", bar + 1));
        left_out.push(LeftOut { what: format!("{}{from}", section.name), why });
        false
    };
    sections.iter().filter(belongs).cloned().collect()
}

/// The fewest bars after which all parts come round together, or if that takes too long, the longest part's.
fn loop_bars(sections: &[Section]) -> usize {
    let has_band_song = sections.iter().any(Section::is_band_song);
    let parts = Role::ALL.into_iter().filter_map(|role| part_bars(sections, role));
    let lengths: Vec<usize> = parts.chain(has_band_song.then_some(SONG_SECTION_BARS)).collect();
    let longest = lengths.iter().copied().max().unwrap_or(SONG_MOTIF_BARS);
    let suits_all = |bars: &usize| lengths.iter().all(|&own| bars.is_multiple_of(own));
    (longest..=MOST_LOOP_BARS).find(suits_all).unwrap_or(longest)
}

/// The length that most clips of a part fill with whole repeats, unless they are only the odd short tune among
/// many songs. Clips that already have a place decide first, so that adding to a map never changes them.
fn part_bars(sections: &[Section], role: Role) -> Option<usize> {
    let clips = || sections.iter().filter_map(|section| Some((section, section.clip(role)?.bars)));
    let whole = || clips().filter(|(section, _)| !section.is_song());
    let placed = || whole().filter(|(section, _)| section.place.is_some());
    let meant = 4 * whole().count() >= clips().count() || placed().next().is_some();
    let least = placed().map(|(_, bars)| bars).max().unwrap_or(1);
    let merit = |&bars: &usize| {
        let fills = |&(_, own): &(&Section, usize)| bars.is_multiple_of(own);
        (placed().filter(fills).count(), whole().filter(fills).count(), bars.is_power_of_two(), bars)
    };
    let lengths: BTreeSet<usize> = whole().map(|(_, bars)| bars).filter(|&bars| bars >= least).collect();
    lengths.into_iter().max_by_key(merit).filter(|_| meant)
}

/// Whole sections as they are, and songs cut up, without repeats. Counts the repeats.
fn candidates(given: &[Section], bars: usize, left_out: &mut Vec<LeftOut>) -> (Vec<Candidate>, usize) {
    let (mut candidates, mut known, mut all_repeats) = (Vec::new(), BTreeSet::new(), 0);
    let piece_bars = (1..=MOST_BARS).rfind(|&piece| bars.is_multiple_of(piece)).unwrap_or(1);
    // A bar or two between changes of metre is no section of a song that has whole ones.
    let is_scrap = |section: &Section| section.is_band_song() && section.bars() < piece_bars;
    let has_more = !given.iter().all(is_scrap);
    for (origin, section) in given.iter().enumerate().filter(|(_, section)| !(has_more && is_scrap(section)))
    {
        let is_whole = !section.is_song() && section.bars() <= bars;
        let mut pieces = if is_whole { vec![section.clone()] } else { songs::cut(section, piece_bars) };
        let is_dense = |clip: &Clip| looped_notes(clip, bars) > MOST_NOTES_IN_CLIP;
        let dense = pieces.extract_if(.., |piece| piece.clips.iter().any(is_dense)).count();
        if dense > 0 {
            let why = format!("{} of more than {MOST_NOTES_IN_CLIP} notes", counted(dense, section));
            left_out.push(LeftOut { what: section.name.clone(), why });
        }
        let (pieces, repeats) = if is_whole { (pieces, 0) } else { songs::distinct(pieces, &mut known) };
        all_repeats += repeats;
        let ranked = (usize::from(!is_whole)..).zip(pieces);
        candidates.extend(ranked.map(|(rank, section)| Candidate { section, rank, origin }));
    }
    (candidates, all_repeats)
}

/// Keeps the best candidates that make `room` sections, taking from the songs in turn, and counts the
/// others by origin.
fn make_room(candidates: &mut Vec<Candidate>, room: usize) -> BTreeMap<usize, usize> {
    candidates
        .sort_by_key(|&Candidate { rank, origin, .. }| (rank, if rank == 0 { 0 } else { scatter(origin) }));
    let (mut count, mut crowded) = (Count::default(), BTreeMap::new());
    candidates.retain(|candidate| {
        let fits = count.with(&candidate.section).sections() <= room;
        if fits {
            count = count.with(&candidate.section);
        } else {
            *crowded.entry(candidate.origin).or_default() += 1;
        }
        fits
    });
    candidates.sort_by_key(|candidate| (candidate.origin, candidate.section.origin.first_bar));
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

/// So many passages of `song`.
fn counted(count: usize, song: &Section) -> String {
    let noun = if song.lineup == Lineup::Written { "section" } else { "motif" };
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn name_apart(sections: &mut [Section]) {
    let given: HashSet<String> = sections.iter().map(|section| section.name.clone()).collect();
    let mut taken = HashSet::new();
    for section in sections {
        let (mut name, mut number) = (section.name.clone(), 1);
        while taken.contains(&name) || (number > 1 && given.contains(&name)) {
            number += 1;
            name = format!("{} ({number})", section.name);
        }
        if number > 1 {
            *section = section.clone().named(&name);
        }
        taken.insert(name);
    }
}
