//! Colours, type and spacing.

use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FallbackRequest, FontProvider, VariationCoords};
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Margin, Shadow,
    Stroke, TextStyle, Theme, Vec2, vec2,
};
use egui_system_font_provider::SystemFontProvider;

use crate::motifs::MotifMap;
use crate::music::Role;

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

// Surfaces, from the deepest to the nearest.
pub const WELL: Color32 = rgb(0x0a0c11);
pub const BACKDROP: Color32 = rgb(0x0e1015);
pub const PANEL: Color32 = rgb(0x171a21);
pub const RAISED: Color32 = rgb(0x242934);
pub const HOVERED: Color32 = rgb(0x313745);
pub const LINE: Color32 = rgb(0x262b36);

pub const TEXT: Color32 = rgb(0xe9ecf2);
pub const DIM: Color32 = rgb(0x9aa3b4);
pub const FAINT: Color32 = rgb(0x6f798c);

// Blue against orange survives every common kind of colour blindness.
pub const LISTEN: Color32 = rgb(0x5cc8f0);
pub const PLAY: Color32 = rgb(0xffb454);
pub const ALARM: Color32 = rgb(0xff7466);

/// Okabe and Ito's hues, lightened for a dark ground. Colour never stands alone: sounds are named too.
const SOUNDS: [u32; 8] = [0x56b4e9, 0xf0a83a, 0x2fc79d, 0xe28cc0, 0xece25e, 0x8291ff, 0xf27a4a, 0xc4e8e0];

pub fn sound_colour(index: usize, ignored: bool) -> Color32 {
    if ignored { FAINT } else { rgb(SOUNDS[index % SOUNDS.len()]) }
}

/// The lead has the colour of playing, and so does a part that is alone on its map.
pub fn part_colour(role: Role, map: &MotifMap) -> Color32 {
    let colours = [rgb(0xe28cc0), rgb(0x2fc79d), rgb(0x8291ff), PLAY];
    if map.lone_role().is_some() { PLAY } else { colours[role as usize] }
}

/// The window, in points.
pub const SMALLEST_SIZE: Vec2 = vec2(1000.0, 600.0);
pub const DEFAULT_SIZE: Vec2 = vec2(1200.0, 780.0);

/// Between panels.
pub const GUTTER: f32 = 8.0;
/// Inside them.
pub const PADDING: f32 = 12.0;
/// The height of buttons and fields.
pub const ROW: f32 = 26.0;
pub const ROUND: f32 = 6.0;

pub const SMALL: FontId = FontId::proportional(11.0);
pub const BODY: FontId = FontId::proportional(12.5);

pub fn strong(size: f32) -> FontId {
    static STRONG: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("strong".into()));
    FontId::new(size, STRONG.clone())
}

/// Call once on a new context. It holds from the next frame on.
pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    for (family, weight) in
        [(BODY.family, 440.0), (FontFamily::Monospace, 440.0), (strong(0.0).family, 620.0)]
    {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        let inter = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak);
        fonts.font_data.insert(family.to_string(), Arc::new(inter));
        fonts.families.insert(family.clone(), vec![family.to_string()]);
    }
    context.set_fonts(fonts);
    // The system's fonts are looked at only once a name needs a letter that Inter lacks.
    let system = LazyLock::new(SystemFontProvider::new);
    context.add_font_provider(Arc::new(move |request: &FallbackRequest| system.font_for(request)));

    // Those keys are the host's.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Body, BODY),
            (TextStyle::Button, BODY),
            (TextStyle::Small, SMALL),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.interact_size.y = ROW;
        style.spacing.menu_margin = Margin::same(6);
        style.spacing.tooltip_width = 280.0;
        style.spacing.scroll.floating_allocated_width = 8.0;
        style.spacing.scroll.dormant_handle_opacity = 0.25;
        style.spacing.scroll.bar_width = 6.0;

        let visuals = &mut style.visuals;
        visuals.override_text_color = Some(TEXT);
        visuals.weak_text_color = Some(FAINT);
        visuals.panel_fill = PANEL;
        visuals.window_fill = rgb(0x1c2029);
        visuals.extreme_bg_color = WELL;
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.menu_corner_radius = CornerRadius::same(8);
        visuals.popup_shadow =
            Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(130) };
        visuals.selection.bg_fill = LISTEN.gamma_multiply(0.35);
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        visuals.text_cursor.stroke = Stroke::new(1.5, TEXT);
        visuals.text_cursor.blink = false;
        visuals.widgets.noninteractive.bg_stroke = Stroke::new(1.0, HOVERED);
    });
}
