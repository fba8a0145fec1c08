# yaml-language-server: $schema=scenario.schema.json
name: the leader loses power
steps:
  - expect: stable
  - fault: power-off
    board: leader
  - expect: stable
  - fault: power-on
    board: all
  - expect: stable
---
name: the leader freezes, and wakes with old news
steps:
  - expect: stable
  - fault: freeze
    board: leader
  - expect: stable
  - fault: thaw
    board: all
  - expect: stable
