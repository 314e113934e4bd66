// The commands whose pages several tests look at.

export const LIVELOCK = "verify kakugawa-yamashita --n 5 --json --svg livelock.svg";
/** A loop of 7 rounds. */
export const LONG = "verify kakugawa-yamashita --n 7 --svg long.svg";
/** A ring that is wider than a screen, and a loop that is longer than the diagram's window. */
export const WIDE = "verify dijkstra-k-state --n 48 --set K=3 --json";
export const MEASURES =
  "verify dijkstra-k-state --n 5 --daemon distributed --steps --moves --rounds --json";
export const RANGE = "verify dijkstra-3-state --n 3..9 --steps --moves --rounds --json";
export const MATRIX = "quorum check --scheme plane --n 13";
export const DEADLOCK =
  "quorum verify --scheme plane --n 13 --protocol basic --requesters 1,2,3 --svg chart.svg";

/** The loop in the JSON of a run that livelocks. */
export const loopOf = (json) => JSON.parse(json).properties["no-livelock"].trace;
