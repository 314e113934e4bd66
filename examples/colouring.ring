# Colouring: a process that has a neighbour's colour picks any colour that neither neighbour has.
model colouring
const COLOURS = 3
require COLOURS >= 1

var colour: 1..COLOURS

let clash = colour == left.colour || colour == right.colour

rule Pick for c in 1..COLOURS: clash && c != left.colour && c != right.colour -> colour := c

daemon central unfair
silent
legitimate !any(clash)

expect n = 2..9: pass
# In 1 1 2 2, every process sees both colours.
expect n = 4, COLOURS = 2: fail no-deadlock
# Neighbours that move together can pick the same colour for ever.
expect n = 3..5, daemon = distributed: fail no-livelock
