# dijkstra-3-state without its `legitimate` line, so that the legitimate set is inferred.
model three-state-inferred
require n >= 3

var x: 0..2

let next = (x + 1) % 3

rule Bottom at 0: next == right.x -> x := (x - 1) % 3
rule Middle at 1..n-2: next == left.x || next == right.x -> x := next
rule Top at n-1: left.x == right.x && x != (left.x + 1) % 3 -> x := (left.x + 1) % 3

daemon central unfair
privileges 1

expect n = 3..8: pass
