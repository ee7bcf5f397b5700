//! Putting things after what they depend on, without recursion.

use crate::limits::MAX_GROUP_DEPTH;
use crate::problem::Problems;
use crate::{Name, Problem, Scene};

/// The indices below `count`, each after its `needs`, and the loops that made this impossible. No index is in two loops.
pub(crate) fn dependencies_first<I: Iterator<Item = usize>>(
    count: usize,
    needs: impl Fn(usize) -> I,
) -> (Vec<usize>, Vec<Vec<usize>>) {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        /// On the path, at this depth.
        Open(usize),
        Done,
    }
    let (mut order, mut loops) = (Vec::with_capacity(count), Vec::new());
    let mut visits = vec![Visit::New; count];
    let mut path: Vec<(usize, I)> = Vec::new();
    for root in 0..count {
        let mut next = Some(root);
        // The path above this depth is in no loop yet.
        let mut clean_from = 0;
        loop {
            match next.map(|index| (index, visits[index])) {
                Some((index, Visit::New)) => {
                    visits[index] = Visit::Open(path.len());
                    path.push((index, needs(index)));
                }
                Some((_, Visit::Open(depth))) if depth >= clean_from => {
                    loops.push(path[depth..].iter().map(|(index, _)| *index).collect());
                    clean_from = path.len();
                }
                _ => {}
            }
            let Some((index, rest)) = path.last_mut() else { break };
            next = rest.next();
            if next.is_none() {
                visits[*index] = Visit::Done;
                order.push(*index);
                path.pop();
                clean_from = clean_from.min(path.len());
            }
        }
    }
    (order, loops)
}

/// `"a" → "b" → "a"`, shortened if it is long.
pub(crate) fn ring<'a>(names: impl ExactSizeIterator<Item = &'a Name>) -> String {
    const SHOWN: usize = 8;
    let hidden = names.len().saturating_sub(SHOWN);
    let mut steps: Vec<_> = names.take(SHOWN).map(|name| format!("{name:?}")).collect();
    steps.extend((hidden > 0).then(|| format!("{hidden} more")));
    steps.push(steps[0].clone());
    steps.join(" → ")
}

impl Scene {
    /// Each group after those that it uses.
    pub(crate) fn groups_in_order(&self, problems: &mut Problems) -> Vec<&Name> {
        let names: Vec<_> = self.groups.keys().collect();
        let used = |index: usize| {
            let nodes = self.groups[names[index]].nodes.values();
            nodes.filter_map(|node| names.binary_search(&node.group.as_ref()?).ok())
        };
        let (order, loops) = dependencies_first(names.len(), used);
        for members in loops {
            let message =
                || format!("a group cannot contain itself: {}", ring(members.iter().map(|&index| names[index])));
            problems.add(|| Problem::new(message()).in_group(Some(names[members[0]])));
        }
        let mut depths = vec![0; names.len()];
        for &index in &order {
            depths[index] = 1 + used(index).map(|inner| depths[inner]).max().unwrap_or(0);
            if depths[index] == MAX_GROUP_DEPTH + 1 {
                let message = format!("groups may lie at most {MAX_GROUP_DEPTH} deep in one another");
                problems.add(|| Problem::new(message).in_group(Some(names[index])));
            }
        }
        order.into_iter().map(|index| names[index]).collect()
    }
}
