/** The objects of Espruino that apps mostly use. See https://www.espruino.com/Reference for what each does. */
declare namespace Espruino {
  /** What Espruino turns into bytes. */
  type Data =
    | number
    | string
    | ArrayBuffer
    | ArrayBufferView
    | readonly Data[]
    | { readonly data: Data; readonly count: number };

  type PinMode =
    | "analog"
    | "input"
    | "input_pullup"
    | "input_pulldown"
    | "output"
    | "opendrain"
    | "opendrain_pullup"
    | "af_output"
    | "af_opendrain";

  interface PwmOptions {
    freq?: number;
    soft?: boolean;
    forceSoft?: boolean;
  }

  /** Reading a pin makes it an input, and writing makes it an output, unless it has been given a mode. */
  interface Pin {
    read(): boolean;
    write(high: boolean | number): void;
    set(): void;
    reset(): void;
    toggle(): boolean;
    mode(mode?: PinMode | "auto"): void;
    getMode(): PinMode;
    analog(): number;
    pwm(duty: number, options?: PwmOptions): void;
    pulse(high: boolean | number, ms: number | readonly number[]): void;
  }

  /** A pin, its number, or a name such as "B3". */
  type PinLike = Pin | number | string;

  interface WatchOptions {
    repeat?: boolean;
    edge?: "rising" | "falling" | "both" | 1 | -1 | 0;
    /** In milliseconds. */
    debounce?: number;
  }

  /** Times are in seconds, as `getTime` gives them. */
  interface WatchEvent {
    state: boolean;
    time: number;
    lastTime: number | undefined;
    pin: Pin;
  }

  type I2CAddress = number | { address: number; stop?: boolean };

  interface I2C {
    setup(options?: { scl?: PinLike; sda?: PinLike; bitrate?: number }): void;
    writeTo(address: I2CAddress, ...data: Data[]): void;
    readFrom(address: I2CAddress, count: number): Uint8Array;
    readReg(address: number, register: number, count: number): Uint8Array;
  }

  interface SPIOptions {
    sck?: PinLike;
    miso?: PinLike;
    mosi?: PinLike;
    baud?: number;
    mode?: 0 | 1 | 2 | 3;
    order?: "msb" | "lsb";
    bits?: number;
  }

  interface SPI {
    setup(options?: SPIOptions): void;
    send(byte: number, select?: PinLike): number;
    send(text: string, select?: PinLike): string;
    send(data: Data, select?: PinLike): Uint8Array;
    /** A pin at the end is the chip select. */
    write(...data: (Data | Pin)[]): void;
  }

  interface SerialOptions {
    tx?: PinLike;
    rx?: PinLike;
    bytesize?: number;
    parity?: "none" | "odd" | "even" | null;
    stopbits?: number;
  }

  interface Serial {
    setup(baud?: number, options?: SerialOptions): void;
    unsetup(): void;
    on(event: "data", listener: (data: string) => void): void;
    removeListener(event: "data", listener: (data: string) => void): void;
    removeAllListeners(event?: "data"): void;
    available(): number;
    read(count?: number): string;
    write(...data: Data[]): void;
    print(value: unknown): void;
    println(value: unknown): void;
  }

  interface OneWire {
    reset(): boolean;
    search(command?: number): string[];
    select(rom: string): void;
    skip(): void;
    write(data: Data, keepPower?: boolean): void;
    read(): number;
    read(count: number): Uint8Array;
  }

  interface StorageFile {
    getLength(): number;
    read(count: number): string | undefined;
    readLine(): string | undefined;
    write(text: string): void;
    erase(): void;
  }

  interface Storage {
    read(name: string, offset?: number, length?: number): string | undefined;
    readJSON(name: string, noExceptions?: boolean): unknown;
    readArrayBuffer(name: string): ArrayBuffer | undefined;
    write(name: string, data: Data | object, offset?: number, size?: number): boolean;
    writeJSON(name: string, value: unknown): boolean;
    open(name: string, mode: "r" | "w" | "a"): StorageFile;
    list(pattern?: string | RegExp, filter?: { sf?: boolean }): string[];
    erase(name: string): void;
    compact(): void;
    getFree(): number;
  }

  interface E {
    getTemperature(): number;
    getAnalogVRef(): number;
    clip(value: number, low: number, high: number): number;
    sum(values: ArrayLike<number>): number;
    hwRand(): number;
    CRC32(data: Data): number;
    toString(...data: Data[]): string;
    toUint8Array(...data: Data[]): Uint8Array;
    toArrayBuffer(text: string): ArrayBuffer;
    getErrorFlags(): string[];
    reboot(): void;
  }
}
