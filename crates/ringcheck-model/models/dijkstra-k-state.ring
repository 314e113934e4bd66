# Dijkstra's K-state token ring.
model dijkstra-k-state
const K = n                        # --set K=4 overrides any const
require K >= 2

var x: 0..K-1

rule Advance at 0: left.x == x -> x := (x + 1) % K
rule Copy at 1..n-1: left.x != x -> x := left.x

daemon central unfair
privileges 1
legitimate count(privileged) == 1

expect n = 3..7: pass
expect n = 3..6, daemon = distributed: pass
expect n = 4..6, K = n - 1: pass
expect n = 4..6, K = n - 1, daemon = distributed: fail no-livelock
expect n = 4..6, K = n - 2: fail no-livelock
expect n = 4..6, K = n - 2, daemon = distributed: fail no-livelock
