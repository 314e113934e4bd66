//! What an engine has to show. Every property is lowered to these, and to nothing else.

use crate::Flag;

/// A claim about a ring under a daemon.
///
/// Only the configurations that meet the model's `assume` lines exist, and only the steps between
/// them. [`Forbidden::StepsOutOf`] [`Region::Anywhere`] alone looks past that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obligation {
    /// This set of configurations or steps is empty.
    Empty(Forbidden),
    /// No loop that the fairness permits stays in this set. If the set names a starving process, it
    /// is the same one all along the loop. Where [chance](crate::Spec::by_chance) has a say, only
    /// the loops count that go through an end component, which no coin can leave.
    NoLoop(Selection),
}

/// What must not occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Forbidden {
    /// These configurations.
    Configurations(Selection),
    /// The steps that start in this region and end outside it.
    StepsOutOf(Region),
}

/// A set of configurations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selection {
    /// Where they lie.
    pub region: Region,
    /// How many of their processes have some flag.
    pub count: Option<Count>,
    /// Some process lacks this flag. A counterexample names it.
    pub starving: Option<Flag>,
}

/// A part of the configurations that exist, by the legitimate set L.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// All of them.
    Anywhere,
    /// Those in L.
    Legitimate,
    /// The others.
    Illegitimate,
}

/// A comparison of the number of processes that have a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    /// What is counted.
    pub flag: Flag,
    /// What the count is compared with.
    pub number: usize,
    /// Whether the two are to be equal, or to differ.
    pub equal: bool,
}

impl Obligation {
    /// Where the configurations lie that it is about.
    pub fn region(self) -> Region {
        match self {
            Self::Empty(Forbidden::StepsOutOf(region)) => region,
            Self::Empty(Forbidden::Configurations(set)) | Self::NoLoop(set) => set.region,
        }
    }
}

impl Count {
    /// No process is privileged.
    pub const TERMINAL: Self = Self {
        flag: Flag::Privileged,
        number: 0,
        equal: true,
    };

    /// The answer, if it is the same for all counts from `low` to `high`.
    #[inline]
    pub fn decide(self, low: usize, high: usize) -> Option<bool> {
        if !(low..=high).contains(&self.number) {
            return Some(!self.equal);
        }
        (low == high).then_some(self.equal)
    }
}

impl Region {
    /// All its configurations.
    pub const fn whole(self) -> Selection {
        Selection {
            region: self,
            count: None,
            starving: None,
        }
    }

    /// Its configurations that meet `count`.
    pub const fn with(self, count: Count) -> Selection {
        Selection {
            count: Some(count),
            ..self.whole()
        }
    }
}

impl Selection {
    /// Those of its configurations in which some process lacks `flag`.
    pub const fn starving(self, flag: Flag) -> Self {
        Self {
            starving: Some(flag),
            ..self
        }
    }

    /// Whether no process is privileged in any of its configurations. Such a configuration reaches
    /// only itself, so it is in an inferred L exactly when it meets the
    /// [`target`](crate::Conditions::target).
    pub fn is_terminal(self) -> bool {
        self.count == Some(Count::TERMINAL)
    }
}
