//! An exhaustive model checker and synthesizer for self-stabilizing ring algorithms.
//!
//! This crate is the `ringcheck` command, and gathers the libraries behind it. Each is also a crate
//! of its own, such as `ringcheck-verify`, for programs that need only some. What the commands do
//! with files and with several sizes is in [`jobs`], and how they word it is in [`report`].
//!
//! | Feature, on by default | Gives |
//! | --- | --- |
//! | `allocator` | The global allocator that counts memory for each [`Budget`](base::Budget) |
//! | `synth` | The synthesizer, which builds CaDiCaL |
//! | `cli` | The command, which needs both |
//!
//! A [`Model`](model::Model) is parsed from text and put on a ring of some size.
//! [`verify`](verify::verify) then decides its properties over every configuration:
//!
//! ```
//! use ringcheck::base::{Budget, Verdict};
//! use ringcheck::model::{Model, Property};
//! use ringcheck::verify::{Options, verify};
//!
//! let model = Model::parse(
//!     "token.ring",
//!     "model token
//!      const K = n
//!      var x: 0..K-1
//!      rule Advance at 0: left.x == x -> x := (x + 1) % K
//!      rule Copy at 1..n-1: left.x != x -> x := left.x
//!      privileges 1
//!      legitimate count(privileged) == 1",
//! )?;
//! let (options, budget) = (Options::for_model(&model), Budget::default());
//!
//! // With five states, a ring of five stabilizes.
//! let report = verify(&model.instantiate(5, &[])?, &options, &budget)?;
//! assert_eq!(report.verdict(), Verdict::Pass);
//!
//! // With three, it can go round a loop for ever.
//! let report = verify(&model.instantiate(5, &[("K".into(), 3)])?, &options, &budget)?;
//! let livelock = report.finding(Property::NoLivelock).and_then(|found| found.counterexample());
//! assert!(livelock.is_some_and(|livelock| livelock.trace.loop_start.is_some()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use ringcheck_base as base;
pub use ringcheck_cnf as cnf;
pub use ringcheck_export as export;
pub use ringcheck_jobs as jobs;
pub use ringcheck_model as model;
pub use ringcheck_proof as proof;
pub use ringcheck_quorum as quorum;
pub use ringcheck_report as report;
pub use ringcheck_simulate as simulate;
#[cfg(feature = "synth")]
pub use ringcheck_synth as synth;
pub use ringcheck_verify as verify;

#[cfg(feature = "allocator")]
#[global_allocator]
static ALLOCATOR: base::CountingAllocator = base::CountingAllocator;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
