//! Quorums: the sets of a scheme, their analysis, and the verdicts on a protocol.

mod build;
mod chart;
mod check;
mod layout;
mod origin;
mod story;
mod verify;

pub use build::Listing;
pub use check::Checked;
pub use verify::Verified;

use crate::format::grouped;
use crate::html;
use crate::text::Text;
use itertools::Itertools;
use maud::{Markup, PreEscaped};
use std::fmt::Display;

#[rustfmt::skip]
const GLOSSARY: &[html::words::GlossaryEntry] = &[
    ("requester", "A process that wants to enter the critical section. It is inside from its entry to its exit.", ""),
    ("arbiter", "One that is asked for permission. It grants, and then stays locked until the grant comes back.", ""),
    ("quorum, R_i", "The set of arbiters that requester i asks. It enters once it has the grant of each.", ""),
    ("inform set, I_i", "In the protocols of Sanders, those of R_i that lock for i and are told of its exit.", "anders"),
    ("intersection", "Any two quorums meet: they share an arbiter, which lets only one of the two in.", ""),
    ("load", "The number of quorums that hold an arbiter.", ""),
    ("exclusion", "No two requesters are ever inside together.", ""),
    ("deadlock", "Somebody waits, while nobody is inside and no message is under way.", ""),
    ("fifo channels", "From one process to another, messages arrive in the order in which they were sent.", ""),
    ("FAILED, INQUIRE, RELINQUISH", "An arbiter says that another request comes first; it asks for its grant back; the requester returns it.", "FAILED"),
];

/// The three forms of a result.
pub trait Presentation {
    /// For a terminal.
    fn text(&self) -> Text;
    /// One line of JSON.
    fn json(&self) -> Text;
    /// A whole page.
    fn page(&self) -> String;
}

/// `1, 2 and 3`, or the start of a long list and the number that is left out.
fn listed(items: &[impl Display]) -> String {
    const SHOWN: usize = 16;
    match items {
        _ if items.len() > SHOWN + 1 => {
            let more = grouped(items.len() - SHOWN);
            format!("{} and {more} more", items[..SHOWN].iter().format(", "))
        }
        [first @ .., last] if !first.is_empty() => {
            format!("{} and {last}", first.iter().format(", "))
        }
        _ => items.iter().join(""),
    }
}

/// A page with the styles of the drawings, and the words that it uses.
fn page(title: &str, body: Markup) -> String {
    let body = maud::html! {
        style { (PreEscaped(include_str!("drawings.css"))) }
        (body)
    };
    html::page(title, body, GLOSSARY)
}
