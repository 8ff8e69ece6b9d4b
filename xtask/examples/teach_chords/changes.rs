//! Made-up chord changes, in the manner of pop songs.

use fastrand::Rng;
use tonotope::tonal::Triad;

pub const BAR_STEPS: usize = 16;
const MAJOR_SCALE: [u8; 7] = [0, 2, 4, 5, 7, 9, 11];
/// Semitones above a major tonic, the chord's third and fifth, and how common it is. Minor keys use the same.
const DEGREES: [([u8; 3], f32); 18] = [
    ([0, 4, 7], 19.0),
    ([2, 3, 7], 10.0),
    ([4, 3, 7], 8.0),
    ([5, 4, 7], 18.0),
    ([7, 4, 7], 17.0),
    ([9, 3, 7], 18.0),
    ([4, 4, 7], 3.5),
    ([2, 4, 7], 2.5),
    ([9, 4, 7], 2.0),
    ([10, 4, 7], 2.5),
    ([5, 3, 7], 1.2),
    ([8, 4, 7], 1.2),
    ([3, 4, 7], 0.7),
    ([7, 3, 7], 0.8),
    ([11, 4, 7], 0.5),
    ([11, 3, 6], 1.0),
    ([6, 3, 6], 0.6),
    ([8, 3, 6], 0.3),
];

/// How common it is for the root to rise by each number of semitones.
const MOTIONS: [f32; 12] = [0.3, 1.5, 2.2, 0.6, 0.6, 2.5, 0.4, 1.2, 1.3, 1.0, 1.3, 1.5];

/// One chord, and the sixteenths for which it lasts. Tones are pitch classes.
#[derive(Clone)]
pub struct Change {
    pub steps: std::ops::Range<usize>,
    pub triad: Triad,
    /// Root, third, fifth, and any that are added.
    pub tones: Vec<u8>,
    pub bass: u8,
    /// The key's tones, bent to the chord's.
    pub scale: [u8; 7],
}

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Change {
    /// The pitch so many steps of the scale above `pitch`, or below it.
    pub fn stepped(&self, pitch: u8, steps: i8) -> u8 {
        let onward = (1..24).map(|away| pitch.saturating_add_signed(away * steps.signum()));
        let mut in_scale = onward.filter(|pitch| self.scale.contains(&(pitch % 12)));
        in_scale.nth(usize::from(steps.unsigned_abs()).saturating_sub(1)).unwrap_or(pitch)
    }
}

/// How a song chooses its chords, each as a probability.
struct Style {
    tonic: u8,
    foreign: f32,
    seventh: f32,
    slash: f32,
    /// How much it likes each of `DEGREES`.
    likings: [f32; DEGREES.len()],
}

pub fn changes(random: &mut Rng, steps: usize) -> Vec<Change> {
    let style = Style {
        tonic: random.u8(..12),
        foreign: pick(random, &[0.0, 0.0, 0.0, 0.0, 0.03, 0.03, 0.1, 1.0]),
        seventh: pick(random, &[0.0, 0.0, 0.2, 0.5, 0.9]),
        slash: pick(random, &[0.0, 0.5, 1.0, 2.0]),
        likings: DEGREES.map(|(_, common)| common * (2.5 * random.f32()).exp2()),
    };
    let lengths: &[usize] = pick(
        random,
        &[
            &[16][..],
            &[16, 16, 8],
            &[8, 8, 16],
            &[8],
            &[8, 8, 8, 16, 4],
            &[32, 16, 16],
            &[16, 16, 16, 8, 8, 4],
            &[64, 32, 16],
        ],
    );
    let (round, pushed) = (pick(random, &[4, 4, 99, 99, 99]), pick(random, &[0.0, 0.0, 0.2, 0.6]));
    let (mut changes, mut step) = (Vec::<Change>::new(), 0);
    while step < steps {
        let again = changes.len().checked_sub(round).map(|index| changes[index].clone());
        let mut change = again.unwrap_or_else(|| style.chord(random, changes.last()));
        let length = match step % BAR_STEPS {
            0 => pick(random, lengths),
            8 => pick(random, lengths).min(8),
            _ => 4,
        };
        let start = if step > 0 && random.f32() < pushed { step - 2 } else { step };
        step += length;
        change.steps = start..step.min(steps);
        if let Some(last) = changes.last_mut() {
            last.steps.end = start;
        }
        changes.push(change);
    }
    changes
}

impl Style {
    fn chord(&self, random: &mut Rng, last: Option<&Change>) -> Change {
        let likings: [f32; DEGREES.len()] = std::array::from_fn(|index| {
            let Some(Change { triad, scale, .. }) = last else { return self.likings[index] };
            let motion = (self.tonic + DEGREES[index].0[0] + 12 - triad.root) % 12;
            let is_secondary_dominant = !triad.minor
                && !scale.iter().all(|tone| MAJOR_SCALE.contains(&((tone + 12 - self.tonic) % 12)));
            self.likings[index]
                * MOTIONS[usize::from(motion)]
                * if is_secondary_dominant && motion == 5 { 3.0 } else { 1.0 }
        });
        let mut left = random.f32() * likings.iter().sum::<f32>();
        let drawn = likings.iter().position(|liking| {
            left -= liking;
            left <= 0.0
        });
        let [degree, third, fifth] = DEGREES[drawn.unwrap_or(0)].0;
        let tonic = if random.f32() < self.foreign { random.u8(..12) } else { self.tonic };
        let root = (tonic + degree) % 12;
        let above = |semitones: u8| (root + semitones) % 12;
        let mut tones = vec![root, above(third), above(fifth)];
        let mut scale = MAJOR_SCALE.map(|tone| (tonic + tone) % 12);
        for &tone in &tones {
            let is_flat = [3, 8, 10].contains(&degree) || third == 3 && fifth == 7;
            let bent = (tone + if is_flat { 1 } else { 11 }) % 12;
            if !scale.contains(&tone) {
                scale = scale.map(|own| if own == bent { tone } else { own });
            }
        }
        let mut bass = root;
        if random.f32() < self.seventh {
            let seventh = if third == 4 && scale.contains(&above(11)) { 11 } else { 10 };
            tones.push(above(if third == 4 && random.f32() < 0.15 { 9 } else { seventh }));
        }
        if random.f32() < 0.03 + 0.2 * self.seventh && scale.contains(&above(2)) {
            tones.push(above(2));
        }
        match (third, random.f32() / self.slash) {
            (4, ..0.07) | (3, ..0.025) => bass = tones[1],
            (4, ..0.11) | (3, ..0.04) => bass = tones[2],
            (4, ..0.21) if degree == 5 => bass = above(2),
            (4, ..0.2) if [7, 4, 2].contains(&degree) => tones[1] = above(5),
            _ => {}
        }
        Change { steps: 0..0, triad: Triad { root, minor: third == 3 }, tones, bass, scale }
    }
}
