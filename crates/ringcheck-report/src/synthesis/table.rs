//! The search for a uniform table for k-exclusion.

use super::exclusion;
use crate::document::{Document, Section};
use crate::format::counted;
use ringcheck_base::Limit;
use ringcheck_cnf::Setting;
use ringcheck_synth::{Existence, TableSynthesis};
use serde_json::Value;
use std::time::Duration;

/// The result in words.
pub fn document(result: &TableSynthesis) -> Document {
    let table = result.table.passed().map(|found| Section {
        heading: "The table".into(),
        blocks: exclusion::shown(found).into(),
    });
    let search = Section::of("The search", sentences(result));
    Document {
        title: exclusion::title(result.setting),
        verdict: (result.verdict().into(), result.verdict().into()),
        summary: summary(result),
        sections: [search].into_iter().chain(table).collect(),
    }
}

/// The result, which took this `time`, as one object.
pub fn json(result: &TableSynthesis, time: Duration) -> Value {
    let mut json = exclusion::json_head(
        result.setting,
        result.verdict().into(),
        result.table.passed(),
    );
    json["period"] = result.period.into();
    json["searched_states"] = result.climb.refuted_states().into();
    json["limit"] = result.limit().map(Limit::to_string).into();
    json["seconds"] = time.as_secs_f64().into();
    json
}

fn summary(result: &TableSynthesis) -> String {
    let refuted = result.climb.refuted_states();
    match (result.table.passed(), result.verdict()) {
        (Some(found), _) => {
            let states = found.table.states();
            let fewest = if states == refuted + 1 {
                ", the fewest possible"
            } else {
                ""
            };
            format!("a table with {}{fewest}", counted(states, "state"))
        }
        _ if result.period.is_some() => "no table works, with any number of states".into(),
        (_, Existence::None) => format!("no table with up to {} works", counted(refuted, "state")),
        _ => "the search met a limit".into(),
    }
}

fn sentences(result: &TableSynthesis) -> Vec<String> {
    let Setting { n, k, .. } = result.setting;
    let mut sentences = Vec::new();
    if let (Some(found), Some(first)) = (result.table.passed(), &result.climb.table) {
        sentences.push(exclusion::verified(&found.report));
        if first.states() < found.table.states() {
            let needed = counted(first.states(), "state");
            sentences.push(format!(
                "It needs only {needed}; the others act as state 0 does."
            ));
        }
    }
    sentences.extend(result.period.map(|period| {
        format!(
            "The daemon can keep the ring at period {period} for ever; \
             `ringcheck impossibility --n {n} --k {k}` shows how."
        )
    }));
    sentences.extend((result.climb.refutation.iter()).map(|refutation| {
        exclusion::none_works(refutation.problem) + " The solver's proof has been checked."
    }));
    sentences.extend(result.climb.stopped.as_ref().map(exclusion::stopped));
    sentences.extend(result.table.limit().map(exclusion::unverified));
    sentences
}
