//! The step taken one process at a time, shared among configurations that begin alike.
//!
//! The values form a tensor with one axis for each process's new state. Given a process's view and
//! what the daemon has it do, its axis is replaced by the mean along it, and the tensor is q times
//! smaller. After n such steps one number is left. All configurations that agree on the first
//! processes share their tensors, so the codes are walked like a trie. The axis is always the
//! outermost, which makes a step a few passes over whole slices. And the walk is depth first, so all
//! but the first few tensors stay in the cache, whatever its size.
//!
//! Process 0 reads process n-1, and so it comes last.

use super::{Combine, Quantity};
use crate::mdp::{EnabledRule, ProcessMask, States};
use crate::{Code, Mdp, Orbits};
use multiversion::multiversion;
use rayon::prelude::*;
use ringcheck_base::Limit;
use ringcheck_model::Local;
use std::sync::Mutex;

/// With this many values in a layer, the ways to go on from it are worth a task each.
const SHARED: usize = 1 << 14;
/// The entries of a tensor that take as long as one outcome that is looked up.
const ENTRIES_PER_OUTCOME: f64 = 8.0;

/// One tensor for each way to settle the first processes.
#[derive(Default)]
struct Layer<T> {
    movers: Vec<ProcessMask>,
    /// The tensors, end to end, and then whatever an earlier use left.
    entries: Vec<T>,
}

/// What is done for some configurations that begin alike.
#[derive(Clone, Copy)]
struct Prefix<'a, T> {
    /// The processes whose axes are gone, which are the first so many digits of a slot.
    settled: usize,
    movers: &'a [ProcessMask],
    entries: &'a [T],
    /// The configurations agree on the processes below this.
    known: usize,
    /// The code with those states, and 0 for the rest.
    prefix: Code,
    /// The index in the set of the first configuration.
    first: usize,
    codes: &'a [Code],
}

pub(super) struct Contraction<'a, T> {
    mdp: &'a Mdp<'a>,
    /// Large layers by depth, kept because fresh memory costs more than the arithmetic.
    spare: Vec<Mutex<Vec<Layer<T>>>>,
}

/// The processes that have to be known before the axis at `digit` can go.
#[inline]
fn needed(mdp: &Mdp, digit: usize) -> usize {
    let reads_right = mdp.sites[mdp.process_at(digit)].table.right_class_count() > 1;
    mdp.n.min(digit + 2 + usize::from(reads_right))
}

/// About how many outcomes could be looked up in the time of the contraction.
pub(super) fn cost(mdp: &Mdp, set: &Orbits, sample: &[Code]) -> f64 {
    let mut total = 0.0;
    for x in sample.iter().map(|&code| mdp.decode(code)) {
        let mut choices = 1.0;
        for digit in 0..mdp.n {
            let (process, known) = (mdp.process_at(digit), needed(mdp, digit));
            let mut prefixes = mdp.size as f64 / f64::from(mdp.sites[known - 1].code_weight);
            if set.rotations {
                prefixes *= 2.0 / known as f64;
            }
            let actions = mdp.actions(&x, process);
            let waits = usize::from(mdp.steps.waiting || actions.is_empty());
            let passes = waits + actions.iter().map(|a| a.results.len()).sum::<usize>();
            let pass = 1.0 + f64::from(mdp.sites[process].slot_weight) / ENTRIES_PER_OUTCOME;
            total += prefixes.min(set.codes.len() as f64) * choices * passes as f64 * pass;
            let ways = (waits + actions.len()) as f64;
            choices *= match mdp.steps.neighbours {
                true => ways,
                false => 0.5 + (ways - 0.75).sqrt(),
            };
        }
    }
    total / sample.len().max(1) as f64
}

impl<'a, T: Quantity> Contraction<'a, T> {
    pub fn new(mdp: &'a Mdp<'a>) -> Self {
        let spare = (0..mdp.n).map(|_| Mutex::default()).collect();
        Self { mdp, spare }
    }

    pub fn apply(
        &self,
        codes: &[Code],
        dense: &[T],
        results: &mut [T],
        decide: Combine<T>,
    ) -> Result<(), Limit> {
        let root = Prefix {
            settled: 0,
            movers: &[0],
            entries: dense,
            known: 0,
            prefix: 0,
            first: 0,
            codes,
        };
        self.share(root, States::default(), results, decide)
    }

    /// The top of the walk, where the branches run side by side.
    fn share(
        &self,
        node: Prefix<T>,
        mut x: States,
        results: &mut [T],
        decide: Combine<T>,
    ) -> Result<(), Limit> {
        self.mdp.budget.check()?;
        if node.entries.len() < SHARED && node.codes.len() < SHARED / 16
            || node.settled == self.mdp.n
        {
            let mut layers = Vec::new();
            layers.resize_with(self.mdp.n - node.settled, Layer::default);
            return self.walk(node, &mut x, results, &mut layers, decide);
        }
        if node.known < needed(self.mdp, node.settled) {
            let branches: Vec<_> = self.branches(node, results).collect();
            return branches
                .into_par_iter()
                .try_for_each(|(state, branch, results)| {
                    let mut x = x;
                    x[node.known] = state;
                    self.share(branch, x, results, decide)
                });
        }
        let spare = || self.spare[node.settled].lock().expect("no thread panics");
        let mut layer = spare().pop().unwrap_or_default();
        self.share(self.settle(node, &x, &mut layer)?, x, results, decide)?;
        spare().push(layer);
        Ok(())
    }

    fn walk(
        &self,
        node: Prefix<T>,
        x: &mut States,
        results: &mut [T],
        layers: &mut [Layer<T>],
        decide: Combine<T>,
    ) -> Result<(), Limit> {
        if layers.is_empty() {
            // If nobody may have moved, that comes first, and it is no step.
            let idle = usize::from(node.movers[0] == 0);
            results[0] = decide(node.first, &node.movers[idle..], &node.entries[idle..]);
            return Ok(());
        }
        if node.known >= needed(self.mdp, node.settled) {
            let (layer, deeper) = layers.split_at_mut(1);
            let next = self.settle(node, x, &mut layer[0])?;
            return self.walk(next, x, results, deeper, decide);
        }
        for (state, branch, results) in self.branches(node, results) {
            x[node.known] = state;
            self.walk(branch, x, results, layers, decide)?;
        }
        Ok(())
    }

    /// Splits a node by the state of the first process that is not known.
    #[inline]
    fn branches<'n, 'r>(
        &self,
        mut rest: Prefix<'n, T>,
        mut results: &'r mut [T],
    ) -> impl Iterator<Item = (Local, Prefix<'n, T>, &'r mut [T])> {
        let weight = self.mdp.sites[rest.known].code_weight;
        std::iter::from_fn(move || {
            let state = (rest.codes.first()? - rest.prefix) / weight;
            let prefix = rest.prefix + state * weight;
            let count = rest.codes.partition_point(|&code| code - prefix < weight);
            let branch = Prefix {
                known: rest.known + 1,
                prefix,
                codes: rest.codes.split_off(..count)?,
                ..rest
            };
            rest.first += count;
            Some((Local(state as u16), branch, results.split_off_mut(..count)?))
        })
    }

    /// Takes away the outermost axis, in each way that the daemon may.
    #[inline(always)]
    fn settle<'n>(
        &self,
        node: Prefix<'n, T>,
        x: &States,
        layer: &'n mut Layer<T>,
    ) -> Result<Prefix<'n, T>, Limit> {
        let mdp = self.mdp;
        let process = mdp.process_at(node.settled);
        let (site, actions) = (&mdp.sites[process], mdp.actions(x, process));
        let length = site.slot_weight as usize;
        let waits = mdp.steps.waiting || actions.is_empty();
        let most = node.movers.len() * (usize::from(waits) + actions.len()) * length;
        if most >= SHARED {
            mdp.budget.check()?;
        }
        if layer.entries.len() < most {
            mdp.budget.admit((most * size_of::<T>()) as u64)?;
            layer.entries = vec![T::default(); most];
        }
        layer.movers.clear();
        let mut free = &mut layer.entries[..];
        let mut fresh = || {
            free.split_off_mut(..length)
                .expect("there is room for the most")
        };
        let whole = length * site.states as usize;
        for (index, &movers) in node.movers.iter().enumerate() {
            let tensor = &node.entries[index * whole..][..whole];
            if waits {
                layer.movers.push(movers);
                fresh().copy_from_slice(&tensor[x[process].index() * length..][..length]);
            }
            if mdp.may_join(movers, process) {
                for action in actions {
                    layer.movers.push(movers | 1 << process.0);
                    match length {
                        ..16 => mean(fresh(), tensor, action),
                        _ => wide_mean(fresh(), tensor, action),
                    }
                }
            }
        }
        Ok(Prefix {
            settled: node.settled + 1,
            movers: &layer.movers,
            entries: &layer.entries[..layer.movers.len() * length],
            ..node
        })
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn wide_mean<T: Quantity>(means: &mut [T], tensor: &[T], action: &EnabledRule) {
    mean(means, tensor, action);
}

/// The mean along the outermost axis. It takes the results two at a time, to halve the stores.
#[inline(always)]
fn mean<T: Quantity>(means: &mut [T], tensor: &[T], action: &EnabledRule) {
    let length = means.len();
    let slice = |state: Local| &tensor[state.index() * length..][..length];
    let pair = |[(a, p), (b, q)]: [(Local, f64); 2]| {
        let entries = slice(a).iter().zip(slice(b));
        entries.map(move |(a, b)| a.weigh(p).join(b.weigh(q)))
    };
    let (single, mut pairs) = action.results.as_rchunks();
    if let [(state, probability)] = *single {
        for (mean, entry) in means.iter_mut().zip(slice(state)) {
            *mean = entry.weigh(probability);
        }
    } else if let Some(&first) = pairs.split_off_first() {
        means
            .iter_mut()
            .zip(pair(first))
            .for_each(|(mean, part)| *mean = part);
    }
    for &next in pairs {
        for (mean, part) in means.iter_mut().zip(pair(next)) {
            *mean = mean.join(part);
        }
    }
}
