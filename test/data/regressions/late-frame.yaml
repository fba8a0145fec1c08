# A frame held back by a delay arrived after the heal, behind newer ones, and took a live link down.
version: 1
name: a delay ends when its wire is healed
rig: ring:3
steps:
  - expect: stable
  - fault: slow
    board: ["0"]
    by: 711ms
  - wait: 8T
  - fault: delay
    wire: ["0", "1"]
    by: 22ms
  - wait: 2T
  - wait: 1T
  - wait: 1T
  - fault: delay
    wire: all
    by: 840ms
  - wait: 3T
  - fault: heal
    wire: all
  - fault: slow
    board: all
    by: 0ms
  - expect: stable
  - expect: stays-stable
    for: 40T
seed: d.176
