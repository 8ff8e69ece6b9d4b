//! Made-up parts over some chord changes.

use fastrand::Rng;

use crate::changes::{BAR_STEPS, Change, pick};

/// Times are in sixteenths.
pub struct Note {
    pub step: f32,
    pub length: f32,
    pub pitch: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comping {
    Held,
    Struck,
    Strummed,
    Chopped,
    Broken,
    Fifths,
}

/// The lowest pitch of this class from `floor` up.
fn from(floor: u8, tone: u8) -> u8 {
    floor + (tone + 12 - floor % 12) % 12
}

/// Which sixteenths of a bar are struck.
fn rhythm(random: &mut Rng) -> [bool; BAR_STEPS] {
    let [beat, eighth, sixteenth] = pick(
        random,
        &[[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.6, 0.5, 0.0], [0.7, 0.6, 0.3], [0.3, 0.25, 0.1], [0.9; 3]],
    );
    std::array::from_fn(|step| random.f32() < [beat, sixteenth, eighth, sixteenth][step % 4])
}

/// The start and length of each stroke of `rhythm` in a chord. The first is struck if `on_change`.
fn strokes(change: &Change, rhythm: &[bool; BAR_STEPS], on_change: bool) -> Vec<(f32, f32)> {
    let is_struck = |&step: &usize| rhythm[step % BAR_STEPS] || on_change && step == change.steps.start;
    let steps: Vec<_> = change.steps.clone().filter(is_struck).chain([change.steps.end]).collect();
    steps.windows(2).map(|pair| (pair[0] as f32, (pair[1] - pair[0]) as f32)).collect()
}

/// `alone`, it plays its own bass notes more often.
pub fn chords(random: &mut Rng, changes: &[Change], comping: Comping, alone: bool) -> Vec<Note> {
    let rhythm = match comping {
        Comping::Held => [false; BAR_STEPS],
        Comping::Chopped if random.bool() => std::array::from_fn(|step| step % 4 == 2),
        Comping::Broken => {
            let apart = pick(random, &[1, 2, 2]);
            std::array::from_fn(|step| step % apart == 0)
        }
        _ => rhythm(random),
    };
    let (floor, span) = (random.u8(48..66), pick(random, &[12, 12, 12, 17, 24]));
    let has_bass = random.f32() < if alone { 0.6 } else { 0.3 };
    let (bass_floor, is_rootless) = (random.u8(31..46), !alone && random.f32() < 0.4);
    let (held, spread) = (pick(random, &[0.5, 0.8, 0.95, 1.0]), 0.02 + 0.08 * random.f32());
    let figure: Vec<usize> = (0..8).map(|index| index + random.usize(..2)).collect();
    let passing =
        if alone { pick(random, &[0.0, 0.0, 0.0, 0.1]) } else { pick(random, &[0.0, 0.0, 0.15, 0.4]) };
    // A lone player may damp all but the root and fifth.
    let is_damped = alone && comping == Comping::Chopped && random.bool();
    let mut notes = Vec::new();
    for change in changes {
        let tones = &change.tones[usize::from(is_rootless && change.tones.len() > 3)..];
        let within =
            |floor: u8, span: u8| (floor..floor + span).filter(|pitch| tones.contains(&(pitch % 12)));
        let low = from(40, change.bass);
        let pitches: Vec<u8> = match comping {
            _ if is_damped => [0, 7].map(|above| from(floor - 3, change.triad.root) + above).to_vec(),
            Comping::Fifths => {
                vec![low, from(low, change.tones[if low % 12 == change.tones[0] { 2 } else { 0 }]), low + 12]
            }
            Comping::Strummed => {
                [low].into_iter().chain(within(low + pick(random, &[3, 5]), 22).take(5)).collect()
            }
            _ => has_bass
                .then(|| from(bass_floor, change.bass))
                .into_iter()
                .chain(within(floor, span))
                .collect(),
        };
        for (stroke, (step, gap)) in
            strokes(change, &rhythm, comping != Comping::Chopped).into_iter().enumerate()
        {
            if comping == Comping::Broken {
                let pitch = pitches[if stroke == 0 { 0 } else { figure[stroke % 8] % pitches.len() }];
                let length = if held > 0.9 { (change.steps.end as f32 - step).min(8.0) } else { gap };
                notes.push(Note { step, length, pitch });
                continue;
            }
            let is_up = comping == Comping::Strummed && stroke > 0 && step % 4.0 != 0.0;
            let length = if comping == Comping::Chopped { held * 0.9 } else { gap * held };
            // A passing chord moves the upper voices by a step.
            let is_passing = stroke > 0 && gap <= 4.0 && random.f32() < passing;
            let (moved, way) = (if is_passing { random.usize(1..4) } else { 0 }, pick(random, &[-1, 1]));
            for (string, &pitch) in pitches.iter().enumerate().skip(if is_up { 2 } else { 0 }) {
                let order = if is_up { pitches.len() - 1 - string } else { string };
                let late = if comping == Comping::Strummed { spread * order as f32 } else { 0.0 };
                let pitch = if string + moved >= pitches.len() { change.stepped(pitch, way) } else { pitch };
                notes.push(Note { step: step + late, length: (length - late).max(0.3), pitch });
            }
        }
    }
    notes
}

pub fn bass(random: &mut Rng, changes: &[Change]) -> Vec<Note> {
    let (rhythm, floor) = (rhythm(random), random.u8(26..37));
    let (straying, held) = (pick(random, &[0.0, 0.1, 0.3, 0.7]), pick(random, &[0.6, 0.9, 1.0]));
    let mut notes = Vec::new();
    for (change, next) in changes.iter().zip(changes.iter().cycle().skip(1)) {
        let (home, strokes) = (from(floor, change.bass), strokes(change, &rhythm, true));
        for (stroke, &(step, gap)) in strokes.iter().enumerate() {
            let is_last = stroke + 1 == strokes.len() && gap <= 4.0;
            let pitch = match random.u8(..8) {
                _ if stroke == 0 || random.f32() >= straying * if is_last { 2.0 } else { 1.0 } => home,
                0..3 if is_last => from(floor, next.bass) + pick(random, &[0, 1, 2, 4]) - 2,
                0..3 => home + 12,
                3..5 => from(floor, change.tones[2]),
                5 => from(home, pick(random, &change.tones)),
                _ => change.stepped(home, pick(random, &[-2, -1, -1, 1, 2, 3, 5, 6])),
            };
            notes.push(Note { step, length: gap * held, pitch });
        }
    }
    notes
}

/// It moves mostly by step, and leans to the chord's tones on its long notes.
pub fn melody(random: &mut Rng, changes: &[Change]) -> Vec<Note> {
    let (centre, leaning) = (random.u8(55..82), 0.2 + 0.5 * random.f32());
    let (mut pitch, mut notes, second_voice) = (centre, Vec::new(), pick(random, &[0, 0, 0, 0, -2, -2, -5]));
    for change in changes {
        let (rhythm, on_change) = (rhythm(random), random.bool());
        let rest = if random.f32() < 0.3 { random.usize(change.steps.clone()) as f32 } else { f32::MAX };
        for (step, gap) in strokes(change, &rhythm, on_change).into_iter().filter(|stroke| stroke.0 < rest) {
            let aim =
                (pitch + pick(random, &[0, 2, 3, 3, 4, 5, 5, 7, 7, 8, 10]) - 5).clamp(centre - 7, centre + 7);
            let leans = random.f32() < leaning + 0.05 * gap;
            let tones = if leans { &change.tones[..] } else { &change.scale };
            let near = tones.iter().map(|&tone| from(aim - 6, tone));
            pitch = near.min_by_key(|near| near.abs_diff(aim)).unwrap_or(aim);
            let length = gap * (0.8 + 0.25 * random.f32());
            let under = (second_voice != 0).then(|| change.stepped(pitch, second_voice));
            notes.extend([pitch].into_iter().chain(under).map(|pitch| Note { step, length, pitch }));
        }
    }
    notes
}

/// A figure that takes no notice of the chords: on tones of the key, or on any pitch as tuned percussion is.
pub fn ostinato(random: &mut Rng, changes: &[Change], is_in_key: bool) -> Vec<Note> {
    let (rhythm, floor, scale) = (rhythm(random), random.u8(55..78), changes[0].scale);
    let mut pitch = || {
        if is_in_key {
            from(floor, scale[pick(random, &[0, 1, 2, 4, 5])])
        } else {
            pick(random, &[35, 35, 45, 55]) + random.u8(..12)
        }
    };
    let pitches = [pitch(), pitch(), pitch()];
    let (count, length) = (pick(random, &[1, 1, 2, 3]), pick(random, &[0.5, 1.0, 2.0]));
    let struck = (0..changes[changes.len() - 1].steps.end).filter(|step| rhythm[step % BAR_STEPS]);
    struck
        .map(|step| Note { step: step as f32, length, pitch: pitches[step % BAR_STEPS / 2 % count] })
        .collect()
}

/// A beat with some other percussion, and fills on the toms.
pub fn drums(random: &mut Rng, steps: usize) -> Vec<Note> {
    const TOMS: [u8; 6] = [41, 43, 45, 47, 48, 50];
    let mut lanes = vec![
        (pick(random, &[35, 36]), rhythm(random).map(|struck| struck && random.f32() < 0.7)),
        (pick(random, &[37, 38, 38, 39, 40]), std::array::from_fn(|step| step % 8 == 4)),
        (pick(random, &[42, 42, 46, 51, 53]), rhythm(random)),
    ];
    lanes.extend((0..random.usize(..3)).map(|_| (random.u8(41..82), rhythm(random))));
    let (filling, mut fill_from) = (pick(random, &[0.1, 0.2, 0.7]), BAR_STEPS);
    let mut notes = Vec::new();
    for step in 0..steps {
        let mut strike = |pitch| notes.push(Note { step: step as f32, length: 1.0, pitch });
        if step % BAR_STEPS == 0 {
            if fill_from < BAR_STEPS {
                strike(pick(random, &[49, 57]));
            }
            fill_from = if random.f32() < filling { pick(random, &[0, 8, 12]) } else { BAR_STEPS };
        }
        if step % BAR_STEPS < fill_from {
            lanes.iter().filter(|lane| lane.1[step % BAR_STEPS]).for_each(|lane| strike(lane.0));
        } else if random.f32() < 0.7 {
            strike(pick(random, &TOMS));
        }
    }
    notes
}
