# Leader election on a uniform ring of prime size, after Huang. The leader has label 0.
#
# The gaps between neighbouring labels even out. They sum to a multiple of n, so on a prime ring
# equal gaps make all the labels different.
model leader-election

var label: 0..n-1

# A gap is from 1 to n: equal labels are a whole turn apart.
let behind = (label - left.label - 1) % n + 1
let ahead = (right.label - label - 1) % n + 1

rule Break: behind == n && ahead == n -> label := (label + 1) % n
rule Even: behind < ahead -> label := (label + 1) % n

daemon central unfair
silent
legitimate count(label == 0) == 1 && !any(privileged)

expect n = {2, 3, 5, 7}: pass
# Labels 0 2 0 2 have equal gaps and two leaders.
expect n = {4, 6}: fail no-deadlock
# All move together, and stay equal.
expect n = 5, daemon = synchronous: fail no-livelock
