import { below, type Random, seeded } from "../../../src/random.ts";
import type { BoardProfile } from "../../rig/profile.ts";
import type { Cpu } from "./cpu/cpu.ts";

/** Far more than a crystal's error, so that no code can come to rely on clocks that agree. */
const DEFAULT_CLOCK_ERROR = 0.01;
const TIME_STEPS_PER_SECOND = 2 ** 20;
/** A 12-bit converter. */
const ADC_STEPS = 4096;

/** The parts of a microcontroller that outlive `reset()`: clock, identity, coins and watchdog. */
export class Chip {
  readonly serial: string;
  /** Board milliseconds per network millisecond. */
  readonly rate: number;
  readonly noise: Random;
  /** Whether the idle loop feeds the watchdog. */
  feedsWatchdog = false;
  /** Why the processor has stopped, which only a restart mends. */
  fault: Error | undefined;
  private watchdogMs = Infinity;
  private poweredAt = 0;
  private w = 0;
  private z = 0;
  private readonly entropy: BoardProfile["entropy"];
  private readonly cpu: Cpu;
  private readonly seed: string;
  /** Apart from `noise`, so that reading a sensor changes no coin. */
  private readonly sensorNoise: Random;

  constructor(profile: BoardProfile, cpu: Cpu, seed: string) {
    const factory = seeded(seed, "factory");
    const word = () => below(factory, 2 ** 32).toString(16);
    this.serial = [word(), word(), word()].map((hex) => hex.padStart(8, "0")).join("-");
    this.rate = 1 + (2 * factory() - 1) * (profile.clockError ?? DEFAULT_CLOCK_ERROR);
    this.noise = seeded(seed, "noise");
    this.entropy = profile.entropy;
    this.cpu = cpu;
    this.seed = seed;
    this.sensorNoise = seeded(seed, "sensor noise");
  }

  powerUp(now: number): void {
    this.poweredAt = now;
    this.fault = undefined;
    this.watchdogMs = Infinity;
    this.feedsWatchdog = false;
    this.w = 0xdeadbeef;
    this.z = 0xcafebabe;
    if (this.entropy.seedsRandom) this.srand(this.hwRand());
  }

  get seconds(): number {
    return this.secondsAt(this.cpu.now);
  }

  secondsAt(time: number): number {
    const seconds = ((time - this.poweredAt) * this.rate) / 1000;
    return Math.floor(seconds * TIME_STEPS_PER_SECOND) / TIME_STEPS_PER_SECOND;
  }

  enableWatchdog(seconds: number, automatic: boolean): void {
    this.watchdogMs = seconds * 1000;
    this.feedsWatchdog = automatic;
    this.kickWatchdog();
  }

  kickWatchdog(): void {
    this.cpu.setRebootAt(this.cpu.now + this.watchdogMs);
  }

  srand(seed: number): void {
    this.w = (seed & 0xffff) | (seed << 16);
    this.z = (seed & 0xffff0000) | (seed >>> 16);
  }

  /** Espruino's `rand`: two multiply-with-carry sequences, 31 bits. */
  rand(): number {
    this.z = (36969 * (this.z & 0xffff) + (this.z >>> 16)) | 0;
    this.w = (18000 * (this.w & 0xffff) + (this.w >>> 16)) | 0;
    return ((this.z << 16) + this.w) & 0x7fffffff;
  }

  /** Degrees Celsius: the board's own level, from 20 to 30, give or take a quarter. */
  temperature(): number {
    return 20 + 10 * seeded(this.seed, "temperature")() + (this.sensorNoise() - 0.5) / 2;
  }

  /** A pin that floats has its own level, from 0.1 to 0.9, give or take 4 steps. */
  analog(pin: string, held: number | undefined): number {
    if (held !== undefined)
      return Math.min(Math.round(held * ADC_STEPS), ADC_STEPS - 1) / ADC_STEPS;
    const level = 0.1 + 0.8 * seeded(this.seed, `pin ${pin}`)();
    return (Math.round(level * ADC_STEPS) + below(this.sensorNoise, 9) - 4) / ADC_STEPS;
  }

  hwRand(): number {
    return this.entropy.hardware ? below(this.noise, 2 ** 32) | 0 : this.rand();
  }
}
