//! The terminal report on one size, and what follows the table of several.

use super::Run;
use crate::format::seconds;
use crate::numbers::abridged;
use crate::status::Result;
use crate::table::{Column, Table};
use crate::terminal::{self, Tone, paint};
use crate::trace_table;
use itertools::Itertools;
use ringcheck_base::Verdict;

pub fn report(run: &Run) -> Result<String> {
    let notes = run
        .instance
        .model()
        .notes()
        .iter()
        .map(|text| note("note", text));
    let verdicts = run
        .verdicts()
        .map(|(name, verdict, remark)| vec![name, terminal::verdict(verdict), remark.to_owned()]);
    let table = Table::new(["", "", ""].map(Column::left)).indented();
    let mut paragraphs = vec![
        lines([paint(Tone::Strong, run.title())].into_iter().chain(notes)),
        lines(run.space().into_iter().chain(run.inference())),
        table.render(&verdicts.collect_vec()),
        lines(run.steps()),
    ];
    for violation in run.violations()? {
        let mut heading = Some(paint(
            Tone::Bad,
            format!("Counterexample to {}", violation.name),
        ));
        for exhibit in violation.exhibits {
            paragraphs.push(lines(heading.take().into_iter().chain(exhibit.sentences)));
            paragraphs.extend(exhibit.execution.as_ref().map(trace_table::render));
        }
    }
    let verdict = terminal::verdict(run.outcome());
    let last = format!("{verdict}: {} ({})", run.conclusion(), seconds(run.time));
    paragraphs.push(lines(
        run.limits()
            .into_iter()
            .chain(run.inevitable())
            .chain([last]),
    ));
    Ok(joined(paragraphs))
}

/// The notes, limits and verdicts of several sizes.
pub fn summary(runs: &[Run]) -> String {
    let models = runs
        .iter()
        .map(|run| run.instance.model())
        .unique_by(|model| model.name());
    let several = models.clone().count() > 1;
    let notes = models.flat_map(|model| {
        let label = if several {
            format!("note on {}", model.name())
        } else {
            "note".to_owned()
        };
        model.notes().iter().map(move |text| note(&label, text))
    });
    let remarks = notes
        .chain(by_size(runs, Run::inference))
        .chain(by_size(runs, Run::limits))
        .chain(runs.iter().filter_map(Run::inevitable));

    let verdicts = [Verdict::Pass, Verdict::Unknown, Verdict::Fail].map(|verdict| {
        let runs = runs.iter().filter(|run| run.outcome() == verdict);
        let sizes = runs.map(|run| run.instance.n()).collect_vec();
        let first = sizes.first()?;
        let line = format!("{}: n = {}", terminal::verdict(verdict), abridged(&sizes));
        Some(match verdict {
            Verdict::Fail => format!("{line} (one size alone, as in --n {first}, shows why)"),
            _ => line,
        })
    });
    "\n".to_owned() + &joined(vec![lines(remarks), lines(verdicts.into_iter().flatten())])
}

/// Each remark once, after the sizes that it is made of.
fn by_size<'a, Remarks: IntoIterator<Item = String>>(
    runs: &[Run<'a>],
    remarks: fn(&Run<'a>) -> Remarks,
) -> impl Iterator<Item = String> {
    let made = runs.iter().flat_map(|run| {
        remarks(run)
            .into_iter()
            .map(|remark| (remark, run.instance.n()))
    });
    let grouped = made.into_group_map().into_iter();
    grouped
        .sorted_by(|a, b| (a.1[0], &a.0).cmp(&(b.1[0], &b.0)))
        .map(|(remark, sizes)| format!("n = {}: {remark}", abridged(&sizes)))
}

fn note(label: &str, text: &str) -> String {
    format!("{}: {text}", paint(Tone::Accent, label))
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

fn joined(paragraphs: Vec<String>) -> String {
    paragraphs
        .iter()
        .filter(|paragraph| !paragraph.is_empty())
        .join("\n")
}
