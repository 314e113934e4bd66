//! Finds the configurations on cycles that make a real move, and the cycles that are permitted.

use super::graph::cyclic_components;
use super::steps::{Core, states};
use super::walk::{Ring, view};
use crate::Rejection;
use hashbrown::HashSet;
use ringcheck_base::{Fairness, Reservation};
use ringcheck_model::Local;
use std::collections::BTreeSet;

/// For each link, and each state on its left, the states that may stand on its right.
type Pairs = Vec<Vec<BTreeSet<Local>>>;

/// Every configuration that lies on a cycle with a real move.
pub(super) fn recurrent(
    ring: &Ring,
    core: &Core,
) -> Result<(BTreeSet<Vec<Local>>, Reservation), Rejection> {
    let n = ring.n;
    // Turning a cycle gives a cycle, so on a uniform ring one rotation stands for all.
    let turns = if core.is_uniform() { n } else { 1 };
    let (candidates, _memory) = closed_walks(ring, &pairs(ring, core)?, turns)?;
    let candidates: Vec<&[Local]> = candidates.chunks(n).collect();
    let successors = |x: &[Local]| {
        let mut found = Vec::new();
        for process in 0..n {
            for &next in core
                .at(process)
                .get(&view(x, process))
                .into_iter()
                .flatten()
            {
                let mut y = x.to_vec();
                y[process] = next;
                let turn = least_turn(&y, turns);
                y.rotate_left(turn);
                found.push(y);
            }
        }
        found
    };
    let on_cycles = cyclic_components(&candidates, successors, ring.budget)?.concat();
    let memory = ring
        .budget
        .reserve((on_cycles.len() * turns * (2 * n + 100)) as u64)?;
    let rotations = itertools::iproduct!(on_cycles, 0..turns);
    let rotations = rotations.map(|(x, turn)| [&x[turn..], &x[..turn]].concat());
    Ok((rotations.collect(), memory))
}

/// The first of `turns` rotations to the left that makes `x` least.
fn least_turn(x: &[Local], turns: usize) -> usize {
    let turned = |turn: usize| x[turn..].iter().chain(&x[..turn]);
    let least = (0..turns).min_by(|&a, &b| turned(a).cmp(turned(b)));
    least.unwrap_or(0)
}

/// Pairs that include those of every configuration on a cycle with a real move.
///
/// If every process moves, every pair changes, so a core move changes each pair that occurs. If
/// only some move, one link has a frozen process on its left and a moving one on its right, and
/// another link the reverse. Unless that can be ruled out, any pair may occur.
fn pairs(ring: &Ring, core: &Core) -> Result<Pairs, Rejection> {
    let (n, tables) = (ring.n, ring.tables);
    let most = (0..n).map(|i| tables.states(i) * tables.states((i + 1) % n));
    let _memory = ring.budget.reserve(most.sum::<usize>() as u64 * 8)?;
    let mut pairs: Pairs = (0..n)
        .map(|i| vec![BTreeSet::new(); tables.states(i)])
        .collect();
    let (mut frozen_left, mut frozen_right) = (false, false);
    for process in 0..n {
        let (mut behind, mut ahead) = (BTreeSet::new(), BTreeSet::new());
        for (&[a, b, c], targets) in core.at(process) {
            pairs[(process + n - 1) % n][usize::from(a)].insert(b);
            pairs[process][usize::from(b)].insert(c);
            behind.extend(targets.iter().map(|&next| ([a, b], [a, next])));
            ahead.extend(targets.iter().map(|&next| ([b, c], [next, c])));
        }
        frozen_left |= has_cycle(&behind, ring)?;
        frozen_right |= has_cycle(&ahead, ring)?;
    }
    if frozen_left && frozen_right {
        for (link, rows) in pairs.iter_mut().enumerate() {
            rows.fill(states(tables, (link + 1) % n).collect());
        }
    }
    Ok(pairs)
}

fn has_cycle(edges: &BTreeSet<([Local; 2], [Local; 2])>, ring: &Ring) -> Result<bool, Rejection> {
    let mut nodes: Vec<_> = edges.iter().map(|(from, _)| from).collect();
    nodes.dedup();
    let successors = |&from: &[Local; 2]| {
        let out = edges.range((from, [0; 2])..=(from, [Local::MAX; 2]));
        out.map(|&(_, to)| to).collect::<Vec<_>>()
    };
    Ok(!cyclic_components(&nodes, successors, ring.budget)?.is_empty())
}

/// The configurations made of `pairs` that are least among `turns` rotations, laid end to end.
fn closed_walks(
    ring: &Ring,
    pairs: &Pairs,
    turns: usize,
) -> Result<(Vec<Local>, Reservation), Rejection> {
    let n = ring.n;
    let mut found = Vec::new();
    let mut memory = ring.budget.reserve(0)?;
    for first in states(ring.tables, 0) {
        ring.budget.check()?;
        // The least rotation starts with a least state.
        let floor = if turns > 1 { first } else { 0 };
        // `onward[i][s]`: the states after `s` at process i from which the ring can be closed.
        let mut onward: Vec<Vec<Vec<Local>>> = vec![Vec::new(); n];
        for i in (0..n).rev() {
            let closes = |&next: &Local| match onward.get(i + 1) {
                Some(later) => next >= floor && !later[usize::from(next)].is_empty(),
                None => next == first,
            };
            let keep = |row: &BTreeSet<Local>| row.iter().copied().filter(closes).collect();
            onward[i] = pairs[i].iter().map(keep).collect();
        }
        let mut x = vec![first; n];
        let mut open = vec![(0, first)];
        while let Some((i, state)) = open.pop() {
            x[i] = state;
            let after = &onward[i][usize::from(state)];
            if i + 1 < n {
                open.extend(after.iter().map(|&next| (i + 1, next)));
            } else if least_turn(&x, turns) == 0 {
                found.extend(&x);
                let count = found.len() / n;
                if count.is_multiple_of(4096) {
                    ring.budget.check()?;
                    memory.resize((found.len() * 4 + count * 16) as u64)?;
                }
                super::check_listed(count)?;
            }
        }
    }
    Ok((found, memory))
}

/// A configuration of a cycle that stays in `within` and that `fairness` permits, if any.
pub(super) fn permitted_cycle<'a>(
    ring: &Ring,
    within: Vec<&'a [Local]>,
    fairness: Fairness,
) -> Result<Option<&'a [Local]>, Rejection> {
    let successors = |x: &[Local]| ring.steps(x).map(|(_, y)| y).collect::<Vec<_>>();
    let mut open = vec![within];
    while let Some(nodes) = open.pop() {
        for part in cyclic_components(&nodes, successors, ring.budget)? {
            // One cycle can take every step inside a component, and no cycle in it moves more.
            let members: HashSet<&[Local]> = part.iter().copied().collect();
            let mut moves = vec![false; ring.n];
            for (process, y) in part.iter().flat_map(|x| ring.steps(x)) {
                moves[process] |= members.contains(&y[..]);
            }
            let idle: Vec<usize> = (0..ring.n).filter(|&process| !moves[process]).collect();
            let waits = |x: &[Local], process: usize| ring.outcome(x, process).privileged();
            let permitted = match fairness {
                Fairness::Unfair => true,
                Fairness::Weak => idle.iter().all(|&p| part.iter().any(|x| !waits(x, p))),
                Fairness::Strong => {
                    // A permitted cycle avoids the configurations where an idle process waits.
                    let mut rest = part.clone();
                    rest.retain(|x| !idle.iter().any(|&p| waits(x, p)));
                    let whole = rest.len() == part.len();
                    open.push(rest);
                    whole
                }
            };
            if permitted {
                return Ok(Some(part[0]));
            }
        }
    }
    Ok(None)
}
