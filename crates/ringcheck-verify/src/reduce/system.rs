//! The ring with only the moves that the reduction has left, as a transition system.

use super::moves::{CandidateMoves, ProcessClass};
use ringcheck_base::Jagged;
use ringcheck_explore::{FairSystem, System};
use ringcheck_model::{Local, Outcome, Process, Processes, RuleId, Tables, View};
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
                for right in group.rights.iter().map(|right| right.index()) {
                    rights[number * words + right / 64] |= 1 << (right % 64);
                }
            }
            let entries = Jagged::grouped(behind.height * width, |lists| {
                for (number, group) in site.groups.iter().enumerate() {
                    for &left in &group.lefts {
                        let place = left.index() * width + group.own.index();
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
    fn moves(&self, process: Process, [left, own, right]: View) -> impl Iterator<Item = Local> {
        let index = &self.sites[self.site_of[process]];
        let place = left.index() * index.width + own.index();
        let right = right.index();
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
        let mut x = vec![Local(0); self.tables.n()];
        self.encoding.decode(state, &mut x);
        x
    }
}

impl<E: Encoding> System for CoreRing<'_, E> {
    type State = E::Code;

    #[inline]
    fn successors(&self, state: E::Code, mut visit: impl FnMut(E::Code, Processes)) {
        let n = self.tables.n();
        // Written twice in a row, so that each rotation is a slice.
        let x = &mut [Local(0); 2 * Processes::CAPACITY][..2 * n];
        self.encoding.decode(state, &mut x[..n]);
        x.copy_within(..n, n);
        for process in Process::all(n) {
            let (first, second) = (process.index(), process.index() + n);
            let view @ [_, own, _] = [x[second - 1], x[first], x[first + 1]];
            let steps = || self.tables.at(process)[view].moves.iter();
            for next in self.core.moves(process, view) {
                if !self.without.is_empty()
                    && !steps().any(|step| step.next == next && !self.without.contains(&step.rule))
                {
                    continue;
                }
                (x[first], x[second]) = (next, next);
                if self.exists(&x[..n]) {
                    visit(self.state_of_twice(x), Processes::only(process));
                }
                (x[first], x[second]) = (own, own);
            }
            if self.mode == Mode::Stuttering && self.tables.at(process)[view].stutters(own) {
                visit(state, Processes::only(process));
            }
        }
    }
}

impl<E: Encoding> FairSystem for CoreRing<'_, E> {
    fn enabled(&self, state: E::Code) -> Processes {
        let x = self.configuration(state);
        Processes::answering(self.tables.outcomes(&x).map(Outcome::privileged))
    }
}
