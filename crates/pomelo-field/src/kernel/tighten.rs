//! Makes linked code quicker: drops what is unused, fuses pairs of instructions, and has temporaries share rows so
//! that they stay in the cache.

use super::{Instruction, Operation, Row};

/// Marks a value that has no row yet.
pub const TEMPORARY: Row = 1 << 30;

fn temporary(row: Row) -> Option<usize> {
    (row & TEMPORARY != 0).then_some((row ^ TEMPORARY) as usize)
}

/// Gives temporaries rows from `first_free` on, and tells how many rows there are then.
pub fn tighten(code: &mut Vec<Instruction>, is_variable: &[bool], first_free: Row) -> Row {
    drop_unused(code, is_variable.len());
    fuse(code, is_variable);
    drop_unused(code, is_variable.len());
    share_rows(code, is_variable.len(), first_free)
}

fn reads(instruction: &Instruction) -> impl Iterator<Item = usize> + use<> {
    let args = instruction.args;
    (0..3).filter(move |&place| !args[..place].contains(&args[place])).filter_map(move |place| temporary(args[place]))
}

/// How many instructions read each temporary.
fn readers(code: &[Instruction], temporaries: usize) -> Vec<u32> {
    let mut readers = vec![0; temporaries];
    code.iter().flat_map(reads).for_each(|read| readers[read] += 1);
    readers
}

fn drop_unused(code: &mut Vec<Instruction>, temporaries: usize) {
    let mut readers = readers(code, temporaries);
    let is_unused = |it: &Instruction, readers: &[u32]| temporary(it.out).is_some_and(|out| readers[out] == 0);
    for instruction in code.iter().rev() {
        if is_unused(instruction, &readers) {
            reads(instruction).for_each(|read| readers[read] -= 1);
        }
    }
    let mut places = vec![0];
    code.retain(|instruction| {
        let stays = !is_unused(instruction, &readers);
        places.push(places[places.len() - 1] + Row::from(stays));
        stays
    });
    code.iter_mut().filter(|it| it.is_jump()).for_each(|jump| jump.out = places[jump.out as usize]);
}

/// The operation that does both. The second takes its arguments in either order.
fn fused(first: Operation, second: Operation) -> Option<Operation> {
    use Operation::*;
    Some(match (first, second) {
        (Multiply, Add) => MultiplyAdd,
        (Multiply, Multiply) => MultiplyMultiply,
        (Subtract, Add) => SubtractAdd,
        (Subtract, And) => SubtractAnd,
        (Subtract, Max) => SubtractMax,
        (Max, Max) => MaxMax,
        (Min, Add) => MinAdd,
        _ => return None,
    })
}

fn fuse(code: &mut [Instruction], is_variable: &[bool]) {
    let readers = readers(code, is_variable.len());
    // For each temporary, the instruction that makes it, if that can as well be done by its only reader.
    let mut makers: Vec<Option<Instruction>> = vec![None; is_variable.len()];
    for instruction in code {
        let Instruction { operation, out, args: [a, b, _] } = *instruction;
        let combined = [(a, b), (b, a)].into_iter().find_map(|(made, other)| {
            let first = makers[temporary(made)?]?;
            match operation {
                Operation::Copy if made == a => Some(Instruction { out, ..first }),
                _ if made == other => None,
                _ => Some(Instruction {
                    operation: fused(first.operation, operation)?,
                    out,
                    args: [first.args[0], first.args[1], other],
                }),
            }
        });
        *instruction = combined.unwrap_or(*instruction);
        if let Some(out) = temporary(out).filter(|&out| readers[out] == 1 && !is_variable[out]) {
            makers[out] = Some(*instruction).filter(|it| reads(it).all(|read| !is_variable[read]));
        }
    }
}

fn share_rows(code: &mut [Instruction], temporaries: usize, first_free: Row) -> Row {
    let (mut first, mut last) = (vec![usize::MAX; temporaries], vec![0; temporaries]);
    let mut loop_ends = vec![None; code.len()];
    for (index, repeat) in code.iter().enumerate().filter(|(_, it)| matches!(it.operation, Operation::Repeat)) {
        loop_ends[repeat.out as usize] = Some(index);
    }
    let mut loops = Vec::new();
    for (index, instruction) in code.iter().enumerate() {
        loops.retain(|&(_, end)| index <= end);
        loops.extend(loop_ends[index].map(|end| (index, end)));
        for used in reads(instruction).chain(temporary(instruction.out)) {
            first[used] = first[used].min(index);
            // What a loop takes from before its start is needed again on every turn.
            last[used] = loops.iter().find(|&&(start, _)| first[used] < start).map_or(index, |&(_, end)| end);
        }
    }
    let mut ending: Vec<_> = (0..temporaries).filter(|&it| first[it] != usize::MAX).collect();
    ending.sort_by_key(|&it| std::cmp::Reverse(last[it]));
    let (mut rows, mut free, mut count) = (vec![0; temporaries], Vec::new(), first_free);
    for (index, instruction) in code.iter_mut().enumerate() {
        while let Some(ended) = ending.pop_if(|&mut it| last[it] < index) {
            free.push(rows[ended]);
        }
        if let Some(out) = temporary(instruction.out).filter(|&out| first[out] == index) {
            rows[out] = free.pop().unwrap_or(count);
            count = count.max(rows[out] + 1);
        }
        for row in instruction.args.iter_mut().chain([&mut instruction.out]) {
            *row = temporary(*row).map_or(*row, |it| rows[it]);
        }
    }
    count
}
