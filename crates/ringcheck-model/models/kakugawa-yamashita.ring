# Kakugawa and Yamashita's 2-mutual exclusion for prime n, as published. It livelocks.
#
# The algorithm S_n of "Self-Stabilizing 2-Mutual Exclusion on Bidirectional Rings". The rules are
# transcribed from a damaged scan, and checked against the way the paper's lemmas use them.
model kakugawa-yamashita
note "This is the algorithm as published, and it livelocks."
     "The repaired one is kakugawa-yamashita-repaired."

require n >= 5
const M = n - 3                      # the largest label; labels count modulo M + 1

var label: 0..M
var tag: {0, 2..M}
var phase: 0..1

let next = (left.label + 1) % (M + 1)
let gap = (label - left.label) % (M + 1)
let level = left.label == label && label == right.label

let guard_c = left.label == 0 && right.label == 0 && label == M && left.tag == M
let guard_d = level && left.phase == 0

# Pass a gap on to the right, and remember its size.
rule A: gap != 1
        && (label != 0 || left.tag == 0 || left.tag == M || left.tag != gap || left.tag < tag)
        && !(level && label == 0 && left.tag == M && tag == 0)
        && !guard_c && !guard_d
    -> label := next, tag := gap, phase := 0

# Copy the tag from the left.
rule B: gap == 1 && left.tag != tag && label != 0 -> tag := left.tag

# Split a gap of size -1 into two of size 0.
rule C: guard_c -> label := left.label, tag := 0, phase := 1

# Let the second of two gaps of size 0 go ahead.
rule D: guard_d -> tag := 0, phase := 1

daemon central weak
privileges 2
legitimate count(gap == 0) == 2 && all((gap == 0 || gap == 1 && phase == 0) && tag == 0)

expect n = {5, 7, 11}: fail no-livelock
expect n = {6, 8, 9, 10}: fail no-deadlock, no-livelock
expect n = 5, fairness = strong: fail no-livelock
expect n = 5, fairness = unfair: fail no-livelock, fairness
