//! Which input sets each side of a shape, found by nudging each and watching the shape's bounds.

use glam::{Vec3, vec3};
use pomelo_field::{Frame, Id, Program};
use pomelo_nodes::{Aabb, InputType};

use super::Part;

/// A place on a shape that follows one number.
#[derive(Clone)]
pub struct Size {
    pub input: String,
    pub component: Option<usize>,
    pub at: Vec3,
    /// How far the place moves for each unit of the number.
    pub pace: Vec3,
    /// The axis of the face that it is on, unless it only slides in from a corner.
    pub axis: Option<usize>,
    /// Whether the opposite face can be held still, by moving the centre along.
    pub is_one_sided: bool,
}

/// With each endless side brought in to the origin.
pub fn finite(bounds: Aabb) -> Aabb {
    let held = |end: Vec3, other: Vec3| {
        Vec3::select(end.is_finite_mask(), end, Vec3::select(other.is_finite_mask(), other, Vec3::ZERO))
    };
    Aabb::new(held(bounds.low, bounds.high), held(bounds.high, bounds.low))
}

/// Each face of a shape's box goes to the length that moves it and the fewest others.
pub fn sizes(program: &Program, frame: &Frame, shape: Id, part: &Part) -> Vec<Size> {
    let values: Vec<_> = part.values.iter().map(|value| value.0).collect();
    let bounds = program.own_bounds(frame, shape, &values);
    let (held, mut numbers) = (finite(bounds), Vec::new());
    let nudge = 0.01 * held.size().max_element().max(held.extent().max_element()).max(1e-6);
    for input in part.lengths().filter(|input| !part.is_point(input) && !bounds.is_empty()) {
        let components = if input.ty == InputType::Vector { vec![Some(0), Some(1), Some(2)] } else { vec![None] };
        for component in components.into_iter().filter(|axis| part.free(&input.name).test(axis.unwrap_or(0))) {
            let mut nudged = values.clone();
            nudged[part.kind.input_index(&input.name).unwrap_or(0)] +=
                component.map_or(Vec3::ONE, |axis| Vec3::AXES[axis]) * nudge;
            let grown = finite(program.own_bounds(frame, shape, &nudged));
            numbers.push((input, component, [(grown.low - held.low) / nudge, (grown.high - held.high) / nudge]));
        }
    }
    let moves = |paces: &[Vec3; 2], axis: usize| paces.iter().any(|pace| pace[axis].abs() > 0.05);
    let mut sizes = Vec::new();
    for axis in 0..if part.is_flat { 2 } else { 3 } {
        let candidates = numbers.iter().filter(|number| moves(&number.2, axis));
        let owner = candidates.min_by_key(|number| (0..3).filter(|&axis| moves(&number.2, axis)).count());
        let Some((input, component, paces)) = owner else { continue };
        let is_even = (paces[0] + paces[1]).length() < 0.05 && (0..3).filter(|&axis| moves(paces, axis)).count() == 1;
        let is_one_sided = is_even && part.free("center").all();
        for (end, pace) in [held.low, held.high].into_iter().zip(paces).filter(|(_, pace)| pace[axis].abs() > 0.05) {
            let mut at = held.center();
            at[axis] = end[axis];
            let (input, pace) = (input.name.clone(), Vec3::AXES[axis] * (pace[axis] * 100.0).round() / 100.0);
            sizes.push(Size { input, component: *component, at, pace, axis: Some(axis), is_one_sided });
        }
    }
    // The radius of a ring's tube has only the faces that are seen end on through the hole, so it gets the hole's rim too.
    for (input, _, paces) in numbers.iter().filter(|number| (0..3).all(|axis| moves(&number.2, axis))) {
        let own: Vec<_> = sizes.iter().filter(|size| size.input == input.name).collect();
        if let ([first, _], true) = (&own[..], part.kind.is_primitive()) {
            let axis = (first.axis.unwrap_or(0) + 2) % 3;
            let (mut at, pace) = (held.center(), -Vec3::AXES[axis] * paces[1][axis]);
            at[axis] = held.high[axis] - 2.0 * paces[1][axis] * part.value(&input.name).unwrap_or_default().x;
            sizes.push(Size { at, pace, axis: None, ..(*first).clone() });
        }
    }
    numbers.retain(|(input, component, _)| component.is_none() && sizes.iter().all(|size| size.input != input.name));
    let depth = f32::from(!part.is_flat);
    let corners = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(x, y)| vec3(x, y, depth));
    for ((input, ..), corner) in numbers.into_iter().zip(corners).filter(|_| part.kind.is_primitive()) {
        let at = held.center() + corner * (held.size() / 2.0 - part.value(&input.name).unwrap_or_default());
        sizes.push(Size {
            input: input.name.clone(),
            component: None,
            at,
            pace: -corner,
            axis: None,
            is_one_sided: false,
        });
    }
    sizes
}
