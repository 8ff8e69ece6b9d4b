//! The names on the sources' cards, which have room only for what tells them apart.

use egui::{Align2, Color32, FontId, Rect, Ui};

use crate::editor::widgets;

const FONT: FontId = FontId::proportional(10.5);
const SEPARATORS: [char; 3] = [' ', '_', '-'];

/// Each name without the first words that most of them share, as a song's or a pack's.
pub fn short_names(names: Vec<&str>) -> Vec<&str> {
    let is_shared = |start: &str| {
        let sharing = names.iter().filter(|other| other.starts_with(start)).count();
        sharing > 1 && 2 * sharing > names.len()
    };
    let cuts = |name: &str| {
        let after_words = name.match_indices(SEPARATORS).map(|(at, _)| at + 1);
        // A bare number keeps the word before it, as in "bar 9".
        let leaves_word = |&cut: &usize| name[cut..].contains(char::is_alphabetic);
        after_words.filter(leaves_word).take_while(|&cut| is_shared(&name[..cut])).last()
    };
    names.iter().map(|name| &name[cuts(name).unwrap_or(0)..]).collect()
}

pub fn width(ui: &Ui, name: &str) -> f32 {
    widgets::fitted(ui, name, FONT, Color32::PLACEHOLDER, f32::INFINITY).size().x.ceil()
}

/// A name that is too long loses its middle, since its end often has the bar or the take.
pub fn write(ui: &Ui, rect: Rect, name: &str, colour: Color32) {
    let whole = width(ui, name);
    let letters: Vec<char> = name.chars().collect();
    let room = (letters.len() as f32 * rect.width() / whole - 2.0).max(0.0) as usize;
    let text = match whole > rect.width() && room < letters.len() {
        true => letters[..room * 2 / 5]
            .iter()
            .chain(&['…'])
            .chain(&letters[letters.len() - room * 3 / 5..])
            .collect(),
        false => name.to_owned(),
    };
    widgets::write(ui, rect, Align2::CENTER_CENTER, &text, FONT, colour);
}
