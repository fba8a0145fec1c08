name: every board counts the open doors
steps:
  - fault: set-input
    board: all
    value: 0
  - fault: set-input
    board: [1, 3]
    value: 1
  - expect: output
    equals: 2
  - fault: corrupt
    board: all
  - expect: output
    equals: 2
