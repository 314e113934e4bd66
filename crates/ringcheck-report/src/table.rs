//! Aligned columns for the terminal.

use crate::text::{Text, Tone, paint};

/// A column's title and alignment.
#[derive(Clone, PartialEq, Eq)]
pub struct Column {
    pub(crate) title: String,
    pub(crate) right: bool,
    width: usize,
}

impl Column {
    /// A column of text.
    pub fn left(title: impl Into<String>) -> Self {
        let title = title.into();
        Self {
            width: title.chars().count(),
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

/// A table's layout. A row may stop short.
pub struct Table {
    columns: Vec<Column>,
    indent: usize,
}

impl Table {
    /// A table with these columns.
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
    pub fn fit(&mut self, row: &[Text]) {
        for (column, cell) in self.columns.iter_mut().zip(row) {
            column.width = column.width.max(cell.width());
        }
    }

    /// The line of titles, or nothing if they are all empty.
    pub fn header(&self) -> Text {
        let title = |column: &Column| paint(Tone::Strong, &column.title);
        let titles: Vec<_> = self.columns.iter().map(title).collect();
        match titles.iter().all(Text::is_empty) {
            true => Text::default(),
            false => self.line(&titles),
        }
    }

    /// One row, with its line break.
    pub fn line(&self, row: &[Text]) -> Text {
        // Spaces are owed until a cell follows them, so that none ends a line.
        let (mut line, mut owed) = (Text::default(), self.indent);
        for (column, cell) in self.columns.iter().zip(row) {
            let padding = column.width.saturating_sub(cell.width());
            let before = if column.right { padding } else { 0 };
            owed += before;
            if !cell.is_empty() {
                line += " ".repeat(std::mem::take(&mut owed));
                line += cell.clone();
            }
            owed += padding - before + 2;
        }
        line + "\n"
    }

    /// The whole table, with each column as wide as its widest cell.
    pub fn render(mut self, rows: impl IntoIterator<Item: IntoIterator<Item: Into<Text>>>) -> Text {
        let rows: Vec<Vec<Text>> = (rows.into_iter())
            .map(|row| row.into_iter().map(Into::into).collect())
            .collect();
        rows.iter().for_each(|row| self.fit(row));
        (rows.iter()).fold(self.header(), |text, row| text + self.line(row))
    }
}
