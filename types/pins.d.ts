/** The pins of all types of board. Each type has only some, and the others are not defined on it. */

type Pin = Espruino.Pin;

declare global {
  // biome-ignore format: a table
  var
    LED: Pin, LED1: Pin, LED2: Pin, LED3: Pin, LED4: Pin, BTN: Pin, BTN1: Pin,
    A0: Pin, A1: Pin, A2: Pin, A3: Pin, A4: Pin, A5: Pin, A6: Pin, A7: Pin,
    A8: Pin, A9: Pin, A10: Pin, A11: Pin, A12: Pin, A13: Pin, A14: Pin, A15: Pin,
    B0: Pin, B1: Pin, B2: Pin, B3: Pin, B4: Pin, B5: Pin, B6: Pin, B7: Pin,
    B8: Pin, B9: Pin, B10: Pin, B11: Pin, B12: Pin, B13: Pin, B14: Pin, B15: Pin,
    C0: Pin, C1: Pin, C2: Pin, C3: Pin, C4: Pin, C5: Pin, C6: Pin, C7: Pin,
    C8: Pin, C9: Pin, C10: Pin, C11: Pin, C12: Pin, C13: Pin, C14: Pin, C15: Pin,
    D0: Pin, D1: Pin, D2: Pin, D3: Pin, D4: Pin, D5: Pin, D6: Pin, D7: Pin,
    D8: Pin, D9: Pin, D10: Pin, D11: Pin, D12: Pin, D13: Pin, D14: Pin, D15: Pin,
    D16: Pin, D17: Pin, D18: Pin, D19: Pin, D20: Pin, D21: Pin, D22: Pin, D23: Pin,
    D24: Pin, D25: Pin, D26: Pin, D27: Pin, D28: Pin, D29: Pin, D30: Pin, D31: Pin,
    D32: Pin, D33: Pin, D34: Pin, D35: Pin, D36: Pin, D37: Pin, D38: Pin, D39: Pin,
    D40: Pin, D41: Pin, D42: Pin, D43: Pin, D44: Pin, D45: Pin, D46: Pin, D47: Pin,
    E0: Pin, E1: Pin, E2: Pin, E3: Pin, E4: Pin, E5: Pin, E6: Pin, E7: Pin,
    E8: Pin, E9: Pin, E10: Pin, E11: Pin, E12: Pin, E13: Pin, E14: Pin, E15: Pin,
    H0: Pin, H1: Pin, H2: Pin, H3: Pin, H4: Pin, H5: Pin, H6: Pin, H7: Pin;
}

export {};
