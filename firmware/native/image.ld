/* One piece of code that begins with its entry, and runs at any address that is a multiple of 4. */
ENTRY(start)
SECTIONS {
  .text 0 : { codeStart = .; KEEP(*(.text.start)) *(.text*) *(.rodata*) . = ALIGN(4); codeEnd = .; }
  .variables : { *(.data*) *(.bss*) *(.got*) }
  /DISCARD/ : { *(.ARM.*) *(.comment) }
}
ASSERT(SIZEOF(.variables) == 0, "native code may keep nothing outside the registers")
