//! Bounds on a real number.

/// Two numbers between which the true one is sure to lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The true number is at least this.
    pub low: f64,
    /// It is at most this, which is infinite if no bound is known.
    pub high: f64,
}

impl Interval {
    pub(crate) const ZERO: Self = Self::around(0.0, 0.0);

    /// The numbers that differ from `value`, which is not negative, by at most this share of it.
    pub(crate) const fn around(value: f64, error: f64) -> Self {
        // The extra epsilons pay for the roundings here.
        let error = error + 4.0 * f64::EPSILON;
        Self {
            low: value * (1.0 - error),
            high: value * (1.0 + error),
        }
    }

    /// Whether `value` lies in it.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Its width as a share of its lower end.
    pub(crate) fn spread(self) -> f64 {
        self.high / self.low - 1.0
    }

    /// The products of its numbers with those of `other`. Neither has a negative one.
    pub(crate) fn times(self, other: Self) -> Self {
        Self {
            low: (self.low * other.low).next_down().max(0.0),
            high: (self.high * other.high).next_up(),
        }
    }
}
