//! Cycles in a graph that is written out in full.

use crate::Rejection;
use hashbrown::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use ringcheck_base::{Budget, Limit};
use std::borrow::Borrow;
use std::hash::Hash;

/// The strongly connected components of `nodes` that hold a cycle. `successors` may name other
/// nodes, which are ignored.
pub(super) fn cyclic_components<'a, N: Hash + Eq + ?Sized, S: Borrow<N>>(
    nodes: &[&'a N],
    successors: impl Fn(&N) -> Vec<S>,
    budget: &Budget,
) -> Result<Vec<Vec<&'a N>>, Rejection> {
    let mut memory = budget.reserve(nodes.len() as u64 * 130)?;
    let mut graph = DiGraph::<(), ()>::new();
    let index: HashMap<&N, NodeIndex> = nodes.iter().map(|&x| (x, graph.add_node(()))).collect();
    for (from, &node) in nodes.iter().enumerate() {
        if from % 1024 == 0 {
            budget.check()?;
            memory.resize(nodes.len() as u64 * 130 + graph.edge_count() as u64 * 32)?;
        }
        for next in successors(node) {
            if let Some(&to) = index.get(next.borrow()) {
                graph
                    .try_add_edge(NodeIndex::new(from), to, ())
                    .map_err(|_| Limit::Method("the graph has too many edges".into()))?;
            }
        }
    }
    let components = kosaraju_scc(&graph).into_iter();
    Ok(components
        .filter(|part| part.len() > 1 || graph.contains_edge(part[0], part[0]))
        .map(|part| part.iter().map(|node| nodes[node.index()]).collect())
        .collect())
}
