//! How likely one result of a rule is.

/// The exact probability of a result, once its rule is taken: `weight / total / ways`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probability {
    /// The weight of its branch. It is not 0.
    pub weight: u64,
    /// The weights of all the rule's branches.
    pub total: u64,
    /// The equally likely results of its branch.
    pub ways: u32,
}

impl Probability {
    /// That of a rule's only result.
    pub const CERTAIN: Self = Self {
        weight: 1,
        total: 1,
        ways: 1,
    };

    /// Its value, after at most four roundings.
    pub fn get(self) -> f64 {
        self.weight as f64 / self.total as f64 / f64::from(self.ways)
    }
}
