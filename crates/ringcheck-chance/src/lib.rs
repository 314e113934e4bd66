//! Rings whose rules toss coins, or whose daemon does.
//!
//! Such a ring is a Markov decision process, an [`Mdp`]: the daemon picks the movers and their
//! rules, and then the coins fall. [`Mdp::end_component`] decides exactly whether the daemon can keep
//! the ring in a set for ever. [`Mdp::expected_steps`] and [`Mdp::within`] bound how long it can.
//!
//! ```
//! use ringcheck_base::Budget;
//! use ringcheck_chance::{ExpectedSteps, Mdp};
//! use ringcheck_model::{Daemon, Model};
//!
//! let source = "model colours  var c: 0..2  legitimate all(c != left.c)
//!               rule Draw: c == left.c || c == right.c -> c := random(0..2)";
//! let budget = Budget::default();
//! let instance = Model::parse("colours.ring", source)?.instantiate(3, &[])?;
//! let tables = instance.tabulate(&budget)?;
//! let mdp = Mdp::new(&instance, &tables, Daemon::Distributed, &budget)?;
//! let outside = mdp.orbits(&|x| !tables.meets(x, &tables.conditions().target))?;
//! let ExpectedSteps::Bounded(steps) = mdp.expected_steps(&outside)? else { panic!() };
//! assert!(steps.worst.contains(6.75));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bicgstab;
mod choice;
mod component;
mod elimination;
mod expected;
mod interval;
mod mdp;
mod orbits;
mod policy;
mod step;
mod within;

pub use elimination::{Decision, Stage};
pub use expected::{Estimate, ExpectedSteps};
pub use interval::Interval;
pub use mdp::{Code, Mdp};
pub use orbits::Orbits;
pub use within::MAX_HORIZON;

/// What this crate cannot do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Beyond {
    /// The ring is too large to be numbered.
    #[error(
        "a ring with coins can have at most {} processes and fewer than 2^32 configurations; \
         `simulate --runs` estimates the steps of a larger one",
        mdp::MAX_PROCESSES
    )]
    Size,
    /// Floating point cannot bring the bounds together.
    #[error("the ring stabilizes too slowly for its expected steps to be bounded to a millionth")]
    Slow,
    /// The probabilities of the steps that exist do not add up to 1.
    #[error(
        "a step leaves the configurations that the model assumes, so its chance has no meaning"
    )]
    Assumption,
    /// Too many steps are asked about.
    #[error("the chance of having stabilized is followed for at most {MAX_HORIZON} steps")]
    Horizon,
}
