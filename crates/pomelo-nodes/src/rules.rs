//! What a kind states about its formula, so that rays, pruning and meshing stay safe with nothing to tune.

use glam::{EulerRot, Quat, Vec3, Vec4};

use crate::{Aabb, Input, Kind, Span};

/// The slope assumed where none can be proven. Rays take steps this many times shorter.
pub const UNPROVEN_SLOPE: f32 = 3.0;

/// What is known of one node's inputs and operands.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub kind: &'a Kind,
    pub spans: &'a [Span],
    /// For each of the kind's inputs, its place in `spans`.
    pub inputs: &'a [u32],
    pub table: &'a [Vec4],
    /// The bounds asked for must hold every point whose distance is at most this. Never negative.
    pub level: f32,
    /// The operands' bounds, in their own space. Slope rules get finite ones.
    pub operands: [Aabb; 2],
    /// Whether the node gives a 2D shape.
    pub is_flat: bool,
}

impl Known<'_> {
    /// # Panics
    /// If the kind has no such input.
    pub fn span(&self, input: &str) -> Span {
        let index = self.kind.input_index(input).expect("a rule names only its own kind's inputs");
        self.spans[self.inputs[index] as usize]
    }

    /// The largest absolute value that an input can have.
    pub fn largest(&self, input: &str) -> f32 {
        self.span(input).largest()
    }

    /// The least and the most that an [`Input::whole`] can be, once `whole_number` has rounded it into its range.
    pub fn whole(&self, input: &str) -> [f32; 2] {
        let (span, (least, most)) = (self.span(input), self.kind.input(input).expect("it has a span").range);
        [span.low.x, span.high.x].map(|end| (end + 0.5).floor().clamp(least, most))
    }

    /// The bounds of a primitive that reaches `half` from the origin, and whose distance is exact.
    pub fn around(&self, half: Vec3) -> Aabb {
        Aabb::centred(half + self.level)
    }

    /// Where `bounds` can be after the turn that a `Rotation` or `Turn` input asks for. A 2D shape turns only
    /// about Z.
    pub fn rotated(&self, bounds: Aabb, input: &str) -> Aabb {
        let axes = if self.is_flat { Vec3::Z } else { Vec3::ONE };
        bounds.turned(self.span(input).range().scaled(Aabb::new(axes, axes)))
    }
}

impl Aabb {
    /// Where the box can be after any turn about the axes that are 1 in `axes`.
    pub fn swept(self, axes: Vec3) -> Self {
        self.turned(Self::new(Vec3::ZERO, 360.0 * axes))
    }

    /// Where the box can be after a turn by any Euler angles in `degrees`.
    pub fn turned(self, degrees: Aabb) -> Self {
        if degrees.low == degrees.high || self.is_empty() {
            return self.rotated(euler(degrees.low));
        }
        (0..3).fold(self, |mut bounds, axis| {
            if degrees.low[axis] == degrees.high[axis] {
                return bounds.rotated(euler(Vec3::AXES[axis] * degrees.low[axis]));
            }
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            let radius = bounds.extent()[u].hypot(bounds.extent()[v]);
            (bounds.low[u], bounds.low[v], bounds.high[u], bounds.high[v]) = (-radius, -radius, radius, radius);
            bounds
        })
    }
}

/// The turn by `degrees` about the fixed X axis, then Y, then Z.
pub fn euler(degrees: Vec3) -> Quat {
    if degrees == Vec3::ZERO {
        return Quat::IDENTITY;
    }
    Quat::from_euler(EulerRot::ZYX, degrees.z.to_radians(), degrees.y.to_radians(), degrees.x.to_radians())
}

/// The span of one output of a value node, from the spans of its inputs.
pub type ValueRule = fn(&Known) -> Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Makes {
    Solid,
    Flat,
    /// 2D from 2D operands, and otherwise 3D.
    SameAsOperands,
}

/// The hard operator that an operator equals wherever its two sides differ by more than its reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// `min(a, b)`
    Union,
    /// `max(a, b)`, and never less.
    Intersection,
    /// `max(a, -b)`, and never less.
    Subtraction,
    /// `a`, and never less. Here the reach is how far outside `b` that holds.
    Marking,
}

#[derive(Clone, Copy, Debug)]
pub struct ShapeRules {
    pub makes: Makes,
    /// An operator with no join is never pruned, and states its own `level` and `bounds`.
    pub join: Option<Join>,
    /// Whether an empty first operand is skipped like any other. Otherwise it makes the result empty.
    pub skips_empty_first: bool,
    pub reach: fn(&Known) -> f32,
    /// The level of the operands that can give this shape a distance of `Known::level`.
    pub level: fn(&Known) -> f32,
    /// How far from 0, either way, an operand's distance can be where it shapes one of this shape that is within
    /// `Known::level` of 0. Left out, it is the same as `level`.
    pub influence: Option<fn(&Known) -> f32>,
    /// A primitive's bounds come before its `center` and `rotation`.
    pub bounds: fn(&Known) -> Aabb,
    /// A primitive's steepest slope, or the factor by which any other shape is steeper than its operands.
    pub slope: fn(&Known) -> f32,
    /// The most that a step in this node's space is lengthened in its operands' space.
    pub stretch: fn(&Known) -> f32,
    /// Outside its bounds at level 0, a primitive's distance is at least this times the distance to them, and a
    /// modifier keeps this share of its operand's rate. 0 promises nothing. Exports skip far shapes by it.
    /// It is 1 unless stated for a kind that makes a solid, and 0 for the rest.
    pub growth: fn(&Known) -> f32,
    /// The most copies of the operand that one point visits.
    pub copies: fn(&Known) -> f32,
    /// The range of `copy_index` in the operand.
    pub indices: ValueRule,
    /// The step along each axis after which endless copies recur, or 0.
    pub period: fn(&Known) -> Vec3,
    /// An input's sensitivity, where that depends on the others.
    pub sensitivity: fn(&Known, &Input) -> f32,
    /// For a primitive: whether it is a half-space. For a modifier: whether a half-space stays one.
    pub planar: bool,
    /// Whether its distance can come near 0 along a sheet with no solid in it. That need not be stated for an operator,
    /// or for a primitive with no thickness.
    pub has_sheets: fn(&Known) -> bool,
    /// What is sure to go wrong with these inputs, although the formula has a value for them.
    pub warning: Option<fn(&Known) -> Option<&'static str>>,
}

impl ShapeRules {
    pub(crate) fn new(makes: Makes) -> Self {
        Self {
            makes,
            join: None,
            skips_empty_first: false,
            reach: |_| 0.0,
            level: |known| known.level,
            influence: None,
            bounds: |known| known.operands[0],
            slope: |_| 1.0,
            stretch: |_| 1.0,
            growth: |_| 0.0,
            copies: |_| 1.0,
            indices: |_| Span::within(Aabb::ENDLESS),
            period: |_| Vec3::ZERO,
            sensitivity: |_, input| input.sensitivity,
            planar: false,
            has_sheets: |_| false,
            warning: None,
        }
    }
}
