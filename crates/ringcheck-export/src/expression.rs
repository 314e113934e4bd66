//! Prints a model's expressions in each target's notation.

use crate::Target::{self, Prism, Promela, Smv, Tla};
use crate::outline::{Level, Outline};
use crate::survey::is_safe_divisor;
use itertools::Itertools;
use ringcheck_model::syntax::{Aggregate, Binary, Form, Id, Side, Unary};
use ringcheck_model::{Domain, Process};
use std::fmt::Display;

/// The process at each [`Side`] of `i`, and in SMV the way to its module.
const PROCESSES: [&str; 3] = ["left(i)", "i", "right(i)"];
const MODULES: [&str; 3] = ["left.", "", "right."];

/// How loosely an expression binds. Brackets are left out only where all targets agree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Atom,
    Product,
    Sum,
    Comparison,
    And,
    Or,
}

#[derive(Clone)]
struct Printed(String, Shape);

impl Printed {
    /// The text, in brackets if it binds more loosely than `loosest`.
    fn within(&self, loosest: Shape) -> String {
        if self.1 <= loosest {
            self.0.clone()
        } else {
            format!("({})", self.0)
        }
    }
}

fn atom(text: impl Into<String>) -> Printed {
    Printed(text.into(), Shape::Atom)
}

/// A number that can stand as an operand.
pub(crate) fn number(value: i64) -> String {
    if value < 0 {
        format!("({value})")
    } else {
        value.to_string()
    }
}

/// Prints expressions about the process `i`.
#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub ring: &'a Outline<'a>,
    pub target: Target,
    /// The value of the rule's `for`. Without one it is printed as `v`.
    pub value: Option<i64>,
    /// What the configuration is called in TLA+.
    pub configuration: &'static str,
    /// PRISM has no parameters, so there an expression is about this process.
    pub process: Process,
    /// The value of each `random` of the branch, after its index.
    pub drawn: &'a [(usize, i64)],
}

impl<'a> Printer<'a> {
    pub fn new(ring: &'a Outline<'a>, target: Target) -> Self {
        Self {
            ring,
            target,
            value: None,
            configuration: "c",
            process: Process(0),
            drawn: &[],
        }
    }

    pub fn print(&self, id: Id) -> String {
        self.node(id).0
    }

    /// An expression that can stand as an operand.
    pub fn operand(&self, id: Id) -> String {
        self.node(id).within(Shape::Atom)
    }

    /// A rule's guard, with its positions.
    pub fn guard(&self, positions: Option<&Domain>, guard: Id) -> String {
        let Some(positions) = positions else {
            return self.print(guard);
        };
        let compare = |operator, value| self.infix(operator, &atom("i"), &atom(number(value)));
        let ranges = positions.ranges().map(|(low, high)| match low == high {
            true => compare(Binary::Equal, low),
            false => self.infix(
                Binary::And,
                &compare(Binary::AtLeast, low),
                &compare(Binary::AtMost, high),
            ),
        });
        let here = ranges.reduce(|a, b| self.infix(Binary::Or, &a, &b));
        self.infix(
            Binary::And,
            &here.expect("a rule with no position is left out"),
            &self.node(guard),
        )
        .0
    }

    /// The lines that define the names of one level.
    pub fn definitions(&self, level: Level) -> String {
        let line = |(name, id): (String, Id)| {
            let value = if self.target == Promela {
                self.operand(id)
            } else {
                self.print(id)
            };
            self.define(&self.applied(&name, level, Side::Own), &value)
        };
        self.ring.names(level).into_iter().map(line).collect()
    }

    /// The line that defines a name about the whole ring.
    pub fn define_whole(&self, name: &str, value: &str) -> String {
        self.define(&self.whole(name), value)
    }

    fn define(&self, name: &str, value: &str) -> String {
        match self.target {
            Promela => format!("#define {name} {value}\n"),
            Smv => format!("  {name} := {value};\n"),
            Tla => format!("{name} == {value}\n"),
            Prism => format!("formula {name} = {value};\n"),
        }
    }

    /// How a name of this level is written, at this side of process `i`.
    fn applied(&self, name: &str, level: Level, side: Side) -> String {
        match (self.target, level) {
            (_, Level::Fixed) => name.to_owned(),
            (_, Level::Whole) => self.whole(name),
            (Smv, _) => format!("{}{name}", MODULES[side as usize]),
            (Prism, _) => self.at(name, self.process.neighbourhood(self.ring.n)[side as usize]),
            _ => self.at(name, PROCESSES[side as usize]),
        }
    }

    /// How a name about the whole ring is written.
    pub fn whole(&self, name: &str) -> String {
        match self.target {
            Tla => format!("{name}({})", self.configuration),
            _ => name.to_owned(),
        }
    }

    /// How a name about one process is written for `process`.
    pub fn at(&self, name: &str, process: impl Display) -> String {
        match self.target {
            Promela => format!("{name}({process})"),
            Smv => format!("p{process}.{name}"),
            Prism => format!("p{process}_{name}"),
            Tla => format!("{name}({}, {process})", self.configuration),
        }
    }

    /// An aggregate over what is called `name`, which can stand as an operand.
    pub fn aggregate(&self, aggregate: Aggregate, name: &str) -> String {
        let each = || (0..self.ring.n).map(|process| self.at(name, process));
        let joined = |separator| format!("({})", each().join(separator));
        let at_p = self.at(name, "p");
        match (self.target, aggregate) {
            (Promela | Smv | Prism, Aggregate::All) => self.all(each()),
            (Promela, Aggregate::Any) => joined(" || "),
            (Promela, Aggregate::Count) => joined(" + "),
            (Prism, Aggregate::Count) => format!(
                "({})",
                each().map(|it| format!("({it} ? 1 : 0)")).join(" + ")
            ),
            (Smv | Prism, Aggregate::Any) => joined(" | "),
            (Smv, Aggregate::Count) => format!("count{}", joined(", ")),
            (Promela | Smv | Prism, Aggregate::Distinct) => {
                let pairs = each().tuple_combinations();
                self.all(pairs.map(|(a, b)| format!("({a} != {b})")))
            }
            (Tla, Aggregate::All) => format!("(\\A p \\in Process : {at_p})"),
            (Tla, Aggregate::Any) => format!("(\\E p \\in Process : {at_p})"),
            (Tla, Aggregate::Count) => format!("Cardinality({{p \\in Process : {at_p}}})"),
            (Tla, Aggregate::Distinct) => format!("(Cardinality({{{at_p} : p \\in Process}}) = N)"),
        }
    }

    /// Recurses as deep as the expression is, which the survey has bounded.
    fn node(&self, id: Id) -> Printed {
        let tree = self.ring.tree;
        let privileged = |side| atom(self.applied("privileged", Level::Privileged, side));
        let defined = |side, index: usize| {
            let level = Level::of(tree.reads[tree.definitions[index].value]);
            atom(self.applied(&self.ring.definition(index), level, side))
        };
        match tree.expressions[id].form {
            Form::Number(value) => atom(number(value)),
            Form::Truth(truth) if matches!(self.target, Promela | Prism) => atom(truth.to_string()),
            Form::Truth(truth) => atom(truth.to_string().to_uppercase()),
            Form::Size => atom("N"),
            Form::Position if self.target == Prism => atom(self.process.to_string()),
            Form::Position => atom("i"),
            Form::Random(index) => {
                let drawn = self.drawn.iter().find(|drawn| drawn.0 == index);
                atom(number(
                    drawn
                        .expect("only PRISM is given coins, with their values")
                        .1,
                ))
            }
            Form::Parameter => atom(self.value.map_or("v".into(), number)),
            Form::Privileged => privileged(Side::Own),
            Form::NeighbourPrivileged(side) => privileged(side),
            Form::Defined(index) => defined(Side::Own, index),
            Form::NeighbourLet(side, index) => defined(side, index),
            Form::Variable(side, index) => atom(self.variable(side, index)),
            Form::Aggregate(aggregate, condition) => {
                atom(self.aggregate(aggregate, &self.ring.term(condition)))
            }
            Form::Unary(operator, a) => self.unary(operator, &self.node(a)),
            Form::Binary(operator @ (Binary::Divide | Binary::Remainder), a, b) => {
                self.division(operator, a, b)
            }
            Form::Binary(operator, a, b) => self.infix(operator, &self.node(a), &self.node(b)),
            Form::If(c, a, b) => self.choice(&self.node(c), &self.node(a), &self.node(b)),
            Form::Name(..) => unreachable!("names are resolved"),
        }
    }

    fn variable(&self, side: Side, index: usize) -> String {
        let name = self.ring.variable(index);
        let process = PROCESSES[side as usize];
        match self.target {
            Promela => format!("{name}[{process}]"),
            Smv => format!("{}{name}", MODULES[side as usize]),
            Tla => format!("c[{process}].{name}"),
            Prism => self.applied(&name, Level::View, side),
        }
    }

    fn unary(&self, operator: Unary, a: &Printed) -> Printed {
        let operand = a.within(Shape::Atom);
        match operator {
            Unary::Negate => atom(format!("(-{operand})")),
            Unary::Not => Printed(self.not(&operand), Shape::Comparison),
            Unary::Abs => self.choice(
                &self.infix(Binary::Less, a, &atom("0")),
                &self.unary(Unary::Negate, a),
                a,
            ),
        }
    }

    fn choice(&self, condition: &Printed, a: &Printed, b: &Printed) -> Printed {
        let (condition, a, b) = (&condition.0, &a.0, &b.0);
        atom(match self.target {
            Promela => format!("({condition} -> {a} : {b})"),
            Smv => format!("case {condition} : {a}; TRUE : {b}; esac"),
            Tla => format!("(IF {condition} THEN {a} ELSE {b})"),
            Prism => format!("({condition} ? {a} : {b})"),
        })
    }

    /// `/` and `%` are the target's own here.
    fn infix(&self, operator: Binary, a: &Printed, b: &Printed) -> Printed {
        use Shape::{And, Atom, Comparison, Or, Product, Sum};
        let call = |function| atom(format!("{function}({}, {})", a.0, b.0));
        let (symbols, shape) = match operator {
            Binary::Min if self.target == Prism => return call("min"),
            Binary::Max if self.target == Prism => return call("max"),
            Binary::Remainder if self.target == Prism => return call("mod"),
            Binary::Min => return self.choice(&self.infix(Binary::Less, a, b), a, b),
            Binary::Max => return self.choice(&self.infix(Binary::Greater, a, b), a, b),
            Binary::Add => (["+"; 3], Sum),
            Binary::Subtract => (["-"; 3], Sum),
            Binary::Multiply => (["*"; 3], Product),
            Binary::Divide => (["/", "/", "\\div"], Product),
            Binary::Remainder => (["%", "mod", "%"], Product),
            Binary::Equal => (["==", "=", "="], Comparison),
            Binary::Unequal => (["!=", "!=", "#"], Comparison),
            Binary::Less => (["<"; 3], Comparison),
            Binary::AtMost => (["<="; 3], Comparison),
            Binary::Greater => ([">"; 3], Comparison),
            Binary::AtLeast => ([">="; 3], Comparison),
            Binary::And => (["&&", "&", "/\\"], And),
            Binary::Or => (["||", "|", "\\/"], Or),
        };
        // In TLA+, `%` cannot stand beside `+`, nor a conjunction beside a disjunction.
        let side = |operand: &Printed, chains: bool| match shape {
            _ if chains && operand.1 == shape => operand.0.clone(),
            And | Or => operand.within(Comparison),
            Comparison => operand.within(Sum),
            _ => operand.within(Atom),
        };
        let (a, b) = (
            side(a, matches!(shape, Sum | And | Or)),
            side(b, matches!(shape, And | Or)),
        );
        match self.target {
            Prism if operator == Binary::Divide => atom(format!("floor({a} / {b})")),
            // Its other operators are those of SMV.
            Prism => Printed(format!("{a} {} {b}", symbols[Smv as usize]), shape),
            target => Printed(format!("{a} {} {b}", symbols[target as usize]), shape),
        }
    }

    /// No view that is evaluated divides by zero. But NuSMV also evaluates what a guard has ruled
    /// out, and some versions divide by each arm of a `case`. So there a divisor that might be zero
    /// is taken value by value.
    fn division(&self, operator: Binary, dividend: Id, divisor: Id) -> Printed {
        let bounds = &self.ring.bounds;
        let (a, b) = (self.node(dividend), self.node(divisor));
        let (least, (low, high)) = (bounds[dividend].0, bounds[divisor]);
        if self.target != Smv || is_safe_divisor(self.ring.tree, bounds, divisor) {
            return self.euclidean(operator, (&a, least), (&b, low));
        }
        let arm = |value: i64| {
            let literal = atom(number(value));
            let result = self.euclidean(operator, (&a, least), (&literal, value));
            format!(
                "{} : {}; ",
                self.infix(Binary::Equal, &b, &literal).0,
                result.0
            )
        };
        let arms = (low..=high).filter(|&value| value != 0).map(arm).join("");
        atom(format!("case {arms}TRUE : 0; esac"))
    }

    /// Divides `a` by `b`, each given with its least value. The targets' own division is used only
    /// where it is Euclidean: with a positive divisor, and outside TLA+ with a dividend that is not
    /// negative or that it divides exactly.
    fn euclidean(
        &self,
        operator: Binary,
        (a, least): (&Printed, i64),
        (b, low): (&Printed, i64),
    ) -> Printed {
        let size = if low >= 0 {
            b.clone()
        } else {
            self.unary(Unary::Abs, b)
        };
        let plain = self.target == Tla || least >= 0;
        let remainder = if plain {
            self.infix(Binary::Remainder, a, &size)
        } else {
            let small = low > 0 && least >= -low;
            let reduced = if small {
                a.clone()
            } else {
                self.infix(Binary::Remainder, a, &size)
            };
            self.infix(
                Binary::Remainder,
                &self.infix(Binary::Add, &reduced, &size),
                &size,
            )
        };
        if operator == Binary::Remainder {
            return remainder;
        }
        let exact = if plain {
            a.clone()
        } else {
            self.infix(Binary::Subtract, a, &remainder)
        };
        let quotient = self.infix(Binary::Divide, &exact, &size);
        if low >= 0 {
            return quotient;
        }
        let sign = self.choice(
            &self.infix(Binary::Less, b, &atom("0")),
            &atom("(-1)"),
            &atom("1"),
        );
        self.infix(Binary::Multiply, &sign, &quotient)
    }
}
