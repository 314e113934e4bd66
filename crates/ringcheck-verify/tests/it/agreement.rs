//! The explicit engine against the naive checker, on random models.

use crate::naive::Naive;
use crate::random::RandomModel;
use crate::{as_if_large, explicit, failing, instance};
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Daemon, Property};
use ringcheck_proof::Certificate;
use ringcheck_verify::{Engine, Options};
use serde_json::json;
use std::collections::BTreeMap;

#[test]
fn the_engine_agrees_for_all_daemons_fairnesses_and_threads() {
    let pools = [1, 2].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    let mut seen = BTreeMap::<_, u32>::new();
    for seed in 0..400 {
        let model = RandomModel::new(seed, 2, 100);
        let source = model.source();
        let instance = instance(&source, model.n, &[]);
        // The random daemon has a naive checker of its own.
        for &daemon in Daemon::ALL.iter().filter(|&&it| it != Daemon::Random) {
            let naive = Naive::new(&model, daemon);
            for &fairness in Fairness::ALL {
                let context = format!(
                    "seed {seed}, n = {}, {daemon}, {fairness}\n{source}",
                    model.n
                );
                let options = Options {
                    daemon,
                    fairness,
                    engine: Engine::Explicit,
                    ..Options::for_model(instance.model())
                };
                let [report, again] = (pools.each_ref())
                    .map(|pool| pool.install(|| as_if_large(&instance, &options, seed)));
                assert_eq!(format!("{report:?}"), format!("{again:?}"), "{context}");
                assert_eq!(report.is_none(), naive.all.is_empty(), "{context}");
                let Some(report) = report else { continue };
                assert_eq!(
                    report.legitimate,
                    Some(naive.legitimate_count().into()),
                    "{context}"
                );
                let failed = failing(&report);
                for &(property, _) in &report.findings {
                    let holds = naive.holds(property, fairness);
                    assert_eq!(!failed.contains(&property), holds, "{property}, {context}");
                    *seen
                        .entry((property, daemon.name(), fairness.name(), holds))
                        .or_default() += 1;
                }
            }
        }
    }
    assert_eq!(
        seen.len(),
        Property::ALL.len() * (Daemon::ALL.len() - 1) * 3 * 2,
        "every property passes and fails in every setting: {seen:?}"
    );
}

#[test]
fn the_engine_agrees_on_rings_of_several_blocks() {
    for seed in 0..48 {
        let model = RandomModel::new(seed, 5, 20_000);
        let instance = instance(&model.source(), model.n, &[]);
        let daemon = Daemon::ALL[seed as usize % 4];
        let fairness = [Fairness::Unfair, Fairness::Weak][seed as usize / 4 % 2];
        let naive = Naive::new(&model, daemon);
        if naive.all.is_empty() {
            continue;
        }
        let mut options = Options::for_model(instance.model());
        (options.daemon, options.fairness, options.engine) = (daemon, fairness, Engine::Explicit);
        let mut failed = instance.spec().properties();
        failed.retain(|&property| !naive.holds(property, fairness));
        let variants =
            [0, 4, 12, 6].map(|variant| as_if_large(&instance, &options, variant).unwrap());
        for report in variants
            .into_iter()
            .chain([explicit(&instance, |o| *o = options)])
        {
            assert_eq!(failing(&report), failed, "seed {seed}");
            assert_eq!(
                report.legitimate,
                Some(naive.legitimate_count().into()),
                "seed {seed}"
            );
        }
    }
}

/// Where a model fails one property alone, a check of the proof checker's that is missing shows.
#[test]
fn the_exhaustive_checker_accepts_just_the_passes() {
    let (mut passes, mut alone) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, u32>::new());
    for seed in 0..3000 {
        let model = crate::soundness::random_model_of(seed, 3, 256);
        let (source, daemon) = (model.source(), Daemon::ALL[seed as usize / 6 % 4]);
        let (fairness, naive) = (
            Fairness::ALL[seed as usize / 24 % 3],
            Naive::new(&model, daemon),
        );
        let mut failed = instance(&source, model.n, &[]).spec().properties();
        let claims = failed
            .iter()
            .map(|p| (p.name(), json!({"verdict": "pass"})));
        let file = json!({
            "format": "ringcheck-certificate", "version": 1, "kind": "ring", "model": [source],
            "n": model.n, "consts": {}, "daemon": daemon, "fairness": fairness, "verdict": "pass",
            "properties": BTreeMap::from_iter(claims), "exhaustive": true,
        });
        failed.retain(|&property| !naive.holds(property, fairness));
        let checked = Certificate::parse(&file.to_string())
            .unwrap()
            .check(&Budget::default());
        let valid = failed.is_empty() && !naive.all.is_empty();
        assert_eq!(
            checked.is_ok(),
            valid,
            "seed {seed}: {checked:?}, {failed:?}"
        );
        match failed[..] {
            [] => *passes.entry(daemon.name()).or_default() += 1,
            [only] => *alone.entry(only).or_default() += 1,
            _ => {}
        }
    }
    assert!(
        passes.values().filter(|&&count| count > 20).count() >= 4,
        "{passes:?}"
    );
    assert!(alone.len() >= Property::ALL.len() - 1, "{alone:?}");
}
