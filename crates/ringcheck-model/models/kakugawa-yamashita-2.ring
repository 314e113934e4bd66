# Kakugawa and Yamashita's 2-mutual exclusion for two processes: both are always privileged.
model kakugawa-yamashita-2
require n == 2

var x: {0}

rule Stay: true -> skip

daemon central weak
privileges 2
legitimate all(privileged)

expect n = 2: pass
