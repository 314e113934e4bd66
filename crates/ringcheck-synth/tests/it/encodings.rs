//! Every formula accepts the tables that are known to work, so a refutation means something.

use crate::{Oracle, certify, no_stutter, unfair, weak};
use ringcheck_base::{Budget, Fairness, Local, Process};
use ringcheck_cnf::{BadLoop, Encoding, Formula, Numbering, RuleTable, Setting};
use ringcheck_synth::refute_periodic;

/// Rows of left, own, right and next.
fn table(states: usize, rows: &str) -> RuleTable {
    let row = |row: &str| [0, 1, 2, 3].map(|at| Local((row.as_bytes()[at] - b'0').into()));
    let rows: Vec<_> = rows.split_whitespace().map(row).collect();
    RuleTable::from_rows(states, &rows).unwrap()
}

fn known() -> Vec<(Setting, RuleTable)> {
    let four = "0001 0011 0102 0120 0212 0221 1001 1110 1120 1210 2010 2021 2110 2220";
    vec![
        (weak(2, 2), table(1, "0000")),
        // Kakugawa and Yamashita's ring of three.
        (weak(3, 2), table(2, "0001 0101 0110 1001 1010 1110")),
        (weak(4, 2), table(3, four)),
        (weak(4, 2), table(3, four).widened(4)),
        (
            weak(5, 2),
            table(
                3,
                "0001 0110 0122 0201 1002 1012 1020 1110 1120 1221 2110 2120 2201 2211 2220",
            ),
        ),
        (
            no_stutter(4, 2),
            table(
                4,
                "0001 0011 0132 0201 0210 0310 0320 0330 1001 1013 1023 1112 1120 1200 1210 \
                 1223 1231 1302 2031 2113 2201 2210 2223 2301 2310 2320 2331 3001 3013 3023 \
                 3032 3112 3122 3132 3201 3211 3221 3312 3321 3330",
            ),
        ),
        (unfair(3, 2), table(2, "0001 0011 0110 1001 1100 1110")),
        (
            unfair(5, 1),
            table(3, "0001 0201 1002 1012 1112 2002 2110 2120 2201 2211 2220"),
        ),
    ]
}

#[test]
fn each_known_table_satisfies_each_formula() {
    for (setting, table) in known() {
        certify(setting, &table).unwrap();
        let oracle = |encoding| Oracle::new(setting, table.states(), encoding);
        assert!(
            oracle(Encoding::Loops).accepts_a_variant(&table),
            "{setting}"
        );
        assert!(
            oracle(Encoding::Ranks).accepts_a_variant(&table),
            "{setting}"
        );
        for period in (2..=setting.n.min(4)).filter(|period| setting.n % period == 0) {
            assert!(
                oracle(Encoding::Periodic(period)).accepts(&table),
                "{setting}"
            );
        }
    }
}

/// A relaxation that assumed the theorem, or anything false, would refute these too.
#[test]
fn the_periodic_formula_is_satisfiable_where_a_period_can_be_legitimate() {
    let refuted = |setting: Setting, period| {
        let refutation = refute_periodic(setting.with_states(3), period, &Budget::default());
        refutation.unwrap().is_some()
    };
    assert!(!refuted(weak(4, 2), 2));
    assert!(!refuted(weak(6, 3), 2));
    assert!(!refuted(weak(6, 2), 3));
    assert!(refuted(weak(6, 2), 2));
    assert!(refuted(weak(6, 3), 3));
}

/// The loops are the table's own, so their clauses hold only by way of L or of a privilege.
#[test]
fn no_loop_blocks_a_working_table() {
    let mut random = fastrand::Rng::with_seed(4);
    for (setting, table) in known() {
        let problem = setting.with_states(table.states());
        let mut formula = Formula::new(problem, Encoding::Loops, &Budget::default()).unwrap();
        let (n, numbering) = (
            setting.n,
            Numbering::new(setting.n, table.states()).unwrap(),
        );
        let mut blocked = 0;
        for variant in crate::variants(&table) {
            if !Oracle::new(setting, table.states(), Encoding::Loops).accepts(&variant) {
                continue;
            }
            for _ in 0..50 {
                let mut path = vec![random.usize(..numbering.size())];
                let mut turns = Vec::new();
                // Some walks leave a process out, and those must be refused or harmless.
                let processes = n - usize::from(random.bool());
                for _ in 0..100 {
                    let (here, process) = (path[turns.len()], Process(random.usize(..processes)));
                    let state = variant.entry(numbering.view(here, process));
                    let state = state.unwrap_or(numbering.state(here, process));
                    path.push(numbering.with(here, process, state));
                    turns.push((process, state));
                    let here = path[turns.len()];
                    for first in (0..turns.len())
                        .filter(|&first| path[first] == here)
                        .take(3)
                    {
                        let bad = BadLoop {
                            start: Process::all(n).map(|p| numbering.state(here, p)).collect(),
                            turns: turns[first..].to_vec(),
                            starved: random.bool().then(|| Process(random.usize(..n))),
                        };
                        blocked += usize::from(formula.block(&bad).is_ok());
                    }
                }
            }
            assert!(Oracle::of(formula).accepts(&variant), "{setting}");
            break;
        }
        assert!(blocked > 0, "{setting}");
    }
}

#[test]
fn a_table_for_one_daemon_is_not_accepted_for_another() {
    for (setting, table) in known().into_iter().skip(1).take(2) {
        assert_eq!(setting.fairness, Fairness::Weak);
        for other in [
            unfair(setting.n, 2),
            no_stutter(setting.n, 2),
            weak(setting.n, 1),
        ] {
            assert!(certify(other, &table).is_err());
            assert!(!Oracle::new(other, table.states(), Encoding::Ranks).accepts_a_variant(&table));
        }
    }
}
