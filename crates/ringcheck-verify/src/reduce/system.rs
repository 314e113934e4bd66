//! The ring with only the moves that the reduction has left, as a transition system.

use super::moves::{CandidateMoves, ProcessClass};
use ringcheck_base::Jagged;
use ringcheck_explore::{Actors, FairSystem, MAX_ACTORS, System};
use ringcheck_model::{Local, Outcome, RuleId, Tables};
use ringcheck_state::{Encoding, least_rotation};

/// The moves that are left, indexed by view.
pub(super) struct CoreMoves {
    site_of: Vec<usize>,
    sites: Vec<Index>,
}

struct Index {
    /// The number of own states.
    width: usize,
    /// For each left state times `width`, plus own state: each next state, and where its set of
    /// right states starts in `rights`.
    entries: Jagged<(Local, usize)>,
    /// Bit sets, end to end.
    rights: Vec<u64>,
}

impl CoreMoves {
    pub fn new(moves: &CandidateMoves) -> Self {
        let index = |site: &ProcessClass| {
            let (behind, ahead) = (&moves.classes[site.behind], &moves.classes[site.ahead]);
            let (width, words) = (behind.width, ahead.width.div_ceil(64));
            let mut rights = vec![0; site.groups.len() * words];
            for (number, group) in site.groups.iter().enumerate() {
                for right in group.rights.iter().copied().map(usize::from) {
                    rights[number * words + right / 64] |= 1 << (right % 64);
                }
            }
            let entries = Jagged::grouped(behind.height * width, |lists| {
                for (number, group) in site.groups.iter().enumerate() {
                    for &left in &group.lefts {
                        let place = usize::from(left) * width + usize::from(group.own);
                        lists.put(place, (group.next, number * words));
                    }
                }
            });
            Index {
                width,
                entries,
                rights,
            }
        };
        Self {
            site_of: moves.site_of.clone(),
            sites: moves.sites.iter().map(index).collect(),
        }
    }

    #[inline]
    fn moves(&self, process: usize, [left, own, right]: [Local; 3]) -> impl Iterator<Item = Local> {
        let index = &self.sites[self.site_of[process]];
        let place = usize::from(left) * index.width + usize::from(own);
        let right = usize::from(right);
        let entries = index.entries[place].iter();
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
    /// The core's moves, between the least rotations of configurations. On a uniform ring rotation
    /// maps steps to steps and L to itself, so every cycle of the ring has an image here, and a cycle
    /// here becomes one of the ring when it is repeated. The movers are those of the rotated ring, so they say
    /// nothing about fairness.
    Rotating,
    /// The core's moves and all stutters.
    Stuttering,
}

/// A process is enabled here whenever the full rules privilege it, so a loop is fair here exactly
/// when it is fair in the full ring.
pub(super) struct CoreRing<'a, E> {
    pub tables: &'a Tables,
    pub core: &'a CoreMoves,
    pub encoding: &'a E,
    pub mode: Mode,
    /// Rules whose real moves are left out. A search that is to prove anything has none.
    pub without: &'a [RuleId],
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
            least_rotation(twice)
        } else {
            0
        };
        self.encoding.encode(&twice[turn..][..twice.len() / 2])
    }

    /// Whether `x` meets the model's assumption.
    #[inline]
    pub fn exists(&self, x: &[Local]) -> bool {
        let assumption = self.tables.conditions().assumption.as_ref();
        assumption.is_none_or(|assumption| self.tables.meets(x, assumption))
    }

    pub fn configuration(&self, state: E::Code) -> Vec<Local> {
        let mut x = vec![0; self.tables.n()];
        self.encoding.decode(state, &mut x);
        x
    }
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
                if self.exists(&x[..n]) {
                    visit(self.state_of_twice(x), 1 << process);
                }
                (x[process], x[process + n]) = (own, own);
            }
            if self.mode == Mode::Stuttering
                && self
                    .tables
                    .at(process)
                    .outcome(left, own, right)
                    .stutters(own)
            {
                visit(state, 1 << process);
            }
        }
    }
}

impl<E: Encoding> FairSystem for CoreRing<'_, E> {
    fn enabled(&self, state: E::Code) -> Actors {
        let x = self.configuration(state);
        let privileged = self.tables.outcomes(&x).map(Outcome::privileged);
        privileged
            .enumerate()
            .map(|(process, is)| Actors::from(is) << process)
            .sum()
    }
}
