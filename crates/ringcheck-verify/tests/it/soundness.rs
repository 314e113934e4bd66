//! The reduction and the certificate checker against the explicit engine, on random models and on
//! mutants of the built-in ones.

use crate::random::{Legitimate, RandomModel};
use crate::{explicit, failing, instance};
use ringcheck_base::{Budget, Fairness, Finding, Verdict};
use ringcheck_model::{Daemon, Instance, Model, Property, Trace, builtin};
use ringcheck_proof::Rejection;
use ringcheck_verify::{Coverage, Engine, Options, Report, certify, verify};
use std::collections::BTreeMap;

/// How often each thing happened.
#[derive(Debug, Default)]
struct Census(BTreeMap<String, u32>);

impl Census {
    fn note(&mut self, what: impl ToString) {
        *self.0.entry(what.to_string()).or_default() += 1;
    }

    fn of(&self, what: impl ToString) -> u32 {
        self.0.get(&what.to_string()).copied().unwrap_or(0)
    }

    /// Holds the reduction, its certificate, and a forged pass against the explicit engine.
    fn compare(&mut self, instance: &Instance, fairness: Fairness) {
        let source = instance.model().source();
        let context = format!("n = {}, {fairness}\n{source}", instance.n());
        let budget = Budget::default();
        let mut options = Options {
            engine: Engine::Reduce,
            daemon: Daemon::Central,
            fairness,
            ..Options::for_model(instance.model())
        };
        options.tuning.polish = 100;
        let truth = explicit(instance, |explicit| {
            *explicit = Options {
                engine: Engine::Explicit,
                ..options
            }
        });
        let report = verify(instance, &options, &budget).unwrap();
        for ((property, found), (_, expected)) in report.findings.iter().zip(&truth.findings) {
            let verdict = found.verdict();
            assert!(
                verdict == Verdict::Unknown || verdict == expected.verdict(),
                "{property}, {context}"
            );
            self.note(verdict);
            self.note(format!("{property} {verdict}"));
            if found
                .counterexample()
                .is_some_and(|found| freezes_some(&found.trace))
            {
                self.note(format!("frozen, {fairness}"));
            }
        }
        if matches!(&report.coverage, Coverage::Reduced(r) if report.configurations == r.visited.into())
        {
            self.note("visited whole");
        }
        if instance.spec().declared_legitimate {
            assert_eq!(report.legitimate, truth.legitimate, "{context}");
        }

        let check = |report: &Report| {
            certify(instance, &options, report, &budget)
                .unwrap()
                .check(&budget)
        };
        if let Err(rejection) = check(&report) {
            panic!("{rejection}, {context}");
        }
        let failed = failing(&truth);
        if failed.is_empty() {
            return self.note("certified");
        }
        let mut forged = report;
        forged
            .findings
            .iter_mut()
            .for_each(|(_, finding)| *finding = Finding::Pass);
        let Err(Rejection::Invalid(why)) = check(&forged) else {
            panic!("a forged pass is not rejected, {context}");
        };
        assert!(
            failed
                .iter()
                .any(|p| why.starts_with(&format!("{p} fails"))),
            "{why}, {context}"
        );
        if let [only] = failed[..] {
            self.note(format!("forged {only}"));
        }
    }
}

/// Whether some processes change their states on a loop, and others do not.
fn freezes_some(trace: &Trace) -> bool {
    let first = &trace.configurations[0];
    let frozen = |&p: &usize| trace.configurations.iter().all(|x| x[p] == first[p]);
    trace.loop_start.is_some()
        && (1..first.len()).contains(&(0..first.len()).filter(frozen).count())
}

/// A random model. Most fail several properties at once, which would hide a check that is missing,
/// so some get a legitimate set that leaves only the cycles to decide.
fn random_model(seed: u64) -> RandomModel {
    let mut model = RandomModel::new(seed, 3, 256);
    match seed % 6 {
        0 => {
            (model.legitimate, model.privileges, model.silent) =
                (Legitimate::Privileged(0), None, true)
        }
        1 => {
            (model.legitimate, model.privileges, model.silent) =
                (Legitimate::Inferred, Some(1), false)
        }
        2 => {
            // All is legitimate, and someone is always privileged, so only `live` can fail.
            let states = model.sizes.iter().copied().max().unwrap();
            let views =
                || itertools::iproduct!(0..states, 0..states, 0..states).map(<[_; 3]>::from);
            for (moves, &size) in model.moves.iter_mut().zip(&model.sizes) {
                for view in views().filter(|view| view[0] <= view[1] && view[1] < size) {
                    moves.entry(view).or_insert(vec![(view[1] + 1) % size]);
                }
            }
            (model.legitimate, model.privileges, model.silent) =
                (Legitimate::All(views().collect()), None, false);
            model.live = Some(
                views()
                    .filter(|view| view[1] == 0 || view[0] == view[2])
                    .collect(),
            );
        }
        _ => {}
    }
    model
}

#[test]
fn random_models() {
    let mut census = Census::default();
    for seed in 0..2400 {
        let model = random_model(seed);
        let fairness = Fairness::ALL[seed as usize / 6 % 3];
        census.compare(&instance(&model.source(), model.n, &[]), fairness);
    }
    println!("{census:#?}");
    assert_eq!(census.of("unknown"), 0);
    assert!(census.of("certified") > 100);
    for &property in Property::ALL {
        for verdict in [Verdict::Pass, Verdict::Fail] {
            assert!(census.of(format!("{property} {verdict}")) > 100);
        }
        // Few random models fail fairness alone. The mutants make up for that.
        let alone = census.of(format!("forged {property}"));
        assert!(alone > 0 || property == Property::Fairness, "{property}");
    }
    for &fairness in Fairness::ALL {
        assert!(census.of(format!("frozen, {fairness}")) > 50);
    }
}

/// Every text that differs from `source` by one small change within a rule.
fn mutants(source: &str) -> Vec<String> {
    const SWAPS: [(&str, &str); 10] = [
        ("==", "!="),
        ("!=", "=="),
        ("&&", "||"),
        ("||", "&&"),
        (" < ", " <= "),
        (" + 1", " + 2"),
        (" 0", " 1"),
        (" 1", " 0"),
        ("left.", "right."),
        ("right.", "left."),
    ];
    let rules = source.find("\nrule").unwrap()..source.find("\ndaemon").unwrap();
    let in_comment = |at: usize| source[..at].rsplit('\n').next().unwrap().contains('#');
    let mut mutants = Vec::new();
    for (old, new) in SWAPS {
        for (at, _) in source.match_indices(old) {
            if rules.contains(&at) && !in_comment(at) {
                mutants.push([&source[..at], new, &source[at + old.len()..]].concat());
            }
        }
    }
    mutants
}

#[test]
fn mutants_of_the_built_in_models() {
    let mut census = Census::default();
    for (name, n) in [
        ("kakugawa-yamashita", 5),
        ("kakugawa-yamashita-repaired", 5),
        ("kakugawa-yamashita-3", 3),
        ("four-ring", 4),
        ("burns-pachl", 5),
        ("dijkstra-k-state", 5),
        ("dijkstra-3-state", 6),
        ("dijkstra-4-state", 5),
        ("independent-set", 7),
    ] {
        let before = census.of("pass");
        for source in mutants(builtin(name).unwrap().source) {
            // Some mutants are not models: they name no process, or assign outside a domain.
            let instance = Model::parse(name, &source)
                .ok()
                .and_then(|model| model.instantiate(n, &[]).ok());
            if let Some(instance) = instance.filter(|i| i.tabulate(&Budget::default()).is_ok()) {
                census.compare(&instance, instance.model().fairness());
                census.note("mutants");
            }
        }
        assert!(census.of("pass") > before, "{name} has no mutants");
    }
    println!("{census:#?}");
    assert_eq!(census.of("unknown"), 0);
    assert!(census.of("forged fairness") > 0);
    assert!(census.of("no-livelock fail") > 20 && census.of("no-livelock pass") > 20);
}
