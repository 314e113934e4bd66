//! Prints the sets that obligations speak of, as conditions on the current configuration.
//!
//! No export takes away the steps that leave the `assume` lines. Each set is cut down to the
//! configurations that meet them, so an execution stops counting where it takes such a step.

use crate::Target::{Prism, Promela, Smv, Tla};
use crate::expression::Printer;
use ringcheck_model::syntax::Aggregate;
use ringcheck_model::{Count, Flag, Region, Selection};

impl Printer<'_> {
    /// The configuration is in `set`, and if that names a starving process, there is one.
    pub fn selected(&self, set: Selection) -> String {
        let starves = |flag| self.not(&self.aggregate(Aggregate::All, self.ring.flag(flag)));
        self.all(
            self.bounds(set)
                .into_iter()
                .chain(set.starving.map(starves)),
        )
    }

    /// The configuration is in `set`, with `process` as the starving one, and is no deadlock.
    pub fn looping(&self, set: Selection, process: &str) -> String {
        let starves = |flag| self.not(&self.at(self.ring.flag(flag), process));
        let parts = self
            .bounds(set)
            .into_iter()
            .chain(set.starving.map(starves));
        self.all(parts.chain([self.whole("can_move")]))
    }

    /// A step from `region` that ends in this configuration has left it.
    pub fn escaped(&self, region: Region) -> String {
        match region {
            Region::Anywhere => self.not(&self.selected(region.whole())),
            Region::Legitimate => self.selected(Region::Illegitimate.whole()),
            Region::Illegitimate => self.selected(Region::Legitimate.whole()),
        }
    }

    /// The negation of an operand.
    pub fn not(&self, operand: &str) -> String {
        format!("{}{operand}", if self.target == Tla { "~" } else { "!" })
    }

    /// A conjunction that can stand as an operand.
    pub fn all(&self, parts: impl IntoIterator<Item = String>) -> String {
        let (truth, and) = match self.target {
            Promela => ("true", " && "),
            Smv => ("TRUE", " & "),
            Prism => ("true", " & "),
            Tla => ("TRUE", " /\\ "),
        };
        match &Vec::from_iter(parts)[..] {
            [] => truth.into(),
            [only] if !only.starts_with(['!', '~']) => only.clone(),
            parts => format!("({})", parts.join(and)),
        }
    }

    /// So many processes have the flag, or so many have not.
    pub fn count(&self, count: Count) -> String {
        let operator = match (self.target, count.equal) {
            (Promela, true) => "==",
            (Smv | Tla | Prism, true) => "=",
            (Promela | Smv | Prism, false) => "!=",
            (Tla, false) => "#",
        };
        let counted = self.aggregate(Aggregate::Count, self.ring.flag(count.flag));
        match (count.flag, count.number, count.equal) {
            (Flag::Privileged, 0, true) => self.not(&self.whole("can_move")),
            (Flag::Privileged, 0, false) => self.whole("can_move"),
            (_, number, _) => format!("({counted} {operator} {number})"),
        }
    }

    fn bounds(&self, set: Selection) -> Vec<String> {
        let spec = self.ring.spec;
        let legitimate = match self.target {
            // The largest closed set within the target, in CTL and PCTL.
            Smv if !spec.declared_legitimate && spec.assumes => {
                "(!E [assumed U (assumed & !target)])".into()
            }
            Smv if !spec.declared_legitimate => "(AG target)".into(),
            Prism if !spec.declared_legitimate && spec.assumes => {
                "(P<=0 [ assumed U (assumed & !target) ])".into()
            }
            Prism if !spec.declared_legitimate => "(P<=0 [ F !target ])".into(),
            _ => self.whole("legitimate"),
        };
        let region = match set.region {
            Region::Anywhere => None,
            Region::Legitimate => Some(legitimate),
            Region::Illegitimate => Some(self.not(&legitimate)),
        };
        let assumed = spec.assumes.then(|| self.whole("assumed"));
        let count = set.count.map(|count| self.count(count));
        [assumed, region, count].into_iter().flatten().collect()
    }

    /// The lines that define `can_move`, `assumed`, and `legitimate` or else the `target` that an
    /// inferred L lies in.
    pub fn conditions(&self) -> String {
        let (tree, spec) = (self.ring.tree, self.ring.spec);
        let can_move = match self.target {
            Tla => "Privileged(c) # {}".into(),
            _ => self.aggregate(Aggregate::Any, "privileged"),
        };
        let mut lines = self.define_whole("can_move", &can_move);
        if spec.assumes {
            let assumed = self.all(tree.assumptions.iter().map(|&id| self.operand(id)));
            lines += &self.define_whole("assumed", &assumed);
        }
        let tokens = |number| Count {
            flag: Flag::Token,
            number,
            equal: true,
        };
        let count = match (tree.legitimate, tree.eventually) {
            (Some(_), _) => None,
            (None, Some(_)) if spec.silent => Some(Count::TERMINAL),
            (None, _) => spec.privileges.map(tokens),
        };
        let stated = tree
            .legitimate
            .or(tree.eventually)
            .map(|id| self.operand(id));
        let target = self.all(
            stated
                .into_iter()
                .chain(count.map(|count| self.count(count))),
        );
        let name = if spec.declared_legitimate {
            "legitimate"
        } else {
            "target"
        };
        lines + &self.define_whole(name, &target)
    }
}
