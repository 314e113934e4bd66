//! The test for deadlock in the basic protocol, at any size.
//!
//! Join each requester to the arbiters of its set. In a deadlock, go from a waiting requester to
//! an arbiter that it lacks and on to that arbiter's holder: the walk closes a cycle. Conversely,
//! on a shortest cycle each requester can take the arbiter on one side before its neighbour's
//! REQUEST arrives there, and all then wait for the arbiter on the other side.

use crate::{Process, Quorums};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use std::iter::successors;

/// A cycle of requesters and arbiters: `arbiters[k]` is in the sets of `requesters[k]` and of the
/// next requester, the last one's next being the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The requesters, from the least. They can deadlock with no other asking.
    pub requesters: Vec<Process>,
    /// The arbiters between them.
    pub arbiters: Vec<Process>,
}

/// Finds a cycle among `requesters`, if there is one. It is short, though not always shortest.
///
/// The requesters are added one at a time to a forest, until one has two arbiters in one tree.
pub fn find_cycle(quorums: &Quorums, requesters: &[Process]) -> Option<Cycle> {
    let mut trees = UnionFind::new(quorums.numbers());
    let mut askers = vec![Vec::new(); quorums.numbers()];
    for &requester in requesters {
        let set = quorums.set(requester);
        if !set[1..].iter().all(|&arbiter| trees.union(set[0], arbiter)) {
            return Some(close(quorums, requester, &askers));
        }
        for &arbiter in set {
            askers[arbiter as usize].push(requester);
        }
    }
    None
}

/// The cycle through `last`, found by a breadth-first search of the forest from all its arbiters.
fn close(quorums: &Quorums, last: Process, askers: &[Vec<Process>]) -> Cycle {
    // For each arbiter that is reached: the requester and the arbiter before it.
    let mut before: Vec<Option<(Process, Option<Process>)>> = vec![None; askers.len()];
    let mut seen = vec![false; askers.len()];
    let mut queue = std::collections::VecDeque::new();
    for &arbiter in quorums.set(last) {
        before[arbiter as usize] = Some((last, None));
        queue.push_back(arbiter);
    }
    while let Some(from) = queue.pop_front() {
        for &requester in &askers[from as usize] {
            if std::mem::replace(&mut seen[requester as usize], true) {
                continue;
            }
            for &to in quorums.set(requester).iter().filter(|&&to| to != from) {
                if before[to as usize].is_none() {
                    before[to as usize] = Some((requester, Some(from)));
                    queue.push_back(to);
                    continue;
                }
                // A forest has one path between two arbiters, so these paths start apart.
                let back = |end| successors(Some(end), |&a| before[a as usize]?.1).collect_vec();
                let via = |&arbiter: &Process| Some(before[arbiter as usize]?.0);
                let (out, home) = (back(from), back(to));
                let inner = home.iter().filter_map(via).take(home.len() - 1);
                let requesters = out.iter().rev().filter_map(via).chain([requester]);
                let mut requesters = requesters.chain(inner).collect_vec();
                let mut arbiters = out.iter().rev().chain(&home).copied().collect_vec();
                let least = requesters.iter().position_min().unwrap_or(0);
                requesters.rotate_left(least);
                arbiters.rotate_left(least);
                return Cycle {
                    requesters,
                    arbiters,
                };
            }
        }
    }
    unreachable!("two arbiters of the last requester are in one tree")
}
