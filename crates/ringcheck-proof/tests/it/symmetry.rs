//! The symmetry certificate.

use ringcheck_base::Budget;
use ringcheck_proof::{Certificate, Schedule, Symmetry};

fn check(n: usize, k: usize, period: usize, schedule: &[&[usize]]) -> Result<String, String> {
    let schedule = Schedule::Listed(schedule.iter().map(|turn| turn.to_vec()).collect());
    let symmetry = Symmetry {
        n,
        k,
        period,
        schedule,
    };
    let result = symmetry.check(&Budget::default());
    result.map(|p| p.to_string()).map_err(|r| r.to_string())
}

#[test]
fn classes_may_take_their_turns_in_any_order() {
    let proved = check(9, 2, 3, &[&[7, 1, 4], &[0, 3, 6], &[2, 5, 8]]).unwrap();
    assert!(proved.contains("9 processes stabilizes to exactly 2"));
}

#[test]
fn every_gap_in_the_argument_is_caught() {
    for (result, cause) in [
        (check(4, 2, 2, &[&[0, 2], &[1, 3]]), "2 divides k"),
        (check(2, 1, 2, &[&[0], &[1]]), "1 divides k"),
        (check(5, 1, 2, &[&[0, 2, 4], &[1, 3]]), "does not divide"),
        (check(5, 2, 1, &[&[0, 1, 2, 3, 4]]), "does not see"),
        (check(2, 1, 1, &[&[0, 1]]), "does not see"),
        (check(6, 2, 0, &[]), "does not divide"),
        (check(0, 2, 2, &[]), "at least 2"),
        (check(6, 2, 2, &[&[0, 2, 4]]), "it lists 3"),
        (check(6, 2, 2, &[&[0, 2, 4], &[0, 2, 4]]), "twice"),
        (check(6, 2, 2, &[&[0, 2, 4], &[1, 3, 6]]), "no process 6"),
        (check(6, 2, 2, &[&[0, 2], &[4], &[1, 3, 5]]), "after turn 0"),
        (check(1 << 60, 2, 2, &[&[0]]), "it lists 1"),
    ] {
        let reason = result.unwrap_err();
        assert!(reason.contains(cause), "{reason}");
    }
}

#[test]
fn classes_are_written_as_a_list_of_turns() {
    let (n, period) = (60_000, 2);
    let symmetry = Symmetry {
        n,
        k: 2,
        period,
        schedule: Schedule::Classes { n, period },
    };
    let text = Certificate::Symmetry(symmetry).to_string();
    assert!(text.contains("\"schedule\": [\n  [0,2,4,") && text.ends_with(",59999]\n ]\n}\n"));
    let read = Certificate::parse(&text).unwrap();
    read.check(&Budget::default()).unwrap();
    assert_eq!(read.to_string(), text);
}
