// Finds a UTF-8 character's place in a string of them.
#ifndef COMMON_MESH_ALPHABET_H
#define COMMON_MESH_ALPHABET_H

#include <rastrum/types.h>

// free(alphabet.entries) releases it.
typedef struct Alphabet {
    uint64_t *entries; // sorted; a character's bytes in the top half and its place in the bottom
    size_t count;
} Alphabet;

// In bytes, from 1 to 4. It never steps over the end of the string.
static inline size_t character_size(const char *character) {
    size_t size = 1;
    while (size < 4 && (character[size] & 0xc0) == 0x80) {
        size++;
    }
    return size;
}

bool alphabet_create(Alphabet *alphabet, const char *characters, rast_error *error);

// The character's first place, or -1.
int32_t alphabet_find(const Alphabet *alphabet, const char *character);

#endif
