//! What the terminal and the page both say of a run.

use super::Run;
use crate::execution::holders;
use crate::format::{counted, grouped, magnitude};
use crate::load;
use itertools::Itertools;
use ringcheck_base::{Fairness, Finding, Limit, Verdict};
use ringcheck_model::{Daemon, Property};
use ringcheck_verify::{Coverage, Engine, Steps};

/// A property's name in reports, where exclusion carries its k.
pub fn label(property: Property, privileges: Option<usize>) -> String {
    match (property, privileges) {
        (Property::Exclusion, Some(k)) => format!("{k}-exclusion"),
        _ => property.name().to_owned(),
    }
}

impl Run<'_> {
    pub fn title(&self) -> String {
        load::title(self.instance, self.options.daemon, self.options.fairness)
    }

    /// Each property's name, its verdict, and a remark on it or none.
    pub fn verdicts(&self) -> impl Iterator<Item = (String, Verdict, &'static str)> {
        let spec = self.instance.spec();
        self.report.findings.iter().map(move |(property, finding)| {
            let by_construction = !spec.declared_legitimate
                && matches!(property, Property::Closure | Property::Exclusion)
                && finding.verdict() == Verdict::Pass;
            let remark = if by_construction {
                "by construction"
            } else {
                ""
            };
            (label(*property, spec.privileges), finding.verdict(), remark)
        })
    }

    /// Whether every property is decided. Only then may a report say that all was covered.
    pub fn is_decided(&self) -> bool {
        self.verdicts()
            .all(|(_, verdict, _)| verdict != Verdict::Unknown)
    }

    /// How large the space is, and how it was covered.
    pub fn space(&self) -> Vec<String> {
        let report = &self.report;
        let total = magnitude(&report.configurations);
        let noun = if total == "1" {
            "configuration"
        } else {
            "configurations"
        };
        let mut sentences = vec![match &report.legitimate {
            Some(legitimate) => format!("{total} {noun}, {} legitimate.", magnitude(legitimate)),
            None => format!("{total} {noun}."),
        }];
        let complete = self.is_decided();
        match &report.coverage {
            Coverage::Explicit if complete => {
                sentences[0] += " The explicit engine visited them all."
            }
            Coverage::Explicit | Coverage::Nothing => {}
            Coverage::Reduced(reduction) => {
                if complete && report.configurations > reduction.visited.into() {
                    sentences[0] += " They were covered by reduction, not one by one.";
                }
                sentences.push(format!(
                    "Of {} in the rule {}, {} may lie on a cycle.",
                    counted(reduction.moves_before, "move"),
                    if reduction.shared_moves {
                        "table"
                    } else {
                        "tables"
                    },
                    grouped(reduction.moves_after),
                ));
                let visited = counted(reduction.visited, "configuration");
                let rotation = if reduction.up_to_rotation {
                    " (up to rotation)"
                } else {
                    ""
                };
                if reduction.exhausted {
                    sentences.push(format!("That leaves {visited}{rotation} to search for cycles, and all were visited."));
                } else if reduction.visited > 0 {
                    sentences.push(format!(
                        "The search for cycles stopped early, after at least {visited}{rotation}."
                    ));
                }
            }
        }
        sentences
    }

    /// What an inferred legitimate set means.
    pub fn inference(&self) -> Option<String> {
        let spec = self.instance.spec();
        let k = spec.privileges.filter(|_| !spec.declared_legitimate)?;
        let consequence = match &self.report.legitimate {
            Some(count) if count.bits() == 0 => {
                "It is empty, so closure and exclusion hold by construction, and vacuously."
            }
            _ => "Closure and exclusion hold by construction.",
        };
        Some(format!(
            "The legitimate set is inferred: the largest closed set with exactly {}. {consequence}",
            holders(k, spec)
        ))
    }

    /// The worst-case steps, if they were asked for.
    pub fn steps(&self) -> Option<String> {
        let steps = match self.report.steps.as_ref()? {
            Steps::Bounded { worst_case, .. } => grouped(*worst_case),
            Steps::Unbounded => {
                "unbounded, as a deadlock or a cycle (fair or not) lies outside it".to_owned()
            }
            Steps::Unknown(_) => "unknown".to_owned(),
        };
        Some(format!(
            "Worst-case steps to reach the legitimate set: {steps}."
        ))
    }

    /// For each limit that was met, what it left undecided and what to try.
    pub fn limits(&self) -> Vec<String> {
        let privileges = self.instance.spec().privileges;
        let mut undecided = Vec::new();
        for (property, finding) in &self.report.findings {
            if let Finding::Unknown(limit) = finding {
                undecided.push((label(*property, privileges), limit));
            }
        }
        if let Some(Steps::Unknown(limit)) = &self.report.steps {
            undecided.push(("worst-case steps".to_owned(), limit));
        }
        let sentence = |same: &[(String, &Limit)]| {
            let what = match same.len() < self.report.findings.len() {
                true => format!(" ({})", same.iter().map(|(name, _)| name).join(", ")),
                false => String::new(),
            };
            let limit = same[0].1;
            format!("Undecided{what}: {limit}. Try {}.", self.cures(limit))
        };
        undecided
            .chunk_by(|a, b| a.1 == b.1)
            .map(sentence)
            .collect()
    }

    fn cures(&self, limit: &Limit) -> String {
        let central = self.options.daemon == Daemon::Central;
        let timed = matches!(limit, Limit::Time(_));
        let cures = [
            (timed, "a longer --timeout"),
            (matches!(limit, Limit::Memory { .. }), "more --memory"),
            (
                self.options.engine == Engine::Explicit && central,
                "--engine auto",
            ),
            (self.options.engine == Engine::Reduce, "--engine auto"),
            (!central, "--daemon central (the reduction then applies)"),
            (true, "a smaller --n"),
        ];
        let cures = cures
            .iter()
            .filter(|(helps, _)| *helps)
            .map(|(_, cure)| cure)
            .join(", ");
        cures + ", or `ringcheck simulate` for single executions"
    }

    /// A pointer to the symmetry argument, where it shows that this failure had to be.
    pub fn inevitable(&self) -> Option<String> {
        let (n, spec) = (self.instance.n(), self.instance.spec());
        let k = spec.privileges?;
        // The argument's execution is one of the central daemon, which the distributed one can
        // follow. It is weakly fair, and says nothing of strong fairness.
        let applies = self.report.verdict() == Verdict::Fail
            && self.options.daemon != Daemon::Synchronous
            && self.options.fairness != Fairness::Strong
            && !spec.has_token
            && !spec.silent
            && self.instance.is_uniform()
            && ringcheck_synth::period(n, k).is_some();
        let flag = if k == 2 {
            String::new()
        } else {
            format!(" --k {k}")
        };
        applies.then(|| {
            format!(
                "No uniform algorithm stabilizes to {} on a ring of {n}: \
                 see `ringcheck impossibility --n {n}{flag}`.",
                holders(k, spec)
            )
        })
    }

    /// The verdict's reason, in a few words.
    pub fn conclusion(&self) -> String {
        let with = |wanted| {
            let names = self.verdicts().filter(|(_, verdict, _)| *verdict == wanted);
            names.map(|(name, ..)| name).collect::<Vec<_>>()
        };
        match (self.outcome(), &with(Verdict::Fail)[..]) {
            (Verdict::Pass, _) => format!("all {} properties hold", self.report.findings.len()),
            (Verdict::Fail, [one]) => format!("{one} does not hold"),
            (Verdict::Fail, several) => format!("{} do not hold", several.join(", ")),
            (Verdict::Unknown, _) if with(Verdict::Unknown).is_empty() => {
                "the properties hold, but a limit was met in counting steps".to_owned()
            }
            (Verdict::Unknown, _) => "a limit was met, and nothing failed before it".to_owned(),
        }
    }
}
