//! Finds the flaws of candidate tables, by the obligations of the model.
//!
//! A small ring is listed once, and then searched here for each candidate. A larger one goes to the
//! verifier, unless a loop lies where those of earlier candidates did.

mod candidate;
mod configurations;
mod critic;
mod flaw;
mod turns;

pub use critic::{Critic, Strategy};
pub use flaw::Flaw;

use crate::rules::Wording;
use crate::specification::Specification;
use candidate::{Candidate, Decided};
use configurations::Configurations;
use ringcheck_base::{Budget, Finding, Limit, Progress};
use ringcheck_model::{
    Entry, Filling, Forbidden, Obligation, Process, Processes, Region, Sketch, Tables,
};
use ringcheck_state::Encoding;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use turns::{Trap, Turns};

/// The most configurations or steps that are held against a candidate for one obligation.
const MOST_FLAWS: usize = 16;

/// The work that a run of the verifier counts for, and how many configurations add one more unit.
const VERIFIER_WORK: u64 = 100_000;
const CONFIGURATIONS_A_UNIT: u64 = 4;

/// What the flaws are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoded {
    /// A formula that knows only the table, so that a livelock needs its escape from an inferred L.
    /// Rings with up to this many configurations are listed.
    Table { listed: u64 },
    /// A formula with a variable for each configuration in L. Every ring is small enough to list.
    LegitimateSet,
}

pub struct Inspector {
    pub specification: Specification,
    encoded: Encoded,
    /// For each ring, its obligations, and its configurations if they fit a word.
    rings: Vec<(Vec<Obligation>, Option<Configurations>)>,
    /// The job's limits, without its progress: these searches are too small to be news.
    budget: Budget,
    candidates: AtomicU64,
    passed_rings: AtomicUsize,
}

struct Quiet;

impl Progress for Quiet {
    fn phase(&self, _: &str, _: Option<u64>) {}
    fn advance(&self, _: u64) {}
}

impl Inspector {
    pub fn new(
        specification: Specification,
        encoded: Encoded,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let sketch = &specification.sketch;
        let listed = match encoded {
            Encoded::Table { listed } => listed,
            Encoded::LegitimateSet => u64::MAX,
        };
        let prepare = |ring: &Tables<Entry>| {
            let spec = ring.spec();
            let obligations = spec
                .properties()
                .into_iter()
                .filter_map(|p| spec.obligations(p));
            Ok((
                obligations.flatten().collect(),
                Configurations::new(ring, listed, budget)?,
            ))
        };
        Ok(Self {
            rings: sketch
                .rings()
                .iter()
                .map(prepare)
                .collect::<Result<_, Limit>>()?,
            specification,
            encoded,
            budget: budget.clone().with_progress(Arc::new(Quiet)),
            candidates: AtomicU64::new(0),
            passed_rings: AtomicUsize::new(0),
        })
    }

    pub fn sketch(&self) -> &Sketch {
        &self.specification.sketch
    }

    /// The number of candidates so far.
    pub fn candidates(&self) -> u64 {
        self.candidates.load(Relaxed)
    }

    /// The most of the smallest rings on which one candidate had no flaw.
    pub fn passed_rings(&self) -> usize {
        self.passed_rings.load(Relaxed)
    }

    /// Some flaws of `filling` on the smallest ring on which it has any.
    pub fn flaws(&self, filling: &Filling, critic: &mut Critic) -> Result<Vec<Flaw>, Limit> {
        self.candidates.fetch_add(1, Relaxed);
        let decided = candidate::decide(self.sketch(), filling);
        for (index, ring) in self.sketch().rings().iter().enumerate() {
            let (obligations, configurations) = &self.rings[index];
            let mut candidate = configurations
                .as_ref()
                .map(|all| self.candidate(ring, all, &decided));
            let flaws = match &mut candidate {
                Some(listed) if listed.configurations.is_listed() => {
                    listed.locate();
                    self.listed_flaws(listed, obligations, critic)?
                }
                _ => self.unlisted_flaws(ring, candidate.as_ref(), filling, critic)?,
            };
            if !flaws.is_empty() {
                return Ok(flaws);
            }
            self.passed_rings.fetch_max(index + 1, Relaxed);
        }
        Ok(Vec::new())
    }

    /// Whether `filling` has no flaw. Every ring must be listed.
    pub fn works(&self, filling: &Filling) -> Result<bool, Limit> {
        let decided = candidate::decide(self.sketch(), filling);
        for (ring, (obligations, all)) in self.sketch().rings().iter().zip(&self.rings) {
            let all = all.as_ref().expect("it is listed");
            let mut candidate = self.candidate(ring, all, &decided);
            // Most tables deadlock, which shows before L is worked out.
            let is_broken = |obligation: &Obligation| match *obligation {
                Obligation::Empty(Forbidden::Configurations(set)) => {
                    set.region == Region::Anywhere
                        && !ring.spec().assumes
                        && (all.representatives.iter()).any(|&it| candidate.is_selected(it, set))
                }
                _ => false,
            };
            if obligations.iter().any(is_broken) {
                return Ok(false);
            }
            candidate.locate();
            if !members(&candidate, obligations).is_empty() {
                return Ok(false);
            }
            let mut turns = Turns::new(&candidate, self.specification.fairness, &self.budget);
            for (trap, roots) in traps(&candidate, obligations) {
                turns.trap = trap;
                if turns.component_from(&mut roots.into_iter())?.is_some() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn candidate<'a>(
        &'a self,
        ring: &'a Tables<Entry>,
        configurations: &'a Configurations,
        decided: &'a [Decided],
    ) -> Candidate<'a> {
        Candidate {
            sketch: self.sketch(),
            ring,
            configurations,
            relation: self.specification.daemon.steps(),
            decided,
            places: Vec::new(),
        }
    }

    fn escapes(&self, ring: &Tables<Entry>, trap: Trap) -> bool {
        self.encoded != Encoded::LegitimateSet
            && trap.region == Region::Illegitimate
            && !ring.spec().declared_legitimate
    }

    fn listed_flaws(
        &self,
        candidate: &Candidate,
        obligations: &[Obligation],
        critic: &mut Critic,
    ) -> Result<Vec<Flaw>, Limit> {
        critic.work += candidate.places.len() as u64;
        let mut flaws = members(candidate, obligations);
        if !flaws.is_empty() {
            return Ok(flaws);
        }
        let mut turns = Turns::new(candidate, self.specification.fairness, &self.budget);
        for (trap, roots) in traps(candidate, obligations) {
            turns.trap = trap;
            let loops = critic.loops(&mut turns, &roots, self.escapes(candidate.ring, trap))?;
            let enough = !loops.is_empty()
                && (critic.strategy == Strategy::Focused || trap.starving.is_some());
            flaws.extend(loops);
            if enough {
                break;
            }
        }
        critic.work += turns.work();
        Ok(flaws)
    }

    fn unlisted_flaws(
        &self,
        ring: &Tables<Entry>,
        candidate: Option<&Candidate>,
        filling: &Filling,
        critic: &mut Critic,
    ) -> Result<Vec<Flaw>, Limit> {
        let Specification {
            sketch, fairness, ..
        } = &self.specification;
        let search = |trap, roots: Vec<u64>, vouch: bool, critic: &mut Critic| {
            let Some(candidate) = candidate else {
                return Ok(Vec::new());
            };
            let mut turns = Turns::new(candidate, *fairness, &self.budget);
            turns.trap = trap;
            turns.vouched.extend(roots.iter().filter(|_| vouch));
            turns.vouched.sort_unstable();
            let loops = critic.loops(&mut turns, &roots, self.escapes(ring, trap));
            critic.work += turns.work();
            loops
        };
        let livelock = Trap {
            region: Region::Illegitimate,
            starving: None,
        };
        let mut flaws = search(livelock, critic.recent(ring.n()), false, critic)?;
        if !flaws.is_empty() {
            return Ok(flaws);
        }
        let size = candidate.map_or(u64::MAX, |candidate| candidate.configurations.radix.bound());
        critic.work += VERIFIER_WORK + size.min(1 << 40) / CONFIGURATIONS_A_UNIT;
        let Some(report) = self.specification.verify(
            &self.specification.model(filling, Wording::ByRows),
            ring.n(),
            false,
            &self.budget,
        ) else {
            return Ok(flaws);
        };
        let mut limit = None;
        for (property, finding) in report.findings {
            let counterexample = match finding {
                Finding::Fail(counterexample) => counterexample,
                Finding::Pass => continue,
                Finding::Unknown(met) => {
                    limit = Some(met);
                    continue;
                }
            };
            let flaw = Flaw::of(sketch, ring, &counterexample);
            let mut obligations = ring.spec().obligations(property).into_iter().flatten();
            let mut shorter = Vec::new();
            if let (Some(Obligation::NoLoop(set)), Some(candidate), 1..) =
                (obligations.next_back(), candidate, flaw.loop_steps)
            {
                let mut here = flaw.start.clone();
                let roots = flaw.steps[..flaw.loop_steps].iter().map(|step| {
                    step.iter()
                        .for_each(|&(process, state)| here[process] = state);
                    candidate.configurations.radix.encode(&here)
                });
                let trap = Trap {
                    region: set.region,
                    starving: flaw.starved.zip(set.starving),
                };
                shorter = search(trap, roots.collect(), true, critic)?;
            }
            flaws.extend(if shorter.is_empty() {
                vec![flaw]
            } else {
                shorter
            });
        }
        limit.filter(|_| flaws.is_empty()).map_or(Ok(flaws), Err)
    }
}

/// Some members of the sets that are to be empty, in a listed ring.
fn members(candidate: &Candidate, obligations: &[Obligation]) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let is_in = |code: u64, region| candidate.places[code as usize].is_in(region);
    for obligation in obligations {
        let mut found = Vec::new();
        let roots = candidate.configurations.representatives.iter().copied();
        match *obligation {
            Obligation::NoLoop(_) => {}
            Obligation::Empty(Forbidden::Configurations(set)) => {
                let selected =
                    |&code: &u64| is_in(code, set.region) && candidate.is_selected(code, set);
                found.extend(roots.filter(selected).map(|code| (None, code)));
            }
            Obligation::Empty(Forbidden::StepsOutOf(region)) => {
                for code in roots.filter(|&code| is_in(code, region)) {
                    let mut out = None;
                    candidate.steps(code, |next, movers| {
                        let fewer = |(old, _): (Processes, _)| movers.len() < old.len();
                        if !is_in(next, region) && out.is_none_or(fewer) {
                            out = Some((movers, next));
                        }
                    });
                    found.extend(out.map(|(movers, next)| (Some((code, movers)), next)));
                }
            }
        }
        let spread = found
            .iter()
            .step_by(found.len().div_ceil(MOST_FLAWS).max(1));
        flaws.extend(spread.map(|(step, end)| Flaw::along(candidate, step.as_slice(), *end)));
    }
    flaws
}

/// The sets in which no loop may stay in a listed ring, with roots that reach each such loop or a
/// rotation of it.
fn traps<'a>(
    candidate: &'a Candidate,
    obligations: &'a [Obligation],
) -> impl Iterator<Item = (Trap, Vec<u64>)> {
    let sets = obligations
        .iter()
        .filter_map(|obligation| match obligation {
            Obligation::NoLoop(set) => Some(set),
            Obligation::Empty(_) => None,
        });
    sets.flat_map(move |set| {
        let uniform = candidate.ring.is_uniform();
        // A loop that starves any process of a uniform ring has a rotation that starves process 0.
        let processes = if uniform || set.starving.is_none() {
            1
        } else {
            candidate.ring.n()
        };
        Process::all(processes).map(move |process| {
            let starving = set.starving.map(|flag| (process, flag));
            // Outside L such a loop is a livelock, so it is a flaw anywhere. One search can afford that.
            let region = if uniform && starving.is_some() {
                Region::Anywhere
            } else {
                set.region
            };
            let roots = match starving {
                Some(_) => (0..candidate.places.len() as u64)
                    .filter(|&c| candidate.places[c as usize].is_in(region))
                    .collect(),
                None => candidate.configurations.representatives.clone(),
            };
            (Trap { region, starving }, roots)
        })
    })
}
