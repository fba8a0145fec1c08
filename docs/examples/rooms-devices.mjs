const room = (degrees) => ({ i2c: [{ address: 0x48, read: () => [degrees, 0] }] });

export default { 0: room(19), 1: room(21), 2: room(28), 3: room(-4) };
