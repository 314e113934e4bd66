//! The turns that a table permits, as a system for the search for fair loops.

use ringcheck_base::{Budget, Fairness, Limit, Progress};
use ringcheck_cnf::{BadLoop, Numbering, Problem, RuleTable};
use ringcheck_explore::{
    Actors, Component, DenseMarks, FairSystem, Loop, Probe, System, probe_fair_component,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The configurations of one problem, ready for table after table.
pub struct Ring {
    problem: Problem,
    numbering: Numbering,
    /// The view of each process, for one configuration after another.
    views: Vec<u32>,
    /// One configuration of each class of rotations.
    representatives: Vec<u64>,
    /// The job's limits, without its progress: these searches are too small to be news.
    budget: Budget,
}

struct Quiet;

impl Progress for Quiet {
    fn phase(&self, _: &str, _: Option<u64>) {}
    fn advance(&self, _: u64) {}
}

impl Ring {
    pub fn new(problem: Problem, budget: &Budget) -> Result<Self, Limit> {
        let n = problem.setting.n;
        let numbering = Numbering::new(n, problem.states)?;
        budget.admit((numbering.size() * (4 * n + 32)) as u64)?;
        let mut views = Vec::with_capacity(numbering.size() * n);
        let mut representatives = Vec::new();
        for configuration in 0..numbering.size() {
            views.extend(
                (0..n).map(|process| numbering.view(configuration, process).index() as u32),
            );
            if numbering.least(configuration) == configuration {
                representatives.push(configuration as u64);
                budget.check()?;
            }
        }
        Ok(Self {
            problem,
            numbering,
            views,
            representatives,
            budget: budget.clone().with_progress(Arc::new(Quiet)),
        })
    }

    pub fn views(&self, configuration: u64) -> impl Iterator<Item = usize> {
        let n = self.numbering.processes();
        let views = &self.views[configuration as usize * n..][..n];
        views.iter().map(|&view| view as usize)
    }

    fn privileges(&self, table: &RuleTable, configuration: u64) -> usize {
        let views = self.views(configuration);
        views.filter(|&view| entry(table, view).is_some()).count()
    }

    /// Whether `table` passes all five properties.
    pub fn works(&self, table: &RuleTable) -> Result<bool, Limit> {
        if (self.representatives.iter()).any(|&c| self.privileges(table, c) == 0) {
            return Ok(false);
        }
        let mut turns = Turns::new(self, table);
        for flaw in Flaw::ALL {
            turns.flaw = flaw;
            if turns.component()?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// What is wrong with a loop.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    /// It lies outside L.
    Livelock,
    /// Process 0 is never privileged on it. A loop that starves another is a rotation of one such.
    Starvation,
}

impl Flaw {
    pub const ALL: [Self; 2] = [Self::Livelock, Self::Starvation];
}

/// The turns that can lie on a loop with a flaw, as far as the known entries of a table tell.
pub struct Turns<'a> {
    pub ring: &'a Ring,
    pub flaw: Flaw,
    /// For each view, whether a loop may depend on its entry.
    pub known: Vec<bool>,
    table: &'a RuleTable,
    /// What a turn in each view adds to the state.
    changes: Vec<i64>,
    legitimate: Vec<bool>,
    /// The configurations that searches have expanded. Only one thread counts at a time.
    expanded: AtomicU64,
}

impl<'a> Turns<'a> {
    pub fn new(ring: &'a Ring, table: &'a RuleTable) -> Self {
        let states = table.states();
        let change = |view| {
            let own = (view / states % states) as i64;
            entry(table, view).map_or(0, |next| next as i64 - own)
        };
        let mut turns = Self {
            ring,
            flaw: Flaw::Livelock,
            known: vec![true; states.pow(3)],
            table,
            changes: (0..states.pow(3)).map(change).collect(),
            legitimate: Vec::new(),
            expanded: AtomicU64::new(0),
        };
        turns.legitimate = turns.largest_closed_set();
        turns
    }

    /// The work done so far, in units that take about as long as the solver's ticks.
    pub fn work(&self) -> u64 {
        6 * self.expanded.load(Relaxed) + self.legitimate.len() as u64
    }

    fn after(&self, configuration: u64, process: usize, view: usize) -> u64 {
        let weight = self.ring.numbering.weight(process) as i64;
        configuration.wrapping_add_signed(self.changes[view] * weight)
    }

    fn largest_closed_set(&self) -> Vec<bool> {
        let Self { ring, table, .. } = self;
        let configurations = 0..ring.numbering.size() as u64;
        let exact = |c| ring.privileges(table, c) == ring.problem.setting.k;
        let mut inside: Vec<bool> = configurations.clone().map(exact).collect();
        let mut members: Vec<u64> = configurations.filter(|&c| inside[c as usize]).collect();
        loop {
            let before = members.len();
            members.retain(|&c| {
                let mut views = ring.views(c).enumerate();
                inside[c as usize] = views.all(|(p, view)| inside[self.after(c, p, view) as usize]);
                inside[c as usize]
            });
            if members.len() == before {
                return inside;
            }
        }
    }

    /// Whether a loop with the flaw may pass through `configuration`.
    fn admits(&self, configuration: u64) -> bool {
        match self.flaw {
            Flaw::Livelock => !self.legitimate[configuration as usize],
            Flaw::Starvation => (self.ring.views(configuration).next())
                .is_some_and(|view| self.known[view] && entry(self.table, view).is_none()),
        }
    }

    fn fairness(&self) -> Fairness {
        self.ring.problem.setting.fairness
    }

    /// A component that holds a loop with the flaw, if there is any.
    pub fn component(&self) -> Result<Option<Component<u64>>, Limit> {
        match self.flaw {
            // A rotation of a livelock is a livelock, so one passes through a representative.
            Flaw::Livelock => self.component_from(&mut self.ring.representatives.iter().copied()),
            Flaw::Starvation => self.component_from(&mut (0..self.ring.numbering.size() as u64)),
        }
    }

    /// Such a component that can be reached from one of `roots`.
    pub fn component_from(
        &self,
        roots: &mut dyn Iterator<Item = u64>,
    ) -> Result<Option<Component<u64>>, Limit> {
        let budget = &self.ring.budget;
        let clean = DenseMarks::new(self.ring.numbering.size() as u64, budget)?;
        let roots = roots.filter(|&root| self.admits(root));
        match probe_fair_component(self, self.fairness(), roots, u64::MAX, &clean, budget)? {
            Probe::Found(component) => Ok(Some(component)),
            Probe::Clean => Ok(None),
            Probe::GaveUp => unreachable!("the effort is unbounded"),
        }
    }

    /// A loop in `component`.
    pub fn bad_loop(&self, component: &Component<u64>) -> Result<BadLoop, Limit> {
        let Ring {
            numbering, budget, ..
        } = self.ring;
        // This search may use several threads, so what it adds to the count is not exact.
        let expanded = self.expanded.load(Relaxed);
        let Loop { steps } = Loop::through(self, self.fairness(), component, budget)?;
        (self.expanded).store(expanded + 30 * steps.len() as u64, Relaxed);
        let turn = |(&(_, mover), &(next, _)): (&(u64, Actors), &(u64, Actors))| {
            let process = mover.trailing_zeros() as usize;
            (process, numbering.state(next as usize, process))
        };
        let state = |process| numbering.state(steps[0].0 as usize, process);
        Ok(BadLoop {
            start: (0..numbering.processes()).map(state).collect(),
            turns: (steps.iter().zip(steps.iter().cycle().skip(1)))
                .map(turn)
                .collect(),
            starved: (self.flaw == Flaw::Starvation).then_some(0),
        })
    }
}

impl System for Turns<'_> {
    type State = u64;

    fn successors(&self, configuration: u64, mut visit: impl FnMut(u64, Actors)) {
        (self.expanded).store(self.expanded.load(Relaxed) + 1, Relaxed);
        let idle_turns = self.fairness() == Fairness::Weak;
        for (process, view) in self.ring.views(configuration).enumerate() {
            if self.known[view] && (idle_turns || entry(self.table, view).is_some()) {
                let next = self.after(configuration, process, view);
                if self.admits(next) {
                    visit(next, 1 << process);
                }
            }
        }
    }
}

impl FairSystem for Turns<'_> {
    /// Every process can always take a turn, so a weakly fair loop gives one to each.
    fn enabled(&self, _: u64) -> Actors {
        (1 << self.ring.numbering.processes()) - 1
    }
}

fn entry(table: &RuleTable, view: usize) -> Option<usize> {
    table.entry(ringcheck_cnf::View::of(table.states(), [0, 0, view]))
}
