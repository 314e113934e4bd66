//! The built-in models, against figures that need no search.

use crate::builtin;
use ringcheck_base::Budget;
use ringcheck_model::{Instance, Local, Model, Process, builtins, paper_model};

#[test]
fn every_builtin_has_its_name_a_summary_and_tables_at_its_expected_sizes() {
    for builtin in builtins() {
        let model = Model::parse(builtin.name, builtin.source).unwrap();
        assert_eq!(model.name(), builtin.name);
        assert!(model.summary().ends_with('.'), "{}", builtin.name);
        assert!(!model.expectations().is_empty(), "{}", builtin.name);
        for expectation in model.expectations() {
            let instance = model
                .instantiate(expectation.sizes[0], &expectation.set)
                .unwrap();
            instance.tabulate(&Budget::default()).unwrap();
        }
    }
}

#[test]
fn the_papers_model_is_never_the_repaired_one() {
    assert_eq!(paper_model(4).name, "four-ring");
    assert_eq!(paper_model(5).name, "kakugawa-yamashita");
    let notes = builtin("kakugawa-yamashita", 5).model().notes().concat();
    assert!(notes.contains("published") && notes.contains("kakugawa-yamashita-repaired"));
}

#[test]
fn the_sizes_are_the_known_ones() {
    for (n, states) in [(5, 12), (7, 40), (9, 84), (11, 144), (13, 220)] {
        assert_eq!(
            builtin("kakugawa-yamashita", n).states(Process(0)),
            Some(states)
        );
    }
    let configurations = |name, n| builtin(name, n).configurations().to_string();
    assert_eq!(configurations("kakugawa-yamashita", 7), "163840000000");
    assert_eq!(configurations("dijkstra-4-state", 5), "256");
}

fn legitimate_configurations(instance: &Instance) -> usize {
    let tables = instance.tabulate(&Budget::default()).unwrap();
    let (n, states) = (tables.n(), tables.states(Process(0)));
    let is_legitimate = |&code: &usize| {
        let local = |position: usize| Local::new(code / states.pow(position as u32) % states);
        tables.meets(
            &Vec::from_iter((0..n).map(local)),
            &tables.conditions().target,
        )
    };
    (0..states.pow(n as u32)).filter(is_legitimate).count()
}

#[test]
fn the_legitimate_sets_have_the_known_sizes() {
    for (name, n, size) in [
        ("kakugawa-yamashita", 5, 120),
        ("kakugawa-yamashita-repaired", 5, 120),
        ("kakugawa-yamashita-3", 3, 6),
        ("dijkstra-k-state", 4, 4 + 3 * 4 * 3),
        ("independent-set", 10, 17),
    ] {
        assert_eq!(legitimate_configurations(&builtin(name, n)), size, "{name}");
    }
}

/// The moves that change a state, over all views.
#[test]
fn the_tables_at_eleven_have_the_known_numbers_of_moves() {
    for (name, known) in [
        ("burns-pachl", 710_460),
        ("kakugawa-yamashita", 2_895_520),
        ("kakugawa-yamashita-repaired", 2_912_688),
    ] {
        let tables = builtin(name, 11).tabulate(&Budget::default()).unwrap();
        let states = || Local::all(tables.states(Process(0)));
        let mut moves = 0;
        for (own, left) in states().flat_map(|own| states().map(move |left| (own, left))) {
            let all = states().flat_map(|right| &tables.at(0).outcome(left, own, right).moves);
            moves += all.filter(|step| step.next != own).count();
        }
        assert_eq!(moves, known, "{name}");
    }
}
