/** What an app has printed, as the host reads it. Lines are numbered from 0 at each boot. */
export enum LogAsk {
  /**
   * Takes a line's number. Gives lines of text: first "BOOT NEXT DROPPED NOW", and then "TIME TEXT" for some
   * from that one on. NEXT is the number to ask for next. Times are ms since the boot. It changes nothing.
   */
  Read = 48,
  /** Takes a boot's number and a line's. No earlier line of that boot is given or counted as dropped again. */
  Release,
}

export enum LogSize {
  /** The rest of what one call prints is cut off. */
  CallCharacters = 200,
  /** The buffer, with the lines' times. */
  Bytes = 1024,
  /** An answer ends with the line that takes it past this, so that it holds up neither a board nor a link. */
  AnswerBytes = 160,
}
