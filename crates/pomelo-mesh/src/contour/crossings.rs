//! Where the surface crosses grid edges, and which way it faces there.

use glam::Vec3A;
use pomelo_field::lanes_of;

use super::Sheet;
use crate::field::{Field, LANES, Numbers, Points, numbers};

/// How near to the surface a crossing is brought along its edge. One step along the gradient does the rest.
const TOLERANCE: f32 = 0.004;
const MAX_TRIES: usize = 24;

#[derive(Clone, Copy)]
pub struct Crossing {
    pub point: Vec3A,
    pub normal: Vec3A,
    /// The length of the gradient.
    pub slope: f32,
}

/// Those on the edges of one block's cells.
pub struct Crossings {
    /// For each crossed edge, by its [`key`], its place in `found`.
    places: Box<[u16; 3 * 9 * 9 * 9]>,
    /// The inside end of each, and the step to the other.
    edges: Vec<(Vec3A, Vec3A)>,
    pub found: Vec<Crossing>,
}

/// Of the edge that goes up from a point. The key of a sum of points is the sum of their keys.
pub const fn key([x, y, z]: [usize; 3], axis: usize) -> usize {
    3 * (x + 9 * (y + 9 * z)) + axis
}

impl Crossings {
    pub fn new() -> Self {
        Self { places: Box::new([0; _]), edges: Vec::new(), found: Vec::new() }
    }

    #[inline]
    pub fn on(&self, key: usize) -> &Crossing {
        &self.found[usize::from(self.places[key])]
    }

    pub fn find(&mut self, field: &mut Field, Sheet { inside, .. }: &Sheet) {
        self.edges.clear();
        for z in 0..9 {
            for y in 0..9 {
                let row = inside[z][y];
                let changes =
                    [(row ^ row >> 1) & 0xff, row ^ inside[z][(y + 1).min(8)], row ^ inside[(z + 1).min(8)][y]];
                for (axis, step) in Vec3A::AXES.into_iter().enumerate() {
                    for x in lanes_of(changes[axis].into()) {
                        self.places[key([x, y, z], axis)] = self.edges.len() as u16;
                        let low = Vec3A::new(x as i32 as f32, y as i32 as f32, z as i32 as f32);
                        self.edges.push(if row >> x & 1 == 1 { (low, step) } else { (low + step, -step) });
                    }
                }
            }
        }
        self.found.clear();
        for edges in self.edges.chunks(LANES) {
            let (starts, steps) =
                (Points::new(edges.iter().map(|edge| edge.0)), Points::new(edges.iter().map(|edge| edge.1)));
            let (points, distances) = roots(field, &starts, &steps);
            let gradients = field.gradients(&points, &distances);
            let slopes = numbers(|lane| (0..3).map(|axis| gradients.0[axis][lane].powi(2)).sum::<f32>().sqrt());
            self.found.extend(edges.iter().enumerate().map(|(lane, &(_, step))| {
                let (point, slope) = (points.at(lane), slopes[lane]);
                let (normal, height) = (gradients.at(lane) / slope, distances[lane] / slope);
                match slope.is_normal() && height.abs() < 0.1 {
                    true => Crossing { point: point - normal * height, normal, slope },
                    // The field jumps across zero, or is not a number, so its gradient says nothing.
                    false => Crossing { point, normal: step, slope: f32::INFINITY },
                }
            }));
        }
    }
}

/// The point on each edge where the sign changes, and the distance there. This is false position, in which the end that
/// stays put pulls less the less the other has gained, and with plain halving when that is slow.
fn roots(field: &mut Field, starts: &Points, steps: &Points) -> (Points, Numbers) {
    let along = |t: &Numbers| Points::from_fn(|axis, lane| starts.0[axis][lane] + steps.0[axis][lane] * t[lane]);
    let (mut low, mut high) = ([0.0; LANES], [1.0; LANES]);
    let (mut at_low, mut at_high) = (field.distances(starts), field.distances(&along(&high)));
    let (mut t, mut is_found, mut distances) = ([0.0; LANES], [0u32; LANES], [0.0; LANES]);
    let (mut pull_low, mut pull_high, noise) = (at_low, at_high, 2.0 * field.grid.precision);
    for tries in 0..MAX_TRIES {
        let halves = tries >= 6 && tries % 2 == 0;
        t = numbers(|lane| {
            let share = pull_low[lane] / (pull_low[lane] - pull_high[lane]);
            // Not so for a NaN.
            let is_usable = !halves & (share > -0.01) & (share < 1.01);
            let (last, next) = (t[lane], low[lane] + (high[lane] - low[lane]) * if is_usable { share } else { 0.5 });
            if is_found[lane] != 0 { last } else { next }
        });
        distances = field.distances(&along(&t));
        for lane in 0..LANES {
            let (distance, width) = (distances[lane], high[lane] - low[lane]);
            let rise = (at_high[lane] - at_low[lane]).min(2.0 * width);
            is_found[lane] |= u32::from(((distance.abs() - noise) * width <= TOLERANCE * rise) | (width < TOLERANCE));
            let (lower, upper) =
                ((low[lane], at_low[lane], pull_low[lane]), (high[lane], at_high[lane], pull_high[lane]));
            let (moved, kept) = if distance < 0.0 { (lower, upper) } else { (upper, lower) };
            let gain = 1.0 - distance / moved.1;
            let (new, kept) =
                ((t[lane], distance, distance), (kept.0, kept.1, kept.2 * if gain > 0.0 { gain } else { 0.5 }));
            ((low[lane], at_low[lane], pull_low[lane]), (high[lane], at_high[lane], pull_high[lane])) =
                if distance < 0.0 { (new, kept) } else { (kept, new) };
        }
        if is_found.iter().fold(1, |all, found| all & found) == 1 {
            break;
        }
    }
    (along(&t), distances)
}
