//! All that a process does in a view, as one program with named results.

use crate::program::{self, Builder, Fault, Input, Operation, Register, Value};
use crate::{Domain, Labels, Probability, RuleId, Values};

/// The registers of one rule, with its `for` value filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Action {
    pub rule: RuleId,
    /// False at positions that do not have the rule.
    pub guard: Register,
    pub effect: Effect,
}

/// Variables and their new values, in the order written.
pub(crate) type Assignments = Vec<(usize, Register)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    Certain(Assignments),
    Coins(Vec<Weighted>),
}

/// A branch, with its `random`s expanded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weighted {
    pub weight: Register,
    /// For each way in which they might fall, whether it can in this view, and what it assigns.
    pub results: Vec<(Register, Assignments)>,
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
    /// The branch's assignment with this index gives a value outside the variable's domain.
    Outside {
        rule: RuleId,
        branch: usize,
        assignment: usize,
        value: i64,
    },
    Negative {
        rule: RuleId,
        branch: usize,
        weight: i64,
    },
    /// All the rule's weights are 0.
    Weightless(RuleId),
    /// Their sum overflows.
    TooHeavy(RuleId),
}

/// The value of an input that depends on the position alone.
#[inline]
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
            let mut assigned = Vec::new();
            match &mut action.effect {
                Effect::Certain(assignments) => assigned.push(assignments),
                Effect::Coins(branches) => {
                    for branch in branches {
                        results.push(&mut branch.weight);
                        for (possible, assignments) in &mut branch.results {
                            results.push(possible);
                            assigned.push(assignments);
                        }
                    }
                }
            }
            results.extend(assigned.into_iter().flatten().map(|(_, value)| value));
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

    /// Reads the results of a run. `visit` gets each enabled rule with each state that it may lead
    /// to, which is built in `next`, and the probability of that.
    #[inline]
    pub fn interpret<'a>(
        &self,
        registers: &[Value],
        own: &[i64],
        domain: impl Fn(usize) -> &'a Domain,
        next: &mut Values,
        mut visit: impl FnMut(RuleId, &[i64], Probability),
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
            privileged = true;
            let mut give = |branch, assignments: &Assignments, probability| {
                next.clear();
                next.extend_from_slice(own);
                for (assignment, &(variable, register)) in assignments.iter().enumerate() {
                    let value = read(register)?;
                    if !domain(variable).contains(value) {
                        return Err(Mishap::Outside {
                            rule,
                            branch,
                            assignment,
                            value,
                        });
                    }
                    next[variable] = value;
                }
                visit(rule, next, probability);
                Ok(())
            };
            match &action.effect {
                Effect::Certain(assignments) => give(0, assignments, Probability::CERTAIN)?,
                Effect::Coins(branches) => toss(rule, branches, &read, &mut give)?,
            }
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

/// Shows `give` the branch, the assignments and the probability of each result that can happen.
fn toss(
    rule: RuleId,
    branches: &[Weighted],
    read: &dyn Fn(Register) -> Result<i64, Mishap>,
    give: &mut dyn FnMut(usize, &Assignments, Probability) -> Result<(), Mishap>,
) -> Result<(), Mishap> {
    let weight = |branch: usize| {
        let weight = read(branches[branch].weight)?;
        u64::try_from(weight).map_err(|_| Mishap::Negative {
            rule,
            branch,
            weight,
        })
    };
    let add = |total: u64, branch| {
        total
            .checked_add(weight(branch)?)
            .ok_or(Mishap::TooHeavy(rule))
    };
    let total = (0..branches.len()).try_fold(0, add)?;
    if total == 0 {
        return Err(Mishap::Weightless(rule));
    }
    for (branch, Weighted { results, .. }) in branches.iter().enumerate() {
        let weight = weight(branch)?;
        if weight == 0 {
            continue;
        }
        let count = |ways, &(possible, _): &_| Ok(ways + read(possible)? as u32);
        let probability = Probability {
            weight,
            total,
            ways: results.iter().try_fold(0, count)?,
        };
        for (possible, assignments) in results {
            if read(*possible)? != 0 {
                give(branch, assignments, probability)?;
            }
        }
    }
    Ok(())
}
