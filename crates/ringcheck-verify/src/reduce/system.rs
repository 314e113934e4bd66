//! The ring with only the moves that the reduction has left, as a transition system.

use super::moves::{Moves, Site};
use crate::ring::stutters;
use ringcheck_base::{Budget, Limit, Reservation};
use ringcheck_explore::{Actors, FairSystem, MAX_ACTORS, System};
use ringcheck_model::{Local, Outcome, Tables};
use ringcheck_state::Encoding;

/// The moves that are left, indexed by view.
pub(super) struct Core {
    site_of: Vec<usize>,
    sites: Vec<Index>,
    _memory: Reservation,
}

struct Index {
    /// The number of own states.
    width: usize,
    /// For each left state times `width`, plus own state: where its entries start.
    starts: Vec<usize>,
    /// The next state, and where the set of right states starts in `rights`.
    entries: Vec<(Local, usize)>,
    /// Bit sets, end to end.
    rights: Vec<u64>,
}

impl Core {
    pub fn new(moves: &Moves, budget: &Budget) -> Result<Self, Limit> {
        let shape = |site: &Site| {
            let (behind, ahead) = (&moves.classes[site.behind], &moves.classes[site.ahead]);
            (behind.height, behind.width, ahead.width.div_ceil(64))
        };
        let bytes = |site: &Site| {
            let (height, width, words) = shape(site);
            let groups = site
                .groups
                .iter()
                .map(|group| group.lefts.len() * 16 + words * 8);
            (height * width * 8 + groups.sum::<usize>()) as u64
        };
        let memory = budget.reserve(moves.sites.iter().map(bytes).sum())?;
        let index = |site: &Site| {
            let (height, width, words) = shape(site);
            let mut starts = vec![0; height * width + 1];
            let place = |left: Local, own: Local| usize::from(left) * width + usize::from(own);
            for group in &site.groups {
                group
                    .lefts
                    .iter()
                    .for_each(|&left| starts[place(left, group.own)] += 1);
            }
            (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
            let mut entries = vec![(0, 0); starts[height * width]];
            let mut rights = vec![0; site.groups.len() * words];
            for (number, group) in site.groups.iter().enumerate() {
                for right in group.rights.iter().copied().map(usize::from) {
                    rights[number * words + right / 64] |= 1 << (right % 64);
                }
                for &left in &group.lefts {
                    let start = &mut starts[place(left, group.own)];
                    *start -= 1;
                    entries[*start] = (group.next, number * words);
                }
            }
            Index {
                width,
                starts,
                entries,
                rights,
            }
        };
        Ok(Self {
            site_of: moves.site_of.clone(),
            sites: moves.sites.iter().map(index).collect(),
            _memory: memory,
        })
    }

    #[inline]
    fn moves(&self, process: usize, [left, own, right]: [Local; 3]) -> impl Iterator<Item = Local> {
        let index = &self.sites[self.site_of[process]];
        let place = usize::from(left) * index.width + usize::from(own);
        let right = usize::from(right);
        let entries = index.entries[index.starts[place]..index.starts[place + 1]].iter();
        entries
            .filter(move |&&(_, set)| index.rights[set + right / 64] >> (right % 64) & 1 == 1)
            .map(|&(next, _)| next)
    }
}

/// Which steps a [`CoreRing`] has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// The core's moves.
    Real,
    /// The core's moves, between the least rotations of configurations. A cycle here becomes a
    /// cycle of the ring when it is repeated. The movers are those of the rotated ring, so they say
    /// nothing about fairness.
    Rotating,
    /// The core's moves and all stutters.
    Stuttering,
}

/// A process is enabled here whenever the full rules privilege it, so a loop is fair here exactly
/// when it is fair in the full ring.
pub(super) struct CoreRing<'a, E> {
    pub tables: &'a Tables,
    pub core: &'a Core,
    pub encoding: &'a E,
    pub mode: Mode,
    /// Rules whose real moves are left out. A search that is to prove anything has none.
    pub without: &'a [u32],
}

impl<E: Encoding> CoreRing<'_, E> {
    /// The state that stands for the configuration `x`.
    pub fn state(&self, x: &[Local]) -> E::Code {
        self.state_of_twice(&x.repeat(2))
    }

    /// The same, for a configuration that is written twice in a row.
    #[inline]
    fn state_of_twice(&self, twice: &[Local]) -> E::Code {
        let turn = if self.mode == Mode::Rotating {
            least_turn(twice)
        } else {
            0
        };
        self.encoding.encode(&twice[turn..][..twice.len() / 2])
    }

    pub fn configuration(&self, state: E::Code) -> Vec<Local> {
        let mut x = vec![0; self.tables.n()];
        self.encoding.decode(state, &mut x);
        x
    }
}

/// Where the least rotation first starts, in a configuration that is written twice in a row.
#[inline]
pub(super) fn least_turn(twice: &[Local]) -> usize {
    let n = twice.len() / 2;
    // Three states nearly always decide, and comparing them as one number needs no branch.
    let (mut first, mut last) = (u64::MAX, u64::MAX);
    let mut three = u64::from(twice[0]) << 32 | u64::from(twice[1]) << 16;
    for (turn, &third) in (0..).zip(&twice[2..n + 2]) {
        three = (three | u64::from(third)) << 16;
        (first, last) = (first.min(three | turn), last.min(three | (turn ^ 0xffff)));
    }
    let (first, last) = (usize::from(first as u16), usize::from(!last as u16));
    if first == last {
        return first;
    }
    let tied = (first..=last).filter(|&turn| twice[turn] == twice[first]);
    tied.min_by_key(|&turn| &twice[turn..turn + n])
        .unwrap_or(first)
}

impl<E: Encoding> System for CoreRing<'_, E> {
    type State = E::Code;

    #[inline]
    fn successors(&self, state: E::Code, mut visit: impl FnMut(E::Code, Actors)) {
        let n = self.tables.n();
        // Written twice in a row, so that each rotation is a slice.
        let x = &mut [0; 2 * MAX_ACTORS][..2 * n];
        self.encoding.decode(state, &mut x[..n]);
        x.copy_within(..n, n);
        for process in 0..n {
            let view @ [left, own, right] = [x[process + n - 1], x[process], x[process + 1]];
            let steps = || {
                self.tables
                    .at(process)
                    .outcome(left, own, right)
                    .moves
                    .iter()
            };
            for next in self.core.moves(process, view) {
                if !self.without.is_empty()
                    && !steps().any(|step| step.next == next && !self.without.contains(&step.rule))
                {
                    continue;
                }
                (x[process], x[process + n]) = (next, next);
                visit(self.state_of_twice(x), 1 << process);
                (x[process], x[process + n]) = (own, own);
            }
            if self.mode == Mode::Stuttering
                && stutters(self.tables.at(process).outcome(left, own, right), own)
            {
                visit(state, 1 << process);
            }
        }
    }
}

impl<E: Encoding> FairSystem for CoreRing<'_, E> {
    fn enabled(&self, state: E::Code) -> Actors {
        let x = self.configuration(state);
        let privileged = outcomes(self.tables, &x).map(Outcome::privileged);
        privileged
            .enumerate()
            .map(|(process, is)| Actors::from(is) << process)
            .sum()
    }
}

/// The outcome of the view of `process` in `x`.
#[inline]
pub(super) fn outcome<'a>(tables: &'a Tables, x: &[Local], process: usize) -> &'a Outcome {
    let left = if process == 0 { x.len() } else { process } - 1;
    let right = if process + 1 == x.len() {
        0
    } else {
        process + 1
    };
    tables.at(process).outcome(x[left], x[process], x[right])
}

/// The outcome of each process in `x`.
#[inline]
pub(super) fn outcomes<'a>(tables: &'a Tables, x: &[Local]) -> impl Iterator<Item = &'a Outcome> {
    (0..x.len()).map(move |process| outcome(tables, x, process))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_rotation_is_found_among_ties() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let (n, states) = (rng.usize(3..14), [0, 1, Local::MAX]);
            let x: Vec<Local> = (0..n).map(|_| states[rng.usize(..5) % 3]).collect();
            let twice = x.repeat(2);
            let least = (0..n).min_by_key(|&turn| &twice[turn..turn + n]);
            assert_eq!(Some(least_turn(&twice)), least, "{x:?}");
        }
    }
}
