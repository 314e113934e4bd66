//! The `.ring` language: from text to a checked [`Model`], to an [`Instance`] of one ring size, to
//! the rule [`Tables`] that the engines search.
//!
//! ```
//! use ringcheck_base::Budget;
//! use ringcheck_model::Model;
//!
//! let source = "model flip  var x: 0..1  rule Flip: left.x == x -> x := 1 - x  privileges 1";
//! let tables = Model::parse("flip.ring", source)?
//!     .instantiate(3, &[])?
//!     .tabulate(&Budget::default())?;
//! assert_eq!(tables.at(0).outcome(0, 0, 1).moves[0].next, 1);
//! assert!(!tables.at(0).outcome(1, 0, 1).privileged());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behaviour;
mod bounds;
mod builtins;
mod check;
mod condition;
mod const_values;
mod daemon;
mod diagnostic;
mod domain;
mod expect;
mod family;
mod inputs;
mod instance;
mod interval;
mod labels;
mod lets;
mod lexer;
pub mod limits;
mod lower;
mod mishap;
mod model;
mod names;
mod obligation;
mod parser;
mod probability;
mod program;
mod protocol;
mod sketch;
mod spec;
pub mod syntax;
mod tables;
mod tabulate;
mod term;
mod trace;

pub use builtins::{Builtin, builtin, builtins, paper_model};
pub use condition::{Conditions, RingCondition};
pub use const_values::ConstValues;
pub use daemon::{Daemon, StepRelation};
pub use diagnostic::{Diagnostic, closest};
pub use domain::Domain;
pub use expect::Expectation;
pub use family::{Counter, Family, FamilyError, Irregular, Pattern};
pub use instance::{
    Configuration, Evaluation, Instance, InstanceError, Reach, RuleId, Scratch, Values,
};
pub use labels::{Flag, Labels};
pub use lets::{LetValue, Lets};
pub use model::Model;
pub use obligation::{Count, Forbidden, Obligation, Region, Selection};
pub use probability::Probability;
pub use protocol::{Class, KindId, Move, Outcome, OutcomeId, Protocol, Table};
pub use ringcheck_base::{Local, Process, Processes, View};
pub use sketch::{
    Choice, ChoiceId, Entry, EntryId, Filling, Purpose, Renaming, Row, RowId, Sketch, SketchError,
};
pub use spec::{Property, Spec};
pub use tables::Tables;
pub use tabulate::TabulateError;
pub use term::{Census, NeighbourTest, Term};
pub use trace::{Counterexample, Firing, Member, Trace};
