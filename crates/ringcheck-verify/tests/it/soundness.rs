//! The reduction and the certificate checker against the explicit engine, on random models and on
//! mutants of the built-in ones.

use crate::random::{Legitimate, RandomModel};
use crate::{as_if_large, failing, instance};
use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_model::{Daemon, Instance, Model, Process, Property, Trace, builtin};
use ringcheck_proof::ring::{Claim, Reduction};
use ringcheck_proof::{Certificate, Rejection};
use ringcheck_verify::{Coverage, Engine, Options};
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
        let options = Options {
            engine: Engine::Reduce,
            daemon: Daemon::Central,
            fairness,
            certificate: true,
            ..Options::for_model(instance.model())
        };
        let by_explicit = Options {
            engine: Engine::Explicit,
            certificate: false,
            ..options
        };
        let [truth, report] = [by_explicit, options].map(|o| as_if_large(instance, &o, 20));
        assert_eq!(truth.is_some(), report.is_some(), "{context}");
        let (Some(truth), Some(report)) = (truth, report) else {
            return;
        };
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
        if report.legitimate.is_some() {
            self.note("counted");
            assert_eq!(report.legitimate, truth.legitimate, "{context}");
        }

        let Some(Ok(Certificate::Ring(mut forged))) = report.certificate else {
            panic!("there is no certificate, {context}");
        };
        let failed = failing(&truth);
        if failed.is_empty() {
            assert!(forged.reduction.is_some(), "{context}");
            return self.note("certified");
        }
        let pass = Claim {
            verdict: Verdict::Pass,
            counterexample: None,
        };
        let properties = instance.spec().properties().into_iter();
        forged.properties = properties
            .map(|property| (property, pass.clone()))
            .collect();
        forged.verdict = Verdict::Pass;
        forged.reduction = Some(no_reduction(instance));
        let Err(Rejection::Invalid(why)) = Certificate::Ring(forged).check(&budget) else {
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

/// The reduction that drops no move.
fn no_reduction(instance: &Instance) -> Reduction {
    let tables = instance.tabulate(&Budget::default()).unwrap();
    let mut moves_left = 0;
    for table in Process::all(instance.n()).map(|process| tables.at(process)) {
        for view @ [_, own, _] in table.views() {
            let nexts = table[view].next_states();
            moves_left += nexts.filter(|&next| next != own).count() as u64;
        }
    }
    let steps = Vec::new();
    Reduction { moves_left, steps }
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
pub fn random_model_of(seed: u64, least_n: usize, most: usize) -> RandomModel {
    let mut model = RandomModel::new(seed, least_n, most);
    if seed % 6 < 3 {
        model.token = model.token.filter(|_| seed % 6 == 1);
    }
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
                    moves.entry(view).or_insert(vec![if model.has_input {
                        view[1] ^ 1
                    } else {
                        (view[1] + 1) % size
                    }]);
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
        let model = random_model_of(seed, 3, 256);
        let fairness = Fairness::ALL[seed as usize / 6 % 3];
        census.compare(&instance(&model.source(), model.n, &[]), fairness);
    }
    for only_this_fails in [
        "legitimate any(i == 0 && x == 0)",
        "legitimate true assume any(x == 0)",
    ] {
        let flip =
            format!("model flip var x: 0..1 rule Flip: true -> x := 1 - x {only_this_fails}");
        census.compare(&instance(&flip, 3, &[]), Fairness::Weak);
    }
    println!("{census:#?}");
    assert_eq!(census.of("unknown"), 0);
    assert!(census.of("certified") > 100 && census.of("counted") > 1000);
    for &property in Property::ALL {
        for verdict in [Verdict::Pass, Verdict::Fail] {
            assert!(census.of(format!("{property} {verdict}")) > 50);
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
