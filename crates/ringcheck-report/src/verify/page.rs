//! The HTML report.

use super::overview::{Line, Overview};
use super::violation::{Violation, violations};
use super::{chances, histogram, measures, sizes, words};
use crate::execution::Execution;
use crate::format::seconds;
use crate::html;
use maud::{Markup, html};
use ringcheck_jobs::{Outcome, Result, Row, Run};

/// The sections of the runs so far.
#[derive(Default)]
pub struct Page {
    sections: Vec<Markup>,
    /// The title of the run, if there is to be only one.
    title: Option<String>,
}

impl Page {
    pub fn add(&mut self, row: &Row, several: bool) -> Result<()> {
        let (title, sections) = match &row.outcome {
            Outcome::Verified(run) => (words::title(run), sections(run)?),
            Outcome::AllSizes(run) => (sizes::title(&row.case), sizes::sections(&row.case, run)?),
            Outcome::Skipped(_) | Outcome::NotReached(_) => return Ok(()),
        };
        self.sections.push(html! {
            @if several { h2 id={ "n" (row.case.n) } { (title) } }
            (sections)
        });
        self.title = (!several).then_some(title);
        Ok(())
    }

    pub fn finish(&self, overview: &Overview) -> String {
        let body = html! {
            @if self.title.is_none() { (table(overview)) }
            @for sections in &self.sections { (sections) }
            @for model in &overview.models {
                section { details { summary { "The source of " (model.name()) } pre { (model.source()) } } }
            }
        };
        html::page(self.title.as_ref().unwrap_or(&overview.title), body)
    }
}

fn table(overview: &Overview) -> Markup {
    let mut columns = &[][..];
    let rows = overview.lines.iter().map(|line| match line {
        Line::Titles(titles) => {
            columns = titles;
            html! { @for column in columns { th.number[column.right] { (column.title) } } }
        }
        Line::Cells(n, cells) => html! {
            @let skipped = cells.len() < columns.len();
            @for (index, (cell, column)) in cells.iter().zip(columns).enumerate() {
                @if skipped && index + 1 == cells.len() {
                    td colspan=(columns.len() - index) { (html::cell(cell)) }
                } @else if column.title == "n" && !skipped {
                    td.number { a href={ "#n" (n) } { (n) } }
                } @else {
                    td.number[column.right] { (html::cell(cell)) }
                }
            }
        },
    });
    html! {
        section {
            table { @for row in rows { tr { (row) } } }
            @for remark in overview.remarks() { p { (remark) } }
        }
    }
}

fn sections(run: &Run) -> Result<Markup> {
    let remarks = words::space(run)
        .into_iter()
        .chain(words::inference(run))
        .chain(chances::meaning(run))
        .chain(measures::sentences(run))
        .chain(chances::sentences(run));
    Ok(html! {
        section {
            h2 { (html::verdict(run.verdict())) " " (words::conclusion(run)) }
            @for note in run.instance.model().notes() { p.note { (note) } }
            table {
                @for (name, verdict, remark) in words::verdicts(run) {
                    tr { td { (name) } td { (html::verdict(verdict)) } td.faint { (remark) } }
                }
            }
            @for sentence in remarks.chain(words::limits(run)).chain(words::inevitable(run)) { p { (sentence) } }
            p.faint { "It took " (seconds(run.time)) "." }
        }
        @for violation in violations(run)? { (counterexample(&violation)) }
        (chances::section(run))
        @for (measure, worst_case, distances) in measures::details(run) {
            section {
                h2 { "Distance to the legitimate set, in " (measure) }
                p { "Each start is counted at the most " (measure) " that an execution from it can take." }
                (histogram::chart(&distances.histogram, measure))
                @if let Some(trace) = &distances.execution {
                    h3 { "A worst execution, of " (measures::amount(worst_case, measure)) }
                    (html::viewer(&Execution::of(&run.instance, trace)?))
                } @else if worst_case > 0 {
                    p { "A worst execution did not fit in the limits on memory and time." }
                }
            }
        }
    })
}

/// The section that shows a counterexample.
pub(super) fn counterexample(violation: &Violation) -> Markup {
    html! {
        section {
            h2 { "Counterexample to " (violation.name) }
            @for exhibit in &violation.exhibits {
                p { (exhibit.sentences.join(" ")) }
                @if let Some(execution) = &exhibit.execution { (html::viewer(execution)) }
            }
        }
    }
}
