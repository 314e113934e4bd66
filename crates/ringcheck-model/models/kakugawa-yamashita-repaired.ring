# Kakugawa and Yamashita's 2-mutual exclusion for prime n, with the livelock repaired.
#
# The states, the legitimate set and rule D are the paper's. Tags now flow leftwards from the gap
# that they describe, and a gap of size -1 waits at label 0 while a gap of size 0 is ahead of it.
model kakugawa-yamashita-repaired
note "This is ringcheck's repair, not the published algorithm."
     "It passes at n = 5, 7, 11, 13 and 17; nothing is claimed for larger rings."

require n >= 5
const M = n - 3                      # the largest label; labels count modulo M + 1

var label: 0..M
var tag: {0, 2..M}
var phase: 0..1

let next = (left.label + 1) % (M + 1)
let gap = (label - left.label) % (M + 1)
let right_gap = (right.label - label) % (M + 1)

# The size of the nearest gap to the right, as far as this process knows.
let ahead = if right_gap == 1 then right.tag else right_gap
# The size of the gap on the right once this process has moved.
let joined = (right.label - next) % (M + 1)
let merged = if joined == 1 then gap else joined

let guard_c = left.label == 0 && right.label == 0 && label == M && left.tag == M && tag == M
let guard_d = left.label == label && label == right.label && left.phase == 0
let guard_a = gap != 1
    && (label != 0 || left.tag == 0 || left.tag != gap
        || left.tag < tag && tag < M || left.tag == M && tag != 0)
    && !guard_c && !guard_d

# Pass a gap on to the right.
rule A: guard_a -> label := next, tag := merged, phase := 0

# Learn the size of the gap ahead.
rule B: tag != ahead && (label != 0 || gap != 1 || ahead == M) && !guard_a && !guard_c && !guard_d
    -> tag := ahead

# Split a gap of size -1 into two of size 0.
rule C: guard_c -> label := left.label, tag := 0, phase := 1

# Let the second of two gaps of size 0 go ahead.
rule D: guard_d -> tag := 0, phase := 1

daemon central weak
privileges 2
legitimate count(gap == 0) == 2 && all((gap == 0 || gap == 1 && phase == 0) && tag == 0)

expect n = {5, 7, 11}: pass
# No algorithm exists for these sizes.
expect n = {6, 8, 10}: fail no-deadlock, no-livelock
expect n = 9: fail no-deadlock
expect n = 5, fairness = unfair: fail no-livelock, fairness
