//! One attempt at a proof for all the rings from some size on.

use crate::Options;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{
    Counterexample, Family, FamilyError, Firing, Instance, Model, Property, Trace,
};
use ringcheck_proof::Rejection;
use ringcheck_proof::sizes::{FamilyProof, SizesCertificate};
use ringcheck_sizes::{Answer, Effort, Prover, Witness};

/// The steps that a property gets at first. Most proofs take a few hundredths of this.
pub(super) const QUICK: u64 = 600_000_000;
/// The steps that a property gets in the end.
pub(super) const THOROUGH: u64 = 20_000_000_000;

/// The sizes from which a proof for `from` and above may start. One that starts lower has fewer
/// kinds of process, but needs the model to work on the smaller rings too.
pub(super) fn starts(from: usize) -> Vec<usize> {
    let mut starts = vec![from.min(3), from.min(12), from];
    starts.dedup();
    starts
}

/// How far a property was decided.
pub(super) enum Standing {
    Proved,
    /// The smallest ring on which it was seen to fail, and whether it holds on all smaller ones.
    Violated(Witness, bool),
    Open(Limit),
}

pub(super) struct Attempt<'a> {
    options: &'a Options,
    budget: &'a Budget,
    families: Vec<Family>,
    /// It lists the properties that are proved so far. It is not checked yet.
    certificate: SizesCertificate,
}

impl<'a> Attempt<'a> {
    pub fn new(
        model: &Model,
        set: &[(String, i64)],
        from: usize,
        options: &'a Options,
        budget: &'a Budget,
    ) -> Result<Self, FamilyError> {
        let pattern = model.pattern(set)?;
        let families = model.families(set, pattern, from, budget)?;
        let proof = |family: &Family| FamilyProof {
            n: family.places(),
            ..FamilyProof::default()
        };
        let certificate = SizesCertificate {
            model: model.source().lines().map(String::from).collect(),
            from,
            consts: set.iter().cloned().collect(),
            daemon: options.daemon,
            fairness: options.fairness,
            properties: Vec::new(),
            pattern,
            families: families.iter().map(proof).collect(),
        };
        Ok(Self {
            options,
            budget,
            families,
            certificate,
        })
    }

    /// The properties that the model has on any of the rings.
    pub fn properties(&self) -> impl Iterator<Item = Property> {
        self.families
            .iter()
            .flat_map(|family| family.tables().spec().properties())
    }

    fn prover<'p>(&self, family: &'p Family, effort: &'p Effort) -> Result<Prover<'p>, Limit> {
        Prover::new(
            family,
            self.options.daemon.steps(),
            self.options.fairness,
            effort,
        )
    }

    pub fn decide(&mut self, property: Property, steps: u64) -> Standing {
        self.budget
            .phase(&format!("{property} for all sizes"), None);
        let effort = Effort::new(steps, self.budget);
        let (mut smallest, mut open) = (None::<Witness>, None);
        for (index, family) in self.families.iter().enumerate() {
            for obligation in family
                .tables()
                .spec()
                .obligations(property)
                .into_iter()
                .flatten()
            {
                let below = |witness: &Witness| witness.states.len() <= family.places();
                if smallest.as_ref().is_some_and(below) {
                    break;
                }
                match self
                    .prover(family, &effort)
                    .and_then(|prover| prover.decide(obligation))
                {
                    Ok(Answer::Empty) => {}
                    Ok(Answer::NoLoop { steps, closed_set }) => {
                        let proof = &mut self.certificate.families[index];
                        proof.loops.insert(property, steps);
                        proof.closed_set = closed_set.or(proof.closed_set.take());
                    }
                    Ok(Answer::Violated(witness)) => {
                        let found = smallest.into_iter().chain([witness]);
                        smallest = found.min_by_key(|witness| witness.states.len());
                    }
                    Err(limit) => open = open.or(Some((family.places(), limit))),
                }
            }
        }
        match (smallest, open) {
            (Some(witness), open) => {
                let least = open.is_none_or(|(n, _)| n >= witness.states.len());
                Standing::Violated(witness, least)
            }
            (None, Some((_, limit))) => Standing::Open(limit),
            (None, None) => {
                self.certificate.properties.push(property);
                Standing::Proved
            }
        }
    }

    /// Those of `sizes` that the `require` or the `assume` lines rule out.
    pub fn ruled_out(&self, mut sizes: Vec<usize>) -> Result<Vec<usize>, Limit> {
        let effort = Effort::new(THOROUGH, self.budget);
        for family in &self.families {
            let mut own: Vec<_> = sizes.extract_if(.., |n| family.has_size(*n)).collect();
            if family.assumption().is_some() {
                own = self
                    .prover(family, &effort)?
                    .sizes_without_configurations(&own)?;
                sizes.append(&mut own);
            }
        }
        Ok(sizes)
    }

    /// The certificate of the properties that are proved, once the checker has accepted it.
    pub fn checked(mut self) -> Result<SizesCertificate, Limit> {
        self.budget.phase("checking the proof", None);
        self.certificate.properties.sort();
        match self.certificate.check_listed(self.budget) {
            Ok(()) => Ok(self.certificate),
            Err(Rejection::Limit(limit)) => Err(limit),
            Err(Rejection::Invalid(why)) => {
                panic!("a fault in ringcheck: the proof checker turns its proof down: {why}")
            }
        }
    }
}

/// `witness` in the terms of `instance`, which has its size.
pub(super) fn counterexample(witness: &Witness, instance: &Instance) -> Counterexample {
    let mut trace = Trace {
        variables: instance.variables(),
        configurations: vec![instance.configuration(&witness.states)],
        steps: Vec::new(),
        loop_start: None,
    };
    if !witness.moves.is_empty() {
        let (mut next, mut firings) = (witness.states.clone(), Vec::new());
        for &(process, step) in &witness.moves {
            next[process] = step.next;
            let rule = instance.rule_name(step.rule).to_owned();
            firings.push(Firing { process, rule });
        }
        trace.configurations.push(instance.configuration(&next));
        trace.steps.push(firings);
    }
    Counterexample {
        trace,
        process: witness.starving,
        escape: None,
        end_component: Vec::new(),
    }
}
