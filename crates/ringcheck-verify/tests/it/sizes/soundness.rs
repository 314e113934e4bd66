//! The prover and the checker against the explicit engine. They are called directly, because
//! `verify_all_sizes` would find most failures on small rings before they were asked.

use super::{parse, random};
use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_model::{Daemon, Family, Model, Obligation, Property};
use ringcheck_proof::Rejection;
use ringcheck_proof::sizes::{FamilyProof, ProofStep, SizesCertificate};
use ringcheck_sizes::{Answer, Effort, Prover};
use ringcheck_verify::{Engine, Options, verify};
use std::collections::BTreeMap;

const LARGEST: usize = 8;

/// The least size up to [`LARGEST`] at which each property fails.
fn least_failures(model: &Model, from: usize, options: &Options) -> BTreeMap<Property, usize> {
    let mut least = BTreeMap::new();
    for instance in (from..=LARGEST).filter_map(|n| model.instantiate(n, &[]).ok()) {
        for (property, finding) in verify(&instance, options, &Budget::default())
            .iter()
            .flat_map(|it| &it.findings)
        {
            assert_ne!(finding.verdict(), Verdict::Unknown);
            if finding.verdict() == Verdict::Fail {
                least.entry(*property).or_insert(instance.n());
            }
        }
    }
    least
}

/// What the prover makes of the one property that `claim` lists: the least size at which it sees it
/// fail, and whether it decided every obligation. It adds its proofs to `claim`.
fn prove(claim: &mut SizesCertificate, families: &[Family]) -> (Option<usize>, bool) {
    let (budget, property) = (Budget::default(), claim.properties[0]);
    let (mut least, mut decided) = (None, true);
    for (family, proof) in families.iter().zip(&mut claim.families) {
        for obligation in family.tables().spec().obligations(property).unwrap() {
            let effort = Effort::new(15_000_000, &budget);
            let prover =
                Prover::new(family, claim.daemon.steps(), claim.fairness, &effort).unwrap();
            match prover.decide(obligation) {
                Ok(Answer::Empty) => assert!(matches!(obligation, Obligation::Empty(_))),
                Ok(Answer::NoLoop { steps, closed_set }) => {
                    proof.loops.insert(property, steps);
                    proof.closed_set = closed_set;
                }
                Ok(Answer::Violated(witness)) => {
                    least = least.into_iter().chain([witness.states.len()]).min()
                }
                Err(_) => decided = false,
            }
        }
    }
    (least, decided)
}

#[test]
fn nothing_is_proved_or_accepted_that_fails_on_a_small_ring() {
    let rounds = std::env::var("RINGCHECK_ROUNDS").map_or(250, |text| text.parse().unwrap());
    let budget = Budget::default();
    let mut census = BTreeMap::<_, u64>::new();
    // The latest true proof of each property, to pass off as that of a model that fails.
    let mut stolen = BTreeMap::new();
    for seed in 0..rounds {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (model, from) = (parse(&random::model(rng)), rng.usize(2..6));
        let options = Options {
            daemon: *rng.choice(Daemon::ALL).unwrap(),
            fairness: *rng.choice(Fairness::ALL).unwrap(),
            engine: Engine::Explicit,
            ..Options::for_model(&model)
        };
        let failures = least_failures(&model, from, &options);
        let pattern = model.pattern(&[]).unwrap();
        let families = model.families(&[], pattern, from, &budget).unwrap();
        for property in families[0].tables().spec().properties() {
            let context = format!(
                "{property}, seed {seed}, from {from}, {options:?}\n{}",
                model.source()
            );
            let proof = |family: &Family| FamilyProof {
                n: family.places(),
                ..FamilyProof::default()
            };
            let mut claim = SizesCertificate {
                model: model.source().lines().map(String::from).collect(),
                from,
                consts: BTreeMap::new(),
                daemon: options.daemon,
                fairness: options.fairness,
                properties: vec![property],
                pattern,
                families: families.iter().map(proof).collect(),
            };
            let (found, decided) = prove(&mut claim, &families);
            let fails = failures.get(&property).copied();
            if decided {
                assert_eq!(found.filter(|&n| n <= LARGEST), fails, "{context}");
            }
            let outcome = if fails.is_some() || found.is_some() {
                let plain = vec![ProofStep::Region, ProofStep::Tag, ProofStep::Close];
                for steps in [&plain].into_iter().chain(stolen.get(&property)) {
                    let mut forged = claim.clone();
                    for family in &mut forged.families {
                        family
                            .loops
                            .entry(property)
                            .or_insert_with(|| steps.clone());
                    }
                    assert!(
                        matches!(forged.check_listed(&budget), Err(Rejection::Invalid(_))),
                        "{context}"
                    );
                }
                Verdict::Fail
            } else if decided {
                assert_eq!(claim.check_listed(&budget), Ok(()), "{context}");
                stolen.extend(
                    claim
                        .families
                        .pop()
                        .unwrap()
                        .loops
                        .into_iter()
                        .filter(|it| it.1.len() > 2),
                );
                Verdict::Pass
            } else {
                Verdict::Unknown
            };
            *census.entry((property, outcome)).or_default() += 1;
        }
    }
    println!("{census:?}");
    for &property in Property::ALL {
        let count = |verdict| census.get(&(property, verdict)).copied().unwrap_or(0);
        assert!(
            count(Verdict::Pass) > 0 && count(Verdict::Fail) > 0,
            "{property}"
        );
        assert!(
            2 * count(Verdict::Unknown) <= count(Verdict::Pass),
            "{property}"
        );
    }
}
