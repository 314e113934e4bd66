//! A daemon that chooses at random, but keeps to its fairness.
//!
//! Chance alone is fair only with probability 1, so a fair daemon also keeps accounts. A process
//! waits from when it is privileged until it moves, or, under weak fairness, loses its privilege.
//! Each step inspects one process in turn, and one that has waited 2n steps becomes overdue. Of
//! the overdue processes that are privileged, the one that has waited longest moves. Only finitely
//! many have waited longer than a given one, and each of them loses that rank by moving, so none
//! is passed over for ever.

use crate::Result;
use crate::simulator::{Simulator, Update, Updates};
use fastrand::Rng;
use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Process};
use smallvec::SmallVec;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Default)]
struct Account {
    waiting_since: Option<u64>,
    overdue: bool,
}

pub struct RandomDaemon {
    daemon: Daemon,
    fairness: Fairness,
    /// It tosses the coins too.
    pub rng: Rng,
    now: u64,
    /// Empty for the unfair daemon, and for the random one, which owes nothing.
    accounts: Vec<Account>,
    /// The overdue processes that are privileged, each after the step at which its wait began.
    urgent: BTreeSet<(u64, Process)>,
}

impl RandomDaemon {
    pub fn new(daemon: Daemon, fairness: Fairness, rng: Rng, ring: &Simulator) -> Self {
        let accounted = if fairness == Fairness::Unfair || daemon == Daemon::Random {
            0
        } else {
            ring.n()
        };
        let accounts = vec![Account::default(); accounted];
        let mut new = Self {
            daemon,
            fairness,
            rng,
            now: 0,
            accounts,
            urgent: BTreeSet::new(),
        };
        new.observe(ring, &[], ring.privileged());
        new
    }

    /// The next step of a ring in which some process is privileged.
    pub fn choose(&mut self, ring: &Simulator) -> Result<Updates> {
        let privileged = ring.privileged();
        let mut movers =
            SmallVec::<[_; 4]>::from_iter(self.urgent.first().map(|&(_, process)| process));
        let steps = self.daemon.steps();
        if !steps.waiting {
            movers.extend_from_slice(privileged);
        } else if steps.several {
            loop {
                movers.extend(privileged.iter().copied().filter(|_| self.rng.bool()));
                if !movers.is_empty() {
                    break;
                }
            }
        } else if movers.is_empty() {
            movers.push(privileged[self.below(privileged.len())]);
        }
        if steps.several && !steps.neighbours {
            // Of two neighbours the earlier moves, and an overdue process comes first.
            let mut taken = BTreeSet::new();
            movers.retain(|&mut process| {
                let view = process.neighbourhood(ring.n());
                !view.iter().any(|other| taken.contains(other)) && taken.insert(process)
            });
        }
        movers.sort_unstable();
        movers.dedup();
        let mut step = Updates::with_capacity(movers.len());
        for process in movers {
            let mut moves = ring.moves(process, &mut self.rng)?;
            step.push(moves.swap_remove(self.below(moves.len())));
        }
        Ok(step)
    }

    /// Settles the accounts after `moves`, which may have changed the privileges of `touched`.
    pub fn observe(&mut self, ring: &Simulator, moves: &[Update], touched: &[Process]) {
        if self.accounts.is_empty() {
            return;
        }
        self.now += 1;
        for Update { process, .. } in moves {
            self.book(ring, *process, Account::default());
        }
        for &process in touched {
            let mut account = self.accounts[process];
            if ring.is_privileged(process) {
                account.waiting_since.get_or_insert(self.now);
            } else if self.fairness == Fairness::Weak {
                account = Account::default();
            }
            self.book(ring, process, account);
        }
        let n = ring.n() as u64;
        let inspected = Process((self.now % n) as usize);
        let account = self.accounts[inspected];
        if account
            .waiting_since
            .is_some_and(|since| self.now - since >= 2 * n)
        {
            self.book(
                ring,
                inspected,
                Account {
                    overdue: true,
                    ..account
                },
            );
        }
    }

    fn book(&mut self, ring: &Simulator, process: Process, account: Account) {
        let key = |account: Account| {
            account
                .waiting_since
                .filter(|_| account.overdue)
                .map(|since| (since, process))
        };
        if let Some(old) = key(std::mem::replace(&mut self.accounts[process], account)) {
            self.urgent.remove(&old);
        }
        self.urgent
            .extend(key(account).filter(|_| ring.is_privileged(process)));
    }

    /// Drawn as 64 bits, so that a seed means the same on every machine.
    fn below(&mut self, end: usize) -> usize {
        self.rng.u64(..end as u64) as usize
    }
}
