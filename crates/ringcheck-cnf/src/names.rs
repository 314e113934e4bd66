//! The names of the states, and of left and right, do not matter.
//!
//! Renaming the states of a working table, or mirroring it, gives a working table. Read the
//! variables of a table, in one fixed order, as a binary number. Among the finitely many variants
//! of a working table, one has the greatest number. It is at least as great as any of its own
//! variants, also on any prefix of the order, and that is all that these clauses ask.

use crate::{Formula, ViewNumber};
use itertools::Itertools;
use ringcheck_base::{Local, View};

/// Tables are compared on at most this many views. The later ones hardly ever decide.
pub(crate) const COMPARED_VIEWS: usize = 64;

impl Formula {
    pub(crate) fn add_name_order(&mut self) {
        let entries = self.entries;
        let states = entries.states;
        // Views with few different states come first: they occur in the most short loops.
        let order: Vec<View> = ViewNumber::all(states)
            .map(|view| view.digits(states))
            .sorted_by_key(|&[left, own, right]| (left != right, left != own))
            .take(COMPARED_VIEWS)
            .collect();
        let always = self.cnf.fresh(1)(0);
        self.cnf.add([always]);
        let swaps = [(Local(0), Local(0))]
            .into_iter()
            .chain(Local::all(states).tuple_combinations());
        for ((one, other), mirror) in swaps.cartesian_product([false, true]) {
            let rename = |state| match state {
                _ if state == one => other,
                _ if state == other => one,
                _ => state,
            };
            let pairs = order.iter().flat_map(|&seen| {
                let mut renamed = seen.map(rename);
                if mirror {
                    renamed.reverse();
                }
                let [view, image] = [seen, renamed].map(|seen| ViewNumber::of(states, seen));
                Local::all(states)
                    .map(move |next| (entries.next(view, next), entries.next(image, rename(next))))
                    .chain([(entries.privileged(view), entries.privileged(image))])
            });
            self.cnf.at_least(always, pairs.filter(|(a, b)| a != b));
        }
    }
}
