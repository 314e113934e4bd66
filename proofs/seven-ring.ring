# A 4-state table for 2-exclusion on a uniform ring of 7, found by `ringcheck synthesize`.
model synthesized
require n == 7

var x: 0..3

rule R000: left.x == 0 && x == 0 && right.x == 0 -> x := 1
rule R001: left.x == 0 && x == 0 && right.x == 1 -> x := 2
rule R002: left.x == 0 && x == 0 && right.x == 2 -> x := 3
rule R003: left.x == 0 && x == 0 && right.x == 3 -> x := 3
rule R010: left.x == 0 && x == 1 && right.x == 0 -> x := 1
rule R011: left.x == 0 && x == 1 && right.x == 1 -> x := 0
rule R013: left.x == 0 && x == 1 && right.x == 3 -> x := 3
rule R021: left.x == 0 && x == 2 && right.x == 1 -> x := 2
rule R022: left.x == 0 && x == 2 && right.x == 2 -> x := 3
rule R023: left.x == 0 && x == 2 && right.x == 3 -> x := 3
rule R030: left.x == 0 && x == 3 && right.x == 0 -> x := 2
rule R031: left.x == 0 && x == 3 && right.x == 1 -> x := 1
rule R100: left.x == 1 && x == 0 && right.x == 0 -> x := 3
rule R101: left.x == 1 && x == 0 && right.x == 1 -> x := 3
rule R102: left.x == 1 && x == 0 && right.x == 2 -> x := 1
rule R103: left.x == 1 && x == 0 && right.x == 3 -> x := 2
rule R110: left.x == 1 && x == 1 && right.x == 0 -> x := 0
rule R111: left.x == 1 && x == 1 && right.x == 1 -> x := 2
rule R112: left.x == 1 && x == 1 && right.x == 2 -> x := 1
rule R113: left.x == 1 && x == 1 && right.x == 3 -> x := 1
rule R121: left.x == 1 && x == 2 && right.x == 1 -> x := 3
rule R122: left.x == 1 && x == 2 && right.x == 2 -> x := 1
rule R123: left.x == 1 && x == 2 && right.x == 3 -> x := 2
rule R132: left.x == 1 && x == 3 && right.x == 2 -> x := 0
rule R133: left.x == 1 && x == 3 && right.x == 3 -> x := 2
rule R200: left.x == 2 && x == 0 && right.x == 0 -> x := 0
rule R202: left.x == 2 && x == 0 && right.x == 2 -> x := 1
rule R210: left.x == 2 && x == 1 && right.x == 0 -> x := 0
rule R211: left.x == 2 && x == 1 && right.x == 1 -> x := 0
rule R213: left.x == 2 && x == 1 && right.x == 3 -> x := 1
rule R220: left.x == 2 && x == 2 && right.x == 0 -> x := 2
rule R221: left.x == 2 && x == 2 && right.x == 1 -> x := 0
rule R222: left.x == 2 && x == 2 && right.x == 2 -> x := 3
rule R223: left.x == 2 && x == 2 && right.x == 3 -> x := 1
rule R230: left.x == 2 && x == 3 && right.x == 0 -> x := 2
rule R231: left.x == 2 && x == 3 && right.x == 1 -> x := 0
rule R233: left.x == 2 && x == 3 && right.x == 3 -> x := 0
rule R300: left.x == 3 && x == 0 && right.x == 0 -> x := 0
rule R302: left.x == 3 && x == 0 && right.x == 2 -> x := 0
rule R310: left.x == 3 && x == 1 && right.x == 0 -> x := 0
rule R311: left.x == 3 && x == 1 && right.x == 1 -> x := 0
rule R313: left.x == 3 && x == 1 && right.x == 3 -> x := 1
rule R321: left.x == 3 && x == 2 && right.x == 1 -> x := 0
rule R322: left.x == 3 && x == 2 && right.x == 2 -> x := 3
rule R323: left.x == 3 && x == 2 && right.x == 3 -> x := 0
rule R330: left.x == 3 && x == 3 && right.x == 0 -> x := 2
rule R331: left.x == 3 && x == 3 && right.x == 1 -> x := 2
rule R332: left.x == 3 && x == 3 && right.x == 2 -> x := 0
rule R333: left.x == 3 && x == 3 && right.x == 3 -> x := 0

daemon central weak
privileges 2

expect n = 7: pass
