name: the fan follows the threshold
steps:
  - { expect: output, equals: { rooms: 4, hottest: 28 } }
  - { fault: set-setting, value: 25 }
  - { expect: pin, board: 0, pin: B5, equals: 1, within: 10s }
  - { fault: set-setting, value: 30 }
  - { expect: pin, board: 0, pin: B5, equals: 0, within: 10s }
---
name: an alarm goes round a cut wire
steps:
  - { fault: cut, wire: [0, 1] }
  - { expect: stable }
  - { fault: set-pin, board: 1, pin: B4, value: 1 }
  - { expect: log, board: all, contains: "alarm: door open", within: 5s }
---
name: the hot room loses power, and misses a new threshold
steps:
  - { fault: set-setting, value: 25 }
  - { expect: pin, board: 0, pin: B5, equals: 1 }
  - { fault: power-off, board: 2 }
  - { expect: output, contains: { hottest: 21 } }
  - { expect: pin, board: 0, pin: B5, equals: 0 }
  - { fault: set-setting, value: 26 }
  - { fault: power-on, board: 2 }
  - { expect: setting, board: 2, equals: 26 }
  - { expect: pin, board: 0, pin: B5, equals: 1 }
