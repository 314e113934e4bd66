//! The explicit engine: one bit for every configuration.
//!
//! Conditions on single configurations, and steps of the central daemon, are worked out on whole
//! sets, hundreds of configurations to an instruction ([`bits`]). The explorer takes over for what
//! those leave open, for the other daemons, and for every counterexample.

mod arcs;
mod bits;
mod cycles;
mod legitimate;
mod steps;

use crate::ring::Ring;
use crate::{Coverage, Engine, Options, Report, Steps};
use arcs::Arcs;
pub(crate) use bits::Layout;
use bits::{Direction, Moves, Query, Set, Space};
use ringcheck_base::{Budget, Finding, Limit};
use ringcheck_model::{Counterexample, Daemon, Instance, Property, Tables};
use ringcheck_state::Radix;

/// The layout of the configurations, if the two sets that every run needs fit the budget.
pub(crate) fn fit(
    instance: &Instance,
    options: &Options,
    budget: &Budget,
) -> Result<Layout, Limit> {
    let sizes: Option<Vec<usize>> = (0..instance.n())
        .map(|position| instance.states(position))
        .collect();
    let layout = sizes.and_then(|sizes| Layout::new(sizes, &options.tuning)).ok_or_else(|| {
        Limit::Method("an explicit search needs two bits for each configuration, and no memory holds so many".into())
    })?;
    budget.reserve(2 * layout.set_bytes())?;
    Ok(layout)
}

/// Decides every property by visiting every configuration.
pub(crate) fn verify(
    instance: &Instance,
    tables: &Tables,
    layout: Layout,
    options: &Options,
    budget: &Budget,
) -> Result<Report, Limit> {
    let _widest = budget.reserve(widest_step_bytes(tables, options.daemon))?;
    let ring = Ring::new(instance, tables, layout.radix.clone(), options, budget);
    let space = Space::new(layout, tables, budget);
    let run = Run {
        ring,
        space: &space,
    };

    let legitimate = run.legitimate_set()?;
    let properties = tables.spec().properties();
    // The livelock comes last, as it takes longest: a timeout then leaves the others decided.
    let mut findings: Vec<(Property, Finding<Counterexample>)> = Vec::new();
    for &property in properties
        .iter()
        .filter(|&&property| property != Property::NoLivelock)
    {
        let search = match property {
            Property::NoDeadlock => run.deadlock(&legitimate),
            _ => run.check_inside(&legitimate, property),
        };
        findings.push((property, search.into()));
    }
    let closed = findings.contains(&(Property::Closure, Finding::Pass));
    let steps = options.steps.then(|| {
        run.steps(&legitimate, closed)
            .unwrap_or_else(Steps::Unknown)
    });
    let livelock = match steps {
        // Every execution reaches L, fair or not.
        Some(Steps::Bounded { .. }) => Finding::Pass,
        _ => run.livelock(&legitimate, closed).into(),
    };
    findings.push((Property::NoLivelock, livelock));
    findings.sort_by_key(|(property, _)| properties.iter().position(|other| other == property));
    Ok(Report {
        engine: Engine::Explicit,
        configurations: instance.configurations(),
        legitimate: Some(legitimate.count().into()),
        findings,
        coverage: Coverage::Explicit,
        steps,
    })
}

/// The memory that the threads need to list the successors of one configuration each. Where
/// processes move together, their choices multiply.
fn widest_step_bytes(tables: &Tables, daemon: Daemon) -> u64 {
    if daemon == Daemon::Central {
        return 0;
    }
    let choices = |position| {
        let moves = tables
            .at(position)
            .outcomes()
            .iter()
            .map(|outcome| outcome.moves.len())
            .max();
        let choices = moves.unwrap_or(0) + usize::from(daemon == Daemon::Distributed);
        choices.clamp(1, tables.states(position)) as u64
    };
    (0..tables.n()).map(choices).fold(
        128 * rayon::current_num_threads() as u64,
        u64::saturating_mul,
    )
}

/// One run of the engine.
struct Run<'a> {
    ring: Ring<'a, Radix>,
    space: &'a Space<'a>,
}

impl<'a> Run<'a> {
    /// Whether to sweep the steps. Those of several processes at once cannot be. And compiling the
    /// moves reads every view, which on a ring of two or three costs more than a plain search.
    fn sweeps(&self) -> bool {
        let options = self.ring.options;
        let worthwhile = self.space.layout.radix.bound() / 4 > self.space.view_count();
        options.daemon == Daemon::Central && (worthwhile || !options.tuning.shortcuts)
    }

    fn moves(&self, direction: Direction) -> Result<Moves<'a>, Limit> {
        Moves::new(self.space, direction, |_| true)
    }

    /// The steps for the explorer, cut down to arcs where `sound` allows it and the daemon gains.
    fn arcs(&self, sound: bool) -> Arcs<'_, 'a> {
        let split = sound && self.ring.options.daemon == Daemon::Distributed;
        Arcs {
            ring: &self.ring,
            split,
        }
    }

    fn deadlock(&self, legitimate: &Set<'a>) -> Result<Option<Counterexample>, Limit> {
        self.ring.budget.phase("no-deadlock", None);
        let suspects = self
            .ring
            .tables
            .spec()
            .silent
            .then(|| legitimate.complement())
            .transpose()?;
        let found = self.deadlocks()?.first(suspects.as_ref())?;
        Ok(found.map(|code| self.ring.finite_counterexample(&[code])))
    }

    fn deadlocks(&self) -> Result<Query<'a>, Limit> {
        Query::count_is(self.space, &|_, _, outcome| outcome.privileged(), 0, true)
    }

    fn livelock(
        &self,
        legitimate: &Set<'a>,
        closed: bool,
    ) -> Result<Option<Counterexample>, Limit> {
        let found = self.fair_loop(legitimate.complement()?, Property::NoLivelock, closed)?;
        found.map(|found| self.ring.livelock(&found)).transpose()
    }

    /// How many steps a search of single configurations may take before sweeps are the better buy.
    fn shortcut_effort(&self) -> u64 {
        let effort = 1000 + self.space.layout.radix.bound() / 2048;
        if self.ring.options.tuning.shortcuts {
            effort
        } else {
            0
        }
    }
}
