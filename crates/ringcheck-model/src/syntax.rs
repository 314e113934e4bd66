//! The syntax tree of a model, for tools that translate it.
//!
//! Expressions lie in one flat list and refer to their operands by index, so nothing has to recurse
//! over them. In a tree from [`Model::tree`](crate::Model::tree) names are resolved and types agree.

use crate::{Daemon, Property};
use ringcheck_base::Fairness;
use std::ops::Range;

/// A stretch of [`Model::source`](crate::Model::source).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn of(bytes: Range<usize>) -> Self {
        Self {
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }

    /// Its bytes.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The index of an expression in its list.
pub type Id = usize;

/// Whose variable is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Process i - 1.
    Left,
    /// Process i.
    Own,
    /// Process i + 1.
    Right,
}

impl Side {
    /// How a rule names `variable` on this side: `left.x`.
    pub fn qualify(self, variable: &str) -> String {
        match self {
            Self::Left => format!("left.{variable}"),
            Self::Own => variable.to_owned(),
            Self::Right => format!("right.{variable}"),
        }
    }
}

/// An operation on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// `-a`
    Negate,
    /// `!a`
    Not,
    /// `abs(a)`
    Abs,
}

/// An operation on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a / b`, Euclidean.
    Divide,
    /// `a % b`, never negative.
    Remainder,
    /// `min(a, b)`
    Min,
    /// `max(a, b)`
    Max,
    /// `a == b`
    Equal,
    /// `a != b`
    Unequal,
    /// `a < b`
    Less,
    /// `a <= b`
    AtMost,
    /// `a > b`
    Greater,
    /// `a >= b`
    AtLeast,
    /// `a && b`
    And,
    /// `a || b`
    Or,
}

/// A question about all the processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// `all(e)`
    All,
    /// `any(e)`
    Any,
    /// `count(e)`
    Count,
    /// `distinct(e)`
    Distinct,
}

/// The form of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A number.
    Number(i64),
    /// `true` or `false`.
    Truth(bool),
    /// `n`
    Size,
    /// `i`
    Position,
    /// `privileged`
    Privileged,
    /// The name at this place. None is left in a checked tree.
    Name(Side, Span),
    /// The const or let with this index in [`Tree::definitions`].
    Defined(usize),
    /// The variable with this index in [`Tree::variables`].
    Variable(Side, usize),
    /// A neighbour's `privileged`.
    NeighbourPrivileged(Side),
    /// A neighbour's value of the let with this index in [`Tree::definitions`].
    NeighbourLet(Side, usize),
    /// The name that the rule's `for` binds.
    Parameter,
    /// `random` of the set with this index in [`Tree::draws`].
    Random(usize),
    /// An operation and its operand.
    Unary(Unary, Id),
    /// An operation and its operands.
    Binary(Binary, Id, Id),
    /// `if c then a else b`
    If(Id, Id, Id),
    /// An aggregate and its argument.
    Aggregate(Aggregate, Id),
}

/// One node of an expression.
#[derive(Clone, Copy, Debug)]
pub struct Expression {
    /// What it is.
    pub form: Form,
    /// Where it is written.
    pub span: Span,
}

/// For each thing that an expression may depend on, a node in it or in its definitions that does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reads {
    /// A variable, `i` or `privileged`, outside any aggregate.
    pub view: Option<Id>,
    /// `privileged`
    pub privileged: Option<Id>,
    /// `all`, `any`, `count` or `distinct`.
    pub aggregate: Option<Id>,
    /// A neighbour's `privileged` or let, outside any aggregate.
    pub neighbour: Option<Id>,
}

/// A name where it is written.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// The name.
    pub text: String,
    /// Its place.
    pub span: Span,
}

/// A value, a range, or a set of values and ranges.
#[derive(Clone, Debug)]
pub struct Set {
    /// The ends of each range. A single value is both ends.
    pub ranges: Vec<(Id, Id)>,
    /// Its place.
    pub span: Span,
}

/// A `const` or a `let`.
#[derive(Clone, Debug)]
pub struct Definition {
    /// What it is called.
    pub name: Name,
    /// It is a `const`.
    pub constant: bool,
    /// What it stands for.
    pub value: Id,
    /// The nodes of that expression.
    pub nodes: Range<Id>,
}

/// A `var` without `at`.
#[derive(Clone, Debug)]
pub struct Variable {
    /// What it is called.
    pub name: Name,
    /// The values that it can take.
    pub domain: Set,
}

/// A `var` with `at`.
#[derive(Clone, Debug)]
pub struct Narrowing {
    /// The variable.
    pub name: Name,
    /// Its index in [`Tree::variables`].
    pub variable: usize,
    /// The positions.
    pub at: Set,
    /// The values that it can take there.
    pub domain: Set,
}

/// `x := e`
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The variable.
    pub name: Name,
    /// Its index in [`Tree::variables`].
    pub variable: usize,
    /// Its new value.
    pub value: Id,
}

/// `weight: effect`, or the whole effect of a rule without braces.
#[derive(Clone, Debug)]
pub struct Branch {
    /// Its weight, if it has one.
    pub weight: Option<Id>,
    /// What it does. `skip` has no assignment.
    pub effect: Vec<Assignment>,
    /// The nodes of the weight and the effect.
    pub nodes: Range<Id>,
}

/// A `rule`.
#[derive(Clone, Debug)]
pub struct Rule {
    /// What it is called.
    pub name: Name,
    /// The positions that have it, if not all.
    pub at: Option<Set>,
    /// The name and the values of its `for`.
    pub parameter: Option<(Name, Set)>,
    /// When it is enabled.
    pub guard: Id,
    /// What it may do. There is one branch or more.
    pub branches: Vec<Branch>,
    /// The nodes of the guard and the branches.
    pub nodes: Range<Id>,
}

/// A `synthesize` statement.
#[derive(Clone, Debug, Default)]
pub struct Hole {
    /// Its place.
    pub span: Span,
    /// The positions that have it, if not all.
    pub at: Option<Set>,
    /// The condition of its `when`.
    pub when: Option<Id>,
    /// The variables that it reads: some of the left neighbour's, all its own, and some of the right
    /// neighbour's, each in declared order.
    pub inputs: Vec<(Side, usize)>,
    /// The variables that it may change.
    pub writes: Vec<usize>,
    /// What follows `reads`. A side alone stands for all its variables.
    pub(crate) read_names: Vec<(Side, Option<Name>)>,
    pub(crate) written_names: Vec<Name>,
}

impl Hole {
    /// The process's own values, among those of the [`inputs`](Self::inputs).
    pub fn own<'a>(&self, values: &'a [i64]) -> &'a [i64] {
        let on = |side| self.inputs.iter().filter(|input| input.0 == side).count();
        &values[on(Side::Left)..][..on(Side::Own)]
    }
}

impl Rule {
    /// The assignments of all its branches.
    pub fn assignments(&self) -> impl Iterator<Item = &Assignment> + Clone {
        self.branches.iter().flat_map(|branch| &branch.effect)
    }
}

/// An `expect` line.
#[derive(Clone, Debug)]
pub(crate) struct Expect {
    pub sizes: Set,
    /// The sizes are one number and `..`.
    pub onwards: bool,
    pub set: Vec<(Name, Id)>,
    pub daemon: Option<Daemon>,
    pub fairness: Option<Fairness>,
    pub failing: Vec<(Property, Span)>,
    pub nodes: Range<Id>,
}

/// A whole model.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The nodes of all expressions.
    pub expressions: Vec<Expression>,
    /// Every node but those of `expect` lines, each after its operands and the definitions it names.
    pub order: Vec<Id>,
    /// What each node depends on.
    pub reads: Vec<Reads>,
    /// The model's name.
    pub name: Name,
    /// The consts and lets.
    pub definitions: Vec<Definition>,
    /// The conditions of the `require` lines.
    pub requirements: Vec<Id>,
    /// The variables.
    pub variables: Vec<Variable>,
    /// The narrower domains that variables have at some positions.
    pub narrowings: Vec<Narrowing>,
    /// The rules.
    pub rules: Vec<Rule>,
    /// The `synthesize` statements.
    pub holes: Vec<Hole>,
    /// The keyword and the place of every statement.
    pub statements: Vec<(&'static str, Span)>,
    /// The set of each `random`. Its ends are no [`operands`](Self::operands).
    pub draws: Vec<Set>,
    /// The k of `privileges k`.
    pub privileges: Option<Id>,
    /// The condition of `legitimate`.
    pub legitimate: Option<Id>,
    /// The condition of `eventually`.
    pub eventually: Option<Id>,
    /// The conditions of the `assume` lines.
    pub assumptions: Vec<Id>,
    /// The condition of `token`.
    pub token: Option<Id>,
    /// The condition of `live`.
    pub live: Option<Id>,
    pub(crate) silent: bool,
    pub(crate) daemon: Option<Daemon>,
    pub(crate) fairness: Option<Fairness>,
    pub(crate) notes: Vec<String>,
    pub(crate) expects: Vec<Expect>,
}

impl Tree {
    /// The nodes that the value of node `id` is made from, through names too.
    pub fn operands(&self, id: Id) -> impl Iterator<Item = Id> + use<> {
        let (operands, count) = match self.expressions[id].form {
            Form::Defined(definition) | Form::NeighbourLet(_, definition) => {
                ([self.definitions[definition].value, 0, 0], 1)
            }
            Form::Unary(_, a) | Form::Aggregate(_, a) => ([a, 0, 0], 1),
            Form::Binary(_, a, b) => ([a, b, 0], 2),
            Form::If(c, a, b) => ([c, a, b], 3),
            _ => ([0; 3], 0),
        };
        operands.into_iter().take(count)
    }

    /// Whether a rule has weighted branches or a `random`.
    pub fn has_coins(&self) -> bool {
        let weighted = |rule: &Rule| rule.branches[0].weight.is_some();
        !self.draws.is_empty() || self.rules.iter().any(weighted)
    }

    /// The node of each `random` in `branch`, and its index in [`Self::draws`].
    pub fn draws_in(&self, branch: &Branch) -> impl Iterator<Item = (Id, usize)> {
        branch
            .nodes
            .clone()
            .filter_map(|id| match self.expressions[id].form {
                Form::Random(index) => Some((id, index)),
                _ => None,
            })
    }

    pub(crate) fn span(&self, id: Id) -> Span {
        self.expressions[id].span
    }
}
