//! A report in prose, worded once and shown on the terminal or as a page.

use crate::execution::Execution;
use crate::html;
use crate::text;
use crate::text::{Text, Tone, paint};
use maud::html;
use ringcheck_base::Verdict;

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

/// A part of a [`Section`].
pub enum Block {
    /// Running text.
    Paragraph(String),
    /// Numbered steps of an argument.
    Steps(Vec<String>),
    /// Lines that are shown as they are.
    Verbatim(String),
    /// An execution with its caption, which only the page shows.
    Viewer(Execution, String),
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

    /// As a page, where the answer comes first.
    pub fn page(&self) -> String {
        let body = html! {
            section { p { (html::badge(self.verdict.0, self.verdict.1)) " " (self.summary) } }
            @for section in &self.sections {
                section {
                    h2 { (section.heading) }
                    @for block in &section.blocks {
                        @match block {
                            Block::Paragraph(text) => p { (text) },
                            Block::Steps(steps) => ol { @for step in steps { li { (step) } } },
                            Block::Verbatim(text) => pre { (text) },
                            Block::Viewer(execution, caption) => {
                                (html::viewer(execution))
                                p.faint { (caption) }
                            }
                        }
                    }
                }
            }
        };
        html::page(&self.title, body)
    }
}

impl Block {
    fn text(&self) -> String {
        match self {
            Self::Paragraph(text) => wrapped(text, "  ", "  "),
            Self::Steps(steps) => (steps.iter().zip(1..))
                .map(|(step, number)| wrapped(step, &format!("  {number}. "), "     "))
                .collect(),
            Self::Verbatim(text) => (text.lines())
                .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
                .fold("\n".to_owned(), |text, line| text + &line),
            Self::Viewer(..) => String::new(),
        }
    }
}
