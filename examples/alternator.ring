# An alternator on a chain: once it has settled, neighbours take turns and never move together.
model alternator
var turn: 0..1

let after_left = i == 0 || left.turn != turn
let before_right = i == n - 1 || right.turn == turn

rule Flip: after_left && before_right -> turn := 1 - turn

daemon distributed unfair
legitimate !any(i < n - 1 && privileged && right.privileged)
live privileged

expect n = 3..8: pass
