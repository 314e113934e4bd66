# Distances to a root over links of unequal length. No rotation, reflection or shift is a symmetry.
model shortest-paths
require n >= 3

const FAR = 7                        # distances are capped at this

var distance: 0..FAR

# The link between processes p - 1 and p has length 2 where p % 3 == 1, and otherwise 1.
let to_left = if i % 3 == 1 then 2 else 1
let to_right = if (i + 1) % n % 3 == 1 then 2 else 1
let best = if i == 0 then 0 else min(left.distance + to_left, right.distance + to_right, FAR)

rule Relax: distance != best -> distance := best

silent
legitimate all(distance == best)

expect n = 3..5: pass
