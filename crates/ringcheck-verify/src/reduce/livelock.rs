//! Searches the residual for a permitted cycle outside L that makes a real move.

use super::counting::ViewQuery;
use super::regions::Regions;
use super::remainder::Leftover;
use super::residual::Residual;
use super::system::{CoreRing, Mode};
use itertools::iproduct;
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_explore::{
    Component, DenseMarks, Marks, Probe, SparseMarks, Within, find_fair_component,
    probe_fair_component,
};
use ringcheck_model::{Local, Process, Region, RuleId, Tables};
use ringcheck_state::{Encoding, Packing, Word, least_rotation};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The steps of a probe from one seed.
const STEPS_PER_SEED: u64 = 1 << 12;
/// The steps that a probe goes on for after its first livelock.
const STEPS_FOR_CHOICE: u64 = 1 << 16;
/// The most seeds of each period.
const SEEDS: usize = 1024;
/// The numbers of the residual that a thread takes at a time.
const GROUP: u64 = 1 << 14;
/// The turns that a random execution gives to each process, on average.
const TURNS: usize = 64;

/// A search for a livelock.
pub(super) struct LivelockSearch<'a, W> {
    pub regions: &'a Regions<'a, W>,
    pub remainder: &'a Leftover,
}

/// How a search ended.
pub(super) struct SearchEnd<W> {
    pub found: Option<Component<W>>,
    /// A number that the search is sure to have visited, whatever the threads did.
    pub visited: u64,
}

impl<W: Word> LivelockSearch<'_, W> {
    pub fn ring(&self, mode: Mode) -> CoreRing<'_, Packing<W>> {
        self.remainder
            .ring(self.regions.tables, &self.regions.ring.encoding, mode)
    }

    /// Whether `state` is known to lie outside L. Only searches that prove nothing by finding
    /// nothing may use this.
    pub fn outside(&self, state: W) -> bool {
        self.regions.contains_code(Region::Illegitimate, state) == Ok(true)
    }

    /// Looks for a livelock in about `effort` steps, from the most symmetric configurations first.
    /// A ring that cannot break a symmetry livelocks there. Finding none proves nothing.
    pub fn probe(&self, effort: u64, without: &[RuleId]) -> Result<SearchEnd<W>, Limit> {
        let (tables, budget) = (self.regions.tables, self.regions.budget);
        let (n, pairs) = (tables.n(), &self.remainder.changing);
        let ring = CoreRing {
            without,
            ..self.ring(self.remainder.mode)
        };
        let steps = AtomicU64::new(0);
        let system = Within {
            system: &ring,
            keep: |state| {
                steps.fetch_add(1, Relaxed);
                self.outside(state)
            },
        };
        let fairness = self
            .remainder
            .to_check(self.regions.ring.job.options.fairness);
        let may_start =
            |&state: &Local| self.remainder.frozen.is_some() || !pairs.on(0)[state].is_empty();
        let mut firsts = Vec::from_iter(Local::all(tables.states(Process(0))).filter(may_start));
        let mut rng = fastrand::Rng::with_seed(0);
        rng.shuffle(&mut firsts);
        let periods: Vec<_> = (1..=n)
            .filter(|&d| d == n || tables.is_uniform() && n.is_multiple_of(d))
            .collect();
        let clean = SparseMarks::default();
        let pair_count: usize = pairs.on(0).iter().map(Vec::len).sum();
        let mut smallest: Option<Component<W>> = None;
        let mut end = effort;
        for (first, &period) in iproduct!(firsts.into_iter().cycle().take(SEEDS), &periods) {
            // Drawing a seed passes over all pairs, each for about a hundredth of a step.
            if steps.fetch_add((period * pair_count / 100) as u64, Relaxed) >= end {
                break;
            }
            let mut seed = pairs.sample(first, period, &mut rng);
            // The pairs of frozen processes need not be among those that moves change.
            if self.remainder.frozen.is_some() && period == n && (seed.is_none() || rng.bool()) {
                steps.fetch_add((TURNS * n / 16) as u64, Relaxed);
                seed = Some(settled(tables, &mut rng));
            }
            let seed = seed
                .map(|x| ring.state(&x))
                .filter(|&seed| self.outside(seed));
            let share = if smallest.is_some() {
                STEPS_PER_SEED
            } else {
                STEPS_PER_SEED.max(effort / 32)
            };
            let Probe::Found(found) =
                probe_fair_component(&system, fairness, seed, share, &clean, budget)?
            else {
                continue;
            };
            // Shortcuts cannot turn one kind of livelock into another, so a few more are drawn.
            end = end.min(steps.load(Relaxed) + STEPS_FOR_CHOICE);
            if smallest
                .as_ref()
                .is_none_or(|best| found.states.len() < best.states.len())
            {
                smallest = Some(found);
            }
        }
        Ok(SearchEnd {
            visited: clean.count()
                + smallest
                    .as_ref()
                    .map_or(0, |found| found.states.len() as u64),
            found: smallest,
        })
    }

    /// Searches the whole residual.
    pub fn exhaust(&self) -> Result<SearchEnd<W>, Limit> {
        let (regions, remainder) = (self.regions, self.remainder);
        let (mode, pairs) = (remainder.mode, remainder.pairs());
        let residual = Residual::new(pairs, mode == Mode::Rotating, regions.budget)?;
        let ring = remainder.ring(regions.tables, &residual, mode);
        // The search does not enter a state that is marked, so this takes L out of the graph.
        let clean = DenseMarks::new(residual.bound(), regions.budget)?;
        let in_residual = ViewQuery {
            pairs: Some(pairs),
            ..ViewQuery::default()
        };
        regions.list::<()>(Region::Legitimate, in_residual, &mut |x| {
            clean.insert(ring.state(x));
            Ok(None)
        })?;
        let fairness = remainder.to_check(self.regions.ring.job.options.fairness);
        let (found, roots) = search_residual(&ring, fairness, &clean, regions.budget)?;
        Ok(match found {
            None => SearchEnd {
                found: None,
                visited: roots,
            },
            Some(Component { states }) => {
                let pack = |&state| regions.ring.encoding.encode(&ring.configuration(state));
                let states: Vec<W> = states.iter().map(pack).collect();
                SearchEnd {
                    visited: states.len() as u64,
                    found: Some(Component { states }),
                }
            }
        })
    }
}

/// Where a random execution from a random configuration has got to. By then the processes that are
/// going to freeze have mostly done so.
fn settled(tables: &Tables, rng: &mut fastrand::Rng) -> Vec<Local> {
    let n = tables.n();
    let mut x: Vec<_> = tables
        .processes()
        .map(|process| Local(rng.u32(..tables.states(process) as u32) as u16))
        .collect();
    for _ in 0..TURNS * n {
        let process = Process(rng.usize(..n));
        if let Some(step) = rng.choice(&tables.outcome(&x, process).moves) {
            x[process] = step.next;
        }
    }
    x
}

/// A fair component among the states that are not `clean`, and the number of roots.
fn search_residual(
    ring: &CoreRing<Residual>,
    fairness: Fairness,
    clean: &DenseMarks,
    budget: &Budget,
) -> Result<(Option<Component<u64>>, u64), Limit> {
    let bound = ring.encoding.bound();
    budget.phase("searching what the reduction leaves", Some(bound));
    let count = AtomicU64::new(0);
    let roots = |group: usize| {
        let numbers = group as u64 * GROUP..bound.min((group as u64 + 1) * GROUP);
        let size = numbers.end - numbers.start;
        let mut roots = Vec::new();
        ring.encoding.each(numbers, |state, x| {
            // Each begins with a least state, so only a second one makes another rotation a rival.
            let rival = ring.mode == Mode::Rotating && x[1..].contains(&x[0]);
            if (!rival || least_rotation(&x.repeat(2)) == 0) && ring.exists(x) {
                roots.push(state);
            }
        });
        count.fetch_add(roots.len() as u64, Relaxed);
        // The search reports the roots as it enters them, and notices a spent timeout itself.
        let _ = budget.advance(size - roots.len() as u64);
        roots
    };
    let groups = bound.div_ceil(GROUP) as usize;
    let found = find_fair_component(ring, fairness, groups, roots, clean, budget)?;
    Ok((found, count.into_inner()))
}
