//! What a rule does: assignments, weighted branches and `random`.

use super::{Parsed, Parser};
use crate::diagnostic::PlacedError;
use crate::syntax::{Assignment, Branch, Form, Span};

const BRANCHES: &str = "weighted branches are `{ 3: x := 0 | 7: x := 1 }`";

impl Parser<'_> {
    /// All that follows a rule's `->`.
    pub(super) fn branches(&mut self) -> Parsed<Vec<Branch>> {
        if !self.eat("{") {
            return Ok(vec![self.branch(false)?]);
        }
        let mut branches = vec![self.branch(true)?];
        while self.eat("|") {
            branches.push(self.branch(true)?);
        }
        self.expect("}", "or `|` after a branch")
            .map_err(|problem| problem.help(BRANCHES))?;
        Ok(branches)
    }

    fn branch(&mut self, weighted: bool) -> Parsed<Branch> {
        let first = self.tree.expressions.len();
        let mut weight = None;
        if weighted {
            let note = |problem: PlacedError| problem.note(BRANCHES);
            weight = Some(self.expression().map_err(note)?);
            self.expect(":", "after the branch's weight")
                .map_err(note)?;
        }
        let effect = if self.eat("skip") {
            Vec::new()
        } else {
            self.separated(Self::assignment)?
        };
        Ok(Branch {
            weight,
            effect,
            nodes: first..self.tree.expressions.len(),
        })
    }

    fn assignment(&mut self) -> Parsed<Assignment> {
        let name = self
            .name("an assignment or `skip`")
            .map_err(|problem| match self.peek() {
                "left" | "right" => problem.help("a process writes only its own variables"),
                "if" => problem.help("write `x := if c then a else b`, or two rules"),
                _ => problem.help("an effect is `skip`, or `x := a, y := b`"),
            })?;
        self.expect(":=", "after the variable")?;
        self.may_draw = true;
        let value = self.expression()?;
        self.may_draw = false;
        Ok(Assignment {
            name,
            variable: 0,
            value,
        })
    }

    /// All that follows `random(`.
    pub(super) fn draw(&mut self, name: Span) -> Parsed<Form> {
        if !std::mem::take(&mut self.may_draw) {
            return Err(PlacedError::new(name, "`random` cannot stand here").help(
                "it belongs in the value of an assignment, as in `x := random(0..1)`, and not \
                 inside another `random`",
            ));
        }
        let set = self.set()?;
        self.expect(")", "after the set").map_err(|problem| {
            problem.help("`random` takes a range or a set: `random(0..2)`, `random({1, 3})`")
        })?;
        if let [(low, high)] = set.ranges[..]
            && low == high
            && !self.text[set.span.range()].starts_with('{')
        {
            return Err(
                PlacedError::new(set.span, "`random` takes a range or a set")
                    .help("for one of K values, write `random(0..K-1)`"),
            );
        }
        self.may_draw = true;
        self.tree.draws.push(set);
        Ok(Form::Random(self.tree.draws.len() - 1))
    }
}
