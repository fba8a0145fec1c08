import { control } from "../control.ts";
import { offerAgent } from "./agent.ts";
import { offerDescription } from "./describe.ts";
import { postForHost } from "./post.ts";
import { offerUpdates } from "./update.ts";

export function startRelay(): void {
  control.p = postForHost;
  offerDescription();
  offerAgent();
  offerUpdates();
}
