//! Where nodes stand on the canvas. Wires run from left to right.

mod tidy;

use glam::{Vec2, vec2};

use crate::Analysis;
pub use tidy::tidy;

/// The space between neighbours.
pub const GAP: Vec2 = vec2(56.0, 20.0);

/// A few unplaced nodes are fitted in among the placed ones. More than this are laid out as a whole.
const MOST_FITTED: usize = 64;

fn overlap((a, a_size): (Vec2, Vec2), (b, b_size): (Vec2, Vec2)) -> bool {
    a.cmplt(b + b_size).all() && b.cmplt(a + a_size).all()
}

/// The top left corner of each node: its own `at`, or else an automatic place. `sizes` has one for each node.
pub fn positions(analysis: &Analysis, sizes: &[Vec2]) -> Vec<Vec2> {
    let mut places: Vec<_> = analysis.nodes.iter().map(|resolved| resolved.node.at).collect();
    let unplaced = places.iter().filter(|place| place.is_none()).count();
    if unplaced > MOST_FITTED || unplaced > 2 * (places.len() - unplaced) {
        return lay_out_the_rest(analysis, &places, sizes);
    }
    // Nodes next to a placed one go first, so that a chain of new nodes follows its first.
    let pending: Vec<_> = analysis.order.iter().copied().filter(|&index| places[index].is_none()).collect();
    for (index, must) in
        pending.iter().map(|&index| (index, false)).chain(pending.iter().rev().map(|&index| (index, true)))
    {
        if places[index].is_none() {
            let wanted =
                beside_neighbours(analysis, index, &places, sizes).or_else(|| must.then(|| under_all(&places, sizes)));
            places[index] = wanted.map(|wanted| {
                let taken = places.iter().zip(sizes).filter_map(|(place, size)| Some(((*place)?, *size)));
                free_place(wanted, sizes[index], taken)
            });
        }
    }
    places.into_iter().flatten().collect()
}

/// The first place at or below `wanted` where a node touches none of the `taken` places and sizes.
pub fn free_place(mut wanted: Vec2, size: Vec2, taken: impl Iterator<Item = (Vec2, Vec2)>) -> Vec2 {
    let mut column: Vec<_> =
        taken.filter(|(at, other)| at.x < wanted.x + size.x && wanted.x < at.x + other.x).collect();
    column.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    for (at, other) in column {
        if overlap((wanted, size), (at, other)) {
            wanted.y = at.y + other.y + GAP.y;
        }
    }
    wanted
}

/// A node that was moved a little from the automatic layout leaves the others where they were.
fn lay_out_the_rest(analysis: &Analysis, places: &[Option<Vec2>], sizes: &[Vec2]) -> Vec<Vec2> {
    let automatic = tidy(analysis, sizes, |_| true);
    let is_mostly_placed = places.iter().flatten().count() > MOST_FITTED;
    let offset = if is_mostly_placed { under_all(places, sizes) } else { Vec2::ZERO };
    places.iter().zip(automatic).map(|(place, automatic)| place.unwrap_or(automatic + offset)).collect()
}

fn under_all(places: &[Option<Vec2>], sizes: &[Vec2]) -> Vec2 {
    let corners =
        places.iter().zip(sizes).filter_map(|(place, size)| Some((*place)? + vec2(0.0, size.y + 2.0 * GAP.y)));
    corners.reduce(|a, b| vec2(a.x.min(b.x), a.y.max(b.y))).unwrap_or_default()
}

fn beside_neighbours(analysis: &Analysis, index: usize, places: &[Option<Vec2>], sizes: &[Vec2]) -> Option<Vec2> {
    let sources = analysis.nodes[index].links.iter();
    let after = sources.filter_map(|link| Some(places[link.from]? + vec2(sizes[link.from].x + GAP.x, 0.0)));
    after.max_by(|a, b| a.x.total_cmp(&b.x)).or_else(|| {
        let users =
            analysis.nodes.iter().zip(places).filter(|(user, _)| user.links.iter().any(|link| link.from == index));
        let first = users.filter_map(|(_, place)| *place).min_by(|a, b| a.x.total_cmp(&b.x));
        first.map(|user| user - vec2(sizes[index].x + GAP.x, 0.0))
    })
}
