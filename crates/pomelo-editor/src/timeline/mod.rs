//! Time: playing, scrubbing, the range that loops, and keys.

pub mod keys;
mod tracks;

use egui::{Align2, CursorIcon, FontId, Frame, Key, Panel, Rect, ScrollArea, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use pomelo_nodes::{InputType, Value};
use pomelo_scene::Name;

use crate::commands::{Command, has_selection, key, shift};
use crate::requests::Requests;
use crate::theme::{LINE, Palette};
use crate::viewport::{self, Rig, Tool, round_step, rounded};
use crate::widgets::{self, Field, STRIP, Scroll, Scrub};
use crate::{Editor, Session};

/// The width of the buttons and titles at the left.
const CONTROLS: f32 = 190.0;
const MOST_ROWS: usize = 3;
/// The least time that is shown, until the wheel is turned.
const SECONDS: f32 = 5.0;

pub static PLAY: Command = Command::new("Play", icon::PLAY, |editor| editor.session.playback.is_playing ^= true)
    .keys(&[key(Key::P)])
    .shows(|session| session.playback.is_playing);

pub static REWIND: Command = Command::new("Rewind", icon::SKIP_BACK, |Editor { session, .. }| {
    session.playback.time = session.playback.range.map_or(0.0, |[start, _]| start);
})
.keys(&[shift(Key::P)]);

/// The range starts out around the keys.
pub static LOOP: Command = Command::new("Loop", icon::REPEAT, |Editor { session, .. }| {
    let end = Some(tracks::last_key(session)).filter(|end| *end > 0.0).unwrap_or(4.0);
    session.playback.range = session.playback.range.is_none().then_some([0.0, end]);
})
.keys(&[shift(Key::L)])
.shows(|session| session.playback.range.is_some());

/// Keys what the present tool changes.
pub static KEY: Command = Command::new("Insert keyframe", icon::DIAMOND, |editor| {
    let Editor { session, viewport, .. } = editor;
    let Some(rig) = viewport.rig(session) else { return session.warn("Select a shape that is in the picture.") };
    session.playback.is_playing = false;
    let tool = session.viewing.tool;
    editor.edit_many(rig.movers.len(), move |session| insert_keys(session, &rig, tool));
})
.keys(&[key(Key::K)])
.when(has_selection);

fn insert_keys(session: &mut Session, rig: &Rig, tool: Tool) {
    viewport::realise(session, rig.movers.iter());
    let mut keyed = Vec::new();
    for part in &rig.movers {
        let inputs = match tool {
            Tool::Rotate if part.value("rotation").is_some() => vec!["rotation"],
            Tool::Scale if part.value("scale").is_some() => vec!["scale"],
            Tool::Scale => part.lengths().map(|input| input.name.as_str()).collect(),
            _ => vec![part.place()],
        };
        for (input, value) in inputs.into_iter().filter_map(|input| part.kind.input(input).zip(part.value(input))) {
            let is_vector = matches!(input.ty, InputType::Vector | InputType::Rotation);
            keyed.push((part.pin(&input.name), if is_vector { Value::Vector(value) } else { Value::Number(value.x) }));
        }
    }
    keys::animate(session, keyed);
}

fn go_to(time: f32, out: &mut Requests) {
    out.run(move |editor| (editor.session.playback.time, editor.session.playback.is_playing) = (time, false));
}

/// The present time as a line of a panel, unless nothing depends on it.
pub fn time_row(ui: &mut Ui, label: &str, help: &str, session: &Session, out: &mut Requests) {
    let seconds = Scrub { suffix: " s", ..Scrub::new(0.01) };
    if session.program.is_animated()
        && let Some(time) = Field::row(ui, label, help).number(session.playback.time, seconds, out)
    {
        go_to(time, out);
    }
}

/// The stretch of time that lies across a part of the screen.
#[derive(Clone, Copy)]
struct Ruler {
    rect: Rect,
    start: f32,
    seconds: f32,
}

impl Ruler {
    fn place(&self, time: f32) -> f32 {
        self.rect.left() + (time - self.start) / self.seconds * self.rect.width()
    }

    /// The round time nearest to a place.
    fn time(&self, place: f32) -> f32 {
        let (share, step) = (((place - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0), self.step(2.0));
        rounded(self.start + share * self.seconds, step.max(keys::TICK))
    }

    /// A round time that is at least this many points long.
    fn step(&self, points: f32) -> f64 {
        round_step(points * self.seconds / self.rect.width())
    }

    fn paint(&self, ui: &Ui) {
        let (painter, palette, rect) = (ui.painter_at(self.rect.expand2(vec2(8.0, 0.0))), Palette::of(ui), self.rect);
        let (minor, major) = (self.step(7.0), self.step(40.0));
        let first = (f64::from(self.start) / minor).ceil();
        for tick in (0..=(f64::from(self.seconds) / minor) as u32).map(|count| (first + f64::from(count)) * minor) {
            let (x, is_major) = (self.place(tick as f32), (tick / major - (tick / major).round()).abs() < 1e-3);
            painter.vline(x, rect.bottom() - if is_major { 8.0 } else { 4.0 }..=rect.bottom(), (1.0, palette.hover));
            if is_major {
                let (at, text) = (egui::pos2(x, rect.center().y - 2.0), (tick as f32).to_string());
                painter.text(at, Align2::CENTER_CENTER, text, FontId::proportional(10.5), palette.weak);
            }
        }
    }
}

#[derive(Default)]
pub struct Timeline {
    /// The window's clock at the last frame, while playing.
    played_at: Option<f64>,
    /// It stays as it is during a drag.
    ruler: Option<Ruler>,
    /// How many seconds are shown, once the wheel has set that.
    seconds: Option<f32>,
    tracks: tracks::Tracks,
    held: Option<(Name, f32)>,
}

impl Timeline {
    fn play(&mut self, ui: &Ui, session: &Session, out: &mut Requests) {
        const LONGEST_STEP: f64 = 0.25;
        let now = (session.playback.is_playing && session.program.is_animated()).then(|| ui.input(|input| input.time));
        let step = std::mem::replace(&mut self.played_at, now).zip(now).map_or(0.0, |(before, now)| now - before);
        let time = session.playback.time + step.min(LONGEST_STEP) as f32;
        let time = session.playback.range.map_or(time, |[start, end]| start + (time - start).rem_euclid(end - start));
        if now.is_some() {
            out.run(move |editor| editor.session.playback.time = time);
        }
    }

    /// Takes the bottom of `ui`.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, out: &mut Requests) {
        self.play(ui, session, out);
        self.tracks.follow(session);
        let height = STRIP + self.tracks.count().min(MOST_ROWS) as f32 * LINE;
        Panel::bottom("timeline").frame(Frame::new()).resizable(false).exact_size(height).show(ui, |ui| {
            let whole = ui.max_rect();
            let ruler = self.lay_out(ui, whole, self.tracks.last_key, session);
            ui.spacing_mut().item_spacing.y = 0.0;
            widgets::strip(ui, |ui| show_controls(ui, session, out));
            show_ruler(ui, &ruler, session, out);
            ScrollArea::vertical().min_scrolled_height(0.0).show_rows(ui, LINE, self.tracks.count(), |ui, rows| {
                rows.for_each(|row| self.tracks.read(row, session).show(ui, &ruler, &mut self.held, session, out));
            });
            let (x, painter, color) =
                (ruler.place(session.playback.time), ui.painter_at(whole), Palette::of(ui).accent);
            painter.vline(x, whole.top() + 5.0..=whole.bottom(), (1.5, color));
            painter.circle_filled(egui::pos2(x, whole.top() + 5.0), 3.5, color);
        });
    }

    /// Shows all the keys and the loop, and turns the page when the playhead leaves it.
    fn lay_out(&mut self, ui: &Ui, whole: Rect, last_key: f32, session: &Session) -> Ruler {
        let rect = Rect::from_min_size(
            whole.min + vec2(CONTROLS, 0.0),
            vec2((whole.width() - CONTROLS - 16.0).max(20.0), STRIP - 1.0),
        );
        let end = session.playback.range.map_or(last_key, |[_, end]| end.max(last_key));
        let mut seconds = self.seconds.unwrap_or((end * 1.15).ceil().max(SECONDS));
        let zoom = if ui.rect_contains_pointer(rect) { Scroll::read(ui).zoom } else { 1.0 };
        if zoom != 1.0 {
            seconds = *self.seconds.insert((seconds / zoom).clamp(0.2, 1e5));
        }
        let time = session.playback.time;
        let holds = |ruler: &Ruler| (ruler.start..=ruler.start + ruler.seconds).contains(&time);
        let kept = self
            .ruler
            .filter(|ruler| holds(ruler) && (ruler.seconds == seconds || ui.input(|input| input.pointer.any_down())));
        let ruler = kept.unwrap_or(Ruler { rect, start: (time / seconds).floor() * seconds, seconds });
        *self.ruler.insert(Ruler { rect, ..ruler })
    }
}

fn show_controls(ui: &mut Ui, session: &Session, out: &mut Requests) {
    let playback = session.playback;
    ui.spacing_mut().item_spacing.x = 2.0;
    REWIND.icon_button(ui, session, out);
    let (sign, label) = if playback.is_playing { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
    if widgets::tool(ui, sign, label) {
        out.run(PLAY.run);
    }
    let shown = if playback.is_playing { (playback.time * 10.0).floor() / 10.0 } else { playback.time };
    if let Some(time) = Field::sized(ui, "Time", 56.0).number(shown, Scrub { suffix: " s", ..Scrub::new(0.02) }, out) {
        go_to(time, out);
    }
    [&LOOP, &KEY].iter().for_each(|command| command.icon_button(ui, session, out));
}

fn show_ruler(ui: &Ui, ruler: &Ruler, session: &Session, out: &mut Requests) {
    let (palette, room) = (Palette::of(ui), ruler.rect.expand2(vec2(8.0, 0.0)));
    let response = widgets::labelled(ui.interact(room, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG), "Timeline");
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.is_pointer_button_down_on()) {
        go_to(ruler.time(pointer.x), out);
    }
    if let Some(range) = session.playback.range {
        let (painter, places) = (ui.painter_at(room), range.map(|time| ruler.place(time)));
        painter.rect_filled(
            Rect::from_x_y_ranges(places[0]..=places[1], room.y_range()),
            0.0,
            palette.blue.gamma_multiply(0.14),
        );
        for (end, label) in
            ["Loop start", "Loop end"].into_iter().enumerate().filter(|(end, _)| room.x_range().contains(places[*end]))
        {
            let grip = Rect::from_center_size(egui::pos2(places[end], room.bottom() - 7.0), vec2(12.0, 14.0));
            let response = widgets::labelled(ui.interact(grip, ui.id().with(label), Sense::DRAG), label);
            painter.rect_filled(grip.shrink2(vec2(3.0, 1.0)), 2.0, palette.blue);
            if let Some(pointer) =
                response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()
            {
                let mut range = range;
                range[end] = ruler.time(pointer.x);
                if range[0] < range[1] {
                    out.run(move |editor| editor.session.playback.range = Some(range));
                }
            }
        }
    }
    ruler.paint(ui);
}
