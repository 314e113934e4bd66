//! Verdicts for every ring size.

mod forged;
mod random;
mod soundness;

use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_model::{Daemon, InstanceError, Irregular, Model, Property, builtin};
use ringcheck_proof::Certificate;
use ringcheck_verify::{Engine, Options, SizesFinding, SizesReport, verify, verify_all_sizes};

/// A 1 travels to the right, and spoils the target as it falls off the end. So what can leave the
/// target is any number of steps from doing so, and L has to be guessed.
const DRAINING: &str = "model draining var x: 0..2
    rule Take at 1..n-2: left.x == 1 && x == 0 -> x := 1
    rule Spoil at n-1: left.x == 1 && x == 0 -> x := 2
    rule Heal: x == 2 -> x := 1
    rule Wait at 0: x != 2 -> skip
    eventually all(x != 2)
    daemon central weak";

/// A built-in model by name, or else a model by its text.
fn parse(model: &str) -> Model {
    let source = builtin(model).map_or(model, |builtin| builtin.source);
    Model::parse("test.ring", source).unwrap_or_else(|error| panic!("{error}"))
}

fn all_sizes(model: &Model, from: usize, change: impl FnOnce(&mut Options)) -> SizesReport {
    let mut options = Options::for_model(model);
    change(&mut options);
    verify_all_sizes(model, &[], from, &options, &Budget::default(), &|_| {}).unwrap()
}

/// Each property that fails, with its size, in a report that knows each to be the least.
fn failures(report: &SizesReport) -> Vec<(Property, usize)> {
    assert!(report.failures().all(|(_, failure)| failure.least));
    report
        .failures()
        .map(|(property, failure)| (property, failure.instance.n()))
        .collect()
}

#[test]
fn the_token_rings_pass_under_every_daemon() {
    let inferred = include_str!("../../../../../benches/models/three-state-inferred.ring");
    for model in [
        "dijkstra-3-state",
        "dijkstra-4-state",
        "gouda-haddix",
        inferred,
    ]
    .map(parse)
    {
        for (&daemon, &fairness) in Daemon::ALL.iter().zip(Fairness::ALL.iter().cycle()) {
            let report = all_sizes(&model, 3, |it| {
                (it.daemon, it.fairness) = (daemon, fairness)
            });
            assert_eq!(report.verdict(), Verdict::Pass, "{} {daemon}", model.name());
        }
    }
}

#[test]
fn a_fixed_number_of_states_fails_late() {
    let model = parse(
        &builtin("dijkstra-k-state")
            .unwrap()
            .source
            .replace("K = n ", "K = 12 "),
    );
    let report = all_sizes(&model, 3, |options| options.certificate = true);
    assert_eq!(failures(&report), [(Property::NoLivelock, 14)]);
    assert!(matches!(report.certificate, Some(Ok(Certificate::Ring(ring))) if ring.n == 14));
}

/// The failures from n = 9 on of K-state with K = 9 and `more` rules, under the distributed daemon.
/// Its `require` line keeps the prover out.
fn late_distributed_failures(more: &str) -> Vec<(Property, usize, bool)> {
    let irregular = "const K = 9 require n * n > 0 ";
    let source = builtin("dijkstra-k-state").unwrap().source;
    let model = parse(&(source.replace("const K = n ", irregular) + more));
    let report = all_sizes(&model, 9, |options| options.daemon = Daemon::Distributed);
    let found = report
        .failures()
        .map(|(property, it)| (property, it.instance.n(), it.least));
    found.collect()
}

#[test]
fn a_late_distributed_loop_is_found_at_its_least_size() {
    assert_eq!(
        late_distributed_failures(""),
        [(Property::NoLivelock, 10, true)]
    );
}

#[test]
fn a_loop_of_single_moves_refutes_the_distributed_daemon_too() {
    // The last process reads process 0, so the reduction cannot split the steps.
    let skip = "rule Skip at n-1: left.x == 0 && x == 2 && right.x == 2 -> x := 1";
    assert_eq!(
        late_distributed_failures(skip),
        [(Property::NoLivelock, 11, false)]
    );
}

#[test]
fn a_loop_that_coins_leave_is_no_failure() {
    let toss = "model m var x: 0..1 rule Toss at 0: x == 1 -> x := random(0..1) silent legitimate !any(privileged)";
    let (model, budget) = (parse(toss), Budget::default());
    let options = Options::for_model(&model);
    let report = ringcheck_verify::screen_all_sizes(&model, 3, &options, 1 << 24, &budget).unwrap();
    assert_eq!(report.verdict(), Verdict::Unknown);
}

#[test]
fn a_deadlock_is_found_at_its_least_size_however_large() {
    let counted = "model m var x: 0..1 rule Clear at 0: x == 1 -> x := 0 silent \
                   legitimate !any(privileged) && count(x == 1) != 149";
    let by_size = "model m var x: 0..1 rule Clear: x == 1 && n != 150 -> x := 0 silent legitimate all(x == 0)";
    let by_position = "model m var x: 0..1 rule Clear: x == 1 && i != 149 -> x := 0 silent legitimate all(x == 0)";
    for model in [counted, by_size, by_position].map(parse) {
        let found = failures(&all_sizes(&model, 3, |_| {}));
        assert_eq!(found, [(Property::NoDeadlock, 150)], "{}", model.source());
    }
    assert_eq!(
        failures(&all_sizes(&parse(counted), 200, |_| {})),
        [(Property::NoDeadlock, 200)]
    );
    assert_eq!(
        all_sizes(&parse(by_size), 151, |_| {}).verdict(),
        Verdict::Pass
    );
}

#[test]
fn a_model_that_depends_on_n_fails_or_is_unknown() {
    assert_eq!(
        failures(&all_sizes(&parse("burns-pachl"), 4, |_| {}))[0],
        (Property::NoDeadlock, 4)
    );
    let square = "model m var x: 0..3\nrule Clear: x > 0 && i * i != 2500 -> x := 0 silent legitimate all(x == 0)";
    for (_, finding) in all_sizes(&parse(square), 3, |_| {}).findings {
        let SizesFinding::Unknown {
            limit,
            checked_up_to,
        } = finding
        else {
            panic!("{finding:?}");
        };
        assert!(matches!(
            limit.reason(),
            Some(Irregular::Expression { line: 2, .. })
        ));
        assert!(checked_up_to >= Some(14));
    }
}

#[test]
fn require_and_assume_rule_sizes_out() {
    let two_colours =
        "model m var x: 0..1 rule Never: false -> skip silent legitimate any(x == left.x)";
    assert_eq!(
        failures(&all_sizes(&parse(two_colours), 3, |_| {})),
        [(Property::NoDeadlock, 4)]
    );
    for (line, skipped) in [
        ("require n % 2 == 1", [4, 6, 8]),
        ("assume count(x == 1) % 9 == 6 && n % 2 == 1", [3, 4, 5]),
    ] {
        let report = all_sizes(&parse(&format!("{two_colours} {line}")), 3, |_| {});
        assert_eq!(
            (report.verdict(), &report.skipped[..3]),
            (Verdict::Pass, &skipped[..])
        );
    }
    for line in ["require n < 3", "assume any(x == 2)"] {
        let model = parse(&format!("{two_colours} {line}"));
        let report = verify_all_sizes(
            &model,
            &[],
            3,
            &Options::for_model(&model),
            &Budget::default(),
            &|_| {},
        );
        assert!(matches!(report, Err(InstanceError::Require(_))), "{line}");
    }
}

#[test]
fn a_proof_for_all_sizes_answers_for_a_large_ring() {
    let model = parse("dijkstra-3-state");
    for (n, &daemon) in [1000, 100, 40]
        .into_iter()
        .zip(Daemon::ALL.iter().rev())
        .chain([(40, &Daemon::Central)])
    {
        let options = Options {
            daemon,
            certificate: true,
            ..Options::for_model(&model)
        };
        let report = verify(
            &model.instantiate(n, &[]).unwrap(),
            &options,
            &Budget::default(),
        )
        .unwrap();
        assert_eq!(
            (report.verdict(), report.engine),
            (Verdict::Pass, Engine::AllSizes)
        );
        assert!(matches!(
            report.certificate,
            Some(Ok(Certificate::Sizes(_)))
        ));
    }
}
