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
        // The steps of the processes so far. Each next one multiplies them by its choices.
        let mut steps = SmallVec::<[(E::Code, Actors); 64]>::new();
        steps.push((code, 0));
        self.each_process(code, |position, own, outcome| {
            let moved = |(code, movers): (E::Code, Actors), next| {
                (
                    self.encoding.replace(code, position, own, next),
                    movers | 1 << position,
                )
            };
            // A stutter leads where resting does, and is at least as fair, so it stands for both.
            let stutter = outcome.moves.iter().find(|step| step.next == own);
            let in_place = stutter.or(outcome
                .moves
                .first()
                .filter(|_| daemon == Daemon::Synchronous));
            let before = steps.len();
            for (index, step) in outcome.moves.iter().enumerate() {
                let mut earlier = outcome.moves[..index].iter().chain(in_place);
                if earlier.all(|other| other.next != step.next) {
                    let end = steps.len();
                    steps.resize(end + before, (code, 0));
                    let (old, new) = steps.split_at_mut(end);
                    new.iter_mut()
                        .zip(old)
                        .for_each(|(new, old)| *new = moved(*old, step.next));
                }
            }
            if let Some(step) = in_place {
                steps[..before]
                    .iter_mut()
                    .for_each(|old| *old = moved(*old, step.next));
            }
        });
        for &(next, movers) in steps.iter().filter(|step| step.1 != 0) {
            visit(next, movers);
        }
    }
}

impl<E: Encoding> FairSystem for Ring<'_, E> {
    #[inline]
    fn enabled(&self, code: E::Code) -> Actors {
        self.processes_where(code, Outcome::privileged)
    }
}
