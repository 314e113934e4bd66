//! Checks a pass under any daemon by going through every configuration.

use super::graph::{Graph, Vertex};
use super::{Elimination, Unchecked, check_listed, fails, invalid, owed};
use crate::Rejection;
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_model::{Daemon, Instance, Local, Outcome, Process, Processes, Property, Tables};
use std::cell::{Cell, RefCell};

/// The most steps that are worked out in all.
pub(super) const MAX_STEPS: u64 = 1 << 33;

/// Which steps are listed.
#[derive(Clone, Copy)]
enum ListedSteps {
    All,
    /// Those whose movers form an arc of the ring, which may pass over this resting process.
    ///
    /// Where the daemon may leave out whom it likes, any step has the effect of its arcs taken one
    /// after another, as no arc sees another. So arcs leave a set if any step does. And a cycle
    /// becomes one with the same movers and more configurations, which is weakly fair if it was.
    /// Those lie on its side of a closed L. Only one arc changes the view of the process that is
    /// passed over, so that process has no view on the new cycle that it did not have on the old.
    Arcs(Option<Process>),
}

struct Enumeration<'a> {
    tables: &'a Tables,
    daemon: Daemon,
    /// What a unit of each process's state adds to the number of a configuration.
    weights: Vec<u32>,
    /// The states and the outcomes of the configuration that was looked at last.
    last: RefCell<(Vec<Local>, Vec<&'a Outcome>)>,
    work: Cell<u64>,
    budget: &'a Budget,
}

/// Checks that every property of the model holds.
pub(super) fn check(
    instance: &Instance,
    tables: &Tables,
    daemon: Daemon,
    fairness: Fairness,
    eliminations: &[Elimination],
    budget: &Budget,
) -> Result<(), Rejection> {
    let (n, spec, conditions) = (tables.n(), tables.spec(), tables.conditions());
    let (mut weights, mut size) = (Vec::new(), 1);
    for process in tables.processes() {
        weights.push(size as u32);
        size *= tables.states(process);
        check_listed(size)?;
    }
    let space = Enumeration {
        tables,
        daemon,
        weights,
        last: RefCell::default(),
        work: Cell::new(0),
        budget,
    };
    let fails = |property, x| {
        fails(
            instance,
            property,
            &space.look(x, |states, _| states.to_vec()),
        )
    };
    let having = |x, has: fn(&Outcome) -> bool| {
        space.look(x, |_, views| {
            Processes::answering(views.iter().map(|view| has(view)))
        })
    };
    let privileged = |x| having(x, Outcome::privileged);

    let (mut exists, mut legitimate) = (vec![false; size], vec![false; size]);
    for x in 0..size {
        space.spend(1)?;
        space.look(x as Vertex, |_, views| {
            let labels = |process: Process| &views[process].labels;
            exists[x] = (conditions.assumption.iter()).all(|all| all.holds_in(n, labels));
            legitimate[x] = exists[x] && conditions.target.holds_in(n, labels);
        });
    }
    let members = |set: &[bool]| Vec::from_iter((0..size as Vertex).filter(|&x| set[x as usize]));
    let all = members(&exists);
    if all.is_empty() {
        return invalid("no configuration meets the assumption");
    }
    if spec.assumes
        && let Some(&x) = space.leavers(&all, &exists)?.first()
    {
        return fails(Property::Assumption, x);
    }
    // From here on no step leaves the configurations that exist.
    let mut inside = members(&legitimate);
    while let leavers @ [x, ..] = &space.leavers(&inside, &legitimate)?[..] {
        if spec.declared_legitimate {
            return fails(Property::Closure, *x);
        }
        leavers.iter().for_each(|&x| legitimate[x as usize] = false);
        inside.retain(|&x| legitimate[x as usize]);
    }

    for &x in &all {
        space.spend(1)?;
        let (in_l, stopped) = (legitimate[x as usize], privileged(x).is_empty());
        if stopped && !(spec.silent && in_l) {
            return fails(Property::NoDeadlock, x);
        } else if !in_l {
            continue;
        } else if spec.silent && !stopped {
            return fails(Property::Silence, x);
        }
        let tokens = having(x, |view| view.labels.token).len();
        if spec.privileges.is_some_and(|k| k != tokens) {
            return fails(Property::Exclusion, x);
        }
        for (property, has) in owed(spec).filter(|_| stopped) {
            if having(x, has).len() != n {
                return fails(property, x);
            }
        }
    }

    let check = |it: &Elimination| it.check(tables, &space.weights, (daemon, fairness), budget);
    let eliminated: Vec<Vec<bool>> = eliminations.iter().map(check).collect::<Result<_, _>>()?;
    let mut graph = Graph::new(size, budget)?;
    let mut permitted_cycle = |within: Vec<Vertex>, starved| {
        // With coins, a cycle counts only if it goes through a fair end component.
        if eliminated
            .iter()
            .any(|set| within.iter().all(|&x| set[x as usize]))
        {
            return Ok(None);
        }
        let mut search = |within, listing, fairness| {
            let steps = |x, found: &mut Vec<_>| space.steps(x, listing, found);
            graph.permitted_cycle(within, &steps, &privileged, fairness)
        };
        if fairness != Fairness::Strong {
            return search(within, ListedSteps::Arcs(starved), fairness);
        }
        // A strongly fair cycle is weakly fair, but its arcs may not be strongly fair.
        match search(within.clone(), ListedSteps::Arcs(starved), Fairness::Weak)? {
            None => Ok(None),
            Some(_) => search(within, ListedSteps::All, fairness),
        }
    };
    let outside = all.into_iter().filter(|&x| !legitimate[x as usize]);
    if let Some(x) = permitted_cycle(outside.collect(), None)? {
        return fails(Property::NoLivelock, x);
    }
    for (property, has) in owed(spec) {
        // Turning a uniform ring maps a cycle that starves one process to one that starves process 0.
        for process in Process::all(if tables.is_uniform() { 1 } else { n }) {
            space.spend(inside.len())?;
            let without = inside
                .iter()
                .copied()
                .filter(|&x| !having(x, has).contains(process));
            if let Some(x) = permitted_cycle(without.collect(), Some(process))? {
                return fails(property, x);
            }
        }
    }
    Ok(())
}

impl<'a> Enumeration<'a> {
    fn spend(&self, steps: usize) -> Result<(), Limit> {
        let before = self.work.replace(self.work.get() + steps as u64);
        if before >> 14 != self.work.get() >> 14 {
            self.budget.check()?;
        }
        match before < MAX_STEPS {
            true => Ok(()),
            false => Err(Limit::method(Unchecked::Steps)),
        }
    }

    /// What `read` makes of the states and the outcomes in `x`.
    fn look<T>(&self, x: Vertex, read: impl FnOnce(&[Local], &[&'a Outcome]) -> T) -> T {
        let (states, views) = &mut *self.last.borrow_mut();
        let mut rest = x;
        states.resize(self.weights.len(), Local(0));
        for (state, weight) in states.iter_mut().zip(&self.weights).rev() {
            (*state, rest) = (Local((rest / weight) as u16), rest % weight);
        }
        views.clear();
        views.extend(
            self.tables
                .processes()
                .map(|process| self.tables.outcome(states, process)),
        );
        read(states, views)
    }

    /// Those of `members` that have a step out of `set`.
    fn leavers(&self, members: &[Vertex], set: &[bool]) -> Result<Vec<Vertex>, Rejection> {
        let (mut found, mut listed) = (Vec::new(), Vec::new());
        for &x in members {
            listed.clear();
            self.steps(x, ListedSteps::Arcs(None), &mut listed)?;
            found.extend(listed.iter().any(|&(y, _)| !set[y as usize]).then_some(x));
        }
        Ok(found)
    }

    fn steps(
        &self,
        x: Vertex,
        listing: ListedSteps,
        found: &mut Vec<(Vertex, Processes)>,
    ) -> Result<(), Rejection> {
        let n = self.weights.len();
        let listing = match self.daemon {
            Daemon::Synchronous => ListedSteps::All,
            Daemon::Central | Daemon::Random => ListedSteps::Arcs(None),
            _ => listing,
        };
        self.look(x, |states, views| {
            let starts = match listing {
                ListedSteps::All => 0..1,
                ListedSteps::Arcs(_) => 0..n,
            };
            // A choice so far: its result, its movers, the next process, and how many are left.
            let mut open: Vec<(Vertex, Processes, Process, usize)> = Vec::with_capacity(2 * n);
            open.extend(starts.map(|start| (x, Processes::NONE, Process(start), n)));
            let mut work = n;
            while let Some((y, movers, process, left)) = open.pop() {
                if left == 0 {
                    found.extend(
                        (!movers.is_empty() && matches!(listing, ListedSteps::All))
                            .then_some((y, movers)),
                    );
                    continue;
                }
                let next = process.right(n);
                let may_rest = match listing {
                    ListedSteps::All => {
                        self.daemon != Daemon::Synchronous || !views[process].privileged()
                    }
                    ListedSteps::Arcs(passed) => !movers.is_empty() && passed == Some(process),
                };
                open.extend(may_rest.then_some((y, movers, next, left - 1)));
                let may_move = match self.daemon {
                    Daemon::Central | Daemon::Random => movers.is_empty(),
                    Daemon::LocallyCentral => {
                        !movers.contains(next) && !movers.contains(process.left(n))
                    }
                    Daemon::Distributed | Daemon::Synchronous => true,
                };
                let moves = &views[process].moves[..];
                for (index, step) in moves.iter().enumerate().filter(|_| may_move) {
                    if moves[..index].iter().all(|other| other.next != step.next) {
                        let weight = self.weights[process];
                        let y = y - u32::from(states[process].0) * weight
                            + u32::from(step.next.0) * weight;
                        let movers = movers.with(process);
                        found
                            .extend(matches!(listing, ListedSteps::Arcs(_)).then_some((y, movers)));
                        open.push((y, movers, next, left - 1));
                        work += 1;
                    }
                }
                if work > 1 << 14 {
                    self.spend(std::mem::take(&mut work))?;
                    check_listed(found.len())?;
                }
            }
            Ok(self.spend(work - work.min(n - 1))?)
        })
    }
}
