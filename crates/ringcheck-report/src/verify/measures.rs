//! The worst-case steps, moves and rounds: in words, in cells and as JSON.

use crate::execution::Execution;
use crate::format::{counted, grouped};
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use crate::trace_table;
use ringcheck_base::Verdict;
use ringcheck_jobs::{Result, Run};
use ringcheck_model::Trace;
use ringcheck_verify::{Distances, Measure, WorstCase};
use serde_json::{Map, Value, json};

/// The most rows of a histogram on the terminal, and the length of its longest bar.
const MOST_ROWS: usize = 12;
const LONGEST_BAR: u64 = 40;

/// So many of what `measure` counts: `1 round`, `7 rounds`.
pub fn amount(count: usize, measure: Measure) -> String {
    counted(count, <&str>::from(measure).trim_end_matches('s'))
}

/// A sentence on each measure that was asked for.
pub fn sentences(run: &Run) -> impl Iterator<Item = String> {
    let after = run
        .options
        .faults
        .map(|faults| format!(" after {}", counted(faults, "fault")));
    let after = after.unwrap_or_default();
    run.report.measures.iter().map(move |(measure, worst)| {
        let value = match (worst, measure) {
            (WorstCase::Bounded { worst_case, .. }, _) => &grouped(*worst_case),
            (WorstCase::Unbounded, Measure::Rounds) => {
                "unbounded, as a deadlock or a cycle that completes rounds lies outside it"
            }
            (WorstCase::Unbounded, _) => {
                "unbounded, as a deadlock or a cycle (fair or not) lies outside it"
            }
            (WorstCase::Unknown(_), _) => "unknown",
        };
        format!("Worst-case {measure} to reach the legitimate set{after}: {value}.")
    })
}

/// The measures that came with their details, each with its worst case.
pub fn details(run: &Run) -> impl Iterator<Item = (Measure, usize, &Distances)> {
    (run.report.measures.iter()).filter_map(|(measure, worst)| match worst {
        WorstCase::Bounded {
            worst_case,
            distances,
        } => Some((*measure, *worst_case, distances.as_ref()?)),
        _ => None,
    })
}

/// A worst execution, with remarks by which a reader can count along.
pub fn execution(run: &Run, measure: Measure, trace: &Trace) -> Result<Execution> {
    let execution = Execution::of(&run.instance, trace)?;
    Ok(match measure {
        Measure::Moves if run.options.daemon.steps().several => execution.with_moves(),
        Measure::Rounds => execution.with_rounds(),
        _ => execution,
    })
}

/// The histogram and a worst execution of each, for the terminal.
pub fn paragraphs(run: &Run) -> Result<Vec<Text>> {
    let mut paragraphs = Vec::new();
    for (measure, worst_case, distances) in details(run).filter(|it| it.1 > 0) {
        let heading = paint(
            Tone::Strong,
            format!("Starts by their worst-case {measure}"),
        );
        paragraphs.push(heading + "\n" + bars(measure, &distances.histogram));
        if let Some(trace) = &distances.execution {
            let heading = format!("A worst execution, of {}", amount(worst_case, measure));
            let table = trace_table::render(&execution(run, measure, trace)?);
            paragraphs.push(paint(Tone::Strong, heading) + "\n" + table);
        }
    }
    Ok(paragraphs)
}

fn bars(measure: Measure, histogram: &[u64]) -> Text {
    // The legitimate starts keep a row of their own.
    let span = (histogram.len() - 1).div_ceil(MOST_ROWS - 1);
    let chunks = [&histogram[..1]]
        .into_iter()
        .chain(histogram[1..].chunks(span));
    let sums: Vec<_> = chunks
        .map(|counts| (counts.len(), counts.iter().sum::<u64>()))
        .collect();
    let (largest, mut first) = (sums.iter().map(|it| it.1).fold(1, u64::max), 0);
    let rows = sums.iter().map(|&(length, starts)| {
        let range = match length {
            1 => grouped(first),
            _ => format!("{}..{}", grouped(first), grouped(first + length - 1)),
        };
        first += length;
        let bar = "#".repeat((starts * LONGEST_BAR).div_ceil(largest) as usize);
        [
            range.into(),
            grouped(starts).into(),
            paint(Tone::Faint, bar),
        ]
    });
    let columns = [
        Column::right(measure.to_string()),
        Column::right("starts"),
        Column::left(""),
    ];
    Table::new(columns).indented().render(rows)
}

/// The cells of a row of the table.
pub fn cells(run: &Run) -> impl Iterator<Item = (Column, Text)> {
    run.report.measures.iter().map(|(measure, worst)| {
        let cell = match worst {
            WorstCase::Bounded { worst_case, .. } => grouped(*worst_case).into(),
            WorstCase::Unbounded => "unbounded".into(),
            WorstCase::Unknown(_) => Verdict::Unknown.into(),
        };
        (
            Column::right(measure.to_string()).at_least("unbounded".len()),
            cell,
        )
    })
}

/// Adds the measures to the JSON of `run`.
pub fn fields(run: &Run, line: &mut Value) {
    if let Some(faults) = run.options.faults {
        line["faults"] = json!(faults);
    }
    for (measure, worst) in &run.report.measures {
        line[format!("worst_case_{measure}")] = match worst {
            WorstCase::Bounded { worst_case, .. } => json!(worst_case),
            WorstCase::Unbounded => Value::Null,
            // Null means unbounded, and many readers take a missing field for null.
            WorstCase::Unknown(limit) => {
                line[format!("{measure}_reason")] = json!(limit.to_string());
                json!("unknown")
            }
        };
    }
    let each = |field: fn(&Distances) -> Value| {
        let fields =
            details(run).map(|(measure, _, distances)| (measure.to_string(), field(distances)));
        fields.collect::<Map<_, _>>()
    };
    for (name, fields) in [
        ("histogram", each(|distances| json!(distances.histogram))),
        (
            "worst_execution",
            each(|distances| json!(distances.execution)),
        ),
    ] {
        if let Some(first) = fields.values().next() {
            line[name] = first.clone();
        }
        if run.report.measures.len() > 1 {
            line[format!("{name}s")] = fields.into();
        }
    }
}
