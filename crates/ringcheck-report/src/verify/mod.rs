//! The results of `verify`: in full for one size, as a table for several, as JSON and as a page.

mod chances;
mod diagram;
mod histogram;
mod json;
mod measures;
mod overview;
mod page;
mod sizes;
mod text;
mod violation;
mod words;

pub use diagram::diagram;
pub use json::json;
pub use text::text;

use crate::Format;
use crate::text::Text;
use overview::Overview;
use page::Page;
use ringcheck_jobs::{Case, Outcome, Result, Row, Sweep};

/// A report that grows by a row as each case of a sweep ends. It keeps words, and no instances.
pub struct SweepReport {
    format: Format,
    overview: Overview,
    page: Option<Page>,
}

impl SweepReport {
    /// A report on `sweep`, whose cases are `cases`.
    pub fn new(sweep: &Sweep, cases: impl Iterator<Item = Case>, format: Format) -> Self {
        Self {
            format,
            overview: Overview::new(sweep, cases),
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
            Format::Text if self.overview.several => self.overview.heading(),
            _ => Text::default(),
        }
    }

    /// What is to be printed now that `row` is known.
    pub fn row(&mut self, row: &Row) -> Result<Text> {
        let lines = self.overview.add(row);
        if let Some(page) = &mut self.page {
            page.add(row, self.overview.several)?;
        }
        Ok(match (self.format, &row.outcome) {
            (Format::Json, _) => Text::json(&json(row)),
            (Format::Text, Outcome::Verified(run)) if !self.overview.several => text(run)?,
            (Format::Text, Outcome::AllSizes(run)) if !self.overview.several => {
                sizes::text(&row.case, run)?
            }
            (Format::Text, _) => lines,
        })
    }

    /// What comes after the last row.
    pub fn summary(&self) -> Text {
        match self.format {
            Format::Text if self.overview.several || !self.overview.has_runs() => {
                self.overview.summary()
            }
            _ => Text::default(),
        }
    }

    /// The page on all the rows so far, if one was asked for.
    pub fn page(&self) -> Option<String> {
        Some(self.page.as_ref()?.finish(&self.overview))
    }
}
