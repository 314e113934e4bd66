//! Wrong command lines and files get a message that names the cause.

use crate::support::{Scratch, ringcheck};

#[test]
fn wrong_flags_are_refused() {
    let cases = [
        ("--n 0", "from 2 to"),
        ("--n 7..5", "write 5..7"),
        ("--n 2-5", "a range such as 2..11"),
        ("--n 99999999999", "from 2 to"),
        ("--n 5 --set K", "such as K=4"),
        ("--n 5 --set k=4", "`K`"),
        ("--n 5 --daemon centrl", "central"),
        ("--n 5 --threads 0", "--threads"),
        ("--n 5 --memory lots", "--memory"),
        ("--n 5 --timeout soon", "--timeout"),
    ];
    for (flags, message) in cases {
        ringcheck(&format!("verify dijkstra-k-state {flags}")).refuses(message);
    }
}

#[test]
fn wrong_files_are_refused() {
    let model = |body: &str| format!("model m\n{body}\nlegitimate true\n").into_bytes();
    let nested = format!("var x: 0..1 rule A: {}x == 0 -> skip", "(".repeat(100_000));
    let cases = [
        (Vec::new(), "m.ring"),
        (b"\x7fELF\0\0".to_vec(), "binary"),
        (b"m\0o\0".to_vec(), "save it as UTF-8"),
        (vec![b' '; 20 << 20], "larger than the limit"),
        (model("var x: 2..1 rule A: true -> skip"), "empty"),
        (model("var x: 0..1 rule A: true -> x := x + 1"), "m.ring:2:"),
        (
            model("var count_: 0..1 rule A: cuont_ == 0 -> skip"),
            "did you mean `count_`?",
        ),
        (model(&nested), "nest"),
    ];
    for (content, message) in cases {
        Scratch::new()
            .with("m.ring", content)
            .run("verify m.ring --n 3")
            .refuses(message);
    }
    ringcheck("verify . --n 3").refuses("cannot read .");
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let clean = ringcheck("models dijkstra-k-state").stdout;
    let utf16 = || [0xfeff].into_iter().chain(clean.encode_utf16());
    let saved = [
        format!("\u{feff}# café\n{}", clean.trim_end())
            .replace('\n', "\r\n")
            .into_bytes(),
        clean.replace(' ', "\t").into_bytes(),
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
        [b"# caf\xe9 in Latin-1\n", clean.as_bytes()].concat(),
    ];
    for content in saved {
        let run = Scratch::new()
            .with("m.ring", content)
            .run("verify m.ring --n 5 --steps");
        run.exits(0)
            .says("3,125 configurations, 85 legitimate")
            .says("set: 24.");
    }
}

#[test]
fn a_note_that_cannot_be_decoded_is_not_garbled_in_silence() {
    let verify = |name: &[u8]| {
        let source = [
            b"model m var x: 0..1 legitimate true silent note \"",
            name,
            b"\"",
        ];
        Scratch::new()
            .with("m.ring", source.concat())
            .run("verify m.ring --n 3")
            .exits(0)
    };
    assert!(
        verify(b"M\xfcller")
            .stderr
            .contains("a note in m.ring is not UTF-8")
    );
    assert_eq!(verify("Müller".as_bytes()).says("note: Müller").stderr, "");
}

#[test]
fn a_file_comes_before_the_built_in_model_of_its_name() {
    let edited = ringcheck("models dijkstra-k-state")
        .stdout
        .replace("K = n ", "K = 2 ");
    Scratch::new()
        .with("dijkstra-k-state", edited)
        .run("verify dijkstra-k-state --n 5")
        .exits(1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_past_the_address_space_limit_is_unknown() {
    let script = "ulimit -v 1000000; exec \"$0\" verify dijkstra-3-state --n 21 --engine explicit --threads 2";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_ringcheck")]);
    crate::support::Run::of(&mut shell)
        .exits(3)
        .says("of memory");
}
