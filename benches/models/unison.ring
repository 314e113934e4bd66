# Asynchronous unison with a tail, after Boulinier, Petit and Villain. Uniform, and never silent.
model unison
const PERIOD = 10
const TAIL = n - 2                   # a clock that is reset counts up from -TAIL
require n >= 3 && PERIOD > n

var clock: -TAIL..PERIOD-1

let next = (clock + 1) % PERIOD
let near_left = left.clock >= 0 && (left.clock - clock + 1) % PERIOD <= 2
let near_right = right.clock >= 0 && (right.clock - clock + 1) % PERIOD <= 2
let correct = clock >= 0 && near_left && near_right

rule Tick: clock >= 0
        && (left.clock == clock || left.clock == next) && (right.clock == clock || right.clock == next)
    -> clock := next
rule Climb: clock < 0 && clock <= min(left.clock, right.clock) && max(left.clock, right.clock) <= 0
    -> clock := clock + 1
rule Reset: clock > 0 && !correct -> clock := -TAIL

legitimate all(correct)

expect n = 3..5: pass
