//! Colour, pipes, output files and pages.

use crate::support::{Run, Scratch, ringcheck};
use std::process::Stdio;

const HOSTILE: &str = "model m
# </pre><script>alert(1)</script> \x1b[2J \x1b]0;title\x07 \u{9b} \u{202e}
note \"<img src=x onerror=alert(2)>\"
var x: 0..1 rule A: true -> skip legitimate false";

#[test]
fn colour_follows_the_environment() {
    let coloured = |variables: &[(&str, &str)]| {
        let here = Scratch::new();
        let mut command = here.command("verify --n 3");
        Run::of(command.envs(variables.iter().copied()))
            .exits(0)
            .stdout
            .contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_models_text_stays_text() {
    let here = Scratch::new()
        .with("m.ring", HOSTILE)
        .with("bad.ring", "model m # \n var \x1b[2J \u{9b} \x07");
    for arguments in [
        "verify m.ring --n 3 --html m.html",
        "verify m.ring --n 3 --json",
        "models m.ring",
        "verify bad.ring --n 3",
        "verify '\x1b[2J' --n 3",
    ] {
        let run = Run::of(here.command(arguments).env("CLICOLOR_FORCE", "1"));
        let shown = run.stdout + &run.stderr;
        for code in ["\x1b[2J", "\x1b]", "\x07", "\u{9b}", "\u{202e}"] {
            assert!(!shown.contains(code), "{arguments}: {shown:?}");
        }
    }
    let page = here.read("m.html");
    assert!(page.contains("&lt;img src=x") && page.contains("&lt;script&gt;alert(1)"));
    assert_eq!(
        (
            page.matches("<script").count(),
            page.matches("<img").count()
        ),
        (1, 0)
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_loses_no_file() {
    let here = Scratch::new();
    let into_closed_pipe = |arguments| {
        let (_, writer) = std::io::pipe().unwrap();
        // A child that another test is starting may hold the reading end for a moment.
        while std::io::Write::write(&mut &writer, b"x").is_ok() {}
        let run = Run::of(here.command(arguments).stdout(Stdio::from(writer)));
        assert_eq!(run.stderr, "");
        run.status
    };
    assert_eq!(into_closed_pipe("verify --n 2..4"), 141);
    assert_eq!(into_closed_pipe("verify --n 2..5 --html r.html"), 1);
    assert!(here.read("r.html").ends_with("</html>"));
}

#[test]
fn an_output_never_replaces_an_input() {
    let source = ringcheck("models dijkstra-k-state").stdout;
    let here = Scratch::new()
        .with("m.txt", &source)
        .with("m.ring", &source);
    here.run("verify m.txt --n 3 --html ./m.txt")
        .refuses("it is an input");
    here.run("verify --html m.ring --n 3")
        .refuses("a name for a model");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("m.txt", here.path("link")).unwrap();
        here.run("verify m.txt --n 3 --html link")
            .refuses("it is an input");
    }
    assert_eq!([here.read("m.txt"), here.read("m.ring")], [&*source; 2]);
}

#[test]
fn no_command_writes_a_report_over_a_model() {
    let here = Scratch::new().with("keep.ring", "mine");
    for command in [
        "verify --n 3 --certificate",
        "synthesize --n 4 --html",
        "synthesize --n 4 --certificate",
        "impossibility --n 6 --html",
        "impossibility --n 6 --dimacs",
        "quorum build --scheme grid --n 4 --html",
    ] {
        here.run(&format!("{command} keep.ring"))
            .refuses("a name for a model");
    }
    assert_eq!(here.read("keep.ring"), "mine");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    for ending in [
        "/dev/stdout >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/3 3>> log",
        "log >> log",
    ] {
        let here = Scratch::new().with("log", "earlier\n");
        let script = format!("\"$0\" verify --n 3 --certificate {ending}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_ringcheck")]);
        let run = Run::of(shell.current_dir(here.path(""))).exits(0);
        let log = here.read("log");
        assert!(
            log.starts_with("earlier\n") && log.contains("ringcheck-certificate"),
            "{log}"
        );
        assert!((log + &run.stdout).contains("pass: all 5"), "{ending}");
    }
}

#[test]
fn an_unwritable_path_is_refused_before_the_work() {
    for path in ["missing/r.html", ".", "r/"] {
        let run = ringcheck(&format!("verify --n 3 --html {path}")).refuses("cannot write");
        assert_eq!(run.stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn a_killed_run_leaves_the_old_file_and_no_other() {
    use std::io::Read;
    let here = Scratch::new().with("r.html", "old");
    let mut command = here.command("verify dijkstra-3-state --n 3..18 --threads 1 --html r.html");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(
        (here.files(), here.read("r.html")),
        (vec!["r.html".into()], "old".into())
    );
}

#[test]
fn a_page_holds_every_size_and_needs_no_network() {
    let here = Scratch::new();
    here.run("verify dijkstra-k-state --n 3..5 --set K=3 --steps --html r.html")
        .exits(1);
    // The name of SVG's namespace is no address to fetch.
    let page = here
        .read("r.html")
        .replace("http://www.w3.org/2000/svg", "");
    for part in [
        "id=\"n3\"",
        "id=\"n5\"",
        "Counterexample to no-livelock",
        "A worst execution, of 13 steps",
        "class=\"chart\"",
    ] {
        assert!(page.contains(part), "{part}");
    }
    for outside in ["src=", "http:", "https:", "@import \"", "url("] {
        assert!(!page.contains(outside), "{outside}");
    }
    assert_eq!(here.files(), ["r.html"]);
}

#[test]
fn a_large_diagram_keeps_the_marks_of_every_step() {
    let here = Scratch::new();
    let run = |rest| {
        here.run(&format!(
            "simulate dijkstra-k-state --from '0 ...' --svg d.svg {rest}"
        ))
    };
    run("--n 5000 --show 300").refuses("lower --n or --show");
    run("--n 70 --steps 300 --show 300").exits(0);
    // One privilege goes round: it is at p19 in step 299, its last move, and at p20 in the end.
    let diagram = here.read("d.svg");
    let marks = ["M0 0h1v1", "M19 299h1v1", "M20 300h1v1"];
    assert_eq!(marks.map(|mark| diagram.matches(mark).count()), [2, 2, 1]);
}

#[test]
fn each_size_gets_a_diagram_if_it_has_something_to_draw() {
    let here = Scratch::new();
    let run = |rest| here.run(&format!("verify dijkstra-k-state --set K=3 {rest}"));
    run("--n 4,5 --svg d.svg").refuses("{n}");
    let drawn = run("--n 4,5 --svg d{n}.svg").exits(1);
    assert!(drawn.stderr.contains("d4.svg is not written"));
    assert_eq!(here.files(), ["d5.svg"]);
    assert!(here.read("d5.svg").contains("the loop starts"));
    run("--n 5.. --svg all.svg").exits(1);
    assert!(here.read("all.svg").contains(">p4<"));
    run("--n 3,4 --rounds --svg d{n}.svg").exits(0);
    let worst = here.read("d4.svg");
    assert!(worst.contains("round 5 begins") && !worst.contains("round 6"));
}
