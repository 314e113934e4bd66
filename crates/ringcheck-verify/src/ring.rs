//! A ring under a daemon, as a transition system.

use crate::Options;
use ringcheck_base::Budget;
use ringcheck_explore::{Actors, FairSystem, MAX_ACTORS, System};
use ringcheck_model::{Daemon, Instance, Local, Outcome, Table, Tables};
use ringcheck_state::Encoding;
use smallvec::SmallVec;

/// All configurations and all steps of one instance, with the settings of the run.
pub(crate) struct Ring<'a, E> {
    pub instance: &'a Instance,
    pub tables: &'a Tables,
    pub encoding: E,
    pub options: &'a Options,
    pub budget: &'a Budget,
    at: Vec<&'a Table>,
}

/// What one privileged process can do in a step of several.
struct Choice {
    position: usize,
    own: Local,
    targets: SmallVec<[Local; 8]>,
    may_rest: bool,
}

impl<'a, E: Encoding> Ring<'a, E> {
    pub fn new(
        instance: &'a Instance,
        tables: &'a Tables,
        encoding: E,
        options: &'a Options,
        budget: &'a Budget,
    ) -> Self {
        assert!(tables.n() <= MAX_ACTORS);
        let at = (0..tables.n())
            .map(|position| tables.at(position))
            .collect();
        Self {
            instance,
            tables,
            encoding,
            options,
            budget,
            at,
        }
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.at.len()
    }

    /// Calls `visit` with the position, the state and the outcome of each process.
    #[inline]
    pub fn each_process(&self, code: E::Code, mut visit: impl FnMut(usize, Local, &'a Outcome)) {
        let n = self.n();
        let mut states = [0; MAX_ACTORS + 2];
        self.encoding.decode(code, &mut states[1..=n]);
        (states[0], states[n + 1]) = (states[n], states[1]);
        for (position, (table, view)) in self.at.iter().zip(states.windows(3)).enumerate() {
            visit(position, view[1], table.outcome(view[0], view[1], view[2]));
        }
    }

    /// The processes whose outcome passes `test`.
    #[inline]
    pub fn processes_where(&self, code: E::Code, test: impl Fn(&Outcome) -> bool) -> Actors {
        let mut found = 0;
        self.each_process(code, |position, _, outcome| {
            found |= Actors::from(test(outcome)) << position
        });
        found
    }

    /// Whether exactly as many processes hold a token as the model states.
    pub fn has_k_tokens(&self, code: E::Code) -> bool {
        let tokens = self
            .processes_where(code, |outcome| outcome.token)
            .count_ones();
        self.tables.spec().privileges == Some(tokens as usize)
    }

    /// Visits every way to extend a step by `choices`. The depth is at most the number of processes.
    #[inline]
    fn combine(
        &self,
        choices: &[Choice],
        code: E::Code,
        movers: Actors,
        visit: &mut impl FnMut(E::Code, Actors),
    ) {
        let Some((choice, rest)) = choices.split_last() else {
            return;
        };
        let mut extend = |code, movers| {
            if !rest.is_empty() {
                self.combine(rest, code, movers, visit);
            } else if movers != 0 {
                visit(code, movers);
            }
        };
        if choice.may_rest {
            extend(code, movers);
        }
        for &target in &choice.targets {
            let next = self
                .encoding
                .replace(code, choice.position, choice.own, target);
            extend(next, movers | 1 << choice.position);
        }
    }
}

impl<E: Encoding> System for Ring<'_, E> {
    type State = E::Code;

    #[inline]
    fn successors(&self, code: E::Code, mut visit: impl FnMut(E::Code, Actors)) {
        let daemon = self.options.daemon;
        if daemon == Daemon::Central {
            return self.each_process(code, |position, own, outcome| {
                for step in &outcome.moves {
                    visit(
                        self.encoding.replace(code, position, own, step.next),
                        1 << position,
                    );
                }
            });
        }
        let mut choices = SmallVec::<[Choice; 32]>::new();
        self.each_process(code, |position, own, outcome| {
            if outcome.privileged() {
                let mut targets: SmallVec<_> = outcome.moves.iter().map(|step| step.next).collect();
                targets.sort_unstable();
                targets.dedup();
                // A stutter leads where resting does, and is at least as fair, so it stands for both.
                let may_rest = daemon == Daemon::Distributed && !targets.contains(&own);
                choices.push(Choice {
                    position,
                    own,
                    targets,
                    may_rest,
                });
            }
        });
        self.combine(&choices, code, 0, &mut visit);
    }
}

impl<E: Encoding> FairSystem for Ring<'_, E> {
    #[inline]
    fn enabled(&self, code: E::Code) -> Actors {
        self.processes_where(code, Outcome::privileged)
    }
}
