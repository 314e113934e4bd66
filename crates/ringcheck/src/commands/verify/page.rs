//! The HTML report.

use super::overview::{Cell, Overview};
use super::{Run, histogram};
use crate::execution::Execution;
use crate::format::{counted, seconds};
use crate::html;
use crate::load::Size;
use crate::status::Result;
use itertools::Itertools;
use maud::{Markup, html};
use ringcheck_verify::Steps;

pub fn report(overview: &Overview, sizes: &[Size], runs: &[Run]) -> Result<String> {
    let several = sizes.len() > 1;
    let models = sizes
        .iter()
        .map(|size| &size.model)
        .unique_by(|model| model.name());
    let body = html! {
        @if several { (table(overview, sizes, runs)) }
        @for run in runs {
            @if several { h2 id={ "n" (run.instance.n()) } { (run.title()) } }
            (sections(run)?)
        }
        @for model in models {
            section { details { summary { "The source of " (model.name()) } pre { (model.source()) } } }
        }
    };
    let title = if several {
        overview.title.clone()
    } else {
        runs[0].title()
    };
    Ok(html::page(&title, body))
}

fn table(overview: &Overview, sizes: &[Size], runs: &[Run]) -> Markup {
    html! {
        section { table {
            tr { @for (title, numbers) in &overview.columns { th.number[*numbers] { (title) } } }
            @for size in sizes {
                @let run = runs.iter().find(|run| run.instance.n() == size.n);
                tr {
                    @for (cell, (title, numbers)) in overview.cells(size, run).iter().zip(&overview.columns) {
                        @match cell {
                            Cell::Text(n) if title == "n" && run.is_some() => td.number { a href={ "#n" (n) } { (n) } },
                            Cell::Text(text) => td.number[*numbers] { (text) },
                            Cell::Verdict(verdict) => td.number[*numbers] { (html::verdict(*verdict)) },
                            Cell::Rest(text) => td.faint colspan=(overview.columns.len()) { (text) },
                        }
                    }
                }
            }
        } }
    }
}

fn sections(run: &Run) -> Result<Markup> {
    let remarks = run
        .space()
        .into_iter()
        .chain(run.inference())
        .chain(run.steps());
    Ok(html! {
        section {
            h2 { (html::verdict(run.outcome())) " " (run.conclusion()) }
            @for note in run.instance.model().notes() { p.note { (note) } }
            table {
                @for (name, verdict, remark) in run.verdicts() {
                    tr { td { (name) } td { (html::verdict(verdict)) } td.faint { (remark) } }
                }
            }
            @for sentence in remarks.chain(run.limits()).chain(run.inevitable()) { p { (sentence) } }
            p.faint { "It took " (seconds(run.time)) "." }
        }
        @for violation in run.violations()? {
            section {
                h2 { "Counterexample to " (violation.name) }
                @for exhibit in &violation.exhibits {
                    p { (exhibit.sentences.join(" ")) }
                    @if let Some(execution) = &exhibit.execution { (html::viewer(execution)) }
                }
            }
        }
        @if let Some(Steps::Bounded { distances: Some(distances), .. }) = &run.report.steps {
            section {
                h2 { "Distance to the legitimate set" }
                p { "Each configuration is counted at the most steps that an execution from it can take." }
                (histogram::chart(&distances.histogram))
                @if let Some(trace) = &distances.execution {
                    h3 { "A worst execution, of " (counted(trace.steps.len(), "step")) }
                    (html::viewer(&Execution::of(run.instance, trace)?))
                } @else {
                    p { "A worst execution did not fit in the limits on memory and time." }
                }
            }
        }
    })
}
