//! The `synthesize` statement.

use super::{Parsed, Parser};
use crate::syntax::{Hole, Name, Side};

impl Parser<'_> {
    pub(super) fn hole(&mut self) -> Parsed<()> {
        let start = self.last();
        let mut hole = Hole::default();
        loop {
            if hole.at.is_none() && self.eat("at") {
                hole.at = Some(self.set()?);
            } else if hole.read_names.is_empty() && self.eat("reads") {
                hole.read_names = self.separated(Self::read)?;
            } else if hole.written_names.is_empty() && self.eat("writes") {
                hole.written_names = self.separated(|parser| {
                    let name = parser.name("a variable");
                    name.map_err(|problem| problem.help("a process writes only its own variables"))
                })?;
            } else if hole.when.is_none() && self.eat("when") {
                hole.when = Some(self.expression()?);
            } else {
                break;
            }
        }
        if matches!(
            self.peek(),
            ":" | ","
                | "at"
                | "reads"
                | "read"
                | "writes"
                | "write"
                | "when"
                | "if"
                | "left"
                | "right"
        ) {
            return Err(self.unexpected("a statement").help(
                "the form is `synthesize at 1..n-1 reads left.x, right writes x when guard`, \
                 and each part may be left out",
            ));
        }
        hole.span = start.to(self.last());
        self.tree.holes.push(hole);
        Ok(())
    }

    /// `left`, `left.x`, or one of the process's own variables.
    fn read(&mut self) -> Parsed<(Side, Option<Name>)> {
        let side = if self.eat("left") {
            Side::Left
        } else if self.eat("right") {
            Side::Right
        } else {
            return Ok((
                Side::Own,
                Some(self.name("`left`, `right` or a variable, as in `left.x`")?),
            ));
        };
        Ok((
            side,
            self.eat(".").then(|| self.name("a variable")).transpose()?,
        ))
    }
}
