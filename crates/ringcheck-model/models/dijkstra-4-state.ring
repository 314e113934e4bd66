# Dijkstra's four-state token ring.
model dijkstra-4-state
require n >= 3

var x: 0..1
var up: 0..1
var up at 0: {1}
var up at n-1: {0}

rule Bottom at 0: x == right.x && right.up == 0 -> x := 1 - x
rule Up at 1..n-2: x != left.x -> x := left.x, up := 1
rule Down at 1..n-2: x == right.x && up == 1 && right.up == 0 -> up := 0
rule Top at n-1: x != left.x -> x := left.x

daemon central unfair
privileges 1
legitimate count(privileged) == 1

expect n = 3..8: pass
