//! Strongly connected components, searched on the fly for one that holds a fair loop.
//!
//! This is the path-based algorithm: a depth-first search that merges the states on its path into
//! one component whenever a step closes a cycle. Each component keeps a [`Service`] record of its states and
//! steps. One loop can visit them all, so the search stops as soon as a record is fair.
//!
//! A state is marked *clean* once it is known to reach no fair loop. Threads start from different
//! roots and share only those marks. A search that would lead to a fair loop is not changed by
//! skipping clean states, so what the first such root finds does not depend on the other threads.

use crate::{FairSystem, Marks, Service};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use ringcheck_base::{Budget, Fairness, Limit, Processes};
use std::cell::RefCell;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The steps that a search lists between two looks at its budget.
const STEPS_PER_LOOK: usize = 4096;

/// Strongly connected states, such that a loop through all the steps between them is fair.
#[derive(Debug)]
pub struct Component<T> {
    /// The states, in the order of their discovery.
    pub states: Vec<T>,
}

/// Finds a fair component that can be reached from a root. `None` means that no fair loop can.
///
/// The roots come in `groups` that threads take in order; `roots(g)` lists group g. Every state
/// that is visited and reaches no fair loop is put in `clean`, and states already there are skipped.
pub fn find_fair_component<S: FairSystem, I: IntoIterator<Item = S::State>>(
    system: &S,
    fairness: Fairness,
    groups: usize,
    roots: impl Fn(usize) -> I + Sync,
    clean: &(impl Marks<S::State> + Sync),
    budget: &Budget,
) -> Result<Option<Component<S::State>>, Limit> {
    let next_group = AtomicUsize::new(0);
    // Groups from this one on no longer matter.
    let end = AtomicUsize::new(groups);
    let work = |_| {
        let mut search = ComponentSearch::new(system, fairness, clean, budget);
        loop {
            let group = next_group.fetch_add(1, Relaxed);
            let overtaken = |_| group >= end.load(Relaxed);
            if overtaken(0) {
                return Ok(None);
            }
            match search.run(&mut roots(group).into_iter(), &overtaken) {
                Ok(Probe::Clean) => {}
                Ok(Probe::GaveUp) => return Ok(None),
                Ok(Probe::Found(component)) => {
                    end.fetch_min(group, Relaxed);
                    return Ok(Some((group, component)));
                }
                Err(limit) => {
                    end.fetch_min(group, Relaxed);
                    return Err(limit);
                }
            }
        }
    };
    first_found(rayon::current_num_threads().min(groups), &work)
}

/// What one thread came to: a component, after the group of its root.
type Share<T> = Result<Option<(usize, Component<T>)>, Limit>;

/// Runs `work` on so many threads, and takes the component of the first group.
fn first_found<T: Send>(
    threads: usize,
    work: &(dyn Fn(usize) -> Share<T> + Sync),
) -> Result<Option<Component<T>>, Limit> {
    let results: Vec<_> = (0..threads).into_par_iter().map(work).collect();
    let limit = results
        .iter()
        .find_map(|result| result.as_ref().err())
        .cloned();
    match results
        .into_iter()
        .flatten()
        .flatten()
        .min_by_key(|&(group, _)| group)
    {
        Some((_, component)) => Ok(Some(component)),
        None => limit.map_or(Ok(None), Err),
    }
}

/// How a bounded search ended.
#[derive(Debug)]
pub enum Probe<T> {
    /// It found a fair component.
    Found(Component<T>),
    /// It finished: no root reaches a fair loop.
    Clean,
    /// It stopped early, and nothing is known.
    GaveUp,
}

impl<T> Probe<T> {
    /// The component, if it found one.
    pub fn found(self) -> Option<Component<T>> {
        match self {
            Self::Found(component) => Some(component),
            Self::Clean | Self::GaveUp => None,
        }
    }
}

/// As [`find_fair_component`], but on one thread, and giving up after about `effort` steps.
pub fn probe_fair_component<S: FairSystem>(
    system: &S,
    fairness: Fairness,
    roots: impl IntoIterator<Item = S::State>,
    effort: u64,
    clean: &impl Marks<S::State>,
    budget: &Budget,
) -> Result<Probe<S::State>, Limit> {
    let mut search = ComponentSearch::new(system, fairness, clean, budget);
    search.run(&mut roots.into_iter(), &|steps| steps >= effort)
}

/// A state on the search path. Its untried steps are `ComponentSearch::steps[untried..]`.
struct PathFrame {
    number: usize,
    untried: usize,
}

/// A component on the search path: the open states from number `first` to the next component.
struct Partial {
    first: usize,
    /// The movers of the step into its first state.
    entry: Processes,
    service: Service,
}

struct ComponentSearch<'a, S: FairSystem, M> {
    system: &'a S,
    fairness: Fairness,
    clean: &'a M,
    budget: &'a Budget,
    /// The visited states whose components are not complete; an index here is a state's number.
    open: Vec<S::State>,
    numbers: HashMap<S::State, usize>,
    path: Vec<PathFrame>,
    partials: Vec<Partial>,
    steps: Vec<(S::State, Processes)>,
    /// The steps listed so far, counting one more for each state.
    work: u64,
    next_look: u64,
    unreported: u64,
}

impl<'a, S: FairSystem, M: Marks<S::State>> ComponentSearch<'a, S, M> {
    fn new(system: &'a S, fairness: Fairness, clean: &'a M, budget: &'a Budget) -> Self {
        let (open, numbers, path, partials, steps) = Default::default();
        Self {
            system,
            fairness,
            clean,
            budget,
            open,
            numbers,
            path,
            partials,
            steps,
            work: 0,
            next_look: 0,
            unreported: 0,
        }
    }

    /// Searches from each root in turn. `give_up` is asked now and then, with the work done.
    fn run(
        &mut self,
        roots: &mut dyn Iterator<Item = S::State>,
        give_up: &dyn Fn(u64) -> bool,
    ) -> Result<Probe<S::State>, Limit> {
        loop {
            if self.work >= self.next_look {
                if give_up(self.work) {
                    return Ok(Probe::GaveUp);
                }
                self.look_at_budget()?;
            }
            let found = match self.path.last() {
                Some(frame) if self.steps.len() == frame.untried => self.leave(frame.number)?,
                _ => match self
                    .steps
                    .pop()
                    .or_else(|| roots.next().map(|root| (root, Processes::NONE)))
                {
                    Some((next, movers)) => self.take_step(next, movers),
                    None => return Ok(Probe::Clean),
                },
            };
            if let Some(component) = found {
                return Ok(Probe::Found(component));
            }
        }
    }

    fn enter(&mut self, state: S::State, entry: Processes) {
        let (number, untried) = (self.open.len(), self.steps.len());
        let mut work = 1;
        self.system.successors(state, |next, movers| {
            work += 1;
            if !self.clean.contains(next) {
                self.steps.push((next, movers));
            }
        });
        self.work += work;
        self.unreported += 1;
        if self.steps.len() == untried {
            return self.clean.insert(state);
        }
        self.open.push(state);
        self.numbers.insert(state, number);
        self.path.push(PathFrame { number, untried });
        self.partials.push(Partial {
            first: number,
            entry,
            service: Service::EMPTY,
        });
    }

    fn take_step(&mut self, next: S::State, movers: Processes) -> Option<Component<S::State>> {
        if self.clean.contains(next) {
            return None;
        }
        let Some(&number) = self.numbers.get(&next) else {
            self.enter(next, movers);
            return None;
        };
        // The step closes a cycle through every component from that of `next` to the last.
        let mut service = Service::EMPTY;
        service.step(movers);
        loop {
            let mut last = self.partials.pop().expect("an open state has a component");
            // Most states are on no cycle, so a state is recorded only when it first joins one.
            if last.service == Service::EMPTY {
                last.service
                    .visit(self.system.enabled(self.open[last.first]));
            }
            service.merge(last.service);
            if last.first <= number {
                self.partials.push(Partial { service, ..last });
                let fair = service.debt(self.fairness).is_empty();
                return fair.then(|| Component {
                    states: self.open[last.first..].to_vec(),
                });
            }
            service.step(last.entry);
        }
    }

    fn leave(&mut self, number: usize) -> Result<Option<Component<S::State>>, Limit> {
        self.path.pop();
        let Some(complete) = self.partials.pop_if(|last| last.first == number) else {
            return Ok(None);
        };
        // Under weak fairness a process that is owed by the whole component is enabled all over it
        // and never moves in it, so no loop in it is fair. Under strong fairness one may be.
        let debt = complete.service.debt(self.fairness);
        if self.fairness == Fairness::Strong
            && !debt.is_empty()
            && let Some(component) = self.search_avoiding(number, debt)?
        {
            return Ok(Some(component));
        }
        for state in self.open.drain(number..) {
            self.numbers.remove(&state);
            self.clean.insert(state);
        }
        Ok(None)
    }

    /// Searches the last component without the states that enable a process of `debt`. Those never
    /// move in it, so a strongly fair loop avoids these states. Each level of this recursion rules
    /// out a process, which bounds its depth by the number of processes.
    fn search_avoiding(
        &self,
        first: usize,
        debt: Processes,
    ) -> Result<Option<Component<S::State>>, Limit> {
        let states = self.open[first..].iter().copied();
        let kept: Vec<S::State> = states
            .filter(|&s| !self.system.enabled(s).meets(debt))
            .collect();
        let outside = AllBut(RefCell::new(kept.iter().copied().collect()));
        let mut search = ComponentSearch::new(self.system, self.fairness, &outside, self.budget);
        Ok(search.run(&mut kept.into_iter(), &|_| false)?.found())
    }

    #[cold]
    fn look_at_budget(&mut self) -> Result<(), Limit> {
        self.next_look = self.work + STEPS_PER_LOOK as u64;
        // The map is about to double, and its old table stays until the new one is filled.
        if self.numbers.capacity() - self.numbers.len() < STEPS_PER_LOOK {
            self.budget
                .admit(2 * self.numbers.allocation_size() as u64)?;
        }
        self.budget.advance(std::mem::take(&mut self.unreported))
    }
}

/// Marks every state but these, which confines a search to them.
struct AllBut<T>(RefCell<HashSet<T>>);

impl<T: Eq + Hash> Marks<T> for AllBut<T> {
    fn contains(&self, state: T) -> bool {
        !self.0.borrow().contains(&state)
    }

    fn insert(&self, state: T) {
        self.0.borrow_mut().remove(&state);
    }
}
