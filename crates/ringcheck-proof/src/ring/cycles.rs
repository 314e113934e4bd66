//! Finds the configurations on cycles that make a real move.

use super::graph::{Graph, Vertex};
use super::steps::{Core, states};
use super::walk::CentralRing;
use crate::Rejection;
use hashbrown::HashMap;
use ringcheck_model::{Local, Process, Processes};
use std::collections::BTreeSet;

/// For each link, and each state on its left, the states that may stand on its right.
type Pairs = Vec<Vec<BTreeSet<Local>>>;

/// Every configuration that lies on a cycle with a real move, in ascending order.
pub(super) fn recurrent(ring: &CentralRing, core: &Core) -> Result<Vec<Vec<Local>>, Rejection> {
    let n = ring.n;
    // Turning a cycle gives a cycle, so on a uniform ring one rotation stands for all.
    let turns = if core.is_uniform() { n } else { 1 };
    let candidates = closed_walks(ring, &pairs(ring, core)?, turns)?;
    let numbers: HashMap<&[Local], Vertex> = candidates.chunks(n).zip(0..).collect();
    let at = |vertex: Vertex| &candidates[vertex as usize * n..][..n];
    let steps = |vertex, found: &mut Vec<(Vertex, Processes)>| {
        let (x, mut y) = (at(vertex), vec![Local(0); n]);
        for process in Process::all(n) {
            let moves = core.at(process).get(&process.view(x));
            for &next in moves.into_iter().flatten() {
                y.copy_from_slice(x);
                y[process] = next;
                let turn = least_turn(&y, turns);
                y.rotate_left(turn);
                found.extend(numbers.get(&y[..]).map(|&y| (y, Processes::NONE)));
            }
        }
        Ok(())
    };
    let all = Vec::from_iter(0..numbers.len() as Vertex);
    let on_cycles = Graph::new(all.len(), ring.budget)?.cyclic_components(&all, &steps)?;
    let on_cycles = on_cycles.concat();
    super::check_listed(on_cycles.len() * turns)?;
    let rotations = itertools::iproduct!(on_cycles.into_iter().map(at), 0..turns);
    let rotations = rotations.map(|(x, turn)| [&x[turn..], &x[..turn]].concat());
    Ok(Vec::from_iter(rotations.collect::<BTreeSet<_>>()))
}

/// The first of `turns` rotations to the left that makes `x` least.
fn least_turn(x: &[Local], turns: usize) -> usize {
    let turned = |turn: usize| x[turn..].iter().chain(&x[..turn]);
    let smallest = x.iter().min();
    let starts = (0..turns).filter(|&turn| x.get(turn) == smallest);
    let least = starts.min_by(|&a, &b| turned(a).cmp(turned(b)));
    least.unwrap_or(0)
}

/// Pairs that include those of every configuration on a cycle with a real move.
///
/// If every process moves, every pair changes, so a core move changes each pair that occurs. If
/// only some move, one link has a frozen process on its left and a moving one on its right, and
/// another link the reverse. Unless that can be ruled out, any pair may occur.
fn pairs(ring: &CentralRing, core: &Core) -> Result<Pairs, Rejection> {
    let (n, tables) = (ring.n, ring.tables);
    let mut pairs: Pairs = Process::all(n)
        .map(|i| vec![BTreeSet::new(); tables.states(i)])
        .collect();
    let (mut frozen_left, mut frozen_right) = (false, false);
    for process in Process::all(n) {
        let (mut behind, mut ahead) = (BTreeSet::new(), BTreeSet::new());
        for (&[a, b, c], targets) in core.at(process) {
            pairs[process.left(n)][a].insert(b);
            pairs[process][b].insert(c);
            behind.extend(targets.iter().map(|&next| ([a, b], [a, next])));
            ahead.extend(targets.iter().map(|&next| ([b, c], [next, c])));
        }
        frozen_left |= has_cycle(&behind, ring)?;
        frozen_right |= has_cycle(&ahead, ring)?;
    }
    if frozen_left && frozen_right {
        for (link, rows) in Process::enumerate(&mut pairs) {
            rows.fill(states(tables, link.right(n)).collect());
        }
    }
    Ok(pairs)
}

fn has_cycle(
    edges: &BTreeSet<([Local; 2], [Local; 2])>,
    ring: &CentralRing,
) -> Result<bool, Rejection> {
    let mut pairs: Vec<_> = edges.iter().map(|&(from, _)| from).collect();
    pairs.dedup();
    let steps = |vertex: Vertex, found: &mut Vec<(Vertex, Processes)>| {
        let from = pairs[vertex as usize];
        for (_, to) in edges.range((from, [Local(0); 2])..=(from, [Local(u16::MAX); 2])) {
            found.extend(
                pairs
                    .binary_search(to)
                    .map(|to| (to as Vertex, Processes::NONE)),
            );
        }
        Ok(())
    };
    let all = Vec::from_iter(0..pairs.len() as Vertex);
    let components = Graph::new(all.len(), ring.budget)?.cyclic_components(&all, &steps)?;
    Ok(!components.is_empty())
}

/// The configurations made of `pairs` that are least among `turns` rotations, laid end to end.
fn closed_walks(ring: &CentralRing, pairs: &Pairs, turns: usize) -> Result<Vec<Local>, Rejection> {
    let n = ring.n;
    let mut found = Vec::new();
    for first in states(ring.tables, Process(0)) {
        ring.budget.check()?;
        // The least rotation starts with a least state.
        let floor = if turns > 1 { first } else { Local(0) };
        // `onward[i][s]`: the states after `s` at process i from which the ring can be closed.
        let mut onward: Vec<Vec<Vec<Local>>> = vec![Vec::new(); n];
        for i in (0..n).rev() {
            let closes = |&next: &Local| match onward.get(i + 1) {
                Some(later) => next >= floor && !later[next].is_empty(),
                None => next == first,
            };
            let keep = |row: &BTreeSet<Local>| row.iter().copied().filter(closes).collect();
            onward[i] = pairs[i].iter().map(keep).collect();
        }
        let mut x = vec![first; n];
        let mut open = vec![(0, first)];
        while let Some((i, state)) = open.pop() {
            x[i] = state;
            let after = &onward[i][state];
            if i + 1 < n {
                open.extend(after.iter().map(|&next| (i + 1, next)));
            } else if least_turn(&x, turns) == 0 {
                found.extend(&x);
                let count = found.len() / n;
                if count.is_multiple_of(4096) {
                    ring.budget.check()?;
                }
                super::check_listed(count)?;
            }
        }
    }
    Ok(found)
}
