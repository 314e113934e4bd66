# Kakugawa and Yamashita's 2-mutual exclusion for three processes, with one bit each.
#
# The paper's S_3. The scan has lost the overbars; of the eight readings, only this one works.
model kakugawa-yamashita-3
require n == 3

var x: 0..1

rule Pass: x != left.x && x == right.x -> x := 1 - x
rule Stay: x != left.x && left.x == right.x -> skip
rule Break: left.x == x && x == right.x -> x := 1 - x

daemon central weak
privileges 2
legitimate any(x != left.x)

expect n = 3: pass
expect n = 3, fairness = unfair: fail fairness
expect n = 3, daemon = distributed: fail no-livelock
