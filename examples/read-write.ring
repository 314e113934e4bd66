# Dijkstra's K-state ring, where one step reads the neighbour or writes, and never both.
model read-write
const K = 2 * n - 1

var x: 0..K-1
var copy: 0..K-1

let stale = copy != left.x
let holds = (copy == x) == (i == 0)

rule Read: stale -> copy := left.x
rule Advance at 0: holds -> x := (x + 1) % K
rule Copy at 1..n-1: holds -> x := copy

legitimate count(stale) + count(holds) == 1
live holds

expect n = 3: pass
expect n = 3, K = 4: fail no-livelock
