//! Makes a fair loop short enough to read.
//!
//! A shortest fair loop is NP-hard to find, so this is a local search with bounded effort. From a
//! state of the loop it searches breadth-first, and takes any shortcut to a later state that leaves
//! the loop fair. Then it looks for a shorter loop through states nearby.

use crate::loops::{step_where, steps_along};
use crate::{AnySystem, Bfs, FairSystem, Loop, System};
use ringcheck_base::{Budget, Fairness, Limit, Processes};
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The shortcuts from one state that are tried, best first.
const CANDIDATES: usize = 4;
/// Listing this many steps counts as visiting one state, where states have more steps than that.
const STEPS_PER_STATE: u64 = 16;

/// A fair loop of `system` that is no longer than the fair loop `found`. The search visits about
/// `effort` states, and gives the best so far if it meets a limit.
pub fn shorten<S: FairSystem>(
    system: &S,
    fairness: Fairness,
    found: Loop<S::State>,
    effort: u64,
    budget: &Budget,
) -> Loop<S::State> {
    let steps = &AtomicU64::new(0);
    let metered = Metered { system, steps };
    let mut search = Shortener {
        system: &AnySystem::of(&metered),
        steps,
        fairness,
        budget,
        best: found,
        work: 0,
    };
    // A limit only ends the polishing: `best` is a fair loop at all times.
    let _ = search.run(effort);
    search.best
}

/// A system that counts the steps it lists.
struct Metered<'a, S> {
    system: &'a S,
    steps: &'a AtomicU64,
}

impl<S: System> System for Metered<'_, S> {
    type State = S::State;

    fn successors(&self, state: S::State, mut visit: impl FnMut(S::State, Processes)) {
        let mut steps = 0;
        self.system.successors(state, |next, movers| {
            steps += 1;
            visit(next, movers);
        });
        self.steps.fetch_add(steps, Relaxed);
    }
}

impl<S: FairSystem> FairSystem for Metered<'_, S> {
    fn enabled(&self, state: S::State) -> Processes {
        self.system.enabled(state)
    }
}

struct Shortener<'a, T> {
    system: &'a AnySystem<'a, T>,
    /// Those that `system` has listed.
    steps: &'a AtomicU64,
    fairness: Fairness,
    budget: &'a Budget,
    best: Loop<T>,
    work: u64,
}

impl<'a, T: Copy + Eq + Hash + Send + Sync> Shortener<'a, T> {
    fn run(&mut self, effort: u64) -> Result<(), Limit> {
        // Many narrow searches iron out detours cheaply; a few wide ones find the far shortcuts.
        for searches in [512, 64, 8] {
            let end = self.work + effort / 4;
            let (mut start, mut fruitless) = (0, 0);
            while self.work < end && !self.is_spent(effort) && fruitless < self.best.steps.len() {
                let improved = self.cut_from(start, effort / 4 / searches)?;
                fruitless = if improved { 0 } else { fruitless + 1 };
                start = if improved { 0 } else { start };
                start = (start + self.best.steps.len().div_ceil(searches as usize))
                    % self.best.steps.len();
            }
        }
        if self.is_spent(effort) {
            return Ok(());
        }
        let reach = effort / 32;
        let nearby: Vec<T> = self
            .explore(self.best.steps[0].0, reach)?
            .states()
            .collect();
        for start in nearby {
            if self.is_spent(effort) {
                break;
            }
            let search = self.explore(start, reach)?;
            if let Some(home) = search.node(start) {
                self.offer(start, search.path(home), Vec::new());
            }
        }
        Ok(())
    }

    fn is_spent(&self, effort: u64) -> bool {
        self.work.max(self.steps() / STEPS_PER_STATE) >= effort || self.best.steps.len() == 1
    }

    fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    /// The states that are one step or more from `start`, and near enough to be of use.
    fn explore(&mut self, start: T, reach: u64) -> Result<Bfs<'a, AnySystem<'a, T>>, Limit> {
        self.budget.check()?;
        let (before, most_steps) = (self.steps(), STEPS_PER_STATE * reach.max(1));
        let mut roots = Vec::new();
        self.system.successors(start, |next, _| {
            if (roots.len() as u64) < most_steps {
                roots.push(next);
            }
        });
        let mut search = Bfs::new(self.system, roots, self.budget)?;
        let mut expanded = 1;
        while search.count() < reach && search.depth() + 2 < self.best.steps.len() {
            // A level cannot be stopped halfway, so its steps are foretold from those so far.
            let foretold = (self.steps() - before) / expanded * search.count();
            expanded = search.count() + 1;
            if foretold > most_steps || !search.advance()? {
                break;
            }
        }
        self.work += search.count() + self.best.steps.len() as u64;
        Ok(search)
    }

    /// Tries to replace an arc that begins at step `start` by a shorter path.
    fn cut_from(&mut self, start: usize, reach: u64) -> Result<bool, Limit> {
        let mut steps = self.best.steps.clone();
        steps.rotate_left(start);
        let search = self.explore(steps[0].0, reach)?;
        let mut cuts: Vec<(usize, Vec<T>)> = (2..=steps.len())
            .filter_map(|arc| Some((arc, search.path(search.node(steps[arc % steps.len()].0)?))))
            .filter(|(arc, path)| path.len() < *arc)
            .collect();
        cuts.sort_by_key(|(arc, path)| std::cmp::Reverse(arc - path.len()));
        let mut cuts = cuts.into_iter().take(CANDIDATES);
        Ok(cuts.any(|(arc, path)| self.offer(steps[0].0, path, steps[arc..].to_vec())))
    }

    /// Takes the loop from `start` along `path` and then `rest`, if it is fair and shorter.
    fn offer(&mut self, start: T, mut path: Vec<T>, rest: Vec<(T, Processes)>) -> bool {
        path.insert(0, start);
        let mut candidate = Loop {
            steps: steps_along(self.system, &path).chain(rest).collect(),
        };
        self.work += candidate.steps.len() as u64;
        // A shortest path has no step that stays in place, but fairness may call for some.
        let mut debt = candidate.service(self.system).debt(self.fairness);
        let mut index = 0;
        while !debt.is_empty() && index < candidate.steps.len() {
            let state = candidate.steps[index].0;
            let pays = |next, movers| next == state && debt.meets(movers);
            if let Some(stay) = step_where(self.system, state, pays) {
                candidate.steps.insert(index, stay);
                debt = debt - stay.1;
            }
            index += 1;
        }
        let better = debt.is_empty() && candidate.steps.len() < self.best.steps.len();
        if better {
            self.best = candidate;
        }
        better
    }
}
