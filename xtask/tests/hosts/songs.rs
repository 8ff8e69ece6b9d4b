//! Seeded songs in the built CLAP: they play the same every time, and the same in a restored copy.

use fastrand::Rng;
use tonotope::controls::Control;
use tonotope::engine::{Received, Transport};
use tonotope::music::Message;
use tonotope::preset::factory;
use xtask::host::{Cycle, Host, Setup};

use crate::{load, with_preset};

const RATE: u32 = 16_000;
/// A block is an eighth at 120 BPM.
const BLOCK: usize = 4000;
const SONG_BLOCKS: usize = 48;
const LEARNT: [Control; 5] = [Control::X, Control::Density, Control::Scene, Control::Freeze, Control::Octave];
const AUTOMATED: [Control; 13] = {
    use Control::*;
    [X, Y, Density, Variation, Glide, Scene, Path, Freeze, RhythmLock, PitchLock, Drums, Bass, Chain]
};

/// Lanes of automation and a MIDI clip, by block.
struct Song {
    lanes: Vec<(Control, Vec<f32>)>,
    midi: Vec<Vec<Message>>,
}

fn any_value(control: Control, dice: &mut Rng) -> f32 {
    control.spec().range.at(dice.f32())
}

/// A scene note or a triad, as note-ons and as note-offs.
fn any_keys(dice: &mut Rng) -> [Vec<Message>; 2] {
    let root = dice.u8(48..72);
    let pitches =
        if dice.bool() { vec![dice.u8(24..32)] } else { vec![root, root + dice.u8(3..5), root + 7] };
    [
        pitches.iter().map(|&pitch| Message::NoteOn { channel: 0, pitch, velocity: 90 }).collect(),
        pitches.iter().map(|&pitch| Message::NoteOff { channel: 0, pitch }).collect(),
    ]
}

impl Song {
    fn new(dice: &mut Rng) -> Self {
        let mut lanes =
            vec![(Control::KeyMode, vec![1.0; SONG_BLOCKS]), (Control::Send, vec![0.0; SONG_BLOCKS])];
        for control in AUTOMATED {
            let mut value = if dice.bool() { control.spec().default } else { any_value(control, dice) };
            let lane = (0..SONG_BLOCKS).map(|_| {
                value = if dice.u8(..12) == 0 { any_value(control, dice) } else { value };
                value
            });
            let lane = lane.collect();
            lanes.extend(dice.bool().then_some((control, lane)));
        }
        let keys = (0..SONG_BLOCKS / 2)
            .flat_map(|_| if dice.u8(..4) == 0 { any_keys(dice) } else { [vec![], vec![]] });
        Self { lanes, midi: keys.collect() }
    }
}

/// A host that chases automation, as DAWs do.
struct Daw<'a> {
    plugin: Box<dyn Host>,
    song: &'a Song,
    position: usize,
}

impl<'a> Daw<'a> {
    fn open(song: &'a Song, state: &[u8]) -> Self {
        let mut plugin = load("clap", Setup::effect(RATE));
        plugin.load(state).unwrap();
        Self { plugin, song, position: 0 }
    }

    /// One block, with `knob` and `live` from the musician. Returns what was sent.
    fn block(
        &mut self,
        playing: bool,
        knob: Option<(Control, f32)>,
        live: &[Message],
    ) -> Vec<(usize, Message)> {
        let lanes = self.song.lanes.iter().map(|(control, lane)| (*control, lane[self.position]));
        let automation: Vec<_> = lanes.chain(knob).map(|(control, value)| (0, control, value)).collect();
        let clip = self.song.midi[self.position].iter().filter(|_| playing);
        let midi: Vec<_> = clip.chain(live).map(|&message| Received { offset: 0, message }).collect();
        let transport =
            Transport { playing, ..Transport::steady(120.0, (self.position * BLOCK) as u64, RATE.into()) };
        self.position = (self.position + usize::from(playing)) % SONG_BLOCKS;
        let cycle = Cycle {
            audio: &[0.0; BLOCK],
            transport,
            automation: &automation,
            midi: &midi,
            ..Cycle::default()
        };
        self.plugin.process(&cycle).unwrap().midi
    }

    /// Rolls, stops, seeks and saves at random. With `hands`, a musician plays and turns knobs meanwhile.
    fn wander(&mut self, hands: bool, dice: &mut Rng) {
        let mut playing = true;
        for _ in 0..150 {
            let (mut knob, mut live) = (None, Vec::new());
            match dice.u8(..24) {
                0 | 1 => playing = !playing,
                2 | 3 => self.position = dice.usize(..SONG_BLOCKS),
                4 => _ = self.plugin.save().unwrap(),
                5 | 6 if hands => {
                    live.push(Message::Cc { channel: 0, number: dice.u8(70..75), value: dice.u8(..128) })
                }
                7 if hands => live = any_keys(dice).concat(),
                8 | 9 if hands => {
                    let control =
                        *dice.choice(AUTOMATED.iter().chain(&[Control::Panic]).collect::<Vec<_>>()).unwrap();
                    knob = Some((control, any_value(control, dice)));
                }
                _ => {}
            }
            self.block(playing, knob, &live);
        }
    }

    /// The whole song, after a stop, or after a move to its top while stopped.
    fn play_from_top(&mut self, locates: bool) -> Vec<Vec<(usize, Message)>> {
        self.block(false, None, &[]);
        self.position = 0;
        if locates {
            self.block(false, None, &[]);
        }
        (0..SONG_BLOCKS).map(|_| self.block(true, None, &[])).collect()
    }
}

fn project() -> Vec<u8> {
    let mut preset = factory::default_preset();
    preset.learnt.extend((70..).zip(LEARNT));
    with_preset(&load("clap", Setup::effect(RATE)).save().unwrap(), &preset)
}

#[test]
fn a_song_plays_the_same_after_any_run_of_starts_seeks_and_saves() {
    let project = project();
    for seed in 0..40 {
        let mut dice = Rng::with_seed(seed);
        let song = Song::new(&mut dice);
        let mut daw = Daw::open(&song, &project);
        let first = daw.play_from_top(false);
        assert!(first.concat().len() > 10);
        daw.wander(false, &mut dice);
        assert!(daw.play_from_top(dice.bool()) == first, "seed {seed}");
    }
}

#[test]
fn a_restored_copy_plays_the_same_after_any_run_of_automation_scenes_ccs_and_chords() {
    let project = project();
    for seed in 0..40 {
        let mut dice = Rng::with_seed(seed);
        let song = Song::new(&mut dice);
        let mut daw = Daw::open(&song, &project);
        daw.wander(true, &mut dice);
        let mut copy = Daw { position: daw.position, ..Daw::open(&song, &daw.plugin.save().unwrap()) };
        let heard = daw.play_from_top(dice.bool());
        assert!(heard.concat().len() > 10);
        assert!(copy.play_from_top(dice.bool()) == heard, "seed {seed}, in the copy");
        assert!(daw.play_from_top(dice.bool()) == heard, "seed {seed}, played again");
    }
}
