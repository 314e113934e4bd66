# Uniform 2-mutual exclusion on a ring of six, which no algorithm without coins achieves.
model two-exclusion-by-coins
require n == 6

# The coins number the processes 0, 1, 2, 0, 1, 2, which cuts the ring into two lines of three.
var place: 0..2
# In each line, the middle process lends the privilege to its two ends in turn. The first end has it
# while its `a` differs from the middle's, and the last while its `b` does.
var a: 0..1
var b: 0..1

let follows = place == (left.place + 1) % 3
let precedes = right.place == (place + 1) % 3
let numbered = follows && precedes
let lender = numbered && place == 1 && a == left.a && b == right.b

# A break in the numbering is mended by one of its two sides, which their `a`s pick. That moves the
# break on, and the coin picks its next direction. So breaks walk at random until they cancel out.
rule Follow: !follows && a == left.a -> place := (left.place + 1) % 3, a := random(0..1)
rule Precede: !precedes && a != right.a -> place := (right.place - 1) % 3, a := random(0..1)

rule First: numbered && place == 0 && a != right.a -> a := right.a
rule Last: numbered && place == 2 && b != left.b -> b := left.b
rule LendLeft: lender && a == b -> a := 1 - a
rule LendRight: lender && a != b -> b := 1 - b

daemon central weak
privileges 2
legitimate all(numbered) && count(privileged) == 2

expect n = 6: pass
