//! Compares the packed search with the plain rules, and starves the packing of bits.

use super::*;
use crate::protocol::{Event, Traffic};
use crate::replay::Replayer;
use crate::{Channels, Kind, Priority, Protocol, Scheme};
use itertools::iproduct;
use std::collections::HashSet;

const ENDLESS: Patience = Patience {
    before_failure: u64::MAX,
    after_failure: u64::MAX,
};

/// The states within `depth` steps, counted without any packing.
fn plain_count(machine: &Machine, depth: usize) -> u64 {
    let key = |execution: &Replayer| {
        let mut messages = execution.under_way.clone();
        match machine.channels {
            Channels::Fifo => messages.sort_by_key(|(message, _)| (message.from, message.to)),
            Channels::Unordered => messages.sort(),
        }
        (execution.variables.clone(), messages)
    };
    let mut level = vec![Replayer::new(machine)];
    let mut seen = HashSet::from([key(&level[0])]);
    for _ in 0..depth {
        for execution in std::mem::take(&mut level) {
            let requesters = 0..machine.net.requesters.len();
            let moves = requesters.flat_map(|r| [Event::Request(r), Event::Exit(r)]);
            let receipts = execution.under_way.iter().map(|m| Event::Receive(m.1));
            for event in moves.chain(receipts) {
                let mut next = execution.clone();
                if next.step(event).is_some() && seen.insert(key(&next)) {
                    level.push(next);
                }
            }
        }
    }
    seen.len() as u64
}

#[test]
fn packing_neither_merges_nor_splits_states() {
    let systems = [(Scheme::All, 3), (Scheme::Central, 4), (Scheme::Grid, 3)];
    for ((scheme, n), &protocol, &channels, &priority) in
        iproduct!(systems, Protocol::ALL, Channels::ALL, Priority::ALL)
    {
        if (priority == Priority::Id && !protocol.has_priority())
            || (protocol.asks_everyone() && scheme != Scheme::All)
        {
            continue;
        }
        let quorums = scheme.build(n).unwrap().quorums;
        let mut options = Options::new(protocol, &quorums);
        (options.channels, options.priority) = (channels, priority);
        if protocol == Protocol::Lamport {
            options.requesters = vec![1, 3];
        }
        assert_same_states(&quorums, &options);
    }
}

#[test]
fn nor_does_it_with_inform_sets_or_separate_arbiters() {
    let files = [
        ("1 2 3 | 1\n1 2 3 | 2\n1 2 3 | 3", None),
        ("1 2 | 1\n1 2 3 | 2 3\n1 2 3 | 1 3", None),
        ("1 2 | 1\n1 2\n2", Some(2)),
    ];
    for ((text, arbiters), &channels, &priority) in iproduct!(files, Channels::ALL, Priority::ALL) {
        let (quorums, _) = crate::read(text, arbiters).unwrap();
        let mut options = Options::new(Protocol::SandersFull, &quorums);
        (options.channels, options.priority) = (channels, priority);
        assert_same_states(&quorums, &options);
    }
}

fn assert_same_states(quorums: &Quorums, options: &Options) {
    let found = search(quorums, options, ENDLESS, &Budget::default(), &mut |_| {});
    assert_eq!(found.limit, None, "{quorums} {options:?}");
    let is_whole = found.traces.iter().any(Option::is_none);
    let machine = Machine::new(quorums, options).unwrap();
    let plain = plain_count(&machine, found.depth + usize::from(is_whole));
    assert_eq!(found.states, plain, "{quorums} {options:?}");
}

fn corrected_on_central() -> Machine {
    let quorums = Scheme::Central.build(3).unwrap().quorums;
    let options = Options::new(Protocol::MaekawaCorrected, &quorums);
    Machine::new(&quorums, &options).unwrap()
}

fn overflows(machine: &Machine, traffic: impl Fn(Traffic) -> Traffic) -> bool {
    let packing = PackedMachine::new(machine, |link| traffic(machine.traffic(link))).unwrap();
    let result = Exploration::default().run(&packing, ENDLESS, &Budget::default(), &mut |_| {});
    result.is_err_and(|limit| limit.reason() == Some(&Unexplored::Overflow))
}

#[test]
fn whatever_does_not_fit_stops_the_search() {
    let mut machine = corrected_on_central();
    assert!(!overflows(&machine, |traffic| traffic));
    assert!(overflows(&machine, |full| Traffic { down: 1, ..full }));
    let kinds = &[Kind::Request, Kind::Grant, Kind::Release];
    assert!(overflows(&machine, |full| Traffic { kinds, ..full }));
    machine.net.requesters[0].stamp.max = 0;
    assert!(overflows(&machine, |traffic| traffic));

    let quorums = Scheme::All.build(2).unwrap().quorums;
    let mut machine = Machine::new(&quorums, &Options::new(Protocol::Lamport, &quorums)).unwrap();
    assert!(!overflows(&machine, |traffic| traffic));
    machine.largest_clock = 3;
    assert!(overflows(&machine, |traffic| traffic));
}

#[test]
fn a_replay_refuses_what_the_rules_do_not_allow() {
    let quorums: Quorums = "1 \n 2".parse().unwrap();
    let machine = Machine::new(&quorums, &Options::new(Protocol::Basic, &quorums)).unwrap();
    let both = [Event::Request(0), Event::Request(1)];
    assert!(replay(&machine, &both, Property::Exclusion).is_some());
    assert!(replay(&machine, &both, Property::NoDeadlock).is_none());
    assert!(replay(&machine, &both[..1], Property::Exclusion).is_none());
    let twice = [both[0], both[0], both[1]];
    assert!(replay(&machine, &twice, Property::Exclusion).is_none());

    // Process 3 is sent a GRANT and then an INQUIRE.
    let machine = corrected_on_central();
    let mut execution = Replayer::new(&machine);
    execution.step(Event::Request(2)).unwrap();
    execution.step(Event::Request(1)).unwrap();
    for _ in 0..2 {
        let oldest = execution.under_way[0].1;
        execution.step(Event::Receive(oldest)).unwrap();
    }
    let inquire = execution.under_way[1].1;
    assert_eq!(inquire.kind, Kind::Inquire);
    assert_eq!(execution.step(Event::Receive(inquire)), None);
}
