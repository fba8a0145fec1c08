# An unattended ring of four Picos on a USB hub whose sockets uhubctl can switch.
# Boards are found by socket, so a broken one can be replaced without an edit.
version: 1
boards:
  - name: a
    type: PICO_R1_3
    socket: 1-1.1
    power:
      on: [uhubctl, -l, 1-1, -p, 1, -a, on]
      off: [uhubctl, -l, 1-1, -p, 1, -a, off]
  - name: b
    type: PICO_R1_3
    socket: 1-1.2
    power:
      on: [uhubctl, -l, 1-1, -p, 2, -a, on]
      off: [uhubctl, -l, 1-1, -p, 2, -a, off]
  - name: c
    type: PICO_R1_3
    socket: 1-1.3
    power:
      on: [uhubctl, -l, 1-1, -p, 3, -a, on]
      off: [uhubctl, -l, 1-1, -p, 3, -a, off]
  - name: d
    type: PICO_R1_3
    socket: 1-1.4
    power:
      on: [uhubctl, -l, 1-1, -p, 4, -a, on]
      off: [uhubctl, -l, 1-1, -p, 4, -a, off]
wires:
  - [a.Serial2, b.Serial1]
  - [b.Serial2, c.Serial1]
  - [c.Serial2, d.Serial1]
  - [d.Serial2, a.Serial1]
