//! Aligned columns for the terminal.

use crate::terminal::{Tone, paint, width};

/// A column's title and alignment.
pub struct Column {
    title: String,
    right: bool,
    width: usize,
}

impl Column {
    /// A column of text.
    pub fn left(title: impl Into<String>) -> Self {
        let title = title.into();
        Self {
            width: width(&title),
            title,
            right: false,
        }
    }

    /// A column of numbers.
    pub fn right(title: impl Into<String>) -> Self {
        Self {
            right: true,
            ..Self::left(title)
        }
    }

    /// The same column, with room for cells of `width` that are not known yet.
    pub fn at_least(self, width: usize) -> Self {
        Self {
            width: self.width.max(width),
            ..self
        }
    }
}

/// A table's layout. Cells may be painted, and a row may stop short.
pub struct Table {
    columns: Vec<Column>,
    indent: usize,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            indent: 0,
        }
    }

    /// The same table, two spaces in.
    pub fn indented(self) -> Self {
        Self { indent: 2, ..self }
    }

    /// Widens the columns to hold `row`.
    pub fn fit(&mut self, row: &[String]) {
        for (column, cell) in self.columns.iter_mut().zip(row) {
            column.width = column.width.max(width(cell));
        }
    }

    /// The line of titles, or nothing if they are all empty.
    pub fn header(&self) -> String {
        let titles: Vec<_> = self
            .columns
            .iter()
            .map(|column| column.title.clone())
            .collect();
        match self.line(&titles).trim_end() {
            "" => String::new(),
            line => paint(Tone::Strong, line) + "\n",
        }
    }

    /// One row, with its line break.
    pub fn line(&self, row: &[String]) -> String {
        let mut line = " ".repeat(self.indent);
        for (column, cell) in self.columns.iter().zip(row) {
            let padding = " ".repeat(column.width.saturating_sub(width(cell)));
            line.extend(if column.right {
                [&padding, cell, "  "]
            } else {
                [cell, &padding, "  "]
            });
        }
        line.truncate(line.trim_end().len());
        line + "\n"
    }

    /// The whole table, with each column as wide as its widest cell.
    pub fn render(mut self, rows: &[Vec<String>]) -> String {
        rows.iter().for_each(|row| self.fit(row));
        rows.iter()
            .fold(self.header(), |text, row| text + &self.line(row))
    }
}
