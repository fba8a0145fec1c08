// What runtime/board.ts and Espruino give the runtime, for its translation. Machine code cannot call
// JavaScript, so whatever touches a device is noted as an Action, for glue.ts to do afterwards.

// The linker puts these at the two ends of the code. The exchange ends at one, and the tables begin at the other.
extern "C" __attribute__((visibility("hidden"))) int codeStart[], codeEnd[];

static SHARED int crcOf(const Byte *bytes, int count) {
  unsigned crc = -1;
  while (count--) {
    crc ^= *bytes++;
    for (int bit = 8; bit; bit--) crc = (crc >> 1) ^ (-(crc & 1) & 0xedb88320);
  }
  return ~crc;
}

struct Board {
  int *X, *registers;
  const Byte *tables;
  int portCount, time;
  // A bit for each Action.
  int actions;

  INLINE void open(int now) {
    X = codeStart - Exchange::Words;
    registers = X - X[Exchange::Offset];
    tables = (const Byte *)codeEnd;
    portCount = X[Exchange::Ports];
    time = now;
    actions = 0;
  }

  INLINE Byte *bytesOf(int word) { return (Byte *)(X + word); }
  INLINE int want(int action) { return actions |= 1 << action, 0; }

  INLINE int listActions() {
    int count = 0;
    for (int action = 0; actions >> action; action++)
      if (actions >> action & 1) bytesOf(Exchange::Actions)[count++] = action;
    return count;
  }

  // Only wide frames send more than one thing on a port in one call.
  SHARED int post(int port, const Byte *bytes, int count, int isLate) {
    int action = Action::Ports + 2 * port;
    Byte &length = bytesOf(Exchange::Lengths)[port];
    int held = WIDE && actions >> action & 3 ? length : 0;
    if (WIDE && held + count > Box::OutBytes) return 0;
    copyBytes(bytesOf(Exchange::Outboxes) + port * Box::OutBytes + held, bytes, count);
    length = held + count;
    return want(action + isLate);
  }

  struct Uart {
    Board *board;
    int port;
    INLINE Uart operator[](int which) { return {board, which}; }
    INLINE int write(Bytes bytes) { return board->post(port, bytes.items, bytes.length, 0); }
  };
  struct Led {
    Board *board;
    INLINE explicit operator bool() { return true; }
    INLINE int write(int level) { return board->X[Exchange::Led] = level, board->want(Action::Led); }
  };
  struct Espruino {
    Board *board;
    // The runtime only ever XORs this into its generator, so the action does that.
    INLINE int hwRand() { return board->want(Action::Stir); }
  };

  // The runtime's names. Those that are values there are called here.
  INLINE Words R() { return {registers, X[Exchange::Registers]}; }
  INLINE Words wordsAt(int word, int count) { return {registers + word, count, 4 * word}; }
  INLINE Bytes bytesAt(int word, int count) { return {(Byte *)(registers + word), count, 4 * word}; }
  INLINE int exchangeWord() { return X[Exchange::Offset]; }
  INLINE int ports() { return portCount; }
  INLINE int period() { return X[Exchange::Period]; }
  INLINE int salt() { return X[Exchange::Salt]; }
  INLINE int ownsLed() { return X[Exchange::OwnsLed]; }
  INLINE int now() { return time; }
  INLINE int timer() { return 0; }
  INLINE Uart uarts() { return {this}; }
  INLINE Led led() { return {this}; }
  INLINE Espruino E() { return {this}; }
  INLINE Numbers Math() { return {}; }
  INLINE int crc32(Bytes bytes) { return crcOf(bytes.items, bytes.length); }
  INLINE int changeInterval(int, int ms) { return X[Exchange::TimerMs] = ms, want(Action::Timer); }
  INLINE int writeLate(int port, Bytes bytes) { return post(port, bytes.items, bytes.length, 1); }

  INLINE Bytes inboxText(int count) { return {bytesOf(Exchange::Inbox), count}; }
  INLINE Words inboxWords() { return {X + Exchange::Inbox, Box::InWords}; }
  INLINE int wantBytes(int count) { return X[Exchange::LastWanted] = count - 1; }
  INLINE int leaveForApp(int node, int coin) {
    return X[Exchange::Node] = node, X[Exchange::Coin] = coin, want(Action::App);
  }
  INLINE int leavePacket(int from, int to) {
    return X[Exchange::From] = from, X[Exchange::To] = to, want(Action::Packet);
  }
  INLINE int isLeavingForApp() { return actions >> Action::App & 1; }
  INLINE int nodeLeft() { return X[Exchange::Node]; }
  INLINE int coinLeft() { return X[Exchange::Coin]; }
};

// Four integers in r0 to r3 and one back in r0, which is how Espruino calls with soft and hard floats alike.
#define START(Runtime) \
  ABI __attribute__((section(".text.start"))) int start(int entry, int now, int value, int live) { \
    Runtime runtime; \
    runtime.open(now); \
    return runtime.enter(entry, value, live); \
  }
