//! The glossary at the end of a page.

use maud::{Markup, html};

/// A word, its meaning, and the text that calls for it. An empty text is on every page.
pub type GlossaryEntry = (&'static str, &'static str, &'static str);

/// The words of the pages on rings.
#[rustfmt::skip]
pub const RING: &[GlossaryEntry] = &[
    ("configuration", "The states of all the processes. An execution may start in any.", ""),
    ("view", "What process i reads: its own state, and those of its left neighbour i - 1 and its right neighbour i + 1.", ""),
    ("privileged", "The guard of one of the process's rules holds, so it may move. Papers also say enabled.", ""),
    ("legitimate", "One of the configurations that the ring is meant to settle into. If the model names none, they are inferred from what it asks for.", ""),
    ("daemon", "The adversary, or scheduler, that picks the privileged processes that move in each step.", ""),
    ("central daemon", "It moves one process in a step.", " central daemon"),
    ("locally-central daemon", "It moves one or more in a step, but never two neighbours.", "locally-central"),
    ("distributed daemon", "It moves one or more in a step, and all of them read the old configuration.", "distributed"),
    ("synchronous daemon", "It moves all privileged processes in every step.", "synchronous"),
    ("random daemon", "It moves one privileged process in a step, and each is as likely as any other.", "random daemon"),
    ("unfair, weakly fair, strongly fair", "An unfair daemon may pass a process over for ever. A weakly fair one must move one that stays privileged, and a strongly fair one also one that is privileged again and again.", ""),
    ("no-deadlock", "Some process is always privileged. A silent model may stop, in a legitimate configuration.", "deadlock"),
    ("closure", "Every step from a legitimate configuration leads to a legitimate one.", ""),
    ("no-livelock", "No execution that the daemon permits stays outside the legitimate set for ever. With no-deadlock this is convergence, and with closure too it is self-stabilization.", "livelock"),
    ("k-exclusion", "Every legitimate configuration has exactly k privileged processes, or k tokens.", "exclusion"),
    ("fairness", "Once the ring is legitimate, every process is privileged, or has a token, again and again.", ">fairness<"),
    ("silence", "No process is privileged in a legitimate configuration.", ">silence<"),
    ("liveness", "Once the ring is legitimate, the model's live condition holds at every process again and again.", ">liveness<"),
    ("assumption", "Only the configurations that meet the model's assume lines exist, and no step may leave them.", ">assumption<"),
    ("eventually", "The model's condition is to hold from some point on, for ever. The legitimate set is the largest closed set in which it holds.", "eventually"),
    ("token", "A process has one where the model's token condition holds. Exclusion then counts tokens in place of privileges.", "\ntoken "),
    ("by construction", "The way in which the legitimate set is defined leaves nothing to check.", "by construction"),
    ("step, move", "A move is one process taking one rule. A step is all the moves that are made together.", ""),
    ("round", "In a worst case, a round ends once every process that was privileged at its start has moved or has been unprivileged.", "ase rounds"),
    ("fault", "A change to the state of one process of a legitimate configuration.", " fault"),
    ("end component", "A set of configurations that no toss of a coin can leave, if the daemon chooses well.", "end component"),
    ("expected steps", "The mean number of steps over all tosses, if the daemon makes it as large as it can.", "expected steps"),
    ("for every size", "Proved with automata that read rings of any size, and not by trying sizes one by one.", "for every size"),
    ("reduction", "A proof that most moves lie on no cycle, so that few configurations are left to search.", "reduc"),
    ("uniform", "All processes have the same rules, and none knows its position.", "uniform"),
    ("table, row", "A table gives a process's move, or none, for everything that it may read. A row is one such reading.", "able for"),
    ("hole", "A synthesize statement: a place in a model whose rules are to be found.", " hole"),
    ("repair", "A change to some rows of a model's rules, after which it passes.", " repair"),
    ("self-disabling", "A move ends the mover's privilege.", "self-disabling"),
];

/// The entries of `glossary` that `texts` call for.
pub fn section(glossary: &[GlossaryEntry], texts: &[&str]) -> Markup {
    let needed = |(.., cue): &&GlossaryEntry| texts.iter().any(|text| text.contains(cue));
    html! {
        section id="words" {
            h2 { "Words" }
            dl { @for (word, meaning, _) in glossary.iter().filter(needed) { dt { (word) } dd { (meaning) } } }
        }
    }
}
