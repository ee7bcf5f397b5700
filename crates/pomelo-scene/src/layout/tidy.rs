//! Laying out a whole graph, in time proportional to its size.
//!
//! Each node belongs to one of its users, which makes the graph a forest. From each root, the way through the largest
//! branches is a *spine*, drawn as a straight line, with the other branches above and below it in operand order.
//! A long spine wraps like text, and a tall stack of branches breaks into columns, so the result stays near the shape
//! of a screen.

use glam::{Vec2, vec2};

use super::GAP;
use crate::Analysis;

/// Nothing narrower or lower than this is wrapped.
const ROOMY: Vec2 = vec2(2400.0, 1200.0);
const ASPECT: f32 = 2.0;
/// Wrapping makes a wire run backwards, which a spine of up to this many nodes is spared.
const LONGEST_UNWRAPPED: usize = 24;
/// On a spine with more forks than this, branches stand side by side instead of around one another.
const MOST_NESTED_FORKS: usize = 10;

/// A node, or a laid-out spine with all its branches.
#[derive(Clone, Copy)]
enum Part {
    Node(usize),
    Branch(usize),
}

/// Parts with their offsets, and the size of them all.
#[derive(Clone, Default)]
struct Block {
    parts: Vec<(Part, Vec2)>,
    size: Vec2,
}

impl Block {
    fn of(part: Part, size: Vec2) -> Self {
        Self { parts: vec![(part, Vec2::ZERO)], size }
    }

    /// Joins blocks, each at its offset, which may be negative.
    fn join(blocks: Vec<(Block, Vec2)>) -> Self {
        let low = blocks.iter().map(|(_, at)| *at).reduce(Vec2::min).unwrap_or_default();
        let high = blocks.iter().map(|(block, at)| *at + block.size).reduce(Vec2::max).unwrap_or_default();
        let moved =
            |(block, at): (Block, Vec2)| block.parts.into_iter().map(move |(part, offset)| (part, offset + at - low));
        Self { parts: blocks.into_iter().flat_map(moved).collect(), size: high - low }
    }

    fn area(&self) -> f32 {
        (self.size + GAP).element_product()
    }

    /// One under another, flush right, in as many columns as keep the shape reasonable.
    fn stack(blocks: Vec<Block>) -> Self {
        let height = (blocks.iter().map(Self::area).sum::<f32>() / ASPECT).sqrt().max(ROOMY.y);
        let (mut columns, mut column, mut at) = (Vec::new(), Vec::new(), Vec2::ZERO);
        let mut blocks = blocks.into_iter().peekable();
        while let Some(block) = blocks.next() {
            let size = block.size;
            column.push((block, vec2(-size.x, at.y)));
            at.y += size.y + GAP.y;
            if blocks.peek().is_none_or(|next| at.y + next.size.y / 2.0 > height) {
                let column = Self::join(std::mem::take(&mut column));
                let left = at.x;
                at = vec2(left + column.size.x + GAP.x, 0.0);
                columns.push((column, vec2(left, 0.0)));
            }
        }
        Self::join(columns)
    }
}

/// One node of a spine, with the branches that go above and below the spine on their way to it.
struct Vertebra {
    node: Block,
    sides: [Block; 2],
}

fn spine(vertebrae: Vec<Vertebra>) -> Block {
    let has_branches = |vertebra: &&Vertebra| vertebra.sides.iter().any(|side| !side.parts.is_empty());
    let nests = vertebrae.iter().filter(has_branches).count() <= MOST_NESTED_FORKS;
    let area: f32 = vertebrae.iter().flat_map(|each| each.sides.iter().chain([&each.node])).map(Block::area).sum();
    let width = if vertebrae.len() <= LONGEST_UNWRAPPED { f32::INFINITY } else { (area * ASPECT).sqrt().max(ROOMY.x) };
    let (mut rows, mut top) = (Vec::new(), 0.0);
    let mut vertebrae = vertebrae.into_iter().peekable();
    while vertebrae.peek().is_some() {
        let mut row: Vec<(Block, Vec2)> = Vec::new();
        let (mut left, mut branches_end) = (0.0_f32, [f32::NEG_INFINITY; 2]);
        while let Some(Vertebra { node, sides }) = vertebrae.next_if(|_| left < width) {
            if !nests {
                left = (0..2).fold(left, |left, side| left.max(branches_end[side] + sides[side].size.x + GAP.x));
            }
            for (side, block) in sides.into_iter().enumerate().filter(|(_, block)| !block.parts.is_empty()) {
                let x = left - GAP.x - block.size.x;
                // Right edges only grow along a row, so those in the way are the last.
                let in_the_way = row.iter().rev().take_while(|(other, at)| at.x + other.size.x > x);
                let y = match side {
                    0 => in_the_way.fold(GAP.y, |y, (_, at)| y.min(at.y)) - GAP.y - block.size.y,
                    _ => in_the_way.fold(0.0_f32, |y, (other, at)| y.max(at.y + other.size.y + GAP.y)),
                };
                row.push((block, vec2(x, y)));
                branches_end[side] = left;
            }
            let at = vec2(left, 0.0);
            left += node.size.x + GAP.x;
            row.push((node, at));
        }
        let row = Block::join(row);
        let at = vec2(0.0, top);
        top += row.size.y + 4.0 * GAP.y;
        rows.push((row, at));
    }
    Block::join(rows)
}

/// The top left corner of each node that `is_included`, starting from the origin. The others get zero.
pub fn tidy(analysis: &Analysis, sizes: &[Vec2], is_included: impl Fn(usize) -> bool) -> Vec<Vec2> {
    let count = analysis.nodes.len();
    let order: Vec<_> = analysis.order.iter().copied().filter(|&index| is_included(index)).collect();
    let sources =
        |index: usize| analysis.nodes[index].links.iter().map(|link| link.from).filter(|&from| is_included(from));

    // A shared node goes to the user that is farthest from a root, so that it tends to stand left of them all.
    let (mut owners, mut depths) = (vec![None; count], vec![0; count]);
    for &user in order.iter().rev() {
        for source in sources(user) {
            if depths[source] <= depths[user] {
                (owners[source], depths[source]) = (Some(user), depths[user] + 1);
            }
        }
    }
    let (mut children, mut weights, mut is_owned) = (vec![Vec::new(); count], vec![1; count], vec![false; count]);
    let mut heaviest = vec![None; count];
    for &user in &order {
        let own = sources(user)
            .filter(|&source| owners[source] == Some(user) && !std::mem::replace(&mut is_owned[source], true));
        children[user] = own.collect();
        weights[user] += children[user].iter().map(|&child| weights[child]).sum::<usize>();
        // Among many equals, none stands out as the spine.
        let outweighs = |&child: &usize| children[user].len() <= 6 || weights[child] * 3 > weights[user];
        heaviest[user] = children[user].iter().rev().copied().max_by_key(|&child| weights[child]).filter(outweighs);
    }

    let mut blocks = vec![Block::default(); count];
    let heads = order.iter().copied().filter(|&index| owners[index].is_none_or(|owner| heaviest[owner] != Some(index)));
    let stack = |blocks: &[Block], heads: &[usize]| {
        Block::stack(heads.iter().map(|&head| Block::of(Part::Branch(head), blocks[head].size)).collect())
    };
    for head in heads {
        let mut vertebrae: Vec<_> = std::iter::successors(Some(head), |&index| heaviest[index])
            .map(|index| {
                let split = children[index].iter().position(|&child| Some(child) == heaviest[index]);
                let (above, below) = split
                    .map_or((&[][..], &children[index][..]), |at| (&children[index][..at], &children[index][at + 1..]));
                Vertebra {
                    node: Block::of(Part::Node(index), sizes[index]),
                    sides: [above, below].map(|side| stack(&blocks, side)),
                }
            })
            .collect();
        vertebrae.reverse();
        blocks[head] = spine(vertebrae);
    }

    let mut roots: Vec<_> = order.into_iter().filter(|&index| owners[index].is_none()).collect();
    roots.sort_by_key(|&root| std::cmp::Reverse(weights[root]));
    let (mut places, mut pending) = (vec![Vec2::ZERO; count], stack(&blocks, &roots).parts);
    while let Some((part, at)) = pending.pop() {
        match part {
            Part::Node(index) => places[index] = at.round(),
            Part::Branch(head) => pending.extend(blocks[head].parts.iter().map(|&(part, offset)| (part, at + offset))),
        }
    }
    places
}
