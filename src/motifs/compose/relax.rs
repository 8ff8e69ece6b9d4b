//! Smooths the drafts by annealing, until every node is a small step from its neighbours, is unlike
//! every other, and is in the style of its sources. All costs are in edits.

use fastrand::Rng;

use super::blend::Blend;
use super::draft::Draft;
use super::pattern::Palette;
use super::style::{LONGEST_CHANGE, Style, leaps};
use super::token::{Texture, Token};
use crate::som::{Cancelled, Lattice, Progress};

/// The last sweeps gain little, so larger maps make fewer and still retrain within a beat.
const FEWEST_SWEEPS: usize = 20;
const MOST_SWEEPS: usize = 32;
const USUAL_VISITS: usize = 12_000;
/// A step whose surroundings have not changed is looked at only in one sweep of this many.
const RESTING_SWEEPS: usize = 6;
/// The most that a change may raise the cost in the first sweep. The last sweeps allow no rise.
const FIRST_TEMPERATURE: f32 = 6.0;
/// A step of this many times the usual costs double an edit, and longer ones far more.
const JUMP_STEPS: f32 = 2.6;
/// For playing just what another node plays. It rises while too many nodes do.
const LEAST_TWIN_COST: f32 = 2.0;
const MOST_TWIN_COST: f32 = 12.0;
const FEW_TWINS: f32 = 0.14;
/// Leaps cost more while they are this much commoner than in the sources.
const FEW_MORE_LEAPS: f32 = 0.02;
/// Tries at a note of its own, for a node that is a twin or awkward.
const INVENTIONS: usize = 10;
const TWIN_SLOTS: usize = 1 << 18;

pub(crate) struct Relaxation<'a> {
    palette: &'a Palette,
    blends: &'a [Blend],
    style: Style,
    drafts: Vec<Draft>,
    neighbours: Vec<Vec<usize>>,
    /// By node and step, whether it or a neighbour changed there since it was last looked at.
    stirred: Vec<Vec<bool>>,
    /// How many nodes have each fingerprint.
    twins: Vec<u16>,
    twin_cost: f32,
    /// The edits at which a step between neighbours starts to be heard as a jump.
    jump_edits: f32,
    temperature: f32,
    random: Rng,
    arch: pulp::Arch,
}

/// A node while it is being changed.
struct Visit {
    node: usize,
    draft: Draft,
    /// To each neighbour.
    distances: [f32; 6],
    awkwardness: f32,
}

impl<'a> Relaxation<'a> {
    pub fn new(
        palette: &'a Palette,
        blends: &'a [Blend],
        lattice: Lattice,
        drafts: Vec<Draft>,
        seed: u64,
    ) -> Self {
        let mut twins = vec![0; TWIN_SLOTS];
        drafts.iter().for_each(|draft| twins[slot(draft.fingerprint)] += 1);
        let steps = drafts.chunks(lattice.width()).flat_map(|row| row.windows(2));
        let edits: f32 = steps.map(|pair| palette.texture.distance(&pair[0].tokens, &pair[1].tokens)).sum();
        Self {
            style: Style::of(palette),
            neighbours: (0..drafts.len()).map(|node| lattice.neighbours(node).collect()).collect(),
            stirred: vec![vec![true; palette.steps]; drafts.len()],
            twin_cost: LEAST_TWIN_COST,
            jump_edits: JUMP_STEPS * (edits / drafts.len() as f32).max(1.0),
            temperature: FIRST_TEMPERATURE,
            random: Rng::with_seed(seed),
            arch: pulp::Arch::new(),
            palette,
            blends,
            drafts,
            twins,
        }
    }

    /// Returns every node's tokens; those of the `sources` are untouched.
    pub fn run(mut self, sources: &[usize], progress: &Progress) -> Result<Vec<Vec<Token>>, Cancelled> {
        let mut free: Vec<usize> = (0..self.drafts.len()).filter(|node| !sources.contains(node)).collect();
        let usual_leaps = self.leap_share(sources);
        let sweeps = (USUAL_VISITS / self.drafts.len()).clamp(FEWEST_SWEEPS, MOST_SWEEPS);
        for sweep in 1..=sweeps {
            let done = sweep as f32 / sweeps as f32;
            self.temperature = FIRST_TEMPERATURE * (1.0 - 1.2 * done).max(0.0);
            self.random.shuffle(&mut free);
            for &node in &free {
                progress.report(done)?;
                self.visit(node, sweep);
            }
            if self.palette.texture == Texture::Line && self.leap_share(&free) > usual_leaps + FEW_MORE_LEAPS
            {
                self.style.leap_cost *= 1.25;
            }
            let copies =
                self.drafts.iter().map(|draft| 1.0 - 1.0 / f32::from(self.twins[slot(draft.fingerprint)]));
            let too_many = copies.sum::<f32>() > FEW_TWINS * self.drafts.len() as f32;
            self.twin_cost =
                (self.twin_cost * if too_many { 1.15 } else { 0.95 }).clamp(LEAST_TWIN_COST, MOST_TWIN_COST);
        }
        Ok(self.drafts.into_iter().map(|draft| draft.tokens).collect())
    }

    fn leap_share(&self, nodes: &[usize]) -> f32 {
        let counts = nodes.iter().map(|&node| leaps(&self.drafts[node].tokens));
        let (wide, all) = counts.fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
        wide as f32 / all.max(1) as f32
    }

    fn visit(&mut self, node: usize, sweep: usize) {
        let palette = self.palette;
        let draft = std::mem::take(&mut self.drafts[node]);
        self.twins[slot(draft.fingerprint)] -= 1;
        let mut distances = [0.0; 6];
        counting_fast(
            self.arch,
            #[inline(always)]
            || {
                for (&other, distance) in self.neighbours[node].iter().zip(&mut distances) {
                    *distance = palette.texture.distance(&draft.tokens, &self.drafts[other].tokens);
                }
            },
        );
        let awkwardness = self.style.cost(&draft.tokens, 0..palette.steps);
        let mut visit = Visit { node, draft, distances, awkwardness };

        for step in 0..palette.steps {
            if !std::mem::take(&mut self.stirred[node][step])
                && !(step + node + sweep).is_multiple_of(RESTING_SWEEPS)
            {
                continue;
            }
            for index in 0..self.neighbours[node].len() {
                let (earlier, other) = (&self.neighbours[node][..index], self.neighbours[node][index]);
                let target = self.drafts[other].tokens[step];
                if target != visit.draft.tokens[step]
                    && earlier.iter().all(|&tried| self.drafts[tried].tokens[step] != target)
                {
                    self.approach(&mut visit, step, other);
                }
            }
        }
        for _ in 0..INVENTIONS {
            if (visit.awkwardness >= self.style.leap_cost || self.twins[slot(visit.draft.fingerprint)] > 0)
                && let Some((step, token)) =
                    visit.draft.invention(palette, &self.blends[node], &mut self.random)
            {
                self.offer(&mut visit, step, &[token]);
            }
        }
        self.twins[slot(visit.draft.fingerprint)] += 1;
        self.drafts[node] = visit.draft;
    }

    /// Tries one edit toward a neighbour, and then its whole chord or run of steps.
    fn approach(&mut self, visit: &mut Visit, step: usize, other: usize) {
        let texture = self.palette.texture;
        let (own, target) = (visit.draft.tokens[step], self.drafts[other].tokens[step]);
        if texture.moves(own, target).any(|token| self.offer(visit, step, &[token])) {
            return;
        }
        let (mut run, mut length) = ([target; LONGEST_CHANGE], 1);
        let later = self.drafts[other].tokens.iter().zip(&visit.draft.tokens).skip(step + 1);
        for (&theirs, &own) in later.take(if texture == Texture::Line { LONGEST_CHANGE - 1 } else { 0 }) {
            if theirs == own {
                break;
            }
            run[length] = theirs;
            length += 1;
        }
        if length > 1 || texture.edits(own, target) > 1.5 {
            self.offer(visit, step, &run[..length]);
        }
    }

    /// Writes `new` from `start` on, if that lowers the cost or nearly so. Returns whether it did.
    fn offer(&mut self, visit: &mut Visit, start: usize, new: &[Token]) -> bool {
        let (mut rise, distances) = counting_fast(
            self.arch,
            #[inline(always)]
            || self.rise(visit, start, new),
        );
        let allowed = self.temperature * self.random.f32().powi(3);
        let twinned = |fingerprint| self.twin_cost * f32::from(self.twins[slot(fingerprint)] > 0);
        rise -= twinned(visit.draft.fingerprint);
        if rise - visit.awkwardness >= allowed {
            return false;
        }
        rise += twinned(visit.draft.fingerprint_with(start, new));
        let worse = self.style.rise(&mut visit.draft.tokens, start, new);
        if rise + worse >= allowed {
            return false;
        }
        visit.draft.write(start, new);
        (visit.distances, visit.awkwardness) = (distances, (visit.awkwardness + worse).max(0.0));
        for &node in self.neighbours[visit.node].iter().chain([&visit.node]) {
            self.stirred[node][start..start + new.len()].fill(true);
        }
        true
    }

    /// What a change adds to the draft's own cost and to its steps, and its new distances.
    #[inline(always)]
    fn rise(&self, visit: &Visit, start: usize, new: &[Token]) -> (f32, [f32; 6]) {
        let (texture, changed) = (self.palette.texture, start..start + new.len());
        let step_cost = |edits: f32| edits * (1.0 + (edits / self.jump_edits).powi(4));
        let (mut rise, mut distances) = (visit.draft.rise(texture, start, new), visit.distances);
        let old = &visit.draft.tokens[changed.clone()];
        for (&other, distance) in self.neighbours[visit.node].iter().zip(&mut distances) {
            let theirs = &self.drafts[other].tokens[changed.clone()];
            rise -= step_cost(*distance);
            *distance += texture.distance(new, theirs) - texture.distance(old, theirs);
            rise += step_cost(*distance);
        }
        (rise, distances)
    }
}

/// Compiles `work` with the instruction that counts bits, where the CPU has it. The `FnOnce` bound
/// matters: without it, `work` is called through a shim that is not inlined.
fn counting_fast<T>(arch: pulp::Arch, work: impl FnOnce() -> T) -> T {
    arch.dispatch(work)
}

fn slot(fingerprint: u64) -> usize {
    fingerprint as usize % TWIN_SLOTS
}
