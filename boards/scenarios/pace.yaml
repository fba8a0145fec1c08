# yaml-language-server: $schema=scenario.schema.json
name: a stable rig is paced, and a slow board is slow
steps:
  - expect: paced
  - fault: slow
    board: random
    by: 6T
  - expect: paced
