//! A small host, and maps to play in it.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use tonotope::controls::{Control, Controls};
use tonotope::engine::{Block, Engine, Frame, Program, Received, Remote, Transport};
use tonotope::motifs::{self, Clip, Options, Section};
use tonotope::music::{ClipNote, Message, Metre, MidiNote, Role, take_of};
use tonotope::preset::{Preset, factory};
use tonotope::som::{Place, Progress};
use tonotope::tonal::{Chart, Key};

pub const RATE: f64 = 48_000.0;
/// Samples a beat, at 120 BPM.
pub const BEAT: usize = 24_000;

/// Beat, length and pitch.
pub type Line = Vec<(f64, f64, u8)>;

pub fn line(pitches: &[u8], step: f64) -> Line {
    (0..).zip(pitches).map(|(index, &pitch)| (f64::from(index) * step, step / 2.0, pitch)).collect()
}

/// One bar each, in C major.
pub fn sources() -> [(&'static str, Line); 4] {
    [
        ("walk", line(&[48, 52, 55, 48], 1.0)),
        ("run", line(&[72, 74, 76, 77, 79, 77, 76, 74, 72, 71, 72, 74, 76, 74, 71, 72], 0.25)),
        ("eighths", line(&[60, 62, 64, 65, 67, 65, 64, 62], 0.5)),
        ("long", vec![(0.0, 3.0, 55), (3.0, 1.0, 60)]),
    ]
}

pub fn preset_of(sources: &[(&str, Line)]) -> Preset {
    preset_in_role(Role::Lead, sources)
}

/// Over a chord of C major.
pub fn preset_in_role(role: Role, sources: &[(&str, Line)]) -> Preset {
    let clip = |(name, line): &(&str, Line)| {
        let notes = line.iter().map(|&(beat, length, pitch)| ClipNote { beat, length, pitch, velocity: 100 });
        Clip::charted(name, role, Metre::COMMON, 1, notes.collect(), Chart::steady(Key::default()))
    };
    preset_of_clips(&sources.iter().map(clip).collect::<Vec<_>>())
}

pub fn preset_of_clips(clips: &[Clip]) -> Preset {
    preset_of_sections(&clips.iter().cloned().map(Section::from).collect::<Vec<_>>())
}

pub fn preset_of_sections(sections: &[Section]) -> Preset {
    let trained = motifs::train(sections, &Options::default(), None, &Progress::default()).unwrap();
    Preset::default().with_motifs(Some(Arc::new(trained.map)))
}

pub static MOTIFS: LazyLock<Preset> = LazyLock::new(|| preset_of(&sources()));

pub fn place_of(preset: &Preset, source: &str) -> Place {
    let map = preset.motifs.as_ref().unwrap();
    let [x, y, _] = map.lattice().place(map.sources()[map.source_named(source).unwrap()].node);
    [x, y]
}

pub fn written(source: &str) -> Line {
    sources().into_iter().find(|(name, _)| *name == source).unwrap().1
}

pub fn pitches(line: &Line) -> Vec<u8> {
    line.iter().map(|note| note.2).collect()
}

pub fn beats(line: &Line) -> Vec<f64> {
    line.iter().map(|note| note.0).collect()
}

pub struct Rig {
    pub engine: Engine,
    pub remote: Remote,
    pub preset: Preset,
    pub controls: Controls,
    pub transport: Transport,
    pub block: usize,
    /// Goes in at the start of the next block.
    pub midi: Vec<Message>,
    pub now: usize,
    pub sent: Vec<(usize, Message)>,
    pub sounding: HashSet<(u8, u8)>,
    pub preview: Vec<Frame>,
    /// How many messages a block's queue takes.
    pub room: usize,
}

impl Rig {
    pub fn new(preset: &Preset) -> Self {
        let (engine, remote) = Engine::new(Program::new(preset.clone()), RATE as f32);
        Self {
            engine,
            remote,
            preset: preset.clone(),
            controls: Controls::default(),
            transport: Transport::steady(120.0, 0, RATE),
            block: 441,
            midi: Vec::new(),
            now: 0,
            sent: Vec::new(),
            sounding: HashSet::new(),
            preview: Vec::new(),
            room: usize::MAX,
        }
    }

    /// On a source of [`MOTIFS`].
    pub fn on(source: &str) -> Self {
        let mut rig = Self::new(&MOTIFS);
        rig.go_to(source);
        rig
    }

    pub fn go_to(&mut self, source: &str) -> &mut Self {
        let [x, y] = place_of(&self.preset, source);
        self.set(Control::X, x).set(Control::Y, y)
    }

    pub fn set(&mut self, control: Control, value: impl Into<f32>) -> &mut Self {
        self.controls.set(control, value.into());
        self
    }

    pub fn load(&mut self, preset: &Preset) {
        self.preset = preset.clone();
        self.remote.hand_over(Arc::new(Program::new(preset.clone())));
    }

    pub fn press(&mut self, pitches: &[u8]) -> &mut Self {
        self.midi.extend(pitches.iter().map(|&pitch| Message::NoteOn { channel: 0, pitch, velocity: 90 }));
        self
    }

    pub fn lift(&mut self, pitches: &[u8]) -> &mut Self {
        self.midi.extend(pitches.iter().map(|&pitch| Message::NoteOff { channel: 0, pitch }));
        self
    }

    /// Lets half a second pass for each beat, and returns the notes begun meanwhile, timed from then.
    pub fn play(&mut self, beats: f64) -> Line {
        self.hear(&vec![0.0; (beats * BEAT as f64).round() as usize])
    }

    pub fn hear(&mut self, audio: &[f32]) -> Line {
        let start = self.now;
        audio.chunks(self.block).for_each(|block| self.process(block));
        self.notes_since(start).iter().map(|note| (note.beat, note.length, note.pitch)).collect()
    }

    pub fn notes_since(&self, start: usize) -> Vec<MidiNote> {
        let beat = |sample: usize| (sample - start) as f64 / BEAT as f64;
        let since = &self.sent[self.sent.partition_point(|&(sample, _)| sample < start)..];
        take_of(since.iter().map(|&(sample, message)| (beat(sample), message)), beat(self.now)).notes
    }

    /// Fails on a message out of order, a doubled note or a stray note-off.
    fn process(&mut self, audio: &[f32]) {
        let midi: Vec<_> = self.midi.drain(..).map(|message| Received { offset: 0, message }).collect();
        let block = Block { audio, transport: self.transport, controls: &self.controls, midi: &midi };
        let (mut preview, mut room) = (vec![[0.0; 2]; audio.len()], self.room);
        let previewed = self.engine.process(&block, &mut preview, &mut |sent| {
            let Some(left) = room.checked_sub(1) else { return false };
            let sample = self.now + sent.offset;
            assert!(sent.offset < audio.len() && self.sent.last().is_none_or(|last| last.0 <= sample));
            match sent.message {
                Message::NoteOn { channel, pitch, .. } => assert!(self.sounding.insert((channel, pitch))),
                Message::NoteOff { channel, pitch } => assert!(self.sounding.remove(&(channel, pitch))),
                _ => {}
            }
            self.sent.push((sample, sent.message));
            room = left;
            true
        });
        if previewed {
            self.preview.extend(preview);
        }
        self.now += audio.len();
        if let Transport { playing: true, beat: Some(beat), bpm: Some(bpm), looped, .. } = &mut self.transport
        {
            let after = *beat + audio.len() as f64 * *bpm / 60.0 / RATE;
            let wraps = looped.filter(|&(_, end)| *beat < end && after >= end - 1e-9);
            *beat = wraps.map_or(after, |(start, end)| start + (after - end).max(0.0) % (end - start));
        }
    }
}

pub fn metre(numerator: u8, denominator: u8) -> Option<Metre> {
    Some(Metre { numerator, denominator })
}

/// Each letter is an eighth at 120 BPM: a kick, a hi-hat or a rest.
pub fn drums(pattern: &str) -> Vec<f32> {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut last = 0.0;
    let mut sample = |letter, index: usize| {
        let (seconds, noise) = (index as f32 / RATE as f32, dice.f32() - 0.5);
        let turns = 50.0 * seconds + 2.5 * (1.0 - (-seconds / 0.02).exp());
        match letter {
            'k' => 0.7 * (std::f32::consts::TAU * turns).sin() * (-seconds / 0.04).exp(),
            'h' => 0.3 * (noise - std::mem::replace(&mut last, noise)) * (-seconds / 0.02).exp(),
            _ => 0.0,
        }
    };
    pattern
        .chars()
        .flat_map(|letter| (0..BEAT / 2).map(|index| sample(letter, index)).collect::<Vec<_>>())
        .collect()
}

pub static BAND: LazyLock<Preset> = LazyLock::new(factory::default_preset);

/// A pass of the factory band's loop.
pub const PASS_BEATS: f64 = 16.0;

impl Rig {
    /// On a section of [`BAND`].
    pub fn in_band(section: &str) -> Self {
        let mut rig = Self::new(&BAND);
        rig.go_to(section);
        rig
    }

    /// As [`Self::play`], by role, for parts on their usual channels.
    pub fn play_parts(&mut self, beats: f64) -> [Line; 4] {
        let start = self.now;
        self.play(beats);
        let notes = self.notes_since(start);
        Role::ALL.map(|role| {
            let own = notes.iter().filter(|note| note.channel == role.channel(false));
            own.map(|note| (note.beat, (note.length * 1e3).round() / 1e3, note.pitch)).collect()
        })
    }
}

impl Rig {
    /// Plays a kit by MIDI. Each letter is a sixteenth: kick, snare, hat, tom or a rest. Returns their samples.
    pub fn drum(&mut self, steps: &str, mut bpm: impl FnMut(usize) -> f64) -> Vec<usize> {
        let step = |(index, letter): (usize, char)| {
            let pitch = "ksht".find(letter).map(|drum| [36, 38, 42, 45][drum]);
            self.midi.extend(pitch.map(|pitch| Message::NoteOn { channel: 9, pitch, velocity: 100 }));
            let start = self.now;
            self.hear(&vec![0.0; (15.0 * RATE / bpm(index)) as usize]);
            start
        };
        steps.chars().enumerate().map(step).collect()
    }

    /// The sample and pitch of every note so far.
    pub fn onsets(&self) -> Vec<(usize, u8)> {
        let onset = |&(sample, message): &(usize, Message)| match message {
            Message::NoteOn { pitch, .. } => Some((sample, pitch)),
            _ => None,
        };
        self.sent.iter().filter_map(onset).collect()
    }
}
