//! The handles that each tool offers.

use egui::{Color32, Pos2};
use glam::{Affine3A, Vec3};

use super::handle::{Effect, Handle, Mark, Track};
use super::rig::{Part, Rig};
use super::sizes::Size;
use crate::viewport::{AXES, AXIS_COLORS, Lens, Section, Tool};
use crate::widgets::title;

/// The length of an arrow, in points.
const ARM: f32 = 72.0;
const NEUTRAL: Color32 = Color32::from_gray(240);
/// With more points than this in view, there is no room for the handles that add one.
const MOST_SPLIT: usize = 200;

pub fn point_of(row: &[f32]) -> Vec3 {
    Vec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0))
}

pub struct Layout<'a> {
    lens: &'a Lens,
    world_from_space: Affine3A,
    pub handles: Vec<Handle>,
    /// Lines between the points of a list.
    pub guides: Vec<[Pos2; 2]>,
}

impl<'a> Layout<'a> {
    pub fn new(lens: &'a Lens) -> Self {
        Self { lens, world_from_space: Affine3A::IDENTITY, handles: Vec::new(), guides: Vec::new() }
    }

    fn add(&mut self, label: String, mark: Mark, color: Color32, track: Track, effect: Effect) {
        self.handles.push(Handle { label, mark, color, world_from_space: self.world_from_space, track, effect });
    }

    fn place(&self, point: Vec3) -> Option<Pos2> {
        self.lens.point(self.world_from_space.transform_point3(point))
    }

    /// The step along a direction that is an arm long, seen from the side.
    fn arm(&self, from: Vec3, direction: Vec3) -> Vec3 {
        let pitch = self.lens.pitch(self.world_from_space.transform_point3(from));
        direction * ARM * pitch / self.world_from_space.transform_vector3(direction).length()
    }

    /// From 0 for a direction that is seen from the side, to 1 for one that points away, or -1 toward the eye.
    fn recession(&self, at: Vec3, direction: Vec3) -> f32 {
        let toward = self.lens.toward(self.world_from_space.transform_point3(at));
        self.world_from_space.transform_vector3(direction).normalize_or_zero().dot(toward)
    }

    /// Two places along an arm, unless it is seen too nearly end on to drag along.
    fn spoke(&self, from: Vec3, direction: Vec3, shares: [f32; 2]) -> Option<[Pos2; 2]> {
        let [start, end] = shares.map(|share| self.place(from + self.arm(from, direction) * share));
        start.zip(end).filter(|_| self.recession(from, direction).abs() < 0.97).map(Into::into)
    }

    pub fn add_section(&mut self, section: Section) -> Option<()> {
        // It stands to one side of the middle of the picture, clear of the selection's handles.
        let view = self.lens.view;
        let middle =
            view.target - view.axes().x_axis * 0.4 * self.lens.screen.size().min_elem() * self.lens.pitch(view.target);
        let (mut at, direction) = (middle, section.facing(&self.lens.view).truncate());
        (at[section.axis], self.world_from_space) = (section.offset, Affine3A::IDENTITY);
        let mark = Mark::Arrow(self.spoke(at, direction, [0.0, 0.6])?);
        self.add(
            "Move section".into(),
            mark,
            AXIS_COLORS[section.axis],
            Track::Line(at, direction),
            Effect::Slide(section),
        );
        Some(())
    }

    pub fn add_tool(&mut self, rig: &Rig, tool: Tool) -> Option<()> {
        let part = rig.active();
        self.world_from_space = part.world_from_parent;
        let middle = self.place(part.pivot)?;
        match tool {
            Tool::Measure => {}
            // A lone ball has nothing to turn.
            Tool::Rotate if rig.movers.len() > 1 || part.free("rotation").any() => self.add_rings(part),
            Tool::Move | Tool::Rotate => {
                self.add_arrows(part, middle);
                rig.own.iter().for_each(|(own, _)| self.add_points(own));
            }
            Tool::Scale => {
                let mark = Mark::circle(middle, 0.3 * ARM);
                self.add("Scale evenly".into(), mark, NEUTRAL, Track::Radial(middle), Effect::Scale(None));
                match rig.own.as_ref().filter(|(_, sizes)| !sizes.is_empty()) {
                    Some((own, sizes)) => sizes.iter().for_each(|size| _ = self.add_size(own, size)),
                    None => self.add_scales(part),
                }
            }
        }
        Some(())
    }

    fn add_arrows(&mut self, part: &Part, middle: Pos2) {
        let free = Vec3::from(part.free(part.place())) * Vec3::new(1.0, 1.0, f32::from(!part.is_flat));
        let pivot = part.pivot;
        for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
            if let Some(ends) = self.spoke(pivot, direction, [0.2, 1.0]).filter(|_| free[axis] == 1.0) {
                let (label, track) = (format!("Move {}", AXES[axis]), Track::Line(pivot, direction));
                self.add(label, Mark::Arrow(ends), AXIS_COLORS[axis], track, Effect::Move(direction));
            }
            let [u, v] = [1, 2].map(|turn| (axis + turn) % 3);
            let corners = [(0.3, 0.3), (0.5, 0.3), (0.5, 0.5), (0.3, 0.5)].map(|(a, b)| {
                self.place(pivot + self.arm(pivot, Vec3::AXES[u]) * a + self.arm(pivot, Vec3::AXES[v]) * b)
            });
            if let [Some(a), Some(b), Some(c), Some(d)] = corners
                && free[u] * free[v] == 1.0
                && self.recession(pivot, direction).abs() > 0.25
            {
                let (label, track) =
                    (format!("Move {}{}", AXES[u.min(v)], AXES[u.max(v)]), Track::Plane(pivot, direction));
                self.add(label, Mark::Tile([a, b, c, d]), AXIS_COLORS[axis], track, Effect::Move(1.0 - direction));
            }
        }
        let (track, axes) = self.loose(pivot, part.is_flat);
        self.add("Move freely".into(), Mark::Dot(middle, 4.5), NEUTRAL, track, Effect::Move(free * axes));
    }

    /// The plane that a point is dragged in when no axis is chosen, and the axes along which it can then move.
    fn loose(&self, at: Vec3, is_flat: bool) -> (Track, Vec3) {
        let head_on =
            Vec3::AXES.into_iter().find(|&axis| self.lens.view.orthographic && self.recession(at, axis).abs() > 0.9999);
        match head_on.or(Some(Vec3::Z)).filter(|_| is_flat || head_on.is_some()) {
            Some(normal) => (Track::Plane(at, normal), 1.0 - normal),
            None => (Track::facing(self.lens, self.world_from_space, at), Vec3::ONE),
        }
    }

    fn add_rings(&mut self, part: &Part) {
        let pivot = part.pivot;
        for (axis, normal) in Vec3::AXES.into_iter().enumerate().skip(if part.is_flat { 2 } else { 0 }) {
            let [u, v] = [1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            let facing = self.recession(pivot, normal).abs();
            // Only the near half shows, until the ring is seen nearly head on.
            let nearest = (-self.recession(pivot, v)).atan2(-self.recession(pivot, u));
            let sweep = if facing > 0.9 { std::f32::consts::PI } else { 1.75 };
            let point = |step: i8| {
                let angle = nearest + sweep * f32::from(step) / 24.0;
                self.place(pivot + self.arm(pivot, u * angle.cos() + v * angle.sin()))
            };
            let front = self.arm(pivot, u * nearest.cos() + v * nearest.sin());
            let pull = (facing < 0.2).then(|| normal.cross(front));
            if let Some(points) = (-24..=24).map(point).collect::<Option<_>>() {
                let track = pull.map_or(Track::Plane(pivot, normal), |pull| Track::Line(pivot + front, pull));
                self.add(
                    format!("Rotate {}", AXES[axis]),
                    Mark::Arc(points),
                    AXIS_COLORS[axis],
                    track,
                    Effect::Turn(axis, pull),
                );
            }
        }
    }

    fn add_scales(&mut self, part: &Part) {
        for axis in (0..if part.is_flat { 2 } else { 3 }).filter(|&axis| part.free("scale").test(axis)) {
            let direction = part.rotation() * Vec3::AXES[axis];
            if let Some(ends) = self.spoke(part.pivot, direction, [0.3, 1.0]) {
                let (label, track) = (format!("Scale {}", AXES[axis]), Track::Line(part.pivot, direction));
                self.add(label, Mark::Knob(ends), AXIS_COLORS[axis], track, Effect::Scale(Some(axis)));
            }
        }
    }

    fn add_size(&mut self, own: &Part, size: &Size) -> Option<()> {
        self.world_from_space = own.world_from_own();
        let at = self.place(size.at).filter(|_| self.recession(size.at, size.pace).abs() < 0.97)?;
        let (label, mark, color) = match size.axis {
            Some(axis) => {
                let side = if size.pace[axis] < 0.0 { "−" } else { "+" };
                let mark = Mark::Knob([self.place(size.at * (1.0 - Vec3::AXES[axis]))?, at]);
                (format!("{} {side}{}", title(&size.input), AXES[axis]), mark, AXIS_COLORS[axis])
            }
            None => (format!("{} handle", title(&size.input)), Mark::Dot(at, 4.0), NEUTRAL),
        };
        self.add(label, mark, color, Track::Line(size.at, size.pace), Effect::Resize(size.clone()));
        Some(())
    }

    fn add_points(&mut self, own: &Part) {
        self.world_from_space = own.world_from_own();
        let add = |layout: &mut Self,
                   label: String,
                   input: &str,
                   row: Option<usize>,
                   is_new: bool,
                   at: Vec3,
                   is_flat: bool| {
            let Some(place) = layout.place(at).filter(|&place| layout.lens.screen.contains(place)) else { return };
            let (mark, color) =
                if is_new { (Mark::Dot(place, 2.5), NEUTRAL) } else { (Mark::Dot(place, 4.5), Color32::GOLD) };
            let effect = Effect::Point { input: input.into(), row, is_new, at };
            layout.add(label, mark, color, layout.loose(at, is_flat).0, effect);
        };
        for input in own.lengths().filter(|input| own.is_point(input)) {
            let at = own.value(&input.name).unwrap_or_default();
            add(self, format!("{} point", title(&input.name)), &input.name, None, false, at, own.is_flat);
        }
        for (input, rows) in own.paths() {
            let is_closed = own.value("closed").is_none_or(|closed| closed.x > 0.5);
            for (row, numbers) in rows.iter().enumerate() {
                let (at, is_flat) = (point_of(numbers), own.is_flat || numbers.len() == 2);
                add(self, format!("Point {}", row + 1), &input.name, Some(row), false, at, is_flat);
                let Some(next) = rows.get(row + 1).or(rows.first().filter(|_| is_closed)).map(|next| point_of(next))
                else {
                    continue;
                };
                let line = self.lens.line([at, next].map(|end| self.world_from_space.transform_point3(end)));
                self.guides.extend(line);
                if rows.len() <= MOST_SPLIT && line.is_some_and(|[a, b]| a.distance(b) > 36.0) {
                    add(
                        self,
                        format!("New point after {}", row + 1),
                        &input.name,
                        Some(row + 1),
                        true,
                        at.midpoint(next),
                        is_flat,
                    );
                }
            }
        }
    }
}
