# A maximal matching, after Hsu and Huang. Uniform and silent, with several rules enabled at once.
model matching
require n >= 3

const NONE = 0
const LEFT = 1
const RIGHT = 2

var partner: 0..2

let asked_by_left = left.partner == RIGHT
let asked_by_right = right.partner == LEFT
let free = partner == NONE && !asked_by_left && !asked_by_right
let married = partner == LEFT && asked_by_left || partner == RIGHT && asked_by_right

rule AcceptLeft: partner == NONE && asked_by_left -> partner := LEFT
rule AcceptRight: partner == NONE && asked_by_right -> partner := RIGHT
rule AskLeft: free && left.partner == NONE -> partner := LEFT
rule AskRight: free && right.partner == NONE -> partner := RIGHT
rule GiveUp: partner == LEFT && left.partner == LEFT || partner == RIGHT && right.partner == RIGHT
    -> partner := NONE

silent
legitimate all(married || partner == NONE && left.partner == LEFT && right.partner == RIGHT)

expect n = 3..9: pass
expect n = 4, daemon = distributed: fail no-livelock
