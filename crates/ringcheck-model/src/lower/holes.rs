//! Lowers the `synthesize` statements.

use super::Lowering;
use crate::behaviour::{Behaviour, HoleRegisters};
use crate::diagnostic::PlacedError;
use crate::program::{Input, Operation, ProgramBuilder, Register};
use crate::syntax::Binary;

impl Lowering<'_> {
    /// The registers of each statement, and whether the process is privileged, given whether a
    /// `written` rule is enabled. Where a statement applies, [`Input::HoleMoves`] says that.
    pub(super) fn holes(
        &mut self,
        written: Register,
    ) -> Result<(Vec<HoleRegisters>, Register), PlacedError> {
        let (mut holes, mut privileged) = (Vec::new(), written);
        for (statement, hole) in self.tree.holes.iter().enumerate() {
            let always = self.builder.number(1);
            let here = match hole.at.as_ref().map(|at| self.positions(at)).transpose()? {
                Some(at) => self.builder.add(Operation::Read(Input::At(Box::new(at)))),
                None => always,
            };
            let when = hole.when.map_or(always, |when| self.register(when));
            let applies = self.builder.join(Binary::And, here, when);
            let moves = self.builder.add(Operation::Read(Input::HoleMoves));
            privileged = self.builder.add(Operation::If(applies, moves, privileged));
            let read = |&(side, variable): &_| {
                (self.builder).add(Operation::Read(Input::Variable(side, variable)))
            };
            holes.push(HoleRegisters {
                statement,
                applies,
                inputs: hole.inputs.iter().map(read).collect(),
            });
        }
        Ok((holes, privileged))
    }
}

/// `behaviour` with [`Input::HoleMoves`] filled in, and the labels for each of its values.
pub(super) fn both_ways(mut behaviour: Behaviour) -> Behaviour {
    if behaviour.holes.is_empty() {
        return behaviour;
    }
    let mut builder = ProgramBuilder::default();
    let [idle, moving] = [0, 1].map(|moves| {
        builder.add_all(&behaviour.program, |input| {
            (*input == Input::HoleMoves).then_some(moves)
        })
    });
    let mut idle_labels = behaviour.labels.clone();
    idle_labels.each().for_each(|label| *label = idle[*label]);
    for result in behaviour.results() {
        *result = moving[*result];
    }
    behaviour.idle_labels = Some(idle_labels);
    behaviour.keep(&builder.program)
}
