//! The two rules that drop edges which no loop can use.

use crate::Effort;
use crate::cone::{self, LinearForm};
use crate::graph::components;
use crate::steps::{Steps, Tag};
use crate::views::Views;
use ringcheck_base::{Fairness, Limit};

impl Steps {
    /// The cycle rule, until it drops nothing more. On a loop each process comes back to its
    /// feature, so it stays in one component of the graph from old to new features. It moves there
    /// if it is tagged so, and weak fairness lets it stay frozen only if it is unprivileged there.
    pub fn cycle_rule(
        &mut self,
        fairness: Fairness,
        views: &Views,
        effort: &Effort,
    ) -> Result<(), Limit> {
        loop {
            let before = self.edges.len();
            effort.edges(2 * before + self.features.len(), 0)?;
            let mut arcs: Vec<_> = self.edges.iter().map(|e| (e.old, e.new)).collect();
            arcs.retain(|(old, new)| old != new);
            arcs.sort_unstable();
            let component = components(self.features.len(), arcs);
            let of = |feature: u32| component[feature as usize] as usize;
            self.edges.retain(|edge| of(edge.old) == of(edge.new));
            let mut permitted = vec![false; component.len()];
            for edge in &self.edges {
                let feature = self.features[edge.old as usize];
                let privileged = views.all[feature.view as usize].outcome.privileged();
                permitted[of(edge.old)] |= match feature.tag {
                    Tag::Untagged => true,
                    Tag::Moving => edge.moved,
                    Tag::Frozen => fairness == Fairness::Unfair || !privileged,
                };
            }
            self.edges.retain(|edge| permitted[of(edge.old)]);
            if self.edges.len() == before {
                return Ok(());
            }
            self.trim(effort)?;
        }
    }

    /// The weight rule. It finds weights for the features and potentials for the nodes whose sum no
    /// edge raises, and drops the edges that lower it. Potentials cancel along a step, and weights
    /// along a loop, so no loop has such an edge. It gives the weights other than 0, if any edge went.
    pub fn weight_rule(&mut self, effort: &Effort) -> Result<Option<Vec<(u32, i64)>>, Limit> {
        let nodes = self.nodes;
        let rows: Vec<_> = (self.edges.iter())
            .map(|edge| {
                let (old, new) = (nodes + edge.old, nodes + edge.new);
                LinearForm::of(vec![
                    (edge.source, -1),
                    (edge.target, 1),
                    (old, -1),
                    (new, 1),
                ])
            })
            .collect::<Result<_, _>>()?;
        let point = cone::interior_point(&rows, nodes as usize + self.features.len(), effort)?;
        let mut tight = rows.iter().map(|row| row.at(&point) == 0);
        self.edges.retain(|_| tight.next() == Some(true));
        if self.edges.len() == rows.len() {
            return Ok(None);
        }
        self.trim(effort)?;
        let weights = (0..).zip(point[nodes as usize..].iter().copied());
        Ok(Some(weights.filter(|&(_, weight)| weight != 0).collect()))
    }
}
