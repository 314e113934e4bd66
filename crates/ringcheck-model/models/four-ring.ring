# 2-mutual exclusion for four processes with three states, the case left open in the paper.
model four-ring
note "Kakugawa and Yamashita give no algorithm for n = 4. This table was found by `ringcheck synthesize --n 4`."
require n == 4

var x: 0..2

rule R000: left.x == 0 && x == 0 && right.x == 0 -> x := 1
rule R001: left.x == 0 && x == 0 && right.x == 1 -> x := 1
rule R002: left.x == 0 && x == 0 && right.x == 2 -> x := 0
rule R011: left.x == 0 && x == 1 && right.x == 1 -> x := 2
rule R020: left.x == 0 && x == 2 && right.x == 0 -> x := 1
rule R022: left.x == 0 && x == 2 && right.x == 2 -> x := 1
rule R100: left.x == 1 && x == 0 && right.x == 0 -> x := 1
rule R101: left.x == 1 && x == 0 && right.x == 1 -> x := 2
rule R102: left.x == 1 && x == 0 && right.x == 2 -> x := 0
rule R111: left.x == 1 && x == 1 && right.x == 1 -> x := 0
rule R120: left.x == 1 && x == 2 && right.x == 0 -> x := 2
rule R122: left.x == 1 && x == 2 && right.x == 2 -> x := 1
rule R210: left.x == 2 && x == 1 && right.x == 0 -> x := 1
rule R211: left.x == 2 && x == 1 && right.x == 1 -> x := 0
rule R212: left.x == 2 && x == 1 && right.x == 2 -> x := 0
rule R220: left.x == 2 && x == 2 && right.x == 0 -> x := 1
rule R222: left.x == 2 && x == 2 && right.x == 2 -> x := 0

daemon central weak
privileges 2

expect n = 4: pass
