//! The configurations that exist, and the legitimate ones.

use super::Explicit;
use super::bits::{BitSet, Heading, Query, Space};
use crate::Halt;
use crate::split::Cut;
use crate::transitions::Transitions;
use ringcheck_base::Limit;
use ringcheck_explore::step_where;
use ringcheck_model::Region;
use ringcheck_state::Radix;

impl<'a> Explicit<'a> {
    pub(super) fn new(ring: Transitions<'a, Radix>, space: &'a Space<'a>) -> Result<Self, Halt> {
        ring.job.budget.phase("the legitimate set", None);
        let (conditions, spec) = (ring.tables.conditions(), ring.tables.spec());
        let mut set = BitSet::full(space)?;
        let mut existing = None;
        if let Some(assumption) = &conditions.assumption {
            Query::meeting(space, assumption)?.retain(&mut set)?;
            set.first().ok_or(Halt::NoConfiguration)?;
            existing = Some(set.copy()?);
        }
        Query::meeting(space, &conditions.target)?.retain(&mut set)?;
        let mut engine = Self {
            ring,
            space,
            existing,
            all_steps_exist: true,
            legitimate: set,
        };
        if let Some(existing) = &engine.existing {
            engine.all_steps_exist = engine.leavers(existing, None)?.first().is_none();
        }
        if !spec.declared_legitimate {
            engine.keep_closed_part()?;
        }
        Ok(engine)
    }

    pub(super) fn region(&self, region: Region) -> Result<BitSet<'a>, Limit> {
        match (region, &self.existing) {
            (Region::Anywhere, Some(existing)) => existing.copy(),
            (Region::Anywhere, None) => BitSet::full(self.space),
            (Region::Legitimate, _) => self.legitimate.copy(),
            (Region::Illegitimate, existing) => self.legitimate.complement(existing.as_ref()),
        }
    }

    /// Takes out of the legitimate set all that can leave it.
    fn keep_closed_part(&mut self) -> Result<(), Limit> {
        let (existing, steps) = (self.existing.as_ref(), self.ring.steps);
        let singles = (self.sweeps() && steps.waiting).then(|| self.moves(Heading::Forward));
        let singles = singles.transpose()?;
        loop {
            if let Some(moves) = &singles {
                let mut outside = self.legitimate.complement(existing)?;
                moves.grow(&mut outside, existing)?;
                self.legitimate
                    .combine(&outside, |set, outside| set & !outside);
                if !steps.several {
                    return Ok(());
                }
            }
            let leavers = self.leavers(&self.legitimate, existing)?;
            if leavers.first().is_none() {
                return Ok(());
            }
            self.legitimate
                .combine(&leavers, |set, leavers| set & !leavers);
        }
    }

    /// The cut for steps that count only if they end `among` these. Taken in parts, one might pass
    /// a configuration that does not exist.
    pub(super) fn cut_within(&self, among: Option<&BitSet<'a>>) -> Cut {
        Cut::for_loops(among.is_none() || self.all_steps_exist, None)
    }

    /// Members of `set` with a step to another configuration, of all or `among` these. There are
    /// none only if there is no such step.
    pub(super) fn leavers(
        &self,
        set: &BitSet<'a>,
        among: Option<&BitSet<'a>>,
    ) -> Result<BitSet<'a>, Limit> {
        let (others, steps) = (
            set.complement(among)?,
            self.ring.cut(self.cut_within(among)),
        );
        if others.first().is_none() {
            return Ok(others);
        }
        let mut leavers = set.copy()?;
        if self.sweeps() && (steps.cut != Cut::Whole || !self.ring.steps.several) {
            (self.moves(Heading::Forward)?).retain_predecessors(&mut leavers, &others)?;
            // Joint steps are looked at only once no single move is left.
            match self.joint_starts(Cut::Split, None)? {
                Some(starts) if leavers.first().is_none() => {
                    leavers.combine(set, |_, set| set);
                    starts.condition.retain(&mut leavers)?;
                }
                _ => return Ok(leavers),
            }
        }
        let leaves = |next, _| others.contains(next);
        leavers.retain(|code| step_where(&steps, code, leaves).is_some())?;
        Ok(leavers)
    }
}
