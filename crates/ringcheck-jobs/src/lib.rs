//! What `ringcheck verify`, `test` and `check-proof` do, with the same defaults.
//!
//! A [`Sweep`] is a list of [`Case`]s, and [`run_cases`] works through it on all the cores. A case
//! is instantiated only when it is run.
//!
//! ```
//! use ringcheck_base::{Budget, Verdict};
//! use ringcheck_jobs::{Sweep, load_model, run_cases};
//!
//! let sweep = Sweep::new(Some(load_model("burns-pachl")?), 2..=4);
//! let mut verdicts = Vec::new();
//! run_cases(&sweep.cases()?, &Budget::default(), &mut |row| {
//!     verdicts.push(row.verdict());
//!     Ok(())
//! })?;
//! assert_eq!(verdicts, [None, Some(Verdict::Pass), Some(Verdict::Fail)]);
//! # Ok::<(), ringcheck_jobs::Error>(())
//! ```

mod axis;
mod case;
mod error;
mod expectations;
mod load;
mod overrides;
mod runner;
mod sweep;

pub use axis::{Axis, file_names};
pub use case::{Case, Outcome, Row, Run, SizesRun};
pub use error::{Error, Result};
pub use expectations::{Agreement, Check, Checked, checks};
pub use load::{builtin_models, check_proof, load_model};
pub use overrides::{Overrides, fixed_consts};
pub use runner::run_cases;
pub use sweep::Sweep;
