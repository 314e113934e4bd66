//! What the terminal and the page both say of a run.

use crate::execution::holders;
use crate::format::{self, counted, grouped, magnitude};
use crate::text::{Text, Tone, paint};
use itertools::Itertools;
use ringcheck_base::{Finding, Limit, Verdict};
use ringcheck_jobs::Run;
use ringcheck_model::{Property, Spec};
use ringcheck_verify::{Coverage, Engine};

/// A property's name in reports, where exclusion carries its k.
pub fn label(property: Property, spec: Spec) -> String {
    match (property, spec.privileges) {
        (Property::Exclusion, Some(k)) => format!("{k}-exclusion"),
        _ => property.name().to_owned(),
    }
}

pub fn note(label: &str, note: &str) -> Text {
    paint(Tone::Accent, label) + ": " + note
}

pub fn title(run: &Run) -> String {
    format::title(&run.instance, run.options.daemon, run.options.fairness)
}

/// Each property's name, its verdict, and a remark on it or none.
pub fn verdicts(run: &Run) -> impl Iterator<Item = (String, Verdict, &'static str)> {
    let spec = run.instance.spec();
    run.report.findings.iter().map(move |(property, finding)| {
        let by_construction = spec
            .obligations(*property)
            .is_some_and(|all| all.is_empty())
            && finding.verdict() == Verdict::Pass;
        let remark = if by_construction {
            "by construction"
        } else {
            ""
        };
        (
            label(*property, run.instance.spec()),
            finding.verdict(),
            remark,
        )
    })
}

/// Whether every property is decided. Only then may a report say that all was covered.
pub fn is_decided(run: &Run) -> bool {
    verdicts(run).all(|(_, verdict, _)| verdict != Verdict::Unknown)
}

/// How large the space is, and how it was covered.
pub fn space(run: &Run) -> Vec<String> {
    let report = &run.report;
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
    if run.instance.spec().assumes {
        let whole = run.instance.configurations();
        let counted = whole != report.configurations || report.coverage == Coverage::Explicit;
        sentences[0] = match counted {
            true => sentences[0].replacen(noun, &format!("{noun} that `assume` allows"), 1),
            false => sentences[0].replacen(noun, &format!("{noun} before `assume`"), 1),
        };
    }
    let complete = is_decided(run);
    match &report.coverage {
        Coverage::Explicit if complete => sentences[0] += " The explicit engine visited them all.",
        Coverage::AllSizes if complete => {
            sentences[0] += " They were covered by automata that describe every size."
        }
        Coverage::Explicit | Coverage::AllSizes | Coverage::Nothing => {}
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
                sentences.push(format!(
                    "That leaves {visited}{rotation} to search for cycles, and all were visited."
                ));
            } else if reduction.visited > 0 {
                sentences.push(format!(
                    "The search for cycles stopped early, after at least {visited}{rotation}."
                ));
            }
        }
    }
    sentences.extend(report.assignments.map(|searches| {
        let rotation = if run.instance.is_uniform() {
            ", up to rotation"
        } else {
            ""
        };
        format!(
            "The inputs were taken one assignment at a time: {}{rotation}.",
            grouped(searches)
        )
    }));
    sentences
}

/// What an inferred legitimate set means.
pub fn inference(run: &Run) -> Option<String> {
    inference_of(
        run.instance.spec(),
        run.report
            .legitimate
            .as_ref()
            .is_some_and(|count| count.bits() == 0),
    )
}

/// As [`inference`], given whether the set is known to be empty.
pub fn inference_of(spec: Spec, empty: bool) -> Option<String> {
    let tokens = spec
        .privileges
        .map(|k| format!("with exactly {}", holders(k, spec)));
    let condition = spec
        .eventually
        .then(|| "in which the `eventually` condition holds".into());
    let within = tokens.iter().chain(&condition).join(" ");
    let hold = if tokens.is_some() {
        "Closure and exclusion hold"
    } else {
        "Closure holds"
    };
    let consequence = match empty {
        true => {
            format!(
                "It is empty, so {} by construction, and vacuously.",
                hold.to_lowercase()
            )
        }
        false => format!("{hold} by construction."),
    };
    (!spec.declared_legitimate).then(|| {
        format!("The legitimate set is inferred: the largest closed set {within}. {consequence}")
    })
}

/// For each limit that was met, what it left undecided and what to try.
pub fn limits(run: &Run) -> Vec<String> {
    let mut undecided = Vec::new();
    for (property, finding) in &run.report.findings {
        if let Finding::Unknown(limit) = finding {
            undecided.push((label(*property, run.instance.spec()), limit));
        }
    }
    undecided.extend(run.report.open_measures());
    let sentence = |same: &[(String, &Limit)]| {
        let what = match same.len() < run.report.findings.len() {
            true => format!(" ({})", same.iter().map(|(name, _)| name).join(", ")),
            false => String::new(),
        };
        let limit = same[0].1;
        format!("Undecided{what}: {limit}. Try {}.", cures(run, limit))
    };
    undecided
        .chunk_by(|a, b| a.1 == b.1)
        .map(sentence)
        .collect()
}

fn cures(run: &Run, limit: &Limit) -> String {
    // With coins, no daemon lets the reduction help.
    let central = !run.options.daemon.steps().several || run.instance.spec().coins;
    let timed = matches!(limit, Limit::Time(_));
    let cures = [
        (timed, "a longer --timeout"),
        (matches!(limit, Limit::Memory { .. }), "more --memory"),
        (
            run.options.engine == Engine::Explicit && central,
            "--engine auto",
        ),
        (run.options.engine == Engine::Reduce, "--engine auto"),
        (
            !central,
            "--daemon central (which suits the reduction best)",
        ),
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
pub fn inevitable(run: &Run) -> Option<String> {
    let (n, spec) = (run.instance.n(), run.instance.spec());
    let k = spec.privileges?;
    let flag = if k == 2 {
        String::new()
    } else {
        format!(" --k {k}")
    };
    run.fails_by_symmetry().then(|| {
        format!(
            "No uniform algorithm stabilizes to {} on a ring of {n}: \
                 see `ringcheck impossibility --n {n}{flag}`.",
            holders(k, spec)
        )
    })
}

/// The verdict's reason, in a few words.
pub fn conclusion(run: &Run) -> String {
    let with = |wanted| {
        let names = verdicts(run).filter(|(_, verdict, _)| *verdict == wanted);
        names.map(|(name, ..)| name).collect::<Vec<_>>()
    };
    match (run.verdict(), &with(Verdict::Fail)[..]) {
        (Verdict::Pass, _) => format!("all {} properties hold", run.report.findings.len()),
        (Verdict::Fail, [one]) => format!("{one} does not hold"),
        (Verdict::Fail, several) => format!("{} do not hold", several.join(", ")),
        (Verdict::Unknown, _) if with(Verdict::Unknown).is_empty() => {
            "the properties hold, but a limit was met in measuring".to_owned()
        }
        (Verdict::Unknown, _) => "a limit was met, and nothing failed before it".to_owned(),
    }
}
