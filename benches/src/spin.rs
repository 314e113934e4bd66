//! ringcheck beside SPIN, on the same models in one run.
//!
//! ringcheck decides all of a model's properties, and its time includes reading the model. SPIN
//! decides only `no-livelock`, and the time to generate and compile its verifier is left out.

use crate::Result;
use crate::measure::{Measured, Ringcheck, measure, output};
use crate::suites::{count, counts};
use std::process::Command;

/// Models on which SPIN takes a second or two.
pub const SMALL: [&str; 5] = [
    "dijkstra-3-state:12",
    "dijkstra-k-state:7",
    "matching.ring:12",
    "shortest-paths.ring:6",
    "unison.ring:5",
];

/// Models of 5 to 20 million configurations.
pub const LARGE: [&str; 5] = [
    "dijkstra-3-state:15",
    "dijkstra-k-state:8",
    "matching.ring:15",
    "shortest-paths.ring:8",
    "unison.ring:6",
];

pub fn compare(ringcheck: &Ringcheck, models: &[impl AsRef<str>]) -> Result<()> {
    println!(
        "{:<24} {:>12} | {:^31} | {:^19} | {:^28}",
        "", "", "SPIN", "ringcheck, 1 thread", "ringcheck, all cores"
    );
    let row = |cells: [&str; 10]| {
        let [model, size, stored, spin, peak, one, ratio, all, best, ours] = cells;
        println!(
            "{model:<24} {size:>12} | {stored:>11} {spin:>8} {peak:>10} | {one:>10} {ratio:>8} | {all:>8} {best:>8} {ours:>10}"
        );
    };
    row([
        "model:n", "visited", "stored", "wall s", "peak", "wall s", "ratio", "wall s", "ratio",
        "peak",
    ]);
    for name in models.iter().map(AsRef::as_ref) {
        let (model, n) = name
            .rsplit_once(':')
            .ok_or(format!("write `{name}` as MODEL:N"))?;
        // A file of the caller's goes before one of `benches/models`.
        let model =
            std::fs::canonicalize(model).map_or(model.into(), |path| path.display().to_string());
        let verify = ["verify", &model, "--n", n, "--engine", "explicit"];
        let (all, report) = ringcheck.time(&verify)?;
        let (one, _) = ringcheck.time(&[&verify[..], &["--threads", "1"]].concat())?;
        let configurations = counts(&report).0.ok_or("ringcheck's report has no size")?;
        let promela = output(
            ringcheck
                .command()
                .args(["export", &model, "--n", n, "--to", "promela"]),
        )?;
        let spin = search(&promela, configurations)?;
        let (stored, verdict) =
            summary(&spin.stdout).ok_or(format!("SPIN did not finish:\n{}", spin.stdout))?;
        if report["properties"]["no-livelock"]["verdict"] != verdict {
            return Err(format!(
                "{name}: SPIN says {verdict} of no-livelock, and ringcheck does not"
            )
            .into());
        }
        row([
            name,
            &counts(&report).1.map_or("-".into(), count),
            &count(stored),
            &format!("{:.2}", spin.seconds),
            &spin.peak.to_string(),
            &format!("{:.3}", one.seconds),
            &format!("{:.0}", spin.seconds / one.seconds),
            &format!("{:.3}", all.seconds),
            &format!("{:.0}", spin.seconds / all.seconds),
            &all.peak.to_string(),
        ]);
    }
    Ok(())
}

/// Builds SPIN's verifier with the settings that suit it best, and times its search.
fn search(promela: &str, configurations: f64) -> Result<Measured> {
    let directory = tempfile::tempdir()?;
    std::fs::write(directory.path().join("ring.pml"), lean(promela))?;
    output(
        Command::new("spin")
            .args(["-a", "ring.pml"])
            .current_dir(&directory),
    )?;
    let flags = [
        "-O2",
        "-w",
        "-DNOREDUCE",
        "-DNOBOUNDCHECK",
        "-DNOFAIR",
        "-DNOSTUTTER",
        "-o",
        "pan",
        "pan.c",
    ];
    output(Command::new("gcc").args(flags).current_dir(&directory))?;
    // A few slots for each state: a fuller table is slow to search, and an emptier one to clear.
    let slots = format!(
        "-w{}",
        (configurations.log2().ceil() as u32 + 2).clamp(16, 30)
    );
    let flags = ["-a", "-n", "-m100000", &slots];
    measure(
        Command::new(directory.path().join("pan"))
            .args(flags)
            .current_dir(&directory),
    )
}

/// The export without what would slow SPIN down here: the other claims, which lengthen its states,
/// and the test for a deadlock, which `-DNOSTUTTER` makes needless.
fn lean(promela: &str) -> String {
    let promela = promela.replace("#define goes_on can_move", "#define goes_on true");
    let parts = promela.split("\nnever ").enumerate();
    let kept = parts.filter(|(index, part)| *index == 0 || part.starts_with("no_livelock"));
    kept.map(|(_, part)| part)
        .collect::<Vec<_>>()
        .join("\nnever ")
}

/// The states that SPIN stored and its verdict, unless its search was cut short.
fn summary(printed: &str) -> Option<(f64, &'static str)> {
    let stored = printed
        .split_once(" states, stored")?
        .0
        .rsplit(char::is_whitespace)
        .next()?;
    let complete = !printed.contains("max search depth too small")
        && !printed.contains("Search not completed");
    let verdict = match printed.contains("acceptance cycle (at depth") {
        true => "fail",
        false if complete && printed.contains("errors: 0") => "pass",
        false => return None,
    };
    Some((stored.parse().ok()?, verdict))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_was_cut_short_has_no_verdict() {
        let printed = "depth reached 9, errors: 0\n   2188 states, stored (4300 visited)\n";
        assert_eq!(summary(printed), Some((2188.0, "pass")));
        assert_eq!(
            summary(&format!("error: max search depth too small\n{printed}")),
            None
        );
    }
}
