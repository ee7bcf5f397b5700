//! The field as the mesher sees it: cut by a box, in cells, and for a batch of points at a time.

use glam::{IVec3, Vec3, Vec3A};
use pomelo_field::{Entry, Evaluator, Program, Pruned, Surfaces, Tape, lanes_of};
use pomelo_nodes::Aabb;

use crate::grid::Grid;

pub const LANES: usize = 64;

pub type Numbers = [f32; LANES];

/// All the x, then all the y, then all the z.
#[derive(Clone, Copy)]
pub struct Points(pub [Numbers; 3]);

#[inline(always)]
pub fn numbers(value: impl Fn(usize) -> f32) -> Numbers {
    let mut all = [0.0; LANES];
    for (lane, number) in all.iter_mut().enumerate() {
        *number = value(lane);
    }
    all
}

impl Points {
    /// Up to a batch of points. The first fills any lanes that are left.
    #[inline]
    pub fn new(mut points: impl Iterator<Item = Vec3A>) -> Self {
        let first = points.next().unwrap_or_default();
        let mut all = Self([[first.x; LANES], [first.y; LANES], [first.z; LANES]]);
        (1..LANES).zip(points).for_each(|(lane, point)| all.set(lane, point));
        all
    }

    #[inline(always)]
    pub fn from_fn(coordinate: impl Fn(usize, usize) -> f32) -> Self {
        Self([
            numbers(|lane| coordinate(0, lane)),
            numbers(|lane| coordinate(1, lane)),
            numbers(|lane| coordinate(2, lane)),
        ])
    }

    #[inline(always)]
    pub fn at(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: Vec3A) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = point.into();
    }
}

/// What is meshed.
pub(crate) struct Solid<'a> {
    pub program: &'a Program,
    pub tape: &'a Tape,
    pub evaluator: Evaluator<'a, LANES>,
    pub cut: Aabb,
    /// The most that the field jumps by.
    pub jump: f32,
    /// A factor on every slope.
    pub caution: f32,
}

/// One thread's view of the solid, around one point of the grid at a time.
pub(crate) struct Field<'a> {
    pub solid: &'a Solid<'a>,
    pub grid: &'a Grid,
    evaluator: Evaluator<'a, LANES>,
    list: Vec<Entry>,
    /// Where in the scene the points are measured from.
    base: Vec3,
    /// The cut, from the base, unless it is too far away to matter.
    walls: Option<Aabb>,
}

impl<'a> Field<'a> {
    pub fn new(solid: &'a Solid, grid: &'a Grid) -> Self {
        Self { solid, grid, evaluator: solid.evaluator.clone(), list: Vec::new(), base: grid.origin, walls: None }
    }

    /// Takes points to be from the grid point `base`, and in a cube of this side in which `list` holds.
    pub fn enter(&mut self, base: IVec3, side: i32, list: &[Entry]) {
        list.clone_into(&mut self.list);
        self.base = self.grid.in_scene(base.as_vec3());
        let walls = self.solid.cut.intersection(self.grid.walls);
        let walls = Aabb::new((walls.low - self.base) / self.grid.cell, (walls.high - self.base) / self.grid.cell);
        let is_clear = walls.low.max_element() < -2.0 && walls.high.min_element() > side as f32 + 2.0;
        self.walls = (!is_clear).then_some(walls);
    }

    pub fn in_scene(&self, point: Vec3A) -> Vec3 {
        self.base + Vec3::from(point) * self.grid.cell
    }

    #[inline(always)]
    fn placed(&self, points: &Points) -> Points {
        Points::from_fn(|axis, lane| self.base[axis] + points.0[axis][lane] * self.grid.cell)
    }

    #[inline(always)]
    fn cut(&self, points: &Points, distances: &Numbers) -> Numbers {
        let per_cell = self.grid.cell.recip();
        let Some(Aabb { low, high }) = self.walls else { return numbers(|lane| distances[lane] * per_cell) };
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        numbers(|lane| {
            let beyond = |axis: usize| greater(low[axis] - points.0[axis][lane], points.0[axis][lane] - high[axis]);
            greater(greater(beyond(0), greater(beyond(1), beyond(2))), distances[lane] * per_cell)
        })
    }

    /// A point is inside where this is under zero, which a NaN is not.
    pub fn distances(&mut self, points: &Points) -> Numbers {
        let distances = self.evaluator.distances(&self.list, &self.placed(points).0);
        self.cut(points, &distances)
    }

    /// The same, for telling inside from outside. Where two faces coincide, as in a flush cut or a flush join, the field
    /// touches 0 and rounding decides its sign. A point that is so near to 0 takes the distance from just beside it.
    pub fn decisive_distances(&mut self, points: &Points) -> Numbers {
        const ASIDE: [f32; 3] = [19.0, 23.0, 29.0];
        let (distances, rounding) = (self.distances(points), (4.0 * self.grid.precision).min(0.004));
        if distances.iter().fold(true, |all, distance| all & (distance.abs() > rounding)) {
            return distances;
        }
        let beside = self.distances(&Points::from_fn(|axis, lane| points.0[axis][lane] + ASIDE[axis] * rounding));
        numbers(|lane| if distances[lane].abs() > rounding { distances[lane] } else { beside[lane] })
    }

    pub fn surfaces(&mut self, points: &Points) -> (Numbers, Surfaces<LANES>) {
        let (distances, surfaces) = self.evaluator.surfaces(&self.list, &self.placed(points).0);
        (self.cut(points, &distances), surfaces)
    }

    pub fn prune(&mut self, middles: &Points, radius: f32) -> Pruned<LANES> {
        let caution = self.solid.caution;
        let pruned = self.evaluator.prune(&self.list, &self.placed(middles).0, radius * caution * self.grid.cell);
        let slopes = numbers(|lane| pruned.slopes[lane].max(1.0) * caution);
        Pruned { distances: self.cut(middles, &pruned.distances), slopes, needs: pruned.needs }
    }

    /// The most that the field can change over `radius`, at this slope.
    #[inline(always)]
    pub fn change(&self, slope: f32, radius: f32) -> f32 {
        slope * (radius + 4.0 * self.grid.precision) + self.solid.jump / self.grid.cell
    }

    /// Given the distances at the points. The step is short, so that it seldom goes round a sharp edge.
    pub fn gradients(&mut self, points: &Points, distances: &Numbers) -> Points {
        let step = self.grid.precision.sqrt().max(1.0 / 128.0);
        // A whole number of the coordinates' own gaps, so that rounding leaves it as it is.
        let step = (step / self.grid.precision).round() * self.grid.precision;
        let (mut moved, per_step) = (*points, step.recip());
        Points([0, 1, 2].map(|axis| {
            moved.0[axis] = numbers(|lane| points.0[axis][lane] + step);
            let ahead = self.distances(&moved);
            moved.0[axis] = points.0[axis];
            numbers(|lane| (ahead[lane] - distances[lane]) * per_step)
        }))
    }

    /// Moves each of up to a batch of points onto the surface, by Newton's method. Gives where it lands, or
    /// nothing if that is not within `reach`.
    pub fn project(&mut self, starts: &[Vec3A], reach: f32) -> [Option<Vec3A>; LANES] {
        const TRIES: usize = 6;
        let (mut points, mut landed) = (Points::new(starts.iter().copied()), [None; LANES]);
        let mut moving = u64::MAX >> (LANES - starts.len());
        let (mut gradients, tolerance) = (Points([[0.0; LANES]; 3]), self.grid.clearance().max(0.01));
        for _ in 0..TRIES {
            let distances = self.distances(&points);
            if lanes_of(moving).any(|lane| distances[lane].abs() >= tolerance * gradients.at(lane).length()) {
                gradients = self.gradients(&points, &distances);
            }
            for lane in lanes_of(moving) {
                let gradient = gradients.at(lane);
                let step = gradient * (-distances[lane] / gradient.length_squared());
                let next = points.at(lane) + step;
                let is_in_reach = next.distance_squared(starts[lane]) <= reach * reach;
                if is_in_reach && step.length() > tolerance {
                    points.set(lane, next);
                } else {
                    landed[lane] = is_in_reach.then_some(next);
                    moving ^= 1 << lane;
                }
            }
            if moving == 0 {
                break;
            }
        }
        landed
    }
}
