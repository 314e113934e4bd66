//! Expressions and sets, by precedence climbing.

use super::{Parsed, Parser, RESERVED};
use crate::diagnostic::PlacedError;
use crate::lexer::{self, TokenKind};
use crate::limits;
use crate::syntax::{Aggregate, Binary, Expression, Form, Id, Name, Set, Side, Span, Unary};

const FUNCTIONS: [&str; 8] = [
    "min", "max", "abs", "all", "any", "count", "distinct", "random",
];
const COMPARISON: u8 = 3;

/// An infix operator and how tightly it binds.
fn infix(text: &str) -> Option<(Binary, u8)> {
    Some(match text {
        "||" => (Binary::Or, 1),
        "&&" => (Binary::And, 2),
        "==" => (Binary::Equal, COMPARISON),
        "!=" => (Binary::Unequal, COMPARISON),
        "<" => (Binary::Less, COMPARISON),
        "<=" => (Binary::AtMost, COMPARISON),
        ">" => (Binary::Greater, COMPARISON),
        ">=" => (Binary::AtLeast, COMPARISON),
        "+" => (Binary::Add, 4),
        "-" => (Binary::Subtract, 4),
        "*" => (Binary::Multiply, 5),
        "/" => (Binary::Divide, 5),
        "%" => (Binary::Remainder, 5),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Id> {
        self.operators(0)
    }

    pub(super) fn set(&mut self) -> Parsed<Set> {
        let start = self.token().span;
        let mut ranges = Vec::new();
        if !self.eat("{") {
            ranges.push(self.range()?);
        } else if !self.eat("}") {
            ranges = self.separated(Self::range)?;
            self.expect("}", "to close the set")?;
        }
        let span = start.to(self.last());
        Ok(Set { ranges, span })
    }

    /// A set, or a range with no upper end, which is given as its least value and `true`.
    pub(super) fn sizes(&mut self) -> Parsed<(Set, bool)> {
        if self.peek() == "{" {
            return Ok((self.set()?, false));
        }
        let (start, low) = (self.token().span, self.expression()?);
        let range = self.eat("..");
        let open = range && matches!(self.peek(), ":" | ",");
        let high = if range && !open {
            self.expression()?
        } else {
            low
        };
        let (ranges, span) = (vec![(low, high)], start.to(self.last()));
        Ok((Set { ranges, span }, open))
    }

    fn range(&mut self) -> Parsed<(Id, Id)> {
        let low = self.expression()?;
        let high = if self.eat("..") {
            self.expression()?
        } else {
            low
        };
        Ok((low, high))
    }

    /// Adds a node that reaches from `start` to the last token taken.
    fn node(&mut self, start: Span, form: Form) -> Id {
        let span = start.to(self.last());
        self.tree.expressions.push(Expression { form, span });
        self.tree.expressions.len() - 1
    }

    /// An expression whose outermost operators bind more tightly than `floor`.
    fn operators(&mut self, floor: u8) -> Parsed<Id> {
        let start = self.token().span;
        let mut left = self.operand()?;
        let mut compared = false;
        while let Some((operator, power)) = infix(self.peek()).filter(|&(_, power)| power > floor) {
            let span = self.bump();
            if compared && power == COMPARISON {
                return Err(PlacedError::new(span, "comparisons cannot be chained")
                    .help("write `a < b && b < c`, or add brackets"));
            }
            compared = power == COMPARISON;
            let right = self.operators(power)?;
            left = self.node(start, Form::Binary(operator, left, right));
        }
        Ok(left)
    }

    /// Every cycle of calls that does not raise the precedence passes here, which bounds the stack.
    fn operand(&mut self) -> Parsed<Id> {
        if self.nesting > limits::NESTING {
            let message = format!("this is nested more than {} deep", limits::NESTING);
            return Err(PlacedError::new(self.token().span, message).help("name a part with `let`"));
        }
        self.nesting += 1;
        let operand = self.atom();
        self.nesting -= 1;
        operand
    }

    fn atom(&mut self) -> Parsed<Id> {
        let start = self.token().span;
        let form = if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")", "to close the bracket")?;
            return Ok(inner);
        } else if self.peek() == "if" {
            return self.conditional();
        } else if self.eat("-") {
            Form::Unary(Unary::Negate, self.operand()?)
        } else if self.eat("!") {
            Form::Unary(Unary::Not, self.operand()?)
        } else if self.token().kind == TokenKind::Number {
            let number = self.peek().parse().map_err(|_| {
                PlacedError::new(start, "this number is too large")
                    .help(format!("the largest is {}", i64::MAX))
            })?;
            self.bump();
            Form::Number(number)
        } else {
            self.named()?
        };
        Ok(self.node(start, form))
    }

    /// A chain of `else if` is a loop, so that a table of any length can be written as one.
    fn conditional(&mut self) -> Parsed<Id> {
        let mut arms = Vec::new();
        while self.eat("if") {
            let start = self.last();
            let condition = self.expression()?;
            self.expect("then", "after the condition")?;
            arms.push((start, condition, self.expression()?));
            self.expect("else", "and the other value")?;
        }
        let mut value = self.expression()?;
        for (start, condition, then) in arms.into_iter().rev() {
            value = self.node(start, Form::If(condition, then, value));
        }
        Ok(value)
    }

    /// An operand that starts with a word.
    fn named(&mut self) -> Parsed<Form> {
        let simple = [
            ("true", Form::Truth(true)),
            ("false", Form::Truth(false)),
            ("n", Form::Size),
            ("i", Form::Position),
            ("privileged", Form::Privileged),
        ];
        if let Some((_, form)) = simple.into_iter().find(|(word, _)| self.eat(word)) {
            return Ok(form);
        }
        for (word, side) in [("left", Side::Left), ("right", Side::Right)] {
            if self.eat(word) {
                self.expect(".", &format!("and a variable, as in `{word}.x`"))?;
                if self.eat("privileged") {
                    return Ok(Form::NeighbourPrivileged(side));
                }
                return Ok(Form::Name(side, self.variable_of(word)?));
            }
        }
        if self.peek() == "privileges" && !self.starts_line() {
            return Err(self
                .unexpected("an expression")
                .help("their number is `count(privileged)`"));
        }
        if RESERVED.contains(&self.peek()) || self.peek().eq_ignore_ascii_case("not") {
            return Err(self.unexpected("an expression"));
        }
        let name = self.word("an expression")?;
        match self.peek() {
            "(" => self.call(&name),
            "." => Err(
                PlacedError::new(name.span, format!("`{}` is not a neighbour", name.text))
                    .help(
                        "write `left.x` or `right.x`, and plain `x` for the process's own variable",
                    )
                    .suggest(&name.text, ["left", "right"]),
            ),
            _ => Ok(Form::Name(Side::Own, name.span)),
        }
    }

    fn variable_of(&mut self, neighbour: &str) -> Parsed<Span> {
        let wanted = format!("a variable after `{neighbour}.`");
        if RESERVED.contains(&self.peek()) {
            let help = "a process reads only the variables of its two neighbours";
            return Err(self.unexpected(&wanted).help(help));
        }
        Ok(self.word(&wanted)?.span)
    }

    fn call(&mut self, name: &Name) -> Parsed<Form> {
        let function = name.text.as_str();
        if !FUNCTIONS.contains(&function) {
            let list = format!("the functions are {}", FUNCTIONS.join(", "));
            return Err(
                PlacedError::new(name.span, format!("`{function}` is not a function"))
                    .help(lexer::cure(function).unwrap_or(list))
                    .suggest(function, FUNCTIONS),
            );
        }
        self.bump();
        if function == "random" {
            return self.draw(name.span);
        }
        let arguments = self.separated(Self::expression)?;
        self.expect(")", "after the arguments")?;
        let span = name.span.to(self.last());
        let operator = if function == "min" {
            Binary::Min
        } else {
            Binary::Max
        };
        match (function, arguments.as_slice()) {
            ("abs", &[a]) => Ok(Form::Unary(Unary::Abs, a)),
            ("all", &[a]) => Ok(Form::Aggregate(Aggregate::All, a)),
            ("any", &[a]) => Ok(Form::Aggregate(Aggregate::Any, a)),
            ("count", &[a]) => Ok(Form::Aggregate(Aggregate::Count, a)),
            ("distinct", &[a]) => Ok(Form::Aggregate(Aggregate::Distinct, a)),
            ("min" | "max", &[first, ref middle @ .., last]) => {
                let join = |a, &b| self.node(span, Form::Binary(operator, a, b));
                Ok(Form::Binary(
                    operator,
                    middle.iter().fold(first, join),
                    last,
                ))
            }
            ("min" | "max", _) => Err(PlacedError::new(
                span,
                format!("`{function}` takes two or more values"),
            )),
            _ => Err(PlacedError::new(
                span,
                format!("`{function}` takes one argument"),
            )),
        }
    }
}
