// Has the assembler include files in an object, whose make rule must list them.
#ifndef COMMON_BASE_EMBED_H
#define COMMON_BASE_EMBED_H

// Defines `name` as the text of `files`: one FILE_TEXT or more, each with a path from the top.
#define EMBED(name, files)                                                                         \
    __asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection");                    \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT: a declarator */
#define FILE_TEXT(path) ".incbin \"" path "\"\n"

#endif
