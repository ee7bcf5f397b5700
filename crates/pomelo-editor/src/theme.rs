//! Colours, type and spacing. The accent is a pomelo's rind, and means "selected" or "on".

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{Color32, Context, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, Theme, vec2};
use egui_phosphor::regular as icon;
use pomelo_nodes::{Category, InputType, Type};

pub const TEXT_SIZE: f32 = 12.5;
/// The height of a field, a button or a line in a list.
pub const LINE: f32 = 22.0;
pub const RADIUS: u8 = 4;

pub struct Palette {
    /// Behind the graph and the code.
    pub canvas: Color32,
    pub panel: Color32,
    pub card: Color32,
    pub field: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub error: Color32,
    pub orange: Color32,
    pub yellow: Color32,
    pub green: Color32,
    pub blue: Color32,
    pub violet: Color32,
    pub pink: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    canvas: rgb(0x121316),
    panel: rgb(0x1a1b1f),
    card: rgb(0x232429),
    field: rgb(0x2f3137),
    hover: rgb(0x3c3f47),
    line: rgb(0x2d2f35),
    text: rgb(0xe3e4e8),
    weak: rgb(0x979ba5),
    accent: rgb(0xc3d957),
    error: rgb(0xff6b7a),
    orange: rgb(0xf29268),
    yellow: rgb(0xe8c15a),
    green: rgb(0x52c7a4),
    blue: rgb(0x6aa9f0),
    violet: rgb(0xa995f5),
    pink: rgb(0xe88ac0),
};

const LIGHT: Palette = Palette {
    canvas: rgb(0xecedef),
    panel: rgb(0xf8f8f9),
    card: rgb(0xffffff),
    field: rgb(0xe8e9ed),
    hover: rgb(0xd9dbe1),
    line: rgb(0xd7d9de),
    text: rgb(0x1e2025),
    weak: rgb(0x626772),
    accent: rgb(0x587500),
    error: rgb(0xcc2a3d),
    orange: rgb(0xd05f2c),
    yellow: rgb(0xa37700),
    green: rgb(0x0e8c6a),
    blue: rgb(0x2a72cc),
    violet: rgb(0x7358d6),
    pink: rgb(0xbf3f8b),
};

impl Palette {
    pub fn of(context: &Context) -> &'static Self {
        if context.theme() == Theme::Dark { &DARK } else { &LIGHT }
    }

    pub fn category(&self, category: Category) -> Color32 {
        match category {
            Category::Solid => self.orange,
            Category::Flat => self.green,
            Category::Operator => self.violet,
            Category::Modifier => self.yellow,
            Category::Value => self.blue,
            Category::Group => self.pink,
        }
    }

    pub fn wire(&self, ty: Type) -> Color32 {
        match ty {
            Type::Number => self.weak,
            Type::Vector => self.blue,
            Type::Color => self.yellow,
            Type::Flat => self.green,
            Type::Solid => self.orange,
        }
    }

    pub fn input(&self, ty: InputType) -> Color32 {
        self.wire(match ty {
            InputType::Vector | InputType::Rotation => Type::Vector,
            InputType::Color => Type::Color,
            InputType::Flat => Type::Flat,
            InputType::Shape | InputType::Solid => Type::Solid,
            _ => Type::Number,
        })
    }

    /// The background of something selected.
    pub fn selected(&self) -> Color32 {
        self.panel.lerp_to_gamma(self.accent, 0.17)
    }
}

pub fn category_icon(category: Category) -> &'static str {
    match category {
        Category::Solid => icon::CUBE,
        Category::Flat => icon::SHAPES,
        Category::Operator => icon::UNITE,
        Category::Modifier => icon::MAGIC_WAND,
        Category::Value => icon::FUNCTION,
        Category::Group => icon::PACKAGE,
    }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(crate::fonts::BOLD.into()))
}

pub fn install(context: &Context) {
    context.options_mut(|options| {
        // Slow frames must not turn a click into a long press.
        options.input_options.max_click_duration = 3.0;
        options.fallback_theme = Theme::Dark;
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        context.style_mut_of(theme, |style| {
            set_sizes(style);
            set_colors(&mut style.visuals, palette);
        });
    }
}

fn set_sizes(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(TEXT_SIZE)),
        (TextStyle::Button, FontId::proportional(TEXT_SIZE)),
        (TextStyle::Heading, bold(15.0)),
        (TextStyle::Monospace, FontId::monospace(11.5)),
    ]);
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(7.0, 3.0));
    (spacing.interact_size, spacing.tooltip_width) = (vec2(LINE, LINE), 320.0);
    (spacing.menu_margin, spacing.window_margin) = (Margin::same(6), Margin::same(18));
    (spacing.slider_width, spacing.scroll) = (236.0, ScrollStyle::floating());
    style.interaction.selectable_labels = false;
    style.interaction.interact_radius = 2.0;
    style.compact_menu_style = false;
}

fn set_colors(visuals: &mut egui::Visuals, palette: &Palette) {
    let widget = |fill: Color32, outline: Stroke| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: outline,
        corner_radius: RADIUS.into(),
        fg_stroke: Stroke::new(1.0, palette.text),
        expansion: 0.0,
    };
    let (line, widgets) = (Stroke::new(1.0, palette.line), &mut visuals.widgets);
    widgets.noninteractive = widget(palette.panel, line);
    widgets.inactive = widget(palette.field, Stroke::NONE);
    [widgets.hovered, widgets.active, widgets.open] = [widget(palette.hover, Stroke::NONE); 3];
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.22);
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.accent);
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    (visuals.weak_text_color, visuals.hyperlink_color) = (Some(palette.weak), palette.accent);
    (visuals.error_fg_color, visuals.warn_fg_color) = (palette.error, palette.yellow);
    (visuals.panel_fill, visuals.window_fill) = (palette.panel, palette.card);
    (visuals.extreme_bg_color, visuals.text_edit_bg_color) = (palette.canvas, Some(palette.field));
    visuals.window_stroke = Stroke::new(1.0, palette.hover);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 8.into());
    let color = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 35 });
    [visuals.window_shadow, visuals.popup_shadow] = [Shadow { offset: [0, 6], blur: 20, spread: 0, color }; 2];
}
