# The smallest rig, on Windows. It needs none of the Pico's fine-pitch pins.
# A fault that cuts power asks you to unplug the board.
version: 1
boards:
  - name: a
    type: PICO_R1_3
    port: COM3
    power: prompt
  - name: b
    type: PICO_R1_3
    port: COM4
    power: prompt
wires:
  - [a.Serial1, b.Serial1]
