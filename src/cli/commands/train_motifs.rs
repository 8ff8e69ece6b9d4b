//! `tonotope train motifs`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};

use super::show;
use crate::cli::Options;
use crate::cli::corrections::Corrections;
use crate::cli::maps::{Half, Training};
use crate::cli::outputs::{Files, Kind};
use crate::cli::report::{say, table, with_progress};
use crate::cli::size::Size;
use crate::files::{Batch, midi};
use crate::motifs::{
    self, Decision, LeftOut, Metric, MotifMap, PartChoice, Reading, Section, TrackUse, Trained,
};
use crate::music::Role;
use crate::preset::Preset;
use crate::tonal::Key;

const MOST_NAMES_OFFERED: usize = 40;

/// Train a motif map from MIDI clips or songs. Parts of several roles make a band
#[derive(clap::Args)]
pub struct TrainMotifs {
    /// MIDI files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The map to write. If it exists, the clips are added to it and replace those of the same name, and it keeps
    /// the options that are not given
    #[arg(short, long, value_name = "MAP")]
    output: PathBuf,
    /// Start the map's motifs afresh, without its scenes, path and links. Its sounds are kept
    #[arg(long)]
    replace: bool,
    /// Take only these parts, as in bass,drums [default: all]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "ROLES")]
    parts: Vec<Role>,
    /// Give a pitched part to this track of a song, as in lead="Alto sax" [default: the best for each]
    #[arg(long = "track", value_name = "ROLE=NAME", value_parser = track)]
    tracks: Vec<(Role, String)>,
    /// The length of a motif, 1 to 8 [default: the one that most clips fill; for songs 4, or 2 if they have one part]
    #[arg(long, value_name = "N")]
    bars: Option<usize>,
    /// The map's sides in nodes [default: 16x16, and larger for many clips]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How motifs are compared [default: hamming]
    #[arg(long, value_enum)]
    metric: Option<Metric>,
    /// Place each motif together with those before and after it
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    context: Option<bool>,
    /// Transpose the clips to one key signature
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    align_keys: Option<bool>,
    #[command(flatten)]
    corrections: Corrections,
}

impl TrainMotifs {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default().searching(&self.paths, midi::EXTENSIONS).writing([&self.output], Kind::Preset)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let training = Training::begin(&self.output, Half::Motifs)?;
        let previous = training.before.motifs.as_deref().filter(|_| !self.replace);
        let wishes = self.wishes(previous, options)?;
        let corrections = (&self.corrections).into();
        let (readings, unread) =
            with_progress("Reading", |progress| motifs::read_all(&self.paths, &corrections, progress))?;
        let unread: Vec<LeftOut> = unread.into_iter().map(LeftOut::from).collect();
        unread.iter().for_each(|file| say(format!("left out {file}")));

        let choice = PartChoice { roles: self.parts.clone(), tracks: self.tracks.clone() };
        let tracks: Vec<Vec<TrackUse>> = readings.iter().map(|reading| reading.tracks(&choice)).collect();
        check(&choice, &tracks.concat())?;
        let added: Vec<Section> = readings.iter().flat_map(|reading| reading.sections_of(&choice)).collect();
        if let Some(map) =
            previous.filter(|map| !added.is_empty() && added.iter().all(|new| new.metre() != map.metre()))
        {
            let (file, metre) = (self.output.display(), map.metre());
            bail!("{file}: is in {metre}, and none of the clips is; start it afresh with --replace");
        }
        let sections = match previous {
            Some(map) => map.sections_with(added),
            None => added,
        };
        let Trained { map, left_out, repeats } =
            with_progress("Training", |progress| motifs::train(&sections, &wishes, previous, progress))?;
        left_out.iter().for_each(|clip| say(format!("left out {clip}")));
        let map = Arc::new(map);
        training.save(Batch::default(), |preset| {
            let cleared = if self.replace { clear(preset) } else { Vec::new() };
            [cleared, preset.set_motifs(map.clone())].concat()
        })?;

        let decisions: Vec<_> = readings.iter().map(Reading::decision).zip(tracks).collect();
        let mut document = show::motif_summary(&map);
        document["left_out"] = json!([unread, left_out].concat());
        document["repeats"] = json!(repeats);
        document["clips"] = decisions.iter().map(decision_document).collect();
        let repeats =
            if repeats > 0 { format!("Passed over as repeats: {repeats}\n") } else { String::new() };
        Ok(options.report(&document, || {
            format!(
                "{}{}{repeats}\n{}",
                decision_table(&decisions),
                track_lists(&decisions),
                show::motif_table(&map)
            )
        })?)
    }

    /// The options that were given, over those of the map that is added to.
    fn wishes(&self, previous: Option<&MotifMap>, options: &Options) -> anyhow::Result<motifs::Options> {
        ensure!(self.size.is_none_or(|size| size.depth == 1), "a motif map is flat; give --size as WxH");
        let kept = previous.map(MotifMap::options).unwrap_or_default();
        let wishes = motifs::Options {
            bars: self.bars.or(kept.bars),
            size: self.size.map(|size| [size.width, size.height]).or(kept.size),
            metric: self.metric.unwrap_or(kept.metric),
            context: self.context.unwrap_or(kept.context),
            align_keys: self.align_keys.unwrap_or(kept.align_keys),
            seed: options.seed.unwrap_or(kept.seed),
        };
        wishes.check()?;
        Ok(wishes)
    }
}

/// Returns what the musician should be told.
fn clear(preset: &mut Preset) -> Vec<String> {
    let had_any =
        preset.scenes.iter().any(Option::is_some) || preset.path.is_some() || !preset.links.is_empty();
    let name = std::mem::take(&mut preset.name);
    preset.clear_motifs();
    preset.name = name;
    had_any
        .then(|| "the scenes, path and links of the old motifs have gone with them".to_owned())
        .into_iter()
        .collect()
}

fn track(text: &str) -> anyhow::Result<(Role, String)> {
    let (role, name) = text.split_once('=').context("write it as ROLE=NAME")?;
    let role = clap::ValueEnum::from_str(role.trim(), true).ok().filter(|&role| role != Role::Drums);
    Ok((role.context("the role is bass, chords or lead; all drum tracks play together")?, name.to_owned()))
}

/// What was asked for must be in some file.
fn check(choice: &PartChoice, tracks: &[TrackUse]) -> anyhow::Result<()> {
    for asked @ (role, name) in &choice.tracks {
        let alone = PartChoice { tracks: vec![asked.clone()], ..PartChoice::default() };
        let pitched =
            || tracks.iter().filter(|track| track.role != Role::Drums).map(|track| track.name.as_str());
        ensure!(
            pitched().any(|name| alone.role_for(name).is_some()),
            "--track {role}: no pitched track is named \"{name}\"; choose from {}",
            pitched().take(MOST_NAMES_OFFERED).collect::<Vec<_>>().join(", ")
        );
    }
    let roles = choice.roles.iter().map(Role::to_string).collect::<Vec<_>>().join(" or ");
    ensure!(
        roles.is_empty() || tracks.iter().any(|track| track.is_used),
        "--parts: no file has a part for {roles}"
    );
    Ok(())
}

fn decision_document((decision, tracks): &(Decision, Vec<TrackUse>)) -> Value {
    let Decision { name, roles, key, bpm, first_bar, bars, remarks } = decision;
    let track = |track: &TrackUse| json!({"name": track.name, "role": track.role, "used": track.is_used});
    json!({
        "name": name, "roles": roles, "key": key.map(|key| key.to_string()), "bpm": (bpm * 100.0).round() / 100.0,
        "first_bar": first_bar + 1, "bars": bars, "remarks": remarks, "tracks": tracks.iter().map(track).collect::<Value>(),
    })
}

fn decision_table(decisions: &[(Decision, Vec<TrackUse>)]) -> String {
    let row = |(clip, tracks): &(Decision, Vec<TrackUse>)| {
        let plays = |&role: &Role| tracks.iter().any(|track| track.is_used && track.role == role);
        vec![
            clip.name.clone(),
            Role::ALL.into_iter().filter(plays).map(|role| role.to_string()).collect::<Vec<_>>().join(", "),
            clip.key.map(Key::spelt).unwrap_or_default(),
            clip.bars.to_string(),
            (clip.first_bar + 1).to_string(),
            format!("{:.0}", clip.bpm),
            clip.remarks.join("; "),
        ]
    };
    table(&["File", "Role", "Key", "Bars", "From bar", "BPM", ""], decisions.iter().map(row))
}

/// For each file whose tracks are not all used, those that are and the others.
fn track_lists(decisions: &[(Decision, Vec<TrackUse>)]) -> String {
    let list = |(file, tracks): &(Decision, Vec<TrackUse>)| {
        let names = |is_used: bool| {
            let named = tracks.iter().filter(|track| track.is_used == is_used);
            named.map(|track| format!("{} ({})", track.name, track.role)).collect::<Vec<_>>().join(", ")
        };
        let (used, unused) = (names(true), names(false));
        (!used.is_empty() && !unused.is_empty()).then(|| {
            format!("{} plays {used}.\n  Not used, unless --track asks for them: {unused}.\n", file.name)
        })
    };
    decisions.iter().filter_map(list).collect()
}
