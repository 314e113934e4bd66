# Dijkstra's three-state token ring with one wrong row, for `synthesize --repair`.
model broken-3-state
require n >= 3

var x: 0..2

let next = (x + 1) % 3
let slip = left.x == 1 && x == 0 && right.x == 0

rule Bottom at 0: next == right.x -> x := (x - 1) % 3
rule Middle at 1..n-2: next == left.x || next == right.x -> x := if slip then 2 else next
rule Top at n-1: left.x == right.x && x != (left.x + 1) % 3 -> x := (left.x + 1) % 3

privileges 1
legitimate count(privileged) == 1
