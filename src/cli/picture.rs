//! A preset's maps as one SVG picture: small piano rolls beside named regions of sound.

use html_escape::encode_text;

use crate::motifs::{MotifMap, Note};
use crate::music::{Role, Rows};
use crate::preset::Preset;
use crate::som::Lattice;
use crate::sounds::{Listen, SoundMap};

const MARGIN_PX: f32 = 32.0;
const TITLE_PX: f32 = 28.0;
/// From one piano roll to the next.
const ROLL_SPACING_PX: f32 = 72.0;
const SOUND_MAP_PX: f32 = 900.0;
const STYLE: &str = "text{font:600 11px sans-serif;fill:#f4f1ea;text-anchor:middle}\
    .title{font-size:17px;text-anchor:start}.region{font-size:15px}\
    .halo{stroke:#14161a;stroke-width:4px;stroke-linejoin:round}";

/// Drawn from its own top left corner.
struct Panel {
    title: String,
    size_px: [f32; 2],
    svg: String,
}

pub(super) fn of(preset: &Preset) -> String {
    let panels = preset
        .motifs
        .as_deref()
        .map(motif_panel)
        .into_iter()
        .chain(preset.sounds.as_deref().map(sound_panel));
    let (mut width, mut height, mut body) = (MARGIN_PX, 0.0_f32, String::new());
    for Panel { title, size_px, svg } in panels {
        let top = MARGIN_PX + TITLE_PX;
        body += &format!(
            r#"<g transform="translate({width:.0} {top})"><text class="title" y="-18">{title}</text>{svg}</g>"#
        );
        width += size_px[0].max(11.0 * title.len() as f32) + MARGIN_PX;
        height = height.max(size_px[1]);
    }
    height += 2.0 * MARGIN_PX + TITLE_PX;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\"><title>{}</title><style>{STYLE}</style>\
         <rect width=\"100%\" height=\"100%\" fill=\"#14161a\"/>\n{body}</svg>\n",
        text(&preset.name)
    )
}

pub(super) fn motif_title(map: &MotifMap) -> String {
    let parts = map.roles().iter().map(Role::to_string).collect::<Vec<_>>().join(", ");
    let kind = if map.is_pitched() { format!("{parts} in {}", map.key()) } else { parts };
    let bars = if map.bars() == 1 { "bar" } else { "bars" };
    format!("Motifs: {kind}, {} {bars} of {}, {}", map.bars(), map.metre(), sides(map.lattice()))
}

pub(super) fn sound_title(map: &SoundMap) -> String {
    format!(
        "Sounds: {}, {}",
        if map.listen() == Listen::Hits { "hits" } else { "flow" },
        sides(map.lattice())
    )
}

fn sides(lattice: Lattice) -> String {
    let depth = if lattice.depth() > 1 { format!("x{}", lattice.depth()) } else { String::new() };
    format!("{}x{}{depth} nodes", lattice.width(), lattice.height())
}

fn motif_panel(map: &MotifMap) -> Panel {
    let lattice = map.lattice();
    let nodes = || 0..lattice.node_count();
    let sheet = Sheet::new(lattice, ROLL_SPACING_PX);
    let (width, height) = (0.93 * ROLL_SPACING_PX, 0.79 * ROLL_SPACING_PX);
    let rows =
        Rows::new(nodes().flat_map(|node| map.band(node).played()).map(|(role, note)| (role, note.pitch)));
    let (thickness, beat_px) =
        (((height - 8.0) / rows.count() as f32).clamp(1.0, 4.0), (width - 6.0) / map.beats() as f32);
    let mut svg = String::new();
    for node in nodes() {
        let [x, y] = sheet.centre(node);
        let sources = map.sources().iter().map(|source| lattice.distance(node, source.node)).enumerate();
        let (nearest, distance) = sources.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let ink = colour(nearest, 85.0 / (1.0 + 0.5 * distance), 72.0);
        let frame =
            if distance == 0.0 { format!(r#" stroke="{ink}" stroke-width="2""#) } else { String::new() };
        let bar = |(role, note): (Role, &Note)| {
            let length = (note.length.min(map.beats() - note.beat) as f32 * beat_px - 0.6).max(1.2);
            let level = height
                - 4.0
                - (height - 8.0) * (rows.index(role, note.pitch) as f32 + 0.5) / rows.count() as f32;
            format!("M{:.1} {level:.1}h{length:.1}", 3.0 + note.beat as f32 * beat_px)
        };
        svg += &format!(
            "<g transform=\"translate({:.1} {:.1})\"><rect width=\"{width:.1}\" height=\"{height:.1}\" rx=\"4\" \
             fill=\"#22262d\"{frame}/><path stroke=\"{ink}\" stroke-width=\"{thickness:.1}\" d=\"{}\"/></g>\n",
            x - width / 2.0,
            y - height / 2.0,
            map.band(node).played().map(bar).collect::<String>()
        );
    }
    for source in map.sources() {
        let [x, y] = sheet.centre(source.node);
        svg += &sheet.label(&source.name, "", [x, y - height / 2.0 + 3.0]);
    }
    Panel { title: motif_title(map), size_px: sheet.size_px(), svg }
}

/// A node is darker the more it differs from its neighbours, so ridges run between the sounds.
fn sound_panel(map: &SoundMap) -> Panel {
    let (lattice, ridges) = (map.lattice(), map.som().u_matrix());
    let across = Sheet::new(lattice, 1.0).size_px();
    let sheet = Sheet::new(lattice, (SOUND_MAP_PX / across[0].max(across[1])).min(ROLL_SPACING_PX));
    // Shaded by rank, since one stray node would flatten all other ridges.
    let mut ranked = ridges.clone();
    ranked.sort_by(f32::total_cmp);
    let height =
        |ridge: &f32| (ranked.partition_point(|lower| lower < ridge) as f32 / ranked.len() as f32).powi(2);
    let (half, third) = (0.48 * sheet.spacing_px, 0.277 * sheet.spacing_px);
    let shape = if lattice.is_hexagonal() {
        format!(
            "m0 {:.1}l{half:.1} {third:.1}v{:.1}l-{half:.1} {third:.1}l-{half:.1} -{third:.1}v{:.1}z",
            -2.0 * third,
            2.0 * third,
            -2.0 * third
        )
    } else {
        format!("m-{half:.1} -{half:.1}h{0:.1}v{0:.1}h-{0:.1}z", 2.0 * half)
    };
    let mut svg = String::new();
    for (node, ridge) in ridges.iter().enumerate() {
        let ([x, y], lightness) = (sheet.centre(node), 58.0 - 36.0 * height(ridge));
        let fill = map
            .label_of(node)
            .map_or(colour(0, 0.0, 0.6 * lightness), |sound| colour(sound, 50.0, lightness));
        svg += &format!("<path d=\"M{x:.1} {y:.1}{shape}\" fill=\"{fill}\"/>\n");
    }
    let mut named: Vec<usize> = Vec::new();
    for (index, sound) in map.sounds().iter().enumerate() {
        // A region may be a ring or lie in pieces, so its name goes on a node of its own.
        let centre = map.centre_of(index);
        let cost = |&node: &usize| {
            let gap: f32 = lattice.place(node).iter().zip(centre).map(|(a, b)| (a - b).powi(2)).sum();
            let covers = named.iter().any(|&other| {
                lattice.cell(other)[1..] == lattice.cell(node)[1..]
                    && lattice.distance(node, other) * sheet.spacing_px < 100.0
            });
            (map.label_of(node) != Some(index), covers, (gap * 1e4) as u32)
        };
        let node = (0..lattice.node_count()).min_by_key(cost).unwrap_or_default();
        named.push(node);
        let [x, y] = sheet.centre(node);
        svg += &sheet.label(&sound.name, "region", [x, y + 5.0]);
    }
    Panel { title: sound_title(map), size_px: sheet.size_px(), svg }
}

/// A lattice on the page: row 0 at the bottom, and its layers tiled in reading order.
struct Sheet {
    lattice: Lattice,
    spacing_px: f32,
    /// In node spacings, with a gap to the next layer.
    layer: [f32; 2],
    columns: usize,
}

impl Sheet {
    fn new(lattice: Lattice, spacing_px: f32) -> Self {
        let gap = if lattice.depth() > 1 { 2.0 } else { 1.0 };
        let extent = |axis: usize| {
            (0..lattice.node_count()).map(|node| lattice.position(node)[axis]).fold(0.0, f32::max)
        };
        let columns = (lattice.depth() as f32).sqrt().ceil() as usize;
        Self { lattice, spacing_px, layer: [extent(0) + gap, extent(1) + gap], columns }
    }

    fn size_px(&self) -> [f32; 2] {
        let rows = self.lattice.depth().div_ceil(self.columns);
        [self.layer[0] * self.columns as f32, self.layer[1] * rows as f32].map(|side| side * self.spacing_px)
    }

    fn centre(&self, node: usize) -> [f32; 2] {
        let ([x, y, _], [.., layer]) = (self.lattice.position(node), self.lattice.cell(node));
        let (column, row) = ((layer % self.columns) as f32, (layer / self.columns) as f32);
        [column * self.layer[0] + x + 0.5, (row + 1.0) * self.layer[1] - y - 0.5]
            .map(|at| at * self.spacing_px)
    }

    /// A long name keeps its two ends, where names from one song differ, and all stays on the page.
    fn label(&self, name: &str, class: &str, [x, y]: [f32; 2]) -> String {
        const END_LETTERS: usize = 14;
        let mut letters: Vec<char> = name.chars().collect();
        if letters.len() > 2 * END_LETTERS + 1 {
            letters.splice(END_LETTERS..letters.len() - END_LETTERS, ['…']);
        }
        let reach = letters.len() as f32 * if class.is_empty() { 3.6 } else { 4.8 } - MARGIN_PX / 2.0;
        let (x, shown) = (x.min(self.size_px()[0] - reach).max(reach), text(&String::from_iter(letters)));
        let at = format!("x=\"{x:.1}\" y=\"{y:.1}\"");
        format!(
            "<g><title>{}</title><text class=\"{class} halo\" {at}>{shown}</text><text class=\"{class}\" {at}>{shown}</text></g>\n",
            text(name)
        )
    }
}

/// Hues a golden angle apart, so that no two of the first dozen look alike.
fn colour(index: usize, saturation: f32, lightness: f32) -> String {
    format!("hsl({:.0},{saturation:.0}%,{lightness:.0}%)", (30.0 + index as f32 * 137.5) % 360.0)
}

/// XML has no way to write most control characters.
fn text(name: &str) -> String {
    encode_text(
        &name.replace(|letter: char| letter.is_control() || ('\u{FFFE}'..='\u{FFFF}').contains(&letter), " "),
    )
    .into_owned()
}
