//! Searches the residual for a permitted cycle outside L that makes a real move.

use super::legitimate::Space;
use super::remainder::Remainder;
use super::residual::Residual;
use super::system::{CoreRing, Mode, least_turn};
use super::tally::Query;
use itertools::iproduct;
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_explore::{
    Component, DenseMarks, Loop, Marks, Probe, SparseMarks, System, Within, find_fair_component,
    probe_fair_component, shorten,
};
use ringcheck_model::Local;
use ringcheck_state::{Encoding, Packing, Word};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The steps of a probe from one seed.
const STEPS_PER_SEED: u64 = 1 << 12;
/// The steps that a probe goes on for after its first livelock.
const STEPS_FOR_CHOICE: u64 = 1 << 16;
/// The most seeds of each period.
const SEEDS: usize = 1024;
/// The numbers of the residual that a thread takes at a time.
const GROUP: u64 = 1 << 14;
/// A loop of more steps than this is worth a search for one that needs fewer rules.
const LONG: usize = 20;
/// The most rules that such a search tries to do without.
const RULES_TRIED: usize = 8;

/// A search for a livelock.
pub(super) struct Hunt<'a, W> {
    pub space: &'a Space<'a, W>,
    pub remainder: &'a Remainder,
}

/// How a search ended.
pub(super) struct Outcome<W> {
    pub found: Option<Component<W>>,
    /// A number that the search is sure to have visited, whatever the threads did.
    pub visited: u64,
}

impl<W: Word> Hunt<'_, W> {
    fn ring(&self, mode: Mode) -> CoreRing<'_, Packing<W>> {
        self.remainder
            .ring(self.space.tables, &self.space.ring.encoding, mode)
    }

    /// Whether `state` is known to lie outside L. Only searches that prove nothing by finding
    /// nothing may use this.
    fn outside(&self, state: W) -> bool {
        self.space
            .contains(&self.ring(Mode::Real).configuration(state))
            == Ok(false)
    }

    /// Looks for a livelock in about `effort` steps, from the most symmetric configurations first.
    /// A ring that cannot break a symmetry livelocks there. Finding none proves nothing.
    pub fn probe(&self, effort: u64, without: &[u32]) -> Result<Outcome<W>, Limit> {
        let (tables, budget) = (self.space.tables, self.space.budget);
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
        let fairness = self.remainder.to_check(self.space.ring.options.fairness);
        let firsts = (0..tables.states(0)).map(|first| first as Local);
        let mut firsts: Vec<_> = firsts
            .filter(|&s| !pairs.on(0)[usize::from(s)].is_empty())
            .collect();
        let mut rng = fastrand::Rng::with_seed(0);
        rng.shuffle(&mut firsts);
        let periods: Vec<_> = (1..=n)
            .filter(|&d| d == n || tables.is_uniform() && n.is_multiple_of(d))
            .collect();
        let clean = SparseMarks::new(budget)?;
        let pair_count: usize = pairs.on(0).iter().map(Vec::len).sum();
        let mut smallest: Option<Component<W>> = None;
        let mut end = effort;
        for (first, &period) in iproduct!(firsts.into_iter().cycle().take(SEEDS), &periods) {
            // Drawing a seed passes over all pairs, each for about a hundredth of a step.
            if steps.fetch_add((period * pair_count / 100) as u64, Relaxed) >= end {
                break;
            }
            let seed = pairs
                .sample(first, period, &mut rng)
                .map(|x| ring.state(&x));
            let seed = seed.filter(|&seed| self.outside(seed));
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
        Ok(Outcome {
            visited: clean.count()
                + smallest
                    .as_ref()
                    .map_or(0, |found| found.states.len() as u64),
            found: smallest,
        })
    }

    /// Searches the whole residual.
    pub fn exhaust(&self) -> Result<Outcome<W>, Limit> {
        let (space, remainder) = (self.space, self.remainder);
        let (mode, pairs) = (remainder.mode, remainder.pairs());
        let residual = Residual::new(pairs, mode == Mode::Rotating, space.budget)?;
        let ring = remainder.ring(space.tables, &residual, mode);
        // The search does not enter a state that is marked, so this takes L out of the graph.
        let clean = DenseMarks::new(residual.bound(), space.budget)?;
        let in_residual = Query {
            pairs: Some(pairs),
            ..Query::default()
        };
        space.list::<()>(in_residual, &mut |x| {
            let state = ring.state(x);
            if !clean.contains(state) && space.contains(x)? {
                clean.insert(state)?;
            }
            Ok(None)
        })?;
        let fairness = remainder.to_check(self.space.ring.options.fairness);
        let (found, roots) = search(&ring, fairness, &clean, space.budget)?;
        Ok(match found {
            None => Outcome {
                found: None,
                visited: roots,
            },
            Some(Component { states }) => {
                let pack = |&state| space.ring.encoding.encode(&ring.configuration(state));
                let states: Vec<W> = states.iter().map(pack).collect();
                Outcome {
                    visited: states.len() as u64,
                    found: Some(Component { states }),
                }
            }
        })
    }

    /// A short permitted loop of the ring, from a component that a search has found.
    pub fn short_loop(&self, component: Component<W>) -> Result<Loop<W>, Limit> {
        let component = &self.with_fewer_rules(component);
        let (mode, budget) = (self.remainder.mode, self.space.budget);
        let fairness = self.remainder.to_check(self.space.ring.options.fairness);
        // A shortcut becomes part of a cycle, so it too consists of the core's moves.
        let polish = |mode, found| {
            let system = Within {
                system: &self.ring(mode),
                keep: |state| self.outside(state),
            };
            shorten(
                &system,
                fairness,
                found,
                self.space.ring.options.tuning.polish,
                budget,
            )
        };
        let found = polish(
            mode,
            Loop::through(&self.ring(mode), fairness, component, budget)?,
        );
        Ok(match mode {
            Mode::Rotating => self.unfold(&found),
            Mode::Real | Mode::Stuttering => found,
        })
    }

    /// Tries to do without each rule in turn. Moves that only tidy up are spread all over a loop,
    /// where no shortcut removes them.
    fn with_fewer_rules(&self, mut best: Component<W>) -> Component<W> {
        let ring = &self.space.ring;
        let mut rules = BTreeSet::new();
        for &state in &best.states {
            ring.each_process(state, |_, _, outcome| {
                rules.extend(outcome.moves.iter().map(|step| step.rule))
            });
        }
        let mut without = Vec::new();
        for rule in rules.into_iter().take(RULES_TRIED) {
            if best.states.len() <= LONG {
                break;
            }
            without.push(rule);
            // A limit only means that nothing better was found.
            match self
                .probe(ring.options.tuning.polish, &without)
                .map(|outcome| outcome.found)
            {
                Ok(Some(found)) if found.states.len() < best.states.len() => best = found,
                _ => drop(without.pop()),
            }
        }
        best
    }

    /// Repeats a loop that closes up to rotation until it closes exactly.
    fn unfold(&self, classes: &Loop<W>) -> Loop<W> {
        let (real, rotating) = (self.ring(Mode::Real), self.ring(Mode::Rotating));
        let lap = classes.steps.len();
        let mut steps: Vec<(W, _)> = Vec::new();
        let mut here = classes.steps[0].0;
        // Each lap starts at a rotation of the first configuration, so one of n repeats.
        loop {
            if let Some(laps) = steps
                .iter()
                .step_by(lap)
                .position(|&(start, _)| start == here)
            {
                return Loop {
                    steps: steps.split_off(laps * lap),
                };
            }
            for &(class, _) in classes.steps.iter().cycle().skip(1).take(lap) {
                let mut step = None;
                real.successors(here, |next, movers| {
                    if step.is_none() && rotating.state(&real.configuration(next)) == class {
                        step = Some((next, movers));
                    }
                });
                let (next, movers) = step.expect("rotation maps steps to steps");
                steps.push((here, movers));
                here = next;
            }
        }
    }
}

/// A fair component among the states that are not `clean`, and the number of roots.
fn search(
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
            if !rival || least_turn(&x.repeat(2)) == 0 {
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
