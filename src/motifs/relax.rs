//! Smooths the drafts by annealing, until every node is a small step from its neighbours, is unlike
//! every other, is as busy as its sources, and is in their style.

use std::ops::Range;

use fastrand::Rng;

use super::blend::{Blend, range};
use super::pattern::Palette;
use super::style::{Style, leaps};
use super::token::{Texture, Token, note_count};
use crate::som::{Cancelled, Lattice, Progress};

const SWEEPS: usize = 24;
/// In edits, like every cost here. It falls to nothing.
const FIRST_TEMPERATURE: f32 = 1.0;
/// A step of this many times the usual costs double an edit, and longer ones far more.
const JUMP_STEPS: f32 = 2.0;
/// For playing just what another node plays.
const TWIN_COST: f32 = 8.0;
/// For a note that no nearby source has on that step, in any octave.
const FOREIGN_COST: f32 = 1.0;
/// Times the squared miss in notes, over the number of notes wanted.
const DENSITY_COST: f32 = 8.0;
/// Tries at a note of its own, for a node that is a twin or awkward.
const INVENTIONS: usize = 12;
/// The longest run of steps that is copied from a neighbour at once.
const LONGEST_COPY: usize = 4;
const TWIN_SLOTS: usize = 1 << 18;

pub(super) struct Relaxation<'a> {
    palette: &'a Palette,
    blends: &'a [Blend],
    lattice: Lattice,
    style: Style,
    nodes: Vec<Node>,
    /// How many nodes have each fingerprint.
    twins: Vec<u16>,
    /// The edits at which a step between neighbours starts to be heard as a jump.
    jump_edits: f32,
    range: Token,
    temperature: f32,
    random: Rng,
}

#[derive(Default)]
struct Node {
    tokens: Vec<Token>,
    /// By step, the pitches that are not foreign.
    native: Vec<Token>,
    fingerprint: u64,
    /// Notes beyond those wanted.
    surplus: f32,
    wanted_notes: f32,
}

/// A node while it is being changed, with its neighbours and their distances.
struct Visit {
    node: Node,
    neighbours: Vec<(usize, f32)>,
    awkwardness: f32,
}

impl<'a> Relaxation<'a> {
    pub fn new(
        palette: &'a Palette,
        blends: &'a [Blend],
        lattice: Lattice,
        drafts: Vec<Vec<Token>>,
        seed: u64,
    ) -> Self {
        let octaves = |token: Token| match palette.texture {
            Texture::Drums => token,
            _ => Token::of_classes(token.classes()),
        };
        let natives: Vec<Vec<Token>> = palette
            .patterns
            .iter()
            .map(|source| source.tokens.iter().copied().map(octaves).collect())
            .collect();
        let source_notes: Vec<f32> =
            palette.patterns.iter().map(|source| note_count(&source.tokens) as f32).collect();
        let node = |(tokens, Blend(shares)): (Vec<Token>, &Blend)| {
            let native =
                |step| shares.iter().fold(Token::REST, |all, &(source, _)| all.with(natives[source][step]));
            let wanted_notes = shares.iter().map(|&(source, share)| share * source_notes[source]).sum();
            Node {
                native: (0..palette.steps).map(native).collect(),
                fingerprint: fingerprint(0, &tokens),
                surplus: note_count(&tokens) as f32 - wanted_notes,
                wanted_notes,
                tokens,
            }
        };
        let nodes: Vec<Node> = drafts.into_iter().zip(blends).map(node).collect();
        let mut twins = vec![0; TWIN_SLOTS];
        nodes.iter().for_each(|node| twins[slot(node.fingerprint)] += 1);
        let steps = nodes.windows(2).enumerate().filter(|(index, _)| (index + 1) % lattice.width() != 0);
        let edits: f32 =
            steps.map(|(_, pair)| palette.texture.distance(&pair[0].tokens, &pair[1].tokens)).sum();
        Self {
            jump_edits: JUMP_STEPS * (edits / nodes.len() as f32).max(1.0),
            style: Style::of(palette),
            range: range(palette),
            temperature: FIRST_TEMPERATURE,
            random: Rng::with_seed(seed),
            palette,
            blends,
            lattice,
            nodes,
            twins,
        }
    }

    /// Returns every node's tokens; those of the `sources` are untouched.
    pub fn run(mut self, sources: &[usize], progress: &Progress) -> Result<Vec<Vec<Token>>, Cancelled> {
        let mut free: Vec<usize> = (0..self.nodes.len()).filter(|node| !sources.contains(node)).collect();
        let usual_leaps = self.leap_share(sources);
        for sweep in 1..=SWEEPS {
            self.temperature = FIRST_TEMPERATURE * (1.0 - 1.2 * sweep as f32 / SWEEPS as f32).max(0.0);
            self.random.shuffle(&mut free);
            for &node in &free {
                progress.report(sweep as f32 / SWEEPS as f32)?;
                self.visit(node);
            }
            if self.leap_share(&free) > usual_leaps + 0.02 {
                self.style.leap_cost *= 1.25;
            }
        }
        Ok(self.nodes.into_iter().map(|node| node.tokens).collect())
    }

    fn leap_share(&self, nodes: &[usize]) -> f32 {
        let counts = nodes.iter().map(|&node| leaps(&self.nodes[node].tokens));
        let (wide, all) = counts.fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
        wide as f32 / all.max(1) as f32
    }

    fn visit(&mut self, index: usize) {
        let (texture, steps) = (self.palette.texture, self.palette.steps);
        let node = std::mem::take(&mut self.nodes[index]);
        self.twins[slot(node.fingerprint)] -= 1;
        let with_distance = |other: usize| (other, texture.distance(&node.tokens, &self.nodes[other].tokens));
        let neighbours = self.lattice.neighbours(index).map(with_distance).collect();
        let mut visit = Visit { neighbours, awkwardness: self.style.cost(&node.tokens, 0..steps), node };

        for step in 0..steps {
            let mut tried = visit.node.tokens[step];
            for neighbour in 0..visit.neighbours.len() {
                let other = visit.neighbours[neighbour].0;
                let target = self.nodes[other].tokens[step];
                if target != visit.node.tokens[step] && std::mem::replace(&mut tried, target) != target {
                    self.approach(&mut visit, step, other);
                }
            }
        }
        for _ in 0..INVENTIONS {
            if visit.awkwardness > 0.01 || self.twins[slot(visit.node.fingerprint)] > 0 {
                self.invent(&mut visit, &self.blends[index]);
            }
        }
        self.twins[slot(visit.node.fingerprint)] += 1;
        self.nodes[index] = visit.node;
    }

    /// Tries one edit toward a neighbour, and then its whole chord or run of steps.
    fn approach(&mut self, visit: &mut Visit, step: usize, other: usize) {
        let (texture, own, target) =
            (self.palette.texture, visit.node.tokens[step], self.nodes[other].tokens[step]);
        if texture.moves(own, target).any(|token| self.offer(visit, step, &[token])) {
            return;
        }
        let (mut run, mut length) = ([target; LONGEST_COPY], 1);
        let later = self.nodes[other].tokens.iter().zip(&visit.node.tokens).skip(step + 1);
        for (&theirs, _) in
            later.take(LONGEST_COPY - 1).take_while(|(theirs, own)| texture == Texture::Line && theirs != own)
        {
            run[length] = theirs;
            length += 1;
        }
        if length > 1 || texture.edits(own, target) > 1.5 {
            self.offer(visit, step, &run[..length]);
        }
    }

    /// Tries something that no neighbour need have: a source's token, or a note moved within the scale.
    fn invent(&mut self, visit: &mut Visit, blend: &Blend) {
        let (texture, steps) = (self.palette.texture, self.palette.steps);
        let (tokens, from) = (&visit.node.tokens, self.random.usize(..steps));
        let source = &self.palette.patterns[blend.0[self.random.usize(..blend.0.len())].0].tokens;
        let borrow = self.random.u8(..3) == 0;
        let wanted =
            |&step: &usize| if borrow { tokens[step] != source[step] } else { tokens[step].strikes() };
        let Some(step) = (from..steps).chain(0..from).find(wanted) else { return };
        let own = tokens[step];
        let token = if borrow {
            pick(&mut self.random, texture.moves(own, source[step]))
        } else {
            let Some(pitch) = pick(&mut self.random, own.pitches()) else { return };
            let scale = blend.scale(self.palette).among(self.range);
            let beside =
                tokens[..step].iter().rev().chain(tokens).filter_map(|token| token.nearest(pitch)).next();
            let choices = match self.random.u8(..4) {
                _ if texture == Texture::Drums => Token::REST,
                0 => Token::of_classes(Token::of(pitch).classes()).among(around(pitch, 12)).among(self.range),
                1 => scale.among(around(beside.unwrap_or(pitch), 5)),
                _ => scale.among(around(pitch, 4)),
            };
            let instead =
                pick(&mut self.random, choices.without(own).pitches()).map_or(Token::REST, Token::of);
            let token = own.without(Token::of(pitch)).with(instead);
            Some(if texture == Texture::Line && token == Token::REST { Token::HOLD } else { token })
        };
        if let Some(token) = token {
            self.offer(visit, step, &[token]);
        }
    }

    /// Writes `new` from `start` on, if that lowers the cost or nearly so. Returns whether it did.
    fn offer(&mut self, visit: &mut Visit, start: usize, new: &[Token]) -> bool {
        let (texture, changed) = (self.palette.texture, start..start + new.len());
        let Visit { node, neighbours, awkwardness } = visit;
        let old = &node.tokens[changed.clone()];
        let mut distances = [0.0; 6];
        let mut rise = 0.0;
        for (&(other, distance), moved) in neighbours.iter().zip(&mut distances) {
            let theirs = &self.nodes[other].tokens[changed.clone()];
            *moved = distance + texture.distance(new, theirs) - texture.distance(old, theirs);
            rise += self.step_cost(*moved) - self.step_cost(distance);
        }
        let surplus = node.surplus + note_count(new) as f32 - note_count(old) as f32;
        rise += DENSITY_COST * (surplus.powi(2) - node.surplus.powi(2)) / node.wanted_notes;
        rise += FOREIGN_COST * (node.foreign(&changed, new) - node.foreign(&changed, old));
        let print = node.fingerprint ^ fingerprint(start, old) ^ fingerprint(start, new);
        let twinned = |print| f32::from(self.twins[slot(print)] > 0);
        rise += TWIN_COST * (twinned(print) - twinned(node.fingerprint));
        let allowed = self.temperature * 3.0 * self.random.f32().powi(3);
        if rise - *awkwardness >= allowed || node.wanted_notes + surplus < 0.5 {
            return false;
        }

        let heard = self.style.earshot(&node.tokens, &changed);
        let before = self.style.cost(&node.tokens, heard.clone());
        let mut kept = [Token::REST; LONGEST_COPY];
        kept[..new.len()].copy_from_slice(old);
        node.tokens[changed.clone()].copy_from_slice(new);
        let worse = self.style.cost(&node.tokens, heard) - before;
        if rise + worse >= allowed || !Style::allows(&node.tokens, &changed) {
            node.tokens[changed].copy_from_slice(&kept[..new.len()]);
            return false;
        }
        (node.fingerprint, node.surplus, *awkwardness) = (print, surplus, (*awkwardness + worse).max(0.0));
        neighbours.iter_mut().zip(distances).for_each(|((_, distance), moved)| *distance = moved);
        true
    }

    fn step_cost(&self, edits: f32) -> f32 {
        edits * (1.0 + (edits / self.jump_edits).powi(2))
    }
}

impl Node {
    fn foreign(&self, steps: &Range<usize>, tokens: &[Token]) -> f32 {
        tokens
            .iter()
            .zip(&self.native[steps.clone()])
            .map(|(token, &native)| token.without(native).count())
            .sum::<u32>() as f32
    }
}

fn around(pitch: u8, semitones: u8) -> Token {
    Token::span(pitch.saturating_sub(semitones), pitch + semitones)
}

fn pick<T>(random: &mut Rng, choices: impl Iterator<Item = T>) -> Option<T> {
    choices.zip(1..).filter(|&(_, seen)| random.u32(..seen) == 0).last().map(|(choice, _)| choice)
}

/// The fingerprints of the parts of a motif combine by exclusive or.
fn fingerprint(first_step: usize, tokens: &[Token]) -> u64 {
    let mixed = |seed: u64| Rng::with_seed(seed).u64(..);
    let of_step =
        |(token, step): (&Token, u64)| mixed(mixed(mixed(step) ^ token.0 as u64) ^ (token.0 >> 64) as u64);
    tokens.iter().zip(first_step as u64..).map(of_step).fold(0, |all, print| all ^ print)
}

fn slot(fingerprint: u64) -> usize {
    fingerprint as usize % TWIN_SLOTS
}
