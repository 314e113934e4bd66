//! Lowers the `synthesize` statements.

use super::Lowering;
use crate::diagnostic::Problem;
use crate::program::{Input, Operation, Register};
use crate::syntax::Binary;

impl Lowering<'_> {
    /// Whether each statement applies, and whether the process is privileged, given whether a
    /// `written` rule is enabled. Where a statement applies, [`Input::HoleMoves`] says that.
    pub(super) fn holes(
        &mut self,
        written: Register,
    ) -> Result<(Vec<Register>, Register), Problem> {
        let (mut holes, mut privileged) = (Vec::new(), written);
        for hole in &self.tree.holes {
            let always = self.builder.number(1);
            let here = match hole.at.as_ref().map(|at| self.positions(at)).transpose()? {
                Some(at) => self.builder.add(Operation::Read(Input::At(Box::new(at)))),
                None => always,
            };
            let when = hole.when.map_or(always, |when| self.register(when));
            let applies = self.builder.join(Binary::And, here, when);
            let moves = self.builder.add(Operation::Read(Input::HoleMoves));
            privileged = self.builder.add(Operation::If(applies, moves, privileged));
            holes.push(applies);
        }
        Ok((holes, privileged))
    }
}
