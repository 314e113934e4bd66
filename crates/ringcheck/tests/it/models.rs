//! `ringcheck models`, and how a MODEL is found.

use crate::support::{Scratch, ringcheck};

#[test]
fn every_built_in_model_is_listed_and_printed() {
    let mut list = ringcheck("models").exits(0);
    for builtin in ringcheck::model::builtins() {
        list = list.says(builtin.name);
        assert_eq!(
            ringcheck(&format!("models {}", builtin.name)).stdout,
            builtin.source
        );
    }
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    let here = Scratch::new().with("mine.ring", "");
    here.run("models burns-pachel")
        .refuses("did you mean `burns-pachl`?");
    here.run("models dijkstra")
        .refuses("`dijkstra-k-state` or `dijkstra-3-state`");
    here.run("models mine").refuses("did you mean `mine.ring`?");
    here.run("models mien.ring")
        .refuses("did you mean `mine.ring`?");
    here.run("models no/such/thing")
        .refuses("`ringcheck models` lists");
}
