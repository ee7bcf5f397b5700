//! Putting things after what they depend on, without recursion.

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
