//! Takes the assignments of a model's inputs one at a time.
//!
//! No step changes an input, so each execution stays within one assignment, and an obligation holds
//! exactly when it holds for all of them. Rotation maps a uniform ring with one assignment to the
//! same ring with another, so one of each set of rotations stands for the rest.

use crate::ledger::{Ledger, LedgerEntry};
use crate::{Coverage, Distances, Halt, Job, Options, Report, WorstCase, auto, explicit};
use itertools::Itertools;
use num_bigint::BigUint;
use rayon::prelude::*;
use ringcheck_base::{Finding, Limit, Verdict};
use ringcheck_model::{Configuration, Local, Obligation, Process, Region};
use ringcheck_state::least_rotation;

/// The most assignments that are looked at, and the most that are searched.
const MOST_ASSIGNMENTS: u64 = 1 << 22;
const MOST_SEARCHES: usize = 1 << 16;
/// To start a search costs about as much as to visit so many configurations.
const START: u64 = 1 << 18;
/// Searches of up to so many configurations run side by side, in batches.
const SMALL: u64 = 1 << 25;
const BATCH: usize = 32;

/// The values of the inputs at each process, and how many assignments they stand for.
pub(crate) struct InputValues(Configuration, u64);

/// The assignments to search, unless it is better to take them all at once.
pub(crate) fn assignments(job: &Job) -> Result<Option<Vec<InputValues>>, Limit> {
    let (instance, inputs, n) = (job.instance, job.instance.inputs(), job.instance.n());
    let domains = Process::all(n)
        .cartesian_product(&inputs)
        .map(|(p, &v)| instance.domain(p, v).len());
    let count = domains.fold(1, u64::saturating_mul);
    let (whole, fits) = (instance.configurations(), explicit::fit(job).is_ok());
    let small = job.tuning.shortcuts && whole <= START.into();
    // Probabilities, and the evidence about them, are for the whole ring.
    let chances = job.by_chance() || job.options.within.is_some();
    if !(2..=MOST_ASSIGNMENTS).contains(&count) || small || chances {
        return Ok(None);
    }
    let choices = |process| {
        let values = inputs
            .iter()
            .map(|&v| instance.domain(process, v).values().collect_vec());
        values.multi_cartesian_product().collect_vec()
    };
    let choices = Process::all(n).map(choices).collect_vec();
    let (may_exist, mut kept) = (instance.input_filter(), Vec::new());
    for digits in choices
        .iter()
        .map(|all| 0..all.len())
        .multi_cartesian_product()
    {
        job.budget.check()?;
        let mut stands_for = 1;
        if instance.is_uniform() {
            // There are at least two processes, so each has fewer than 2^16 choices.
            let twice = digits
                .iter()
                .map(|&digit| Local::new(digit))
                .collect_vec()
                .repeat(2);
            if least_rotation(&twice) != 0 {
                continue;
            }
            stands_for += (1..n)
                .take_while(|&turn| twice[turn..][..n] != twice[..n])
                .count() as u64;
        }
        let values = choices
            .iter()
            .zip(digits)
            .map(|(all, digit)| all[digit].clone())
            .collect();
        if may_exist(&values) {
            kept.push(InputValues(values, stands_for));
        }
        if kept.len() > MOST_SEARCHES {
            return Ok(None);
        }
    }
    let cheaper = (&whole / count + START) * kept.len() < whole;
    Ok((cheaper || !fits || !job.tuning.shortcuts).then_some(kept))
}

/// Fills in `ledger` from one search for each of `assignments`.
pub(crate) fn run(job: &Job, assignments: &[InputValues], ledger: &mut Ledger) -> Result<(), Halt> {
    let options = &Options {
        certificate: false,
        ..*job.options
    };
    let size = |InputValues(values, _): &_| job.instance.with_inputs(values).configurations();
    let small = assignments
        .first()
        .is_some_and(|first| size(first) <= SMALL.into());
    let (mut total, mut searches): (Option<Combined>, _) = (None, 0);
    for batch in assignments.chunks(if small { BATCH } else { 1 }) {
        let search = |InputValues(values, stands_for): &InputValues| {
            let instance = &job.instance.with_inputs(values);
            let job = Job {
                instance,
                options,
                ..*job
            };
            let mut part = Ledger::new(&job, &|_| {});
            // One loop is enough, and to find and shorten another is costly.
            let failed = total.iter().flat_map(|total| &total.entries);
            part.adopt(
                failed.map(|entry| match (entry.obligation, entry.finding.verdict()) {
                    (Obligation::NoLoop(_), Verdict::Fail) => Some(entry),
                    _ => None,
                }),
            );
            match auto::run(&job, &mut part) {
                Ok(_) => {}
                Err(Halt::NoConfiguration) => return Ok(None),
                Err(Halt::Limit(limit)) => part.explain(|_| limit.clone()),
                Err(halt) => return Err(halt),
            }
            Ok(Some(Combined::of(part.entries, part.report, *stands_for)))
        };
        let parts: Vec<_> = batch.par_iter().map(search).collect();
        for part in parts {
            if let Some(part) = part? {
                total = Some(total.take().map_or(part.clone(), |total| total.and(part)));
                searches += 1;
            }
        }
        let so_far = total.iter().flat_map(|total| &total.entries);
        ledger.adopt(
            so_far.map(|entry| Some(entry).filter(|e| e.finding.verdict() == Verdict::Fail)),
        );
        job.budget.check()?;
    }
    let Combined { entries, report } = total.ok_or(Halt::NoConfiguration)?;
    ledger.report = Report {
        assignments: Some(searches),
        ..report
    };
    ledger.adopt(entries.iter().map(Some));
    Ok(())
}

/// What some of the searches come to together.
#[derive(Clone)]
struct Combined {
    entries: Vec<LedgerEntry>,
    report: Report,
}

impl Combined {
    fn of(entries: Vec<LedgerEntry>, mut report: Report, times: u64) -> Self {
        report.configurations *= times;
        report
            .legitimate
            .iter_mut()
            .for_each(|count| *count *= times);
        for (_, worst) in &mut report.measures {
            if let WorstCase::Bounded {
                distances: Some(distances),
                ..
            } = worst
            {
                distances
                    .histogram
                    .iter_mut()
                    .for_each(|count| *count *= times);
            }
        }
        Self { entries, report }
    }

    fn and(mut self, other: Self) -> Self {
        // A counterexample outside L is the more telling.
        let rank = |entry: &LedgerEntry| {
            let fails = matches!(entry.finding, Finding::Fail(_));
            (
                entry.finding.verdict(),
                fails && entry.broken.region() == Region::Illegitimate,
            )
        };
        for (entry, other) in self.entries.iter_mut().zip(other.entries) {
            if rank(&other) > rank(entry) {
                *entry = other;
            }
        }
        let (report, other) = (&mut self.report, other.report);
        report.configurations += other.configurations;
        report.legitimate =
            (report.legitimate.take()).and_then(|count: BigUint| Some(count + other.legitimate?));
        match (&mut report.coverage, other.coverage) {
            (Coverage::Reduced(sum), Coverage::Reduced(more)) => {
                sum.moves_before += more.moves_before;
                sum.moves_after += more.moves_after;
                sum.visited += more.visited;
                sum.exhausted &= more.exhausted;
            }
            (Coverage::Explicit, coverage) => {
                (report.coverage, report.engine) = (coverage, other.engine)
            }
            _ => {}
        }
        for ((_, worst), (_, other)) in report.measures.iter_mut().zip(other.measures) {
            *worst = worse(worst.clone(), other);
        }
        self
    }
}

fn worse(first: WorstCase, second: WorstCase) -> WorstCase {
    use WorstCase::{Bounded, Unbounded, Unknown};
    match (first, second) {
        (Unbounded, _) | (_, Unbounded) => Unbounded,
        (Unknown(limit), _) | (_, Unknown(limit)) => Unknown(limit),
        (
            Bounded {
                worst_case: a,
                distances: near,
            },
            Bounded {
                worst_case: b,
                distances: far,
            },
        ) => {
            let add = |(near, far): (Distances, Distances)| {
                let (mut greater, lesser) = if b > a { (far, near) } else { (near, far) };
                let counts = greater.histogram.iter_mut().zip(lesser.histogram);
                counts.for_each(|(sum, count)| *sum += count);
                greater
            };
            Bounded {
                worst_case: a.max(b),
                distances: near.zip(far).map(add),
            }
        }
    }
}
