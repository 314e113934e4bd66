//! `ringcheck simulate`.

use crate::support::{Scratch, ringcheck};
use ringcheck::model::{Configuration, Daemon, Firing, Model, Process, Trace};
use serde_json::{Value, from_value, json};

const START: &str = "kakugawa-yamashita --n 5 --from '2.2.0* 0.2.0 2.2.0 0.2.0 2.0.0'";

#[test]
fn a_schedule_is_followed() {
    ringcheck(&format!(
        "simulate {START} --schedule '0A 2C 4C 0A 3A 2A 1A 4A 0:A p3:A 2'"
    ))
    .exits(0)
    .says("The schedule ended after 11 steps. The ring is not legitimate")
    .says("It ends where it began, turned 1 place to the left")
    .omits("pass");
}

#[test]
fn what_cannot_happen_is_refused() {
    let cases = [
        (
            "--schedule '0A 0A'",
            "at step 1, `0A`: p0 is not privileged",
        ),
        ("--schedule 0B", "p0 can move by A"),
        ("--schedule 5A", "a process from 0 to 4"),
        ("--schedule 0A+2C", "one process at a time"),
        ("--schedule 0A+0A --daemon distributed", "only once"),
        ("--schedule 0A --daemon synchronous", "moves all"),
    ];
    for (flags, message) in cases {
        ringcheck(&format!("simulate {START} {flags}")).refuses(message);
    }
    let from = |text| {
        ringcheck(&format!(
            "simulate kakugawa-yamashita --n 5 --from '{text}'"
        ))
    };
    from("0.0.0 0.0.0").refuses("it has 2 states, and n is 5");
    from("0.0 ...").refuses("write label.tag.phase");
    from("0.1.0 ...").refuses("tag at p0 is 1, outside its domain");
}

/// The steps of a line of JSON as a trace.
fn trace(line: &Value) -> Trace {
    let mut configuration: Configuration = from_value(line["from"].clone()).unwrap();
    let (mut configurations, mut steps) = (vec![configuration.clone()], Vec::new());
    for step in line["moves"].as_array().unwrap() {
        let fire = |listed: &Value| {
            let process = listed["process"].as_u64().unwrap() as usize;
            configuration[process] = from_value(listed["state"].clone()).unwrap();
            Firing {
                process: Process(process),
                rule: listed["rule"].as_str().unwrap().to_owned(),
            }
        };
        steps.push(step.as_array().unwrap().iter().map(fire).collect());
        configurations.push(configuration.clone());
    }
    assert_eq!(json!(configuration), line["to"]);
    let variables = from_value(line["variables"].clone()).unwrap();
    Trace {
        variables,
        configurations,
        steps,
        loop_start: None,
    }
}

#[test]
fn random_runs_replay_and_their_counts_agree_with_a_recount() {
    let rings = [
        ("dijkstra-k-state", 2),
        ("dijkstra-4-state", 9),
        ("kakugawa-yamashita", 7),
    ];
    for (seed, (name, n)) in rings.into_iter().enumerate() {
        let model = Model::parse(name, ringcheck::model::builtin(name).unwrap().source).unwrap();
        let instance = model.instantiate(n, &[]).unwrap();
        for &daemon in Daemon::ALL {
            let flags = format!("--n {n} --daemon {daemon} --seed {seed} --steps 100 --json");
            let line = ringcheck(&format!("simulate {name} {flags}")).json();
            let trace = trace(&line);
            ringcheck::proof::ring::replay(&instance, &trace, daemon).unwrap();
            let views = trace
                .configurations
                .iter()
                .map(|it| instance.labels(it).unwrap());
            let views: Vec<_> = views.collect();
            let outside = views
                .iter()
                .rposition(|it| !instance.conditions().target.holds_in(n, |p| &it[p]));
            let since = Some(outside.map_or(0, |step| step + 1)).filter(|&step| step < views.len());
            assert_eq!(line["settled_since"], json!(since), "{name} {flags}");
            let privileged = views.last().unwrap().iter().filter(|view| view.privileged);
            assert_eq!(line["privileged"], privileged.count(), "{name} {flags}");
        }
    }
}

#[test]
fn the_seed_alone_decides_a_run() {
    let run = |seed| ringcheck(&format!("simulate burns-pachl --n 7 --seed {seed} --json")).json();
    assert_eq!(run(1), run(1));
    assert_ne!(run(1)["moves"], run(2)["moves"]);
}

#[test]
fn a_fair_daemon_keeps_no_process_waiting_long() {
    let here = Scratch::new()
        .with(
            "always.ring",
            "model m var x: 0..1 rule A: true -> skip legitimate false",
        )
        .with(
            "blinking.ring",
            "model m var x: 0..1 rule A at 0: true -> x := 1 - x
             rule A1 at 1: left.x == 1 -> skip rule A2 at 2: true -> skip legitimate false",
        );
    let longest_wait = |file: &str, fairness: &str| {
        let flags = format!("--n 3 --fairness {fairness} --steps 5000 --show 5000 --json");
        let steps = trace(&here.run(&format!("simulate {file} {flags}")).json()).steps;
        steps
            .split(|step| step[0].process == Process(1))
            .map(<[_]>::len)
            .max()
            .unwrap()
    };
    assert!(longest_wait("always.ring", "weak") <= 11);
    assert!(longest_wait("always.ring", "unfair") > 11);
    assert!(longest_wait("blinking.ring", "strong") < longest_wait("blinking.ring", "weak"));
}

#[test]
fn each_ending_is_told() {
    ringcheck("simulate dijkstra-k-state --n 6")
        .exits(0)
        .says("Legitimate after");
    ringcheck("simulate independent-set --n 9 --steps 999")
        .exits(0)
        .says("Silent after");
    ringcheck("simulate burns-pachl --n 7 --steps 999999999 --timeout 0s")
        .exits(3)
        .says("time limit");
    let source = "model m var x: 0..1 rule A: x == 0 -> x := 1 legitimate all(x == 0)";
    Scratch::new()
        .with("m.ring", source)
        .run("simulate m.ring --n 3 --from '0 ...' --steps 9")
        .exits(1)
        .says("Deadlock after 3 steps")
        .says("Step 0 left the legitimate set");
}

#[test]
fn a_ring_too_large_to_tabulate_runs() {
    ringcheck("simulate dijkstra-k-state --n 100000 --steps 1000 --show 2")
        .exits(0)
        .says("Not listed: 998 later steps");
}
