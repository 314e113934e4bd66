//! Rechecks every certificate in this folder, and that each is about what its name says.

use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_model::{Daemon, Model, Property, builtin};
use ringcheck_proof::Certificate;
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
