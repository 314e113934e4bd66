//! All that a process does in a view, as one program with named results.

use crate::program::{self, Builder, Fault, Input, Operation, Register, Value};
use crate::{Domain, Labels, RuleId, Values};

/// The registers of one rule, with its `for` value filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Action {
    pub rule: RuleId,
    /// False at positions that do not have the rule.
    pub guard: Register,
    /// Variables and their new values, in the order written.
    pub effect: Vec<(usize, Register)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Behaviour {
    pub program: Vec<Operation>,
    pub actions: Vec<Action>,
    pub token: Register,
    pub live: Register,
    pub bits: Vec<Register>,
    pub values: Vec<Register>,
}

/// Why a view has no outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mishap {
    /// In this rule, or outside the rules.
    Fault(Option<RuleId>, Fault),
    /// The rule's assignment with this index gives a value outside the variable's domain.
    Outside {
        rule: RuleId,
        assignment: usize,
        value: i64,
    },
}

/// The value of an input that depends on the position alone.
pub(crate) fn at_position(input: &Input, position: usize) -> Option<i64> {
    match input {
        Input::Position => Some(position as i64),
        Input::At(positions) => Some(positions.contains(position as i64).into()),
        Input::Variable(..) | Input::Count(_) | Input::Label(..) | Input::HoleMoves => None,
    }
}

impl Behaviour {
    /// The registers that [`Self::interpret`] reads.
    pub fn results(&mut self) -> Vec<&mut Register> {
        let mut results = vec![&mut self.token, &mut self.live];
        results.extend(self.bits.iter_mut().chain(&mut self.values));
        for action in &mut self.actions {
            results.push(&mut action.guard);
            results.extend(action.effect.iter_mut().map(|(_, value)| value));
        }
        results
    }

    /// Takes from `program` what the results need, and drops the rules that are never enabled.
    pub fn keep(mut self, program: &[Operation]) -> Self {
        self.actions
            .retain(|action| program[action.guard] != Operation::Known(Ok(0)));
        self.program = program::prune(program, self.results());
        self
    }

    /// The behaviour of the process at `position`, which no longer reads the position.
    pub fn specialise(&self, position: usize) -> Self {
        self.fixing(|input| at_position(input, position))
    }

    /// The behaviour in which some inputs have the values that `known` gives.
    pub fn fixing(&self, known: impl Fn(&Input) -> Option<i64>) -> Self {
        let mut builder = Builder::default();
        let new = builder.add_all(&self.program, known);
        let mut special = self.clone();
        special
            .results()
            .into_iter()
            .for_each(|result| *result = new[*result]);
        special.keep(&builder.program)
    }

    /// Reads the results of a run. `visit` gets each enabled rule and the state that it leads to,
    /// which is built in `next`.
    #[inline]
    pub fn interpret<'a>(
        &self,
        registers: &[Value],
        own: &[i64],
        domain: impl Fn(usize) -> &'a Domain,
        next: &mut Values,
        mut visit: impl FnMut(RuleId, &[i64]),
    ) -> Result<Labels, Mishap> {
        let mut privileged = false;
        for action in &self.actions {
            let rule = action.rule;
            let read = |register: Register| {
                registers[register].map_err(|fault| Mishap::Fault(Some(rule), fault))
            };
            if read(action.guard)? == 0 {
                continue;
            }
            next.clear();
            next.extend_from_slice(own);
            for (assignment, &(variable, register)) in action.effect.iter().enumerate() {
                let value = read(register)?;
                if !domain(variable).contains(value) {
                    return Err(Mishap::Outside {
                        rule,
                        assignment,
                        value,
                    });
                }
                next[variable] = value;
            }
            privileged = true;
            visit(rule, next);
        }
        let read = |register: Register| registers[register].map_err(|f| Mishap::Fault(None, f));
        let mut labels = Labels::default();
        for (bit, &register) in self.bits.iter().enumerate() {
            labels.bits |= (read(register)? as u32) << bit;
        }
        for &register in &self.values {
            labels.values.push(read(register)?);
        }
        Ok(Labels {
            privileged,
            token: read(self.token)? != 0,
            live: read(self.live)? != 0,
            ..labels
        })
    }
}
