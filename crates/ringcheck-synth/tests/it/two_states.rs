//! With two states, every method can be compared with every other, table by table.

use crate::{Oracle, certify, no_stutter, unfair, variants, weak};
use ringcheck_base::{Budget, Local, Verdict};
use ringcheck_cnf::{Encoding, RuleTable, Setting, ViewNumber};
use ringcheck_model::Model;
use ringcheck_synth::{Answer, search, two_state_tables};
use ringcheck_verify::{Options, verify};
use std::collections::HashSet;

fn all_tables() -> impl Iterator<Item = RuleTable> {
    let entry = |number: usize, view: ViewNumber| {
        (number / 3_usize.pow(view.index() as u32) % 3)
            .checked_sub(1)
            .map(Local::new)
    };
    (0..6561).map(move |number| RuleTable::from_fn(2, |view| entry(number, view)))
}

fn settings() -> impl Iterator<Item = Setting> {
    let others = [(2, 1), (3, 1), (3, 2), (4, 3), (4, 4)].into_iter();
    let others = others.flat_map(|(n, k)| [weak(n, k), unfair(n, k), no_stutter(n, k)]);
    [2, 4, 5, 6].map(|n| weak(n, 2)).into_iter().chain(others)
}

fn working(setting: Setting) -> HashSet<RuleTable> {
    let tables = two_state_tables(setting, &Budget::default()).unwrap();
    tables.into_iter().collect()
}

#[test]
fn the_search_and_the_enumeration_agree() {
    for setting in settings() {
        let working = working(setting);
        match search(setting.with_states(2), u64::MAX, &Budget::default()) {
            Ok(Some(Answer::Table(table))) => assert!(working.contains(&table), "{setting}"),
            Ok(Some(Answer::Refuted(_))) => assert!(working.is_empty(), "{setting}"),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn the_ranks_accept_exactly_the_working_tables_up_to_names() {
    for setting in settings() {
        let mut oracle = Oracle::new(setting, 2, Encoding::Ranks);
        let accepted = all_tables().filter(|table| oracle.accepts(table));
        let accepted: HashSet<_> = accepted.flat_map(|table| variants(&table)).collect();
        assert_eq!(accepted, working(setting), "{setting}");
    }
}

#[test]
fn the_periodic_formula_accepts_every_working_table() {
    let mut tried = 0;
    for setting in settings() {
        for period in (2..=setting.n).filter(|period| setting.n % period == 0) {
            for table in working(setting) {
                assert!(Oracle::new(setting, 2, Encoding::Periodic(period)).accepts(&table));
                tried += 1;
            }
        }
    }
    assert!(tried > 1000);
}

#[test]
fn the_certificate_checker_accepts_exactly_the_working_tables() {
    for setting in settings() {
        let accepted = all_tables().filter(|table| certify(setting, table).is_ok());
        assert_eq!(
            accepted.collect::<HashSet<_>>(),
            working(setting),
            "{setting}"
        );
    }
}

#[test]
fn on_a_ring_of_four_92_tables_fail_by_starvation_alone() {
    let rejections = all_tables().filter_map(|table| certify(weak(4, 2), &table).err());
    let starving = rejections.filter(|why| why.to_string().contains("never privileged"));
    assert_eq!(starving.count(), 92);
}

#[test]
fn the_verifier_passes_exactly_the_working_tables() {
    for setting in [weak(3, 2), unfair(3, 1), weak(4, 2)] {
        let passes = |table: &RuleTable| {
            let model = Model::parse("table", &table.model(&setting)).unwrap();
            let instance = model.instantiate(setting.n, &[]).unwrap();
            let report = verify(&instance, &Options::for_model(&model), &Budget::default());
            report.unwrap().verdict() == Verdict::Pass
        };
        // The empty table is no model.
        let passing = || all_tables().skip(1).filter(passes).collect::<HashSet<_>>();
        assert_eq!(rayon::scope(|_| passing()), working(setting), "{setting}");
    }
}
