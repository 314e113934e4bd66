//! The worst-case steps, moves and rounds, against the naive checker and known values.

use crate::naive::Naive;
use crate::random::RandomModel;
use crate::{as_if_large, explicit, failing, instance};
use ringcheck_model::{Daemon, Instance, Trace};
use ringcheck_proof::ring::replay;
use ringcheck_verify::{Engine, Measure, Options, Report, WorstCase};
use std::collections::BTreeMap;

const DAEMONS: [Daemon; 4] = [
    Daemon::Central,
    Daemon::Distributed,
    Daemon::Synchronous,
    Daemon::LocallyCentral,
];

/// The worst case from each configuration, or `None` where it is unbounded. A place is a
/// configuration with the processes that its round still waits for, and values are raised until
/// they settle or pass what any path without a repeated place could reach.
fn worst_cases(naive: &Naive, measure: Measure, n: usize) -> Vec<Option<usize>> {
    let size = naive.all.len();
    let owed = |c: usize| {
        if measure == Measure::Rounds {
            naive.privileged[c]
        } else {
            0
        }
    };
    let places = (0..size).flat_map(|c| {
        (0..=owed(c))
            .filter(move |set| set & !owed(c) == 0)
            .map(move |set| (c, set))
    });
    let mut value: BTreeMap<(usize, u32), usize> = places.map(|place| (place, 0)).collect();
    let endless = if measure == Measure::Moves {
        n * size + 1
    } else {
        size + 1
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (c, waiting) in value
            .keys()
            .copied()
            .filter(|place| !naive.legitimate[place.0])
            .collect::<Vec<_>>()
        {
            let by_step = |&(d, movers): &(usize, u32)| match (measure, waiting & !movers & owed(d))
            {
                (Measure::Steps, _) => 1 + value[&(d, 0)],
                (Measure::Moves, _) => movers.count_ones() as usize + value[&(d, 0)],
                (Measure::Rounds, 0) => 1 + value[&(d, owed(d))],
                (Measure::Rounds, rest) => value[&(d, rest)].max(1),
            };
            let new = naive.steps[c]
                .iter()
                .map(by_step)
                .max()
                .unwrap_or(endless)
                .min(endless);
            changed |= value.insert((c, waiting), new) != Some(new);
        }
    }
    (0..size)
        .map(|c| Some(value[&(c, owed(c))]).filter(|&v| v < endless))
        .collect()
}

/// What `measure` comes to along `trace`.
fn along(instance: &Instance, trace: &Trace, measure: Measure) -> usize {
    let privileged = |step: usize| {
        let labels = instance.labels(&trace.configurations[step]).unwrap();
        Vec::from_iter((0..labels.len()).filter(|&p| labels[p].privileged))
    };
    let (mut rounds, mut waiting) = (0, vec![]);
    for (step, firings) in trace.steps.iter().enumerate() {
        if waiting.is_empty() {
            (rounds, waiting) = (rounds + 1, privileged(step));
        }
        waiting.retain(|p| {
            firings.iter().all(|it| it.process.index() != *p) && privileged(step + 1).contains(p)
        });
    }
    match measure {
        Measure::Steps => trace.steps.len(),
        Measure::Moves => trace.steps.iter().map(Vec::len).sum(),
        Measure::Rounds => rounds,
    }
}

#[test]
fn all_measures_agree_with_the_naive_checker() {
    let mut seen = BTreeMap::<_, u32>::new();
    for seed in 0..1500 {
        let mut model: RandomModel = crate::soundness::random_model_of(seed, 2, 64);
        model.live = None;
        let (source, daemon) = (model.source(), DAEMONS[seed as usize / 6 % 4]);
        let (instance, naive) = (instance(&source, model.n, &[]), Naive::new(&model, daemon));
        let faults = [None, None, Some(0), Some(1), Some(2)][seed as usize % 5];
        let mut options = Options::for_model(instance.model());
        (options.daemon, options.faults, options.engine) = (daemon, faults, Engine::Explicit);
        (options.steps, options.moves, options.rounds) = (true, true, true);
        options.distances = seed % 7 > 0;
        let Some(report) = as_if_large(&instance, &options, seed) else {
            continue;
        };
        // A bound on the steps may stand for the search for livelocks, and must say the same.
        let plain = explicit(&instance, |o| o.daemon = daemon);
        assert_eq!(
            failing(&report),
            failing(&plain),
            "seed {seed}, {daemon}\n{source}"
        );
        // Without a rule, `x` too is an input.
        let input = |s: usize| match model.moves.iter().all(BTreeMap::is_empty) {
            true => s,
            false => s / 2 * usize::from(model.has_input),
        };
        if model.moves.iter().all(BTreeMap::is_empty) && model.has_input {
            continue;
        }
        let is_start = |x: &Vec<usize>| {
            let near = |(y, _): (&Vec<usize>, _)| {
                let pairs = || x.iter().zip(y);
                pairs().filter(|(a, b)| a != b).count() <= faults.unwrap()
                    && pairs().all(|(&a, &b)| input(a) == input(b))
            };
            faults.is_none()
                || naive
                    .all
                    .iter()
                    .zip(&naive.legitimate)
                    .filter(|it| *it.1)
                    .any(near)
        };
        for (measure, found) in report.measures {
            let context = format!(
                "seed {seed}, {measure}, {daemon}, {faults:?}, n = {}\n{source}",
                model.n
            );
            let values = worst_cases(&naive, measure, model.n)
                .into_iter()
                .zip(&naive.all);
            let values: Option<Vec<usize>> =
                values.filter(|it| is_start(it.1)).map(|it| it.0).collect();
            let Some(values) = values else {
                assert_eq!(found, WorstCase::Unbounded, "{context}");
                *seen.entry((measure.to_string(), "unbounded")).or_default() += 1;
                continue;
            };
            let WorstCase::Bounded {
                worst_case,
                distances,
            } = found
            else {
                panic!("{found:?}, {context}");
            };
            assert_eq!(
                worst_case,
                values.iter().copied().max().unwrap_or(0),
                "{context}"
            );
            assert_eq!(distances.is_some(), options.distances);
            let Some(distances) = distances else { continue };
            let count = |value| values.iter().filter(|&&other| other == value).count() as u64;
            assert_eq!(
                distances.histogram,
                Vec::from_iter((0..=worst_case).map(count)),
                "{context}"
            );
            assert_eq!(distances.execution.is_some(), worst_case > 0, "{context}");
            if let Some(trace) = distances.execution {
                replay(&instance, &trace, daemon).unwrap();
                assert_eq!(along(&instance, &trace, measure), worst_case, "{context}");
                *seen.entry((measure.to_string(), "bounded")).or_default() += 1;
            }
        }
    }
    assert!(
        seen.len() == 6 && seen.values().all(|&count| count > 50),
        "{seen:?}"
    );
    let unbounded = |measure: &str| seen[&(measure.to_owned(), "unbounded")];
    assert!(
        unbounded("rounds") < unbounded("steps"),
        "some loop completes no round"
    );
}

fn worst(report: &Report) -> Vec<usize> {
    let value = |(_, worst): &(_, WorstCase)| match *worst {
        WorstCase::Bounded { worst_case, .. } => worst_case,
        _ => panic!("{worst:?}"),
    };
    report.measures.iter().map(value).collect()
}

#[test]
fn dijkstras_rings_take_their_known_steps_moves_and_rounds() {
    for (model, n, central, distributed, synchronous, after_one_fault) in [
        ("dijkstra-k-state", 3, [2, 2, 1], [3, 8, 3], [3, 8, 3], 2),
        (
            "dijkstra-k-state",
            4,
            [13, 13, 5],
            [13, 17, 5],
            [5, 17, 5],
            12,
        ),
        (
            "dijkstra-k-state",
            5,
            [24, 24, 7],
            [24, 29, 7],
            [7, 29, 7],
            17,
        ),
        (
            "dijkstra-3-state",
            4,
            [10, 10, 3],
            [10, 11, 3],
            [2, 4, 2],
            10,
        ),
        (
            "dijkstra-3-state",
            5,
            [22, 22, 6],
            [22, 23, 6],
            [5, 13, 5],
            20,
        ),
        (
            "dijkstra-3-state",
            6,
            [39, 39, 9],
            [39, 40, 9],
            [6, 19, 6],
            30,
        ),
    ] {
        let instance = instance(model, n, &[]);
        for (daemon, known) in DAEMONS
            .into_iter()
            .zip([central, distributed, synchronous, central])
        {
            let report = explicit(&instance, |o| {
                (o.daemon, o.steps, o.moves, o.rounds) = (daemon, true, true, true)
            });
            assert_eq!(worst(&report), known, "{model}, {n}, {daemon}");
        }
        let report = explicit(&instance, |o| (o.steps, o.faults) = (true, Some(1)));
        assert_eq!(worst(&report), [after_one_fault], "{model}, {n}");
    }
}

#[test]
fn identifiers_are_taken_one_assignment_at_a_time() {
    let least_id = "model least-id var id: 1..n var leader: 0..n var distance: 0..n-1
        let follow = left.leader < id && left.distance < n - 1
        let best = if follow then left.leader else id
        let hops = if follow then left.distance + 1 else 0
        rule Update: leader != best || distance != hops -> leader := best, distance := hops
        assume distinct(id) silent legitimate all(leader == 1 && !privileged)";
    let report = explicit(&instance(least_id, 4, &[]), |options| options.steps = true);
    assert_eq!((worst(&report), report.assignments), (vec![19], Some(6)));
    assert_eq!(report.configurations, (24 * 20u32.pow(4)).into());
    assert_eq!(
        (crate::failing(&report), report.legitimate),
        (vec![], Some(24u8.into()))
    );
}

#[test]
fn a_livelock_makes_the_steps_unbounded_however_large_the_ring() {
    let instance = instance("kakugawa-yamashita", 7, &[]);
    let report = explicit(&instance, |o| {
        (o.engine, o.steps, o.rounds) = (Engine::Auto, true, true)
    });
    let unbounded =
        [Measure::Steps, Measure::Rounds].map(|measure| (measure, WorstCase::Unbounded));
    assert_eq!(report.measures, unbounded);
}
