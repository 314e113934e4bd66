# Synchronous unison: every clock follows the slowest one in sight, until all tick together.
model unison
const DIAMETER = n / 2
const PERIOD = max(2, 2 * DIAMETER - 1)
require PERIOD >= 2

var clock: 0..PERIOD-1

rule Tick: true -> clock := (min(left.clock, clock, right.clock) + 1) % PERIOD

daemon synchronous
legitimate all(clock == left.clock)
live clock == 0

expect n = 2..7: pass
# With a shorter period, a clock can wrap around before it has heard of the slowest.
expect n = 6, PERIOD = 4: fail no-livelock
