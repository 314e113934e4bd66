//! Certificates about one model on rings of every size, and their checker.
//!
//! The checker shares the model's parser and its [`Family`]s with the prover, and nothing else. It
//! has its own definitions of the properties and the daemons, and it computes in integers.

mod automaton;
mod format;
mod loops;
mod set;
mod steps;

pub use format::{Direction, End, FamilyProof, ProofStep, SizesCertificate, Transition};

use crate::outcome::ensure;
use crate::{Proved, Rejection};
use automaton::Automaton;
use itertools::Itertools;
use ringcheck_base::Budget;
use ringcheck_model::{Daemon, Family, FamilyError, Flag, Model, Property};
use set::AcceptedSet::{In, NotIn};
use set::{AcceptedSet, SetMachine, Stated};
use std::fmt::Display;
use steps::NumberedViews;

impl SizesCertificate {
    /// Checks the claim, which must be about all the model's properties, and puts it into words.
    pub(crate) fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        let (model, families) = self.rings(budget)?;
        ensure!(
            !families.is_empty(),
            "the model allows no ring of these sizes"
        );
        for property in families.iter().flat_map(properties) {
            ensure!(
                self.properties.contains(&property),
                "it has no verdict for {property}"
            );
        }
        self.check_families(&families, budget)?;
        let consts = self
            .consts
            .iter()
            .map(|(name, value)| format!(", {name} = {value}"));
        let allowed = match model.tree().requirements[..] {
            [] => "",
            _ => " that its `require` lines allow",
        };
        Ok(Proved(format!(
            "{} passes {} for every n >= {}{allowed}{}, under the daemon {} {}",
            crate::ring::title(&model),
            self.properties.iter().join(", "),
            self.from,
            consts.format(""),
            self.daemon,
            self.fairness
        )))
    }

    /// Checks that the properties that it lists hold, whether or not the model has others.
    pub fn check_listed(&self, budget: &Budget) -> Result<(), Rejection> {
        self.check_families(&self.rings(budget)?.1, budget)
    }

    fn rings(&self, budget: &Budget) -> Result<(Model, Vec<Family>), Rejection> {
        let model = Model::parse("the certificate's model", &self.model.join("\n"))
            .map_err(|error| Rejection::Invalid(error.to_string()))?;
        let set: Vec<_> = self.consts.clone().into_iter().collect();
        match model.families(&set, self.pattern, self.from, budget) {
            Ok(families) => Ok((model, families)),
            Err(FamilyError::Limit(limit))
                if limit.reason::<ringcheck_model::Irregular>().is_none() =>
            {
                Err(limit.into())
            }
            Err(error) => Err(Rejection::Invalid(error.to_string())),
        }
    }

    fn check_families(&self, families: &[Family], budget: &Budget) -> Result<(), Rejection> {
        let sizes = || families.iter().map(Family::places);
        ensure!(
            sizes().eq(self.families.iter().map(|proof| proof.n)),
            "it must have a proof for each of the families that begin at n = {}",
            sizes().join(", ")
        );
        for &property in &self.properties {
            let has = |family: &Family| properties(family).contains(&property);
            ensure!(
                families.iter().any(has),
                "the model has no property {property}"
            );
        }
        for (family, proof) in families.iter().zip(&self.families) {
            let rings = Rings {
                certificate: self,
                proof,
                views: NumberedViews::of(family, budget)?,
                budget,
            };
            for property in properties(family).filter(|property| self.properties.contains(property))
            {
                let part = format_args!("{property} in the family that begins at n = {}", proof.n);
                within(part, rings.check(property))?;
            }
        }
        Ok(())
    }
}

/// What a pass covers on the rings of `family`.
fn properties(family: &Family) -> impl Iterator<Item = Property> {
    let spec = family.tables().spec();
    (Property::ALL.iter().copied()).filter(move |&property| crate::ring::is_checked(spec, property))
}

/// Says in which `part` of the certificate a fault lies.
fn within(part: impl Display, checked: Result<(), Rejection>) -> Result<(), Rejection> {
    checked.map_err(|rejection| match rejection {
        Rejection::Invalid(why) => Rejection::Invalid(format!("{part}: {why}")),
        limit => limit,
    })
}

/// One family, with what the certificate says of it.
struct Rings<'a> {
    certificate: &'a SizesCertificate,
    proof: &'a FamilyProof,
    views: NumberedViews<'a>,
    budget: &'a Budget,
}

impl Rings<'_> {
    /// An inferred L is the largest closed set within the target. So the target can stand for it
    /// where a property forbids something inside L, and any closed set within the target where it
    /// forbids something outside. A configuration without a step is in L if it is in the target.
    fn check(&self, property: Property) -> Result<(), Rejection> {
        let family = self.views.family;
        let spec = family.tables().spec();
        let target = SetMachine::Condition(family.target());
        let terminal = SetMachine::Exactly(0, Flag::Privileged);
        match property {
            Property::NoDeadlock if spec.silent => self.none(&[In(terminal), NotIn(target)]),
            Property::NoDeadlock => self.none(&[In(terminal)]),
            Property::Closure if spec.declared_legitimate => self.closed(target),
            Property::Closure => Ok(()),
            Property::Exclusion => {
                let tokens = SetMachine::Exactly(spec.privileges.unwrap_or(0), Flag::Token);
                self.none(&[In(target), NotIn(tokens)])
            }
            Property::Silence => self.none(&[In(target), NotIn(terminal)]),
            Property::NoLivelock if spec.declared_legitimate => {
                self.no_loop(property, NotIn(target), None)
            }
            Property::NoLivelock => {
                let stated = self
                    .proof
                    .closed_set
                    .as_deref()
                    .map(Stated::new)
                    .transpose()?;
                let inner = stated.as_ref().map_or(target, SetMachine::Stated);
                within("the closed set", self.none(&[In(inner), NotIn(target)]))?;
                within("the closed set", self.closed(inner))?;
                self.no_loop(property, NotIn(inner), None)
            }
            Property::Fairness | Property::Liveness => {
                let flag = if property == Property::Fairness {
                    Flag::Token
                } else {
                    Flag::Live
                };
                if spec.silent {
                    self.none(&[In(terminal), In(target), NotIn(SetMachine::All(flag))])?;
                }
                self.no_loop(property, In(target), Some(flag))
            }
            Property::Assumption => {
                let assumed = family.assumption().map(SetMachine::Condition);
                let steps = self
                    .views
                    .steps(Some(self.certificate.daemon), self.budget)?;
                assumed.map_or(Ok(()), |assumed| self.none_leaves(&steps, assumed))
            }
        }
    }

    /// The steps between the configurations that exist, or without a daemon, those configurations.
    fn steps(&self, daemon: Option<Daemon>) -> Result<Automaton, Rejection> {
        let steps = self.views.steps(daemon, self.budget)?;
        match self.views.family.assumption().map(SetMachine::Condition) {
            Some(assumed) => self.between(&steps, In(assumed), In(assumed)),
            None => Ok(steps),
        }
    }

    fn between(
        &self,
        steps: &Automaton,
        old: AcceptedSet,
        new: AcceptedSet,
    ) -> Result<Automaton, Rejection> {
        let leaving = steps.keep(&|letter| letter.old, old, &self.views, self.budget)?;
        leaving.keep(&|letter| letter.new, new, &self.views, self.budget)
    }

    /// No configuration is in all of `sets`.
    fn none(&self, sets: &[AcceptedSet]) -> Result<(), Rejection> {
        let mut left = self.steps(None)?;
        for &set in sets {
            left = left.keep(&|letter| letter.old, set, &self.views, self.budget)?;
        }
        ensure!(
            left.close(self.budget)?.edges.is_empty(),
            "a configuration violates it"
        );
        Ok(())
    }

    fn closed(&self, set: SetMachine) -> Result<(), Rejection> {
        self.none_leaves(&self.steps(Some(self.certificate.daemon))?, set)
    }

    fn none_leaves(&self, steps: &Automaton, set: SetMachine) -> Result<(), Rejection> {
        let leaving = self.between(steps, In(set), NotIn(set))?;
        ensure!(
            leaving.close(self.budget)?.edges.is_empty(),
            "a step leaves it"
        );
        Ok(())
    }

    fn no_loop(
        &self,
        property: Property,
        region: AcceptedSet,
        starving: Option<Flag>,
    ) -> Result<(), Rejection> {
        let forbidden = loops::ForbiddenLoops {
            region,
            starving,
            fairness: self.certificate.fairness,
        };
        let proof = self
            .proof
            .loops
            .get(&property)
            .map_or(&[][..], Vec::as_slice);
        let steps = self.steps(Some(self.certificate.daemon))?;
        loops::check(steps, &forbidden, proof, &self.views, self.budget)
    }
}
