//! What the searches need to know of a transition system.

use ringcheck_base::Processes;
use std::hash::Hash;

/// A directed graph that is given by its successor function.
pub trait System: Sync {
    /// A vertex.
    type State: Copy + Eq + Hash + Send + Sync;

    /// Calls `visit` with the target of each step from `state` and the processes that move in it,
    /// always in the same order. Only the fair searches look at the movers.
    fn successors(&self, state: Self::State, visit: impl FnMut(Self::State, Processes));

    /// Like [`Self::successors`], for a system that spares a [`Bfs`](crate::Bfs) the different
    /// orders of steps that commute. It leaves out the steps that `asleep` stands for, and passes
    /// each target with its own sleep set. The bits mean what the system wants.
    ///
    /// A root has the empty set, and any other state the intersection of those that it was passed
    /// with from the level before. The system must see to it that, even so, each state is reached
    /// by some shortest path.
    #[inline]
    fn successors_awake(
        &self,
        state: Self::State,
        _asleep: u64,
        mut visit: impl FnMut(Self::State, u64),
    ) {
        self.successors(state, |next, _| visit(next, 0));
    }
}

/// A system whose processes are owed fairness.
pub trait FairSystem: System {
    /// The processes that may move in `state`.
    fn enabled(&self, state: Self::State) -> Processes;
}

/// The steps of `system` that lead to states that `keep` accepts. A process whose steps are all
/// left out is still enabled, so a loop is fair here exactly when it is fair in `system`.
pub struct Within<'a, S, F> {
    /// The whole system.
    pub system: &'a S,
    /// Whether a state belongs to the part.
    pub keep: F,
}

impl<S: System, F: Fn(S::State) -> bool + Sync> System for Within<'_, S, F> {
    type State = S::State;

    #[inline]
    fn successors(&self, state: S::State, mut visit: impl FnMut(S::State, Processes)) {
        self.system.successors(state, |next, movers| {
            if (self.keep)(next) {
                visit(next, movers);
            }
        });
    }
}

impl<S: FairSystem, F: Fn(S::State) -> bool + Sync> FairSystem for Within<'_, S, F> {
    #[inline]
    fn enabled(&self, state: S::State) -> Processes {
        self.system.enabled(state)
    }
}

/// Any fair system with states `T`. The searches that only work on a counterexample take this, so
/// that they are compiled once for each type of state, and not once for each system.
pub struct AnySystem<'a, T>(&'a dyn DynamicSystem<T>);

trait DynamicSystem<T>: Sync {
    fn steps(&self, state: T, visit: &mut dyn FnMut(T, Processes));
    fn may_move(&self, state: T) -> Processes;
}

impl<S: FairSystem> DynamicSystem<S::State> for S {
    fn steps(&self, state: S::State, visit: &mut dyn FnMut(S::State, Processes)) {
        self.successors(state, visit);
    }

    fn may_move(&self, state: S::State) -> Processes {
        self.enabled(state)
    }
}

impl<'a, T> AnySystem<'a, T> {
    /// `system`, whatever its type.
    pub fn of(system: &'a impl FairSystem<State = T>) -> Self {
        Self(system)
    }
}

impl<T: Copy + Eq + Hash + Send + Sync> System for AnySystem<'_, T> {
    type State = T;

    fn successors(&self, state: T, mut visit: impl FnMut(T, Processes)) {
        self.0.steps(state, &mut visit);
    }
}

impl<T: Copy + Eq + Hash + Send + Sync> FairSystem for AnySystem<'_, T> {
    fn enabled(&self, state: T) -> Processes {
        self.0.may_move(state)
    }
}
