# A token ring with three states, in which the first and the last process are special.
model token-ring
const Q = 3

var x: 0..Q-1

synthesize at 0
synthesize at 1..n-2
synthesize at n-1

privileges 1
