//! Components and bisimulation, for the automata and for the graph of features.

use crate::Effort;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use ringcheck_base::{Interner, Jagged, Limit};

/// The strongly connected component of each vertex.
pub(crate) fn components(vertices: usize, mut arcs: Vec<(u32, u32)>) -> Vec<u32> {
    arcs.retain(|(from, to)| from != to);
    arcs.dedup();
    let mut graph = DiGraph::<(), ()>::with_capacity(vertices, arcs.len());
    (0..vertices).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(arcs);
    let mut component = vec![0; vertices];
    for (number, members) in kosaraju_scc(&graph).iter().enumerate() {
        for member in members {
            component[member.index()] = number as u32;
        }
    }
    component
}

/// Splits `blocks` until the vertices of a block have arcs with the same labels to the same blocks,
/// or for so many `rounds`. `arcs` lists the label and the target of each vertex's arcs. Blocks are
/// numbered in the order of their first vertices.
///
/// Sets of arcs are compared by a hash. A collision could spoil a proof, but not the checker.
pub(crate) fn bisimulation(
    arcs: &Jagged<(u64, u32)>,
    mut blocks: Vec<u32>,
    rounds: usize,
    effort: &Effort,
) -> Result<Vec<u32>, Limit> {
    let mix = |a: u64, b: u64| {
        let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
        product as u64 ^ (product >> 64) as u64
    };
    let (mut count, mut hashes) = (0, Vec::new());
    for _ in 0..rounds {
        effort.edges(arcs.items().len() / 2 + arcs.len(), 0)?;
        let mut signatures = Interner::default();
        let signature = |(arcs, &block): (&[(u64, u32)], &u32)| {
            hashes.clear();
            hashes.extend((arcs.iter()).map(|&(label, to)| mix(label, blocks[to as usize].into())));
            hashes.sort_unstable();
            hashes.dedup();
            signatures.number((block, hashes.iter().fold(0, |sum, &hash| mix(sum, hash))))
        };
        blocks = arcs.lists().zip(&blocks).map(signature).collect();
        if signatures.len() == count {
            break;
        }
        count = signatures.len();
    }
    Ok(blocks)
}
