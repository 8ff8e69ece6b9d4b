//! The MIDI output: its light, what is sent, the last bars of it, and Save MIDI.

use egui::{Align2, Rect, Stroke, Ui, vec2};

use super::browser::Errand;
use super::controls;
use super::desk::Desk;
use super::roll::Staff;
use super::theme::{DIM, FAINT, HOVERED, LINE, PLAY, SMALL};
use super::widgets::{self, Button, Cut, Icon};
use crate::controls::Control;
use crate::engine::Motion;
use crate::music::Take;

/// The longest is ten minutes at 200 BPM.
const BARS: [usize; 8] = [2, 4, 8, 16, 32, 64, 128, 512];
const LIGHT_SECONDS: f64 = 0.18;
/// The strip is cut from the tape no more often than this.
const REFRESH_SECONDS: f64 = 0.25;

/// What a take depends on: the bars asked for, the count of notes sent, and the beat.
type Moment = (usize, u32, Option<u32>);

pub struct Capture {
    bars: usize,
    take: Option<Take>,
    /// When the take was cut.
    cut: Option<(f64, Moment)>,
    /// The count of notes sent, and when it last rose.
    sent: Option<(u32, f64)>,
}

impl Default for Capture {
    fn default() -> Self {
        Self { bars: 8, take: None, cut: None, sent: None }
    }
}

impl Capture {
    pub fn show(&mut self, ui: &mut Ui, mut row: Rect, desk: &mut Desk) {
        // The beat counts, since a bar can end with no note sent.
        let beat = desk.status.motif_beat.map(|beat| beat as u32);
        let wanted = (self.bars, desk.status.notes_sent, beat);
        match self.cut {
            Some((_, cut)) if cut == wanted => {}
            Some((then, _)) if desk.now - then < REFRESH_SECONDS => {
                ui.request_repaint_after_secs(REFRESH_SECONDS as f32)
            }
            _ => (self.take, self.cut) = (self.cut_now(desk), Some((desk.now, wanted))),
        }

        self.light(ui, row.cut_left(68.0, 4.0), desk);
        controls::field(ui, row.cut_left(164.0, 8.0), desk, Control::Output);
        widgets::from_right(ui, &mut row, |ui| {
            let save = Button::new("Save MIDI")
                .with(Icon::Save)
                .help("Saves the last bars that were sent as a MIDI file");
            if save.enabled(self.take.is_some()).clicked(ui)
                && let Some(take) = self.cut_now(desk)
            {
                desk.browse(Errand::SaveMidi(take));
            }
        });
        let name = |bars: usize| format!("{bars} bars");
        let chosen = BARS.iter().position(|&bars| bars == self.bars);
        let (_, choice) = widgets::choose(
            ui,
            row.cut_right(80.0, 8.0),
            "Bars to save",
            &name(self.bars),
            BARS.map(name).iter(),
            chosen,
        );
        self.bars = choice.map_or(self.bars, |choice| BARS[choice]);

        widgets::well(ui, row);
        match &self.take {
            Some(take) => strip(ui, row.shrink2(vec2(6.0, 4.0)), take, DIM),
            None => {
                _ = widgets::write(
                    ui,
                    row,
                    Align2::CENTER_CENTER,
                    "What is sent is captured here",
                    SMALL,
                    FAINT,
                )
            }
        }
    }

    fn cut_now(&self, desk: &Desk) -> Option<Take> {
        desk.session.remote().capture(self.bars, desk.status.motion != Motion::Stopped)
    }

    fn light(&mut self, ui: &Ui, mut rect: Rect, desk: &Desk) {
        let (count, since) = self.sent.get_or_insert((desk.status.notes_sent, f64::MIN));
        if std::mem::replace(count, desk.status.notes_sent) != *count {
            *since = desk.now;
        }
        let lit = (1.0 - (desk.now - *since) / LIGHT_SECONDS).max(0.0) as f32;
        let centre = rect.cut_left(12.0, 5.0).center();
        if lit > 0.0 {
            widgets::glow(ui.painter(), centre, 13.0, PLAY.gamma_multiply(0.6 * lit));
            ui.request_repaint();
        }
        ui.painter().circle_filled(centre, 3.5, HOVERED.lerp_to_gamma(PLAY, lit));
        widgets::label(ui, rect, Align2::LEFT_CENTER, "MIDI out", SMALL, DIM);
    }
}

pub fn strip(ui: &Ui, rect: Rect, take: &Take, colour: egui::Color32) {
    let staff = Staff::new(rect, take.beats, false, take.notes.iter().map(|note| note.pitch));
    let bar = take.metres.first().map_or(4.0, |(_, metre)| metre.beats_per_bar());
    let bars = (take.beats / bar).round() as usize;
    for line in (1..bars).step_by(bars.div_ceil(32).max(1)) {
        ui.painter().vline(staff.x(line as f64 * bar), rect.y_range(), Stroke::new(1.0, LINE));
    }
    let notes = take.notes.iter().map(|note| (note.beat, note.length, note.pitch));
    ui.painter().add(staff.specks(notes, ui.painter(), 6.0, colour));
}
