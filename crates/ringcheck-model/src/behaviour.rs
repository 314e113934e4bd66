//! All that a process does in a view, as one program with named results.

use crate::mishap::Mishap;
use crate::program::{self, Input, Operation, ProgramBuilder, Register, Value};
use crate::{Domain, Labels, Probability, Process, RuleId, Values};

/// The registers of one rule, with its `for` value filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuleRegisters {
    pub rule: RuleId,
    /// False at positions that do not have the rule.
    pub guard: Register,
    pub effect: EffectRegisters,
}

/// Variables and their new values, in the order written.
pub(crate) type Assignments = Vec<(usize, Register)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EffectRegisters {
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
    pub actions: Vec<RuleRegisters>,
    pub labels: LabelRegisters,
    /// The `synthesize` statements that may apply.
    pub holes: Vec<HoleRegisters>,
    /// In a model with holes, `labels` are for a hole that moves, and these for one that does not.
    pub idle_labels: Option<LabelRegisters>,
}

/// Where a program leaves the [`Labels`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LabelRegisters {
    pub token: Register,
    pub live: Register,
    pub bits: Vec<Register>,
    pub values: Vec<Register>,
}

/// The registers of one `synthesize` statement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HoleRegisters {
    /// Its index in [`Tree::holes`](crate::syntax::Tree::holes).
    pub statement: usize,
    pub applies: Register,
    /// The variables that it reads.
    pub inputs: Vec<Register>,
}

impl LabelRegisters {
    pub fn each(&mut self) -> impl Iterator<Item = &mut Register> {
        let lists = self.bits.iter_mut().chain(&mut self.values);
        [&mut self.token, &mut self.live].into_iter().chain(lists)
    }

    /// The labels of a process that is `privileged`, or is not.
    #[inline]
    pub fn read(&self, registers: &[Value], privileged: bool) -> Result<Labels, Mishap> {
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

/// The value of an input that depends on the position alone.
#[inline]
pub(crate) fn at_position(input: &Input, Process(position): Process) -> Option<i64> {
    match input {
        Input::Position => Some(position as i64),
        Input::At(positions) => Some(positions.contains(position as i64).into()),
        Input::Variable(..) | Input::Count(_) | Input::Label(..) | Input::HoleMoves => None,
    }
}

impl Behaviour {
    /// The registers that [`Self::interpret`] reads.
    pub fn results(&mut self) -> Vec<&mut Register> {
        let mut results = Vec::from_iter(self.labels.each());
        results.extend(self.idle_labels.iter_mut().flat_map(LabelRegisters::each));
        for hole in &mut self.holes {
            results.push(&mut hole.applies);
            results.extend(&mut hole.inputs);
        }
        for action in &mut self.actions {
            results.push(&mut action.guard);
            let mut assigned = Vec::new();
            match &mut action.effect {
                EffectRegisters::Certain(assignments) => assigned.push(assignments),
                EffectRegisters::Coins(branches) => {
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

    /// Takes from `program` what the results need, and drops the statements that never apply.
    pub fn keep(mut self, program: &[Operation]) -> Self {
        let may_hold = |register: Register| program[register] != Operation::Known(Ok(0));
        self.actions.retain(|action| may_hold(action.guard));
        self.holes.retain(|hole| may_hold(hole.applies));
        self.program = program::prune(program, self.results());
        self
    }

    /// The behaviour of `process`, which no longer reads the position.
    pub fn specialise(&self, process: Process) -> Self {
        let mut builder = ProgramBuilder::default();
        let new = builder.add_all(&self.program, |input| at_position(input, process));
        let mut special = self.clone();
        for result in special.results() {
            *result = new[*result];
        }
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
                EffectRegisters::Certain(assignments) => {
                    give(0, assignments, Probability::CERTAIN)?
                }
                EffectRegisters::Coins(branches) => toss(rule, branches, &read, &mut give)?,
            }
        }
        self.labels.read(registers, privileged)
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
