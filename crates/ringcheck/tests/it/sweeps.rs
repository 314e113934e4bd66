//! `verify` over consts, daemons and fairnesses, and its tables.

use crate::support::{Scratch, ringcheck};
use serde_json::{Value, json};

const UNISON: &str = include_str!("../../../../examples/asynchronous-unison.ring");

fn timeless(mut lines: Vec<Value>) -> Vec<Value> {
    for line in &mut lines {
        line.as_object_mut().unwrap().shift_remove("seconds");
    }
    lines
}

fn combination(line: &Value) -> String {
    let fields = [&line["daemon"], &line["fairness"], &line["verdict"]];
    let [daemon, fairness, verdict] = fields.map(|it| it.as_str().unwrap());
    let (n, k) = (&line["n"], &line["consts"]["K"]);
    format!("{n} {daemon} {fairness} {k} {verdict}")
}

#[test]
fn every_combination_is_a_line_and_equals_the_case_alone() {
    let lines = ringcheck(
        "verify dijkstra-k-state --n 4 --daemon distributed,central,central --fairness weak \
         --set K=1,n-1..n --steps --moves --rounds --json",
    );
    let lines = timeless(lines.exits(1).json_lines());
    assert_eq!(
        lines.iter().map(combination).collect::<Vec<_>>(),
        [
            "4 distributed weak 1 skipped",
            "4 distributed weak 3 fail",
            "4 distributed weak 4 pass",
            "4 central weak 1 skipped",
            "4 central weak 3 pass",
            "4 central weak 4 pass",
        ]
    );
    let alone = ringcheck(
        "verify dijkstra-k-state --n 4 --daemon distributed --fairness weak --set K=4 \
         --steps --moves --rounds --json",
    );
    assert_eq!(timeless(alone.json_lines()), lines[2..3]);
    assert_eq!(lines[2]["worst_case_moves"], 17);
}

#[test]
fn the_least_tail_of_the_asynchronous_unison_is_two_less_than_the_ring() {
    let here = Scratch::new().with("u.ring", UNISON);
    let run = here.run("verify u.ring --n 4..6 --set K=n+1 --set A=0..n-2 --json");
    let lines = run.exits(1).json_lines();
    assert_eq!(lines.len(), 3 + 4 + 5);
    for line in lines {
        let least = line["consts"]["A"] == line["n"].as_i64().unwrap() - 2;
        assert_eq!(line["verdict"], if least { "pass" } else { "fail" });
    }
}

#[test]
fn the_results_do_not_depend_on_the_threads() {
    let lines = |threads| {
        let run = ringcheck(&format!(
            "verify dijkstra-k-state --n 3..5 --set K=1..n --daemon central,distributed,synchronous \
             --fairness unfair,strong --steps --json --threads {threads}"
        ));
        timeless(run.exits(1).json_lines())
    };
    assert_eq!(lines(1).len(), 72);
    assert_eq!(lines(1), lines(5));
}

#[test]
fn a_case_that_does_not_fit_beside_others_is_run_alone() {
    // Two sets of 2^27 bits are more than its share. Most configurations are deadlocks.
    let model = "model m const K = 2 var x: 0..K-1 rule R: false -> skip legitimate false";
    let lines = |threads| {
        let run = Scratch::new().with("m.ring", model).run(&format!(
            "verify m.ring --n 9 --set K=2,3,8 --fairness unfair,weak --engine explicit --json \
             --memory 300MiB --threads {threads}"
        ));
        timeless(run.exits(1).json_lines())
    };
    let beside = lines(2);
    assert_eq!(beside[2]["properties"]["no-livelock"]["verdict"], "pass");
    assert_eq!(beside, lines(1));
}

#[test]
fn an_error_ends_a_sweep_after_the_rows_before_it() {
    let model = "model m const K = 1 var x: 0..1 rule R: x == 0 -> x := 1 / (K - 3) * 0 + 1 \
                 silent legitimate all(x == 1)";
    let run = Scratch::new()
        .with("m.ring", model)
        .run("verify m.ring --n 3 --set K=1..9 --json --threads 4");
    assert_eq!(run.refuses("divides by zero").json_lines().len(), 2);
}

#[test]
fn cases_that_do_not_run_say_which_they_are() {
    // So many rules do not fit, and the backstop ends the sweep.
    let model = "model m const K = 2 var x: 0..2 privileges 1
                 rule A for c in 1..K: x == left.x -> x := (x + c) % 3";
    let here = Scratch::new().with("m.ring", model);
    let sweep = "verify m.ring --n 3 --set K=2,65536 --daemon central,distributed --memory 16MiB";
    if cfg!(target_os = "linux") {
        let lines = here.run(&format!("{sweep} --json")).exits(1).json_lines();
        assert_eq!(combination(&lines[2]), "3 distributed unfair 2 unknown");
        here.run(sweep)
            .says("3 distributed 65536 unknown: not reached")
            .says("n = 3, daemon = distributed, K = 65536: Undecided");
    }
    ringcheck("verify dijkstra-k-state --n 3,4 --set K=4..n")
        .exits(0)
        .says("n = 3: Skipped, as a const's set is empty.");
    let impossible = "model m var x: 0..1 assume distinct(x) silent legitimate true";
    let here = Scratch::new().with("m.ring", impossible);
    here.run("verify m.ring --n 3..4")
        .refuses("no configuration of 3 processes");
}

#[test]
fn a_wrong_sweep_is_refused_at_once() {
    for (arguments, message) in [
        ("verify --n 3..5 --set K=2..4000", "at most 10000 cases"),
        ("verify --n 3 --set K=0..9223372036854775807", "10000 cases"),
        ("verify --n 3 --set K=5..n", "this set is empty"),
        ("verify --n 3 --set K=0..1", "requires K >= 2"),
        ("verify --n 3 --set K=2,3 --set K=4", "set twice"),
        ("verify --n 3.. --set K=n", "in an open range"),
        ("verify --n 3 --daemon central,fast", "'fast'"),
        ("verify --n 3 --format csv --json", "cannot be used with"),
        (
            "verify --n 3,4 --set K=2,3 --certificate {n}",
            "{n} and {K}",
        ),
        ("simulate --n 3 --set K=2..n", "only `verify` takes a set"),
        ("export --n 3 --to smv --set K={2,4}", "one value, not 2"),
        ("synthesize --repair --n 3,4 --set K=n", "for all the sizes"),
    ] {
        let run = ringcheck(&format!("{arguments} dijkstra-k-state")).refuses(message);
        assert_eq!(run.stdout, "", "{arguments}");
    }
}

#[test]
fn other_commands_take_one_value_in_n() {
    ringcheck("simulate dijkstra-k-state --n 4 --set K=2*n-1").says("K = 7");
    let export = |value| {
        let arguments = format!("export dijkstra-k-state --n 4 --to smv --set K={value}");
        ringcheck(&arguments).exits(0).stdout
    };
    assert_eq!(export("n+1"), export("5"));
}

#[test]
fn braces_that_a_shell_has_expanded_are_one_set() {
    let run = ringcheck("verify --set K=3 K=n+2 dijkstra-k-state --n 3 --json");
    let lines = run.exits(0).json_lines();
    let consts: Vec<_> = lines.iter().map(|line| &line["consts"]).collect();
    assert_eq!(consts, [&json!({"K": 3}), &json!({"K": 5})]);
}

#[test]
fn each_combination_has_a_certificate_and_a_section() {
    let here = Scratch::new();
    here.run(
        "verify dijkstra-k-state --n 4 --set K=3,4 --daemon central,distributed \
         --certificate {daemon}-{K}.json --html r.html",
    )
    .exits(1)
    .says("fail: 1 case (one case alone, as in --n 4 --daemon distributed --set K=3, shows why)");
    assert_eq!(here.files().len(), 5);
    here.run("check-proof distributed-3.json")
        .exits(0)
        .says("no-livelock");
    let page = here.read("r.html");
    for anchor in ["n4_central_3", "n4_distributed_3", "n4_distributed_4"] {
        assert_eq!(page.matches(&format!("id=\"{anchor}\"")).count(), 1);
        assert_eq!(page.matches(&format!("href=\"#{anchor}\"")).count(), 1);
    }
}

#[test]
fn two_consts_give_a_grid_in_each_kind_of_table() {
    let here = Scratch::new().with("u.ring", UNISON);
    let sweep = "verify u.ring --n 4 --set K=5,6 --set A=1,2";
    here.run(&format!("{sweep} --html r.html"))
        .says("n = 4 K A = 1 A = 2 5 fail pass 6 fail pass");
    assert!(here.read("r.html").contains("A = 1</th>"));
    here.run(&format!("{sweep} --format markdown"))
        .says("| K | A = 1 | A = 2 | | ---: | --- | --- | | 5 | fail | pass |");
    here.run(&format!("{sweep} --format latex"))
        .says(r"5 & fail & pass \\ 6 & fail & pass \\ \hline \end{tabular}");
}

#[test]
fn an_open_range_is_swept() {
    let sweep = "verify dijkstra-k-state --n 3.. --set K=2,3";
    ringcheck(sweep).exits(1).says("3.. 3").says("fail at 5");
    ringcheck(&format!("{sweep} --format csv"))
        .says("no-livelock,no-livelock_fails_at")
        .says("dijkstra-k-state,3..,3,central,unfair,fail,pass,,pass,,fail,5,");
}

#[test]
fn rows_with_other_columns_share_one_header() {
    let sweep = "verify dijkstra-k-state --n 3 --set K=2,3 --daemon central,random --steps";
    let csv = ringcheck(&format!("{sweep} --format csv")).stdout;
    assert!(csv.contains("worst_case_steps,expected_steps_low,expected_steps_high"));
    let markdown = ringcheck(&format!("{sweep} --format markdown")).stdout;
    assert!(markdown.contains("| steps | expected steps | mean |"));
    let table = markdown.lines().filter(|line| line.starts_with('|'));
    let bars: Vec<_> = table.map(|line| line.matches('|').count()).collect();
    assert_eq!(bars, [bars[0]; 6]);
    let commas: Vec<_> = csv.lines().map(|line| line.matches(',').count()).collect();
    assert_eq!(commas, [commas[0]; 5]);
}

#[test]
fn csv_is_exact_and_its_parts_join() {
    ringcheck("verify dijkstra-3-state --n 40 --engine explicit --format csv")
        .says(",12157665459056928801,");
    let records = |values: &str| {
        let arguments =
            format!("verify dijkstra-k-state --n 4 --steps --format csv --set K={values}");
        let lines = ringcheck(&arguments).stdout;
        // The time is the last field but one.
        let timeless = lines.lines().map(|it| it.rsplitn(3, ',').last().unwrap());
        timeless.map(str::to_owned).collect::<Vec<_>>()
    };
    let (whole, first, second) = (records("2,4"), records("2"), records("4"));
    assert_eq!([&first[..], &second[1..]].concat(), whole);
    assert_eq!(first[0], second[0]);
    assert!(whole[1].ends_with(",unbounded,explicit") && whole[2].ends_with(",13,explicit"));
}

#[test]
fn a_models_text_stays_text() {
    let model = r#"model 1e5 const seconds = -1 var x: 0..1 silent legitimate true
        require n % 2 == 1 || n < 0
        note "a;=SUM(1,2) \"| <b>_""#;
    let here = Scratch::new().with("m.ring", model);
    let table = |format| here.run(&format!("verify m.ring --n 2,3 --format {format}"));
    table("csv")
        .says("model,n,const_seconds,")
        .says("'1e5,3,-1,")
        .says(r#","Note: a;'=SUM(1,2) ""| <b>_""#);
    table("markdown")
        .says(r"| 2 | skipped: 1e5 requires n % 2 == 1 \|\| n \< 0 |")
        .says(r#"note: a;=SUM(1,2) "\| \<b\>\_"#);
    table("latex")
        .says(r"{l}{skipped: 1e5 requires n \% 2 == 1 \textbar{}\textbar{} n \textless{} 0} \\")
        .says("% note: a;=SUM(1,2)");
}
