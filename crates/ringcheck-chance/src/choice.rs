//! The daemon's choices in one configuration, and the outcomes of each.

use crate::mdp::{EnabledRule, ProcessMask, States};
use crate::step::Quantity;
use crate::{Code, Mdp};
use ringcheck_base::Limit;
use ringcheck_model::{Local, Process};
use smallvec::SmallVec;
use std::ops::ControlFlow;

/// A process and the rule that it takes.
#[derive(Clone, Copy)]
pub(crate) struct Pick<'a> {
    pub process: Process,
    pub action: &'a EnabledRule,
}

/// The movers of a step. Under the random daemon, it is all that the daemon draws one from.
pub(crate) type DaemonChoice<'a> = [Pick<'a>];

pub(crate) fn movers(choice: &DaemonChoice) -> ProcessMask {
    choice.iter().fold(0, |all, pick| all | 1 << pick.process.0)
}

/// A configuration, with what each privileged process can do in it.
pub(crate) struct Situation<'a> {
    mdp: &'a Mdp<'a>,
    x: States,
    slot: usize,
    /// In the order of the digits of a slot.
    privileged: SmallVec<[(Process, &'a [EnabledRule]); 32]>,
}

type Picks<'a> = SmallVec<[Pick<'a>; 32]>;
type Visit<'v, 'a> = &'v mut dyn FnMut(&DaemonChoice<'a>) -> ControlFlow<()>;

impl Mdp<'_> {
    #[inline]
    pub(crate) fn situation(&self, code: Code) -> Situation<'_> {
        let x = self.decode(code);
        let processes = (0..self.n).map(|digit| self.process_at(digit));
        let able = processes.map(|process| (process, self.actions(&x, process)));
        Situation {
            mdp: self,
            slot: self.slot(code),
            privileged: able.filter(|(_, actions)| !actions.is_empty()).collect(),
            x,
        }
    }

    /// Whether `process` may move in a step in which `movers` do.
    #[inline]
    pub(crate) fn may_join(&self, movers: ProcessMask, process: Process) -> bool {
        self.steps.may_join(movers.into(), process, self.n)
    }
}

impl<'a> Situation<'a> {
    /// Shows `visit` the choices until it breaks off. They come in the order of the contraction:
    /// by what the first process does, which is to wait or else to take each rule, and so on.
    pub fn choices(&self, visit: Visit<'_, 'a>) -> Result<(), Limit> {
        let mdp = self.mdp;
        let picks = |&(process, actions): &(Process, &'a [EnabledRule])| {
            actions.iter().map(move |action| Pick { process, action })
        };
        if mdp.random {
            let all: Picks = self.privileged.iter().flat_map(picks).collect();
            let _ = (!all.is_empty()).then(|| visit(&all));
            return Ok(());
        } else if !mdp.steps.several {
            let mut each = self.privileged.iter().rev().flat_map(picks);
            let _ = each.try_for_each(|pick| visit(&[pick]));
            return Ok(());
        }
        let (mut count, mut result) = (0usize, Ok(()));
        let _ = self.extend(0, 0, &mut Picks::new(), &mut |choice| {
            count += 1;
            if count % 256 == 0 {
                result = mdp.budget.check();
            }
            match result {
                Ok(()) => visit(choice),
                Err(_) => ControlFlow::Break(()),
            }
        });
        result
    }

    /// The choices that begin with `picks`, which settle the first `settled` privileged processes.
    fn extend(
        &self,
        settled: usize,
        movers: ProcessMask,
        picks: &mut Picks<'a>,
        visit: Visit<'_, 'a>,
    ) -> ControlFlow<()> {
        let Some(&(process, actions)) = self.privileged.get(settled) else {
            return match movers {
                0 => ControlFlow::Continue(()),
                _ => visit(picks),
            };
        };
        if self.mdp.steps.waiting {
            self.extend(settled + 1, movers, picks, visit)?;
        }
        if self.mdp.may_join(movers, process) {
            for action in actions {
                picks.push(Pick { process, action });
                self.extend(settled + 1, movers | 1 << process.0, picks, visit)?;
                picks.pop();
            }
        }
        ControlFlow::Continue(())
    }

    /// The slot after `process` goes to `next` from its state in this configuration.
    #[inline]
    fn moved(&self, slot: usize, process: Process, next: Local) -> usize {
        let weight = self.mdp.sites[process].slot_weight as usize;
        slot - self.x[process].index() * weight + next.index() * weight
    }

    /// The mean of `dense` over the outcomes of `choice`.
    #[inline]
    pub fn value<T: Quantity>(&self, choice: &DaemonChoice, dense: &[T]) -> T {
        if !self.mdp.random {
            return self.joint_value(self.slot, choice, dense);
        }
        let drawn =
            |(share, pick): (f64, &Pick)| self.joint_value(self.slot, &[*pick], dense).weigh(share);
        self.shares(choice).map(drawn).fold(T::default(), T::join)
    }

    #[inline]
    fn joint_value<T: Quantity>(&self, slot: usize, picks: &DaemonChoice, dense: &[T]) -> T {
        let (Pick { process, action }, rest) = (picks[0], &picks[1..]);
        let result = |&(next, probability): &(Local, f64)| {
            let slot = self.moved(slot, process, next);
            match rest {
                [] => dense[slot].weigh(probability),
                _ => self.joint_value(slot, rest, dense).weigh(probability),
            }
        };
        let results = action.results.iter().map(result);
        results.fold(T::default(), T::join)
    }

    /// The probability with which the random daemon draws each of `all`.
    #[inline]
    fn shares<'c>(&self, all: &'c DaemonChoice<'c>) -> impl Iterator<Item = (f64, &'c Pick<'c>)> {
        let processes = self.privileged.len();
        all.chunk_by(|a, b| a.process == b.process)
            .flat_map(move |rules| {
                let share = 1.0 / (processes * rules.len()) as f64;
                rules.iter().map(move |pick| (share, pick))
            })
    }

    /// Shows `visit` the slot and the probability of each outcome of `choice`.
    pub fn outcomes(&self, choice: &DaemonChoice, visit: &mut dyn FnMut(usize, f64)) {
        if !self.mdp.random {
            return self.joint_outcomes(self.slot, 1.0, choice, visit);
        }
        for (share, pick) in self.shares(choice) {
            self.joint_outcomes(self.slot, share, &[*pick], visit);
        }
    }

    fn joint_outcomes(
        &self,
        slot: usize,
        so_far: f64,
        picks: &DaemonChoice,
        visit: &mut dyn FnMut(usize, f64),
    ) {
        let Some((pick, rest)) = picks.split_first() else {
            return visit(slot, so_far);
        };
        for &(next, probability) in &pick.action.results {
            let slot = self.moved(slot, pick.process, next);
            self.joint_outcomes(slot, so_far * probability, rest, visit);
        }
    }

    /// The number of outcomes of `choice`.
    pub fn width(&self, choice: &DaemonChoice) -> usize {
        let widths = choice.iter().map(|pick| pick.action.results.len());
        match self.mdp.random {
            true => widths.sum(),
            false => widths.product(),
        }
    }

    /// About how many outcomes all the choices have together.
    pub fn transitions(&self) -> f64 {
        let results =
            |actions: &[EnabledRule]| actions.iter().map(|a| a.results.len() as f64).sum();
        let each = self.privileged.iter().map(|(_, actions)| results(actions));
        match self.mdp.steps {
            steps if !steps.several => each.sum(),
            steps if !steps.neighbours => each.map(|r: f64| 0.5 + (0.25 + r).sqrt()).product(),
            steps => each.map(|r| r + f64::from(steps.waiting)).product(),
        }
    }
}
