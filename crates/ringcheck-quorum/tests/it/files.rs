//! Quorum files as people type, save and damage them.

use crate::{SLIDES, analyse, build};
use ringcheck_quorum::{MAX_PROCESSES, Quorums, Scheme};

#[test]
fn every_way_to_type_a_file_reads_the_same() {
    let expected = Quorums::new(vec![vec![1, 2], vec![2, 3], vec![1, 3]]).unwrap();
    for text in [
        "1 2\n2 3\n3 1\n",
        "1,2\n2,3\n3,1",
        "1: 1 2\n2: 2 3\n3: 3 1\n",
        "R_1 = {1, 2}\nR_2 = {2, 3}\nR_3 = {3, 1}\n",
        "\u{feff}# café: R = {}\r\n\r\n1\t2 # first\r\n 2 3 \r\n\r\n3\u{a0}1\r\n",
        "\"1\",\"2\"\n\"2,3\"\n\"3:\",3,1",
        "1 2\r2 3\r3 1\r",
        "S1={1,2},\nR_{2} = [2, 3];\nR[3]: (3 1)",
        "1;2;\n,,\n2,3,,\n3 1 | 1 3\n",
    ] {
        assert_eq!(text.parse(), Ok(expected.clone()), "{text:?}");
    }
}

#[test]
fn what_is_written_reads_back() {
    let informing: Quorums = "1 2 | 1\nR_2 = {1, 2} | I_2 = {}\n1 3".parse().unwrap();
    assert_eq!([1, 2, 3].map(|i| informing.inform(i).len()), [1, 0, 2]);
    for quorums in [informing, build(Scheme::Grid, 11)] {
        assert_eq!(quorums.to_string().parse(), Ok(quorums));
    }
}

#[test]
fn a_wrong_file_gets_its_line_and_the_cause() {
    for (text, line, cause) in [
        ("# nothing\n", None, "no set"),
        ("1 2\n\n0 1", Some(3), "numbered from 1"),
        ("#\r\n1 2\r\n2 3\r\n", Some(3), "no process 3"),
        ("1 1 2\n2 1 2", Some(1), "write `1:`"),
        ("1: 1\n3: 1\n2: 1", Some(2), "label says 3"),
        ("n = 2\n1\n1", Some(1), "`n` is no label"),
        ("1\nR_2 = {}", Some(2), "empty"),
        ("{1, 2\n1", Some(1), "must end with `}`"),
        ("1 2 / 2 1", Some(1), "one set"),
        ("1..3", Some(1), "one by one"),
        ("1 -1", Some(1), "`-1` is not"),
        ("1 99999999999", Some(1), "too large"),
        ("1 // mine", Some(1), "starts with `#`"),
        ("1,2\n2,#N/A,1", Some(2), "#N"),
        ("#REF!,1\n1", Some(1), "`#REF!`"),
        ("1 | 2\n1", Some(1), "informed but not asked"),
        ("1 \x1b[2J", Some(1), "`\\u{1b}[2J`"),
        (&"1\n".repeat(MAX_PROCESSES + 1), None, "limit"),
    ] {
        let error = text.parse::<Quorums>().unwrap_err();
        assert_eq!(error.line, line, "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn damaged_files_are_read_or_refused() {
    let mut rng = fastrand::Rng::with_seed(2);
    let debris: Vec<char> = "0123456789 \t\r\n,;:=|{}[]()#_R-é\0\u{feff}"
        .chars()
        .collect();
    let samples = [SLIDES, "R_1 = {1, 2} | {1}\n2: 1,2 | 2 # é\n"];
    let mut read = 0;
    for round in 0..20_000 {
        let mut text: Vec<char> = samples[round % 2].chars().collect();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..4));
            let new = *rng.choice(&debris).unwrap();
            text.splice(start..end, vec![new; [0, 1, 1, 25][rng.usize(..4)]]);
        }
        let text = String::from_iter(text);
        match text.parse::<Quorums>() {
            Ok(quorums) => {
                read += 1;
                assert_eq!(analyse(&[&quorums]).sizes.count, quorums.n());
                assert_eq!(quorums.to_string().parse(), Ok(quorums));
            }
            Err(error) => {
                let lines = text.split(['\r', '\n']).count();
                assert!(error.line.is_none_or(|line| line <= lines), "{text:?}");
                assert!(!error.cause.contains(char::is_control), "{text:?}");
            }
        }
    }
    assert!((1000..19_000).contains(&read), "{read}");
}
