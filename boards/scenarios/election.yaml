# yaml-language-server: $schema=scenario.schema.json
name: one leader is elected and stays
steps:
  - expect: stable
  - expect: stays-stable
