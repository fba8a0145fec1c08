# Three Picos in a ring, with six jumper wires. `slopenet wiring` on this file lists the pins.
version: 1
boards:
  - name: a
    type: PICO_R1_3
    port: /dev/ttyACM0
  - name: b
    type: PICO_R1_3
    port: /dev/ttyACM1
  - name: c
    type: PICO_R1_3
    port: /dev/ttyACM2
wires:
  - [a.Serial2, b.Serial1]
  - [b.Serial2, c.Serial1]
  - [c.Serial2, a.Serial1]
