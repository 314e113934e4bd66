//! Drawings as files of their own, on white, for a paper.
//!
//! Colours and fonts are attributes, so that a drawing looks the same in any program that reads SVG.

use maud::{Markup, html};

pub const INK: &str = "#1b2330";
pub const FAINT: &str = "#5f6b7a";
pub const RED: &str = "#c22630";
pub const BLUE: &str = "#1f5fd1";
pub const PRIVILEGED: &str = "#ffdf8e";
pub const MOVER: &str = "#b45309";

/// A file with `drawing`, which reaches up to `top`. Text is centred unless it says otherwise.
pub fn file(title: &str, top: i32, (width, height): (i32, i32), drawing: Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 " (top) " " (width) " " (height) }
            width=(width) height=(height) font-family="Helvetica, Arial, sans-serif" font-size="12"
            text-anchor="middle" {
            title { (title) }
            rect y=(top) width=(width) height=(height) fill="white" {}
            (drawing)
        }
    };
    svg.into_string() + "\n"
}

/// A link that saves `file` as `name.svg`.
pub fn download(name: &str, file: &str) -> Markup {
    let file = file.replace('%', "%25").replace('#', "%23");
    html! {
        a.download download={ (name) ".svg" } href={ "data:image/svg+xml," (file) } { "Download as SVG" }
    }
}
