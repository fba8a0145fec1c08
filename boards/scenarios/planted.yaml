# yaml-language-server: $schema=scenario.schema.json
name: no leader, many leaders, and identical coins
steps:
  - expect: stable
  - fault: no-leader
  - expect: stable
  - fault: many-leaders
  - expect: stable
  - fault: same-coins
  - expect: stable
---
name: a pointer cycle and an unbalanced ring
steps:
  - expect: stable
  - fault: pointer-cycle
  - expect: stable
  - fault: unbalanced-ring
  - expect: stable
