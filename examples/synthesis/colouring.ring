# Colouring: neighbours end up with different colours, and then nobody moves.
model colouring
const COLOURS = 3

var colour: 0..COLOURS-1

synthesize

silent
legitimate all(colour != left.colour)
