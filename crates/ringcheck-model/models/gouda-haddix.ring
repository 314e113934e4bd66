# Gouda and Haddix's token ring with three bits.
#
# The e bits carry a signal round the ring, and the t bits the token.
model gouda-haddix
var e: 0..1
var t: 0..1
var ready: 0..1

let signal = (left.e == e) == (i == 0)
let holds = (left.t == t) == (i == 0)

rule Forward: signal && !holds -> e := 1 - e, ready := 0
rule Wait: signal && holds && t == 0 && ready == 0 -> e := 1 - e, ready := 1
rule Pass: signal && holds && (t == 1 || ready == 1) -> e := 1 - e, t := 1 - t, ready := 0

token holds
privileges 1
legitimate count(holds) == 1

expect n = 3..7: pass
expect n = 3..: pass
expect n = 3.., daemon = distributed: pass
