# The same cause as late-frame.yaml, whatever the timing: the frames still held say "I do not hear you".
version: 1
name: a delay longer than the dead time leaves no frame behind
rig: line:2
seed: 1
steps:
  - expect: stable
  - fault: delay
    wire: all
    by: 1000ms
  - wait: 18T
  - fault: heal
  - expect: stable
  - expect: stays-stable
