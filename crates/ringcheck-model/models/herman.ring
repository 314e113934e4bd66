# Herman's token ring: one bit and a coin, on rings of odd size.
model herman

# The chance of drawing 0, in hundredths.
const P = 50

var x: 0..1

rule Toss: x == left.x -> { P: x := 0 | 100 - P: x := 1 }
rule Copy: x != left.x -> x := left.x

daemon synchronous
privileges 1
token x == left.x
legitimate count(x == left.x) == 1

expect n = {3, 5, 7, 9, 11}: pass
expect n = 7, P = 30: pass
# The number of tokens is odd or even as n is.
expect n = {2, 4, 6}: fail no-livelock
