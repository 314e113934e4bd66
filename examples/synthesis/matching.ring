# A maximal matching: each process has a partner, or has two neighbours that have theirs.
model matching

const NONE = 0
const LEFT = 1
const RIGHT = 2

var partner: 0..2

synthesize

let married = partner == LEFT && left.partner == RIGHT || partner == RIGHT && right.partner == LEFT
let left_over = partner == NONE && left.partner == LEFT && right.partner == RIGHT

silent
legitimate all(married || left_over)
