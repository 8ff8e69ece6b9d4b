//! Evens the drafts out by annealing, until each is a small step from its neighbours, is unlike the
//! others, and is as busy as its sources. All costs are in onsets.

use arrayvec::ArrayVec;
use fastrand::Rng;
use rayon::prelude::*;

use super::blend::{Bias, Blend};
use super::draft::{Draft, Pick};
use super::form::{Grid, KICK_LANE, SNARE_LANE};
use super::pattern::{Cell, Feel, Palette, Pattern};
use crate::hearing::vectorised;
use crate::music::Role;
use crate::som::{Cancelled, Progress};

const SWEEPS: usize = 12;
/// The most that a change may raise the cost in the first sweep. The last sweeps allow no rise.
const FIRST_TEMPERATURE: f32 = 4.0;
/// For an onset that differs from all the node's sources, beside 1 for each neighbour that it differs from.
const FOREIGN_ONSET_COST: f32 = 3.0;
/// A step of this many times the usual costs double an onset, and longer ones far more.
const JUMP_STEPS: f32 = 3.0;
/// Times the squared miss in the onsets of half a bar, over the number wanted.
const DENSITY_COST: f32 = 4.0;
/// For a change in one half of a bar alone, where the nearest sources play both halves alike.
const RHYME_COST: f32 = 1.5;
/// For lacking a strike that holds the groove: one of the leader's, or a drum of any source by its claim.
const LOST_ACCENT_COST: f32 = 12.0;
/// For a bass that misses a kick which its sources strike with, or strikes with one that they leave alone.
const KICK_COST: f32 = 8.0;
/// For a shuffled cell under a straight leader, or the reverse.
const FEEL_COST: f32 = 4.0;
/// For playing just the rhythm of another node. Pitched nodes also differ in their pitches.
const TWIN_COSTS: [f32; 2] = [5.0, 20.0];
/// Tries at a cell from elsewhere in a source, for a node that is a twin.
const INVENTIONS: usize = 4;
const TWIN_SLOTS: usize = 1 << 16;

/// A node on which the part plays.
pub(super) struct Site {
    pub node: usize,
    pub blend: Blend,
    /// Indices of other sites.
    pub neighbours: ArrayVec<usize, 6>,
    pub is_source: bool,
    /// For a bass, the steps of each cell on which the node's kick is struck.
    pub kicks: Vec<u32>,
}

/// A draft for each site. Those of sources stay as written.
pub(super) fn relax<'a>(
    palette: &'a Palette,
    sites: &[Site],
    bias: &Bias,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Draft<'a>>, Cancelled> {
    let mut relaxation = Relaxation::new(palette, sites, bias, seed);
    let mut free: Vec<usize> = (0..sites.len()).filter(|&node| !sites[node].is_source).collect();
    for sweep in 1..=SWEEPS {
        let done = sweep as f32 / SWEEPS as f32;
        relaxation.temperature = FIRST_TEMPERATURE * (1.0 - 1.25 * done).max(0.0);
        relaxation.random.shuffle(&mut free);
        for &node in &free {
            progress.report(done)?;
            // These instructions also count bits, which is most of the work.
            vectorised(
                #[inline(always)]
                || relaxation.visit(node, &sites[node]),
            );
        }
    }
    Ok(relaxation.nodes.into_iter().map(|node| node.draft).collect())
}

/// One way to fill a cell, with what it costs whatever the neighbours play.
#[derive(Clone, Copy)]
struct Choice {
    cell: usize,
    pick: Pick,
    rhythm: u32,
    cost: f32,
}

struct Node<'a> {
    draft: Draft<'a>,
    neighbours: ArrayVec<usize, 6>,
    /// For the cells in which its sources differ, in order.
    choices: Vec<Choice>,
    /// By cell: its onsets, and the cost of its choice.
    rhythms: Vec<u32>,
    costs: Vec<f32>,
    /// By cell, whether it should be like the one half a bar away.
    rhymes: Vec<bool>,
    /// By half bar of each lane, how many onsets it has too many, and what the square of that costs.
    surplus: Vec<(f32, f32)>,
    fingerprint: u64,
}

impl<'a> Node<'a> {
    /// Each cell starts with the source that has the best claim on it.
    fn new(palette: &'a Palette, site: &Site, bias: &Bias) -> Self {
        let blend = &site.blend;
        let (grid, mut draft) = (palette.grid, Draft::new(palette, blend.leader()));
        let (mut choices, mut costs) = (Vec::<Choice>::new(), vec![0.0; grid.cells().len()]);
        for cell in draft.leader().form.firsts() {
            let mut claims: Vec<_> = bias.claims(blend, cell).collect();
            claims[1..].sort_by(|a, b| b.1.total_cmp(&a.1));
            let start = choices.len();
            for &(source, _) in &claims {
                let pick = draft.usual_pick(source, cell);
                let rhythm = draft.content(pick).rhythm;
                if choices[start..].iter().all(|known| known.rhythm != rhythm) {
                    choices.push(Choice {
                        cell,
                        pick,
                        rhythm,
                        cost: own_cost(palette, (&draft, site), &claims, cell, pick),
                    });
                }
            }
            if choices.len() == start + 1 {
                costs[cell] = choices.remove(start).cost;
            }
        }
        let best = |choices: &[Choice]| {
            choices.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).map(|best| (best.cell, best.pick))
        };
        let wishes: Vec<_> = choices.chunk_by(|a, b| a.cell == b.cell).filter_map(best).collect();
        draft.take_what_flows(&wishes);
        choices
            .iter()
            .filter(|choice| draft.pick(choice.cell) == choice.pick)
            .for_each(|choice| costs[choice.cell] = choice.cost);

        let rhythms: Vec<u32> = grid.cells().map(|cell| draft.content(draft.pick(cell)).rhythm).collect();
        let rhymes = |cell: usize| {
            let other = grid.half_a_bar_from(cell);
            let mut nearest = blend.patterns(palette).take(2).map(|(source, _)| &source.cells);
            other != cell && nearest.all(|cells| cells[cell].rhythm == cells[other].rhythm)
        };
        let surplus = |(half, own): (usize, &[u32])| {
            let onsets =
                |cells: &[Cell]| cells.iter().map(|cell| cell.rhythm.count_ones()).sum::<u32>() as f32;
            let wanted = blend.mean(palette, |source| onsets(&source.cells[half * own.len()..][..own.len()]));
            (
                own.iter().map(|rhythm| rhythm.count_ones() as f32).sum::<f32>() - wanted,
                DENSITY_COST / wanted.max(0.5),
            )
        };
        Self {
            rhymes: grid.cells().map(rhymes).collect(),
            surplus: rhythms.chunks(grid.cells_per_half()).enumerate().map(surplus).collect(),
            fingerprint: rhythms
                .iter()
                .enumerate()
                .fold(0, |all, (cell, &rhythm)| all ^ fingerprint(cell, rhythm)),
            draft,
            neighbours: site.neighbours.clone(),
            choices,
            rhythms,
            costs,
        }
    }
}

/// How far `pick` in `cell` and its ties is from what the sources play there, by their `claims`.
fn own_cost(
    palette: &Palette,
    (draft, site): (&Draft, &Site),
    claims: &[(usize, f32)],
    cell: usize,
    pick: Pick,
) -> f32 {
    let (own, leader) = (draft.content(pick), draft.leader());
    let is_foreign = own.feel != Feel::Either && palette.patterns[pick.source].shuffles != leader.shuffles;
    let in_cell = |&cell: &usize| {
        let misses = claims.iter().map(|&(source, claim)| {
            claim * (palette.patterns[source].cells[cell].rhythm ^ own.rhythm).count_ones() as f32
        });
        let step = palette.grid.first_step(cell);
        let has_accent = |source: &Pattern| source.cells[cell].rhythm & !own.rhythm & 1 == 1;
        let lost: f32 = claims
            .iter()
            .filter(|&&(source, _)| has_accent(&palette.patterns[source]))
            .map(|(_, claim)| claim)
            .sum();
        let lost = match holds_the_groove(palette.grid, leader, cell, step) {
            true if has_accent(leader) => 1.0,
            true if leader.role() == Role::Drums => lost,
            _ => 0.0,
        };
        let kicks = site.kicks.get(cell).map_or(0.0, |&kicks| parts_from(kicks, own, palette, claims, cell));
        FOREIGN_ONSET_COST * misses.sum::<f32>()
            + LOST_ACCENT_COST * lost
            + FEEL_COST * f32::from(is_foreign)
            + KICK_COST * kicks
    };
    leader.form.tied(cell).iter().map(in_cell).sum()
}

/// How far the bass of `own` parts from these `kicks`, going by the sources that have each of them.
fn parts_from(kicks: u32, own: &Cell, palette: &Palette, claims: &[(usize, f32)], cell: usize) -> f32 {
    let at_kick = |step: u32| {
        let written = claims.iter().map(|&(source, claim)| (&palette.patterns[source].cells[cell], claim));
        let kicking = written.filter(|(theirs, _)| theirs.kicks & step != 0);
        let unlike = kicking.clone().filter(|(theirs, _)| (theirs.steps() ^ own.steps()) & step != 0);
        let all: f32 = kicking.map(|(_, claim)| claim).sum();
        unlike.map(|(_, claim)| claim / all).sum::<f32>()
    };
    [1, 2].into_iter().filter(|step| kicks & step != 0).map(at_kick).sum()
}

/// Whether a strike that begins this cell is a downbeat, a change of chord or a backbeat.
fn holds_the_groove(grid: Grid, leader: &Pattern, cell: usize, step: usize) -> bool {
    let chord = |step: usize| leader.over(step, grid);
    match grid.lane_of(cell) {
        KICK_LANE => grid.metre.accent(step) == 1.0 || chord(step) != chord(step - 1),
        SNARE_LANE => grid.metre.accent(step) > 0.5,
        _ => false,
    }
}

/// Where a cell lies, worked out once since dividing is slow.
#[derive(Clone, Copy)]
struct Position {
    /// Its half bar, counted through all lanes and within its own.
    half: usize,
    half_in_lane: usize,
    half_a_bar_away: usize,
}

struct Relaxation<'a, 'b> {
    palette: &'a Palette,
    /// By cell.
    positions: Vec<Position>,
    bias: &'b Bias,
    nodes: Vec<Node<'a>>,
    /// How many nodes have each fingerprint.
    twins: Vec<u16>,
    /// The onsets at which a step between neighbours starts to be heard as a jump.
    jump_onsets: f32,
    temperature: f32,
    random: Rng,
}

impl<'a, 'b> Relaxation<'a, 'b> {
    fn new(palette: &'a Palette, sites: &[Site], bias: &'b Bias, seed: u64) -> Self {
        let nodes: Vec<Node> = sites.par_iter().map(|site| Node::new(palette, site, bias)).collect();
        let mut twins = vec![0; TWIN_SLOTS];
        nodes.iter().for_each(|node| twins[slot(node.fingerprint)] += 1);
        let in_rows = (1..nodes.len()).filter(|&next| nodes[next].neighbours.contains(&(next - 1)));
        let onsets: f32 = in_rows.map(|next| distance(&nodes[next - 1], &nodes[next])).sum();
        let jump_onsets = JUMP_STEPS * (onsets / nodes.len() as f32).max(1.0);
        let grid = palette.grid;
        let position = |cell: usize| Position {
            half: cell / grid.cells_per_half(),
            half_in_lane: cell % grid.cells_per_lane() / grid.cells_per_half(),
            half_a_bar_away: grid.half_a_bar_from(cell),
        };
        let positions = grid.cells().map(position).collect();
        Self {
            palette,
            positions,
            bias,
            nodes,
            twins,
            jump_onsets,
            temperature: 0.0,
            random: Rng::with_seed(seed),
        }
    }

    #[inline(always)]
    fn visit(&mut self, node: usize, site: &Site) {
        self.twins[slot(self.nodes[node].fingerprint)] -= 1;
        let own = &self.nodes[node];
        let mut distances = ArrayVec::new();
        for &other in &own.neighbours {
            distances.push(distance(own, &self.nodes[other]));
        }
        let choices = std::mem::take(&mut self.nodes[node].choices);
        for (index, &choice) in choices.iter().enumerate() {
            if choice.rhythm == self.nodes[node].rhythms[choice.cell]
                || self.offer(node, &[choice], &mut distances)
            {
                continue;
            }
            // A triplet, or a note that moves by an eighth, needs both halves of its beat at once.
            let partner = self.palette.grid.partner(choice.cell).filter(|&partner| partner > choice.cell);
            let later = choices[index..].iter().take_while(|other| Some(other.cell) <= partner);
            let is_other_half =
                |other: &&Choice| Some(other.cell) == partner && other.pick.source == choice.pick.source;
            if let Some(&other) = { later }
                .find(is_other_half)
                .filter(|other| other.rhythm != self.nodes[node].rhythms[other.cell])
            {
                self.offer(node, &[choice, other], &mut distances);
            }
        }
        self.nodes[node].choices = choices;
        for _ in 0..INVENTIONS {
            if self.twins[slot(self.nodes[node].fingerprint)] > 0
                && let Some(choice) = self.invention(node, site)
            {
                self.offer(node, &[choice], &mut distances);
            }
        }
        self.twins[slot(self.nodes[node].fingerprint)] += 1;
    }

    /// What the leader plays on another beat. Whatever every source strikes is the style itself, and stays.
    fn invention(&mut self, node: usize, site: &Site) -> Option<Choice> {
        let (grid, draft, blend) = (self.palette.grid, &self.nodes[node].draft, &site.blend);
        let cell = draft.leader().form.first(self.random.usize(grid.cells()));
        let origin = grid.after(cell, 2 * self.random.usize(..grid.cells_per_lane()));
        let pick = Pick { source: blend.leader(), cell: origin };
        let rhythm = draft.content(pick).rhythm;
        let shared = |&cell: &usize| {
            self.palette.patterns.iter().fold(u32::MAX, |all, source| all & source.cells[cell].rhythm)
        };
        let is_anchored =
            self.palette.patterns.len() > 1 || grid.metre.is_strong(grid.first_step(cell) as f64 / 4.0);
        let loses_anchor =
            is_anchored && draft.leader().form.tied(cell).iter().any(|cell| shared(cell) & !rhythm != 0);
        let fits = grid.metre.steps_per_bar().is_multiple_of(4)
            && !loses_anchor
            && rhythm != self.nodes[node].rhythms[cell];
        let claims: Vec<_> = self.bias.claims(blend, cell).collect();
        fits.then(|| Choice {
            cell,
            pick,
            rhythm,
            cost: own_cost(self.palette, (draft, site), &claims, cell, pick),
        })
    }

    /// Makes the `changes` if that lowers the cost, or nearly so. Returns whether it did.
    #[inline(always)]
    fn offer(&mut self, node: usize, changes: &[Choice], distances: &mut ArrayVec<f32, 6>) -> bool {
        let own = &self.nodes[node];
        let form = &own.draft.leader().form;
        let (mut rise, mut print, mut moved) = (0.0, own.fingerprint, distances.clone());
        let mut added = [0.0; 2 * crate::motifs::MOST_LOOP_BARS];
        for change in changes {
            let (old, new) = (own.rhythms[change.cell], change.rhythm);
            let further = |from: u32| (new ^ from).count_ones() as f32 - (old ^ from).count_ones() as f32;
            rise += change.cost - own.costs[change.cell];
            for &cell in form.tied(change.cell) {
                for (&other, distance) in own.neighbours.iter().zip(&mut moved) {
                    *distance += further(self.nodes[other].rhythms[cell]);
                }
                let Position { half, half_in_lane, half_a_bar_away } = self.positions[cell];
                if own.rhymes[cell] {
                    rise += RHYME_COST * further(own.rhythms[half_a_bar_away]);
                }
                let ((surplus, weight), added) = (own.surplus[half], &mut added[half_in_lane]);
                rise += weight * ((surplus + *added + further(0)).powi(2) - (surplus + *added).powi(2));
                *added += further(0);
                print ^= fingerprint(cell, old) ^ fingerprint(cell, new);
            }
        }
        let step_cost = |&onsets: &f32| onsets * (1.0 + (onsets / self.jump_onsets).powi(2));
        rise += moved.iter().map(step_cost).sum::<f32>() - distances.iter().map(step_cost).sum::<f32>();
        let twin_cost = |print: u64| {
            TWIN_COSTS[usize::from(self.palette.grid.lanes > 1)]
                * f32::from(self.twins[slot(print)]).min(2.0).sqrt()
        };
        rise += twin_cost(print) - twin_cost(own.fingerprint);

        let own = &mut self.nodes[node];
        let picks: ArrayVec<_, 2> = changes.iter().map(|change| (change.cell, change.pick)).collect();
        if rise >= self.temperature * self.random.f32().powi(3) || !own.draft.take(&picks) {
            return false;
        }
        for change in changes {
            own.costs[change.cell] = change.cost;
            for &cell in form.tied(change.cell) {
                own.surplus[self.positions[cell].half].0 +=
                    change.rhythm.count_ones() as f32 - own.rhythms[cell].count_ones() as f32;
                own.rhythms[cell] = change.rhythm;
            }
        }
        own.fingerprint = print;
        *distances = moved;
        true
    }
}

#[inline(always)]
fn distance(a: &Node, b: &Node) -> f32 {
    a.rhythms.iter().zip(&b.rhythms).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>() as f32
}

/// The fingerprints of the cells of a draft combine by exclusive or.
fn fingerprint(cell: usize, rhythm: u32) -> u64 {
    Rng::with_seed((cell as u64) << 32 | u64::from(rhythm)).u64(..)
}

fn slot(fingerprint: u64) -> usize {
    fingerprint as usize % TWIN_SLOTS
}
