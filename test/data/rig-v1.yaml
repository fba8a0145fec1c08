# Version 1, with every key. Never edit this file: it shows that old rig files stay readable.
version: 1
boards:
  - name: left
    type: PICO_R1_3
    port: /dev/ttyACM0
    serial: 33003b00-0b513532-39333638
    power:
      on: [uhubctl, -l, 1-1, -p, 2, -a, on]
      off: [uhubctl, -l, 1-1, -p, 2, -a, off]
      within: 5s
  - name: 007
    type: ESPRUINOBOARD
    port: COM12
    socket: 1-1.4
    baud: 9600
    dtr: false
    rts: true
    power: prompt
  - name: far.away
    type: STM32F4DISCOVERY
    port: tcp://127.0.0.1:3001
wires:
  - [left.Serial2, 007.Serial1]
  - [007.Serial4, far.away.Serial6]
