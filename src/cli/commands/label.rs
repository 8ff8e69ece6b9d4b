//! `tonotope label`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use crate::cli::outputs::{Files, Kind};
use crate::cli::report::{name_skipped, table, with_progress};
use crate::cli::{Options, maps};
use crate::files::{self, FileError, audio};
use crate::music::{DEFAULT_BPM, MidiNote, Take};
use crate::som::Progress;
use crate::sounds::{self, Heard, Listen, Listening, Response, Sound, SoundMap, listen_to_file};

/// Shorter than the gaps of the fastest roll.
const HIT_S: f64 = 0.03;
/// About how long a flow sounds before it is named.
const FLOW_LAG_S: f64 = 0.05;

/// Name the sounds in recordings
#[derive(clap::Args)]
pub struct Label {
    /// A preset that holds a sound map: a file, or the name of a factory preset
    map: PathBuf,
    /// Files, or folders of them
    #[arg(required = true)]
    audio: Vec<PathBuf>,
    /// Milliseconds from a hit's onset to its name
    #[arg(long, default_value = "10", value_parser = PossibleValuesParser::new(["6", "10", "25"]).map(response))]
    response: Response,
    /// From 0 to 1. Higher finds softer sounds
    #[arg(long, default_value_t = Listening::default().sensitivity)]
    sensitivity: f32,
    /// Write the notes, each on its onset, at 120 BPM. Several files follow one another
    #[arg(short, long, value_name = "LABELS.mid")]
    output: Option<PathBuf>,
}

fn response(milliseconds: String) -> Response {
    Response::ALL.into_iter().find(|r| r.milliseconds().to_string() == milliseconds).unwrap_or_default()
}

#[derive(Serialize)]
struct Document<'a> {
    files: Vec<Labelled<'a>>,
}

#[derive(Serialize)]
struct Labelled<'a> {
    file: String,
    label: Option<&'a str>,
    seconds: f64,
    events: Vec<Event<'a>>,
}

#[derive(Serialize)]
struct Event<'a> {
    onset_s: f64,
    sent_s: f64,
    label: Option<&'a str>,
    confidence: f32,
    velocity: u8,
    node: usize,
    /// The note that it sends: none for the unknown and for Ignore sounds.
    note: Option<u8>,
    /// From 0 to 1 between the ends of the taught blend.
    #[serde(skip_serializing_if = "Option::is_none")]
    blend: Option<f32>,
    /// When a flow's name was let go.
    #[serde(skip_serializing_if = "Option::is_none")]
    end_s: Option<f64>,
    #[serde(skip)]
    sound: Option<&'a Sound>,
}

impl Label {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default()
            .reading([&self.map])
            .searching(&self.audio, audio::EXTENSIONS)
            .writing(&self.output, Kind::Midi)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        anyhow::ensure!((0.0..=1.0).contains(&self.sensitivity), "--sensitivity runs from 0 to 1");
        let map = maps::load_sounds(&self.map)?;
        let found = files::find_all(&self.audio, audio::EXTENSIONS, "audio")?;
        let listening = Listening { response: self.response, sensitivity: self.sensitivity };
        let heard: Vec<_> = with_progress("Listening", |progress| {
            progress.over(&found.files, |path, progress| label(path, &map, &listening, progress))
        });
        let (mut files, mut skipped) = (Vec::new(), found.skipped);
        for file in heard {
            file.map_or_else(|error| skipped.push(error), |file| files.push(file));
        }
        name_skipped(&skipped);
        anyhow::ensure!(!files.is_empty(), "none of the audio can be read");
        let document = Document { files };
        if let Some(output) = &self.output {
            take(&document.files).save(output)?;
        }
        Ok(options.report(&document, || readable(&document.files))?)
    }
}

fn label<'a>(
    path: &Path,
    map: &'a SoundMap,
    listening: &Listening,
    progress: &Progress,
) -> Result<Labelled<'a>, FileError> {
    let mut events: Vec<Event> = Vec::new();
    let mut held = None;
    // Hits or flow frames, for the unknown and then for each sound. Of equals, the louder wins.
    let mut tally = vec![0.0; map.sounds().len() + 1];
    let seconds = listen_to_file(path, Some(map), listening, progress, |sent_s, onset_s, heard| {
        let named = match heard {
            Heard::Hit { label, .. } | Heard::Flow(label) => Some(label),
            Heard::Silence => None,
            Heard::Character { .. } | Heard::Accent(_) => return,
        };
        if held.is_some()
            && let Some(event) = events.last_mut()
        {
            event.end_s = Some(sent_s);
        }
        let Some(sounds::Label { sound: index, confidence, velocity, node, blend, .. }) = named else {
            held = None;
            return;
        };
        tally[index.map_or(0, |index| index + 1)] +=
            heard.main_label().map_or(0.0, |_| 1.0) + 1e-6 * f64::from(velocity);
        if held != Some(index) {
            let sound = index.map(|index| &map.sounds()[index]);
            // A flow is named only once it has formed, or has outlasted the last name.
            let onset_s = match map.listen() {
                Listen::Hits => onset_s,
                Listen::Flow => (sent_s - FLOW_LAG_S).max(events.last().map_or(0.0, |last| last.onset_s)),
            };
            if let Some(end_s) = events.last_mut().and_then(|last| last.end_s.as_mut()) {
                *end_s = end_s.min(onset_s);
            }
            let end_s = (map.listen() == Listen::Flow).then_some(sent_s + HIT_S);
            let label = sound.map(|sound| sound.name.as_str());
            let note = sound.filter(|sound| !sound.ignore).map(|sound| sound.note);
            events.push(Event {
                onset_s,
                sent_s,
                label,
                confidence,
                velocity,
                node,
                note,
                blend,
                end_s,
                sound,
            });
        }
        held = (map.listen() == Listen::Flow).then_some(index);
    })?;
    // The companions of a hit that was overtaken are sent after the hit that overtook it.
    events.sort_by(|a, b| a.onset_s.total_cmp(&b.onset_s));
    let commonest = (0..tally.len()).rev().max_by(|&a, &b| f64::total_cmp(&tally[a], &tally[b]));
    let label =
        commonest.and_then(|index| index.checked_sub(1)).map(|index| map.sounds()[index].name.as_str());
    Ok(Labelled { file: path.to_string_lossy().into_owned(), label, seconds, events })
}

fn take(files: &[Labelled]) -> Take {
    let beats = |seconds: f64| seconds * DEFAULT_BPM / 60.0;
    let mut take = Take { tempos: vec![(0.0, DEFAULT_BPM)], ..Take::default() };
    for file in files {
        for event in &file.events {
            let Some(sound) = event.sound.filter(|sound| !sound.ignore) else { continue };
            let length = beats(event.end_s.map_or(HIT_S, |end_s| end_s - event.onset_s));
            let beat = take.beats + beats(event.onset_s);
            take.notes.push(MidiNote {
                beat,
                length,
                pitch: sound.note,
                velocity: event.velocity,
                channel: sound.channel,
            });
        }
        take.beats += beats(file.seconds);
    }
    take
}

/// One file's events, or several files' labels.
fn readable(files: &[Labelled]) -> String {
    let name = |label: Option<&str>| label.unwrap_or("(unknown)").to_owned();
    let summary = |file: &Labelled| vec![file.file.clone(), name(file.label), file.events.len().to_string()];
    let summaries = table(&["File", "Label", "Events"], files.iter().map(summary));
    let [file] = files else { return summaries };
    let row = |event: &Event| {
        let note = event.note.map_or("-".to_owned(), |note| note.to_string());
        let (onset, confidence) = (format!("{:.3}", event.onset_s), format!("{:.2}", event.confidence));
        vec![onset, name(event.label), note, event.velocity.to_string(), confidence]
    };
    let events =
        table(&["Onset (s)", "Label", "Note", "Velocity", "Confidence"], file.events.iter().map(row));
    format!("{events}\n{summaries}")
}
