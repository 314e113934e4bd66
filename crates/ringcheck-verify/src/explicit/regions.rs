//! The configurations that exist, and the legitimate ones.

use super::Explicit;
use super::bits::{Direction, Query, Set, Space};
use crate::Halt;
use crate::transitions::Transitions;
use ringcheck_base::Limit;
use ringcheck_explore::step_where;
use ringcheck_model::Region;
use ringcheck_state::Radix;

impl<'a> Explicit<'a> {
    pub(super) fn new(ring: Transitions<'a, Radix>, space: &'a Space<'a>) -> Result<Self, Halt> {
        ring.job.budget.phase("the legitimate set", None);
        let (conditions, spec) = (ring.tables.conditions(), ring.tables.spec());
        let mut set = Set::full(space)?;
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

    pub(super) fn region(&self, region: Region) -> Result<Set<'a>, Limit> {
        match (region, &self.existing) {
            (Region::Anywhere, Some(existing)) => existing.copy(),
            (Region::Anywhere, None) => Set::full(self.space),
            (Region::Legitimate, _) => self.legitimate.copy(),
            (Region::Illegitimate, existing) => self.legitimate.complement(existing.as_ref()),
        }
    }

    /// Takes out of the legitimate set all that can leave it.
    fn keep_closed_part(&mut self) -> Result<(), Limit> {
        let existing = self.existing.as_ref();
        if self.sweeps() {
            let mut outside = self.legitimate.complement(existing)?;
            self.moves(Direction::Forward)?
                .grow(&mut outside, existing)?;
            self.legitimate
                .combine(&outside, |set, outside| set & !outside);
            return Ok(());
        }
        loop {
            let leavers = self.leavers(&self.legitimate, existing)?;
            if leavers.first().is_none() {
                return Ok(());
            }
            self.legitimate
                .combine(&leavers, |set, leavers| set & !leavers);
        }
    }

    /// Members of `set` with a step to another configuration, of all or `among` these. There are
    /// none only if there is no such step.
    pub(super) fn leavers(&self, set: &Set<'a>, among: Option<&Set<'a>>) -> Result<Set<'a>, Limit> {
        let mut leavers = set.copy()?;
        if self.sweeps() {
            self.moves(Direction::Forward)?
                .retain_predecessors(&mut leavers, &set.complement(among)?)?;
        } else {
            // A step that is taken in parts might pass a configuration that does not exist.
            let steps = self.arcs(among.is_none() || self.all_steps_exist);
            let leaves =
                |next, _| !set.contains(next) && among.is_none_or(|all| all.contains(next));
            leavers.retain(|code| step_where(&steps, code, leaves).is_some())?;
        }
        Ok(leavers)
    }
}
