//! What the user chooses for a picture or an animation.

use egui::Ui;
use glam::UVec2;
use pomelo_render::output::{Animation, Format, Output};
use pomelo_render::{Layer, MAX_SIDE, Shot, Way};

use crate::Session;
use crate::requests::Requests;
use crate::widgets::{Field, Scrub};

/// Each with its format, and whether it is an animation.
const KINDS: [(&str, (Format, bool)); 6] = [
    ("PNG picture", (Format::Png, false)),
    ("EXR pass", (Format::Exr, false)),
    ("GIF", (Format::Gif, true)),
    ("MP4 video", (Format::Mp4, true)),
    ("PNG frames", (Format::Png, true)),
    ("EXR frames", (Format::Exr, true)),
];

const PASSES: [(&str, Layer); 3] =
    [("Depth", Layer::Depth), ("Normal", Layer::Normal), ("Material id", Layer::Material)];

pub struct Form {
    kind: (Format, bool),
    size: UVec2,
    is_transparent: bool,
    pass: Layer,
    animation: Animation,
    /// The frame that is previewed.
    frame: u32,
}

impl Default for Form {
    fn default() -> Self {
        let (size, animation) = (UVec2::new(1280, 720), Animation::default());
        Self { kind: KINDS[0].1, size, is_transparent: false, pass: Layer::Depth, animation, frame: 0 }
    }
}

fn choose<T: Copy + PartialEq>(mut field: Field, value: &mut T, options: &[(&str, T)]) {
    let current = options.iter().find(|(_, option)| option == value).map_or("", |(name, _)| name);
    *value = field.choice(current, options.iter().map(|&(name, option)| (name.into(), option))).unwrap_or(*value);
}

fn count(mut field: Field, value: u32, (least, most): (u32, u32), out: &mut Requests) -> u32 {
    let scrub = Scrub::new((most as f32 / 200.0).min(4.0)).whole().only(least as f32, most as f32);
    field.number(value as f32, scrub, out).map_or(value, |typed| typed as u32).clamp(least, most)
}

impl Form {
    pub fn output(&self, session: &Session) -> Output {
        let (format, is_animation) = self.kind;
        let layer = match format {
            Format::Exr => self.pass,
            Format::Png | Format::Gif if self.is_transparent => Layer::Cutout,
            _ => Layer::Color,
        };
        let (program, setup, time) = (session.program.clone(), session.setup(), session.playback.time);
        let part = self.animation.part.clone().filter(|_| !format.is_movie());
        let animation = is_animation.then_some(Animation { part, ..self.animation });
        Output {
            shot: Shot { program, setup, time, size: self.size, way: Way::Automatic, layer, aids: Default::default() },
            format,
            animation,
        }
    }

    /// The picture, or the frame that is previewed.
    pub fn shot(&self, session: &Session) -> Shot {
        let Output { shot, animation, .. } = self.output(session);
        animation.map_or(shot.clone(), |animation| animation.frame(&shot, self.frame))
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        let was_animation = self.kind.1;
        choose(Field::row(ui, "Format", ""), &mut self.kind, &KINDS);
        if self.kind.1 && !was_animation && !session.program.is_animated() {
            self.animation.turntable = true;
        }
        self.size.x = count(Field::row(ui, "Width", "In pixels."), self.size.x, (1, MAX_SIDE), out);
        self.size.y = count(Field::row(ui, "Height", "In pixels."), self.size.y, (1, MAX_SIDE), out);
        match self.kind.0 {
            Format::Exr => choose(Field::row(ui, "Pass", "What each pixel holds."), &mut self.pass, &PASSES),
            Format::Png | Format::Gif => {
                let flipped = Field::row(ui, "Transparent", "Leave out the background.").flag(self.is_transparent);
                self.is_transparent = flipped.unwrap_or(self.is_transparent);
            }
            Format::Mp4 => {}
        }
        crate::timeline::time_row(ui, if self.kind.1 { "Start" } else { "Time" }, "The viewport's time.", session, out);
        if self.kind.1 {
            self.show_animation(ui, out);
        }
    }

    fn show_animation(&mut self, ui: &mut Ui, out: &mut Requests) {
        let (old_last, animation) = (self.animation.frame_count() - 1, &mut self.animation);
        let seconds = Scrub { suffix: " s", ..Scrub::new(0.02).at_least(0.1) };
        let typed = Field::row(ui, "Duration", "").number(animation.duration, seconds, out);
        animation.duration = typed.unwrap_or(animation.duration);
        let typed =
            Field::row(ui, "Frame rate", "Frames a second.").number(animation.fps, Scrub::new(0.2).at_least(1.0), out);
        animation.fps = typed.unwrap_or(animation.fps);
        let flipped = Field::row(ui, "Turntable", "Turn the model around once.").flag(animation.turntable);
        animation.turntable = flipped.unwrap_or(animation.turntable);

        let last = animation.frame_count().min(Animation::MAX_FRAMES) - 1;
        if !self.kind.0.is_movie() {
            let (first, end) = animation.part.take().filter(|_| last == old_last).unwrap_or(0..=last).into_inner();
            let first = count(Field::row(ui, "First frame", "Counted from 0."), first, (0, last), out);
            let end = count(Field::row(ui, "Last frame", ""), end, (first, last), out);
            animation.part = Some(first..=end).filter(|part| *part != (0..=last));
        }
        self.frame =
            count(Field::row(ui, "Preview frame", "Drag to look through the animation."), self.frame, (0, last), out);
    }
}
