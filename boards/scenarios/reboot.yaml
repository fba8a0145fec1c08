# yaml-language-server: $schema=scenario.schema.json
name: the leader reboots, and then every board
steps:
  - expect: stable
  - fault: reboot
    board: leader
  - expect: stable
  - fault: reboot
    board: all
  - expect: stable
