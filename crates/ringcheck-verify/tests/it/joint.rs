//! Steps of several processes: where they may be taken in parts, and where not.

use crate::naive::Naive;
use crate::{as_if_large, explicit, failing, instance};
use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_model::{Daemon, Property};
use ringcheck_verify::{Engine, Options, verify};

/// What fails under `daemon`, on every path through both engines.
fn fails(model: &str, n: usize, daemon: Daemon) -> Vec<Property> {
    let instance = instance(model, n, &[]);
    let mut options = Options::for_model(instance.model());
    options.daemon = daemon;
    let failed = failing(&explicit(&instance, |o| o.daemon = daemon));
    for (engine, variant) in itertools::iproduct!([Engine::Explicit, Engine::Reduce], 0..3) {
        options.engine = engine;
        for (property, finding) in as_if_large(&instance, &options, variant).unwrap().findings {
            let right = if failed.contains(&property) {
                Verdict::Fail
            } else {
                Verdict::Pass
            };
            let open = engine == Engine::Reduce && finding.verdict() == Verdict::Unknown;
            assert!(finding.verdict() == right || open, "{property}, {engine}");
        }
    }
    failed
}

#[test]
fn a_step_that_can_be_split_may_still_starve_a_process() {
    let flip = "model flip var x: 0..1 rule Flip: true -> x := 1 - x
        daemon central weak legitimate true live x != left.x";
    assert_eq!(fails(flip, 3, Daemon::Central), []);
    assert_eq!(fails(flip, 3, Daemon::Distributed), [Property::Liveness]);
}

#[test]
fn a_livelock_may_need_both_single_and_joint_steps() {
    let table = "model table var x: 0..2 silent privileges 0
        rule A: left.x == 0 && x == 0 -> x := 1
        rule B: left.x == 1 && x == 0 -> x := 2
        rule C: left.x == 2 && x == 1 -> x := 2
        rule D: left.x == 2 && x == 2 -> x := 0";
    assert_eq!(fails(table, 3, Daemon::Central), []);
    assert_eq!(fails(table, 3, Daemon::Synchronous), []);
    assert_eq!(fails(table, 3, Daemon::Distributed), [Property::NoLivelock]);
}

#[test]
fn the_reduction_finds_that_the_distributed_daemon_needs_one_more_state() {
    for (n, k, verdict) in [
        (24, 24, Verdict::Pass),
        (7, 7, Verdict::Pass),
        (7, 6, Verdict::Fail),
    ] {
        let instance = instance("dijkstra-k-state", n, &[("K".into(), k)]);
        let mut options = Options::for_model(instance.model());
        (options.daemon, options.engine) = (Daemon::Distributed, Engine::Reduce);
        let report = verify(&instance, &options, &Budget::default()).unwrap();
        assert_eq!(report.verdict(), verdict, "{n}, {k}");
    }
}

/// Most random models have joint steps that the reduction cannot split. One that reads only its left
/// neighbour has none but that of all processes.
#[test]
fn both_engines_agree_with_the_naive_checker_under_several_movers() {
    let (mut decided, mut joint_only) = (0, 0);
    for seed in 0..1500 {
        let mut model = crate::soundness::random_model_of(seed, 3, 256);
        if seed % 5 < 3 {
            for moves in &mut model.moves {
                let rows = moves.iter().filter(|(view, _)| view[2] == 0);
                let states = model.sizes.iter().copied().max().unwrap();
                let rows = itertools::iproduct!(rows, 0..states);
                *moves = rows
                    .map(|((view, next), right)| ([view[0], view[1], right], next.clone()))
                    .collect();
            }
        }
        let daemon = [
            Daemon::Distributed,
            Daemon::Distributed,
            Daemon::LocallyCentral,
        ][seed as usize / 6 % 3];
        let fairness = [Fairness::Unfair, Fairness::Weak, Fairness::Strong][seed as usize / 18 % 3];
        let (source, naive) = (model.source(), Naive::new(&model, daemon));
        let (instance, central) = (
            instance(&source, model.n, &[]),
            Naive::new(&model, Daemon::Central),
        );
        let mut options = Options::for_model(instance.model());
        (options.daemon, options.fairness) = (daemon, fairness);
        let [by_explicit, by_reduction] = [Engine::Explicit, Engine::Reduce]
            .map(|engine| as_if_large(&instance, &Options { engine, ..options }, 3 * seed));
        let Some((by_explicit, by_reduction)) = by_explicit.zip(by_reduction) else {
            continue;
        };
        for ((property, first), (_, second)) in
            by_explicit.findings.iter().zip(&by_reduction.findings)
        {
            let holds = naive.holds(*property, fairness);
            let right = if holds { Verdict::Pass } else { Verdict::Fail };
            let context = format!(
                "seed {seed}, {property}, {daemon}, {fairness}, n = {}\n{source}",
                model.n
            );
            assert_eq!(first.verdict(), right, "{context}");
            assert!(
                [right, Verdict::Unknown].contains(&second.verdict()),
                "{context}"
            );
            if *property == Property::NoLivelock && second.verdict() == right {
                decided += 1;
                joint_only += u32::from(!holds && central.holds(*property, fairness));
            }
        }
    }
    assert!(
        decided > 900 && joint_only > 3,
        "{decided} and {joint_only}"
    );
}
