//! Every control with its range, and a value for each.

use std::collections::BTreeMap;
use std::ops::Index;

use crate::tonal::Scale;

/// What a control's number means.
#[derive(Clone, Copy)]
pub enum Range {
    /// Continuous, shown as a percentage.
    Share { min: f32 },
    /// Continuous, from zero.
    Amount { max: f32, unit: &'static str },
    /// Whole numbers; `zero` names the value 0 where it is special.
    Whole { min: i16, max: i16, zero: Option<&'static str> },
    /// The index of a name.
    Choice(&'static [&'static str]),
}

pub struct Spec {
    /// Saved in sessions and typed after `--set`: never changes.
    pub id: &'static str,
    pub name: &'static str,
    pub range: Range,
    pub default: f32,
    pub help: &'static str,
}

const SHARE: Range = Range::Share { min: 0.0 };
const SWITCH: Range = Range::Choice(&["Off", "On"]);
const PART: Range = Range::Choice(&["Play", "Hold", "Mute"]);
const OCTAVES: Range = Range::Whole { min: -3, max: 3, zero: None };
const CHANNEL: Range = Range::Whole { min: 0, max: 16, zero: Some("Auto") };
/// Controllers above 119 are channel mode messages.
const CC: Range = Range::Whole { min: 0, max: 119, zero: Some("Off") };
const KEYS: &[&str] = &["As written", "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
/// The Scale control's choices ahead of the named scales.
const UNNAMED_SCALES: [&str; 3] = ["As written", "Fill in", "Fill in raga"];
const SCALES: [&str; UNNAMED_SCALES.len() + Scale::NAMED.len()] = {
    let mut names = [""; _];
    let mut index = 0;
    while index < names.len() {
        names[index] = match index.checked_sub(UNNAMED_SCALES.len()) {
            Some(named) => Scale::NAMED[named].0,
            None => UNNAMED_SCALES[index],
        };
        index += 1;
    }
    names
};

macro_rules! controls {
    ($($control:ident $id:literal $name:literal $range:expr, $default:expr, $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Control {
            $(#[doc = $help] $control,)*
        }

        impl Control {
            pub const ALL: &[Self] = &[$(Self::$control),*];

            pub fn spec(self) -> &'static Spec {
                const SPECS: &[Spec] =
                    &[$(Spec { id: $id, name: $name, range: $range, default: $default, help: $help }),*];
                &SPECS[self as usize]
            }
        }
    };
}

// Controls that change together apply in this order, so a scene or a path outranks X and Y.
controls! {
    X "x" "X" SHARE, 0.5, "The puck's place from left to right.";
    Y "y" "Y" SHARE, 0.5, "The puck's place from bottom to top.";
    Density "density" "Density" SHARE, 0.5, "Fewer or more notes. At 50% a motif plays as written.";
    Variation "variation" "Variation" SHARE, 0.0, "How often and how far a beat strays to nearby motifs.";
    Follow "follow" "Follow" Range::Share { min: -1.0 }, 0.0,
        "How much your sound steers the puck: brighter goes higher, and busier denser. Below zero the band opposes you.";
    Match "match" "Match" SWITCH, 0.0, "Moves the puck to the place whose part is most like the bar that you just played.";
    Glide "glide" "Glide" Range::Amount { max: 8.0, unit: "beats" }, 0.0, "How long the puck takes to arrive.";
    Quantise "quantise" "Quantise" Range::Choice(&["Step", "Beat", "Bar"]), 0.0, "Where changes land.";
    KeyMode "key_mode" "Key mode" Range::Choice(&["Fixed", "Follow MIDI", "Follow audio"]), 0.0,
        "Stay in one key, or follow the chords on the MIDI input or in the audio.";
    Key "key" "Key" Range::Choice(KEYS), 0.0, "The tonic that motifs are moved to.";
    Scale "scale" "Scale" Range::Choice(&SCALES), 0.0,
        "The scale that motifs are moved to. Fill in completes it from a few notes that you play.";
    Octave "octave" "Octave" OCTAVES, 0.0, "Moves all pitched parts by octaves.";
    Swing "swing" "Swing" SHARE, 0.0, "Delays every second sixteenth; 67% is a triplet feel.";
    RhythmLock "rhythm_lock" "Rhythm lock" SWITCH, 0.0, "Keeps the rhythm while the puck changes the pitches.";
    PitchLock "pitch_lock" "Pitch lock" SWITCH, 0.0, "Keeps the pitches while the puck changes the rhythm.";
    Freeze "freeze" "Freeze" SWITCH, 0.0, "Keeps playing this motif, wherever the puck goes.";
    Drums "drums" "Drums" PART, 0.0, "The drums play, hold their groove while the rest move, or are muted.";
    Bass "bass" "Bass" PART, 0.0, "The bass plays, holds its line and chords while the rest move, or is muted.";
    Chords "chords" "Chords" PART, 0.0, "The chords play, hold what they have while the rest move, or are muted.";
    Lead "lead" "Lead" PART, 0.0, "The lead plays, holds its tune and chords while the rest move, or is muted.";
    BassOctave "bass_octave" "Bass octave" OCTAVES, 0.0, "Moves the bass by octaves.";
    ChordsOctave "chords_octave" "Chords octave" OCTAVES, 0.0, "Moves the chords by octaves.";
    LeadOctave "lead_octave" "Lead octave" OCTAVES, 0.0, "Moves the lead by octaves.";
    Panic "panic" "Panic" SWITCH, 0.0, "Ends every note, until it is released or the transport restarts.";
    Path "path" "Path" Range::Choice(&["Off", "Once", "Loop", "Back and forth"]), 0.0,
        "Moves the puck along the path.";
    PathBars "path_bars" "Path bars" Range::Whole { min: 1, max: 128, zero: None }, 16.0,
        "How many bars the path takes.";
    Scene "scene" "Scene" Range::Whole { min: 0, max: 8, zero: Some("None") }, 0.0,
        "Recalls a scene at the next bar.";
    Chain "chain" "Chain" Range::Choice(&["Off", "On", "Loop"]), 0.0,
        "Plays the chain of scenes from the top of the song, once or round and round.";
    SceneNote "scene_note" "Scene note" Range::Whole { min: 0, max: 120, zero: Some("Off") }, 24.0,
        "The first of the eight MIDI notes that recall scenes.";
    Transpose "transpose" "Keys transpose" SWITCH, 1.0,
        "A held key moves pitched motifs by its distance from middle C.";
    Output "output" "Output" Range::Choice(&["Motifs", "Labels", "Both"]), 0.0,
        "What is sent as MIDI. Without a motif map, labels are.";
    Send "send" "Send" Range::Choice(&["All", "Drums", "Bass", "Chords", "Lead"]), 0.0,
        "The parts of a band that go out as MIDI. Preview and Save MIDI always have them all.";
    Channel "channel" "Channel" CHANNEL, 0.0,
        "The MIDI channel of CCs and of every part that has none of its own. Auto gives each part its usual one.";
    DrumsChannel "drums_channel" "Drums channel" CHANNEL, 0.0, "The MIDI channel of the drums. Auto is 10.";
    BassChannel "bass_channel" "Bass channel" CHANNEL, 0.0, "The MIDI channel of the bass. Auto is 2, or 1 if no other part is pitched.";
    ChordsChannel "chords_channel" "Chords channel" CHANNEL, 0.0,
        "The MIDI channel of the chords. Auto is 3, or 1 if no other part is pitched.";
    LeadChannel "lead_channel" "Lead channel" CHANNEL, 0.0, "The MIDI channel of the lead. Auto is 1.";
    Microtones "microtones" "Microtones" Range::Choice(&["Off", "Pitch bend", "Note expression"]), 0.0,
        "How the pitches between semitones of a gliding map are sent. Pitch bend assumes a range of 2.";
    Response "response" "Response" Range::Choice(&["6 ms", "10 ms", "25 ms"]), 1.0,
        "How long a hit is heard before it is named. Longer is surer.";
    Sensitivity "sensitivity" "Sensitivity" SHARE, 0.5, "How soft a hit still triggers.";
    XCc "x_cc" "X CC" CC, 16.0, "The controller that sends the live sound's place from left to right.";
    YCc "y_cc" "Y CC" CC, 17.0, "The controller that sends the live sound's place from bottom to top.";
    DepthCc "depth_cc" "Depth CC" CC, 18.0, "The controller that sends the live sound's depth in a timbre space.";
    ConfidenceCc "confidence_cc" "Confidence CC" CC, 19.0, "The controller that sends how sure a label is.";
    BlendCc "blend_cc" "Blend CC" CC, 80.0, "The controller that runs from one end of a taught blend to the other.";
    Clock "clock" "Clock" Range::Choice(&["Host", "Player"]), 0.0,
        "Whose time the band keeps: the host's, or that of whoever plays into the audio or MIDI input.";
    Tightness "tightness" "Tightness" SHARE, 0.5,
        "How closely the band follows the player's time. Less holds the tempo steadier.";
    Tap "tap" "Tap" SWITCH, 0.0, "Tap a bar to count the band in, or tap along to put its beat right.";
    One "one" "The one" SWITCH, 0.0, "Press on the first beat of a bar to say that this is the one.";
    FreeRun "free_run" "Free run" SWITCH, 0.0, "Plays motifs while the transport is stopped.";
    Tempo "tempo" "Free tempo" Range::Whole { min: 0, max: 300, zero: Some("Auto") }, 0.0,
        "Beats a minute while the transport is stopped, or roughly what the player will play.";
    Preview "preview" "Preview" SWITCH, 0.0, "Plays the band, and the sounds that are named, on the built-in synth.";
    PreviewLevel "preview_level" "Preview level" SHARE, 0.7, "The built-in synth's volume.";
    Bypass "bypass" "Bypass" SWITCH, 0.0, "Sends nothing and leaves the audio alone.";
}

impl Control {
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|control| control.spec().id == id)
    }
}

impl Range {
    pub fn bounds(self) -> (f32, f32) {
        match self {
            Self::Share { min } => (min, 1.0),
            Self::Amount { max, .. } => (0.0, max),
            Self::Whole { min, max, .. } => (min.into(), max.into()),
            Self::Choice(names) => (0.0, (names.len() - 1) as f32),
        }
    }

    pub fn is_stepped(self) -> bool {
        matches!(self, Self::Whole { .. } | Self::Choice(_))
    }

    /// The value at `share` of the way from the lowest to the highest.
    pub fn at(self, share: f32) -> f32 {
        let (min, max) = self.bounds();
        self.nearest(min + share * (max - min))
    }

    /// The reverse of [`Self::at`].
    pub fn share_of(self, value: f32) -> f32 {
        let (min, max) = self.bounds();
        (value - min) / (max - min)
    }

    /// The nearest value that the control can take.
    pub fn nearest(self, value: f32) -> f32 {
        let (min, max) = self.bounds();
        let value = if value.is_nan() { min } else { value.clamp(min, max) };
        if self.is_stepped() { value.round() + 0.0 } else { value }
    }

    pub fn show(self, value: f32) -> String {
        let value = self.nearest(value);
        match self {
            Self::Share { .. } => format!("{}%", (value * 100.0).round() + 0.0),
            Self::Amount { unit, .. } => format!("{value:.2} {unit}"),
            Self::Whole { zero: Some(name), .. } if value == 0.0 => name.to_owned(),
            Self::Whole { .. } => value.to_string(),
            Self::Choice(names) => names[value as usize].to_owned(),
        }
    }

    /// Reads what [`Self::show`] writes, in any letter case, or a bare number within the range.
    pub fn parse(self, text: &str) -> Option<f32> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        let text = text.trim();
        let value = match self {
            Self::Share { .. } => match text.strip_suffix('%') {
                Some(percent) => percent.trim().parse::<f32>().ok()? / 100.0,
                None => text.parse().ok()?,
            },
            Self::Amount { unit, .. } => text.trim_end_matches(unit).trim().parse().ok()?,
            Self::Whole { zero: Some(name), .. } if plain(name) == plain(text) => 0.0,
            Self::Whole { .. } => text.parse().ok()?,
            Self::Choice(names) => {
                let named =
                    |name: &&str| [*name, name.trim_end_matches(" ms")].map(plain).contains(&plain(text));
                names.iter().position(named).map_or_else(|| text.parse().ok(), |index| Some(index as f32))?
            }
        };
        (self.nearest(value) == value).then_some(value)
    }

    /// As [`Self::parse`], for text typed over a shown value: there a bare 70 means 70%.
    pub fn parse_shown(self, text: &str) -> Option<f32> {
        match self {
            Self::Share { .. } => self.parse(&format!("{}%", text.trim().trim_end_matches('%'))),
            _ => self.parse(text),
        }
    }

    /// What [`Self::parse`] accepts, for an error message.
    pub fn describe(self) -> String {
        let (min, max) = self.bounds();
        match self {
            Self::Choice(names) => format!("one of: {}", names.join(", ").to_lowercase()),
            Self::Whole { .. } => format!("a whole number from {min} to {max}"),
            _ => format!("a number from {min} to {max}"),
        }
    }
}

/// Values for some of the controls.
pub type Settings = BTreeMap<Control, f32>;

/// A value for every control, each within its range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Controls([f32; Control::ALL.len()]);

impl Default for Controls {
    fn default() -> Self {
        Self::from_fn(|control| control.spec().default)
    }
}

impl Index<Control> for Controls {
    type Output = f32;

    fn index(&self, control: Control) -> &f32 {
        &self.0[control as usize]
    }
}

impl Controls {
    pub fn from_fn(mut value: impl FnMut(Control) -> f32) -> Self {
        Self(std::array::from_fn(|index| Control::ALL[index]).map(|c| c.spec().range.nearest(value(c))))
    }

    /// The defaults, with `settings` over them.
    pub fn of(settings: &Settings) -> Self {
        Self::from_fn(|control| settings.get(&control).copied().unwrap_or(control.spec().default))
    }

    pub fn set(&mut self, control: Control, value: f32) {
        self.0[control as usize] = control.spec().range.nearest(value);
    }

    pub fn with(mut self, control: Control, value: impl Into<f32>) -> Self {
        self.set(control, value.into());
        self
    }

    pub fn is_on(&self, control: Control) -> bool {
        self[control] != 0.0
    }

    /// The named scale that the Scale control is on, if it is on one.
    pub fn named_scale(&self) -> Option<Scale> {
        let named = (self[Control::Scale] as usize).checked_sub(UNNAMED_SCALES.len())?;
        Some(Scale::NAMED.get(named)?.1)
    }
}
