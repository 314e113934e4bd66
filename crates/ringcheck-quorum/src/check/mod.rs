//! What can be told from the sets alone, without running a protocol.

mod cycle;
mod intersection;
mod reassignment;

pub use cycle::{Cycle, find_cycle};
pub use intersection::{Disjoint, SetName, find_disjoint};

pub(crate) use intersection::meet_with_self;

use crate::{Process, Quorums};
use itertools::Itertools;
use ringcheck_base::{Budget, Finding, Limit};

/// The least K with n <= K(K - 1) + 1.
///
/// If each set has K members and each arbiter is in K sets, one set meets at most K(K - 1) others.
pub fn least_size(n: usize) -> usize {
    let enough = |k: &usize| n <= k * (k - 1) + 1;
    (1..).find(enough).expect("the range has no end")
}

/// The least, the greatest and the sum of some counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread {
    /// The least.
    pub min: usize,
    /// The greatest.
    pub max: usize,
    /// The sum.
    pub total: usize,
    /// How many counts there are.
    pub count: usize,
}

impl Spread {
    fn of(counts: impl Iterator<Item = usize> + Clone) -> Self {
        Self {
            min: counts.clone().min().unwrap_or(0),
            max: counts.clone().max().unwrap_or(0),
            total: counts.clone().sum(),
            count: counts.count(),
        }
    }

    /// The mean.
    pub fn mean(&self) -> f64 {
        self.total as f64 / self.count as f64
    }
}

/// The result of [`check`], over the sets of all the systems given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// Whether every two sets meet.
    pub intersection: Finding<Disjoint>,
    /// Whether every two sets are known to share exactly one process.
    pub meet_exactly_once: bool,
    /// Whether the sets do not meet, and would if each process were in its own.
    pub meet_with_self: bool,
    /// The sizes of the sets.
    pub sizes: Spread,
    /// [`least_size`] for this n. It says nothing of separate arbiters.
    pub least_size: Option<usize>,
    /// For each arbiter, the number of sets that hold it.
    pub loads: Vec<usize>,
    /// The spread of `loads`.
    pub load: Spread,
    /// The messages for one entry without contention, those to oneself included: a REQUEST and a
    /// GRANT for each member of R_i, and a RELEASE for each member of I_i.
    pub messages: Spread,
    /// What holds for each system on its own, in the order given.
    pub systems: Vec<SystemAnalysis>,
}

/// The facts about one system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemAnalysis {
    /// The processes that are not in their own set.
    pub outsiders: Vec<Process>,
    /// For each process, whose set it should take so that everyone is in their own. `None` if that
    /// is so already, or cannot be had.
    pub reassignment: Result<Option<Vec<Process>>, Limit>,
    /// Requesters on which the basic protocol deadlocks, if there are any.
    pub cycle: Option<Cycle>,
}

/// Analyses one system, or several that are to be used in turn. Only `requesters` take part in
/// the test for deadlock.
///
/// # Panics
///
/// If there is no system, if they differ in their processes or arbiters, or if a requester is no process.
pub fn check(systems: &[&Quorums], requesters: &[Process], budget: &Budget) -> Analysis {
    let n = systems[0].n();
    let arbiters = systems[0].arbiters();
    assert!(
        systems
            .iter()
            .map(|system| (system.processes(), system.arbiters()))
            .all_equal()
    );
    let sets = systems.iter().flat_map(|system| system.sets());
    let mut loads = vec![0; arbiters.clone().count()];
    for &member in sets.clone().flatten() {
        loads[(member - arbiters.start()) as usize] += 1;
    }
    let messages = systems.iter().flat_map(|system| {
        let cost = |i| 2 * system.set(i).len() + system.inform(i).len();
        system.processes().map(cost)
    });
    let intersection = Finding::from(find_disjoint(systems, budget));
    // An arbiter is shared by each pair of its sets. If all pairs share one and the sum is the
    // number of pairs, none shares two.
    let pairs = |count: usize| count as u64 * (count as u64).saturating_sub(1) / 2;
    let shared: u64 = loads.iter().map(|&load| pairs(load)).sum();
    let alone = |system: &&Quorums| SystemAnalysis {
        outsiders: system.outsiders().collect(),
        reassignment: reassignment::find(system, budget),
        cycle: find_cycle(system, requesters),
    };
    Analysis {
        meet_exactly_once: intersection == Finding::Pass && shared == pairs(n * systems.len()),
        meet_with_self: intersection.counterexample().is_some() && meet_with_self(systems, budget),
        intersection,
        sizes: Spread::of(sets.map(Vec::len)),
        least_size: (!systems[0].has_separate_arbiters()).then(|| least_size(n)),
        load: Spread::of(loads.iter().copied()),
        loads,
        messages: Spread::of(messages),
        systems: systems.iter().map(alone).collect(),
    }
}
