//! Runs a program on ranges of inputs at once.

use crate::program::{Input, Operation};
use crate::syntax::{Binary, Unary};
use smallvec::SmallVec;

/// Bounds on the results of all runs that do not fault.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueBounds {
    pub low: i64,
    pub high: i64,
    /// Some run may fault.
    pub risky: bool,
}

impl ValueBounds {
    pub fn between(low: i64, high: i64) -> Self {
        Self {
            low,
            high,
            risky: false,
        }
    }

    /// Results beyond 64 bits are faults, so the bounds need not cover them.
    fn clamped(low: i128, high: i128) -> Self {
        let clamp = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        Self {
            low: clamp(low),
            high: clamp(high),
            risky: low < i64::MIN.into() || high > i64::MAX.into(),
        }
    }

    /// A condition that is `surely` true, and `possibly` true.
    fn condition(surely: bool, possibly: bool) -> Self {
        Self::clamped(surely.into(), possibly.into())
    }

    fn around(values: [i128; 4]) -> Self {
        let [a, b, c, d] = values;
        Self::clamped(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    fn ends(self) -> (i128, i128) {
        (self.low.into(), self.high.into())
    }

    fn or_risky(mut self, risky: bool) -> Self {
        self.risky |= risky;
        self
    }

    /// The value of a condition, if it is the same in all runs.
    pub fn truth(self) -> Option<bool> {
        (self.low == self.high).then_some(self.low != 0)
    }
}

/// Bounds the last register of `program`, exactly when every input is a single value.
pub(crate) fn bound(program: &[Operation], read: impl Fn(&Input) -> (i64, i64)) -> ValueBounds {
    let mut registers = SmallVec::<[ValueBounds; 32]>::new();
    for operation in program {
        registers.push(step(operation, &registers, &read));
    }
    registers[program.len() - 1]
}

/// Bounds one operation, given the bounds of its operands.
#[inline]
pub(crate) fn step(
    operation: &Operation,
    registers: &[ValueBounds],
    read: impl Fn(&Input) -> (i64, i64),
) -> ValueBounds {
    match *operation {
        Operation::Known(Ok(value)) => ValueBounds::between(value, value),
        Operation::Known(Err(_)) => ValueBounds::between(0, 0).or_risky(true),
        Operation::Read(ref input) => {
            let (low, high) = read(input);
            ValueBounds::between(low, high)
        }
        Operation::Unary(operator, a, _) => unary(operator, registers[a]),
        Operation::Binary(operator, a, b, _) => binary(operator, registers[a], registers[b]),
        Operation::If(c, a, b) => choose(registers[c], registers[a], registers[b]),
    }
}

fn choose(condition: ValueBounds, a: ValueBounds, b: ValueBounds) -> ValueBounds {
    let chosen = match condition.truth() {
        Some(true) => a,
        Some(false) => b,
        None => ValueBounds {
            low: a.low.min(b.low),
            high: a.high.max(b.high),
            risky: a.risky || b.risky,
        },
    };
    chosen.or_risky(condition.risky)
}

fn unary(operator: Unary, a: ValueBounds) -> ValueBounds {
    let (low, high) = a.ends();
    let result = match operator {
        Unary::Negate => ValueBounds::clamped(-high, -low),
        Unary::Not => ValueBounds::clamped(1 - high, 1 - low),
        Unary::Abs => ValueBounds::clamped(low.max(-high).max(0), high.max(-low)),
    };
    result.or_risky(a.risky)
}

fn binary(operator: Binary, a: ValueBounds, b: ValueBounds) -> ValueBounds {
    let ((al, ah), (bl, bh)) = (a.ends(), b.ends());
    let single = al == ah && bl == bh;
    let meet = al <= bh && bl <= ah;
    let result = match operator {
        Binary::And => return choose(a, b, ValueBounds::condition(false, false)),
        Binary::Or => return choose(a, ValueBounds::condition(true, true), b),
        Binary::Add => ValueBounds::clamped(al + bl, ah + bh),
        Binary::Subtract => ValueBounds::clamped(al - bh, ah - bl),
        Binary::Multiply => ValueBounds::around([al * bl, al * bh, ah * bl, ah * bh]),
        Binary::Divide if bl <= 0 && 0 <= bh => {
            let largest = ah.max(-al);
            ValueBounds::clamped(-largest, largest).or_risky(true)
        }
        Binary::Remainder if bl <= 0 && 0 <= bh => {
            ValueBounds::clamped(0, bh.max(-bl)).or_risky(true)
        }
        // For divisors of one sign the quotient is monotone in each operand, so its extremes are
        // at the corners.
        Binary::Divide => ValueBounds::around(
            [(al, bl), (al, bh), (ah, bl), (ah, bh)].map(|(a, b)| a.div_euclid(b)),
        ),
        // Between two multiples of one divisor the remainder only rises.
        Binary::Remainder if bl == bh && al.div_euclid(bl) == ah.div_euclid(bl) => {
            ValueBounds::clamped(al.rem_euclid(bl), ah.rem_euclid(bl))
        }
        Binary::Remainder => ValueBounds::clamped(0, bh.max(-bl) - 1),
        Binary::Min => ValueBounds::clamped(al.min(bl), ah.min(bh)),
        Binary::Max => ValueBounds::clamped(al.max(bl), ah.max(bh)),
        Binary::Equal => ValueBounds::condition(single && meet, meet),
        Binary::Unequal => ValueBounds::condition(!meet, !(single && meet)),
        Binary::Less => ValueBounds::condition(ah < bl, al < bh),
        Binary::AtMost => ValueBounds::condition(ah <= bl, al <= bh),
        Binary::Greater => ValueBounds::condition(al > bh, ah > bl),
        Binary::AtLeast => ValueBounds::condition(al >= bh, ah >= bl),
    };
    result.or_risky(a.risky || b.risky)
}
