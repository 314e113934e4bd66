//! The models that come with ringcheck. They are ordinary `.ring` files.

/// A built-in model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    /// Its name, which is also the one in its `model` line.
    pub name: &'static str,
    /// Its text.
    pub source: &'static str,
}

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(Builtin { name: $name, source: include_str!(concat!("../models/", $name, ".ring")) }),*]
    };
}

/// Every built-in model.
pub fn builtins() -> &'static [Builtin] {
    embed![
        "kakugawa-yamashita",
        "kakugawa-yamashita-repaired",
        "kakugawa-yamashita-2",
        "kakugawa-yamashita-3",
        "four-ring",
        "burns-pachl",
        "dijkstra-k-state",
        "dijkstra-3-state",
        "dijkstra-4-state",
        "gouda-haddix",
        "independent-set",
        "herman",
    ]
}

/// The built-in model with this name.
pub fn builtin(name: &str) -> Option<&'static Builtin> {
    builtins().iter().find(|builtin| builtin.name == name)
}

/// The algorithm that Kakugawa and Yamashita give for `n` processes, as they give it. For four
/// processes, where they give none, it is `four-ring`.
pub fn paper_model(n: usize) -> &'static Builtin {
    let name = match n {
        2 => "kakugawa-yamashita-2",
        3 => "kakugawa-yamashita-3",
        4 => "four-ring",
        _ => "kakugawa-yamashita",
    };
    builtin(name).expect("it is listed above")
}
