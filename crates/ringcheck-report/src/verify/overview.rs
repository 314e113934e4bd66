//! The table of several cases, one row each, and the remarks below it.

use super::axes::Axes;
use super::grid::{self, Judged};
use super::sheet::Sheet;
use super::words::{self, label, note};
use super::{SweepFormat, sizes};
use crate::format::{WIDEST_MAGNITUDE, abridged, counted, grouped, magnitude, seconds};
use crate::table::{Column, Table};
use crate::text;
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use ringcheck_base::Verdict;
use ringcheck_jobs::{Case, Outcome, Row, Run, Sweep};
use ringcheck_model::Model;
use ringcheck_verify::{Coverage, SizesFinding};
use std::collections::HashMap;

pub enum Line {
    /// The titles, which come again wherever a case has other properties than the one before.
    Titles(Vec<Column>),
    /// The anchor of a case in a page, and its cells. Those of a case that did not run stop short.
    Cells(String, Vec<Text>),
}

pub struct Overview {
    pub title: String,
    pub several: bool,
    pub models: Vec<Model>,
    pub lines: Vec<Line>,
    axes: Axes,
    /// Whether a case that a limit kept from starting has a row. A remark names it in any case.
    lists_unreached: bool,
    /// The sizes at which a const has no value.
    without_case: Vec<usize>,
    /// The columns that tell the cases apart.
    names: Vec<Column>,
    /// The columns in force, or none before the first run.
    columns: Vec<Column>,
    printed: usize,
    cases: Vec<Judged>,
    /// Remarks, each with the indices of the cases that it is made of.
    remarks: HashMap<String, Vec<usize>>,
    pointers: Vec<String>,
}

impl Overview {
    pub fn new(sweep: &Sweep, cases: &[Case], format: SweepFormat) -> Self {
        let models = cases.iter().map(|case| &case.model);
        let models = models.unique_by(|it| it.name()).cloned().collect_vec();
        let name = match &models[..] {
            [model] => model.name(),
            _ => "The algorithm for each size",
        };
        let axes = Axes::new(cases);
        let shared = axes.shared.iter().map(String::as_str);
        let title = [name].into_iter().chain(shared).join(", ");
        let sizes = sweep.sizes.iter().copied();
        let without_case = sizes.filter(|&n| !axes.has_size(n)).collect_vec();
        Self {
            title,
            several: cases.len() + without_case.len() > 1,
            models,
            lines: Vec::new(),
            lists_unreached: axes.combines() || format != SweepFormat::Text,
            axes,
            without_case,
            names: Vec::new(),
            columns: Vec::new(),
            printed: 0,
            cases: Vec::new(),
            remarks: HashMap::new(),
            pointers: Vec::new(),
        }
    }

    pub fn has_runs(&self) -> bool {
        !self.columns.is_empty()
    }

    pub fn heading(&self) -> Text {
        paint(Tone::Strong, &self.title) + "\n\n"
    }

    pub fn anchor(&self, case: &Case) -> String {
        self.axes.anchor(&self.axes.point(case))
    }

    /// Takes `row` in, and gives the lines that can now be printed. Cases that did not run wait for
    /// the first that does, which tells what the columns are.
    pub fn add(&mut self, row: &Row) -> Text {
        let point = self.axes.point(&row.case);
        let anchor = self.axes.anchor(&point);
        let names = self.model_cell(&row.case).into_iter();
        let mut cells: Vec<_>;
        (self.names, cells) = names.chain(self.axes.cells(&point)).unzip();
        let inference = row.run().and_then(words::inference);
        for remark in inference.into_iter().chain(limits(row)) {
            (self.remarks.entry(remark).or_default()).push(self.cases.len());
        }
        self.cases.push((point, row.verdict()));
        self.pointers.extend(row.run().and_then(words::inevitable));
        let (titles, found): (Vec<_>, Vec<_>) = match &row.outcome {
            Outcome::NotReached(_) if !self.lists_unreached => return Text::default(),
            Outcome::NotReached(_) => (vec![], vec![text![Verdict::Unknown, ": not reached"]]),
            Outcome::Skipped(unmet) => {
                let reason = format!("skipped: {}", unmet.message());
                (vec![], vec![paint(Tone::Faint, reason)])
            }
            Outcome::Verified(run) => results(run).into_iter().unzip(),
            Outcome::AllSizes(run) => sizes::results(run).into_iter().unzip(),
        };
        if !titles.is_empty() {
            self.entitle(titles);
        }
        cells.extend(found);
        self.lines.push(Line::Cells(anchor, cells));
        self.unprinted()
    }

    /// The lines that still wait, as no case has run.
    pub fn close(&mut self) -> Text {
        if !self.has_runs() && !self.lines.is_empty() {
            self.entitle(vec![Column::left("verdict")]);
        }
        self.unprinted()
    }

    fn entitle(&mut self, results: Vec<Column>) {
        let columns = [self.names.clone(), results].concat();
        if columns != self.columns {
            (self.lines).insert(self.printed, Line::Titles(columns.clone()));
            self.columns = columns;
        }
    }

    fn unprinted(&mut self) -> Text {
        if !self.has_runs() {
            return Text::default();
        }
        let table = Table::new(self.columns.clone());
        let first = std::mem::replace(&mut self.printed, self.lines.len());
        let line = |line: &Line| match line {
            Line::Titles(_) => table.header(),
            Line::Cells(_, cells) => table.line(cells),
        };
        self.lines[first..].iter().map(line).collect()
    }

    fn model_cell(&self, case: &Case) -> Option<(Column, Text)> {
        let widest = self.models.iter().map(|model| model.name().len()).max()?;
        let column = Column::left("model").at_least(widest);
        (self.models.len() > 1).then(|| (column, case.model.name().into()))
    }

    /// The table under one header, which has the columns of all its rows.
    pub fn sheet(&self) -> Sheet {
        let named = self.names.len();
        let find = |among: &[Column], column: &Column| {
            among.iter().position(|it| it.title == column.title)
        };
        let mut results: Vec<Column> = Vec::new();
        for line in &self.lines {
            let Line::Titles(titles) = line else { continue };
            // A new column goes before the known one that follows it.
            let mut place = results.len();
            for column in titles[named..].iter().rev() {
                match find(&results, column) {
                    Some(known) => place = known,
                    None => results.insert(place, column.clone()),
                }
            }
        }
        let (mut own, mut rows) = (&[][..], Vec::new());
        for line in &self.lines {
            match line {
                Line::Titles(titles) => own = &titles[named..],
                Line::Cells(_, cells) if cells.len() < named + own.len() => {
                    rows.push(cells.clone());
                }
                Line::Cells(_, cells) => {
                    let (names, found) = cells.split_at(named);
                    let cell = |it| find(own, it).map_or("-".into(), |at| found[at].clone());
                    let cells = names.iter().cloned().chain(results.iter().map(cell));
                    rows.push(cells.collect());
                }
            }
        }
        Sheet {
            caption: self.title.clone(),
            columns: [self.names.clone(), results].concat(),
            rows,
        }
    }

    pub fn grids(&self) -> Vec<Sheet> {
        grid::grids(&self.axes, &self.cases)
    }

    /// Each remark once, after the cases that it is made of.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let sizes = Some(abridged(&self.without_case)).filter(|sizes| !sizes.is_empty());
        let empty = sizes.map(|it| format!("n = {it}: Skipped, as a const's set is empty."));
        let remarks = (self.remarks.iter()).sorted_by_key(|&(remark, cases)| (cases[0], remark));
        empty.into_iter().chain(remarks.map(|(remark, cases)| {
            let points = cases.iter().map(|&case| &self.cases[case].0);
            format!("{}: {remark}", self.axes.group(&points.collect_vec()))
        }))
    }

    /// The models' notes, the remarks, and the pointers to other commands.
    pub fn footnotes(&self) -> impl Iterator<Item = Text> {
        let notes = self.models.iter().flat_map(|model| {
            let label = match self.models.len() {
                1 => "note".to_owned(),
                _ => format!("note on {}", model.name()),
            };
            model.notes().iter().map(move |text| note(&label, text))
        });
        let pointers = self.pointers.iter().unique().cloned();
        notes.chain(self.remarks().chain(pointers).map(Text::from))
    }

    /// The grids, footnotes and verdicts of all the cases.
    pub fn summary(&self) -> Text {
        let judged = self.cases.iter();
        let points = judged.filter_map(|(point, verdict)| Some(((*verdict)?, point)));
        let points = points.into_group_map().into_iter();
        let verdicts = points.sorted_by_key(|it| it.0).map(|(verdict, points)| {
            let (which, noun) = match self.axes.combines() {
                true => (counted(points.len(), "case"), "case"),
                false => (self.axes.group(&points), "size"),
            };
            let line = text![verdict, ": ", which];
            match (verdict, self.axes.flags(points[0])) {
                (Verdict::Fail, flags) => {
                    line + format!(" (one {noun} alone, as in {flags}, shows why)")
                }
                _ => line,
            }
        });
        let grids = self.grids().into_iter().map(Sheet::text);
        let parts = grids.chain([Text::lines(self.footnotes()), Text::lines(verdicts)]);
        text!["\n", Text::join(parts, "\n")]
    }
}

/// A sentence on each limit that a case met.
pub fn limits(row: &Row) -> Vec<String> {
    let undecided = |limit| format!("Undecided: {limit}.");
    match &row.outcome {
        Outcome::Skipped(_) => Vec::new(),
        Outcome::NotReached(limit) => vec![undecided(limit)],
        Outcome::Verified(run) => words::limits(run),
        Outcome::AllSizes(run) => (run.report.findings.iter())
            .filter_map(|(_, finding)| match finding {
                SizesFinding::Unknown { limit, .. } => Some(undecided(limit)),
                _ => None,
            })
            .unique()
            .collect(),
    }
}

/// What a run found, each under its column. The columns have room for any run, as rows are printed
/// before the later ones are known.
fn results(run: &Run) -> Vec<(Column, Text)> {
    let report = &run.report;
    let number = |title, room, cell: Option<String>| {
        let cell = cell.unwrap_or("-".to_owned());
        (Column::right(title).at_least(room), cell.into())
    };
    let mut cells = vec![
        number(
            "configurations",
            WIDEST_MAGNITUDE,
            Some(magnitude(&report.configurations)),
        ),
        number("legitimate", 0, report.legitimate.as_ref().map(magnitude)),
    ];
    cells.extend(report.findings.iter().map(|(property, finding)| {
        (
            Column::left(label(*property, run.instance.spec())),
            finding.verdict().into(),
        )
    }));
    cells.extend(super::measures::cells(run));
    cells.extend(super::chances::cells(run));
    let visited = match &report.coverage {
        Coverage::Nothing | Coverage::AllSizes => None,
        Coverage::Explicit => words::is_decided(run).then(|| "all".to_owned()),
        Coverage::Reduced(reduction) if reduction.exhausted => Some(grouped(reduction.visited)),
        Coverage::Reduced(reduction) => Some(grouped(reduction.visited) + "+"),
    };
    let engine = Column::left("engine").at_least("all-sizes".len());
    cells.extend([
        (engine, report.engine.name().into()),
        number("visited", "12,345,678".len(), visited),
        number("time", "12.345 s".len(), Some(seconds(run.time))),
    ]);
    cells
}
