//! Certificates about one model on one ring: their format, and the way into their checker.
//!
//! The checker is written to be read, not to be fast. It shares the model's parser, tables and
//! replay with the engines, and nothing else.

mod cycles;
mod failure;
mod graph;
mod legitimate;
mod pass;
mod steps;
mod walk;

use crate::{Proved, Rejection};
use ringcheck_base::{Budget, Fairness, Limit, Verdict};
use ringcheck_model::{Counterexample, Daemon, Instance, Model, Property};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most configurations that the checker lists for one purpose. In its search for cycles on a
/// uniform ring, all rotations of a configuration count as one.
pub const MAX_SEARCHED: usize = 1 << 24;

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
    /// The links that it is for, or all. Link i joins process i and its right neighbour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub links: Option<Vec<usize>>,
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
        let known = instance.spec().properties();
        for (property, claim) in &self.properties {
            let name = property.name();
            if !known.contains(property) {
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
        match (self.verdict, &self.reduction) {
            (Verdict::Pass, Some(reduction)) => {
                if let Some(missing) = known.iter().find(|p| !self.properties.contains_key(p)) {
                    return invalid(format!("it has no verdict for {}", missing.name()));
                }
                if self.daemon != Daemon::Central {
                    return invalid("a reduction proves a pass only for the central daemon");
                }
                pass::check(&instance, self.fairness, reduction, budget)?;
            }
            (Verdict::Fail, None) if !self.properties.is_empty() => {
                failure::check(&instance, self, budget)?;
            }
            _ => {
                return invalid(
                    "it is neither a pass with a reduction nor a failure with a counterexample",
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
        let name = instance.model().name();
        // Anyone can give a model a built-in's name, so say whose text was checked.
        let text = match ringcheck_model::builtin(name) {
            Some(builtin) if builtin.source.lines().eq(&self.model) => "the built-in model",
            Some(_) => "not the text of the built-in model",
            None => "as the certificate states it",
        };
        let consts = instance.consts().into_iter();
        let consts: String = consts.map(|(k, v)| format!(", {k} = {v}")).collect();
        let properties: Vec<_> = self.properties.keys().map(|p| p.name()).collect();
        let verb = match self.verdict {
            Verdict::Pass => "passes",
            _ => "fails",
        };
        format!(
            "{name} ({text}) {verb} {} at n = {}{consts}, under the daemon {} {}",
            properties.join(", "),
            self.n,
            self.daemon,
            self.fairness
        )
    }
}

/// Fails once a list has grown past [`MAX_SEARCHED`].
fn check_listed(count: usize) -> Result<(), Rejection> {
    if count > MAX_SEARCHED {
        let why = format!("the checker lists at most {MAX_SEARCHED} configurations");
        return Err(Limit::Method(why.into()).into());
    }
    Ok(())
}

fn invalid<T>(reason: impl Into<String>) -> Result<T, Rejection> {
    Err(Rejection::Invalid(reason.into()))
}
