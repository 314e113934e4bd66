//! The built-in models, against figures that need no search.

use crate::builtin;
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{
    Configuration, Counterexample, Daemon, Firing, Instance, Local, Model, Property, Trace,
    builtins, paper_model,
};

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
        assert_eq!(builtin("kakugawa-yamashita", n).states(0), Some(states));
    }
    let configurations = |name, n| builtin(name, n).configurations().to_string();
    assert_eq!(configurations("kakugawa-yamashita", 7), "163840000000");
    assert_eq!(configurations("dijkstra-4-state", 5), "256");
}

fn legitimate_configurations(instance: &Instance) -> usize {
    let tables = instance.tabulate(&Budget::default()).unwrap();
    let (n, states) = (tables.n(), tables.states(0));
    let legitimacy = tables.legitimacy().unwrap();
    let is_legitimate = |&code: &usize| {
        let local = |position: usize| (code / states.pow(position as u32) % states) as Local;
        let mut counts = vec![0; legitimacy.terms()];
        for position in 0..n {
            let [left, own, right] = instance.view(position).map(local);
            let terms = tables.at(position).outcome(left, own, right).terms;
            (0..counts.len()).for_each(|term| counts[term] += terms >> term & 1);
        }
        legitimacy.holds(&counts)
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
        let states = || 0..tables.states(0) as Local;
        let mut moves = 0;
        for (own, left) in states().flat_map(|own| states().map(move |left| (own, left))) {
            let all = states().flat_map(|right| &tables.at(0).outcome(left, own, right).moves);
            moves += all.filter(|step| step.next != own).count();
        }
        assert_eq!(moves, known, "{name}");
    }
}

#[test]
fn eleven_moves_rotate_a_configuration_of_the_published_algorithm() {
    let instance = builtin("kakugawa-yamashita", 5);
    let start: Configuration = [[2, 2, 0], [0, 2, 0], [2, 2, 0], [0, 2, 0], [2, 0, 0]]
        .map(Vec::from)
        .into();
    let mut trace = Trace {
        variables: instance.variables(),
        configurations: vec![start.clone()],
        steps: Vec::new(),
        loop_start: Some(0),
    };
    let mut current = start.clone();
    // Five rounds, each shifted as far as the start has been, close the loop.
    for _ in 0..5 {
        let shifted = |by: &usize| (0..5).all(|p| current[(p + by) % 5] == start[p]);
        let shift = (0..5).find(shifted).expect("a rotation of the start");
        for step in "0A 2C 4C 0A 3A 2A 1A 4A 0A 3A 2A".split(' ') {
            let (process, rule) = step.split_at(1);
            let process = (process.parse::<usize>().unwrap() + shift) % 5;
            let moves = instance
                .evaluate_all(&current)
                .unwrap()
                .swap_remove(process)
                .moves;
            current[process] = moves
                .into_iter()
                .find(|(id, _)| instance.rule_name(*id) == rule)
                .unwrap()
                .1;
            trace.configurations.push(current.clone());
            trace.steps.push(vec![Firing {
                process,
                rule: rule.into(),
            }]);
        }
    }
    let livelock = Counterexample {
        trace,
        process: None,
        escape: None,
    };
    let confirm = |instance: &Instance| {
        instance.confirm(
            Property::NoLivelock,
            &livelock,
            Daemon::Central,
            Fairness::Strong,
        )
    };
    assert_eq!(confirm(&instance), Ok(()));
    assert!(confirm(&builtin("kakugawa-yamashita-repaired", 5)).is_err());
}
