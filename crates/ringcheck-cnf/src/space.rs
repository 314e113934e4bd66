//! Configurations and views, as numbers.

/// The most processes whose configurations are listed.
pub const MAX_PROCESSES: usize = 64;

/// The number of the view `[left, own, right]`.
#[inline]
pub(crate) fn view_number(states: usize, [left, own, right]: [usize; 3]) -> usize {
    (left * states + own) * states + right
}

/// The view with this number.
#[inline]
pub(crate) fn view_states(states: usize, view: usize) -> [usize; 3] {
    [
        view / states / states,
        view / states % states,
        view % states,
    ]
}

/// The configurations of a uniform ring. Process 0 is the least significant digit of each.
#[derive(Clone, Debug)]
pub struct Space {
    states: usize,
    /// The powers of `states`, from 0 to the number of processes.
    weights: Vec<usize>,
}

impl Space {
    /// `None` past [`MAX_PROCESSES`], or if the configurations do not fit 32 bits.
    pub fn new(processes: usize, states: usize) -> Option<Self> {
        let power = |exponent| Some((states as u32).checked_pow(exponent as u32)? as usize);
        (processes <= MAX_PROCESSES).then_some(())?;
        let weights = (0..=processes).map(power).collect::<Option<_>>()?;
        Some(Self { states, weights })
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

    /// The number of the view of `process`.
    pub fn view(&self, configuration: usize, process: usize) -> usize {
        let n = self.processes();
        let seen = [n - 1, 0, 1].map(|offset| self.state(configuration, (process + offset) % n));
        view_number(self.states, seen)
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

    /// The least rotation.
    pub fn least(&self, configuration: usize) -> usize {
        (1..self.processes()).fold(configuration, |least, process| {
            least.min(self.rotate(configuration, process))
        })
    }
}
