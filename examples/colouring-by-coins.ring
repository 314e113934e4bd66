# Colouring by coins: a process that has a neighbour's colour draws any colour.
model colouring-by-coins
const COLOURS = 3
require COLOURS >= 1

var colour: 1..COLOURS

let clash = colour == left.colour || colour == right.colour

rule Draw: clash -> colour := random(1..COLOURS)

daemon central unfair
silent
legitimate !any(clash)

expect n = 2..7: pass
# Without coins, neighbours that move together could keep their clash for ever.
expect n = 3..6, daemon = distributed: pass
expect n = 3..6, daemon = synchronous: pass
expect n = {3, 5}, COLOURS = 2: fail no-livelock
