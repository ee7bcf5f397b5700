//! Chooses the groups of shapes that a bounding test may skip.
//!
//! A union or a subtraction leaves its first operand as it is wherever the second is farther by more than the blend.
//! In a chain of such operators, any run of them can be skipped where the fence around their second operands proves
//! that. The order of the chain stays, so the value does.

use pomelo_field::{Fence, Form, Frame, Id, Program};
use pomelo_nodes::{Aabb, Join};

use super::survey::Survey;

/// A scene of fewer primitives reads better without tests, and is fast enough.
const SMALLEST_SCENE: f32 = 24.0;

/// A test costs about as much as one primitive, and a loop over copies as much as this many.
const LOOP_COST: f32 = 4.0;
const CHEAPEST_SKIPPED: f32 = 4.0;

/// A test inside another must have at most this share of its box's surface.
const SHRINKAGE: f32 = 0.7;

const DEEPEST: usize = 8;

/// The operations after `before`, up to and including `last`.
#[derive(Clone, Copy)]
pub struct Guard {
    /// What `last` equals where they are skipped.
    pub before: Id,
    pub last: Id,
    pub join: Join,
    pub point: Id,
    pub fence: Fence,
    /// The widest blend.
    pub reach: f32,
    cost: f32,
}

impl Guard {
    fn then(self, next: Self) -> Self {
        let (fence, reach) = (self.fence.union(next.fence), self.reach.max(next.reach));
        Self { last: next.last, fence, reach, cost: self.cost + next.cost, ..self }
    }

    /// In proportion to how often a point is near.
    fn size(&self) -> f32 {
        surface(self.fence.bounds.grown(self.reach))
    }
}

fn surface(bounds: Aabb) -> f32 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// The guards in the order in which they open. Each chain that has any becomes one fold of `survey`.
pub fn plan(program: &Program, frame: &Frame, survey: &mut Survey) -> Vec<Guard> {
    let costs = running_costs(program);
    if costs.last().is_none_or(|&total| total < SMALLEST_SCENE) {
        return Vec::new();
    }
    let (fences, users) = (program.fences(frame), Users::of(program));
    let mut chains: Vec<Vec<Guard>> = Vec::new();
    let mut chain_of: Vec<Option<usize>> = vec![None; program.ops.len()];
    for (last, shape) in program.shapes().filter(|(id, _)| users.needed[id.index()]) {
        let Form::Combine { operands: [before, second], .. } = shape.form else { continue };
        let join = program.node(last).kind.rules().and_then(|rules| rules.join);
        let (Some(join @ (Join::Union | Join::Subtraction)), (Some(fence), Some(point))) =
            (join, fences[second.index()])
        else {
            continue;
        };
        let (reach, cost) = (frame.facts(last).reach, costs[last.index()] - costs[before.index()]);
        if shape.color.is_some() || second <= before || !reach.is_finite() || !users.is_private(before, last) {
            continue;
        }
        let continues = |&chain: &usize| {
            users.counts[before.index()] == 1
                && chains[chain][0].join == join
                && program[before].shape().is_some_and(|shape| shape.material == 0)
                && survey.steps_by_parts[before.index()] == survey.steps_by_parts[last.index()]
        };
        let chain = chain_of[before.index()].filter(continues).unwrap_or(chains.len());
        chains.resize_with(chains.len().max(chain + 1), Vec::new);
        chains[chain].push(Guard { before, last, join, point, fence, reach, cost });
        chain_of[last.index()] = Some(chain);
    }

    let mut guards = Vec::new();
    for chain in chains {
        let (end, count) = (chain[chain.len() - 1].last, guards.len());
        let whole = fences[end.index()].0.map_or(f32::INFINITY, |fence| surface(fence.bounds));
        divide(&chain, whole, &mut guards);
        for link in chain.iter().filter(|_| guards.len() > count) {
            survey.fold_end[link.last.index()] = survey.fold_end[end.index()];
        }
    }
    guards.sort_by_key(|guard| (guard.before, std::cmp::Reverse(guard.last)));
    let mut open: Vec<Id> = Vec::new();
    guards.retain(|guard| {
        open.retain(|&last| last > guard.before);
        let has_room = open.len() < DEEPEST;
        open.extend(has_room.then_some(guard.last));
        has_room
    });
    guards
}

/// For each operation, the cost of the shapes up to it.
fn running_costs(program: &Program) -> Vec<f32> {
    let add = |total: &mut f32, op: &pomelo_field::Op| {
        *total += match op.shape().map(|shape| &shape.form) {
            Some(Form::Primitive { .. }) => 1.0,
            Some(Form::Gather { .. }) => LOOP_COST,
            _ => 0.0,
        };
        Some(*total)
    };
    program.ops.iter().scan(0.0, add).collect()
}

/// Cuts a chain in two where that leaves the smallest boxes, again and again, and keeps the runs that are worth a test.
fn divide(chain: &[Guard], whole: f32, guards: &mut Vec<Guard>) {
    let mut runs = vec![(chain, whole)];
    while let Some((run, mut outer)) = runs.pop() {
        let grow =
            |so_far: &mut Option<Guard>, &link: &Guard| Some(*so_far.insert(so_far.map_or(link, |run| run.then(link))));
        let (heads, tails): (Vec<_>, Vec<_>) =
            (run.iter().scan(None, grow).collect(), run.iter().rev().scan(None, grow).collect());
        let all = heads[run.len() - 1];
        if all.cost < CHEAPEST_SKIPPED {
            continue;
        } else if all.size() <= SHRINKAGE * outer {
            outer = all.size();
            guards.push(all);
        }
        let work = |cut: usize| [heads[cut - 1], tails[run.len() - cut - 1]].map(|part| part.size() * part.cost);
        let cuts = (1 + run.len() / 16..run.len() - run.len() / 16).map(|cut| (cut, work(cut).iter().sum::<f32>()));
        if let Some((cut, _)) = cuts.min_by(|a, b| a.1.total_cmp(&b.1)) {
            runs.extend([(&run[..cut], outer), (&run[cut..], outer)]);
        }
    }
}

/// Who uses what is computed at each point.
struct Users {
    needed: Vec<bool>,
    counts: Vec<u32>,
    /// For each operation, the latest earlier one that is still used after it.
    latest_alive: Vec<Id>,
}

impl Users {
    fn of(program: &Program) -> Self {
        let needed = program.needed(true);
        let (mut counts, mut last_use) = (vec![0; needed.len()], vec![Id::NOTHING; needed.len()]);
        for id in program.ids().filter(|id| needed[id.index()]) {
            let mut sources = Vec::new();
            program[id].each_source(true, |source| sources.push(source));
            sources.sort();
            sources.dedup();
            for source in sources.into_iter().filter(|&source| program.varies(source)) {
                (counts[source.index()], last_use[source.index()]) = (counts[source.index()] + 1, id);
            }
        }
        let mut alive: Vec<Id> = Vec::new();
        let latest = |id: Id| {
            while alive.pop_if(|earlier| last_use[earlier.index()] <= id).is_some() {}
            let latest = alive.last().copied().unwrap_or(Id::NOTHING);
            alive.push(id);
            latest
        };
        Self { latest_alive: program.ids().map(latest).collect(), needed, counts }
    }

    /// Whether all that lies between the two serves only `last`.
    fn is_private(&self, before: Id, last: Id) -> bool {
        self.latest_alive[last.index()] <= before
    }
}
