//! A row for each clip or section: what it was taken for, to be seen and corrected.

use std::sync::Arc;

use egui::{Align2, Rect, Sense, Ui, WidgetInfo, vec2};

use crate::editor::hand::Hand;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{BODY, DIM, FAINT, LINE, PANEL, PLAY, RAISED, ROW, SMALL};
use crate::editor::widgets::{self, Button, Cut, Icon, staff};
use crate::motifs::{Clip, ClipFile, MotifMap, Source};
use crate::music::Role;
use crate::session::{Correction, Job, Notice, Session};
use crate::tonal::{Chord, Key, Progression, Scale};

const ROW_HEIGHT: f32 = 32.0;
/// From the right.
const COLUMNS: [(&str, f32); 5] = [("", ROW), ("From", 34.0), ("Bars", 34.0), ("Key", 58.0), ("Part", 72.0)];

/// A loose clip, or with no role a section whose parts were written together.
#[derive(Clone, Copy)]
struct Entry<'a> {
    source: &'a Source,
    clip: &'a Clip,
    role: Option<Role>,
}

/// Returns the song whose tracks the musician wants to see.
pub fn show(
    ui: &mut Ui,
    mut rect: Rect,
    map: &MotifMap,
    snapshot: &Snapshot,
    session: &Session,
    hand: &mut Hand,
) -> Option<Arc<ClipFile>> {
    let mut entries = Vec::new();
    for source in map.sources() {
        let (is_written, own) =
            (source.section.is_written(), source.section.clips().iter().filter(|clip| !clip.is_borrowed()));
        entries.extend(own.take(if is_written { 1 } else { usize::MAX }).map(|clip| Entry {
            source,
            clip,
            role: (!is_written).then(|| clip.role()),
        }));
    }
    let mut titles = rect.cut_top(18.0, 0.0);
    let mut song = None;
    widgets::rows(ui, rect, "motifs", ROW_HEIGHT, entries.len(), |ui, rect, index| {
        // A scroll bar takes its room from the rows.
        titles.max.x = rect.right();
        let entry = entries[index];
        let opens_section = index == 0 || entries[index - 1].source.node != entry.source.node;
        if opens_section {
            ui.painter().hline(rect.x_range(), rect.top(), (1.0, LINE.gamma_multiply(0.7)));
        }
        let mut line = rect.shrink2(vec2(0.0, (ROW_HEIGHT - ROW) / 2.0));
        let picture = line.cut_left(48.0, 4.0);
        if opens_section {
            entry.picture(ui, picture, map, snapshot, hand);
        }
        song = entry.fields(ui, line, session).or(song.take());
    });
    for (title, width) in COLUMNS {
        widgets::write(ui, titles.cut_right(width, 3.0), Align2::CENTER_CENTER, title, SMALL, FAINT);
    }
    song
}

impl Entry<'_> {
    fn picture(self, ui: &Ui, rect: Rect, map: &MotifMap, snapshot: &Snapshot, hand: &mut Hand) {
        let Source { name, node, .. } = self.source;
        let response = ui.interact(rect, ui.scope_id().with("go"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Go to {name}")));
        let playing = snapshot.node_on(map) == *node;
        ui.painter().rect_filled(
            rect,
            4.0,
            if response.hovered() || response.has_focus() { RAISED } else { PANEL },
        );
        staff::thumbnail(ui.painter(), rect.shrink(3.0), map, *node, if playing { PLAY } else { DIM });
        if response.is_pointer_button_down_on() {
            hand.audition(*node);
        }
        if response.on_hover_text("Moves the puck to this motif").clicked() {
            hand.place_puck(map.lattice().flat_place(*node));
        }
    }

    fn fields(self, ui: &mut Ui, mut line: Rect, session: &Session) -> Option<Arc<ClipFile>> {
        let Self { source: Source { name: source, section, .. }, clip, role } = self;
        let name = if role.is_some() && section.lone_clip().is_none() { &clip.name } else { source };
        let [mut remove, from, bars, key, mut part] = COLUMNS.map(|(_, width)| line.cut_right(width, 3.0));
        let own_bars = if role.is_some() { clip.bars() } else { section.bars() };
        let file = clip.excerpt.as_ref().map(|excerpt| &excerpt.file);
        // The bars of a passage are corrected with the rest of its song.
        let whole = file.filter(|file| file.bars == own_bars);

        if name != source {
            widgets::label(ui, line.shrink2(vec2(4.0, 0.0)), Align2::LEFT_CENTER, name, BODY, DIM);
        } else if let Some(typed) =
            widgets::editable(ui, line, &format!("Rename {name}"), name, BODY, Align2::LEFT_CENTER)
        {
            session.run(Job::rename_motif(name, &typed));
        }
        let mut song = None;
        match (role, file) {
            (Some(role), _) if file == whole => {
                let (response, choice) = widgets::choose(
                    ui,
                    part,
                    &format!("Role of {name}"),
                    &role.to_string(),
                    Role::ALL.iter().map(ToString::to_string),
                    Some(role as usize),
                );
                response.on_hover_text("Over other chords, a bass moves with the root, chords are revoiced, and a lead keeps its tune.");
                if let Some(to) = choice.map(|index| Role::ALL[index]).filter(|&to| to != role) {
                    let file = whole.filter(|file| file.corrections.role.is_some()).cloned();
                    session.run(file.map_or_else(
                        || Job::set_role(source.clone(), role, to),
                        |file| Job::correct_file(file, Correction::Role(to)),
                    ));
                }
            }
            (_, Some(file)) => widgets::from_left(ui, &mut part, |ui| {
                let button = Button::new("Tracks")
                    .width(COLUMNS[4].1)
                    .help("Choose which of its song's tracks and bars are played");
                song = button.named(&format!("Tracks of {name}")).clicked(ui).then(|| file.clone());
            }),
            _ => _ = widgets::write(ui, part, Align2::CENTER_CENTER, "band", BODY, DIM),
        }
        let own_key = if role.is_some() {
            Some(clip.key()).filter(|_| role != Some(Role::Drums))
        } else {
            section.key()
        };
        if let Some(to) = own_key.and_then(|own| choose_key(ui, key, name, own)) {
            session.run(whole.map_or_else(
                || Job::set_key(source.clone(), role, to),
                |file| Job::correct_file(file.clone(), Correction::Key(to)),
            ));
        }
        match whole {
            Some(file) => edit_bars(ui, [from, bars], name, file, session),
            None => {
                let first_bar = clip.excerpt.as_ref().map(|excerpt| (from, excerpt.first_bar + 1));
                for (place, number) in first_bar.into_iter().chain([(bars, own_bars)]) {
                    widgets::write(ui, place, Align2::CENTER_CENTER, &number.to_string(), BODY, DIM);
                }
            }
        }
        widgets::from_right(ui, &mut remove, |ui| {
            if Button::icon(Icon::Close, &format!("Remove {name}")).clicked(ui) {
                session.run(Job::remove_motif(source.clone(), role));
            }
        });
        song
    }
}

/// Returns another key than `own`, if one was chosen.
fn choose_key(ui: &Ui, rect: Rect, name: &str, own: Key) -> Option<Key> {
    let keys: Vec<Key> =
        (0..12).flat_map(|tonic| [Scale::MAJOR, Scale::MINOR].map(|scale| Key { tonic, scale })).collect();
    let (short, chosen) =
        (Chord::from(own.tonic_triad()).spelt(own.has_flats()), keys.iter().position(|&key| key == own));
    let (response, choice) = widgets::choose(
        ui,
        rect,
        &format!("Key of {name}"),
        &short,
        keys.iter().map(|key| key.spelt()),
        chosen,
    );
    response
        .on_hover_text("The key that it was written in. To transpose the band, use Key beside the circle.");
    choice.map(|index| keys[index]).filter(|&key| key != own)
}

/// The bar of the file on which the music begins, and how many are taken.
pub fn edit_bars(ui: &mut Ui, [from, bars]: [Rect; 2], name: &str, file: &Arc<ClipFile>, session: &Session) {
    if let Some(bar) = edit_number(ui, from, "First bar", name, file.first_bar + 1, session) {
        session.run(Job::correct_file(file.clone(), Correction::FirstBar(bar - 1)));
    }
    if let Some(bars) = edit_number(ui, bars, "Bars", name, file.bars, session) {
        session.run(Job::correct_file(file.clone(), Correction::Bars(bars)));
    }
}

fn edit_number(
    ui: &mut Ui,
    rect: Rect,
    title: &str,
    name: &str,
    number: usize,
    session: &Session,
) -> Option<usize> {
    ui.painter().rect_filled(rect, 4.0, PANEL);
    let typed = widgets::editable(
        ui,
        rect,
        &format!("{title} of {name}"),
        &number.to_string(),
        BODY,
        Align2::CENTER_CENTER,
    )?;
    let number = typed.parse().ok().filter(|number| (1..=Progression::MOST_BARS).contains(number));
    if number.is_none() {
        let why = format!("It is a whole number from 1 to {}.", Progression::MOST_BARS);
        session.tell(Notice::problem(format!("{title} cannot be \"{typed}\""), why));
    }
    number
}
