//! A ring with coins: how its configurations are numbered, and what each process can do.

use crate::{Beyond, Orbits};
use itertools::Itertools;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{
    Daemon, Instance, KindId, Local, Outcome, Process, RuleId, StepRelation, Table, Tables,
};

/// A set of processes leaves two bits of a word free.
pub(crate) const MAX_PROCESSES: usize = 30;

/// A configuration as a mixed-radix number, with process 0 as the most significant digit.
pub type Code = u32;
/// A set of processes that is small enough to keep for each configuration: bit i is process i.
pub(crate) type ProcessMask = u32;
/// The state of each process, and then zeros.
pub(crate) type States = [Local; MAX_PROCESSES];

/// An enabled rule, and the probability of each state that it may give.
#[derive(Debug)]
pub(crate) struct EnabledRule {
    pub rule: RuleId,
    pub results: Vec<(Local, f64)>,
}

/// A ring under a daemon, as a Markov decision process.
///
/// A dense array over the configurations is indexed by *slot*. That is a number like the [`Code`],
/// but with its digits in the order 1, 2, ..., n-1, 0, which is that of the contraction.
pub struct Mdp<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) tables: &'a Tables,
    pub(crate) budget: &'a Budget,
    pub(crate) steps: StepRelation,
    /// The daemon has no say: it draws the mover and its rule.
    pub(crate) random: bool,
    pub(crate) n: usize,
    /// The number of configurations, assumed or not.
    pub(crate) size: usize,
    pub(crate) sites: Vec<Digit<'a>>,
    /// The configurations that the model assumes away.
    pub(crate) absent: Orbits,
    /// By kind of process and outcome.
    actions: Vec<Vec<Vec<EnabledRule>>>,
}

/// One process.
pub(crate) struct Digit<'a> {
    pub table: &'a Table,
    pub states: u32,
    /// What a unit of its state adds to the code.
    pub code_weight: u32,
    /// What it adds to the slot.
    pub slot_weight: u32,
    kind: KindId,
}

impl<'a> Mdp<'a> {
    /// Fails unless the configurations of `instance` can be numbered.
    pub fn fits(instance: &Instance) -> Result<(), Limit> {
        let fits = instance.n() <= MAX_PROCESSES && instance.configurations() <= Code::MAX.into();
        fits.then_some(()).ok_or(Limit::method(Beyond::Size))
    }

    /// The ring of `instance`, whose `tables` these are, under `daemon`.
    pub fn new(
        instance: &'a Instance,
        tables: &'a Tables,
        daemon: Daemon,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        Self::fits(instance)?;
        let (n, random) = (tables.n(), daemon == Daemon::Random);
        let after = |first: usize| {
            (first..n)
                .map(|p| tables.states(Process(p)) as u32)
                .product::<u32>()
        };
        let site = |process: Process| Digit {
            table: tables.at(process),
            states: tables.states(process) as u32,
            code_weight: after(process.index() + 1),
            slot_weight: match process {
                Process(0) => 1,
                _ => after(process.index() + 1) * tables.states(Process(0)) as u32,
            },
            kind: tables.kind(process),
        };
        let of_kind = |table: &Table| {
            let outcomes = table.outcomes().iter();
            outcomes.map(|outcome| actions(outcome, random)).collect()
        };
        let mut mdp = Self {
            instance,
            tables,
            budget,
            steps: daemon.steps(),
            random,
            n,
            size: after(0) as usize,
            sites: tables.processes().map(site).collect(),
            absent: Orbits::default(),
            actions: tables.protocol().kinds().iter().map(of_kind).collect(),
        };
        if let Some(assumption) = &tables.conditions().assumption {
            mdp.absent = mdp.orbits(&|x| !tables.meets(x, assumption))?;
        }
        Ok(mdp)
    }

    #[inline]
    pub(crate) fn decode(&self, mut code: Code) -> States {
        let mut x = States::default();
        for (state, site) in x.iter_mut().zip(&self.sites).rev() {
            (*state, code) = (Local((code % site.states) as u16), code / site.states);
        }
        x
    }

    pub(crate) fn encode(&self, x: &[Local]) -> Code {
        let digit = |(site, &state): (&Digit, &Local)| site.code_weight * u32::from(state.0);
        self.sites.iter().zip(x).map(digit).sum()
    }

    #[inline]
    pub(crate) fn slot(&self, code: Code) -> usize {
        let first = &self.sites[0];
        (code % first.code_weight * first.states + code / first.code_weight) as usize
    }

    pub(crate) fn code(&self, slot: usize) -> Code {
        let (first, slot) = (&self.sites[0], slot as u32);
        slot % first.states * first.code_weight + slot / first.states
    }

    /// The processes in the order of the digits of a slot.
    #[inline]
    pub(crate) fn process_at(&self, digit: usize) -> Process {
        Process(digit).right(self.n)
    }

    /// What `process` can do in the configuration `x`.
    #[inline(always)]
    pub(crate) fn actions(&self, x: &States, process: Process) -> &[EnabledRule] {
        let site = &self.sites[process];
        &self.actions[site.kind][site.table.outcome_id(process.view(&x[..self.n]))]
    }

    pub(crate) fn privileged(&self, code: Code) -> ProcessMask {
        let x = self.decode(code);
        let bit = |process: Process| {
            ProcessMask::from(!self.actions(&x, process).is_empty()) << process.0
        };
        Process::all(self.n).map(bit).sum()
    }

    /// Whether the daemon may have more than one choice somewhere.
    pub(crate) fn has_choices(&self) -> bool {
        let mut views = self.actions.iter().flatten();
        !self.random && (self.steps.waiting || views.any(|actions| actions.len() > 1))
    }

    /// A bound on the relative error of one step's value of a vector without negative entries.
    ///
    /// No such sum cancels, so each rounding adds at most half an epsilon to the relative error. A
    /// term passes through each process once. There its probability has taken four roundings and
    /// one for each equal result merged into it, and it meets one product, one addition for each
    /// result, and the random daemon's three. The bound is about twice all that.
    pub(crate) fn rounding(&self) -> f64 {
        let roundings = |site: &Digit| {
            let moves = site.table.outcomes().iter().map(|o| o.moves.len());
            2 * moves.max().unwrap_or(0) + 8
        };
        self.sites.iter().map(roundings).sum::<usize>() as f64 * f64::EPSILON
    }
}

fn actions(outcome: &Outcome, random: bool) -> Vec<EnabledRule> {
    let by_rule = (0..outcome.moves.len()).chunk_by(|&index| outcome.moves[index].rule);
    let action = |(rule, indices)| {
        let result = |index: usize| (outcome.moves[index].next, outcome.probability(index).get());
        let sorted = Iterator::map(indices, result).sorted_by_key(|result| result.0);
        let merge = |a: (Local, f64), b: (Local, f64)| match a.0 == b.0 {
            true => Ok((a.0, a.1 + b.1)),
            false => Err((a, b)),
        };
        let results = sorted.coalesce(merge).collect();
        EnabledRule { rule, results }
    };
    let all = by_rule.into_iter().map(action);
    if random {
        return all.collect();
    }
    // A daemon gains nothing from a second rule with the same results. If their probabilities differ
    // only past the last bit, that is within the rounding that is allowed for.
    let bits = |&(next, probability): &(Local, f64)| (next, probability.to_bits());
    all.unique_by(|action: &EnabledRule| action.results.iter().map(bits).collect_vec())
        .collect()
}
