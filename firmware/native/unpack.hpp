// Undoes build/native/pack.ts, in place. The arguments are offsets from where the image is to begin.
typedef unsigned char Byte;
extern "C" __attribute__((visibility("hidden"))) Byte codeStart[];

extern "C" __attribute__((used, externally_visible, section(".text.start")))
void start(int unpackerAt, int packedAt, int count) {
  using namespace Packing;
  Byte *image = codeStart - unpackerAt;
  const Byte *digits = image + packedAt;
  Byte odds[Contexts * 256];
  for (Byte &each : odds) each = Certain / 2;
  unsigned state = 0, context = 0;
  for (int at = 0; at < count; at++) {
    unsigned bits = 1;
    while (bits < 256) {
      while (state < LeastState) state = state * Radix + *digits++ - Zero;
      Byte &ofOne = odds[context * 256 + bits];
      unsigned taken = ofOne * (state / Certain);
      bits *= 2;
      if (state % Certain < ofOne) {
        bits++;
        state = taken + state % Certain;
        ofOne += (Certain - ofOne + LearnRounding) >> LearnShift;
      } else {
        state -= taken + ofOne;
        ofOne -= (ofOne + LearnRounding) >> LearnShift;
      }
    }
    image[at ^ 1] = bits;
    context = at & 1 ? 0 : 1 + ((bits & 255) >> ContextShift);
  }
}
