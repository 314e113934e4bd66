//! Loops, and what makes one fair.

use crate::{AnySystem, Bfs, Component, FairSystem, System, Within};
use hashbrown::HashSet;
use ringcheck_base::{Budget, Fairness, Limit, Processes};

/// Who is enabled and who moves, over the states and steps of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Service {
    moved: Processes,
    enabled_somewhere: Processes,
    enabled_everywhere: Processes,
}

impl Service {
    /// No states and no steps.
    pub const EMPTY: Self = Self {
        moved: Processes::NONE,
        enabled_somewhere: Processes::NONE,
        enabled_everywhere: Processes::ALL,
    };

    /// Adds a state in which these processes are enabled.
    #[inline]
    pub fn visit(&mut self, enabled: Processes) {
        self.enabled_somewhere = self.enabled_somewhere | enabled;
        self.enabled_everywhere = self.enabled_everywhere & enabled;
    }

    /// Adds a step of these processes.
    #[inline]
    pub fn step(&mut self, movers: Processes) {
        self.moved = self.moved | movers;
    }

    /// Adds the states and steps of `other`.
    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.moved = self.moved | other.moved;
        self.enabled_somewhere = self.enabled_somewhere | other.enabled_somewhere;
        self.enabled_everywhere = self.enabled_everywhere & other.enabled_everywhere;
    }

    /// The processes that the loop wrongs. It is fair when there are none.
    #[inline]
    pub fn debt(&self, fairness: Fairness) -> Processes {
        match fairness {
            Fairness::Unfair => Processes::NONE,
            Fairness::Weak => self.enabled_everywhere - self.moved,
            Fairness::Strong => self.enabled_somewhere - self.moved,
        }
    }
}

/// A closed walk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop<T> {
    /// Each state with the movers of the step that leaves it. The last step leads to the first state.
    pub steps: Vec<(T, Processes)>,
}

impl<T: Copy + Eq> Loop<T> {
    /// A fair loop within `component`. It walks to the nearest place that settles a debt to some
    /// process, until none is owed, and then home.
    pub fn through<S: FairSystem<State = T>>(
        system: &S,
        fairness: Fairness,
        component: &Component<T>,
        budget: &Budget,
    ) -> Result<Self, Limit>
    where
        T: std::hash::Hash + Send + Sync,
    {
        let members: HashSet<T> = component.states.iter().copied().collect();
        let system = Within {
            system,
            keep: |state| members.contains(&state),
        };
        Self::starting_at(
            &AnySystem::of(&system),
            component.states[0],
            fairness,
            budget,
        )
    }

    fn starting_at(
        system: &AnySystem<T>,
        home: T,
        fairness: Fairness,
        budget: &Budget,
    ) -> Result<Self, Limit>
    where
        T: std::hash::Hash + Send + Sync,
    {
        let (mut walk, mut here) = (Self { steps: Vec::new() }, home);
        loop {
            let mut service = walk.service(system);
            service.visit(system.enabled(here));
            let debt = service.debt(fairness);
            if debt.is_empty() && here == home && !walk.steps.is_empty() {
                return Ok(walk);
            }
            let useful_step = |state| {
                step_where(system, state, |next, movers| match debt {
                    Processes::NONE => next == home,
                    _ if fairness == Fairness::Weak => debt.meets(movers | !system.enabled(next)),
                    _ => debt.meets(movers),
                })
            };
            let mut search = Bfs::new(system, [here], budget)?;
            let node = search.run_until(|state| useful_step(state).is_some())?;
            let path = search.path(node.expect("a fair component settles every debt"));
            let last = path[path.len() - 1];
            let (next, movers) = useful_step(last).expect("the search ended at such a step");
            walk.steps
                .extend(steps_along(system, &path).chain([(last, movers)]));
            here = next;
        }
    }

    /// The record of all its states and steps.
    pub fn service(&self, system: &impl FairSystem<State = T>) -> Service {
        let mut service = Service::EMPTY;
        for &(state, movers) in &self.steps {
            service.visit(system.enabled(state));
            service.step(movers);
        }
        service
    }
}

/// The target and the movers of the first step from `state` that `wanted` accepts.
pub fn step_where<S: System>(
    system: &S,
    state: S::State,
    wanted: impl Fn(S::State, Processes) -> bool,
) -> Option<(S::State, Processes)> {
    let mut found = None;
    system.successors(state, |next, movers| {
        if found.is_none() && wanted(next, movers) {
            found = Some((next, movers));
        }
    });
    found
}

/// Each state of a path but the last, with the movers of a step to the next.
pub fn steps_along<S: System>(
    system: &S,
    path: &[S::State],
) -> impl Iterator<Item = (S::State, Processes)> {
    path.windows(2).map(|pair| {
        let step = step_where(system, pair[0], |next, _| next == pair[1]);
        (pair[0], step.expect("a path consists of steps").1)
    })
}
