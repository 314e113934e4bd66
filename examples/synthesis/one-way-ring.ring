# A token ring with a leader, in which a process reads only its left neighbour.
model one-way-ring
const Q = 5

var x: 0..Q-1

synthesize at 0 reads left.x
synthesize at 1..n-1 reads left.x

privileges 1
