# Burns and Pachl's uniform token ring for prime n.
#
# The rules are recalled, not copied from their paper.
model burns-pachl
require n >= 3

var label: 0..n-2                    # labels count modulo n - 1
var tag: {0, 2..n-2}

let gap = (label - left.label) % (n - 1)

# Pass a gap on to the right, and remember its size.
rule A: gap != 1 && (label != 0 || left.tag == 0 || left.tag != gap || left.tag < tag)
    -> label := (left.label + 1) % (n - 1), tag := gap

# Copy the tag from the left.
rule B: gap == 1 && left.tag != tag && label != 0 -> tag := left.tag

daemon central unfair
privileges 1
legitimate count(gap == 0) == 1 && all(gap <= 1 && tag == 0)

expect n = {3, 5, 7, 11, 13}: pass
expect n = 4: fail no-deadlock
