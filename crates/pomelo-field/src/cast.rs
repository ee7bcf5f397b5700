//! Rays on the CPU, for picking, measuring, outlines and thumbnails.
//!
//! Rays go in bundles of neighbours. A bundle's way through the model is cut into slabs, and each slab that is near a
//! surface gets a list pruned for it, so the whole tape runs once for a bundle, and not at every step.

use std::array::from_fn;

use glam::{Vec2, Vec3};
use pomelo_nodes::Aabb;
use pomelo_scene::Problem;

use crate::{Beyond, Entry, Evaluator, Frame, Program, Surface, Tape, View, lanes_of};

const LANES: usize = 64;
/// A list this short is not worth pruning.
const SHORT: usize = 16;
/// In one slab. Steps lengthen as they go, so that a ray that runs along a surface gets through.
const MOST_STEPS: usize = 300;

/// A pixel is `width + spread * t` wide at a distance t along the ray, which runs from `start` to `end`.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    pub width: f32,
    pub spread: f32,
    pub start: f32,
    pub end: f32,
}

impl Ray {
    pub fn at(&self, t: f32) -> Vec3 {
        self.origin + t * self.direction
    }

    pub fn pixel(&self, t: f32) -> f32 {
        self.width + self.spread * t
    }

    /// The part of it that is inside a box, if any is.
    fn within(&self, bounds: Aabb) -> Option<(f32, f32)> {
        let pace = self.direction.map(|along| if along == 0.0 { 1e-12 } else { along }).recip();
        let (low, high) = ((bounds.low - self.origin) * pace, (bounds.high - self.origin) * pace);
        let part = (low.min(high).max_element().max(self.start), low.max(high).min_element().min(self.end));
        (part.0 <= part.1).then_some(part)
    }
}

impl View {
    /// The ray through a place in a picture `height` pixels high, in pixels right of and below its middle.
    pub fn ray(&self, place: Vec2, height: f32) -> Ray {
        let (axes, pixel) = (self.axes(), 2.0 * self.half_height() / height);
        let across = (axes.x_axis * place.x - axes.y_axis * place.y) * pixel;
        let ray = Ray { origin: self.eye, direction: axes.z_axis, width: 0.0, spread: 0.0, start: 0.0, end: f32::MAX };
        let distance = self.eye.distance(self.target);
        match self.orthographic {
            true => Ray { origin: self.eye + distance * across, width: distance * pixel, ..ray },
            false => Ray { direction: (axes.z_axis + across).normalize(), spread: pixel, ..ray },
        }
    }
}

/// Where a ray meets the surface, or else comes nearest to it.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub t: f32,
    /// By how many pixels it misses, if that is less than [`Sighting::NEAR`], and otherwise by that much or more.
    pub gap: f32,
}

impl Sighting {
    pub const NEAR: f32 = 8.0;

    pub fn is_hit(&self) -> bool {
        self.gap == 0.0
    }
}

/// A ray on its way.
#[derive(Clone, Copy)]
struct Lane {
    ray: Ray,
    t: f32,
    /// Where the last sample was, and its distance.
    last: Option<(f32, f32)>,
    /// Whether it is still in a solid that the camera is in, which the picture cuts away.
    is_buried: bool,
    seen: Sighting,
}

impl Lane {
    fn goes_on(&self, until: f32) -> bool {
        !self.seen.is_hit() && self.t < until && self.t <= self.ray.end
    }

    /// As in the picture, only a sample deeper than `skin` is a hit. Gives the way left to such a one, if the field falls.
    fn sample(&mut self, distance: f32, skin: f32) -> f32 {
        let skin = 6e-8 * self.ray.at(self.t).length() + skin.min(0.02 * self.ray.pixel(self.t));
        let (last_t, above) = self.last.replace((self.t, distance)).unwrap_or((self.t, f32::INFINITY));
        self.is_buried = distance < skin && (self.is_buried || self.t == 0.0);
        if self.is_buried {
            return f32::INFINITY;
        } else if distance < -skin {
            self.seen = Sighting { t: self.t + (self.t - last_t) * distance / (above - distance), gap: 0.0 };
        } else if distance / self.ray.pixel(self.t) < self.seen.gap {
            self.seen = Sighting { t: self.t, gap: (distance / self.ray.pixel(self.t)).max(f32::MIN_POSITIVE) };
        }
        let to_inside = (distance + 3.0 * skin) * (self.t - last_t) / (above - distance);
        if to_inside > 0.0 { to_inside.max(3e-7 * self.t) } else { f32::INFINITY }
    }
}

fn columns(point: impl Fn(usize) -> Vec3) -> [[f32; LANES]; 3] {
    let points: [Vec3; LANES] = from_fn(point);
    from_fn(|axis| points.map(|point| point[axis]))
}

pub struct Caster<'a> {
    program: &'a Program,
    frame: &'a Frame,
    tape: &'a Tape,
    evaluator: Evaluator<'a, LANES>,
    /// The list for what lies outside the frame's detail, if anything does.
    outside: Option<Vec<Entry>>,
    slope: f32,
    skin: f32,
}

impl<'a> Caster<'a> {
    pub fn new(program: &'a Program, frame: &'a Frame, tape: &'a Tape) -> Result<Self, Problem> {
        let outside = (frame.extent.beyond != Beyond::Nothing).then(|| tape.outside(program, frame));
        let slope = program.root.map_or(1.0, |root| frame.facts(root).slope.max(1.0));
        let skin = 2e-6 * frame.extent.detail.size().length();
        Ok(Self { program, frame, tape, evaluator: Evaluator::new(program, frame, tape)?, outside, slope, skin })
    }

    /// It is fastest where each run of 64 rays lies close together. A 2D shape is met in the plane z = 0.
    pub fn cast(&mut self, rays: &[Ray]) -> Vec<Sighting> {
        let mut sightings = Vec::with_capacity(rays.len());
        for bundle in rays.chunks(LANES) {
            let lane = |ray: Ray| Lane {
                ray,
                t: ray.start,
                last: None,
                is_buried: false,
                seen: Sighting { t: 0.0, gap: f32::INFINITY },
            };
            let mut lanes = from_fn(|index| lane(bundle[index.min(bundle.len() - 1)]));
            if self.program.is_flat() {
                self.meet_plane(&mut lanes)
            } else {
                self.traverse(&mut lanes)
            }
            sightings.extend(lanes[..bundle.len()].iter().map(|lane| lane.seen));
        }
        sightings
    }

    /// The surface at each point, and its normal over about `size`.
    pub fn describe(&mut self, points: &[Vec3], size: f32) -> Vec<(Surface, Vec3)> {
        let here = self.evaluator.probe(points);
        let beside = Vec3::AXES.map(|axis| {
            let distances = |batch: &[Vec3]| {
                let moved = columns(|lane| batch[lane.min(batch.len() - 1)] + size * axis);
                self.evaluator.distances(&self.tape.whole, &moved)
            };
            points.chunks(LANES).flat_map(distances).collect::<Vec<_>>()
        });
        let normal =
            |index: usize| (Vec3::from(from_fn(|axis| beside[axis][index])) - here[index].0).normalize_or(Vec3::Z);
        (0..points.len()).map(|index| (here[index].1, normal(index))).collect()
    }

    fn meet_plane(&mut self, lanes: &mut [Lane; LANES]) {
        lanes.iter_mut().for_each(|lane| lane.t = -lane.ray.origin.z / lane.ray.direction.z);
        let points = columns(|index| lanes[index].ray.at(lanes[index].t).with_z(0.0));
        for (lane, distance) in lanes.iter_mut().zip(self.evaluator.distances(&self.tape.whole, &points)) {
            if lane.t > 0.0 && lane.t.is_finite() {
                lane.sample(distance, self.skin);
            }
        }
    }

    fn traverse(&mut self, lanes: &mut [Lane; LANES]) {
        let (detail, first) = (self.frame.extent.detail, lanes[0].ray);
        let reach = first.origin.distance(detail.center()) + detail.size().length();
        let margin = Sighting::NEAR * first.pixel(reach);
        let (mut enter, mut leave) = (f32::INFINITY, 0.0_f32);
        for lane in lanes.iter_mut() {
            let part = lane.ray.within(detail.grown(margin));
            part.inspect(|part| (enter, leave) = (enter.min(part.0), leave.max(part.1)));
            if self.outside.is_none() {
                (lane.t, lane.ray.end) = part.unwrap_or((f32::INFINITY, 0.0));
            }
        }
        let outside = self.outside.take();
        if enter < leave {
            outside.as_ref().inspect(|list| self.march(lanes, list, self.slope, enter));
            match &self.tape.whole {
                list if list.len() <= SHORT => self.march(lanes, list, self.slope, leave),
                _ => self.march_slabs(lanes, enter, leave, margin),
            }
        }
        outside.as_ref().inspect(|list| self.march(lanes, list, self.slope, 100.0 * reach));
        self.outside = outside;
    }

    fn march_slabs(&mut self, lanes: &mut [Lane; LANES], enter: f32, leave: f32, margin: f32) {
        let middle = |t: f32| lanes.iter().map(|lane| lane.ray.at(t)).sum::<Vec3>() / LANES as f32;
        let (from, to) = (middle(enter), middle(leave));
        let strays = lanes.iter().flat_map(|lane| [lane.ray.at(enter) - from, lane.ray.at(leave) - to]);
        let girth = strays.map(Vec3::length).fold(0.0, f32::max);
        let count = ((leave - enter) / girth).clamp(1.0, LANES as f32) as usize;
        let length = (leave - enter) / count as f32;
        let radius = girth + length / 2.0;
        let middles = columns(|slab| from.lerp(to, (slab.min(count - 1) as f32 + 0.5) / count as f32));
        let pruned = self.evaluator.prune(&self.tape.whole, &middles, radius);
        let is_near = |slab: &usize| pruned.distances[*slab] <= pruned.slopes[*slab].max(1.0) * radius + margin;
        let near = (0..count).filter(is_near).fold(0, |mask, slab| mask | 1 << slab);
        let lists = self.tape.shorten(self.program, &self.tape.whole, &pruned.needs, near);
        for (slab, list) in lanes_of(near).zip(lists) {
            let start = enter + length * slab as f32;
            lanes.iter_mut().for_each(|lane| lane.t = lane.t.max(start));
            self.march(lanes, &list, pruned.slopes[slab].max(1.0), start + length);
        }
        lanes.iter_mut().for_each(|lane| lane.t = lane.t.max(leave));
    }

    /// Takes every ray to `until`, by a list that holds that far.
    fn march(&mut self, lanes: &mut [Lane; LANES], list: &[Entry], slope: f32, until: f32) {
        for step in 0..MOST_STEPS {
            let Some(any) = lanes.iter().position(|lane| lane.goes_on(until)) else { return };
            let going = |index: usize| &lanes[if lanes[index].goes_on(until) { index } else { any }];
            let distances = self.evaluator.distances(list, &columns(|index| going(index).ray.at(going(index).t)));
            for (lane, distance) in lanes.iter_mut().zip(distances).filter(|(lane, _)| lane.goes_on(until)) {
                let to_inside = lane.sample(distance, self.skin);
                let least = to_inside.min(lane.ray.pixel(lane.t) * (0.3 + 0.05 * step as f32));
                lane.t = (lane.t + (distance.abs() / slope).max(least)).min(until);
            }
        }
        lanes.iter_mut().for_each(|lane| lane.t = lane.t.max(until));
    }
}
