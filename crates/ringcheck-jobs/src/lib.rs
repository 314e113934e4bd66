//! What `ringcheck verify`, `test` and `check-proof` do, with the same defaults.
//!
//! A [`Sweep`] is a lazy sequence of [`Case`]s. Each is instantiated only when it is run, so a
//! sweep takes the memory of its largest case.
//!
//! ```
//! use ringcheck_base::{Budget, Verdict};
//! use ringcheck_jobs::{Sweep, load_model};
//!
//! let sweep = Sweep::new(Some(load_model("burns-pachl")?), 2..=4);
//! let mut verdicts = Vec::new();
//! for case in sweep.cases()? {
//!     verdicts.push(case.run(&Budget::default())?.verdict());
//! }
//! assert_eq!(verdicts, [None, Some(Verdict::Pass), Some(Verdict::Fail)]);
//! # Ok::<(), ringcheck_jobs::Error>(())
//! ```

mod case;
mod error;
mod expectations;
mod load;
mod sweep;

pub use case::{Case, Outcome, Row, Run, SizesRun};
pub use error::{Error, Result};
pub use expectations::{Agreement, Check, Checked, checks};
pub use load::{builtin_models, check_proof, load_model};
pub use sweep::{Overrides, Sweep};
