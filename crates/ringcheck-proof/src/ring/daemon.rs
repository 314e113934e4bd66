//! The checker's own definitions of the daemons and of fairness.

use ringcheck_base::Fairness;
use ringcheck_model::Daemon;

/// Whether `daemon` may move just these privileged processes, where so many are `privileged`.
pub(super) fn may_move(daemon: Daemon, moves: &[bool], privileged: usize) -> bool {
    let movers = moves.iter().filter(|&&moves| moves).count();
    let beside = |process: usize| moves[process] && moves[(process + 1) % moves.len()];
    match daemon {
        Daemon::Central | Daemon::Random => movers == 1,
        Daemon::LocallyCentral => movers > 0 && !(0..moves.len()).any(beside),
        Daemon::Distributed => movers > 0,
        Daemon::Synchronous => movers > 0 && movers == privileged,
    }
}

/// Whether a loop wrongs a process that never moves on it, and is privileged in `some` of its
/// configurations, or in `all`.
pub(super) fn wrongs(fairness: Fairness, some: bool, all: bool) -> bool {
    match fairness {
        Fairness::Unfair => false,
        Fairness::Weak => all,
        Fairness::Strong => some,
    }
}
