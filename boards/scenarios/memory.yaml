# yaml-language-server: $schema=scenario.schema.json
name: memory is corrupted
steps:
  - expect: stable
  - fault: set-state
    board: leader
  - expect: stable
  - fault: flip
    board: random
  - expect: stable
  - fault: corrupt
    board: all
  - expect: stable
  - expect: stays-stable
