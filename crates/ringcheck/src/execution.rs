//! An execution on a ring, in the form that the terminal and the HTML viewer show.

use serde::Serialize;

/// One configuration, and the step that leaves it.
#[derive(Serialize)]
pub struct Frame {
    /// Each process's state, such as `2.2.0`.
    pub states: Vec<String>,
    /// The privileged processes, in ascending order.
    pub privileged: Vec<usize>,
    /// The processes that move next, each with its rule. The last frame has none.
    pub moves: Vec<(usize, String)>,
    /// A few words on this configuration, such as `legitimate`, or none.
    pub remark: String,
}

/// At least one frame. A loop ends in a copy of the frame `loop_start`.
#[derive(Serialize)]
pub struct Execution {
    /// What a state is made of, such as `label.tag.phase`.
    pub legend: String,
    pub frames: Vec<Frame>,
    pub loop_start: Option<usize>,
}
