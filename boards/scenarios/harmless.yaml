# yaml-language-server: $schema=scenario.schema.json
name: a joining board keeps the leader
steps:
  - expect: stable
  - fault: power-off
    board: leaf
  - expect: stable
  - fault: power-on
    board: all
  - expect: stable
  - expect: same-leader
    throughout: true
---
name: two chained boards joining together keep the leader
steps:
  - expect: stable
  - fault: power-off
    board: chain
  - expect: stable
  - fault: power-on
    board: all
  - expect: stable
  - expect: same-leader
    throughout: true
---
name: a leaf leaving keeps the leader
steps:
  - expect: stable
  - fault: power-off
    board: leaf
  - expect: stable
  - expect: same-leader
    throughout: true
---
name: cutting a spare wire keeps the leader
steps:
  - expect: stable
  - fault: cut
    wire: spare
  - expect: stable
  - expect: same-leader
    throughout: true
---
name: 10% frame loss keeps the leader
steps:
  - expect: stable
  - fault: loss
    wire: all
    rate: 10%
  - expect: stays-stable
    for: 100T
  - expect: same-leader
    throughout: true
