//! The terminal report on one size.

use super::violation::{Violation, violations};
use super::words::{self, note};
use super::{chances, measures};
use crate::format::seconds;
use crate::table::{Column, Table};
use crate::text::{Text, Tone, paint};
use crate::{text, trace_table};
use ringcheck_jobs::{Result, Run};

/// All that a run found, with its counterexamples.
pub fn text(run: &Run) -> Result<Text> {
    let notes = run.instance.model().notes().iter();
    let verdicts = words::verdicts(run)
        .map(|(name, verdict, remark)| [Text::from(name), verdict.into(), remark.into()]);
    let mut paragraphs = vec![
        paint(Tone::Strong, words::title(run))
            + "\n"
            + Text::lines(notes.map(|it| note("note", it))),
        Text::lines(words::space(run))
            + Text::lines(words::inference(run))
            + Text::lines(chances::meaning(run)),
        Table::new([""; 3].map(Column::left))
            .indented()
            .render(verdicts),
        Text::lines(measures::sentences(run)) + Text::lines(chances::sentences(run)),
    ];
    paragraphs.extend(violations(run)?.into_iter().flat_map(counterexample));
    paragraphs.extend(measures::paragraphs(run)?);
    let remarks = Text::lines(words::limits(run)) + Text::lines(words::inevitable(run));
    let conclusion = format!(": {} ({})\n", words::conclusion(run), seconds(run.time));
    paragraphs.push(text![remarks, run.verdict(), conclusion]);
    Ok(Text::join(paragraphs, "\n"))
}

/// The paragraphs that show a counterexample.
pub(super) fn counterexample(violation: Violation) -> Vec<Text> {
    let mut heading = Some(paint(
        Tone::Bad,
        format!("Counterexample to {}", violation.name),
    ));
    let mut paragraphs = Vec::new();
    for exhibit in violation.exhibits {
        paragraphs.push(Text::lines(heading.take()) + Text::lines(exhibit.sentences));
        paragraphs.extend(exhibit.execution.as_ref().map(trace_table::render));
    }
    paragraphs
}
