//! Quorum files as people type, save and damage them.

use crate::{SLIDES, analyse, build, random_system};
use itertools::Itertools;
use ringcheck_quorum::{MAX_PROCESSES, Process, Quorums, Scheme, read};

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
        "# a\u{2028}1 2 # b\u{2029}2 3 # c\u{85}3 1",
        "# a\u{b}1 2 # b\u{c}2 3\n3 1",
        "S1 1 2\nS2 2 3\nS3 {3, 1}",
        "1 1 2\n2 2 3\n3 3 1",
        "id,members\n1,\"2,1\"\n2,\"3,2\"\n3,\"1,3\"",
        "Quorums for 3 sites\n-----\n1 2\n2 3\n3 1\nEND",
        "[settings]\nn = 3\ndelay: 20\n[sets]\nS1 = 1 2\nS2 = 2 3\nS3 = 3 1\nlog = out.txt",
        "3 100\n\n1 2\n2 3\n3 1\n\n1 10.0.0.1:80\n2 localhost\n3 dc03 7000",
        "PORT1=7001\nPORT2=7002\nPORT3=7003\nR1=1,2\nR2=2,3\nR3=3,1",
        "```text\n1 2\n2 3\n3 1\n```",
        "3\nS1 = 1 2\nS2 = 2 3\nS3 = 3 1",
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
        ("1 2\n\n0 1", Some(1), "numbered from 0 to 1"),
        ("1: 1 2\n2: 0 1", Some(2), "no process 0"),
        ("1 2\nSets\n2 3\n3 1", Some(2), "before it and after it"),
        (
            "Sets\nR1=1,2\nR2=1,2\nR=3",
            Some(4),
            "may be a mistyped set",
        ),
        ("1\n1\nnone", Some(3), "may be a mistyped set"),
        ("3 20\n\n1 2\n2 x\n3 1", Some(4), "`x` is not"),
        ("3 20\n1 2\n2 3\n3 1", Some(1), "no process 20"),
        ("R_1 = 1 | I_2 = 1", Some(1), "one label says 1"),
        ("#\r\n1 2\r\n2 3\r\n", Some(3), "no process 3"),
        ("1 1 2\n2 1", Some(1), "write `1:`"),
        ("1: 1\n3: 1\n2: 1", Some(2), "label says 3"),
        ("n = 3\n1\n1", Some(1), "may be a mistyped set"),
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

fn from_zero(sets: &[&[Process]]) -> Quorums {
    let line = |(process, set): (usize, &&[Process])| format!("{process}: {set:?}\n");
    sets.iter().enumerate().map(line).join("").parse().unwrap()
}

#[test]
fn the_sets_are_found_among_hosts_settings_and_headings() {
    let grid = from_zero(&[&[0, 1, 2], &[0, 1, 3], &[0, 2, 3], &[1, 2, 3]]);
    assert_eq!((grid.processes(), grid.set(0)), (0..=3, &[0, 1, 2][..]));
    for (text, quorums, lines, skipped) in [
        (include_str!("../files/with-hosts.txt"), &grid, 8..=11, 5),
        (include_str!("../files/with-settings.txt"), &grid, 4..=7, 3),
        (
            include_str!("../files/id-column.txt"),
            &build(Scheme::Grid, 4),
            2..=5,
            1,
        ),
    ] {
        let (found, block) = read(text, None).unwrap();
        assert_eq!(
            (&found, block.lines, block.skipped),
            (quorums, lines, skipped)
        );
    }
}

#[test]
fn sets_from_zero_keep_their_numbers() {
    let plane: Quorums = include_str!("../files/from-zero.txt").parse().unwrap();
    assert_eq!((plane.processes(), plane.set(6)), (0..=6, &[0, 2, 6][..]));
    let analysis = analyse(&[&plane]);
    assert!(analysis.meet_exactly_once);
    assert_eq!(
        analysis.systems[0].cycle.as_ref().unwrap().requesters,
        [0, 1, 2]
    );
    let swapped = analyse(&[&from_zero(&[&[1], &[0]])]);
    assert_eq!(swapped.systems[0].reassignment, Ok(Some(vec![1, 0])));
    let disjoint = swapped.intersection.counterexample().unwrap();
    assert_eq!(disjoint.map(|set| set.process), [0, 1]);
}

#[test]
fn sets_that_leave_their_owner_out_are_told_from_those_that_do_not_meet() {
    let mut quorums: Quorums = include_str!("../files/self-left-out.txt").parse().unwrap();
    assert!(analyse(&[&quorums]).meet_with_self);
    quorums.include_self();
    assert_eq!(quorums, build(Scheme::Plane, 7));
    assert!(!analyse(&[&quorums]).meet_with_self);
    assert!(!analyse(&[&"2\n1\n4\n3".parse().unwrap()]).meet_with_self);
    let mut informing: Quorums = "2 | {}\n1 2 | 1".parse().unwrap();
    informing.include_self();
    assert_eq!("1 2 | 1\n1 2".parse(), Ok(informing));
}

#[test]
fn separate_arbiters_have_to_be_counted() {
    let text = include_str!("../files/separate-arbiters.txt");
    let error = text.parse::<Quorums>().unwrap_err();
    assert!(error.cause.contains("add `--arbiters 7`"), "{error}");
    assert!(
        read(text, Some(6))
            .unwrap_err()
            .cause
            .contains("no arbiter 7")
    );
    let (quorums, _) = read(text, Some(7)).unwrap();
    assert_eq!((quorums.processes(), quorums.arbiters()), (1..=5, 1..=7));
    let analysis = analyse(&[&quorums]);
    assert!(analysis.meet_exactly_once && analysis.systems[0].outsiders.is_empty());
    assert_eq!(analysis.loads, [2, 2, 2, 3, 3, 2, 1]);
    let (fewer, _) = read("S1: 0\nS2: 0 1\nS3: 0 1", Some(2)).unwrap();
    assert_eq!((fewer.processes(), fewer.arbiters()), (1..=3, 0..=1));
    assert_eq!(analyse(&[&fewer]).loads, [3, 2]);
}

#[test]
fn where_two_readings_fit_both_are_named() {
    for (text, a, b) in [
        (
            "Site\tSet\n1 2\n2 3\n3 1",
            "first is {1, 2}",
            "row's number, of which the first is {2}",
        ),
        (
            "3\n0 1\n1 2\n2 0",
            "4 sets on lines 1 to 4",
            "3 sets on lines 2 to 4",
        ),
        ("Ask\n1 2\n2 1\nTell\n1\n2", "lines 2 to 3", "lines 5 to 6"),
        ("0 1\n1 0\n\n0\n1", "lines 1 to 2", "lines 4 to 5"),
    ] {
        let cause = text.parse::<Quorums>().unwrap_err().cause;
        assert!(
            cause.contains("two ways") && cause.contains(a) && cause.contains(b),
            "{cause}"
        );
    }
}

#[test]
fn a_file_of_nothing_but_sets_from_one_is_never_read_otherwise() {
    for (text, sets) in [
        (
            "3\n\n1 2\n2 3\n3 1",
            vec![vec![3], vec![1, 2], vec![2, 3], vec![1, 3]],
        ),
        (
            "1 2\n2 1\n\n1\n2",
            vec![vec![1, 2], vec![1, 2], vec![1], vec![2]],
        ),
        ("1 2\n2 1", vec![vec![1, 2]; 2]),
    ] {
        assert_eq!(text.parse(), Ok(Quorums::new(sets).unwrap()));
    }
}

#[test]
fn a_mistyped_set_is_never_skipped() {
    let mut rng = fastrand::Rng::with_seed(4);
    let typos = [
        "x", "O", "l", "1a", "1.", "?", "-", "12", "1234", "#N/A", "1 two",
    ];
    for _ in 0..20_000 {
        let n = rng.usize(2..=6);
        let (quorums, from) = (random_system(&mut rng, n, n), rng.u32(0..=1));
        let (style, wrong) = (rng.usize(..3), rng.usize(..n));
        let line = |(place, set): (usize, &Vec<Process>)| {
            let mut words = set
                .iter()
                .map(|member| (member - 1 + from).to_string())
                .collect_vec();
            if place == wrong {
                words[rng.usize(..set.len())] = rng.choice(typos).unwrap().into();
            }
            let id = place + from as usize;
            let label = [String::new(), format!("{id}: "), format!("R{id}=")];
            format!("{}{}\n", label[style], words.join(" "))
        };
        let sets = quorums.sets().iter().enumerate().map(line).join("");
        let heads = ["", "Quorums\n", "DELAY=3\n", "0 alpha.example 7001\n\n"];
        let text = rng.choice(heads).unwrap().to_owned() + &sets;
        assert!(text.parse::<Quorums>().is_err(), "{text}");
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
