//! What can be told of a formula without a solver. `ringcheck-synth` tests what satisfies it.

use ringcheck_base::{Budget, Fairness, Limit, Local, Process};
use ringcheck_cnf::{BadLoop, Encoding, Formula, FormulaError, Problem, Setting, Size};

fn problem(n: usize, k: usize, states: usize, fairness: Fairness) -> Problem {
    let setting = Setting {
        n,
        k,
        fairness,
        stutter: fairness == Fairness::Weak,
    };
    setting.with_states(states)
}

fn formula(problem: Problem, encoding: Encoding) -> Result<Formula, FormulaError> {
    Formula::new(problem, encoding, &Budget::default())
}

/// Stored proofs name clauses by number. If this fails, the change needs a new encoding version.
#[test]
fn the_formulas_of_version_1_never_change() {
    let mut text = Vec::new();
    for fairness in [Fairness::Weak, Fairness::Unfair] {
        for (n, k, states) in [(2, 1, 3), (4, 2, 5), (6, 2, 2)] {
            for encoding in [Encoding::Loops, Encoding::Ranks, Encoding::Periodic(2)] {
                let formula = formula(problem(n, k, states, fairness), encoding).unwrap();
                formula.cnf().write_dimacs(&mut text).unwrap();
            }
        }
    }
    let mix = |hash: u64, &byte: &u8| hash.wrapping_mul(257).wrapping_add(byte.into());
    assert_eq!(text.iter().fold(0, mix), 13_584_975_914_742_778_592);
}

#[test]
fn the_size_is_known_in_advance() {
    for (n, states) in [(2, 1), (2, 5), (3, 3), (4, 3), (6, 2), (9, 2), (40, 1)] {
        let periods = (2..=n).filter(|period| n % period == 0 && *period < 7);
        let encodings = periods.map(Encoding::Periodic);
        for encoding in encodings.chain([Encoding::Loops, Encoding::Ranks]) {
            for k in [1, 2, n / 2, n] {
                let problem = problem(n, k, states, Fairness::Weak);
                let size = Size::of(problem, encoding).unwrap();
                let formula = formula(problem, encoding).unwrap();
                assert!(formula.cnf().count() as u64 <= size.clauses);
                assert!(formula.cnf().variables() as u64 <= size.variables);
            }
        }
    }
}

#[test]
fn what_is_unsound_or_too_large_is_refused() {
    let weak = |n, k, states| problem(n, k, states, Fairness::Weak);
    for (problem, encoding, cause) in [
        (
            problem(6, 2, 2, Fairness::Strong),
            Encoding::Loops,
            "strongly fair",
        ),
        (weak(5, 2, 2), Encoding::Periodic(1), "at least 2"),
        (weak(5, 2, 2), Encoding::Periodic(2), "divides n = 5"),
        (weak(5, 0, 2), Encoding::Loops, "k must be"),
        (weak(5, 2, 0), Encoding::Loops, "between 1 and 64"),
        (
            weak(usize::MAX, 2, 1),
            Encoding::Ranks,
            "at most 64 processes",
        ),
        (weak(31, 15, 2), Encoding::Ranks, "500 million"),
        (weak(6, 2, 64), Encoding::Periodic(2), "500 million"),
    ] {
        let error = formula(problem, encoding).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let refused = Formula::new(
        weak(6, 2, 8),
        Encoding::Periodic(2),
        &Budget::new(9999, None),
    );
    assert!(matches!(
        refused,
        Err(FormulaError::Limit(Limit::Memory { .. }))
    ));
}

#[test]
fn only_a_permitted_loop_is_blocked() {
    let block = |fairness, turns: &[(usize, u16)], starved: Option<usize>| {
        let bad = BadLoop {
            start: [0, 1, 0].map(Local).into(),
            turns: turns.iter().map(|&(p, s)| (Process(p), Local(s))).collect(),
            starved: starved.map(Process),
        };
        let mut formula = formula(problem(3, 1, 2, fairness), Encoding::Loops).unwrap();
        formula.block(&bad).map(<[_]>::len)
    };
    let flips = [(0, 1), (0, 0)];
    assert_eq!(block(Fairness::Unfair, &flips, None), Ok(3));
    assert_eq!(
        block(Fairness::Weak, &[(0, 0), (1, 1), (2, 0)], None),
        Ok(4)
    );
    for (result, cause) in [
        (block(Fairness::Weak, &flips, None), "does not permit"),
        (block(Fairness::Unfair, &[], None), "does not permit"),
        (block(Fairness::Unfair, &[(0, 1)], None), "does not end"),
        (block(Fairness::Unfair, &[(3, 0)], None), "does not fit"),
        (
            block(Fairness::Unfair, &[(0, 2), (0, 0)], None),
            "does not fit",
        ),
        (block(Fairness::Unfair, &flips, Some(3)), "does not fit"),
    ] {
        assert!(result.unwrap_err().contains(cause));
    }
}
