//! Rechecks every certificate in this folder, and that each is about what its name says.

use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_cnf::{Encoding, RuleTable, Setting};
use ringcheck_model::{Daemon, Model, Property, builtin};
use ringcheck_proof::{Certificate, Part};
use std::fs;
use std::path::Path;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

fn read(name: &str) -> Certificate {
    let text = fs::read_to_string(Path::new(FOLDER).join(name)).unwrap();
    Certificate::parse(&text).unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[test]
fn every_certificate_is_valid_and_described() {
    let readme = include_str!("../../README.md");
    let names = fs::read_dir(FOLDER)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".json")).collect();
    assert!(!names.is_empty());
    for name in names {
        assert!(readme.contains(&name), "README.md does not mention {name}");
        if let Err(rejection) = read(&name).check(&Budget::default()) {
            panic!("{name}: {rejection}");
        }
    }
}

#[test]
fn the_ring_certificates_are_about_the_built_in_models() {
    let repaired = [5, 7, 11].map(|n| ("kakugawa-yamashita-repaired", n, Verdict::Pass));
    let published = [5, 7, 11, 13].map(|n| ("kakugawa-yamashita", n, Verdict::Fail));
    for (model, n, verdict) in repaired.into_iter().chain(published) {
        let name = format!("{model}-{n}.json");
        let Certificate::Ring(claim) = read(&name) else {
            panic!("{name} is of another kind");
        };
        let source = builtin(model).unwrap().source;
        assert!(
            source.lines().eq(&claim.model),
            "{name} is out of date: see README.md"
        );
        let instance = Model::parse(model, source)
            .unwrap()
            .instantiate(n, &[])
            .unwrap();
        assert_eq!(claim.consts, instance.consts().into_iter().collect());
        // A pass says most under the weaker fairness, and a livelock under the stronger.
        let fairness = if verdict == Verdict::Pass {
            Fairness::Weak
        } else {
            Fairness::Strong
        };
        assert_eq!((claim.n, claim.verdict), (n, verdict));
        assert_eq!((claim.daemon, claim.fairness), (Daemon::Central, fairness));
        assert!(claim.properties.contains_key(&Property::NoLivelock));
    }
}

#[test]
fn the_certificates_for_every_size_are_about_the_built_in_models() {
    for model in ["dijkstra-3-state", "dijkstra-4-state"] {
        for daemon in [Daemon::Central, Daemon::Distributed, Daemon::Synchronous] {
            let name = format!("{model}-{daemon}.json");
            let Certificate::Sizes(claim) = read(&name) else {
                panic!("{name} is of another kind");
            };
            let source = builtin(model).unwrap().source;
            assert!(
                source.lines().eq(&claim.model),
                "{name} is out of date: see README.md"
            );
            assert_eq!(
                (claim.from, claim.daemon, claim.fairness),
                (3, daemon, Fairness::Unfair)
            );
        }
    }
}

#[test]
fn the_certificates_on_tables_claim_what_their_names_say() {
    for n in [6, 8, 9, 10] {
        let claim = read(&format!("symmetry-{n}.json"));
        assert!(matches!(claim, Certificate::Symmetry(claim) if (claim.n, claim.k) == (n, 2)));
    }
    let parts = |name| match read(name) {
        Certificate::Bundle(bundle) => bundle.parts,
        _ => panic!("{name} is of another kind"),
    };
    let setting = |n| Setting {
        n,
        k: 2,
        fairness: Fairness::Weak,
        stutter: true,
    };
    for (name, n, states, encoding) in [
        ("no-table-6-all.json", 6, 4, Encoding::Loops),
        ("no-table-6-periodic.json", 6, 8, Encoding::Periodic(2)),
        ("four-ring.json", 4, 2, Encoding::Loops),
    ] {
        let Some(Part::Refutation(claim)) = parts(name).pop() else {
            panic!("{name} does not end in a refutation");
        };
        assert_eq!(
            (claim.problem, claim.encoding),
            (setting(n).with_states(states), encoding)
        );
    }
    for (name, n, states, source) in [
        ("four-ring.json", 4, 3, builtin("four-ring").unwrap().source),
        (
            "seven-ring.json",
            7,
            4,
            include_str!("../../seven-ring.ring"),
        ),
    ] {
        let Part::Table(claim) = parts(name).remove(0) else {
            panic!("{name} does not begin with a table");
        };
        assert_eq!(claim.problem, setting(n).with_states(states));
        let model = RuleTable::from_rows(states, &claim.table)
            .unwrap()
            .model(&setting(n));
        let is_rule = |line: &&str| line.starts_with("rule ");
        assert!(
            model
                .lines()
                .filter(is_rule)
                .eq(source.lines().filter(is_rule))
        );
    }
}
