//! Certificates about one model on one ring: their format, and the way into their checker.
//!
//! The checker is written to be read, not to be fast. It shares the model's parser and tables
//! with the engines, and has its own definitions of the properties, the daemons and fairness.

mod component;
mod cycles;
mod daemon;
mod elimination;
mod exhaustive;
mod failure;
mod graph;
mod legitimate;
mod pass;
mod replay;
mod steps;
mod walk;

pub use elimination::{Elimination, Stage};
pub use replay::{confirm, replay};

use crate::{Proved, Rejection};
use ringcheck_base::{Budget, Fairness, Limit, Verdict};
use ringcheck_model::{
    Counterexample, Daemon, Instance, Local, Model, Outcome, Process, Property, Spec, Tables,
    TabulateError,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most configurations that the checker lists for one purpose. In its search for cycles on a
/// uniform ring, all rotations of a configuration count as one.
pub const MAX_SEARCHED: usize = 1 << 24;
/// The largest ring that passes. It bounds the depth of the walk round it, and lets counts fit a byte.
const MAX_N: usize = 128;

/// What is too large to check.
#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Unchecked {
    #[error("the checker lists at most {MAX_SEARCHED} configurations")]
    Configurations,
    #[error("the checker lists at most {} steps", exhaustive::MAX_STEPS)]
    Steps,
    #[error("the ring has over {MAX_N} processes")]
    Processes,
}

/// The claim that a model passes all its properties, or fails some, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RingCertificate {
    /// The lines of the model's source.
    pub model: Vec<String>,
    /// The number of processes.
    pub n: usize,
    /// The values of the model's consts.
    pub consts: BTreeMap<String, i64>,
    /// The daemon that the claim is about.
    pub daemon: Daemon,
    /// The fairness that the claim is about.
    pub fairness: Fairness,
    /// `Pass` or `Fail`.
    pub verdict: Verdict,
    /// Every property of the model for a pass, and those that fail for a failure.
    pub properties: BTreeMap<Property, Claim>,
    /// The evidence for a pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reduction: Option<Reduction>,
    /// In place of a reduction: the ring is small enough for the checker to visit all of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exhaustive: bool,
    /// For an exhaustive pass where chance has a say: sets that hold no fair end component.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub eliminations: Vec<Elimination>,
}

/// What a certificate says of one property.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The same as the certificate's own verdict.
    pub verdict: Verdict,
    /// The evidence for a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
}

/// The proof that most moves lie on no cycle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reduction {
    /// How many moves the steps leave, summed over all processes.
    pub moves_left: u64,
    /// Each step is about the moves that those before it leave.
    pub steps: Vec<Step>,
}

/// One reason why some moves lie on no cycle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// How the numbers are read.
    pub rule: Rule,
    /// The numbers. Every pair on a link that no table covers has the number 0.
    pub tables: Vec<PairTable>,
}

/// What a step says of its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// They are ranks: no move raises the rank of either pair that it changes.
    Cycle,
    /// They are weights: no move raises the sum over the two pairs that it changes.
    Weight,
}

/// A number for each pair of neighbouring states.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PairTable {
    /// The links that it is for, or all. A link is named by the process on its left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub links: Option<Vec<Process>>,
    /// The one variable that it looks at, or else it looks at whole states.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// A row for each value on the left and a column for each on the right, in ascending order.
    /// Whole states ascend as their lists of values do.
    pub rows: Vec<Vec<i64>>,
}

impl RingCertificate {
    /// Checks the claim, and puts it into words.
    pub(crate) fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        let instance = self.instance()?;
        let spec = instance.spec();
        for (property, claim) in &self.properties {
            let name = property.name();
            if !is_defined(spec, *property) {
                return invalid(format!("the model has no property {name}"));
            }
            if claim.verdict != self.verdict {
                let (whole, part) = (self.verdict, claim.verdict);
                return invalid(format!("its verdict is {whole}, but {part} for {name}"));
            }
            if claim.counterexample.is_some() != (claim.verdict == Verdict::Fail) {
                return invalid(format!(
                    "{name} must have a counterexample if it fails, and none otherwise"
                ));
            }
        }
        let known = Property::ALL.iter();
        let mut known = known.filter(|&&property| is_checked(spec, property));
        let missing = known.find(|property| !self.properties.contains_key(property));
        let (daemon, fairness) = (self.daemon, self.fairness);
        match (self.verdict, &self.reduction, self.exhaustive) {
            (Verdict::Pass, ..) if let Some(missing) = missing => {
                return invalid(format!("it has no verdict for {missing}"));
            }
            (Verdict::Pass, Some(_), false)
                if !matches!(daemon, Daemon::Central | Daemon::Random) =>
            {
                return invalid("a reduction proves a pass only for the central daemon");
            }
            (Verdict::Pass, Some(reduction), false) => {
                pass::check(
                    &instance,
                    &tables(&instance, budget)?,
                    fairness,
                    reduction,
                    budget,
                )?;
            }
            (Verdict::Pass, None, true) => {
                exhaustive::check(
                    &instance,
                    &tables(&instance, budget)?,
                    daemon,
                    fairness,
                    &self.eliminations,
                    budget,
                )?;
            }
            (Verdict::Fail, None, false) if !self.properties.is_empty() => {
                failure::check(&instance, self, budget)?;
            }
            _ => {
                return invalid(
                    "it is neither a pass with a reduction, nor an exhaustive one, nor a failure \
                     with a counterexample",
                );
            }
        }
        Ok(Proved(self.describe(&instance)))
    }

    /// The model on the ring that the claim is about.
    pub fn instance(&self) -> Result<Instance, Rejection> {
        let consts: Vec<_> = self.consts.clone().into_iter().collect();
        Model::parse("the certificate's model", &self.model.join("\n"))
            .or_else(|error| invalid(error.to_string()))?
            .instantiate(self.n, &consts)
            .or_else(|error| invalid(error.to_string()))
    }

    fn describe(&self, instance: &Instance) -> String {
        let consts = instance.consts().into_iter();
        let consts: String = consts.map(|(k, v)| format!(", {k} = {v}")).collect();
        let properties: Vec<_> = (self.properties.keys())
            .filter(|&&p| self.verdict == Verdict::Fail || is_checked(instance.spec(), p))
            .map(|p| p.name())
            .collect();
        let verb = match self.verdict {
            Verdict::Pass => "passes",
            _ => "fails",
        };
        format!(
            "{} {verb} {} at n = {}{consts}, under the daemon {} {}",
            title(instance.model()),
            properties.join(", "),
            self.n,
            self.daemon,
            self.fairness
        )
    }
}

/// The model's name. Anyone can give a model a built-in's name, so it says whose text was checked.
pub(crate) fn title(model: &Model) -> String {
    let text = match ringcheck_model::builtin(model.name()) {
        Some(builtin) if builtin.source.lines().eq(model.source().lines()) => "the built-in model",
        Some(_) => "not the text of the built-in model",
        None => "as the certificate states it",
    };
    format!("{} ({text})", model.name())
}

/// Whether `property` has a meaning for the model.
fn is_defined(spec: Spec, property: Property) -> bool {
    match property {
        Property::NoDeadlock | Property::Closure | Property::NoLivelock => true,
        Property::Exclusion | Property::Fairness => spec.privileges.is_some(),
        Property::Silence => spec.silent,
        Property::Liveness => spec.has_live,
        Property::Assumption => spec.assumes,
    }
}

/// Whether a pass covers `property`. Where there is to be no token, nobody is owed one.
pub(crate) fn is_checked(spec: Spec, property: Property) -> bool {
    is_defined(spec, property) && (property, spec.privileges) != (Property::Fairness, Some(0))
}

/// Whether a process has what it is owed.
type Has = fn(&Outcome) -> bool;

/// What every process must have again and again in L.
fn owed(spec: Spec) -> impl Iterator<Item = (Property, Has)> {
    let all: [(Property, Has); 2] = [
        (Property::Fairness, |outcome| outcome.labels.token),
        (Property::Liveness, |outcome| outcome.labels.live),
    ];
    all.into_iter()
        .filter(move |&(property, _)| is_checked(spec, property))
}

fn tables(instance: &Instance, budget: &Budget) -> Result<Tables, Rejection> {
    if instance.n() > MAX_N {
        return Err(Limit::method(Unchecked::Processes).into());
    }
    instance.tabulate(budget).or_else(|error| match error {
        TabulateError::Model(error) => invalid(error.to_string()),
        TabulateError::Limit(limit) => Err(limit.into()),
    })
}

/// Fails once a list has grown past [`MAX_SEARCHED`].
fn check_listed(count: usize) -> Result<(), Rejection> {
    if count > MAX_SEARCHED {
        return Err(Limit::method(Unchecked::Configurations).into());
    }
    Ok(())
}

fn fails(instance: &Instance, property: Property, x: &[Local]) -> Result<(), Rejection> {
    let x = instance.configuration(x);
    invalid(format!("{property} fails at {x:?}"))
}

fn invalid<T>(reason: impl Into<String>) -> Result<T, Rejection> {
    Err(Rejection::Invalid(reason.into()))
}
