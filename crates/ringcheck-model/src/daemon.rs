//! The daemons, each as the steps that it allows.

use crate::Process;
use ringcheck_base::Processes;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// Which privileged processes move in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Daemon {
    /// Any one.
    Central,
    /// Any non-empty set, all reading the old configuration.
    Distributed,
    /// All of them.
    Synchronous,
    /// Any non-empty set of which no two are neighbours.
    LocallyCentral,
    /// One, each as likely as any other, by one of its enabled rules, each as likely as any other.
    Random,
}

/// The sets of movers that make a step. Such a set is never empty and holds only privileged
/// processes, which all read the old configuration. Engines know a daemon by this alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRelation {
    /// More than one process may move.
    pub several: bool,
    /// Two neighbours may move together.
    pub neighbours: bool,
    /// A privileged process may be left out.
    pub waiting: bool,
}

impl Daemon {
    /// Every daemon.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The word for it in models, flags and JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What it allows.
    pub const fn steps(self) -> StepRelation {
        let (several, neighbours, waiting) = match self {
            Self::Central | Self::Random => (false, false, true),
            Self::LocallyCentral => (true, false, true),
            Self::Distributed => (true, true, true),
            Self::Synchronous => (true, true, false),
        };
        StepRelation {
            several,
            neighbours,
            waiting,
        }
    }
}

impl StepRelation {
    /// Whether a privileged `process` may move in a step in which `movers` do, in a ring of `n`.
    #[inline(always)]
    pub fn may_join(self, movers: Processes, process: Process, n: usize) -> bool {
        let beside = || movers.contains(process.left(n)) || movers.contains(process.right(n));
        movers.is_empty() || self.several && (self.neighbours || !beside())
    }

    /// Whether these `movers`, ascending and all privileged, make a step in a ring of `n` processes
    /// of which so many are `privileged`.
    pub fn allows(self, movers: &[Process], privileged: usize, n: usize) -> bool {
        let (Some(&first), Some(&last)) = (movers.first(), movers.last()) else {
            return false;
        };
        let adjacent =
            movers.windows(2).any(|pair| pair[0].right(n) == pair[1]) || last.right(n) == first;
        (self.several || movers.len() == 1)
            && (self.neighbours || !adjacent)
            && (self.waiting || movers.len() == privileged)
    }
}
