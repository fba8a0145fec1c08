// As much of JavaScript's typed arrays and Math as the runtime uses.
typedef unsigned char Byte;

#define INLINE inline __attribute__((always_inline))
#define SHARED __attribute__((noinline))
#define ABI extern "C" __attribute__((used, externally_visible))

static SHARED void copyBytes(void *to, const void *from, int count) {
  for (int i = 0; i < count; i++) ((Byte *)to)[i] = ((const Byte *)from)[i];
}

struct Numbers {
  // The result has the type that C++ gives the two, so that `x >>> 0` counts as unsigned.
  static INLINE auto min(auto a, auto b) { return a < b ? a : b; }
  static INLINE auto max(auto a, auto b) { return a > b ? a : b; }
  static INLINE auto min(auto a, auto b, auto c) { return min(min(a, b), c); }
};

// An array literal.
template <int length> struct Literal {
  int items[length];
};

// Indices are not checked here. The runtime masks those that come from registers, and tests check every access.
template <typename Item> struct List {
  Item *items;
  int length;
  int byteOffset;

  INLINE Item &operator[](int index) const { return items[index]; }
  INLINE List subarray(int from, int to) const {
    return {items + from, to - from, byteOffset + from * (int)sizeof(Item)};
  }
  INLINE List subarray(int from) const { return subarray(from, length); }
  // Only with a negative number, which counts from the end.
  INLINE List slice(int from) const { return subarray(length + from); }

  // As on Espruino, what does not fit is dropped. The two may overlap only if `from` is the later.
  INLINE int set(List from, int at = 0) const {
    copyBytes(items + at, from.items, Numbers::min(from.length, length - at) * sizeof(Item));
    return 0;
  }
  template <int count> INLINE int set(Literal<count> from, int at) const {
    return set({from.items, count}, at);
  }
  INLINE int fill(int value, int from, int to) const {
    while (from < to) items[from++] = value;
    return 0;
  }
  INLINE int fill(int value) const { return fill(value, 0, length); }
  INLINE int indexOf(int value, int from) const {
    for (; from < length; from++)
      if (items[from] == value) return from;
    return -1;
  }
  INLINE int forEach(auto visit) const {
    for (int i = 0; i < length; i++) visit(items[i], i);
    return 0;
  }
};

typedef List<int> Words;
typedef List<Byte> Bytes;

// A Cortex-M0+ cannot divide, and the compiler's own routines are ten times this size. The ARM ABI wants
// the quotient in r0 and the remainder in r1. No divisor here is ever negative or zero.
ABI SHARED unsigned long long __aeabi_uidivmod(unsigned rest, unsigned divisor) {
  unsigned quotient = 0, bit = 1;
  for (; divisor <= rest >> 1; divisor <<= 1) bit <<= 1;
  for (; bit; bit >>= 1, divisor >>= 1)
    if (rest >= divisor) rest -= divisor, quotient |= bit;
  return (unsigned long long)rest << 32 | quotient;
}

ABI unsigned long long __aeabi_idivmod(int dividend, int divisor) {
  if (dividend >= 0) return __aeabi_uidivmod(dividend, divisor);
  auto both = __aeabi_uidivmod(-dividend, divisor);
  return (unsigned long long)-(unsigned)(both >> 32) << 32 | -(unsigned)both;
}

ABI int __aeabi_idiv(int, int) __attribute__((alias("__aeabi_idivmod")));
ABI unsigned __aeabi_uidiv(unsigned, unsigned) __attribute__((alias("__aeabi_uidivmod")));
