//! The HTML report.

use super::overview::{Line, Overview};
use super::violation::{Violation, violations};
use super::{chances, histogram, measures, sizes, words};
use crate::format::seconds;
use crate::html;
use maud::{Markup, html};
use ringcheck_base::Verdict;
use ringcheck_jobs::{Outcome, Result, Row, Run};
use ringcheck_model::Model;
use std::time::Duration;

/// The sections of the runs so far.
#[derive(Default)]
pub struct Page {
    sections: Vec<Markup>,
    /// The title of the run, if there is to be only one.
    title: Option<String>,
}

impl Page {
    pub fn add(&mut self, row: &Row, overview: &Overview) -> Result<()> {
        let several = overview.several;
        let (title, sections) = match &row.outcome {
            Outcome::Verified(run) => (words::title(run), sections(run)?),
            Outcome::AllSizes(run) => (sizes::title(&row.case), sizes::sections(&row.case, run)?),
            Outcome::Skipped(_) | Outcome::NotReached(_) => return Ok(()),
        };
        self.sections.push(html! {
            @if several { h2 id=(overview.anchor(&row.case)) { (title) } }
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
        html::page(
            self.title.as_ref().unwrap_or(&overview.title),
            body,
            html::words::RING,
        )
    }
}

fn table(overview: &Overview) -> Markup {
    let mut columns = &[][..];
    let rows = overview.lines.iter().map(|line| match line {
        Line::Titles(titles) => {
            columns = titles;
            html! { @for column in columns { th.number[column.right] { (column.title) } } }
        }
        Line::Cells(anchor, cells) => html! {
            @let skipped = cells.len() < columns.len();
            @for (index, (cell, column)) in cells.iter().zip(columns).enumerate() {
                @if skipped && index + 1 == cells.len() {
                    td colspan=(columns.len() - index) { (html::cell(cell)) }
                } @else if column.title == "n" && !skipped {
                    td.number { a href={ "#" (anchor) } { (html::cell(cell)) } }
                } @else {
                    td.number[column.right] { (html::cell(cell)) }
                }
            }
        },
    });
    html! {
        section {
            table.overview { @for row in rows { tr { (row) } } }
            @for grid in overview.grids() { (grid.html()) }
            @for remark in overview.remarks() { p { (remark) } }
        }
    }
}

/// The answer, in few enough lines to leave the first screen to a counterexample.
pub(super) struct Summary<'a> {
    pub verdict: Verdict,
    pub conclusion: String,
    pub notes: &'a [String],
    /// Each property's name, its verdict, and a remark on it or none.
    pub properties: Vec<(String, Verdict, String)>,
    pub sentences: Vec<String>,
}

impl Summary<'_> {
    pub fn markup(&self) -> Markup {
        html! {
            section {
                h2 { (html::verdict(self.verdict)) " " (self.conclusion) }
                ul.verdicts {
                    @for (name, verdict, remark) in &self.properties {
                        li { span { (name) } " " (html::verdict(*verdict)) " " span.faint { (remark) } }
                    }
                }
                @for note in self.notes { p.note { (note) } }
                @for sentence in &self.sentences { p { (html::prose(sentence)) } }
            }
        }
    }
}

/// The section on what was covered, and how.
pub(super) fn coverage(
    model: &Model,
    sentences: impl Iterator<Item = String>,
    time: Duration,
) -> Markup {
    html! {
        section {
            h2 { "What was checked" }
            div.claims { (html::claims(model)) }
            @for sentence in sentences { p { (html::prose(&sentence)) } }
            p.faint { "It took " (seconds(time)) "." }
        }
    }
}

fn sections(run: &Run) -> Result<Markup> {
    let properties =
        words::verdicts(run).map(|(name, verdict, remark)| (name, verdict, remark.into()));
    let answers = measures::sentences(run).chain(chances::sentences(run));
    let summary = Summary {
        verdict: run.verdict(),
        conclusion: words::conclusion(run),
        notes: run.instance.model().notes(),
        properties: properties.collect(),
        sentences: answers.chain(words::limits(run)).collect(),
    };
    let covered = words::space(run)
        .into_iter()
        .chain(words::inference(run))
        .chain(chances::meaning(run))
        .chain(words::inevitable(run));
    Ok(html! {
        (summary.markup())
        @for violation in violations(run)? { (counterexample(&violation)?) }
        (chances::section(run))
        @for (measure, worst_case, distances) in measures::details(run) {
            section {
                h2 { "Distance to the legitimate set, in " (measure) }
                p { "Each start is counted at the most " (measure) " that an execution from it can take." }
                (histogram::chart(&distances.histogram, measure))
                @if let Some(trace) = &distances.execution {
                    h3 { "A worst execution, of " (measures::amount(worst_case, measure)) }
                    @let execution = measures::execution(run, measure, trace)?;
                    (html::viewer(&run.instance, &execution, &format!("worst-{measure}"))?)
                } @else if worst_case > 0 {
                    p { "A worst execution did not fit in the limits on memory and time." }
                }
            }
        }
        (coverage(run.instance.model(), covered, run.time))
    })
}

/// The section that shows a counterexample.
pub(super) fn counterexample(violation: &Violation) -> Result<Markup> {
    let property = violation.name.split(' ').next().unwrap_or_default();
    Ok(html! {
        section {
            h2 { "Counterexample to " (violation.name) }
            @for exhibit in &violation.exhibits {
                p { (html::prose(&exhibit.sentences.join(" "))) }
                @if let Some(execution) = &exhibit.execution {
                    (html::viewer(violation.instance, execution, property)?)
                }
            }
            (chances::end_component(violation.end_component))
        }
    })
}
