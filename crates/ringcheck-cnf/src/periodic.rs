//! The relaxation to periodic configurations: convergence under one daemon.
//!
//! Let the period d >= 2 divide n. The processes 0, d, 2d, ... of a d-periodic configuration have
//! equal views and are not neighbours, so after a turn of each the configuration is d-periodic
//! again. Rotate it by one, and call the whole a *step*. Repeating the step gives the classes their
//! turns in order, which every daemon but the strongly fair one may do. So a working table reaches
//! L from every periodic configuration, and as L is closed, it is still there when the step ends.
//! The step is a function on N configurations, so it takes fewer than N steps.
//!
//! The variable `within(r, c)` is a rank in unary: c is in L after r steps. A working table
//! satisfies the clauses when the variables say just that.

use crate::Formula;
use ringcheck_base::{Budget, Limit, Local, Process};

impl Formula {
    pub(crate) fn add_rounds(&mut self, budget: &Budget) -> Result<(), Limit> {
        let Self {
            cnf,
            numbering,
            entries,
            legitimate,
            ..
        } = self;
        let size = numbering.size();
        let top = size - 1;
        let rank = cnf.fresh(top * size);
        // CaDiCaL tries the last variables first, and the low ranks are the ones to begin with.
        let within = |steps, configuration| match steps {
            0 => legitimate.holds(configuration),
            _ => rank((top - steps) * size + configuration),
        };
        let edges: Vec<_> = (0..size)
            .flat_map(|from| Local::all(entries.states).map(move |state| (from, state)))
            .map(|(from, state)| {
                let to = numbering.rotate(numbering.with(from, Process(0), state), Process(1));
                (
                    from,
                    entries.next(numbering.view(from, Process(0)), state),
                    to,
                )
            })
            .collect();
        for steps in 1..=top {
            budget.check()?;
            for &(from, taken, to) in &edges {
                cnf.add_distinct([-within(steps, from), -taken, within(steps - 1, to)]);
            }
        }
        for configuration in 0..size {
            cnf.add([within(top, configuration)]);
        }
        Ok(())
    }
}
