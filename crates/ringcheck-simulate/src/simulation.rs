//! What is kept of an execution: its two ends, its first steps, and a few counts.

use crate::simulator::{Simulator, Update};
use ringcheck_base::Limit;
use ringcheck_model::{Firing, Instance, Process, RuleId, Trace, Values};

/// No further step is listed once this many moves are.
const MOST_LISTED_MOVES: u64 = 100_000;

/// Why a simulation ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// It reached the declared legitimate set.
    Legitimate,
    /// A silent model has come to rest, as it should.
    Silent,
    /// No process is privileged, and one should be.
    Deadlock,
    /// Its last step left the configurations that meet the `assume` lines.
    LeftAssumption,
    /// It took the steps that it was to take.
    Done,
    /// It met this limit.
    Limit(Limit),
}

/// One process's move, with its effect.
#[derive(Clone, Debug)]
pub struct Change {
    /// The mover.
    pub process: Process,
    /// The rule, which [`Instance::rule_name`] names.
    pub rule: RuleId,
    /// The mover's old state.
    pub before: Values,
    /// Its new state.
    pub after: Values,
}

/// A step, with a word on the configuration that it leaves.
#[derive(Clone, Debug)]
pub struct ListedStep {
    /// How many processes were privileged.
    pub privileged: usize,
    /// Whether the ring was settled, as in [`Simulation::settled_since`].
    pub settled: bool,
    /// The moves.
    pub changes: Vec<Change>,
}

/// The result of [`simulate`](crate::simulate).
#[derive(Clone, Debug)]
pub struct Simulation {
    n: usize,
    /// Every process's values, end to end.
    first: Vec<i64>,
    last: Vec<i64>,
    /// Why it ended.
    pub end: End,
    /// The first steps.
    pub listed: Vec<ListedStep>,
    /// How many steps it took.
    pub steps: u64,
    /// How many moves those hold.
    pub moves: u64,
    /// How many processes are privileged at the end.
    pub privileged: usize,
    /// The step since which the ring has met the model's target. That is as much as one execution
    /// can tell of an inferred legitimate set.
    pub settled_since: Option<u64>,
    /// The first step that left a declared legitimate set.
    pub left_at: Option<u64>,
}

impl Simulation {
    /// The first configuration, process by process.
    pub fn first(&self) -> Vec<&[i64]> {
        self.states(&self.first)
    }

    /// The last configuration, process by process.
    pub fn last(&self) -> Vec<&[i64]> {
        self.states(&self.last)
    }

    /// Whether it met a deadlock, or left the assumption or a declared legitimate set.
    pub fn failed(&self) -> bool {
        matches!(self.end, End::Deadlock | End::LeftAssumption) || self.left_at.is_some()
    }

    /// The listed steps, with every configuration in full.
    pub fn trace(&self, instance: &Instance) -> Trace {
        let mut configuration: Vec<_> = self.first().into_iter().map(Vec::from).collect();
        let (mut configurations, mut steps) = (vec![configuration.clone()], Vec::new());
        for step in &self.listed {
            let fire = |change: &Change| {
                configuration[change.process].clone_from(&change.after);
                Firing {
                    process: change.process,
                    rule: instance.rule_name(change.rule).to_owned(),
                }
            };
            steps.push(step.changes.iter().map(fire).collect());
            configurations.push(configuration.clone());
        }
        Trace {
            variables: instance.variables(),
            configurations,
            steps,
            loop_start: None,
        }
    }

    fn states<'a>(&self, values: &'a [i64]) -> Vec<&'a [i64]> {
        let each = values.len() / self.n;
        (0..self.n).map(|p| &values[p * each..][..each]).collect()
    }

    pub(crate) fn new(ring: &Simulator) -> Self {
        Self {
            n: ring.n(),
            first: ring.outcomes.values.clone(),
            last: Vec::new(),
            end: End::Done,
            listed: Vec::new(),
            steps: 0,
            moves: 0,
            privileged: 0,
            settled_since: ring.is_settled().then_some(0),
            left_at: None,
        }
    }

    /// Notes a step that `ring` is about to take.
    pub(crate) fn before(&mut self, ring: &Simulator, moves: &[Update], most_listed: u64) {
        if self.steps < most_listed && self.moves < MOST_LISTED_MOVES {
            let change = |update: &Update| Change {
                process: update.process,
                rule: update.rule,
                before: ring.state(update.process).to_vec(),
                after: update.next.to_vec(),
            };
            self.listed.push(ListedStep {
                privileged: ring.privileged().len(),
                settled: self.settled_since.is_some(),
                changes: moves.iter().map(change).collect(),
            });
        }
        self.moves += moves.len() as u64;
    }

    /// Notes where that step has led.
    pub(crate) fn after(&mut self, ring: &Simulator) {
        if ring.is_settled() {
            self.settled_since.get_or_insert(self.steps + 1);
        } else if self.settled_since.take().is_some()
            && ring.instance.spec().declared_legitimate
            && ring.distance_from_assumption() == 0
        {
            self.left_at.get_or_insert(self.steps);
        }
        self.steps += 1;
    }

    pub(crate) fn ended(self, end: End, ring: Simulator) -> Self {
        Self {
            end,
            privileged: ring.privileged().len(),
            last: ring.outcomes.values,
            ..self
        }
    }
}
