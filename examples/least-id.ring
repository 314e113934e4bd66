# Leader election by the least identifier. A count of hops ends the rumour of one that nobody has.
model least-id
var id: 1..n
var leader: 0..n
var hops: 0..n-1
assume distinct(id)

let adopts = left.leader < id && left.hops < n - 1
let new_leader = if adopts then left.leader else id
let new_hops = if adopts then left.hops + 1 else 0

rule Update: leader != new_leader || hops != new_hops -> leader := new_leader, hops := new_hops

silent
eventually all(leader == 1)

expect n = 3..4: pass
