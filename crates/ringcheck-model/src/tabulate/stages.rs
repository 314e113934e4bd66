//! Splits a program by the processes that each operation depends on.

use crate::behaviour::Behaviour;
use crate::program::{Input, Operation, Register, Value};
use crate::syntax::Side;

/// The operations that depend on the same processes.
#[derive(Default)]
pub(super) struct ProgramPart {
    operations: Vec<(Register, Operation)>,
    /// Its registers that another stage, or the outcome, reads.
    pub results: Vec<Register>,
}

impl ProgramPart {
    #[inline]
    pub fn run(&self, registers: &mut [Value], read: impl Fn(&Input) -> i64) {
        for (register, operation) in &self.operations {
            registers[*register] = operation.run(|operand| registers[operand], &read);
        }
    }

    /// The variables that it reads from a state.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.operations
            .iter()
            .filter_map(|(_, operation)| match operation {
                Operation::Read(Input::Variable(_, variable)) => Some(*variable),
                _ => None,
            })
    }
}

/// Each stage may use those before it, but `right` does not use `left`.
pub(super) struct ProgramParts {
    /// Reads the position and no variable.
    pub fixed: ProgramPart,
    /// Reads no neighbour.
    pub own: ProgramPart,
    pub left: ProgramPart,
    pub right: ProgramPart,
    /// Depends on both neighbours.
    pub both: ProgramPart,
}

/// Registers in which the values that need no stage are filled in.
pub(super) fn registers(behaviour: &Behaviour) -> Vec<Value> {
    let value = |operation: &Operation| match operation {
        Operation::Known(value) => *value,
        _ => Ok(0),
    };
    behaviour.program.iter().map(value).collect()
}

impl ProgramParts {
    pub fn of(behaviour: &Behaviour) -> Self {
        // An operation's stage is the union of its operands' bits.
        const FIXED: u8 = 0b0001;
        const OWN: u8 = 0b0011;
        const LEFT: u8 = 0b0111;
        const RIGHT: u8 = 0b1011;
        let mut stage_of: Vec<u8> = Vec::new();
        let mut exported = vec![false; behaviour.program.len()];
        for operation in &behaviour.program {
            let stage = match operation {
                Operation::Read(Input::Variable(Side::Left, _)) => LEFT,
                Operation::Read(Input::Variable(Side::Own, _)) => OWN,
                Operation::Read(Input::Variable(Side::Right, _)) => RIGHT,
                Operation::Read(_) => FIXED,
                _ => operation
                    .operands()
                    .fold(0, |stage, operand| stage | stage_of[operand]),
            };
            for operand in operation.operands() {
                exported[operand] |= stage_of[operand] != stage;
            }
            stage_of.push(stage);
        }
        for result in behaviour.clone().results() {
            exported[*result] = true;
        }
        let stage = |wanted: u8| {
            let members = || (0..stage_of.len()).filter(|&register| stage_of[register] == wanted);
            ProgramPart {
                operations: members()
                    .map(|r| (r, behaviour.program[r].clone()))
                    .collect(),
                results: members().filter(|&register| exported[register]).collect(),
            }
        };
        Self {
            fixed: stage(FIXED),
            own: stage(OWN),
            left: stage(LEFT),
            right: stage(RIGHT),
            both: stage(LEFT | RIGHT),
        }
    }
}
