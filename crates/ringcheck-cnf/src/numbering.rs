//! Configurations and views, as numbers.

use crate::TooLarge;
use ringcheck_base::{Limit, Local, Process, View};

/// The most processes whose configurations are listed.
pub const MAX_PROCESSES: usize = 64;

/// A view of a uniform ring, read as the digits of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ViewNumber(pub(crate) usize);

impl ViewNumber {
    /// That of `view`, where a process has this many states.
    #[inline]
    pub fn of(states: usize, view: View) -> Self {
        let [left, own, right] = view.map(Local::index);
        Self((left * states + own) * states + right)
    }

    /// Every view, in order.
    pub fn all(states: usize) -> impl Iterator<Item = Self> {
        (0..states.pow(3)).map(Self)
    }

    /// Its place in that order.
    #[inline]
    pub fn index(self) -> usize {
        self.0
    }

    /// The view.
    #[inline]
    pub fn digits(self, states: usize) -> View {
        [
            self.0 / states / states,
            self.0 / states % states,
            self.0 % states,
        ]
        .map(Local::new)
    }
}

/// The configurations of a uniform ring. Process 0 is the least significant digit of each.
#[derive(Clone, Debug)]
pub struct Numbering {
    states: usize,
    /// The powers of `states`, from 0 to the number of processes.
    weights: Vec<usize>,
}

impl Numbering {
    /// It fails past [`MAX_PROCESSES`], or if the configurations do not fit 32 bits.
    pub fn new(processes: usize, states: usize) -> Result<Self, Limit> {
        if processes > MAX_PROCESSES {
            return Err(Limit::method(TooLarge::Processes));
        }
        let power = |exponent| Some((states as u32).checked_pow(exponent as u32)? as usize);
        let weights = (0..=processes).map(power).collect::<Option<_>>();
        let weights = weights.ok_or_else(|| Limit::method(TooLarge::Configurations))?;
        Ok(Self { states, weights })
    }

    /// The number of processes.
    #[inline]
    pub fn processes(&self) -> usize {
        self.weights.len() - 1
    }

    /// The number of configurations.
    #[inline]
    pub fn size(&self) -> usize {
        self.weights[self.processes()]
    }

    /// What a configuration gains when the state of `process` goes up by one.
    #[inline]
    pub fn weight(&self, process: Process) -> usize {
        self.weights[process]
    }

    /// The state of `process`.
    #[inline]
    pub fn state(&self, configuration: usize, process: Process) -> Local {
        Local::new(configuration / self.weights[process] % self.states)
    }

    /// The view of `process`.
    pub fn view(&self, configuration: usize, process: Process) -> ViewNumber {
        let members = process.neighbourhood(self.processes());
        ViewNumber::of(self.states, members.map(|it| self.state(configuration, it)))
    }

    /// The configuration after `process` has taken `state`.
    #[inline]
    pub fn with(&self, configuration: usize, process: Process, state: Local) -> usize {
        let weight = self.weights[process];
        configuration - self.state(configuration, process).index() * weight + state.index() * weight
    }

    /// The rotation that brings `process` to position 0.
    pub fn rotate(&self, configuration: usize, process: Process) -> usize {
        let weight = self.weights[process];
        configuration / weight
            + configuration % weight * self.weights[self.processes() - process.index()]
    }
}
