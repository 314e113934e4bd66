//! The parts that all HTML reports share. A report is one file that needs no network.
//!
//! Users' text enters a page only through `maud`, which escapes it, and the script sets it only as
//! the text of a node.

use crate::execution::Execution;
use crate::text::{Text, Tone};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use ringcheck_base::Verdict;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A whole page, headed by `title`. Put each part of `body` in a `section`; page.css has the classes.
pub fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) " – ringcheck" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main { h1 { (title) } (body) }
                footer { "Made by ringcheck " (env!("CARGO_PKG_VERSION")) }
                script type="module" { (PreEscaped(include_str!("viewer.js"))) }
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

/// The ring, stepped with buttons and arrow keys, beside a space-time diagram.
pub fn viewer(execution: &Execution) -> Markup {
    let data = serde_json::to_string(execution).expect("an execution is plain data");
    html! {
        div.viewer tabindex="0" role="group" aria-label="Execution viewer" data-execution=(data) {
            div.stage {
                svg.ring viewBox="-200 -200 400 400" role="img" aria-label="The ring" {}
                div.controls {
                    button data-go="first" title="Home" { "First" }
                    button data-go="back" title="Left arrow" { "← Back" }
                    button data-go="play" { "Play" }
                    button data-go="next" title="Right arrow" { "Next →" }
                    button data-go="last" title="End" { "Last" }
                }
                p.caption aria-live="polite" {}
            }
            div.history {
                div.diagram {}
                p.legend {
                    span.key.privileged {} " privileged "
                    span.key.privileged.mover {} " moves next "
                    @if execution.loop_start.is_some() { span.key.looped {} " the loop " }
                    span.faint { "A state is " code { (execution.legend) } "." }
                }
            }
            noscript { "The viewer needs JavaScript." }
        }
    }
}
