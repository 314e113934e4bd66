//! A report in prose, worded once and shown on the terminal or as a page.

use crate::html;
use crate::text;
use crate::text::{Text, Tone, paint};
use maud::{Markup, html};
use ringcheck_base::{Verdict, with_plain_line_ends};

/// The width to which the terminal's paragraphs are broken.
const WIDTH: usize = 96;

/// A report with one answer.
pub struct Document {
    /// What it is about.
    pub title: String,
    /// The colour of the answer, and its word.
    pub verdict: (Verdict, &'static str),
    /// What follows that word.
    pub summary: String,
    /// The reasons for the answer.
    pub sections: Vec<Section>,
}

/// A part of a [`Document`].
pub struct Section {
    /// Its heading.
    pub heading: String,
    /// Its content.
    pub blocks: Vec<Block>,
}

impl Section {
    /// A section of running text.
    pub fn of(heading: impl Into<String>, paragraphs: impl IntoIterator<Item = String>) -> Self {
        Self {
            heading: heading.into(),
            blocks: paragraphs.into_iter().map(Block::Paragraph).collect(),
        }
    }
}

/// A part of a [`Section`].
pub enum Block {
    /// Running text.
    Paragraph(String),
    /// Numbered steps of an argument.
    Steps(Vec<String>),
    /// Lines that are shown as they are.
    Verbatim(String),
    /// A table, which the terminal shows as these lines.
    Grid(Grid, String),
    /// A model, which the page folds away.
    Source(String),
}

/// A table of a page.
pub struct Grid {
    /// How to read it.
    pub caption: String,
    /// The title of each column.
    pub header: Vec<String>,
    /// The text of each cell, and whether it is highlighted.
    pub rows: Vec<Vec<(String, bool)>>,
}

impl Grid {
    fn markup(&self) -> Markup {
        html! {
            div.scroll { table {
                thead { tr { @for title in &self.header { th { (title) } } } }
                tbody { @for row in &self.rows { tr { @for (text, marked) in row {
                    td { @if *marked { mark { (text) } } @else { (text) } }
                } } } }
            } }
            p.faint { (html::prose(&self.caption)) }
        }
    }
}

/// Breaks `text` into lines that begin with `first`, and then with `rest`.
pub fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let mut lines = vec![first.to_owned()];
    for (index, word) in text.split(' ').enumerate() {
        let last = lines.len() - 1;
        match index {
            0 => lines[last] += word,
            _ if lines[last].len() + word.len() < WIDTH => lines[last] += &format!(" {word}"),
            _ => lines.push(format!("{rest}{word}")),
        }
    }
    lines.join("\n") + "\n"
}

impl Document {
    /// For the terminal, where the answer comes last.
    pub fn text(&self) -> Text {
        let mut text = paint(Tone::Strong, &self.title) + "\n";
        for section in &self.sections {
            let blocks: Text = section.blocks.iter().map(Block::text).collect();
            text += text!["\n", paint(Tone::Strong, &section.heading), "\n", blocks];
        }
        let (verdict, word) = self.verdict;
        text![
            text,
            "\n",
            paint(verdict, word),
            format!(": {}\n", self.summary)
        ]
    }

    /// For the terminal, as `model` followed by the answer and its paragraphs in comments, so that
    /// all of it can be saved as a model. Without a model there are no comment marks.
    pub fn after_model(&self, model: Option<&str>, notes: &[String]) -> Text {
        let margin = model.map_or("", |_| "# ");
        let answer = format!("{}: {}", self.verdict.1, self.summary);
        let blocks = self.sections.iter().flat_map(|section| &section.blocks);
        let paragraphs = blocks.filter_map(|block| match block {
            Block::Paragraph(text) => Some(text),
            _ => None,
        });
        // A line break in a file's name would otherwise end the comment.
        let line = |text: &String| with_plain_line_ends(text).replace('\n', " ");
        let lines = [&self.title, &answer]
            .into_iter()
            .chain(paragraphs)
            .chain(notes);
        let lines = lines.map(|text| wrapped(&line(text), margin, margin));
        String::from_iter(
            model
                .map(|model| format!("{model}\n"))
                .into_iter()
                .chain(lines),
        )
        .into()
    }

    /// As a page, where the answer comes first.
    pub fn page(&self) -> String {
        let body = html! {
            section { p { (html::badge(self.verdict.0, self.verdict.1)) " " (self.summary) } }
            @for section in &self.sections {
                section {
                    h2 { (section.heading) }
                    @for block in &section.blocks {
                        @match block {
                            Block::Paragraph(text) => p { (html::prose(text)) },
                            Block::Steps(steps) => ol { @for step in steps { li { (step) } } },
                            Block::Verbatim(text) => pre { (text) },
                            Block::Grid(grid, _) => (grid.markup()),
                            Block::Source(text) => details { summary { "The model" } pre { (text) } },
                        }
                    }
                }
            }
        };
        html::page(&self.title, body, html::words::RING)
    }
}

impl Block {
    fn text(&self) -> String {
        match self {
            Self::Paragraph(text) => wrapped(text, "  ", "  "),
            Self::Steps(steps) => (steps.iter().zip(1..))
                .map(|(step, number)| wrapped(step, &format!("  {number}. "), "     "))
                .collect(),
            Self::Grid(_, text) if text.is_empty() => String::new(),
            Self::Verbatim(text) | Self::Grid(_, text) | Self::Source(text) => (text.lines())
                .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
                .fold("\n".to_owned(), |text, line| text + &line),
        }
    }
}
