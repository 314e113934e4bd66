//! Decides exclusion and freedom from deadlock for a protocol on some sets.

use crate::check::meet_with_self;
use crate::search::{Exploration, Patience, Unexplored, search};
use crate::{Options, Process, Property, Quorums, Trace, find_cycle, find_disjoint};
use itertools::Itertools;
use ringcheck_base::{Budget, Finding, Limit, Verdict};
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
    verify_watched(quorums, options, budget, &|_| {})
}

/// As [`verify`], but shows `watch` what is known, at the start and after each level of a search.
pub fn verify_watched(
    quorums: &Quorums,
    options: &Options,
    budget: &Budget,
    watch: &dyn Fn(&Interim),
) -> Report {
    let mut known = Interim {
        furthest: Exploration::default(),
        scouted: [None, None],
        started: Instant::now(),
    };
    watch(&known);
    let explore = |known: &mut Interim, before_failure, after_failure| {
        budget.phase("exploring states", None);
        let patience = Patience {
            before_failure,
            after_failure,
        };
        // Each search takes the same levels, so the one with more states knows all that the other does.
        let mut keep = |found: &Exploration| {
            if found.states >= known.furthest.states {
                known.furthest = found.clone();
                watch(known);
            }
        };
        let found = search(quorums, options, patience, budget, &mut keep);
        keep(&found);
        found.limit
    };
    let mut limit = explore(&mut known, GLANCE, GLANCE.min(options.patience));
    if limit.is_some() {
        scout(quorums, options, budget, &mut |traces| {
            known.scouted = traces.clone();
            watch(&known);
        });
        let has_failed = known.scouted.iter().any(Option::is_some);
        let before_failure = if has_failed {
            options.patience
        } else {
            u64::MAX
        };
        limit = explore(&mut known, before_failure, options.patience);
    }
    let mut report = known.conclude(limit);
    report.meet_with_self = report.finding(Property::Exclusion).verdict() == Verdict::Fail
        && !options.protocol.asks_everyone()
        && matches!(find_disjoint(&[quorums], budget), Ok(Some(_)))
        && meet_with_self(&[quorums], budget);
    report
}

/// What a verification has found so far.
#[derive(Clone)]
pub struct Interim {
    furthest: Exploration,
    scouted: [Option<Trace>; 2],
    started: Instant,
}

impl Interim {
    /// The report if `limit` ends the verification here. No property passes in it.
    pub fn stopped_by(self, limit: Limit) -> Report {
        self.conclude(Some(limit))
    }

    /// Without a limit, the furthest search has come to its end.
    fn conclude(mut self, limit: Option<Limit>) -> Report {
        let Exploration {
            mut traces,
            states,
            depth,
            ..
        } = self.furthest;
        let finding = |property: Property| {
            let fallback = self.scouted[property as usize].take();
            let finding = match (traces[property as usize].take(), &limit, fallback) {
                (Some(trace), ..) | (None, Some(_), Some(trace)) => Finding::Fail(Counterexample {
                    shortest: trace.steps.len() <= depth + 1,
                    trace,
                }),
                (None, Some(limit), None) => Finding::Unknown(limit.clone()),
                (None, None, None) => Finding::Pass,
                (None, None, Some(_)) => unreachable!("the full search covers every execution"),
            };
            (property, finding)
        };
        Report {
            findings: Property::ALL.map(finding),
            states,
            depth,
            time: self.started.elapsed(),
            meet_with_self: false,
        }
    }
}

/// Looks for counterexamples in which only a few ask, in case the whole system is out of reach.
///
/// A requester need not ask, so each is a counterexample of the whole system too. One more
/// requester multiplies the states many times over, so this costs little beside the full search.
fn scout(
    quorums: &Quorums,
    options: &Options,
    budget: &Budget,
    keep: &mut dyn FnMut(&[Option<Trace>; 2]),
) {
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
        let found = search(quorums, &options, patience, budget, &mut |_| {});
        for (kept, new) in traces.iter_mut().zip(found.traces) {
            *kept = kept.take().or(new);
        }
        keep(&traces);
        found.limit.is_none() && traces.iter().all(Option::is_none)
    };
    for few in suspects {
        try_with(few);
    }
    (2..everyone.len()).all(|count| try_with(everyone[..count].to_vec()));
}
