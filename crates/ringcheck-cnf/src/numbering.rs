//! Configurations and views, as numbers.

use crate::TooLarge;
use ringcheck_base::Limit;

/// The most processes whose configurations are listed.
pub const MAX_PROCESSES: usize = 64;

/// The states `[left, own, right]` of a uniform ring, read as the digits of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct View(pub(crate) usize);

impl View {
    /// The view `[left, own, right]` where a process has this many states.
    #[inline]
    pub fn of(states: usize, [left, own, right]: [usize; 3]) -> Self {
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

    /// `[left, own, right]`
    #[inline]
    pub fn digits(self, states: usize) -> [usize; 3] {
        [
            self.0 / states / states,
            self.0 / states % states,
            self.0 % states,
        ]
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
    pub fn weight(&self, process: usize) -> usize {
        self.weights[process]
    }

    /// The state of `process`.
    #[inline]
    pub fn state(&self, configuration: usize, process: usize) -> usize {
        configuration / self.weights[process] % self.states
    }

    /// The view of `process`.
    pub fn view(&self, configuration: usize, process: usize) -> View {
        let n = self.processes();
        let seen = [n - 1, 0, 1].map(|offset| self.state(configuration, (process + offset) % n));
        View::of(self.states, seen)
    }

    /// The configuration after `process` has taken `state`.
    #[inline]
    pub fn with(&self, configuration: usize, process: usize, state: usize) -> usize {
        let weight = self.weights[process];
        configuration - self.state(configuration, process) * weight + state * weight
    }

    /// The rotation that brings `process` to position 0.
    pub fn rotate(&self, configuration: usize, process: usize) -> usize {
        let weight = self.weights[process];
        configuration / weight + configuration % weight * self.weights[self.processes() - process]
    }
}
