//! The sets of a scheme.

use super::{Presentation, layout, origin, page};
use crate::text::Text;
use ringcheck_quorum::{Construction, NamedQuorums, Origin, Process};

/// Sets that a scheme has made. As text they are a quorum file.
pub struct Listing(pub NamedQuorums);

/// It borrows the sets, which can be far too many for a `serde_json::Value`.
#[derive(serde::Serialize)]
struct Json<'a> {
    scheme: &'a str,
    n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    proved_smallest: Option<bool>,
    note: Option<String>,
    quorums: &'a [Vec<Process>],
}

impl Listing {
    fn title(&self) -> String {
        format!("{}, n = {}", self.0.name, self.0.quorums.n())
    }
}

impl Presentation for Listing {
    fn text(&self) -> Text {
        let comments = [self.title()].into_iter().chain(origin::note(&self.0));
        Text::lines(comments.map(|comment| format!("# {comment}"))) + self.0.quorums.to_string()
    }

    fn json(&self) -> Text {
        let Self(system) = self;
        let proved_smallest = match system.origin {
            Origin::Scheme(Construction::Cover { lower_bound }) => {
                Some(lower_bound == system.quorums.set(1).len())
            }
            _ => None,
        };
        Text::json(&Json {
            scheme: &system.name,
            n: system.quorums.n(),
            proved_smallest,
            note: origin::note(system),
            quorums: system.quorums.sets(),
        })
    }

    fn page(&self) -> String {
        page(&self.title(), layout::section(&self.0, &[]))
    }
}
