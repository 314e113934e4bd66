# Israeli and Jalfon's ring: a token goes left or right at random, and tokens that meet merge.
model israeli-jalfon

# A process writes only its own variables. So each link has two bits for each direction, one at
# either end, which differ while a token is on its way.
var to_right: 0..1
var from_left: 0..1
var to_left: 0..1
var from_right: 0..1

let holds = from_left != left.to_right || from_right != right.to_left

rule Pass: holds -> {
    1: from_left := left.to_right, from_right := right.to_left, to_right := 1 - right.from_left
  | 1: from_left := left.to_right, from_right := right.to_left, to_left := 1 - left.from_right
}

daemon central unfair
assume any(holds)
privileges 1
legitimate count(holds) == 1

expect n = 2..4: pass
