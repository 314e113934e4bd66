//! `--help` and `completions`.

use crate::support::ringcheck;

#[test]
fn every_help_ends_with_an_example_of_its_command() {
    let mut commands = vec![String::new()];
    let mut seen = 0;
    while let Some(command) = commands.pop() {
        let help = ringcheck(&format!("{command} --help")).exits(0).stdout;
        let last = help.trim_end().rsplit("\n\n").next().unwrap();
        assert!(last.starts_with("Example"), "{help}");
        assert!(last.contains(&format!("  ringcheck{command} ")), "{help}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next());
        commands.extend(
            names
                .filter(|name| *name != "help")
                .map(|name| format!("{command} {name}")),
        );
        seen += 1;
    }
    assert!(seen > 1);
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        ringcheck(&format!("completions {shell}"))
            .exits(0)
            .says("completions");
    }
}

#[test]
fn the_help_shows_what_stands_for_the_size() {
    ringcheck("verify --help").says("in the name: {n}, {daemon}");
    ringcheck("completions fish").says("in the name: {n}, {daemon}");
}
