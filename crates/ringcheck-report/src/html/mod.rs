//! The parts that all HTML reports share. A report is one file that needs no network.
//!
//! Users' text enters a page only through `maud`, which escapes it, and the script sets it only as
//! the text of a node.

mod rules;
mod viewer;
pub(crate) mod words;

pub use rules::claims;
pub use viewer::viewer;

use crate::text::{Text, Tone};
use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use ringcheck_base::Verdict;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

const STYLE: &str = concat!(include_str!("page.css"), include_str!("viewer.css"));
/// The modules of the script, each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("parts.js"),
    include_str!("ring.js"),
    include_str!("diagram.js"),
    include_str!("viewer.js"),
    include_str!("page.js"),
];

/// A whole page, headed by `title`. Put each part of `body` in a `section`; page.css has the classes.
/// The page ends in the entries of `glossary` that it needs.
pub(crate) fn page(title: &str, body: Markup, glossary: &[words::GlossaryEntry]) -> String {
    // Joined into one module, they need no imports.
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script = lines.filter(|line| !line.starts_with("import ")).join("\n");
    let words = words::section(glossary, &[title, &body.0]);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) " – ringcheck" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    header { h1 { (title) } a href="#words" { "What the words mean" } }
                    (body) (words)
                }
                footer { "Made by ringcheck " (env!("CARGO_PKG_VERSION")) }
                script type="module" { (PreEscaped(script)) }
            }
        }
    };
    page.into_string()
}

/// A verdict in its colour.
pub fn verdict(verdict: Verdict) -> Markup {
    badge(verdict, &verdict.to_string())
}

/// Any word in the colour of `verdict`.
pub fn badge(verdict: Verdict, word: &str) -> Markup {
    html! { span class={ "badge " (verdict) } { (word) } }
}

/// Running text, in which backquotes mark code.
pub fn prose(text: &str) -> Markup {
    html! {
        @for (index, piece) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

/// A cell of a table: words in the tone of a verdict become badges, and faint ones stay faint.
pub fn cell(text: &Text) -> Markup {
    let verdicts = [Verdict::Pass, Verdict::Unknown, Verdict::Fail];
    html! {
        @for span in &text.0 {
            @let has = |tone: Tone| tone.style() == *span.style_ref();
            @match verdicts.into_iter().find(|&verdict| has(verdict.into())) {
                Some(verdict) => (badge(verdict, span.as_str())),
                None if has(Tone::Faint) => span.faint { (span.as_str()) },
                None => (span.as_str()),
            }
        }
    }
}
