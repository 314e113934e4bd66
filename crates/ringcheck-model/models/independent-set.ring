# A maximal independent set: a silent algorithm with one bit.
model independent-set

var x: 0..1

rule Leave: x == 1 && right.x == 1 -> x := 0
rule Join: left.x == 0 && x == 0 && right.x == 0 -> x := 1

daemon central unfair
silent
legitimate !any(privileged)

expect n = 2..10: pass
