// Lane operations that are built from the others. Included by lanes.h.
#ifndef RASTER_LANES_DERIVED_H
#define RASTER_LANES_DERIVED_H

ALWAYS_INLINE Floats select_f(Mask mask, Floats a, Floats b) {
    return (Floats)select_i(mask, (Ints)a, (Ints)b);
}

// NaN becomes `low`.
ALWAYS_INLINE Floats clamp_f(Floats a, float low, float high) {
    return min_f(max_f(a, splat_f(low)), splat_f(high));
}

ALWAYS_INLINE Ints clamp_i(Ints a, int32_t low, int32_t high) {
    return min_i(max_i(a, splat_i(low)), splat_i(high));
}

ALWAYS_INLINE Ints abs_i(Ints a) {
    return max_i(a, -a);
}

ALWAYS_INLINE void store_ints(void *unaligned, Ints value) {
    memcpy(unaligned, &value, sizeof value);
}

ALWAYS_INLINE Ints load_ints(const void *unaligned) {
    Ints value;
    memcpy(&value, unaligned, sizeof value);
    return value;
}

// The same eight bytes, over and over.
ALWAYS_INLINE Ints splat_pair(const void *words) {
    typedef int64_t Pairs __attribute__((vector_size(sizeof(Ints))));
    int64_t pair;
    memcpy(&pair, words, sizeof pair);
    return (Ints)(pair + (Pairs){0});
}

#define LANE_NUMBER(i) (i)

ALWAYS_INLINE Ints lane_numbers(void) {
    return (Ints){EACH_LANE(LANE_NUMBER)};
}

// Each lane's place in its block.
#define LANE_X(i) ((i) % BLOCK_WIDTH)
#define LANE_Y(i) ((i) / BLOCK_WIDTH)

ALWAYS_INLINE Ints lane_x(void) {
    return (Ints){EACH_LANE(LANE_X)};
}

ALWAYS_INLINE Ints lane_y(void) {
    return (Ints){EACH_LANE(LANE_Y)};
}

// LANES pixels of row `y`, from blocks that lie side by side and `step` vectors apart.
ALWAYS_INLINE Ints row_of_blocks(const Ints *blocks, size_t step, size_t y) {
#if LANES == 4
    if (y == 0) {
        return low_halves(blocks[0], blocks[step]);
    }
    return high_halves(blocks[0], blocks[step]);
#else
    IntQuad parts[GROUPS];
    UNROLLED for (size_t group = 0; group < GROUPS; group++) {
        parts[group] = ((const IntQuad *)&blocks[group * step])[y];
    }
    return join_groups(parts);
#endif
}

// Differences within each 2x2 square of a block, rightwards and downwards.
#define LEFT_LANE(i) ((i) & ~1)
#define RIGHT_LANE(i) ((i) | 1)
#define UPPER_LANE(i) ((i) & ~BLOCK_WIDTH)
#define LOWER_LANE(i) ((i) | BLOCK_WIDTH)

ALWAYS_INLINE Floats difference_x(Floats a) {
    return SHUFFLE(a, a, RIGHT_LANE) - SHUFFLE(a, a, LEFT_LANE);
}

ALWAYS_INLINE Floats difference_y(Floats a) {
    return SHUFFLE(a, a, LOWER_LANE) - SHUFFLE(a, a, UPPER_LANE);
}

// Four vectors, one for each word of a Quad.
typedef struct Words {
    Ints word[4];
} Words;

// Transposes each group's 4x4 words.
ALWAYS_INLINE Words transpose(Words in) {
    const Ints a = zip_low(in.word[0], in.word[1]);
    const Ints b = zip_high(in.word[0], in.word[1]);
    const Ints c = zip_low(in.word[2], in.word[3]);
    const Ints d = zip_high(in.word[2], in.word[3]);
    return (Words){{low_halves(a, c), high_halves(a, c), low_halves(b, d), high_halves(b, d)}};
}

// The 16 bytes at base + offsets[lane] * scale, for lane `member` of each group. Plain loads like
// these beat the gather instructions several times over.
ALWAYS_INLINE Ints load_members(const void *base, const uint32_t *offsets, size_t scale,
                                size_t member) {
    IntQuad parts[GROUPS];
    UNROLLED for (size_t group = 0; group < GROUPS; group++) {
        parts[group] =
            *(const IntQuad *)((const uint8_t *)base + offsets[4 * group + member] * scale);
    }
    return join_groups(parts);
}

// Lane i gets the Quad at base + offsets[i] * scale.
ALWAYS_INLINE Words gather_quads(const void *base, const uint32_t *offsets, size_t scale) {
    Words members;
    UNROLLED for (size_t member = 0; member < 4; member++) {
        members.word[member] = load_members(base, offsets, scale, member);
    }
    return transpose(members);
}

// Lane i gets quads[i][index].
ALWAYS_INLINE Words gather_pointed(const Quad *const *quads, size_t index) {
    Words members;
    UNROLLED for (size_t member = 0; member < 4; member++) {
        IntQuad parts[GROUPS];
        UNROLLED for (size_t group = 0; group < GROUPS; group++) {
            parts[group] = (IntQuad)quads[4 * group + member][index];
        }
        members.word[member] = join_groups(parts);
    }
    return transpose(members);
}

// Lane i goes to first[i * stride].
ALWAYS_INLINE void scatter_quads(Quad *first, size_t stride, Words words) {
    const Words members = transpose(words);
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
        first[lane * stride] = (Quad)group_of(members.word[lane % 4], lane / 4);
    }
}

// Packs the lanes whose bit is set into consecutive Quads, and returns how many there are. One
// more may be overwritten, since a branch for each lane would be a coin toss.
ALWAYS_INLINE size_t append_quads(void *quads, Words words, uint32_t bits) {
    const Words members = transpose(words);
    size_t count = 0;
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
        ((IntQuad *)quads)[count] = group_of(members.word[lane % 4], lane / 4);
        count += bits >> lane & 1;
    }
    return count;
}

// Every lane gets the same Quad.
ALWAYS_INLINE Words splat_quad(const Quad *quad) {
    const Word *word = (const Word *)quad;
    return (Words){{splat_i(word[0]), splat_i(word[1]), splat_i(word[2]), splat_i(word[3])}};
}

#endif
