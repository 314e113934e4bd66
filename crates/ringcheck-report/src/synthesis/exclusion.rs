//! What the reports on uniform k-exclusion share.

use crate::document::{Block, Grid};
use crate::format::{counted, grouped, magnitude, schedule};
use ringcheck_base::{Limit, Local};
use ringcheck_cnf::{Problem, Setting, ViewNumber};
use ringcheck_model::Daemon;
use ringcheck_synth::VerifiedTable;
use ringcheck_verify::Report;
use serde_json::{Value, json};

/// What a report is about.
pub fn title(setting: Setting) -> String {
    let stutters = if setting.stutter { "" } else { ", no stutters" };
    format!(
        "{}-exclusion on a uniform ring, n = {}, {}{stutters}",
        setting.k,
        grouped(setting.n),
        schedule(Daemon::Central, setting.fairness)
    )
}

/// A sentence on a report that passes.
pub fn verified(report: &Report) -> String {
    let all = magnitude(&report.configurations);
    let of_all = match &report.legitimate {
        Some(some) => format!(
            "{} of its {all} configurations are legitimate",
            magnitude(some)
        ),
        None => format!("it has {all} configurations"),
    };
    format!("The verifier passes all five properties, and {of_all}.")
}

/// The sentence on an algorithm that is not shown, because the verifier did not finish.
pub fn unverified(limit: &Limit) -> String {
    format!("There is a candidate, but the verifier stopped: {limit}.")
}

/// The sentence that no table of `problem` works.
pub fn none_works(problem: Problem) -> String {
    format!(
        "None of the {} tables with up to {} works.",
        magnitude(&problem.tables()),
        counted(problem.states, "state")
    )
}

/// The sentence on a search that met a limit.
pub fn stopped((states, limit): &(usize, Limit)) -> String {
    format!(
        "The search of {} stopped: {limit}.",
        counted(states, "state")
    )
}

/// A table by its views, and as a model.
pub fn shown(found: &VerifiedTable) -> [Block; 2] {
    let states = found.table.states();
    let row = |(left, own): (usize, usize)| {
        let next = |right| match found
            .table
            .entry(ViewNumber::of(states, [left, own, right].map(Local::new)))
        {
            Some(next) => (next.to_string(), true),
            None => ("·".into(), false),
        };
        let seen = [left, own].map(|state| (state.to_string(), false));
        seen.into_iter().chain((0..states).map(next)).collect()
    };
    let rights = (0..states).map(|right| format!("right = {right}"));
    let grid = Grid {
        caption:
            "A process with this left neighbour, own state and right neighbour is privileged, \
                  and moves to the highlighted state. At a dot it is not privileged."
                .into(),
        header: ["left".into(), "own".into()]
            .into_iter()
            .chain(rights)
            .collect(),
        rows: itertools::iproduct!(0..states, 0..states)
            .map(row)
            .collect(),
    };
    [
        Block::Grid(grid, String::new()),
        Block::Source(found.source.clone()),
    ]
}

/// The fields that the JSON of both commands begins with.
pub fn json_head(setting: Setting, verdict: &str, found: Option<&VerifiedTable>) -> Value {
    json!({
        "n": setting.n,
        "k": setting.k,
        "fairness": setting.fairness,
        "stutter": setting.stutter,
        "verdict": verdict,
        "states": found.map(|found| found.table.states()),
        "table": found.map(|found| found.table.rows()),
    })
}
