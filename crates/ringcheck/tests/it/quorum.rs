//! `ringcheck quorum`.

use crate::support::{Scratch, ringcheck};
use serde_json::json;

#[test]
fn build_prints_a_file_that_check_reads() {
    let built = ringcheck("quorum build --scheme plane --n 13").exits(0);
    let scratch = Scratch::new().with("plane", built.says("R_1 = {1, 2, 4, 10}").stdout);
    scratch
        .run("quorum check plane")
        .exits(0)
        .says("intersection pass every two sets share exactly one process")
        .says("messages for each entry: 12")
        .says("can deadlock, with requesters 1, 2 and 3");
    let json = ringcheck("quorum build --scheme plane --n 3 --json").json();
    assert_eq!(json["quorums"], json!([[1, 2], [2, 3], [1, 3]]));
}

#[test]
fn build_says_what_it_cannot_serve_or_prove() {
    ringcheck("quorum build --scheme plane --n 10").refuses("n = 7 or n = 13");
    ringcheck("quorum build --scheme grid --n 1000000000").refuses("1 to 100000");
    ringcheck("quorum build --scheme cyclic --n 200").says("not proved smallest");
    ringcheck("quorum build --scheme cyclic --n 20").says("a smallest difference cover");
    ringcheck("quorum build --scheme triangle-1 --n 5").says("also asks process 3");
}

#[test]
fn check_names_a_disjoint_pair_and_a_reassignment() {
    let scratch = Scratch::new().with("sets", "2 3\n1\n1 2\n");
    scratch
        .run("quorum check sets")
        .exits(1)
        .says("R_1 = {2, 3} and R_2 = {1} do not meet")
        .says("1 takes R_2, 2 takes R_3, 3 takes R_1")
        .says("cannot deadlock");
    let json = scratch.run("quorum check sets --json").exits(1).json();
    assert_eq!(json["verdict"], "fail");
    assert_eq!(
        json["properties"]["intersection"]["disjoint"],
        json!([1, 2])
    );
    assert_eq!(json["systems"][0]["reassignment"], json!([2, 3, 1]));
}

#[test]
fn check_takes_both_triangles_together() {
    let run = ringcheck("quorum check --scheme triangle-1,triangle-2 --n 10 --json");
    assert_eq!(run.exits(0).json()["loads"], json!(vec![8; 10]));
}

#[test]
fn verify_tells_a_deadlock_as_messages() {
    let command = "quorum verify --scheme plane --n 3 --protocol basic";
    ringcheck(command)
        .exits(1)
        .says("a shortest counterexample, in 6 steps")
        .says("3 -> 1 REQUEST")
        .says("3 waits for 1, which holds the grant of arbiter 1");
    let json = ringcheck(&format!("{command} --json")).exits(1).json();
    assert_eq!(json["states"], 271);
    assert_eq!(json["properties"]["exclusion"]["verdict"], "pass");
    let trace = &json["properties"]["no-deadlock"]["trace"];
    assert_eq!(trace["steps"].as_array().unwrap().len(), 6);
    assert_eq!(trace["steps"][0]["action"], "request");
    assert_eq!(trace["steps"][5]["message"]["kind"], "REQUEST");
    assert_eq!(
        trace["waits"][2],
        json!({"process": 3, "for": 1, "arbiter": 1})
    );
}

#[test]
fn verify_follows_its_flags() {
    let all = "quorum verify --scheme all --n 3 --protocol maekawa";
    ringcheck(all).exits(0);
    ringcheck(&format!("{all} --priority id")).exits(1);
    ringcheck(&format!("{all} --priority id --requesters 1,3")).exits(0);
    let lamport = ringcheck("quorum verify --n 2 --protocol lamport").exits(0);
    assert!(!lamport.stdout.contains("Note"), "{}", lamport.stdout);
    ringcheck("quorum verify --n 9000 --protocol lamport")
        .exits(3)
        .says("a state does not fit");
    ringcheck("quorum verify --n 100001 --protocol lamport").refuses("--n is from 1 to 100000");
    ringcheck("quorum verify --n 2 --protocol lamport --channels unordered")
        .exits(1)
        .says("Processes 1 and 2 are both inside");
    ringcheck("quorum verify --scheme grid --n 4 --protocol maekawa-corrected --memory 1MiB")
        .exits(3)
        .says("exclusion unknown")
        .says("steps of the start");
}

#[test]
fn only_sanders_uses_the_inform_sets() {
    let scratch = Scratch::new().with("sets", "1 2 | 1\n2 | 2\n");
    scratch
        .run("quorum verify sets --protocol sanders")
        .exits(1);
    let basic = scratch.run("quorum verify sets --protocol basic");
    basic.exits(0).says("does not use the inform sets");
}

#[test]
fn reports_keep_a_files_numbers_and_say_which_lines_they_took() {
    let scratch = Scratch::new().with("sets", "DELAY=3\nR0=0,1\nR1=1,2\nR2=2,0\n");
    scratch
        .run("quorum check sets")
        .exits(0)
        .says("The sets are lines 2 to 4")
        .says("with requesters 0, 2 and 1");
    let json = scratch.run("quorum check sets --json").json();
    assert_eq!(
        (&json["first_process"], &json["systems"][0]["lines"]),
        (&json!(0), &json!([2, 4]))
    );
    let verify = |rest| scratch.run(&format!("quorum verify sets --protocol basic {rest}"));
    verify("")
        .exits(1)
        .says("lines 2 to 4")
        .says("0 waits for 1");
    verify("--requesters 0,2").exits(0);
    verify("--requesters 1..3").refuses("from 0 to 2");
    scratch
        .run("quorum check sets --scheme all --n 3")
        .refuses("one is numbered from 0");
}

#[test]
fn a_set_that_lacks_its_owner_or_names_servers_gets_its_flag() {
    let scratch = Scratch::new()
        .with("selfless", "2\n3\n1\n")
        .with("servers", "1 2 3\n2 3\n");
    for command in ["quorum check", "quorum verify --protocol ordered"] {
        let run = |rest| scratch.run(&format!("{command} {rest}"));
        run("selfless")
            .exits(1)
            .says("would meet if each process were in its own; --include-self");
        run("selfless --include-self")
            .exits(0)
            .says("added to its own set");
        run("servers").refuses("add `--arbiters 3`");
        run("servers --arbiters 3").exits(0).says("A1 to A3");
        run("servers --arbiters 3 --include-self").refuses("neither");
    }
    scratch
        .run("quorum verify servers --arbiters 3 --protocol basic")
        .exits(1)
        .says("2 -> A2 REQUEST");
}

#[test]
fn sanders_deadlocks_where_sanders_full_does_not() {
    let scratch = Scratch::new().with("sets", "1 2 | 1\n1 2 | 2\n");
    let run = |rest| scratch.run(&format!("quorum verify sets --protocol {rest}"));
    run("sanders --html page")
        .exits(1)
        .says("sanders-full has them");
    let page = scratch.read("page");
    assert!(page.contains("I_2 = {2}"));
    assert_eq!(page.matches("class=\"uninformed\"").count(), 4);
    run("sanders-full").exits(0);
}

#[test]
fn sets_past_the_memory_limit_are_not_built() {
    let run = ringcheck("quorum check --scheme grid --n 100000 --memory 64MiB").exits(3);
    assert!(run.stderr.contains("needs at least 24"), "{}", run.stderr);
}

#[test]
fn the_chart_is_a_file_of_its_own_and_a_download() {
    let scratch = Scratch::new();
    let run = |rest| {
        scratch.run(&format!(
            "quorum verify --scheme plane --n 3 --protocol {rest}"
        ))
    };
    run("basic --svg chart --html page").exits(1);
    let chart = scratch.read("chart");
    assert!(chart.starts_with("<svg xmlns=") && !chart.contains("var("));
    assert_eq!(chart.matches("class=\"flight wait\"").count(), 3);
    assert!(chart.contains("3 waits for 1 at arbiter 1"));
    assert!(
        scratch
            .read("page")
            .contains("download=\"basic-no-deadlock.svg\"")
    );
    let passed = run("ordered --svg chart").exits(0);
    assert!(passed.stderr.contains("no counterexample to draw"));
}

#[test]
fn wrong_input_is_refused_with_its_cause() {
    let scratch = Scratch::new()
        .with("good", "1\n1\n")
        .with("bad", "1\n\n1 x\n");
    for (arguments, cause) in [
        ("check bad", "bad: line 3: `x`"),
        ("check", "give a FILE"),
        ("check grid", "--scheme grid"),
        ("check good --n 3", "good has 2 sets"),
        ("check good --html good", "it is an input"),
        ("verify --n 3 --protocol basic", "give a FILE"),
        ("verify good good --protocol basic", "one file"),
        (
            "verify good --protocol basic --requesters 0..1",
            "from 1 to 2",
        ),
    ] {
        scratch.run(&format!("quorum {arguments}")).refuses(cause);
    }
    assert_eq!(scratch.read("good"), "1\n1\n");
}

#[test]
fn pages_draw_the_sets_and_the_messages() {
    let scratch = Scratch::new().with("a&b", "1 2\n2 3\n3 1\n");
    let count = |part: &str| scratch.read("page").matches(part).count();
    scratch
        .run("quorum verify a&b --protocol basic --html page")
        .exits(1);
    assert_eq!(count("class=\"flight REQUEST\""), 3);
    assert_eq!((count("a&b"), count("The sets of a&amp;b")), (0, 1));
    scratch
        .run("quorum build --scheme grid --n 7 --html page")
        .exits(0);
    assert_eq!(count("<figure"), 7);
    let mixed = "quorum check --scheme central,plane --n 7 --html page";
    scratch.run(mixed).exits(1);
    assert_eq!(count("<figure class=\"marked\""), 2);
}
