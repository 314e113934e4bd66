# A token on a chain: the two ends have two states, the others four, and the ends do not meet.
model token-chain

var x: 0..1
var up: 0..1
var up at 0: {1}
var up at n-1: {0}

synthesize at 0 reads right
synthesize at 1..n-2
synthesize at n-1 reads left

privileges 1
