//! Decides exclusion and freedom from deadlock for a protocol on some sets.

use crate::check::meet_with_self;
use crate::search::{Exploration, Patience, Unexplored, search};
use crate::{Options, Process, Property, Quorums, Trace, find_cycle, find_disjoint};
use itertools::Itertools;
use ringcheck_base::{Budget, Finding, Verdict};
use std::time::{Duration, Instant};

/// The states that are searched before a few of the requesters are tried on their own.
const GLANCE: u64 = 100_000;
/// The states that a search among a few of the requesters may take.
const SCOUTING: u64 = 5_000_000;

/// An execution that breaks a property. It has been replayed against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The execution.
    pub trace: Trace,
    /// Whether no shorter one exists. If not, the full search stopped before it could tell.
    pub shortest: bool,
}

/// The result of [`verify`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The answer for each of [`Property::ALL`].
    pub findings: [(Property, Finding<Counterexample>); 2],
    /// The states examined: all reachable ones if a property passes.
    pub states: u64,
    /// Every state within this many steps of the start was examined.
    pub depth: usize,
    /// How long it took.
    pub time: Duration,
    /// Whether exclusion fails on sets that do not meet, and would if each process were in its own.
    pub meet_with_self: bool,
}

impl Report {
    /// The answer for both properties together.
    pub fn verdict(&self) -> Verdict {
        Verdict::overall(self.findings.iter().map(|(_, finding)| finding.verdict()))
    }

    /// Whether the search stopped at [`Options::patience`].
    pub fn cut_short(&self) -> bool {
        self.findings.iter().any(|(_, finding)| {
            matches!(finding, Finding::Unknown(limit) if limit.reason() == Some(&Unexplored::CutShort))
        })
    }

    /// The properties that fail, each with its counterexample.
    pub fn counterexamples(&self) -> impl Iterator<Item = (Property, &Counterexample)> {
        let findings = self.findings.iter();
        findings.filter_map(|(property, finding)| Some((*property, finding.counterexample()?)))
    }

    /// The answer for one property.
    pub fn finding(&self, property: Property) -> &Finding<Counterexample> {
        &self.findings[property as usize].1
    }
}

/// Explores every reachable state, in the current rayon pool.
///
/// # Panics
///
/// If a requester is no process of `quorums`.
pub fn verify(quorums: &Quorums, options: &Options, budget: &Budget) -> Report {
    let started = Instant::now();
    let explore = |before_failure, after_failure| {
        budget.phase("exploring states", None);
        let patience = Patience {
            before_failure,
            after_failure,
        };
        search(quorums, options, patience, budget)
    };
    let mut full = explore(GLANCE, GLANCE.min(options.patience));
    let mut scouted = [None, None];
    if full.limit.is_some() {
        scouted = scout(quorums, options, budget);
        let has_failed = scouted.iter().any(Option::is_some);
        let again = explore(
            if has_failed {
                options.patience
            } else {
                u64::MAX
            },
            options.patience,
        );
        // If scouting used up the time, the first search is the one that got further.
        full = match again.limit {
            Some(_) if again.states < full.states => Exploration {
                limit: again.limit,
                ..full
            },
            _ => again,
        };
    }
    let finding = |property: Property| {
        let fallback = scouted[property as usize].take();
        let finding = match (full.traces[property as usize].take(), &full.limit, fallback) {
            (Some(trace), ..) | (None, Some(_), Some(trace)) => Finding::Fail(Counterexample {
                shortest: trace.steps.len() <= full.depth + 1,
                trace,
            }),
            (None, Some(limit), None) => Finding::Unknown(limit.clone()),
            (None, None, None) => Finding::Pass,
            (None, None, Some(_)) => unreachable!("the full search covers every execution"),
        };
        (property, finding)
    };
    let findings = Property::ALL.map(finding);
    let is_unsafe = findings[Property::Exclusion as usize].1.verdict() == Verdict::Fail;
    Report {
        findings,
        states: full.states,
        depth: full.depth,
        meet_with_self: is_unsafe
            && !options.protocol.asks_everyone()
            && matches!(find_disjoint(&[quorums], budget), Ok(Some(_)))
            && meet_with_self(&[quorums], budget),
        time: started.elapsed(),
    }
}

/// Looks for counterexamples in which only a few ask, in case the whole system is out of reach.
///
/// A requester need not ask, so each is a counterexample of the whole system too. One more
/// requester multiplies the states many times over, so this costs little beside the full search.
fn scout(quorums: &Quorums, options: &Options, budget: &Budget) -> [Option<Trace>; 2] {
    let everyone = options.requesters.iter().copied().sorted().dedup();
    let everyone = everyone.collect_vec();
    let mut suspects: Vec<Vec<Process>> = Vec::new();
    if !options.protocol.asks_everyone() {
        if let Ok(Some(pair)) = find_disjoint(&[quorums], budget) {
            suspects.push(pair.map(|set| set.process).to_vec());
        }
        suspects.extend(find_cycle(quorums, &everyone).map(|cycle| cycle.requesters));
        suspects
            .retain(|few| few.len() < everyone.len() && few.iter().all(|p| everyone.contains(p)));
    }
    budget.phase("trying a few requesters", None);
    let mut traces = [None, None];
    let mut try_with = |requesters: Vec<Process>| {
        let patience = Patience {
            before_failure: SCOUTING,
            after_failure: 0,
        };
        let mut options = options.clone();
        options.requesters = requesters;
        let found = search(quorums, &options, patience, budget);
        for (kept, new) in traces.iter_mut().zip(found.traces) {
            *kept = kept.take().or(new);
        }
        found.limit.is_none() && traces.iter().all(Option::is_none)
    };
    for few in suspects {
        try_with(few);
    }
    (2..everyone.len()).all(|count| try_with(everyone[..count].to_vec()));
    traces
}
