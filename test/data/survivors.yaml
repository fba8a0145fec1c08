# The native kernel's mutants on which every command is green, by id, with the reason. See docs/mutants.md.
equivalent:
  - reason: The flag is read only by a node that is safe, in a state that is never safe on this edge.
    mutants:
      "edges.1.25": "edges[1], bit 25 flipped"
      "edges.18.19": "edges[18], bit 19 flipped"
      "edges.107.13": "edges[107], bit 13 flipped"
uncaught:
  - reason: It is in the relay. Every board of these rigs has a cable, so no packet is sent.
    mutants:
      "22a40b71": "post.ts: dropped"
      "13616b9c": "mailbox.ts: 2 to 1"
      "f05ab3bb": "mailbox.ts: 7 to 6"
      "6a723955": "post.ts: dropped"
      "thumb.fa413cef": "hop.ts packet: 13 to 12"
      "917c2f57": "mailbox.ts: 67043329 to 67043328"
      "692c5a4b": "post.ts: + to -"
      "be0724b0": "mailbox.ts: 64 to 65"
      "7cdd7886": "post.ts: !== to ==="
      "751a0523": "mailbox.ts: > to >="
      "2895b657": "mailbox.ts: dropped"
  - reason: The kernel's result differs in a rare case that `follows-rules` did not draw with this seed.
    mutants:
      "edges.96.0": "edges[96], bit 0 flipped"
  - reason: It costs processor time or a word of memory, which nothing measures. No other effect is known.
    mutants:
      "edges.53.28": "edges[53], bit 28 flipped"
      "edges.73.22": "edges[73], bit 22 flipped"
      "edges.75.25": "edges[75], bit 25 flipped"
      "15396b45": "memory.ts: 205 to 206"
      "thumb.764e4ab5": "kernel.ts seek: >> to <<"
  - reason: It differs only at a height above 32,767.
    mutants:
      "thumb.bf5611d3": "node.ts listen: 65536 to 65535"
  - reason: A wire fault is stronger, weaker or missing. Nothing checks on the far board what a fault did.
    mutants:
      "thumb.28e91aed": "damage.ts happens: < to <="
      "thumb.9b81fd8a": "damage.ts sendDamaged: << to >>"
  - reason: The clock is stirred into the coins badly or not at all. Their other sources are enough to elect.
    mutants:
      "thumb.07a372fc": "tick.ts tick: 7 to 8"
  - reason: The generator never advances, and overwrites the count of ticks. What is stirred into it is enough to elect.
    mutants:
      "thumb.adbdb139": "memory.ts random: 7 to 6"
  - reason: Boards that boot together all listen for the same time, and then hold an ordinary election.
    mutants:
      "cc2ce39c": "memory.ts: 7 to 8"
      "8fb6fd20": "memory.ts: 7 to 8"
  - reason: A wait is longer or shorter, within what the link tolerates and the limits allow.
    mutants:
      "e3bb0846": "start.ts: 13 to 12"
      "thumb.39f0baad": "node.ts listen: 16 to 15"
      "thumb.af982b4f": "tick.ts tick: 15 to 14"
      "thumb.3b93f8d9": "turns.ts ready: dropped"
  - reason: A board whose T is 50 ms or more also hurries after news or a lost frame, which does no harm.
    mutants:
      "thumb.60299878": "turns.ts accept: > to >="
  - reason: A slowed board repeats its frames on other ticks, and still often enough.
    mutants:
      "thumb.6eee9b6d": "tick.ts tick: 6 to 5"
      "thumb.b5d0ca3e": "tick.ts tick: no !"
  - reason: Frames are lost after noise on a port that is not yet heard. The link sends them again.
    mutants:
      "thumb.6ee2480d": "turns.ts send: 165 to 166"
  - reason: Frames are lost from the end of a long chunk. The link sends them again.
    mutants:
      "thumb.011abaa9": "receiver.ts parse: dropped"
  - reason: A stray byte follows each frame. The receiver skips it, and no verdict reads the tallies of link errors.
    mutants:
      "thumb.7f10c625": "turns.ts frame: 12 to 13"
  - reason: A tally of link errors goes to the wrong word or shares one. No verdict reads the tallies.
    mutants:
      "thumb.f75eb6df": "receiver.ts parse: 26 to 27"
  - reason: Echoes of the older tag get through. No rig here has a port wired to itself.
    mutants:
      "thumb.392cc303": "tick.ts tick: dropped"
  - reason: A time, a flag or a booting node's state that the board reports is wrong, and no verdict happened to turn on it.
    mutants:
      "bc990b4b": "start.ts: dropped"
      "thumb.c9354884": "node.ts noteChange: dropped"
      "thumb.c724bd2b": "node.ts noteFault: 0 to 1"
  - reason: Recording holds the board back at another point, and no record was lost by it.
    mutants:
      "thumb.9ffac186": "recorder.ts backlogged: >= to >"
