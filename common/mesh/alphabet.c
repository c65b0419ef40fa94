#include "common/mesh/alphabet.h"

#include "common/base/error.h"

#include <stdlib.h>
#include <string.h>

static uint64_t character_key(const char *character) {
    uint32_t bytes = 0;
    memcpy(&bytes, character, character_size(character));
    return (uint64_t)bytes << 32;
}

static int compare_entries(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool alphabet_create(Alphabet *alphabet, const char *characters, rast_error *error) {
    *alphabet = (Alphabet){calloc(strlen(characters) + 1, sizeof(uint64_t)), 0};
    if (!alphabet->entries) {
        return fail_memory(error);
    }
    for (const char *at = characters; *at; at += character_size(at)) {
        alphabet->entries[alphabet->count] = character_key(at) | alphabet->count;
        alphabet->count++;
    }
    qsort(alphabet->entries, alphabet->count, sizeof(uint64_t), compare_entries);
    return true;
}

int32_t alphabet_find(const Alphabet *alphabet, const char *character) {
    const uint64_t key = character_key(character);
    size_t low = 0, high = alphabet->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (alphabet->entries[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool found = low < alphabet->count && alphabet->entries[low] >> 32 == key >> 32;
    return found ? (int32_t)(alphabet->entries[low] - key) : -1;
}
