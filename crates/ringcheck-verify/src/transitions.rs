//! A ring under a daemon, as a transition system.

use crate::Job;
use ringcheck_explore::{FairSystem, System};
use ringcheck_model::{
    Count, Local, Outcome, Process, Processes, Region, RingCondition, Selection, StepRelation,
    Table, Tables, View,
};
use ringcheck_state::Encoding;
use smallvec::SmallVec;
use std::hint::select_unpredictable;

/// All configurations and all steps of one instance, whatever the assumption says.
pub(crate) struct Transitions<'a, E> {
    pub job: &'a Job<'a>,
    pub tables: &'a Tables,
    pub encoding: E,
    pub steps: StepRelation,
    at: Vec<&'a Table>,
    /// For each process, the effect of each outcome of its table. Only where several may move.
    effects: Vec<Vec<Effect>>,
}

/// The different states that an outcome leads to, in a form that mostly needs no branch to read.
pub(crate) struct Effect {
    /// The state that the first rule gives.
    first: Local,
    pub privileged: bool,
    /// All of them, where there are several.
    several: Box<[Local]>,
}

impl Effect {
    fn of(outcome: &Outcome) -> Self {
        let all: Box<[Local]> = outcome.next_states().collect();
        Self {
            first: all.first().copied().unwrap_or_default(),
            privileged: outcome.privileged(),
            several: if all.len() > 1 { all } else { Box::new([]) },
        }
    }

    #[inline(always)]
    pub fn next_states(&self) -> &[Local] {
        match self.several.is_empty() {
            true => &std::slice::from_ref(&self.first)[..usize::from(self.privileged)],
            false => &self.several,
        }
    }

    #[inline(always)]
    pub fn offers(&self, next: Local) -> bool {
        match self.several.is_empty() {
            true => self.privileged & (self.first == next),
            false => self.several.contains(&next),
        }
    }
}

impl<'a, E: Encoding> Transitions<'a, E> {
    pub fn new(job: &'a Job<'a>, tables: &'a Tables, encoding: E) -> Self {
        assert!(tables.n() <= Processes::CAPACITY);
        let steps = job.options.daemon.steps();
        let at: Vec<&Table> = tables.processes().map(|it| tables.at(it)).collect();
        let effects = at.iter().filter(|_| steps.several);
        let effects = effects
            .map(|table| table.outcomes().iter().map(Effect::of).collect())
            .collect();
        Self {
            job,
            tables,
            encoding,
            steps,
            at,
            effects,
        }
    }

    /// The state of each process.
    pub fn states(&self, code: E::Code) -> Vec<Local> {
        self.wrapped(code)[1..=self.n()].to_vec()
    }

    /// The number of processes.
    pub fn n(&self) -> usize {
        self.at.len()
    }

    /// Calls `visit` with each process, its state and its outcome.
    #[inline]
    pub fn each_process(&self, code: E::Code, mut visit: impl FnMut(Process, Local, &'a Outcome)) {
        let states = self.wrapped(code);
        for (process, (table, &view)) in
            Process::enumerate(self.at.iter().zip(states.array_windows()))
        {
            visit(process, view[1], &table[view]);
        }
    }

    /// The states, between a copy of the last and a copy of the first.
    #[inline]
    pub fn wrapped(&self, code: E::Code) -> [Local; Processes::CAPACITY + 2] {
        let n = self.n();
        let mut states = [Local(0); Processes::CAPACITY + 2];
        self.encoding.decode(code, &mut states[1..=n]);
        (states[0], states[n + 1]) = (states[n], states[1]);
        states
    }

    /// What `process` can do in `view`, under a daemon that moves several.
    #[inline(always)]
    pub fn effect(&self, process: Process, view: View) -> &Effect {
        &self.effects[process][self.at[process].outcome_id(view)]
    }

    /// The step of all privileged processes from `code`, unless one has a choice of rules.
    #[inline]
    fn only_synchronous_step(&self, code: E::Code) -> Option<(E::Code, Processes)> {
        let states = self.wrapped(code);
        let (mut after, mut movers, mut ambiguous) = (code, Processes::NONE, false);
        for process in Process::all(self.n()).rev() {
            let view @ [_, own, _] = [0, 1, 2].map(|side| states[process.index() + side]);
            let effect = self.effect(process, view);
            let next = select_unpredictable(effect.privileged, effect.first, own);
            after = self.encoding.replace(after, process, own, next);
            movers = Processes(movers.0 << 1 | u128::from(effect.privileged));
            ambiguous |= !effect.several.is_empty();
        }
        (!ambiguous).then_some((after, movers))
    }

    /// The processes whose outcome passes `test`.
    #[inline]
    pub fn processes_where(&self, code: E::Code, test: impl Fn(&Outcome) -> bool) -> Processes {
        let mut found = Processes::NONE;
        self.each_process(code, |process, _, outcome| {
            found = found.with_if(process, test(outcome));
        });
        found
    }

    /// Whether as many processes have a flag as `count` asks, if it asks.
    pub fn has_count(&self, code: E::Code, count: Option<Count>) -> bool {
        count.is_none_or(|count| {
            let holders = self.processes_where(code, |outcome| outcome.labels.has(count.flag));
            let holders = holders.len();
            count.decide(holders, holders) == Some(true)
        })
    }

    /// The processes that lack the flag of which `selection` starves one.
    pub fn starving(&self, code: E::Code, selection: Selection) -> Processes {
        let lack = |flag| self.processes_where(code, |outcome| !outcome.labels.has(flag));
        selection.starving.map_or(Processes::NONE, lack)
    }

    /// The processes to test for starvation, or just `None` if `selection` starves nobody. Rotation
    /// maps a uniform ring, its regions and its fair loops to themselves, so if any process can
    /// starve there, process 0 can.
    pub fn suspects(&self, selection: Selection) -> Vec<Option<Process>> {
        match selection.starving {
            None => vec![None],
            Some(_) if self.tables.is_uniform() => vec![Some(Process(0))],
            Some(_) => self.tables.processes().map(Some).collect(),
        }
    }

    fn meets(&self, code: E::Code, condition: &RingCondition) -> bool {
        self.tables
            .meets(&self.wrapped(code)[1..=self.n()], condition)
    }

    /// Whether `code` meets the model's target.
    pub fn meets_target(&self, code: E::Code) -> bool {
        self.meets(code, &self.tables.conditions().target)
    }

    /// Whether `code` meets the model's assumption.
    pub fn exists(&self, code: E::Code) -> bool {
        let assumption = self.tables.conditions().assumption.as_ref();
        assumption.is_none_or(|assumption| self.meets(code, assumption))
    }

    /// Whether a step out of `region` that ends at `next` counts as one.
    pub fn leaving_counts(&self, region: Region, next: E::Code) -> bool {
        region == Region::Anywhere || self.exists(next)
    }

    /// Visits every step that adds some of the processes `undecided` to the one so far.
    fn extend(
        &self,
        undecided: &[(Process, Local, &Effect)],
        (code, movers): (E::Code, Processes),
        visit: &mut dyn FnMut(E::Code, Processes),
    ) {
        let Some((&(process, own, effect), rest)) = undecided.split_last() else {
            if !movers.is_empty() {
                visit(code, movers);
            }
            return;
        };
        // A stutter leads where resting does and is at least as fair, so it stands for both, unless
        // it keeps a neighbour from moving.
        if self.steps.waiting && !(self.steps.neighbours && effect.offers(own)) {
            self.extend(rest, (code, movers), visit);
        }
        if self.steps.may_join(movers, process, self.n()) {
            for &next in effect.next_states() {
                let after = self.encoding.replace(code, process, own, next);
                self.extend(rest, (after, movers.with(process)), visit);
            }
        }
    }
}

impl<E: Encoding> System for Transitions<'_, E> {
    type State = E::Code;

    #[inline]
    fn successors(&self, code: E::Code, mut visit: impl FnMut(E::Code, Processes)) {
        if !self.steps.several {
            return self.each_process(code, |process, own, outcome| {
                for step in &outcome.moves {
                    visit(
                        self.encoding.replace(code, process, own, step.next),
                        Processes::only(process),
                    );
                }
            });
        }
        if !self.steps.waiting
            && let Some((next, movers)) = self.only_synchronous_step(code)
        {
            if !movers.is_empty() {
                visit(next, movers);
            }
            return;
        }
        let mut privileged = SmallVec::<[_; 32]>::new();
        for (process, &view) in
            Process::enumerate(self.wrapped(code)[..self.n() + 2].array_windows())
        {
            let effect = self.effect(process, view);
            privileged.extend(effect.privileged.then_some((process, view[1], effect)));
        }
        self.extend(&privileged, (code, Processes::NONE), &mut visit);
    }
}

impl<E: Encoding> FairSystem for Transitions<'_, E> {
    #[inline]
    fn enabled(&self, code: E::Code) -> Processes {
        self.processes_where(code, Outcome::privileged)
    }
}
