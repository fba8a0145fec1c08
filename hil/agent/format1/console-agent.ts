/** Firmware format 1, reached through the board's own console. docs/console.md lists the requests. */
import { z } from "zod";
import { portRegister, Row } from "../../../firmware/format/registers.ts";
import { Request } from "../../../firmware/format/relay.ts";
import type { Kernel } from "../../../firmware/format/settings.ts";
import { type BoardConsole, literal } from "../../console/board-console.ts";
import { wordsOf } from "../../console/reply.ts";
import type {
  BoardAgent,
  KernelCase,
  Limits,
  LinkTally,
  Order,
  Records,
  WrongAnswer,
} from "../agent.ts";
import type { Conditions } from "../conditions.ts";
import type { AppInfo, AppStatus, Status } from "../status.ts";
import { appOn, appStatus } from "./app.ts";
import { kernelCases } from "./edge-cases.ts";
import { firstWrongAnswer } from "./neighbourhoods.ts";
import { leaseOf, limitsOf, statementsOf } from "./orders.ts";
import { parseRecords, recordsPerReply } from "./records.ts";
import { parseStatus, readRequest, statusRequest, talliesIn } from "./status.ts";

export class Format1Agent implements BoardAgent {
  readonly limits: Limits;
  private readonly ports: number;
  /** Whether the board may still hold conditions from an earlier lease. */
  private leased = false;

  constructor(
    private readonly console: BoardConsole,
    readonly hooks: boolean,
    readonly kernel: Kernel,
  ) {
    this.ports = console.board.profile.uarts.length;
    this.limits = limitsOf(kernel, this.ports);
  }

  get roundTripMs(): number {
    return this.console.roundTripMs;
  }

  get labours(): number {
    return this.console.evaluations;
  }

  /** It is all one line. Nothing on the board can come between its parts, so a write may hit the lease. */
  async exchange(conditions: Conditions, order?: Order): Promise<Status> {
    const { before = "", after = "" } = order ? statementsOf(order, conditions, this.ports) : {};
    const lease = leaseOf(conditions);
    const renew = this.hooks && (lease.wanted || this.leased || before !== "");
    this.leased ||= lease.wanted;
    const statements = before + (renew ? lease.statements : "") + after;
    const reply = await this.console.request((tag) => statements + statusRequest(tag));
    this.leased = lease.wanted;
    return parseStatus(reply, this.console.clock.now());
  }

  async takeRecords(from: number, app: AppInfo | undefined): Promise<Records> {
    const { console, ports } = this;
    const most = recordsPerReply(console.board.profile, app);
    const request = (tag: string): string => `SN.d("${tag}",${from},${most})`;
    const reply = await console.request(request, console.patience(1200));
    return parseRecords(reply, from, { board: console.index, ports, app });
  }

  async restart(noise: string): Promise<number> {
    const uarts = noise ? this.console.board.profile.uarts : [];
    const bursts = uarts.map(({ device }) => `${device}.write(${literal(noise)});`).join("");
    return (await this.console.request((tag) => `${bursts}load();${readRequest(tag, 0, 1)}`)).boot;
  }

  hasStarted(): Promise<boolean> {
    return this.console.evaluate("!!global.SN", z.boolean());
  }

  identifyApp(): Promise<AppInfo | undefined> {
    return appOn(this.console);
  }

  appStatus(app: AppInfo): Promise<AppStatus> {
    return appStatus(this.console, app);
  }

  async serve(operation: number, words: readonly number[] = []): Promise<Buffer> {
    const line = (tag: string): string =>
      `SN.x("${tag}",[${[operation | ((words.length + 2) << Request.LengthShift), ...words]}])`;
    const { payload } = await this.console.request(line, this.console.patience(2000));
    return Buffer.from(payload, "base64");
  }

  async linkTallies(): Promise<LinkTally[]> {
    const { ports } = this;
    const first = portRegister(Row.Rejected, ports, 0);
    const reply = await this.console.request((tag) => readRequest(tag, first, 2 * ports));
    return talliesIn(wordsOf(reply.payload), ports);
  }

  readonly kernelCases = kernelCases;

  async probeKernel(cases: readonly KernelCase[]): Promise<WrongAnswer | undefined> {
    const calls = cases.map(
      ({ word, views, live, coin }) => `SN.k(${word},[${views}],${live},${coin})`,
    );
    return firstWrongAnswer(cases, await this.console.evaluate(`[${calls}]`, z.array(z.unknown())));
  }
}
