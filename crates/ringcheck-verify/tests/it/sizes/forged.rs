//! True certificates, changed so that they prove nothing.

use super::{all_sizes, parse};
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Daemon, Property};
use ringcheck_proof::sizes::{ProofStep, SizesCertificate};
use ringcheck_proof::{Certificate, Rejection};

type Forgery<'a> = &'a dyn Fn(&mut SizesCertificate);

fn steps(certificate: &mut SizesCertificate) -> &mut Vec<ProofStep> {
    let family = certificate.families.last_mut().unwrap();
    family.loops.get_mut(&Property::NoLivelock).unwrap()
}

fn replace(certificate: &mut SizesCertificate, old: &str, new: &str) {
    (certificate.model.iter_mut()).for_each(|line| *line = line.replace(old, new));
}

/// Checks the certificate of `model`, through its text, and that each forgery is refused for its reason.
fn refuses(model: &str, forgeries: &[(Forgery, &str)]) {
    let report = all_sizes(&parse(model), 3, |options| options.certificate = true);
    let text = report.certificate.unwrap().unwrap().to_string();
    let Certificate::Sizes(genuine) = Certificate::parse(&text).unwrap() else {
        panic!("{text}");
    };
    let check = |certificate| Certificate::Sizes(certificate).check(&Budget::default());
    assert!(
        check(genuine.clone())
            .unwrap()
            .to_string()
            .contains("for every n >= 3")
    );
    for (forge, reason) in forgeries {
        let mut forged = genuine.clone();
        forge(&mut forged);
        match check(forged) {
            Err(Rejection::Invalid(why)) => assert!(why.contains(reason), "{why}, not {reason}"),
            other => panic!("{other:?}, not {reason}"),
        }
    }
}

#[test]
fn a_changed_proof_is_refused() {
    let negate = |certificate: &mut SizesCertificate| {
        for step in steps(certificate) {
            if let ProofStep::Weight { weights } = step {
                weights.iter_mut().for_each(|weight| weight.1 *= -1);
            }
        }
    };
    let narrow = |certificate: &mut SizesCertificate| {
        for step in steps(certificate) {
            if let ProofStep::Observe { transitions, .. } = step {
                transitions.truncate(1);
            }
        }
    };
    refuses(
        "dijkstra-3-state",
        &[
            (&negate, "raises the total weight"),
            (&narrow, "rejects a step"),
            (&|it| _ = steps(it).pop(), "leaves steps"),
            (
                &|it| steps(it).insert(0, ProofStep::Starve),
                "no process that starves",
            ),
            (
                &|it| it.families.clear(),
                "a proof for each of the families",
            ),
            (&|it| _ = it.properties.pop(), "no verdict for fairness"),
            (
                &|it| it.properties.push(Property::Silence),
                "no property silence",
            ),
            (&|it| it.pattern.period = 0, "does not fit"),
            (&|it| it.pattern.head = usize::MAX, "no pattern"),
            (&|it| it.from = 0, "a ring has from 2"),
        ],
    );
}

#[test]
fn a_proof_does_not_serve_another_claim() {
    refuses(
        "dijkstra-3-state",
        &[
            (
                &|it| replace(it, "Middle at 1..n-2", "Middle at 1..n-3"),
                "does not fit",
            ),
            (
                &|it| replace(it, "Middle at 1..n-2:", "Middle at 1..n-2: n != 99 &&"),
                "does not fit",
            ),
            (
                &|it| replace(it, "at 1..n-2:", "at 1..n-2: i * i != n &&"),
                "i * i",
            ),
            (&|it| replace(it, "== 1", "== 1 && n != 99"), "no-livelock"),
            (&|it| replace(it, "== 1", "== 1 || n == 99"), "exclusion"),
            (&|it| replace(it, "n >= 3", "n < 3"), "allows no ring"),
        ],
    );
    let colouring = include_str!("../../../../../examples/colouring.ring");
    refuses(
        colouring,
        &[
            (&|it| it.daemon = Daemon::Distributed, "no-livelock"),
            (
                &|it| it.consts = [("COLOURS".to_owned(), 2)].into(),
                "no-deadlock",
            ),
        ],
    );
    let patient = "model m var x: 0..1 rule Wait at 0: left.x > x -> skip rule Clear: x == 1 -> x := 0 \
                   daemon central weak silent legitimate all(x == 0)";
    refuses(
        patient,
        &[(&|it| it.fairness = Fairness::Unfair, "no-livelock")],
    );
}

#[test]
fn an_inferred_set_must_be_closed_and_within_the_target() {
    let everything = (0..100).map(|letter| [0, letter, 0]).collect::<Vec<_>>();
    let set = |it: &mut SizesCertificate, set: Option<Vec<_>>| it.families[0].closed_set = set;
    refuses(
        super::DRAINING,
        &[
            (&|it| set(it, None), "the closed set: a step leaves it"),
            (
                &|it| set(it, Some(everything.clone())),
                "the closed set: a configuration",
            ),
        ],
    );
}
