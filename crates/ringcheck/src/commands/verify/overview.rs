//! The table of several sizes, one row each. Its layout is settled before any is verified.

use super::words::label;
use super::{Args, Run};
use crate::format::{grouped, magnitude, seconds};
use crate::load::{self, Size};
use crate::table::{Column, Table};
use crate::terminal::{self, Tone, paint};
use itertools::Itertools;
use ringcheck_base::Verdict;
use ringcheck_model::Property;
use ringcheck_verify::{Coverage, Steps};

pub enum Cell {
    Text(String),
    Verdict(Verdict),
    /// A remark that takes the rest of the row.
    Rest(String),
}

pub struct Overview {
    pub title: String,
    /// Each column's title, and whether it holds numbers.
    pub columns: Vec<(String, bool)>,
    properties: Vec<Property>,
    several_models: bool,
    table: Table,
}

impl Overview {
    pub fn new(sizes: &[Size], args: &Args) -> Self {
        let instances = sizes.iter().filter_map(|size| size.instance.as_ref().ok());
        let specs = instances.map(|instance| instance.spec());
        let properties = specs
            .clone()
            .flat_map(|spec| spec.properties())
            .unique()
            .collect_vec();
        let k = specs
            .map(|spec| spec.privileges)
            .all_equal_value()
            .ok()
            .flatten();
        let several_models = !sizes.iter().map(|size| size.model.name()).all_equal();

        let mut columns = Vec::new();
        let mut add =
            |title: &str, numbers, room| columns.push(((title.to_owned(), numbers), room));
        if several_models {
            add("model", false, 0);
        }
        add("n", true, 0);
        add("configurations", true, 0);
        add("legitimate", true, 0);
        properties
            .iter()
            .for_each(|&property| add(&label(property, k), false, 0));
        if args.steps {
            add("steps", true, "unbounded".len());
        }
        add("engine", false, "explicit".len());
        add("visited", true, "12,345,678".len());
        add("time", true, "12.345 s".len());
        let table = Table::new(
            columns
                .iter()
                .map(|((title, numbers), room)| match numbers {
                    true => Column::right(title).at_least(*room),
                    false => Column::left(title).at_least(*room),
                }),
        );

        let name = match several_models {
            true => "The algorithm for each size",
            false => sizes[0].model.name(),
        };
        let overrides = &args.overrides;
        let set = overrides
            .set
            .iter()
            .map(|(name, value)| format!("{name} = {value}"));
        let schedules = sizes.iter().map(|Size { model, .. }| {
            load::schedule(overrides.daemon(model), overrides.fairness(model))
        });
        let title = [name.to_owned()]
            .into_iter()
            .chain(set)
            .chain(schedules.unique())
            .join(", ");
        let columns = columns.into_iter().map(|(column, _)| column).collect();
        let mut overview = Self {
            title,
            columns,
            properties,
            several_models,
            table,
        };
        for size in sizes {
            let known = overview.known(size);
            overview.table.fit(&known);
        }
        overview
    }

    /// The cells that are known beforehand.
    fn known(&self, size: &Size) -> Vec<String> {
        let model = self.several_models.then(|| size.model.name().to_owned());
        let count = size
            .instance
            .iter()
            .map(|instance| magnitude(&instance.configurations()));
        model
            .into_iter()
            .chain([size.n.to_string()])
            .chain(count)
            .collect()
    }

    /// The row of a size, which has a run unless it is skipped.
    pub fn cells(&self, size: &Size, run: Option<&Run>) -> Vec<Cell> {
        let mut cells = self.known(size).into_iter().map(Cell::Text).collect_vec();
        if let Err(unmet) = &size.instance {
            cells.push(Cell::Rest(format!("skipped: {}", unmet.message())));
        }
        let Some(run @ Run { report, time, .. }) = run else {
            return cells;
        };
        let text = |text: Option<String>| Cell::Text(text.unwrap_or("-".to_owned()));
        cells.push(text(report.legitimate.as_ref().map(magnitude)));
        cells.extend(self.properties.iter().map(|wanted| {
            let found = report
                .findings
                .iter()
                .find(|(property, _)| property == wanted);
            found.map_or(text(None), |(_, finding)| Cell::Verdict(finding.verdict()))
        }));
        cells.extend(report.steps.iter().map(|steps| match steps {
            Steps::Bounded { worst_case, .. } => Cell::Text(grouped(*worst_case)),
            Steps::Unbounded => Cell::Text("unbounded".to_owned()),
            Steps::Unknown(_) => Cell::Verdict(Verdict::Unknown),
        }));
        cells.push(Cell::Text(report.engine.to_string()));
        cells.push(text(match &report.coverage {
            Coverage::Nothing => None,
            Coverage::Explicit => run.is_decided().then(|| "all".to_owned()),
            Coverage::Reduced(reduction) if reduction.exhausted => Some(grouped(reduction.visited)),
            Coverage::Reduced(reduction) => Some(grouped(reduction.visited) + "+"),
        }));
        cells.push(Cell::Text(seconds(*time)));
        cells
    }

    pub fn header(&self) -> String {
        format!(
            "{}\n\n{}",
            paint(Tone::Strong, &self.title),
            self.table.header()
        )
    }

    pub fn line(&self, size: &Size, run: Option<&Run>) -> String {
        let cells = self.cells(size, run).into_iter().map(|cell| match cell {
            Cell::Text(text) => text,
            Cell::Verdict(verdict) => terminal::verdict(verdict),
            Cell::Rest(text) => paint(Tone::Faint, text),
        });
        self.table.line(&cells.collect_vec())
    }
}
