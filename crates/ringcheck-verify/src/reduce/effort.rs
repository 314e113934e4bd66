//! How much work each part of the engine may do. Work is counted, never timed, so that the answer
//! does not depend on the machine.

/// The bounds on one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReductionEffort {
    /// The most configurations that are numbered for an exhaustive search.
    pub searched: u64,
    /// The steps of the search for a loop that comes before it.
    pub probe: u64,
    /// The views that are looked at to build one diagram, or to list one set.
    pub views: u64,
    /// Whether to solve large linear programs, if small ones have left too much to search.
    pub large_programs: bool,
}

impl ReductionEffort {
    /// A residual up to this size is searched sooner than a large linear program is solved.
    pub const QUICK_SEARCH: u64 = 1 << 26;

    /// For when this engine is asked for by name.
    pub const FULL: Self = Self {
        searched: 1 << 40,
        probe: 1 << 20,
        views: 1 << 29,
        large_programs: true,
    };

    /// For when no other engine can take over. A longer search would take hours.
    pub const LAST_RESORT: Self = Self {
        searched: 1 << 33,
        ..Self::FULL
    };

    /// About as much as the explicit engine does for so many configurations. It spends some forty
    /// times less on each than a search of the residual does.
    pub fn less_than_explicit(configurations: u64) -> Self {
        let full = Self::FULL;
        Self {
            searched: full.searched.min(configurations / 40),
            probe: full.probe.min(configurations / 400),
            views: full.views.min(configurations / 16),
            large_programs: configurations > 1 << 34,
        }
    }
}
