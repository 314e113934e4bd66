//! The explicit engine against the naive checker, on random models.

use crate::naive::Naive;
use crate::random::RandomModel;
use crate::{explicit, failing, instance};
use ringcheck_base::Fairness;
use ringcheck_model::Daemon;
use ringcheck_verify::{Steps, Tuning};
use std::collections::BTreeMap;

/// Tiny blocks and no shortcuts take these small rings through the code that large ones need.
fn tuning(seed: u64) -> Tuning {
    let block = [1, 4, 9, 30, 8192][seed as usize % 5];
    Tuning {
        block,
        group: 1 + seed as usize % 4,
        shortcuts: seed.is_multiple_of(3),
        polish: 200,
    }
}

#[test]
fn the_engine_agrees_for_all_daemons_fairnesses_and_threads() {
    let pools = [1, 2].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    let mut seen = BTreeMap::<_, u32>::new();
    let mut bounded = 0;
    for seed in 0..400 {
        let model = RandomModel::new(seed, 2, 81);
        let source = model.source();
        let instance = instance(&source, model.n, &[]);
        for &daemon in Daemon::ALL {
            let naive = Naive::new(&model, daemon);
            for &fairness in Fairness::ALL {
                let context = format!(
                    "seed {seed}, n = {}, {daemon}, {fairness}\n{source}",
                    model.n
                );
                let [report, again] = pools.each_ref().map(|pool| {
                    pool.install(|| {
                        explicit(&instance, |options| {
                            (options.daemon, options.fairness, options.tuning) =
                                (daemon, fairness, tuning(seed));
                            options.steps = fairness != Fairness::Unfair && seed.is_multiple_of(2);
                            options.distances = fairness == Fairness::Weak;
                        })
                    })
                });
                assert_eq!(report, again, "{context}");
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
                match report.steps {
                    Some(Steps::Bounded {
                        worst_case,
                        distances,
                    }) => {
                        let histogram = naive.histogram().expect(&context);
                        assert_eq!(worst_case, histogram.len() - 1, "{context}");
                        assert_eq!(distances.is_some(), fairness == Fairness::Weak);
                        if let Some(distances) = distances {
                            assert_eq!(distances.histogram, histogram, "{context}");
                            let steps = distances.execution.map_or(0, |execution| {
                                instance.replay(&execution, daemon).unwrap();
                                execution.steps.len()
                            });
                            assert_eq!(steps, worst_case, "{context}");
                        }
                        bounded += 1;
                    }
                    Some(steps) => assert_eq!(
                        (steps, None),
                        (Steps::Unbounded, naive.histogram()),
                        "{context}"
                    ),
                    None => {}
                }
            }
        }
    }
    assert_eq!(
        seen.len(),
        7 * 9 * 2,
        "every property passes and fails in every setting: {seen:?}"
    );
    assert!(bounded > 50);
}

/// Blocks of many tiles are beyond the naive checker, so each layout is held against the others.
#[test]
fn the_layout_of_the_bits_changes_no_verdict() {
    for seed in 0..60 {
        let model = RandomModel::new(seed, 6, 20_000);
        let instance = instance(&model.source(), model.n, &[]);
        let fairness = Fairness::ALL[seed as usize % 3];
        let answers =
            [(1, true), (700, false), (3000, false), (20_000, false)].map(|(block, shortcuts)| {
                let report = explicit(&instance, |options| {
                    (options.fairness, options.steps) = (fairness, seed % 2 == 0);
                    options.tuning = Tuning {
                        block,
                        group: 2,
                        shortcuts,
                        polish: 0,
                    };
                });
                (failing(&report), report.legitimate, report.steps)
            });
        assert!(
            answers.iter().all(|answer| *answer == answers[0]),
            "seed {seed}: {answers:?}"
        );
    }
}
