//! The LRAT checker.

use ringcheck_base::Budget;
use ringcheck_cnf::Cnf;
use ringcheck_proof::lrat::{self, Lrat, LratError, Step};

fn cnf(variables: usize, clauses: &[impl AsRef<[i32]>]) -> Cnf {
    let mut cnf = Cnf::default();
    let _ = cnf.fresh(variables);
    for clause in clauses {
        cnf.add(clause.as_ref().iter().copied());
    }
    cnf
}

/// Checks a proof that two variables cannot avoid all four of their assignments.
fn check(mut proof: &[u8]) -> Result<u64, LratError> {
    let square = cnf(2, &[[1, 2], [1, -2], [-1, 2], [-1, -2]]);
    lrat::check(&square, &mut proof, &Budget::default())
}

const PROOF: &str = "5 1 0 1 2 0\n5 d 1 2 0\n6 0 5 3 4 0\n";

#[test]
fn text_and_binary_are_the_same_proof() {
    let binary = b"a\x0a\x02\0\x02\x04\0d\x02\x04\0a\x0c\0\x0a\x06\x08\0";
    let edited = format!("\u{feff}c a comment\n\n{}", PROOF.trim_end()).replace('\n', "\t\r\n");
    for form in [PROOF.as_bytes(), binary, edited.as_bytes()] {
        assert_eq!(check(form).unwrap(), 2);
        let proof = Lrat::read(&mut &form[..], &Budget::default()).unwrap();
        let mut text = Vec::new();
        proof.write_text(&mut text).unwrap();
        assert_eq!((proof.binary(), &text[..]), (&binary[..], PROOF.as_bytes()));
    }
}

#[test]
fn rat_steps_may_define_new_variables() {
    // The new variable is the negation of variable 1. Clause 7 holds by resolution on it.
    let proof = "5 2000000000 1 0 0\n6 -2000000000 -1 0 0\n7 -2000000000 0 -5 1 2 0\n\
                 8 0 7 5 3 4 0\n";
    assert!(check(proof.as_bytes()).is_ok());
    assert!(check(proof.replace("-5 1 2 0", "0").as_bytes()).is_err());
}

#[test]
fn a_wrong_proof_is_invalid() {
    for (proof, cause) in [
        ("", "ends before"),
        ("5 1 0 1 2 0\n", "ends before"),
        ("5 0 0\n", "no contradiction"),
        ("5 0 1 2 0\n", "hint 1 is not a unit"),
        ("5 1 0 1 0\n6 0 5 3 4 0\n", "no contradiction"),
        ("5 1 0 5 0\n", "no clause 5"),
        ("4 d 2 0\n5 1 0 1 2 0\n", "no clause 2"),
        ("5 1 0 1 2 0\n5 d 5 0\n6 0 5 3 4 0\n", "no clause 5"),
        ("5 1 0 1 2 0\n5 2 0 5 3 0\n", "twice"),
        ("4 1 0 1 2 0\n", "another formula"),
    ] {
        let error = check(proof.as_bytes()).unwrap_err();
        assert!(matches!(error, LratError::Rejected(_)), "{proof}");
        assert!(error.to_string().contains(cause), "{proof}: {error}");
    }
}

#[test]
fn other_formats_are_named() {
    for (proof, cause) in [
        (&b"1 0\n0\n"[..], "looks like DRAT"),
        (b"-1 0\n0\n", "looks like DRAT"),
        (b"d 1 2 0\n", "looks like DRAT"),
        (b"a\x02\0a\0", "looks like DRAT"),
        (b"\x1f\x8b\x08\0", "compressed"),
        (
            b"5 1 0 1 2",
            "line 1 of the proof is not LRAT: it is cut short",
        ),
        (b"a\x0a\x02\0\x02\x04", "cut short"),
        (b"5 1 0 1 2 0 6\n", "goes on"),
        (b"5 -2147483648 0 0\n", "too large"),
        (b"5 1 0 -9223372036854775808 0\n", "too large"),
        (
            b"a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\0\0",
            "too large",
        ),
    ] {
        let error = check(proof).unwrap_err();
        assert!(matches!(error, LratError::Format(_)), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

/// Random steps are offered, and those that the checker takes are kept.
#[test]
fn no_proof_refutes_a_satisfiable_formula() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut refuted = 0;
    for _ in 0..300 {
        let literal = |random: &mut fastrand::Rng, most| {
            random.i32(1..=most) * if random.bool() { 1 } else { -1 }
        };
        let clauses: Vec<[i32; 2]> = (0..7)
            .map(|_| [0; 2].map(|_| literal(&mut random, 3)))
            .collect();
        let holds = |bits: i32, l: i32| (bits >> (l.abs() - 1) & 1 == 1) == (l > 0);
        let satisfiable =
            (0..8).any(|bits| clauses.iter().all(|c| c.iter().any(|&l| holds(bits, l))));
        let (formula, mut proof) = (cnf(3, &clauses), Lrat::default());
        for _ in 0..400 {
            let last = 7 + proof.lemmas() as i32;
            let mut longer = proof.clone();
            let hint = |random: &mut fastrand::Rng| match random.u8(..5) {
                0 => -random.i64(1..=last.into()),
                _ => random.i64(1..=last.into()),
            };
            longer.push(&Step {
                adds: Some(i64::from(last) + 1),
                literals: (0..random.u8(..3))
                    .map(|_| literal(&mut random, 4))
                    .collect(),
                hints: (0..random.u8(..4)).map(|_| hint(&mut random)).collect(),
            });
            match lrat::check(&formula, &mut longer.binary(), &Budget::default()) {
                Ok(_) => {
                    assert!(!satisfiable, "{clauses:?}");
                    refuted += 1;
                    break;
                }
                Err(error) if error.to_string().contains("ends before") => proof = longer,
                Err(_) => {}
            }
        }
    }
    assert!(refuted > 5, "{refuted}");
}
