//! Whether every two sets meet.
//!
//! The sets are taken a block at a time. Each arbiter gets a mask of the block's sets that hold
//! it, and a set meets the whole block when the masks of its members together are full.

use crate::{Process, Quorums};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit};

const WORDS: usize = 16;
const BLOCK: usize = 64 * WORDS;

/// One set among those of several systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetName {
    /// The system's index.
    pub system: usize,
    /// The process that asks the set.
    pub process: Process,
}

/// Two sets with no process in common.
pub type Disjoint = [SetName; 2];

/// Finds two disjoint sets, within one system or across two that are numbered alike.
pub fn find_disjoint(systems: &[&Quorums], budget: &Budget) -> Result<Option<Disjoint>, Limit> {
    let n = systems[0].n();
    let sets: Vec<&Vec<Process>> = systems.iter().flat_map(|system| system.sets()).collect();
    let name = |index: usize| SetName {
        system: index / n,
        process: (index % n) as Process + systems[0].processes().start(),
    };
    let numbers = systems[0].numbers();
    budget.admit((numbers * BLOCK / 8) as u64)?;
    budget.phase("comparing sets", Some(sets.len() as u64));
    for (start, block) in (0..).step_by(BLOCK).zip(sets.chunks(BLOCK)) {
        let mut masks = vec![[0u64; WORDS]; numbers];
        let mut absent = [u64::MAX; WORDS];
        for (bit, set) in block.iter().enumerate() {
            absent[bit / 64] &= !(1 << (bit % 64));
            for &member in *set {
                masks[member as usize][bit / 64] |= 1 << (bit % 64);
            }
        }
        // Earlier sets were compared with these when their own block was taken.
        let missed = (start..sets.len()).into_par_iter().find_map_first(|index| {
            let bit = first_missed(sets[index], &masks, absent)?;
            Some([index.min(start + bit), index.max(start + bit)])
        });
        if let Some([a, b]) = missed {
            assert!(sets[a].iter().all(|m| sets[b].binary_search(m).is_err()));
            return Ok(Some([name(a), name(b)]));
        }
        budget.advance(block.len() as u64)?;
        // Among shifts of one set, any two are a shift of R_1 and another, which have been compared.
        if start == 0 && matches!(systems, [only] if is_cyclic(only)) {
            break;
        }
    }
    Ok(None)
}

/// Whether some process is outside its own set, and the sets are known to meet once none is.
pub(crate) fn meet_with_self(systems: &[&Quorums], budget: &Budget) -> bool {
    let sets = systems.iter().flat_map(|system| system.sets());
    let bytes = sets.map(|set| size_of_val(&set[..]) as u64).sum();
    let has_outsider = |system: &&Quorums| system.outsiders().next().is_some();
    if !systems.iter().any(has_outsider) || budget.admit(bytes).is_err() {
        return false;
    }
    let mut copies: Vec<Quorums> = systems.iter().copied().cloned().collect();
    copies.iter_mut().for_each(Quorums::include_self);
    find_disjoint(&Vec::from_iter(&copies), budget) == Ok(None)
}

/// Whether each set is the one before it plus 1, modulo n.
fn is_cyclic(quorums: &Quorums) -> bool {
    let (first, last) = quorums.processes().into_inner();
    let next = |&member: &Process| if member == last { first } else { member + 1 };
    !quorums.has_separate_arbiters()
        && quorums.sets().par_windows(2).all(|pair| {
            let (low, wrapped) = pair[0].split_at(pair[0].partition_point(|&member| member < last));
            let shifted = wrapped.iter().chain(low).map(next);
            shifted.eq(pair[1].iter().copied())
        })
}

/// The first bit that is neither in `met` nor in the mask of a member of `set`.
fn first_missed(set: &[Process], masks: &[[u64; WORDS]], mut met: [u64; WORDS]) -> Option<usize> {
    for members in set.chunks(64) {
        for &member in members {
            let mask = &masks[member as usize];
            met = std::array::from_fn(|word| met[word] | mask[word]);
        }
        if met == [u64::MAX; WORDS] {
            return None;
        }
    }
    let word = met.iter().position(|&word| word != u64::MAX)?;
    Some(64 * word + met[word].trailing_ones() as usize)
}
