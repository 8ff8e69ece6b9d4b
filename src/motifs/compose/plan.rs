//! One part on every node: first its rhythms, and then its notes.

use std::collections::HashSet;

use fastrand::Rng;
use rayon::prelude::*;

use super::blend::{Bias, Blend};
use super::draft::Draft;
use super::form::KICK_LANE;
use super::notes::{Entrance, Rendering, Variation, with_densities};
use super::relax::{Site, relax};
use super::score::{Part, Score};
use crate::motifs::{Note, Options};
use crate::music::{Role, nearest_step};
use crate::som::{Cancelled, Lattice, Progress};

/// Tries at a note, a voicing or a lick of its own, for a node that plays just what another does.
const VARIATIONS: usize = 9;

/// What all parts have in common, so that they borrow from the same sources at the same time.
pub(super) struct Plan<'a> {
    pub score: &'a Score,
    pub lattice: Lattice,
    /// The name and the node of each source.
    pub sources: Vec<(&'a str, usize)>,
    /// For each node.
    pub blends: Vec<Blend>,
    pub options: &'a Options,
}

/// The rhythms of one part.
pub(super) struct Drafts<'a> {
    part: &'a Part,
    bias: Bias,
    sites: Vec<Site>,
    drafts: Vec<Draft<'a>>,
}

impl<'a> Plan<'a> {
    /// `None` if the map has no such part. A bass is given the `drums`, and stays with their kick.
    pub fn drafts(
        &self,
        role: Role,
        drums: Option<&Drafts>,
        progress: &Progress,
    ) -> Result<Option<Drafts<'a>>, Cancelled> {
        let Some(part) = self.score.part(role) else { return Ok(None) };
        let playing = self.blends.iter().enumerate().filter_map(|(node, all)| Some((node, part.blend(all)?)));
        let (nodes, blends): (Vec<usize>, Vec<Blend>) = playing.unzip();
        let site = |(&node, blend): (&usize, Blend)| Site {
            node,
            blend,
            neighbours: self
                .lattice
                .neighbours(node)
                .filter_map(|other| nodes.binary_search(&other).ok())
                .collect(),
            is_source: self.sources.iter().any(|&(_, own)| own == node),
            kicks: drums.and_then(|drums| drums.kicks(node)).unwrap_or_default(),
        };
        let sites: Vec<Site> = nodes.iter().zip(blends).map(site).collect();
        let names = self.sources.iter().enumerate().filter(|&(source, _)| part.index(source).is_some());
        let bias = Bias::new(part.palette.grid, names.map(|(_, &(name, _))| name), self.options.seed);
        let drafts = relax(&part.palette, &sites, &bias, self.options.seed, progress)?;
        Ok(Some(Drafts { part, bias, sites, drafts }))
    }

    /// The part's notes on every node: as written on those of the sources, and elsewhere unlike any other if
    /// they can be. A line keeps clear of each node's `chords`.
    pub fn notes(
        &self,
        drafts: Option<&Drafts>,
        chords: &[Vec<Note>],
        progress: &Progress,
    ) -> Result<Vec<Vec<Note>>, Cancelled> {
        let mut by_node = vec![Vec::new(); self.blends.len()];
        let Some(Drafts { part, bias, sites, drafts }) = drafts else { return Ok(by_node) };
        let renderings = sites.iter().zip(drafts).map(|(site, draft)| Rendering {
            palette: &part.palette,
            blend: &site.blend,
            draft,
            bias: Some(bias),
            metric: self.options.metric,
            chords: chords.get(site.node).map_or(&[], Vec::as_slice),
        });
        let renderings: Vec<Rendering> = renderings.collect();
        let first_notes = |(site, rendering): (&Site, &Rendering)| {
            progress.report(0.0)?;
            Ok(if site.is_source {
                rendering.draft.leader().motif.notes().to_vec()
            } else {
                rendering.notes(&[])
            })
        };
        let mut notes: Vec<Vec<Note>> =
            sites.par_iter().zip(&renderings).map(first_notes).collect::<Result<_, Cancelled>>()?;
        if part.role != Role::Drums || self.is_band() {
            self.vary_twins(&mut notes, sites, &renderings, progress)?;
        }
        let ranked = |(site, notes): (&Site, Vec<Note>)| {
            let entrance = Entrance::of(part.role, self.score, self.blends[site.node].leader());
            with_densities(&part.palette, &site.blend, entrance, notes)
        };
        let notes: Vec<Vec<Note>> = sites.par_iter().zip(notes).map(ranked).collect();
        sites.iter().zip(notes).for_each(|(site, notes)| by_node[site.node] = notes);
        Ok(by_node)
    }

    fn is_band(&self) -> bool {
        self.score.parts.len() > 1
    }

    fn vary_twins(
        &self,
        notes: &mut [Vec<Note>],
        sites: &[Site],
        renderings: &[Rendering],
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let outline = |notes: &[Note]| {
            let mut outline: Vec<_> = notes
                .iter()
                .map(|note| (nearest_step(note.beat), note.pitch, note.microtone.to_bits()))
                .collect();
            outline.sort_unstable();
            outline
        };
        let (sources, others): (Vec<usize>, Vec<usize>) =
            (0..sites.len()).partition(|&site| sites[site].is_source);
        let mut heard: HashSet<_> = sources.iter().map(|&site| outline(&notes[site])).collect();
        let twins: Vec<usize> =
            others.into_iter().filter(|&site| !heard.insert(outline(&notes[site]))).collect();
        for site in twins {
            progress.report(0.0)?;
            let mut random = Rng::with_seed(self.options.seed ^ sites[site].node as u64);
            let mut tries = (0..VARIATIONS).map(|tried| {
                varied(&renderings[site], 1 + 3 * tried / VARIATIONS, self.is_band(), &mut random)
            });
            if let Some(varied) = tries.find(|varied| heard.insert(outline(varied))) {
                notes[site] = varied;
            }
        }
        Ok(())
    }
}

/// The notes with so many small changes: of pitch, and in a band's rhythm section, which often plays
/// alike in every source, also to the last half bar.
fn varied(rendering: &Rendering, changes: usize, is_band: bool, random: &mut Rng) -> Vec<Note> {
    let (mut draft, mut variations) = (rendering.draft.clone(), Vec::new());
    for change in 0..changes {
        match draft.leader().role() {
            Role::Drums => draft.vary_turnaround(random),
            Role::Bass if is_band && change == 1 => draft.vary_turnaround(random),
            _ => variations.push(Variation {
                strike: random.u32(..) as usize,
                side: if random.bool() { 1 } else { -1 },
            }),
        }
    }
    Rendering { draft: &draft, ..*rendering }.notes(&variations)
}

impl Drafts<'_> {
    /// For drums, the steps of each cell on which this node's kick is struck.
    fn kicks(&self, node: usize) -> Option<Vec<u32>> {
        let draft = &self.drafts[self.sites.binary_search_by_key(&node, |site| site.node).ok()?];
        let cells = self.part.palette.grid.cells_per_lane();
        Some((KICK_LANE * cells..).take(cells).map(|cell| draft.content(draft.pick(cell)).steps()).collect())
    }
}
