//! The results of `verify`: in full for one case, as a table for several, as JSON and as a page.

mod axes;
mod chances;
mod csv;
mod diagram;
mod grid;
mod histogram;
mod json;
mod measures;
mod overview;
mod page;
mod sheet;
mod sizes;
mod text;
mod violation;
mod words;

pub use diagram::diagram;
pub use json::json;
pub use text::text;

use crate::text::Text;
use csv::Csv;
use overview::Overview;
use page::Page;
use ringcheck_jobs::{Case, Outcome, Result, Row, Sweep};
use sheet::Sheet;
use strum::{IntoStaticStr, VariantArray};

/// How the results of a sweep are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum SweepFormat {
    /// In full for one case, and as a table for several.
    Text,
    /// One object a line.
    Json,
    /// One record a line, under one header.
    Csv,
    /// Pipe tables, with the remarks as paragraphs.
    Markdown,
    /// `tabular`s, with the remarks as comments.
    Latex,
}

impl SweepFormat {
    /// Every choice.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The word for it in flags.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A report that grows by a row as each case of a sweep ends. It keeps words, and no instances.
pub struct SweepReport {
    format: SweepFormat,
    overview: Overview,
    csv: Csv,
    page: Option<Page>,
}

impl SweepReport {
    /// A report on `sweep`, whose cases are `cases`. Their rows must come in that order.
    pub fn new(sweep: &Sweep, cases: &[Case], format: SweepFormat) -> Self {
        let overview = Overview::new(sweep, cases, format);
        Self {
            format,
            csv: Csv::new(&overview.models, cases),
            overview,
            page: None,
        }
    }

    /// The same report, which also makes a page.
    pub fn with_page(self) -> Self {
        let page = Some(Page::default());
        Self { page, ..self }
    }

    /// What comes before the first row.
    pub fn heading(&self) -> Text {
        match self.format {
            SweepFormat::Text if self.overview.several => self.overview.heading(),
            SweepFormat::Csv => self.csv.header(),
            _ => Text::default(),
        }
    }

    /// What is to be printed now that `row` is known.
    pub fn row(&mut self, row: &Row) -> Result<Text> {
        let lines = self.overview.add(row);
        if let Some(page) = &mut self.page {
            page.add(row, &self.overview)?;
        }
        let several = self.overview.several;
        Ok(match (self.format, &row.outcome) {
            (SweepFormat::Text, Outcome::Verified(run)) if !several => text(run)?,
            (SweepFormat::Text, Outcome::AllSizes(run)) if !several => sizes::text(&row.case, run)?,
            (SweepFormat::Text, _) => lines,
            (SweepFormat::Json, _) => Text::json(&json(row)),
            (SweepFormat::Csv, _) => self.csv.row(row),
            // Their header needs the columns of all the rows.
            (SweepFormat::Markdown | SweepFormat::Latex, _) => Text::default(),
        })
    }

    /// What comes after the last row.
    pub fn summary(&mut self) -> Text {
        let told_in_full = !self.overview.several && self.overview.has_runs();
        let waiting = self.overview.close();
        let overview = &self.overview;
        let document = |table: fn(&Sheet) -> String, remark: fn(Text) -> String| {
            let sheets = [overview.sheet()].into_iter().chain(overview.grids());
            let tables = sheets.map(|sheet| table(&sheet));
            Text::join(tables.chain(overview.footnotes().map(remark)), "\n")
        };
        match self.format {
            SweepFormat::Text if !told_in_full => waiting + overview.summary(),
            SweepFormat::Text | SweepFormat::Json | SweepFormat::Csv => Text::default(),
            SweepFormat::Markdown => document(Sheet::markdown, |it| sheet::markdown(it) + "\n"),
            SweepFormat::Latex => document(Sheet::latex, sheet::latex_comment),
        }
    }

    /// The page on all the rows so far, if one was asked for.
    pub fn page(&self) -> Option<String> {
        Some(self.page.as_ref()?.finish(&self.overview))
    }
}
