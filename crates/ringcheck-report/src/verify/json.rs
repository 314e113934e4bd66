//! The result for one size, as JSON.

use super::sizes;
use ringcheck_base::Finding;
use ringcheck_jobs::{Outcome, Row, Run};
use ringcheck_model::Counterexample;
use ringcheck_verify::Coverage;
use serde_json::{Map, Value, json};

/// The object that `--json` prints for one case.
pub fn json(Row { case, outcome }: &Row) -> Value {
    let (verdict, reason) = match outcome {
        Outcome::Verified(run) => return verified(run),
        Outcome::AllSizes(run) => return sizes::json(case, run),
        Outcome::Skipped(unmet) => ("skipped", unmet.message().to_owned()),
        Outcome::NotReached(limit) => ("unknown", limit.to_string()),
    };
    let mut line = json!({
        "model": case.model.name(),
        "n": case.n,
        "consts": case.set.iter().cloned().collect::<Value>(),
        "daemon": case.options.daemon,
        "fairness": case.options.fairness,
        "verdict": verdict,
        "reason": reason,
        "properties": {},
    });
    if case.onwards {
        (line["n"], line["sizes"]) = (Value::Null, json!(case.sizes()));
    }
    line
}

fn verified(run: &Run) -> Value {
    let Run {
        instance,
        options,
        report,
        time,
        ..
    } = run;
    let consts = instance
        .consts()
        .into_iter()
        .map(|(name, value)| (name, value.into()));
    let mut line = json!({
        "model": instance.model().name(),
        "n": instance.n(),
        "consts": consts.collect::<Map<_, _>>(),
        "daemon": options.daemon,
        "fairness": options.fairness,
        "engine": report.engine.name(),
        "configurations": report.configurations.to_string(),
        "legitimate": report.legitimate.as_ref().map(ToString::to_string),
        "legitimate_inferred": !instance.spec().declared_legitimate,
        "privileges": instance.spec().privileges,
        "verdict": report.verdict(),
        "seconds": time.as_micros() as f64 / 1e6,
    });
    if let Coverage::Reduced(reduction) = &report.coverage {
        line["reduction"] = json!({
            "moves_before": reduction.moves_before.to_string(),
            "moves_after": reduction.moves_after.to_string(),
            "visited": reduction.visited.to_string(),
            "up_to_rotation": reduction.up_to_rotation,
            "exhausted": reduction.exhausted,
        });
    }
    if let Some(assignments) = report.assignments {
        line["input_assignments"] = json!(assignments);
    }
    super::measures::fields(run, &mut line);
    super::chances::fields(run, &mut line);
    line["notes"] = json!(instance.model().notes());
    let findings = report.findings.iter();
    line["properties"] = findings
        .map(|(property, found)| (property.name(), finding(found)))
        .collect();
    line
}

pub(super) fn finding(finding: &Finding<Counterexample>) -> Value {
    let mut object = json!({ "verdict": finding.verdict() });
    match finding {
        Finding::Pass => {}
        Finding::Unknown(limit) => object["reason"] = json!(limit.to_string()),
        Finding::Fail(Counterexample {
            trace,
            process,
            escape,
            end_component,
        }) => {
            object["trace"] = json!(trace);
            if let Some(process) = process {
                object["process"] = json!(process);
            }
            if let Some(escape) = escape {
                object["escape"] = json!(escape);
            }
            if !end_component.is_empty() {
                object["end_component_size"] = json!(end_component.len());
            }
        }
    }
    object
}
