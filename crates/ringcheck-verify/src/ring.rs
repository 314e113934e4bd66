//! A ring under a daemon, as a transition system.

use crate::Options;
use ringcheck_base::Budget;
use ringcheck_explore::{Actors, FairSystem, MAX_ACTORS, System};
use ringcheck_model::{Daemon, Instance, Local, Outcome, Table, Tables};
use ringcheck_state::Encoding;
use smallvec::SmallVec;
use std::hint::select_unpredictable;

/// Whether a process in the state `own` has a move that changes nothing.
pub(crate) fn stutters(outcome: &Outcome, own: Local) -> bool {
    outcome.moves.iter().any(|step| step.next == own)
}

/// All configurations and all steps of one instance, with the settings of the run.
pub(crate) struct Ring<'a, E> {
    pub instance: &'a Instance,
    pub tables: &'a Tables,
    pub encoding: E,
    pub options: &'a Options,
    pub budget: &'a Budget,
    at: Vec<&'a Table>,
    /// For each position, the effect of each outcome of its table. Only for the synchronous daemon.
    effects: Vec<Vec<Effect>>,
}

/// An outcome in a form that needs no branch to apply.
#[derive(Clone, Copy)]
struct Effect {
    /// The state that the first rule gives.
    next: Local,
    privileged: bool,
    /// Whether another rule gives another state.
    ambiguous: bool,
}

impl Effect {
    fn of(outcome: &Outcome) -> Self {
        let next = outcome.moves.first().map_or(0, |step| step.next);
        let ambiguous = outcome.moves.iter().any(|step| step.next != next);
        Self {
            next,
            privileged: outcome.privileged(),
            ambiguous,
        }
    }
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
        let at: Vec<&Table> = (0..tables.n())
            .map(|position| tables.at(position))
            .collect();
        let effects = at.iter().filter(|_| options.daemon == Daemon::Synchronous);
        let effects = effects
            .map(|table| table.outcomes().iter().map(Effect::of).collect())
            .collect();
        Self {
            instance,
            tables,
            encoding,
            options,
            budget,
            at,
            effects,
        }
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.at.len()
    }

    /// Calls `visit` with the position, the state and the outcome of each process.
    #[inline]
    pub fn each_process(&self, code: E::Code, mut visit: impl FnMut(usize, Local, &'a Outcome)) {
        let states = self.wrapped(code);
        for (position, (table, view)) in self.at.iter().zip(states.windows(3)).enumerate() {
            visit(position, view[1], table.outcome(view[0], view[1], view[2]));
        }
    }

    /// The states, between a copy of the last and a copy of the first.
    #[inline]
    fn wrapped(&self, code: E::Code) -> [Local; MAX_ACTORS + 2] {
        let n = self.n();
        let mut states = [0; MAX_ACTORS + 2];
        self.encoding.decode(code, &mut states[1..=n]);
        (states[0], states[n + 1]) = (states[n], states[1]);
        states
    }

    /// The synchronous daemon's step from `code` and its movers, unless it has a choice of rules.
    #[inline]
    fn only_synchronous_step(&self, code: E::Code) -> Option<(E::Code, Actors)> {
        let states = self.wrapped(code);
        let (mut after, mut movers, mut ambiguous) = (code, 0, false);
        for position in (0..self.n()).rev() {
            let [left, own, right] = [0, 1, 2].map(|side| states[position + side]);
            let effect =
                self.effects[position][self.at[position].outcome_id(left, own, right) as usize];
            let next = select_unpredictable(effect.privileged, effect.next, own);
            after = self.encoding.replace(after, position, own, next);
            movers = movers << 1 | Actors::from(effect.privileged);
            ambiguous |= effect.ambiguous;
        }
        (!ambiguous).then_some((after, movers))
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
        if daemon == Daemon::Synchronous
            && let Some((next, movers)) = self.only_synchronous_step(code)
        {
            if movers != 0 {
                visit(next, movers);
            }
            return;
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
