//! Verdicts, state counts and counterexamples of the protocols.

use crate::{all_meet, build, random_system, shared};
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Finding, Limit, Verdict};
use ringcheck_quorum::Property::{Exclusion, NoDeadlock};
use ringcheck_quorum::Protocol::*;
use ringcheck_quorum::Scheme::{All, Central, Grid, Plane};
use ringcheck_quorum::{
    Action, Channels, Options, Priority, Process, Property, Protocol, Quorums, Report, Site, Trace,
    find_cycle, read, verify, verify_watched,
};

/// Verifies, and checks that each trace makes sense as a story of messages.
fn run(quorums: &Quorums, protocol: Protocol, adjust: impl FnOnce(&mut Options)) -> Report {
    let mut options = Options::new(protocol, quorums);
    adjust(&mut options);
    let report = verify(quorums, &options, &Budget::default());
    for property in Property::ALL {
        if let Some(found) = report.finding(property).counterexample() {
            audit(&found.trace, property, options.channels);
        }
    }
    report
}

fn audit(trace: &Trace, property: Property, channels: Channels) {
    let (mut under_way, mut waiting, mut inside) = (Vec::new(), Vec::new(), Vec::new());
    for step in &trace.steps {
        match step.action {
            Action::Request => waiting.push(step.process),
            Action::Exit => inside.retain(|&process| process != step.process),
            Action::Receive(message) => {
                let place = under_way.iter().position(|&sent| match channels {
                    Channels::Fifo => ends(sent) == ends(message),
                    Channels::Unordered => sent == message,
                });
                assert_eq!(under_way.remove(place.unwrap()), message);
            }
        }
        assert!(step.sends.iter().all(|sent| sent.from == step.process));
        under_way.extend(step.sends.iter().filter(|sent| sent.from != sent.to));
        if step.enters {
            waiting.retain(|&process| process != step.process);
            inside.push(step.process);
        }
    }
    assert_eq!(
        inside.iter().copied().sorted().collect_vec(),
        trace
            .inside
            .iter()
            .copied()
            .map(Site::Process)
            .collect_vec()
    );
    if property == Exclusion {
        return assert_eq!(inside.len(), 2);
    }
    assert!(under_way.is_empty() && inside.is_empty() && !waiting.is_empty());
    let explained = trace
        .waits
        .iter()
        .map(|wait| Site::Process(wait.process))
        .dedup();
    assert!(explained.eq(waiting.into_iter().sorted()), "{trace:?}");
    let cycle = trace.cycle_of_waits();
    assert!(cycle.len() > 1, "{trace:?}");
    assert!(
        cycle
            .iter()
            .circular_tuple_windows()
            .all(|(a, b)| a.holder == b.process)
    );
}

fn ends(message: ringcheck_quorum::Message) -> (Site, Site) {
    (message.from, message.to)
}

/// The length of a shortest counterexample, or `None` if the property holds.
fn length(report: &Report, property: Property) -> Option<usize> {
    match report.finding(property) {
        Finding::Pass => None,
        Finding::Fail(found) if found.shortest => Some(found.trace.steps.len()),
        other => panic!("{other:?}"),
    }
}

fn lengths(report: &Report) -> [Option<usize>; 2] {
    Property::ALL.map(|property| length(report, property))
}

#[test]
fn states_and_deadlocks_with_priority_by_id() {
    // The sets, the requesters, and for each protocol the states and the shortest deadlock (or 0).
    #[rustfmt::skip]
    let table = [
        (Central, 4, 4, [(681, 0), (681, 0), (1751, 0), (1590, 0)]),
        (All, 3, 3, [(2947, 7), (385, 0), (9695, 14), (9037, 0)]),
        (Plane, 3, 3, [(271, 6), (184, 0), (425, 0), (425, 0)]),
        (Grid, 4, 4, [(43_853, 8), (3043, 0), (224_640, 14), (205_323, 0)]),
        (Plane, 7, 4, [(60_588, 12), (4186, 0), (107_286, 17), (104_499, 0)]),
        (Plane, 7, 5, [(1_205_208, 12), (29_292, 0), (3_725_711, 17), (3_548_867, 0)]),
        (Plane, 13, 4, [(3_282_470, 18), (20_792, 0), (5_392_380, 25), (5_228_625, 0)]),
    ];
    for (scheme, n, last, row) in table {
        for (protocol, (states, deadlock)) in Protocol::ALL.iter().copied().zip(row) {
            let report = run(&build(scheme, n), protocol, |options| {
                (options.priority, options.requesters) = (Priority::Id, (1..=last).collect());
            });
            let expected = ([None, (deadlock > 0).then_some(deadlock)], states);
            let case = format!("{protocol} on {scheme} {n}");
            assert_eq!((lengths(&report), report.states), expected, "{case}");
        }
    }
}

#[test]
fn all_seven_on_the_plane_deadlock_unless_they_ask_in_order() {
    let plane = build(Plane, 7);
    let basic = run(&plane, Basic, |options| options.patience = 4_000_000);
    assert_eq!(length(&basic, NoDeadlock), Some(12));
    let ordered = run(&plane, Ordered, |_| {});
    assert_eq!((lengths(&ordered), ordered.states), ([None; 2], 1_259_605));
}

#[test]
fn sequence_numbers_cure_one_deadlock_and_not_the_other() {
    let deadlock = |scheme, n, protocol| lengths(&run(&build(scheme, n), protocol, |_| {}));
    assert_eq!(deadlock(All, 3, Maekawa), [None; 2]);
    assert_eq!(deadlock(Grid, 4, Maekawa), [None, Some(14)]);
    assert_eq!(deadlock(Grid, 4, MaekawaCorrected), [None; 2]);
}

#[test]
fn of_the_broadcast_protocols_only_lamports_needs_fifo_channels() {
    for (n, protocol) in iproduct!(1..=2, [RicartAgrawala, Lamport]) {
        assert_eq!(lengths(&run(&build(All, n), protocol, |_| {})), [None; 2]);
    }
    for (protocol, n, states) in [
        (RicartAgrawala, 3, 2034),
        (RicartAgrawala, 4, 1_401_506),
        (Lamport, 3, 565_587),
    ] {
        let report = run(&build(All, n), protocol, |_| {});
        assert_eq!((lengths(&report), report.states), ([None; 2], states));
    }
    let unordered = |options: &mut Options| options.channels = Channels::Unordered;
    assert_eq!(
        lengths(&run(&build(All, 3), RicartAgrawala, unordered)),
        [None; 2]
    );
    assert!(length(&run(&build(All, 2), Lamport, unordered), Exclusion).is_some());
}

#[test]
fn random_systems_behave_as_their_sets_foretell() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut seen = [[0; 2]; 2];
    for round in 0..400 {
        let n = rng.usize(2..=4);
        let quorums = random_system(&mut rng, n, if n == 4 { 2 } else { 3 });
        let channels = Channels::ALL[round % 2];
        let run = |protocol| run(&quorums, protocol, |options| options.channels = channels);
        let cycle = find_cycle(&quorums, &quorums.processes().collect_vec());
        let basic = run(Basic);
        assert_eq!(
            length(&basic, NoDeadlock).is_some(),
            cycle.is_some(),
            "{quorums}"
        );
        assert_eq!(
            length(&basic, Exclusion).is_none(),
            all_meet(&quorums),
            "{quorums}"
        );
        seen[usize::from(cycle.is_some())][usize::from(all_meet(&quorums))] += 1;
        if let Some(cycle) = cycle {
            let alone = self::run(&quorums, Basic, |options| {
                options.requesters = cycle.requesters
            });
            assert!(length(&alone, NoDeadlock).is_some(), "{quorums}");
        }
        for protocol in [Ordered, MaekawaCorrected]
            .into_iter()
            .filter(|_| round < 100)
        {
            let [exclusion, deadlock] = lengths(&run(protocol));
            assert_eq!(
                (exclusion.is_none(), deadlock),
                (all_meet(&quorums), None),
                "{quorums}"
            );
        }
    }
    assert!(
        seen.as_flattened().iter().all(|&count| count >= 10),
        "{seen:?}"
    );
}

#[test]
fn the_condition_of_sanders_on_every_structure_of_three() {
    // Each other process is left out, asked, or asked and informed.
    let choices = |i: Process| {
        iproduct!(0..3, 0..3).map(move |(a, b)| {
            let roles = [(i, 2), (i % 3 + 1, a), ((i + 1) % 3 + 1, b)];
            let set = |least| roles.iter().filter(|r| r.1 >= least).map(|r| r.0).collect();
            (set(1), Some(set(2)))
        })
    };
    let mut safe = 0;
    for (a, b, c) in iproduct!(choices(1), choices(2), choices(3)) {
        let q = Quorums::with_informs(vec![a, b, c]).unwrap();
        let guarded = |(i, j)| shared(q.inform(i), q.inform(j)) > 0 || q.asks(i, j) && q.asks(j, i);
        let condition = q.processes().tuple_combinations().all(guarded);
        for &channels in Channels::ALL {
            let report = run(&q, Sanders, |options| options.channels = channels);
            assert_eq!(length(&report, Exclusion).is_none(), condition, "{q}");
        }
        let full = lengths(&run(&q, SandersFull, |_| {}));
        assert_eq!((full[0].is_none(), full[1]), (condition, None), "{q}");
        safe += usize::from(condition);
    }
    assert_eq!(safe, 297);
}

#[test]
fn sanders_needs_its_priorities_on_the_structure_of_ricart_and_agrawala() {
    let two: Quorums = include_str!("../files/inform-self.txt").parse().unwrap();
    assert_eq!(lengths(&run(&two, Sanders, |_| {})), [None, Some(4)]);
    for (&channels, &priority) in iproduct!(Channels::ALL, Priority::ALL) {
        let adjust =
            |options: &mut Options| (options.channels, options.priority) = (channels, priority);
        assert_eq!(lengths(&run(&two, SandersFull, adjust)), [None; 2]);
    }
    // A grant that does not lock is safe only because the arbiter's own later request ranks lower.
    let three: Quorums = "1 2 3 | 1\n1 2 3 | 2\n1 2 3 | 3".parse().unwrap();
    assert_eq!(lengths(&run(&three, SandersFull, |_| {})), [None; 2]);
    let by_id = run(&three, SandersFull, |options| {
        options.priority = Priority::Id
    });
    assert!(length(&by_id, Exclusion).is_some());
}

#[test]
fn without_inform_sets_sanders_full_is_maekawa_corrected() {
    let report = run(&build(Grid, 4), SandersFull, |options| {
        options.priority = Priority::Id
    });
    assert_eq!((lengths(&report), report.states), ([None; 2], 205_323));
}

#[test]
fn separate_arbiters_behave_as_processes_that_never_ask() {
    let (separate, _) = read("1 2\n2 3\n1 3", Some(3)).unwrap();
    let padded: Quorums = "4 5\n5 6\n4 6\n4\n5\n6".parse().unwrap();
    let from_zero: Quorums = "3 4\n4 5\n3 5\n0\n4\n5".parse().unwrap();
    for protocol in [Basic, Ordered, Maekawa, MaekawaCorrected] {
        let outcomes = [&separate, &padded, &from_zero].map(|quorums| {
            let report = run(quorums, protocol, |options| options.requesters.truncate(3));
            (lengths(&report), report.states)
        });
        assert!(outcomes.iter().all_equal(), "{protocol} {outcomes:?}");
    }
}

#[test]
fn past_a_limit_the_answer_is_unknown_with_how_far_it_got() {
    let grid = build(Grid, 4);
    let options = Options::new(MaekawaCorrected, &grid);
    let report = verify(&grid, &options, &Budget::new(64 << 10, None));
    for (_, finding) in &report.findings {
        assert!(matches!(finding, Finding::Unknown(Limit::Memory { .. })));
    }
    assert!(report.states > 1000 && report.depth > 4);
    let too_wide = run(&build(Plane, 10_303), MaekawaCorrected, |_| {});
    assert_eq!((too_wide.verdict(), too_wide.states), (Verdict::Unknown, 0));
}

#[test]
fn a_system_out_of_reach_still_shows_the_deadlock_of_a_few() {
    let report = run(&build(Plane, 13), Basic, |options| {
        options.patience = 10_000
    });
    assert_eq!(report.finding(Exclusion).verdict(), Verdict::Unknown);
    assert!(report.cut_short());
    let found = report.finding(NoDeadlock).counterexample().unwrap();
    assert_eq!((found.trace.steps.len(), found.shortest), (18, false));
}

#[test]
fn a_verification_that_is_ended_early_keeps_its_counterexample_and_passes_nothing() {
    let (plane, seen) = (build(Plane, 3), std::cell::RefCell::new(Vec::new()));
    verify_watched(
        &plane,
        &Options::new(Basic, &plane),
        &Budget::default(),
        &|known| {
            let report = known.clone().stopped_by(Limit::Time(Default::default()));
            let verdicts = report.findings.map(|(_, finding)| finding.verdict());
            seen.borrow_mut().push(verdicts);
        },
    );
    let seen = seen.take().into_iter().dedup().collect_vec();
    assert_eq!(
        seen,
        [[Verdict::Unknown; 2], [Verdict::Unknown, Verdict::Fail]]
    );
}

#[test]
fn the_number_of_threads_does_not_matter() {
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build()
            .unwrap()
            .install(|| run(&build(Grid, 4), Basic, |_| {}))
    };
    let [one, three] = [1, 3].map(with);
    assert_eq!((one.findings, one.states), (three.findings, three.states));
}
