/** The parts of Espruino that only updates use. */

interface EspruinoStorage {
  read(name: string, offset?: number, length?: number): string | undefined;
  write(name: string, data: string, offset?: number, size?: number): boolean;
  erase(name: string): void;
  getFree(): number;
  getStats(): { freeBytes: number; trashBytes: number };
}

/** Starts the boot code afresh, once the idle loop's pass is over. */
declare function load(): void;
declare function setTimeout(code: string, ms: number): void;
