//! `tonotope show`

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cli::outputs::{self, Files};
use crate::cli::report::table;
use crate::cli::{Options, maps, picture};
use crate::files;
use crate::motifs::{Band, Clip, MotifMap, Note, Source};
use crate::music::Role;
use crate::preset::{Passage, Preset, Route};
use crate::som::Lattice;
use crate::sounds::{Sound, SoundMap};

/// List what a map holds, or draw it
#[derive(clap::Args)]
pub struct Show {
    /// A file, or the name of a factory preset
    map: PathBuf,
    /// Draw the maps to this file
    #[arg(short, long, value_name = "MAP.svg")]
    output: Option<PathBuf>,
}

impl Show {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default().reading([&self.map]).writing(&self.output, outputs::Kind::Svg)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let preset = maps::load(&self.map)?;
        if let Some(output) = &self.output {
            files::write_atomically(output, |file| file.write_all(picture::of(&preset).as_bytes()))?;
        }
        let (motifs, sounds) = (preset.motifs.as_deref(), preset.sounds.as_deref());
        let document = options.json.then(|| {
            let mut document = performance_document(&preset);
            document["name"] = json!(preset.name);
            document["motifs"] = json!(motifs.map(motif_document));
            document["sounds"] = json!(sounds.map(sound_document));
            document
        });
        let tables =
            || motifs.map(motif_table).into_iter().chain(scene_list(&preset)).chain(sounds.map(sound_table));
        Ok(options.report(&document, || {
            [preset.name.clone() + "\n"].into_iter().chain(tables()).collect::<Vec<_>>().join("\n")
        })?)
    }
}

/// What is laid over the maps.
fn performance_document(preset: &Preset) -> Value {
    let scenes = (1..).zip(&preset.scenes).filter_map(|(number, scene)| Some((number, scene.as_ref()?)));
    let path = preset.path.as_ref().map(|path| match path {
        Route::Drawn(points) => json!(points),
        Route::Sources(names) => json!(names),
    });
    json!({
        "scenes": scenes.map(|(number, scene)| json!({"number": number, "name": scene.name, "place": scene.place()})).collect::<Value>(),
        "chain": preset.chain.passages().iter().map(|&Passage { scene, bars }| json!({"scene": scene + 1, "bars": bars})).collect::<Value>(),
        "links": preset.links.iter().map(|link| json!({"sound": link.sound, "place": link.place})).collect::<Value>(),
        "path": path,
    })
}

/// `None` if there are no scenes.
fn scene_list(preset: &Preset) -> Option<String> {
    let scenes = (1..)
        .zip(&preset.scenes)
        .filter_map(|(number, scene)| Some(format!("{number} {}", scene.as_ref()?.name)));
    let scenes = Some(scenes.collect::<Vec<_>>().join(", ")).filter(|scenes| !scenes.is_empty())?;
    let chain = match preset.chain.bars() {
        0 => String::new(),
        bars => format!("Chain of {bars} bars: {}\n", preset.chain.text(&preset.scenes)),
    };
    Some(format!("Scenes: {scenes}\n{chain}"))
}

/// All but the nodes.
pub(super) fn motif_summary(map: &MotifMap) -> Value {
    let source = |source: &Source| {
        let part = |clip: &Clip| json!({"role": clip.role(), "clip": clip.name, "bars": clip.bars()});
        let mut fields = json!({
            "name": source.name, "node": source.node, "place": place(map.lattice(), source.node),
            "parts": source.section.clips().iter().map(part).collect::<Value>(),
        });
        add_harmony(&mut fields, map, map.band(source.node));
        fields
    };
    let part = |&role: &Role| json!({"role": role, "channel": map.channel(role) + 1});
    json!({
        "kind": map.lone_role().map_or(json!("band"), |role| json!(role.kind())),
        "metre": map.metre().to_string(), "bars": map.bars(), "beats": map.beats(),
        "key": map.is_pitched().then(|| map.key().to_string()), "metric": map.options().metric,
        "width": map.lattice().width(), "height": map.lattice().height(),
        "parts": map.roles().iter().map(part).collect::<Value>(),
        "sources": map.sources().iter().map(source).collect::<Value>(),
    })
}

/// Drums alone have no key and no chords.
fn add_harmony(fields: &mut Value, map: &MotifMap, band: &Band) {
    let chart = Some(band.chart()).filter(|_| map.is_pitched());
    let changes = chart.iter().flat_map(|chart| chart.progression.changes());
    fields["key"] = json!(chart.map(|chart| chart.key.plain().to_string()));
    fields["chords"] = changes
        .map(|(bar, chord)| json!({"beat": bar * map.metre().beats_per_bar(), "chord": chord.to_string()}))
        .collect();
}

fn motif_document(map: &MotifMap) -> Value {
    let note = |part: Role, &Note { beat, length, pitch, velocity, microtone, .. }: &Note| {
        let mut note =
            json!({"part": part, "beat": beat, "length": length, "pitch": pitch, "velocity": velocity});
        if microtone != 0.0 {
            note["cents"] = json!((100.0 * microtone).round());
        }
        note
    };
    let mut document = motif_summary(map);
    document["nodes"] = nodes(map.lattice(), |node| {
        let motifs = map.band(node).motifs();
        let notes: Value =
            motifs.flat_map(|motif| motif.written().map(|own| note(motif.role(), own))).collect();
        let mut fields = Value::from_iter([
            ("source", json!(map.source_at(node).map(|source| &source.name))),
            ("notes", notes),
        ]);
        add_harmony(&mut fields, map, map.band(node));
        fields
    });
    document
}

fn sound_document(map: &SoundMap) -> Value {
    let (lattice, ridges) = (map.lattice(), map.som().u_matrix());
    let sound = |sound: &Sound| json!({"name": sound.name, "note": sound.note, "channel": sound.channel + 1, "ignore": sound.ignore});
    let label = |node| map.label_of(node).map(|sound| &map.sounds()[sound].name);
    json!({
        "listen": map.listen(), "width": lattice.width(), "height": lattice.height(), "depth": lattice.depth(),
        "sounds": map.sounds().iter().map(sound).collect::<Value>(),
        "nodes": nodes(lattice, |node| json!({"label": label(node), "ridge": ridges[node]})),
    })
}

/// Each node's own fields, with its neighbours and place.
fn nodes(lattice: Lattice, fields: impl Fn(usize) -> Value) -> Value {
    let node = |node| {
        let mut fields = fields(node);
        fields["neighbours"] = lattice.neighbours(node).collect();
        fields["place"] = json!(place(lattice, node));
        fields
    };
    (0..lattice.node_count()).map(node).collect()
}

/// The values of X and Y that put the puck on the node.
fn place(lattice: Lattice, node: usize) -> [f64; 2] {
    [0, 1].map(|axis| (f64::from(lattice.place(node)[axis]) * 1000.0).round() / 1000.0)
}

pub(super) fn motif_table(map: &MotifMap) -> String {
    let lattice = map.lattice();
    let row = |source: &Source| {
        let [x, y] = place(lattice, source.node).map(|share| format!("{share:.3}"));
        let band = map.band(source.node);
        let notes = |&role: &Role| {
            if band[role].rests() { "-".to_owned() } else { band[role].written().count().to_string() }
        };
        let harmony = [band.chart().key.plain().spelt(), band.chart().progression.shortest().to_string()];
        let row = [source.name.clone(), x, y].into_iter().chain(map.roles().iter().map(notes));
        row.chain(harmony.into_iter().filter(|_| map.is_pitched())).collect()
    };
    let header = ["Source", "X", "Y"].into_iter().chain(map.roles().iter().map(|role| role.title()));
    let header: Vec<&str> =
        header.chain(["Key", "Progression"].into_iter().filter(|_| map.is_pitched())).collect();
    let sources = table(&header, map.sources().iter().map(row));
    format!("{}\n{sources}", picture::motif_title(map))
}

pub(super) fn note_sent(sound: &Sound) -> String {
    if sound.ignore { "none".to_owned() } else { format!("{} on channel {}", sound.note, sound.channel + 1) }
}

fn sound_table(map: &SoundMap) -> String {
    let row = |(index, sound): (usize, &Sound)| {
        let [x, y, _] = map.centre_of(index).map(|share| format!("{share:.3}"));
        let nodes = (0..map.lattice().node_count()).filter(|&node| map.label_of(node) == Some(index));
        vec![sound.name.clone(), x, y, nodes.count().to_string(), note_sent(sound)]
    };
    let sounds = table(&["Sound", "X", "Y", "Nodes", "Note"], map.sounds().iter().enumerate().map(row));
    format!("{}\n{sounds}", picture::sound_title(map))
}
