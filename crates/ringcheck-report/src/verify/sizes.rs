//! The result for an open range of sizes: as text, as JSON, as part of a page and as a row.

use super::json::finding as json_finding;
use super::violation::{Violation, violation};
use super::words::{self, label, note};
use super::{page, text::counterexample};
use crate::format::{abridged, schedule, seconds};
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_base::{Finding, Limit, Verdict};
use ringcheck_jobs::{Case, Result, SizesRun};
use ringcheck_verify::{Engine, SizesFinding, SizesReport};
use serde_json::{Map, Value, json};

/// The runs of skipped sizes that are named.
const SKIPPED_RUNS: usize = 6;

/// Only the consts that were set are named, as the others may differ from size to size.
pub fn title(case: &Case) -> String {
    let set = (case.set.iter()).map(|(name, value)| format!(", {name} = {value}"));
    let schedule = schedule(case.options.daemon, case.options.fairness);
    format!(
        "{}, n = {}{}, {schedule}",
        case.model.name(),
        case.sizes(),
        set.format("")
    )
}

/// Each property's name, its verdict, and the sizes that this is about.
fn verdicts(report: &SizesReport) -> impl Iterator<Item = (String, Verdict, String)> {
    let (spec, first) = (report.first.spec(), report.first.n());
    report.findings.iter().map(move |(property, finding)| {
        let remark = match finding {
            SizesFinding::Pass
                if spec
                    .obligations(*property)
                    .is_some_and(|all| all.is_empty()) =>
            {
                "by construction".to_owned()
            }
            SizesFinding::Pass => "for every size".to_owned(),
            SizesFinding::Fail(failure) => match failure.instance.n() {
                n if n == first => format!("at n = {n}"),
                n if failure.least => format!("at n = {n}, and at no smaller size"),
                n => format!("at n = {n}; not all smaller sizes were decided"),
            },
            SizesFinding::Unknown {
                checked_up_to: Some(n),
                ..
            } => format!("holds up to n = {n}"),
            SizesFinding::Unknown { .. } => "no size was decided".to_owned(),
        };
        (label(*property, spec), finding.verdict(), remark)
    })
}

/// The first of the sizes that are skipped, and whether there are more.
fn skipped(report: &SizesReport) -> (&[usize], bool) {
    let runs = report.skipped.chunk_by(|a, b| a + 1 == *b);
    let named = runs.take(SKIPPED_RUNS).map(<[_]>::len).sum();
    (&report.skipped[..named], named < report.skipped.len())
}

/// Which sizes are meant, and what L is.
fn scope(report: &SizesReport) -> Vec<String> {
    let (sizes, more) = skipped(report);
    let skipped = (!sizes.is_empty()).then(|| {
        let more = if more { " and more" } else { "" };
        format!(
            "Skipped, as `require` or `assume` rules them out: n = {}{more}.",
            abridged(sizes)
        )
    });
    skipped
        .into_iter()
        .chain(words::inference_of(report.first.spec(), false))
        .collect()
}

/// For each limit that was met, what it left undecided.
fn limits(report: &SizesReport) -> Vec<String> {
    let undecided = report
        .findings
        .iter()
        .filter_map(|(property, finding)| match finding {
            SizesFinding::Unknown { limit, .. } => {
                Some((label(*property, report.first.spec()), limit))
            }
            _ => None,
        });
    let sentence = |same: &[(String, &Limit)]| {
        let cure = match same[0].1 {
            Limit::Time(_) => "Try a longer --timeout.",
            Limit::Memory { .. } => "Try more --memory.",
            Limit::Method(_) => "A larger size can still be verified alone.",
        };
        let names = same.iter().map(|(name, _)| name).join(", ");
        format!("Undecided ({names}): {}. {cure}", same[0].1)
    };
    undecided
        .collect_vec()
        .chunk_by(|a, b| a.1 == b.1)
        .map(sentence)
        .collect()
}

fn conclusion(case: &Case, report: &SizesReport) -> String {
    let failure = |(property, it): (_, &ringcheck_verify::Failure)| {
        format!(
            "{} does not hold at n = {}",
            label(property, it.instance.spec()),
            it.instance.n()
        )
    };
    let allowed = if report.skipped.is_empty() {
        ""
    } else {
        " that the model allows"
    };
    match report.verdict() {
        Verdict::Pass => format!(
            "all {} properties hold for every n >= {}{allowed}",
            report.findings.len(),
            case.n
        ),
        Verdict::Fail => report.failures().map(failure).join(", "),
        Verdict::Unknown => {
            "there is no proof for all sizes, and none that was tried fails".to_owned()
        }
    }
}

pub fn violations(report: &SizesReport) -> Result<Vec<Violation<'_>>> {
    let failures = report.failures().map(|(property, failure)| {
        let mut shown = violation(&failure.instance, property, &failure.counterexample)?;
        shown.name += &format!(" at n = {}", failure.instance.n());
        Ok(shown)
    });
    failures.collect()
}

pub fn text(case: &Case, SizesRun { report, time }: &SizesRun) -> Result<Text> {
    let notes = case.model.notes().iter().map(|it| note("note", it));
    let verdicts = verdicts(report)
        .map(|(name, verdict, remark)| [Text::from(name), verdict.into(), remark.into()]);
    let mut paragraphs = vec![
        paint(Tone::Strong, title(case)) + "\n" + Text::lines(notes),
        Text::lines(scope(report)),
        Table::new([""; 3].map(Column::left))
            .indented()
            .render(verdicts),
    ];
    paragraphs.extend(violations(report)?.into_iter().flat_map(counterexample));
    let conclusion = format!(": {} ({})\n", conclusion(case, report), seconds(*time));
    paragraphs.push(crate::text![
        Text::lines(limits(report)),
        report.verdict(),
        conclusion
    ]);
    Ok(Text::join(paragraphs, "\n"))
}

pub fn sections(case: &Case, SizesRun { report, time }: &SizesRun) -> Result<Markup> {
    let summary = page::Summary {
        verdict: report.verdict(),
        conclusion: conclusion(case, report),
        notes: case.model.notes(),
        properties: verdicts(report).collect(),
        sentences: limits(report),
    };
    Ok(html! {
        (summary.markup())
        @for violation in violations(report)? { (page::counterexample(&violation)?) }
        (page::coverage(&case.model, method(report).into_iter().chain(scope(report)), *time))
    })
}

/// What a `pass` rests on.
fn method(report: &SizesReport) -> Option<String> {
    let sentence = "A property that passes is proved for all the sizes at once, with automata that read \
                    rings of any size. `--certificate` writes a proof that `ringcheck check-proof` checks.";
    let passes = verdicts(report).any(|(_, verdict, _)| verdict == Verdict::Pass);
    passes.then(|| sentence.to_owned())
}

/// What a run found, each under its column.
pub fn results(SizesRun { report, time }: &SizesRun) -> Vec<(Column, Text)> {
    let cells = report.findings.iter().map(|(property, finding)| {
        let size = match finding {
            SizesFinding::Fail(failure) => format!(" at {}", failure.instance.n()),
            _ => String::new(),
        };
        let column =
            Column::left(label(*property, report.first.spec())).at_least("fail at 123".len());
        (column, Text::from(finding.verdict()) + size)
    });
    let time = (
        Column::right("time").at_least("12.345 s".len()),
        seconds(*time).into(),
    );
    cells.chain([time]).collect()
}

pub fn json(case: &Case, SizesRun { report, time }: &SizesRun) -> Value {
    let finding = |finding: &SizesFinding| match finding {
        SizesFinding::Pass => json_finding(&Finding::Pass),
        SizesFinding::Fail(failure) => {
            let mut object = json_finding(&Finding::Fail(failure.counterexample.clone()));
            object["n"] = json!(failure.instance.n());
            object["smaller_sizes_pass"] = json!(failure.least);
            object
        }
        SizesFinding::Unknown {
            limit,
            checked_up_to,
        } => {
            let mut object = json_finding(&Finding::Unknown(limit.clone()));
            object["checked_up_to"] = json!(checked_up_to);
            object
        }
    };
    let consts = case
        .set
        .iter()
        .map(|(name, value)| (name.clone(), json!(value)));
    let findings = report
        .findings
        .iter()
        .map(|(property, found)| (property.name(), finding(found)));
    json!({
        "model": case.model.name(),
        "n": null,
        "sizes": case.sizes(),
        "skipped": skipped(report).0,
        "consts": consts.collect::<Map<_, _>>(),
        "daemon": case.options.daemon,
        "fairness": case.options.fairness,
        "engine": Engine::AllSizes.name(),
        "legitimate_inferred": !report.first.spec().declared_legitimate,
        "privileges": report.first.spec().privileges,
        "verdict": report.verdict(),
        "seconds": time.as_micros() as f64 / 1e6,
        "notes": case.model.notes(),
        "properties": findings.collect::<Value>(),
    })
}
