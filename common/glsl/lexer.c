#include "common/glsl/lexer.h"

const SourceFile *lexer_source(Compiler *compiler, const char *name, const char *text,
                               size_t size) {
    if (size > GLSL_MAX_FILE_BYTES) {
        compiler_fail(compiler, NULL, "%s: larger than the limit of %d MB for a shader", name,
                      GLSL_MAX_FILE_BYTES >> 20);
    }
    char *clean = NEW(compiler, char, size + 1);
    size_t length = 0;
    for (size_t i = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size; i++) {
        if (text[i] != '\r') {
            clean[length++] = text[i];
        } else if (i + 1 == size || text[i + 1] != '\n') {
            clean[length++] = '\n';
        }
    }
    const SourceFile file = {compiler_format(compiler, "%s", name), clean};
    return compiler_copy(compiler, &file, sizeof file);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

static bool is_hex_prefix(const char *text) {
    return text[0] == '0' && (text[1] | 0x20) == 'x';
}

// Reads text as if each backslash that ends a line, and that line end, were not there.
typedef struct Cursor {
    const char *at;
    uint32_t line;
} Cursor;

static void skip_splices(Cursor *cursor) {
    while (cursor->at[0] == '\\' && cursor->at[1] == '\n') {
        cursor->at += 2;
        cursor->line++;
    }
}

static char advance(Cursor *cursor) {
    const char c = *cursor->at++;
    cursor->line += c == '\n';
    skip_splices(cursor);
    return c;
}

static char peek_second(Cursor cursor) {
    return (char)(*cursor.at && advance(&cursor) ? *cursor.at : 0);
}

static void skip_block_comment(Compiler *compiler, Cursor *cursor, const Token *start) {
    advance(cursor);
    advance(cursor);
    while (*cursor->at) {
        if (advance(cursor) == '*' && *cursor->at == '/') {
            advance(cursor);
            return;
        }
    }
    compiler_fail(compiler, start, "this comment never ends");
}

// Moves to the start of the next token, and notes there what came before it.
static void skip_space(Compiler *compiler, Cursor *cursor, Token *token) {
    for (;; token->after_space = true) {
        const char c = *cursor->at;
        token->offset = (uint32_t)(cursor->at - token->file->text);
        token->line = cursor->line;
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            token->starts_line |= advance(cursor) == '\n';
        } else if (c == '\xc2' && cursor->at[1] == '\xa0') { // a no-break space, from a web page
            advance(cursor);
            advance(cursor);
        } else if (c == '/' && peek_second(*cursor) == '/') {
            while (*cursor->at && *cursor->at != '\n') {
                advance(cursor);
            }
        } else if (c == '/' && peek_second(*cursor) == '*') {
            skip_block_comment(compiler, cursor, token);
        } else {
            return;
        }
    }
}

static bool continues_sign(const char *text, size_t length, char next) {
    if (length == 2) {
        return next == '=' && text[0] == text[1] && (text[0] == '<' || text[0] == '>');
    }
    return length == 1 && ((next == '=' && strchr("+-*/%<>=!&|^", text[0])) ||
                           (next == text[0] && strchr("+-<>&|^#", text[0])));
}

static bool continues(TokenKind kind, const char *text, size_t length, char next) {
    const char last = text[length - 1];
    switch (kind) {
    case TOKEN_WORD: return is_letter(next) || is_digit(next);
    case TOKEN_NUMBER:
        return is_letter(next) || is_digit(next) || next == '.' ||
               ((next == '+' || next == '-') && (last | 0x20) == 'e' && !is_hex_prefix(text));
    case TOKEN_STRING: return next && next != '\n' && (length == 1 || last != '"');
    default:
        return (uint8_t)last >= 0x80 ? (uint8_t)next >= 0x80 : continues_sign(text, length, next);
    }
}

static TokenKind kind_at(Cursor cursor) {
    const char c = *cursor.at;
    if (is_letter(c)) {
        return TOKEN_WORD;
    }
    if (is_digit(c) || (c == '.' && is_digit(peek_second(cursor)))) {
        return TOKEN_NUMBER;
    }
    return c == '"' ? TOKEN_STRING : c ? TOKEN_SIGN : TOKEN_END;
}

Tokens lexer_scan(Compiler *compiler, const SourceFile *file) {
    Tokens tokens = {0};
    Cursor cursor = {file->text, 1};
    skip_splices(&cursor);
    for (;;) {
        Token token = {.file = file, .starts_line = tokens.count == 0};
        skip_space(compiler, &cursor, &token);
        token.kind = (uint8_t)kind_at(cursor);
        char text[1024];
        size_t length = 0;
        while (*cursor.at && (length == 0 || continues(token.kind, text, length, *cursor.at))) {
            if (length == sizeof text) {
                compiler_fail(compiler, &token, "longer than the limit of %zu characters", length);
            }
            text[length++] = advance(&cursor);
        }
        token.name = compiler_name(compiler, length ? text : "", length);
        token.starts_line |= token.kind == TOKEN_END;
        APPEND(compiler, &tokens, token);
        if (token.kind == TOKEN_END) {
            return tokens;
        }
    }
}

static uint32_t digit_value(char c) {
    return is_digit(c)    ? (uint32_t)(c - '0')
           : is_letter(c) ? (uint32_t)((c | 0x20) - 'a' + 10)
                          : 99;
}

static Number integer_number(Compiler *compiler, const Token *token) {
    const char *text = token->name->text;
    const uint32_t base = is_hex_prefix(text) ? 16 : text[0] == '0' ? 8 : 10;
    text += base == 16 ? 2 : 0;
    const char *const first = text;
    uint64_t value = 0;
    for (; digit_value(*text) < base; text++) {
        value = value * base + digit_value(*text);
        if (value > UINT32_MAX) {
            compiler_fail(compiler, token, "%s does not fit in 32 bits", token->name->text);
        }
    }
    const bool is_unsigned = (*text | 0x20) == 'u';
    if (text == first || text[is_unsigned]) {
        compiler_fail(compiler, token, "'%s' is not a number", token->name->text);
    }
    return (Number){is_unsigned ? SCALAR_UINT : SCALAR_INT, {.u = (uint32_t)value}};
}

static double times_power_of_ten(double value, int32_t exponent) {
    double power = 1;
    for (int32_t i = min_i32(max_i32(exponent, -exponent), 300); i > 0; i--) {
        power *= 10;
    }
    return exponent < 0 ? value / power : value * power;
}

// strtof follows the locale, and a rounding mode that float_mode_enter does not set.
static Number float_number(Compiler *compiler, const Token *token) {
    const char *text = token->name->text;
    uint64_t digits = 0;
    int32_t exponent = 0;
    for (bool fraction = false; is_digit(*text) || (*text == '.' && !fraction); text++) {
        if (*text == '.') {
            fraction = true;
        } else if (digits < UINT64_MAX / 16) {
            digits = digits * 10 + digit_value(*text);
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    const bool has_sign = *text && (text[1] == '-' || text[1] == '+');
    if ((*text | 0x20) == 'e' && is_digit(text[1 + has_sign])) {
        const int32_t sign = text[1] == '-' ? -1 : 1;
        int32_t given = 0;
        for (text += 1 + has_sign; is_digit(*text); text++) {
            given = min_i32(given * 10 + (*text - '0'), 9999);
        }
        exponent += sign * given;
    }
    if (strcmp(text, "lf") == 0 || strcmp(text, "LF") == 0) {
        compiler_fail(compiler, token, "double precision is not supported");
    }
    if (text[(*text | 0x20) == 'f']) {
        compiler_fail(compiler, token, "'%s' is not a number", token->name->text);
    }
    return (Number){SCALAR_FLOAT, {.f = (float)times_power_of_ten((double)digits, exponent)}};
}

Number lexer_number(Compiler *compiler, const Token *token) {
    const char *text = token->name->text;
    const bool is_float = !is_hex_prefix(text) && strpbrk(text, ".eE");
    return is_float ? float_number(compiler, token) : integer_number(compiler, token);
}
