import { activate } from "../protocol/activate.ts";
import { leaderElection } from "../protocol/election.ts";
import { isLegalEdge } from "../protocol/safety.ts";
import { slopeInitiation } from "../protocol/slope.ts";
import { isStable } from "../sim/stability.ts";

/** All that the checker asks of the protocol. */
export const PROTOCOL = { activate, leaderElection, slopeInitiation, isLegalEdge, isStable };

export type Rules = typeof PROTOCOL;
