//! Runs cases, and prints a row for each.

use crate::Result;
use crate::cases::Case;
use crate::measure::Ringcheck;
use serde_json::Value;

/// Prints a row as each case ends. A wrong verdict is an error once all have run.
pub fn run(ringcheck: &Ringcheck, cases: &[Case]) -> Result<()> {
    let row = |cells: [&str; 8]| {
        let [verdict, covered, visited, wall, cpu, rate, peak, command] = cells;
        println!(
            "{verdict:<10} {covered:>13} {visited:>13} {wall:>8} {cpu:>8} {rate:>11} {peak:>10}  {command}"
        );
    };
    row([
        "verdict",
        "covered",
        "visited",
        "wall s",
        "CPU s",
        "M visited/s",
        "peak",
        "command",
    ]);
    let mut wrong = Vec::new();
    for suite in cases.chunk_by(|a, b| a.suite == b.suite) {
        println!("\n{}:", suite[0].suite);
        for case in suite {
            let (run, report) =
                ringcheck.time(&case.arguments.split_whitespace().collect::<Vec<_>>())?;
            let verdict = report["verdict"].as_str().unwrap_or_default();
            let (covered, visited) = counts(&report);
            row([
                verdict,
                &covered.map_or("-".into(), count),
                &visited.map_or("-".into(), count),
                &format!("{:.3}", run.seconds),
                &format!("{:.3}", run.cpu_seconds),
                &visited.map_or("-".into(), |visited| {
                    format!("{:.2}", visited / run.seconds / 1e6)
                }),
                &run.peak.to_string(),
                case.arguments,
            ]);
            if verdict != case.verdict {
                wrong.push(format!("`{}` should say {}", case.arguments, case.verdict));
            }
        }
    }
    if wrong.is_empty() {
        Ok(())
    } else {
        Err(wrong.join("\n").into())
    }
}

/// The configurations that a report's verdict covers, and those that the search visited.
pub fn counts(report: &Value) -> (Option<f64>, Option<f64>) {
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    // In a report of synthesis, `states` are those of one process.
    let reachable = report.get("protocol").and(number(&report["states"]));
    let covered = number(&report["configurations"]).or(reachable);
    match report["engine"].as_str() {
        Some("reduce") => (covered, number(&report["reduction"]["visited"])),
        Some("all-sizes") => (covered, None),
        _ => (covered, covered),
    }
}

pub fn count(count: f64) -> String {
    if count < 1e13 {
        format!("{count}")
    } else {
        format!("{count:.1e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn what_a_reduction_covers_is_not_counted_as_visited() {
        let reduced =
            json!({"engine": "reduce", "configurations": "1000", "reduction": {"visited": "7"}});
        assert_eq!(counts(&reduced), (Some(1000.0), Some(7.0)));
        assert_eq!(
            counts(&json!({"protocol": "basic", "states": 5})),
            (Some(5.0), Some(5.0))
        );
        assert_eq!(counts(&json!({"states": 3})), (None, None));
    }
}
