/**
 * In base64, the machine code would not fit the size limit. It is packed into printable characters with
 * binary asymmetric numeral systems (Duda, arXiv:1311.2540), and a board unpacks it as it starts.
 * Halfwords go high byte first, and each bit's odds are learned from the earlier bits in its context.
 */
export enum Packing {
  /** Digits are the characters from "#" to "~". */
  Zero = 35,
  Radix = 92,
  /** The coder's state is kept from this up to Radix times as much. */
  LeastState = 4096,
  /** Odds are out of 256, and each bit moves them an eighth of the way. */
  Certain = 256,
  LearnShift = 3,
  LearnRounding = 4,
  /** A low byte's context is the top three bits of its instruction. High bytes share one more. */
  ContextShift = 5,
  Contexts = 9,
}
