//! The most rounds that a path to a goal can begin.
//!
//! A round ends as soon as every process that was enabled at its start has moved or been disabled.
//! What can still follow depends on the state and on who is *owed* that. Owing fewer never costs a
//! round, and owing nobody gains exactly one over a fresh start. So a state needs only its rounds
//! from a fresh start, and the greatest sets of owed processes with which one more can be begun.
//!
//! These are worked out one strongly connected component at a time, each after those it leads to.
//! A loop that is weakly fair completes rounds for ever. In any other component some process is
//! always enabled and never moves, so at most one round ends in it, and iterating settles.

use crate::{FairSystem, SearchTooLarge, Service};
use hashbrown::HashSet;
use ringcheck_base::{Budget, Fairness, Interner, Limit, Processes};

/// What is known of one state.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct RoundCount {
    /// From a fresh start. It is 0 until the state is reached.
    rounds: u32,
    /// The index of the sets that gain a round. Each is given with all that are not enabled here.
    gaining: u32,
}

/// The rounds of all that some roots reach.
pub struct Rounds<'a, S> {
    system: &'a S,
    goal: &'a (dyn Fn(u64) -> bool + Sync),
    values: Vec<RoundCount>,
    families: Interner<Vec<Processes>>,
    budget: &'a Budget,
}

impl<'a, S: FairSystem<State = u64>> Rounds<'a, S> {
    /// `None` if the `roots`, none of them a goal, reach a dead end or a weakly fair loop before
    /// they reach a `goal`. States are below `bound`.
    pub fn new(
        system: &'a S,
        goal: &'a (dyn Fn(u64) -> bool + Sync),
        bound: u64,
        roots: &mut dyn Iterator<Item = u64>,
        budget: &'a Budget,
    ) -> Result<Option<Self>, Limit> {
        budget.admit(bound.saturating_mul((size_of::<RoundCount>() + size_of::<u32>()) as u64))?;
        let mut rounds = Self {
            system,
            goal,
            values: vec![RoundCount::default(); bound as usize],
            families: Interner::default(),
            budget,
        };
        Ok(rounds.search(roots)?.then_some(rounds))
    }

    /// The most rounds from `state`, or 0 if it is a goal or was not reached.
    pub fn get(&self, state: u64) -> u32 {
        self.values[state as usize].rounds
    }

    /// Tarjan's algorithm, which completes a component only after all that it leads to.
    fn search(&mut self, roots: &mut dyn Iterator<Item = u64>) -> Result<bool, Limit> {
        const DONE: u32 = u32::MAX;
        // For a state on the stack: the lowest place there, from 1, that it is known to reach.
        let mut low = vec![0; self.values.len()];
        let (mut stack, mut path, mut untried) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let (state, place, first) = path.last().copied().unwrap_or((0, 0, 0));
            if untried.is_empty() && path.is_empty() {
                let Some(root) = roots.next() else {
                    return Ok(true);
                };
                untried.extend((low[root as usize] == 0).then_some(root));
                continue;
            }
            match untried[first..].last() {
                Some(&next) if low[next as usize] == 0 => {
                    stack.push(next);
                    let place = u32::try_from(stack.len())
                        .ok()
                        .filter(|&place| place < DONE);
                    low[next as usize] =
                        place.ok_or_else(|| Limit::method(SearchTooLarge::Path))?;
                    path.push((next, low[next as usize], untried.len()));
                    self.system.successors(next, |after, _| {
                        untried.extend(
                            (low[after as usize] != DONE && !(self.goal)(after)).then_some(after),
                        );
                    });
                    if next % 64 == 0 {
                        self.budget.advance(64)?;
                    }
                }
                Some(&next) => {
                    untried.pop();
                    if !path.is_empty() {
                        low[state as usize] = low[state as usize].min(low[next as usize]);
                    }
                }
                None => {
                    path.pop();
                    if low[state as usize] == place {
                        if !self
                            .settle(&stack[place as usize - 1..], &|x| low[x as usize] != DONE)?
                        {
                            return Ok(false);
                        }
                        stack
                            .drain(place as usize - 1..)
                            .for_each(|x| low[x as usize] = DONE);
                    }
                }
            }
        }
    }

    /// Works out the values of a component, unless they are unbounded. Of the states that its steps
    /// lead to, its own are the ones that are `open` and no goal.
    fn settle(&mut self, component: &[u64], open: &dyn Fn(u64) -> bool) -> Result<bool, Limit> {
        let (mut service, mut cyclic, mut stuck) = (Service::EMPTY, false, false);
        for &state in component {
            let (enabled, mut steps) = (self.system.enabled(state), 0);
            service.visit(enabled);
            self.system.successors(state, |next, movers| {
                steps += 1;
                if open(next) && !(self.goal)(next) {
                    cyclic = true;
                    service.step(movers);
                }
            });
            stuck |= steps == 0;
            self.values[state as usize] = self.value(1, vec![!enabled]);
        }
        if stuck || cyclic && service.debt(Fairness::Weak).is_empty() {
            return Ok(false);
        }
        loop {
            let mut changed = false;
            for (index, &state) in component.iter().enumerate().rev() {
                let value = self.by_successors(state);
                changed |= std::mem::replace(&mut self.values[state as usize], value) != value;
                if index % 64 == 63 {
                    self.budget.check()?;
                }
            }
            if !(cyclic && changed) {
                return Ok(true);
            }
        }
    }

    fn by_successors(&mut self, state: u64) -> RoundCount {
        let idle = !self.system.enabled(state);
        let (mut most, mut gaining) = (1, vec![idle]);
        self.system.successors(state, |next, movers| {
            let RoundCount { rounds, .. } = self.values[next as usize];
            for &cleared in self.gaining(next) {
                let set = cleared | movers | idle;
                let rounds = rounds + u32::from(set == Processes::ALL);
                if rounds > most {
                    most = rounds;
                    gaining.clear();
                    gaining.push(idle);
                }
                if rounds == most
                    && set != Processes::ALL
                    && gaining.iter().all(|&other| !other.includes(set))
                {
                    gaining.retain(|&other| !set.includes(other));
                    gaining.push(set);
                }
            }
        });
        gaining.sort_unstable();
        self.value(most, gaining)
    }

    fn value(&mut self, rounds: u32, gaining: Vec<Processes>) -> RoundCount {
        let gaining = self.families.number(gaining);
        RoundCount { rounds, gaining }
    }

    /// A goal begins no round, so nothing gains one there.
    fn gaining(&self, state: u64) -> &[Processes] {
        match self.values[state as usize] {
            RoundCount { rounds: 0, .. } => &[],
            RoundCount { gaining, .. } => &self.families[gaining as usize],
        }
    }

    /// The steps of a path from `start` that begins the most rounds, and its end. That is a goal,
    /// unless the last round can only be spent in a loop.
    pub fn worst_path(&self, start: u64) -> Result<(Vec<(u64, Processes)>, u64), Limit> {
        // A place on a path: the state, who is owed, and the rounds from here on, this one included.
        type Place = (u64, Processes, u32);
        let first: Place = (start, self.system.enabled(start), self.get(start));
        let (mut open, mut path) = (
            vec![(first, Processes::NONE, 0)],
            Vec::<(u64, Processes)>::new(),
        );
        let (mut seen, mut last_round) = (HashSet::<Place>::new(), None);
        while let Some((place @ (state, owed, rounds), movers, depth)) = open.pop() {
            if !seen.insert(place) {
                continue;
            }
            self.budget.check()?;
            path.truncate(depth);
            path.last_mut().into_iter().for_each(|step| step.1 = movers);
            if (self.goal)(state) {
                return Ok((path, state));
            } else if rounds == 1 && last_round.is_none() {
                last_round = Some((path.clone(), state));
            }
            path.push((state, Processes::NONE));
            self.system.successors(state, |next, movers| {
                let (enabled, fresh) = (self.system.enabled(next), self.get(next));
                let owed = (owed - movers) & enabled;
                let gains = self.gaining(next).iter().any(|set| set.includes(owed));
                let place = match (fresh + u32::from(gains)).max(1) == rounds {
                    false => return,
                    true if owed.is_empty() => (next, enabled, fresh),
                    true => (next, owed, rounds),
                };
                open.push((place, movers, depth + 1));
            });
        }
        Ok(last_round.expect("each value comes from some path"))
    }
}
