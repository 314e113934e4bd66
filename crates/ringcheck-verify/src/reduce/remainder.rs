//! What the reduction leaves to be searched.

use super::cycle_rule::may_freeze;
use super::moves::CandidateMoves;
use super::pairs::LinkPairs;
use super::system::{CoreMoves, CoreRing, Mode};
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_model::Tables;

/// Every cycle that makes a real move uses only these moves, stutters, and these pairs.
pub(super) struct Leftover {
    pub core: CoreMoves,
    /// The pairs that the core's moves change.
    pub changing: LinkPairs,
    /// Every pair, if some processes may be frozen on a cycle while others move.
    pub frozen: Option<LinkPairs>,
    pub mode: Mode,
}

impl Leftover {
    pub fn new(moves: &CandidateMoves, budget: &Budget) -> Result<Self, Limit> {
        let frozen = may_freeze(moves, budget)?
            .then(|| LinkPairs::all(moves, budget))
            .transpose()?;
        Ok(Self {
            core: CoreMoves::new(moves),
            changing: LinkPairs::changed_by(moves, budget)?,
            // With no process frozen, all really move, so the cycle is fair without its stutters.
            mode: match (&frozen, moves.sites.len() == 1) {
                (Some(_), _) => Mode::Stuttering,
                (None, true) => Mode::Rotating,
                (None, false) => Mode::Real,
            },
            frozen,
        })
    }

    /// The pairs of the residual.
    pub fn pairs(&self) -> &LinkPairs {
        self.frozen.as_ref().unwrap_or(&self.changing)
    }

    /// The fairness that a search has to check. A cycle on which all move is fair under any.
    pub fn to_check(&self, fairness: Fairness) -> Fairness {
        if self.frozen.is_some() {
            fairness
        } else {
            Fairness::Unfair
        }
    }

    pub fn ring<'a, E>(
        &'a self,
        tables: &'a Tables,
        encoding: &'a E,
        mode: Mode,
    ) -> CoreRing<'a, E> {
        CoreRing {
            tables,
            core: &self.core,
            encoding,
            mode,
            without: &[],
        }
    }
}
