//! Where each shape lies: a box around all points within its level, from its operands' boxes.

use glam::Vec3;
use pomelo_nodes::{Aabb, Join};

use super::balls::Ball;
use super::{Analysis, Beyond, Extent};
use crate::{Choice, Form, Id, Shape};

/// A shape whose size depends on position is looked for this far from the origin.
const SEARCHED: f32 = 1e7;

/// Formulas hold a size or scale of 0 just above it, so what is smaller than this is a point.
const POINT_SIZE: f32 = 1e-8;

const UNIT: Aabb = Aabb { low: Vec3::splat(-0.5), high: Vec3::splat(0.5) };

fn usable(bounds: Aabb) -> Aabb {
    if bounds.is_empty() || bounds.is_endless() || bounds.size().max_element() < POINT_SIZE { UNIT } else { bounds }
}

impl Analysis<'_> {
    pub fn framing(mut self) -> Aabb {
        self.find_bounds_twice(false);
        let bounds = self.program.root.map_or(Aabb::EMPTY, |root| self.facts[root.index()].bounds);
        usable(if bounds.is_endless() { self.detail(&mut Vec::new()) } else { bounds })
    }

    pub(super) fn extent(&mut self) -> Extent {
        self.find_bounds_twice(true);
        let bounds = self.program.root.map_or(Aabb::EMPTY, |root| self.facts[root.index()].bounds);
        if !bounds.is_endless() {
            return Extent::new(bounds, usable(bounds), Beyond::Nothing);
        }
        let mut sealed = Vec::new();
        let detail = usable(self.detail(&mut sealed));
        Extent::new(bounds, detail, self.find_outside(sealed))
    }

    pub(super) fn is_endless(&self, id: Id) -> bool {
        self.facts[id.index()].bounds.is_endless()
    }

    /// Some levels depend on the bounds: which side of a blend is endless, and how deep a morph's other shape is.
    fn find_bounds_twice(&mut self, with_blends: bool) {
        self.find_levels(with_blends);
        self.find_bounds(false);
        let has_gaps = with_blends && self.program.shapes().any(|(id, _)| self.program.has_gap(id));
        if has_gaps || self.program.shapes().any(|(id, _)| self.is_endless(id)) {
            self.find_levels(with_blends);
            self.find_bounds(true);
        }
    }

    fn find_bounds(&mut self, searches: bool) {
        let has_balls = self.nests_transforms();
        let mut balls = vec![Ball::around(Aabb::EMPTY); if has_balls { self.program.ops.len() } else { 0 }];
        for (id, shape) in self.program.shapes() {
            let Some(level) = self.levels[id.index()] else { continue };
            let operands = self.operand_bounds(shape);
            let mut bounds = self.bounds_of(id, shape, level, operands);
            if self.varying_inputs(id).next().is_some() {
                bounds = self.narrowed(id, shape, level, bounds);
            }
            if searches && bounds.is_endless() {
                bounds = self.searched(id, shape, level).map_or(bounds, |found| found.intersection(bounds));
            }
            if has_balls {
                balls[id.index()] = self.ball(id, shape, level, &balls).unwrap_or_else(|| Ball::around(bounds));
                bounds = balls[id.index()].confine(bounds);
            }
            (self.facts[id.index()].bounds, self.facts[id.index()].level) = (bounds, level);
        }
    }

    /// Whether they lie deep enough anywhere for a ball to hold bounds in.
    fn nests_transforms(&self) -> bool {
        let mut depths = vec![0; self.program.ops.len()];
        self.program.shapes().any(|(id, shape)| {
            let below = shape.operands().iter().map(|operand| depths[operand.index()]).max().unwrap_or(0);
            depths[id.index()] = below + u32::from(matches!(shape.form, Form::Modify { .. }) && self.rules(id).planar);
            depths[id.index()] >= Ball::DEEP
        })
    }

    /// A shape's ball, where it follows from its operands'.
    fn ball(&self, id: Id, shape: &Shape, level: f32, balls: &[Ball]) -> Option<Ball> {
        let first = balls[shape.operands().first()?.index()];
        match shape.form {
            Form::Adjust { .. } => Some(first),
            Form::Combine { operands: [_, second], .. } => match self.rules(id).join? {
                Join::Union => Some(first.union(balls[second.index()])),
                _ => Some(first),
            },
            Form::Modify { .. } if self.rules(id).planar && !shape.is_flat => {
                Some(first.carried(|bounds| self.bounds_of(id, shape, level, [bounds, Aabb::EMPTY])))
            }
            _ => None,
        }
    }

    pub(super) fn bounds_of(&self, id: Id, shape: &Shape, level: f32, operands: [Aabb; 2]) -> Aabb {
        if let Form::Adjust { .. } = shape.form {
            return operands[0];
        }
        let (rules, known) = (self.rules(id), self.known(id, level, operands));
        let mut bounds = match (rules.join, &shape.form) {
            (Some(Join::Union), _) => operands[0].union(operands[1]),
            (Some(Join::Intersection), _) => operands[0].intersection(operands[1]),
            (Some(Join::Subtraction | Join::Marking), _) => operands[0],
            (None, Form::Primitive { center, rotation, .. }) => {
                let mut bounds = (rules.bounds)(&known);
                if rotation.is_some() {
                    bounds = known.rotated(bounds, "rotation");
                }
                center.map_or(bounds, |center| bounds.moved(self.spans[center.index()].range()))
            }
            (None, _) if operands.iter().all(|operand| operand.is_empty()) => Aabb::EMPTY,
            (None, _) => (rules.bounds)(&known),
        };
        bounds.low = Vec3::select(bounds.low.is_nan_mask(), Vec3::NEG_INFINITY, bounds.low);
        bounds.high = Vec3::select(bounds.high.is_nan_mask(), Vec3::INFINITY, bounds.high);
        if shape.is_flat && !bounds.is_empty() {
            (bounds.low.z, bounds.high.z) = (0.0, 0.0);
        }
        bounds
    }

    /// The shape lies where its bounds say, so that is where its inputs need be known, which may shrink the bounds.
    fn narrowed(&mut self, id: Id, shape: &Shape, level: f32, bounds: Aabb) -> Aabb {
        let operands = self.operand_bounds(shape);
        let mut region = bounds.intersection(Aabb::centred(Vec3::splat(SEARCHED)));
        self.with_region(id, |analysis, confine| {
            for _ in 0..64 {
                if region.is_empty() {
                    break;
                }
                confine(analysis, region);
                let before = region.size();
                region = region.intersection(analysis.bounds_of(id, shape, level, operands));
                if region.size().cmpge(before * 0.99).all() {
                    break;
                }
            }
        });
        let stayed_far = |end: Vec3| end.abs().cmpgt(Vec3::splat(SEARCHED / 100.0));
        Aabb::new(
            Vec3::select(stayed_far(region.low), bounds.low, region.low),
            Vec3::select(stayed_far(region.high), bounds.high, region.high),
        )
    }

    /// A box around the parts of the output that are not endless. `sealed` gets the shapes that carry such parts to
    /// infinity, of which the box holds one sample.
    fn detail(&self, sealed: &mut Vec<Id>) -> Aabb {
        let mut details = vec![Aabb::EMPTY; self.program.ops.len()];
        for (id, shape) in self.program.shapes() {
            let Some(level) = self.levels[id.index()] else { continue };
            let inner = [0, 1].map(|side| shape.operands().get(side).map_or(Aabb::EMPTY, |id| details[id.index()]));
            details[id.index()] = match &shape.form {
                _ if !self.is_endless(id) => self.facts[id.index()].bounds,
                Form::Primitive { .. } => Aabb::EMPTY,
                Form::Combine { .. } if self.rules(id).join.is_some() => inner[0].union(inner[1]),
                form => {
                    let carried = self.bounds_of(id, shape, level, inner);
                    if carried.is_endless() || matches!(form, Form::Combine { .. }) {
                        sealed.push(id);
                    }
                    let sample = inner[0].union(inner[1]);
                    let sample = sample.grown(sample.size().max_element());
                    let finite_or = |end: Vec3, other: Vec3| Vec3::select(end.is_finite_mask(), end, other);
                    Aabb::new(finite_or(carried.low, sample.low), finite_or(carried.high, sample.high))
                }
            };
        }
        self.program.root.map_or(Aabb::EMPTY, |root| details[root.index()])
    }

    /// Marks the bounded operands as having no effect outside the detail, and tells what is left there.
    fn find_outside(&mut self, sealed: Vec<Id>) -> Beyond {
        let program = self.program;
        let mut is_sealed = vec![false; program.ops.len()];
        sealed.iter().for_each(|id| is_sealed[id.index()] = true);
        let mut is_outside = vec![false; program.ops.len()];
        program.root.inspect(|root| is_outside[root.index()] = true);
        let mut beyond = Beyond::Planes;
        for (id, shape) in program.shapes().rev() {
            if !is_outside[id.index()] {
                continue;
            }
            for &operand in shape.operands() {
                is_outside[operand.index()] |= is_sealed[id.index()] || self.is_endless(operand);
                is_sealed[operand.index()] |= is_sealed[id.index()];
            }
            if is_sealed[id.index()] {
                beyond = Beyond::Anything;
                continue;
            }
            let keeps_planes = match shape.form {
                Form::Combine { operands, .. } => {
                    let outside = match operands.map(|operand| self.is_endless(operand)) {
                        [true, false] => Choice::First,
                        [false, true] => Choice::Second,
                        _ => Choice::Both,
                    };
                    self.facts[id.index()].outside = outside;
                    outside != Choice::Both || self.rules(id).join == Some(Join::Union)
                }
                Form::Adjust { .. } => true,
                _ => self.rules(id).planar,
            };
            if !keeps_planes || self.varying_inputs(id).next().is_some() {
                beyond = Beyond::Anything;
            }
        }
        beyond
    }
}
