//! Expressions as straight-line programs: the one definition of what each operator computes.
//!
//! Every operation of a program is run, in order, and shared parts are run once. An overflow or a
//! division by zero gives a [`Fault`] in place of a number. `&&`, `||` and `if` pass on a fault only
//! from an operand that short-circuit evaluation would have reached, so the results are the same.

use crate::Domain;
use crate::diagnostic::PlacedError;
use crate::syntax::{Binary, Form, Id, Side, Tree, Unary};
use hashbrown::HashMap;

/// The index of an operation, and of the register that holds its result.
pub(crate) type Register = usize;

/// A number, or 0 and 1 for a condition.
pub(crate) type Value = Result<i64, Fault>;

/// Arithmetic that has no result, and the node of the syntax tree that asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fault {
    Overflow(u32),
    DivisionByZero(u32),
    EmptyDraw(u32),
}

impl Fault {
    pub fn problem(self, tree: &Tree) -> PlacedError {
        match self {
            Self::Overflow(site) => {
                PlacedError::new(tree.span(site as Id), "this overflows 64 bits")
            }
            Self::DivisionByZero(site) => {
                PlacedError::new(tree.span(site as Id), "this divides by zero")
            }
            Self::EmptyDraw(site) => {
                PlacedError::new(tree.span(site as Id), "this draws from an empty set")
            }
        }
    }
}

/// What a program reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    Variable(Side, usize),
    Position,
    /// Whether the position is one of these.
    At(Box<Domain>),
    /// The value of a term of a ring condition.
    Count(usize),
    /// One of the [`values`](crate::Labels::values) of the process or of a neighbour.
    Label(Side, usize),
    /// Whether the row of a `synthesize` statement has a move.
    HoleMoves,
}

/// An operation. The `u32` is the site that a fault names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Known(Value),
    Read(Input),
    Unary(Unary, Register, u32),
    Binary(Binary, Register, Register, u32),
    If(Register, Register, Register),
}

impl Operation {
    /// The operation of a node that is a literal or an operator, given its operands' registers.
    pub fn of(form: Form, id: Id, register: impl Fn(Id) -> Register) -> Option<Self> {
        use Binary::{Add, Divide, Multiply, Remainder, Subtract};
        // An operation that cannot fault has no site, so that equal ones are shared.
        let site = |faults: bool| if faults { id as u32 } else { 0 };
        Some(match form {
            Form::Number(number) => Self::Known(Ok(number)),
            Form::Truth(truth) => Self::Known(Ok(truth.into())),
            Form::Unary(operator, a) => {
                Self::Unary(operator, register(a), site(operator != Unary::Not))
            }
            Form::Binary(operator, a, b) => {
                let faults = matches!(operator, Add | Subtract | Multiply | Divide | Remainder);
                Self::Binary(operator, register(a), register(b), site(faults))
            }
            Form::If(c, a, b) => Self::If(register(c), register(a), register(b)),
            _ => return None,
        })
    }

    pub fn operands(&self) -> impl Iterator<Item = Register> + use<> {
        let (operands, count) = match *self {
            Self::Known(_) | Self::Read(_) => ([0; 3], 0),
            Self::Unary(_, a, _) => ([a, 0, 0], 1),
            Self::Binary(_, a, b, _) => ([a, b, 0], 2),
            Self::If(c, a, b) => ([c, a, b], 3),
        };
        operands.into_iter().take(count)
    }

    pub fn renamed(&self, new: &[Register]) -> Self {
        match *self {
            Self::Known(_) | Self::Read(_) => self.clone(),
            Self::Unary(operator, a, site) => Self::Unary(operator, new[a], site),
            Self::Binary(operator, a, b, site) => Self::Binary(operator, new[a], new[b], site),
            Self::If(c, a, b) => Self::If(new[c], new[a], new[b]),
        }
    }

    #[inline(always)]
    pub fn run(&self, value: impl Fn(Register) -> Value, read: impl Fn(&Input) -> i64) -> Value {
        match *self {
            Self::Known(known) => known,
            Self::Read(ref input) => Ok(read(input)),
            Self::Unary(operator, a, site) => {
                let a = value(a)?;
                let result = match operator {
                    Unary::Negate => a.checked_neg(),
                    Unary::Abs => a.checked_abs(),
                    Unary::Not => Some(a ^ 1),
                };
                result.ok_or(Fault::Overflow(site))
            }
            Self::Binary(operator, a, b, site) => binary(operator, value(a)?, value(b), site),
            Self::If(c, a, b) => value(if value(c)? != 0 { a } else { b }),
        }
    }
}

#[inline(always)]
fn binary(operator: Binary, a: i64, b: Value, site: u32) -> Value {
    let result = match operator {
        Binary::And => return if a == 0 { Ok(0) } else { b },
        Binary::Or => return if a == 0 { b } else { Ok(1) },
        Binary::Divide | Binary::Remainder if b == Ok(0) => {
            return Err(Fault::DivisionByZero(site));
        }
        Binary::Add => a.checked_add(b?),
        Binary::Subtract => a.checked_sub(b?),
        Binary::Multiply => a.checked_mul(b?),
        Binary::Divide => a.checked_div_euclid(b?),
        Binary::Remainder => Some(a.wrapping_rem_euclid(b?)),
        Binary::Min => Some(a.min(b?)),
        Binary::Max => Some(a.max(b?)),
        Binary::Equal => Some((a == b?).into()),
        Binary::Unequal => Some((a != b?).into()),
        Binary::Less => Some((a < b?).into()),
        Binary::AtMost => Some((a <= b?).into()),
        Binary::Greater => Some((a > b?).into()),
        Binary::AtLeast => Some((a >= b?).into()),
    };
    result.ok_or(Fault::Overflow(site))
}

/// Runs all of `program`, and returns the registers.
#[inline]
pub(crate) fn run(program: &[Operation], read: impl Fn(&Input) -> i64) -> Vec<Value> {
    let mut registers = Vec::new();
    run_in(&mut registers, program, read);
    registers
}

/// [`run`], in registers that are used again.
pub(crate) fn run_in(
    registers: &mut Vec<Value>,
    program: &[Operation],
    read: impl Fn(&Input) -> i64,
) {
    registers.clear();
    registers.reserve(program.len());
    for operation in program {
        registers.push(operation.run(|register| registers[register], &read));
    }
}

/// The part of `program` that `roots` need. The roots are renumbered to match.
pub(crate) fn prune(program: &[Operation], roots: Vec<&mut Register>) -> Vec<Operation> {
    let mut needed = vec![false; program.len()];
    roots.iter().for_each(|root| needed[**root] = true);
    for (register, operation) in program.iter().enumerate().rev() {
        if needed[register] {
            operation
                .operands()
                .for_each(|operand| needed[operand] = true);
        }
    }
    let mut kept = Vec::new();
    let mut new = Vec::with_capacity(program.len());
    for (operation, needed) in program.iter().zip(needed) {
        new.push(kept.len());
        if needed {
            kept.push(operation.renamed(&new));
        }
    }
    roots.into_iter().for_each(|root| *root = new[*root]);
    kept
}

/// Builds a program, sharing equal operations and working out those whose result is known.
#[derive(Default)]
pub(crate) struct ProgramBuilder {
    pub program: Vec<Operation>,
    registers: HashMap<Operation, Register>,
}

impl ProgramBuilder {
    pub fn known(&self, register: Register) -> Option<Value> {
        match self.program[register] {
            Operation::Known(value) => Some(value),
            _ => None,
        }
    }

    pub fn number(&mut self, number: i64) -> Register {
        self.add(Operation::Known(Ok(number)))
    }

    /// Adds an operation that cannot fault.
    pub fn join(&mut self, operator: Binary, a: Register, b: Register) -> Register {
        self.add(Operation::Binary(operator, a, b, 0))
    }

    pub fn add(&mut self, mut operation: Operation) -> Register {
        let truth = |register| {
            self.known(register)
                .and_then(Result::ok)
                .map(|value| value != 0)
        };
        match operation {
            Operation::Known(_) | Operation::Read(_) => {}
            Operation::If(c, a, _) if truth(c) == Some(true) => return a,
            Operation::If(c, _, b) if truth(c) == Some(false) => return b,
            // `a && false` is left alone: it has to fault where `a` does.
            Operation::Binary(operator @ (Binary::And | Binary::Or), a, b, _) => {
                let neutral = Some(operator == Binary::And);
                if truth(a) == neutral {
                    return b;
                } else if self.known(a).is_some() || truth(b) == neutral {
                    return a;
                }
            }
            _ if operation
                .operands()
                .all(|operand| self.known(operand).is_some()) =>
            {
                let known = |operand| self.known(operand).expect("all operands are known");
                operation = Operation::Known(operation.run(known, |_| 0));
            }
            _ => {}
        }
        *self
            .registers
            .entry(operation)
            .or_insert_with_key(|operation| {
                self.program.push(operation.clone());
                self.program.len() - 1
            })
    }

    /// Adds `program` with the inputs that `read` knows fixed, and returns its new registers.
    pub fn add_all(
        &mut self,
        program: &[Operation],
        read: impl Fn(&Input) -> Option<i64>,
    ) -> Vec<Register> {
        let mut new = Vec::with_capacity(program.len());
        for operation in program {
            let fixed = match operation {
                Operation::Read(input) => read(input),
                _ => None,
            };
            new.push(match fixed {
                Some(number) => self.number(number),
                None => self.add(operation.renamed(&new)),
            });
        }
        new
    }
}
