//! Finds a uniform rule table that stabilizes a ring to k privileges, or proves that there is none.
//!
//! Every refutation that this crate returns has passed the checker of `ringcheck-proof`.
//!
//! ```
//! use ringcheck_base::{Budget, Fairness};
//! use ringcheck_cnf::Setting;
//! use ringcheck_synth::{Reach, climb};
//!
//! let setting = Setting { n: 4, k: 2, fairness: Fairness::Weak, stutter: true };
//! let found = climb(setting, Reach::Fewest, &Budget::default());
//! assert_eq!(found.refuted_states(), 2);
//! assert_eq!(found.table.unwrap().states(), 3);
//! ```

mod exclusion;
mod existence;
mod flaws;
mod lazy;
mod recorder;
mod solver;
mod turns;

pub use exclusion::*;
pub use existence::Existence;
pub use lazy::{Answer, GRACE, search};
