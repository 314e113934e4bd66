//! The table of several cases, one row each, and the remarks below it.

use super::sizes;
use super::words::{self, label, note};
use crate::format::{WIDEST_MAGNITUDE, abridged, grouped, magnitude, schedule, seconds};
use crate::table::{Column, Table};
use crate::text;
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use ringcheck_base::Verdict;
use ringcheck_jobs::{Case, Outcome, Row, Run, Sweep};
use ringcheck_model::Model;
use ringcheck_verify::Coverage;

pub enum Line {
    /// The titles, which come again wherever a case has other properties than the one before.
    Titles(Vec<Column>),
    /// The cells of the case with this n. Those of a skipped case stop short.
    Cells(usize, Vec<Text>),
}

pub struct Overview {
    pub title: String,
    pub several: bool,
    pub models: Vec<Model>,
    pub lines: Vec<Line>,
    widest_n: usize,
    /// The columns in force, or none before the first run.
    columns: Vec<Column>,
    printed: usize,
    /// Remarks, each with a size that it is made of.
    remarks: Vec<(String, usize)>,
    pointers: Vec<String>,
    verdicts: Vec<(Verdict, usize)>,
}

impl Overview {
    pub fn new(sweep: &Sweep, cases: impl Iterator<Item = Case>) -> Self {
        let cases = cases.collect_vec();
        let models = cases.iter().map(|case| &case.model);
        let models = models.unique_by(|it| it.name()).cloned().collect_vec();
        let name = match &models[..] {
            [model] => model.name(),
            _ => "The algorithm for each size",
        };
        let set = (sweep.overrides.set.iter()).map(|(name, value)| format!("{name} = {value}"));
        let schedules = (cases.iter()).map(|it| schedule(it.options.daemon, it.options.fairness));
        let mut title = [name.to_owned()]
            .into_iter()
            .chain(set)
            .chain(schedules.unique());
        let widths = cases.iter().map(|case| case.sizes().len());
        Self {
            title: title.join(", "),
            several: cases.len() > 1,
            models,
            lines: Vec::new(),
            widest_n: widths.max().unwrap_or(0),
            columns: Vec::new(),
            printed: 0,
            remarks: Vec::new(),
            pointers: Vec::new(),
            verdicts: Vec::new(),
        }
    }

    pub fn has_runs(&self) -> bool {
        !self.columns.is_empty()
    }

    pub fn heading(&self) -> Text {
        paint(Tone::Strong, &self.title) + "\n\n"
    }

    /// Takes `row` in, and gives the lines that can now be printed. Skipped cases wait for the
    /// first run, which tells what the columns are.
    pub fn add(&mut self, row: &Row) -> Text {
        let n = row.case.n;
        self.verdicts.extend(row.verdict().map(|it| (it, n)));
        let (mut columns, mut cells): (Vec<_>, Vec<_>) = self.name(&row.case).into_iter().unzip();
        let results = match &row.outcome {
            Outcome::NotReached(limit) => {
                self.remarks.push((format!("Undecided: {limit}."), n));
                return Text::default();
            }
            Outcome::Skipped(unmet) => {
                cells.push(paint(Tone::Faint, format!("skipped: {}", unmet.message())));
                None
            }
            Outcome::Verified(run) => {
                let remarks = words::inference(run).into_iter().chain(words::limits(run));
                self.remarks.extend(remarks.map(|remark| (remark, n)));
                self.pointers.extend(words::inevitable(run));
                Some(results(run))
            }
            Outcome::AllSizes(run) => Some(sizes::results(run)),
        };
        if let Some(results) = results {
            for (column, cell) in results {
                columns.push(column);
                cells.push(cell);
            }
            if columns != self.columns {
                self.lines
                    .insert(self.printed, Line::Titles(columns.clone()));
                self.columns = columns;
            }
        }
        self.lines.push(Line::Cells(n, cells));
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

    /// The cells that tell a case from the others.
    fn name(&self, case: &Case) -> Vec<(Column, Text)> {
        let mut cells = Vec::new();
        if let Some(widest) = self.models.iter().map(|model| model.name().len()).max()
            && self.models.len() > 1
        {
            cells.push((
                Column::left("model").at_least(widest),
                case.model.name().into(),
            ));
        }
        let n = Column::right("n").at_least(self.widest_n);
        cells.push((n, case.sizes().into()));
        cells
    }

    /// Each remark once, after the sizes that it is made of.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let grouped = self.remarks.iter().cloned().into_group_map().into_iter();
        grouped
            .sorted_by(|a, b| (a.1[0], &a.0).cmp(&(b.1[0], &b.0)))
            .map(|(remark, sizes)| format!("n = {}: {remark}", abridged(&sizes)))
    }

    /// The notes, limits and verdicts of all the cases.
    pub fn summary(&self) -> Text {
        let notes = self.models.iter().flat_map(|model| {
            let label = match self.models.len() {
                1 => "note".to_owned(),
                _ => format!("note on {}", model.name()),
            };
            model.notes().iter().map(move |text| note(&label, text))
        });
        let remarks = self.remarks().chain(self.pointers.iter().cloned());
        let remarks = Text::lines(notes) + Text::lines(remarks);
        let sizes = self.verdicts.iter().copied().into_group_map();
        let verdicts = sizes.into_iter().sorted().map(|(verdict, sizes)| {
            let line = text![verdict, ": n = ", abridged(&sizes)];
            match verdict {
                Verdict::Fail => {
                    line + format!(" (one size alone, as in --n {}, shows why)", sizes[0])
                }
                _ => line,
            }
        });
        text!["\n", Text::join([remarks, Text::lines(verdicts)], "\n")]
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
