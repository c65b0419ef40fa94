#include "common/glsl/macros.h"

#include "common/glsl/lexer.h"

#include <inttypes.h>

typedef struct Macro {
    bool takes_arguments;
    bool expanding;
    LIST(const Name *) parameters;
    TokenSpan body;
} Macro;

static size_t span_length(TokenSpan span) {
    return (size_t)(span.end - span.at);
}

static TokenSpan span_of(Tokens tokens) {
    return (TokenSpan){tokens.items, tokens.count ? tokens.items + tokens.count : tokens.items};
}

static void read_parameters(Compiler *compiler, Macro *macro, TokenSpan *line) {
    const Token *const open = line->at++;
    while (line->at < line->end && !token_is(line->at, ")")) {
        if (macro->parameters.count && token_is(line->at, ",") && line->at + 1 < line->end) {
            line->at++;
        } else if (macro->parameters.count) {
            break;
        }
        if (line->at->kind != TOKEN_WORD) {
            compiler_fail(compiler, line->at, "expected the name of a parameter");
        }
        if (macro->parameters.count == GLSL_MAX_NESTING) {
            compiler_fail(compiler, line->at, "more than %d parameters", GLSL_MAX_NESTING);
        }
        APPEND(compiler, &macro->parameters, line->at->name);
        line->at++;
    }
    if (line->at == line->end || !token_is(line->at, ")")) {
        compiler_fail(compiler, open, "expected ')' after the macro's parameters");
    }
    line->at++;
}

static bool same_macro(const Macro *a, const Macro *b) {
    bool same = a->takes_arguments == b->takes_arguments &&
                a->parameters.count == b->parameters.count &&
                span_length(a->body) == span_length(b->body);
    for (size_t i = 0; same && i < a->parameters.count; i++) {
        same = a->parameters.items[i] == b->parameters.items[i];
    }
    for (size_t i = 0; same && i < span_length(a->body); i++) {
        same = a->body.at[i].name == b->body.at[i].name;
    }
    return same;
}

void macro_define(Compiler *compiler, const Token *directive, TokenSpan line) {
    if (line.at == line.end || line.at->kind != TOKEN_WORD) {
        compiler_fail(compiler, directive, "#define needs a name");
    }
    const Token *const name = line.at++;
    Macro *macro = NEW(compiler, Macro, 1);
    macro->takes_arguments = line.at < line.end && token_is(line.at, "(") && !line.at->after_space;
    if (macro->takes_arguments) {
        read_parameters(compiler, macro, &line);
    }
    macro->body = line;
    if (line.at < line.end && (token_is(line.at, "##") || token_is(line.end - 1, "##"))) {
        compiler_fail(compiler, name, "## needs something on each side");
    }
    if (name->name->macro && !same_macro(name->name->macro, macro)) {
        compiler_fail(compiler, name, "'%s' is already defined as something else",
                      name->name->text);
    }
    name->name->macro = macro;
}

bool macro_is_defined(const Token *token) {
    return token->name->macro || token_is(token, "__LINE__") || token_is(token, "__FILE__");
}

void macros_forget_all(Compiler *compiler) {
    for (size_t i = 0; i < NAME_BUCKETS; i++) {
        for (Name *name = compiler->names[i]; name; name = name->next) {
            name->macro = NULL;
        }
    }
}

void expander_charge(Expander *expander, const Token *at, size_t count) {
    expander->tokens_read += count;
    if (expander->tokens_read > GLSL_MAX_TOKENS) {
        compiler_fail(expander->compiler, at,
                      "macros and includes expand past the limit of %d tokens", GLSL_MAX_TOKENS);
    }
}

// A macro's replacement is read again, together with what follows it.
typedef struct Layer {
    TokenSpan span;
    Macro *macro; // NULL for the source
} Layer;

typedef struct Reader {
    Expander *expander;
    bool in_condition;
    LIST(Layer) layers;
} Reader;

static void deepen(Expander *expander, const Token *at) {
    if (++expander->depth > GLSL_MAX_NESTING) {
        compiler_fail(expander->compiler, at, "macros nest deeper than the limit of %d",
                      GLSL_MAX_NESTING);
    }
}

// NULL at the end.
static const Token *peek(Reader *reader) {
    for (;;) {
        const Layer *top = &reader->layers.items[reader->layers.count - 1];
        if (top->span.at < top->span.end) {
            return top->span.at;
        }
        if (!top->macro) {
            return NULL;
        }
        top->macro->expanding = false;
        reader->layers.count--;
        reader->expander->depth--;
    }
}

static bool next(Reader *reader, Token *token) {
    const Token *found = peek(reader);
    if (found) {
        reader->layers.items[reader->layers.count - 1].span.at++;
        expander_charge(reader->expander, found, 1);
        *token = *found;
        token->spent |= token->name->macro && token->name->macro->expanding;
    }
    return found;
}

static bool accept(Reader *reader, const char *text) {
    Token token;
    const Token *found = peek(reader);
    return found && token_is(found, text) && next(reader, &token);
}

static Tokens *read_arguments(Reader *reader, const Token *use, const Macro *macro) {
    Compiler *compiler = reader->expander->compiler;
    Tokens *arguments = NEW(compiler, Tokens, macro->parameters.count + 1);
    size_t index = 0;
    size_t depth = 0;
    for (Token token; depth > 0 || !accept(reader, ")");) {
        if (!next(reader, &token)) {
            compiler_fail(compiler, use, "the arguments of '%s' never end", use->name->text);
        }
        if (depth == 0 && token_is(&token, ",")) {
            index++;
            continue;
        }
        depth += token_is(&token, "(");
        depth -= token_is(&token, ")");
        APPEND(compiler, &arguments[min_size(index, macro->parameters.count)], token);
    }
    const size_t given = index + (index > 0 || arguments[0].count || macro->parameters.count);
    if (given != macro->parameters.count) {
        compiler_fail(compiler, use, "'%s' takes %zu arguments, not %zu", use->name->text,
                      macro->parameters.count, given);
    }
    return arguments;
}

static Token respelled(Compiler *compiler, Token token, const char *text) {
    const Tokens scanned = lexer_scan(compiler, lexer_source(compiler, "##", text, strlen(text)));
    if (scanned.count != 2) {
        compiler_fail(compiler, &token, "'%s' is not one token", text);
    }
    token.name = scanned.items[0].name;
    token.kind = scanned.items[0].kind;
    token.spent = false;
    return token;
}

static Token number_token(Compiler *compiler, Token token, int64_t value) {
    return respelled(compiler, token, compiler_format(compiler, "%" PRIu32, (uint32_t)value));
}

// What one token of a macro's body stands for. Next to ##, an argument is taken as written.
static Tokens piece_for(Reader *reader, const Token *use, const Macro *macro,
                        const Tokens *arguments, const Token *token) {
    Expander *expander = reader->expander;
    Tokens piece = {0};
    for (size_t i = 0; arguments && i < macro->parameters.count; i++) {
        if (macro->parameters.items[i] != token->name) {
            continue;
        }
        if ((token > macro->body.at && token_is(token - 1, "##")) ||
            (token + 1 < macro->body.end && token_is(token + 1, "##"))) {
            return arguments[i];
        }
        deepen(expander, use);
        macros_expand(expander, span_of(arguments[i]), reader->in_condition, &piece);
        expander->depth--;
        return piece;
    }
    Token placed = *use;
    placed.name = token->name;
    placed.kind = token->kind;
    return (Tokens){compiler_copy(expander->compiler, &placed, sizeof placed), 1, 1};
}

static Tokens replacement(Reader *reader, const Token *use, const Macro *macro,
                          const Tokens *arguments) {
    Compiler *compiler = reader->expander->compiler;
    Tokens out = {0};
    size_t joined_from = 0; // where the run of pieces that ## joins began
    for (const Token *token = macro->body.at; token < macro->body.end; token++) {
        const bool joins = token_is(token, "##");
        token += joins;
        joined_from = joins ? joined_from : out.count;
        const Tokens piece = piece_for(reader, use, macro, arguments, token);
        expander_charge(reader->expander, use, 1);
        for (size_t i = 0; i < piece.count; i++) {
            if (i == 0 && out.count > joined_from) {
                Token *left = &out.items[out.count - 1];
                *left = respelled(
                    compiler, *left,
                    compiler_format(compiler, "%s%s", left->name->text, piece.items[0].name->text));
            } else {
                APPEND(compiler, &out, piece.items[i]);
            }
        }
    }
    return out;
}

static bool read_defined(Reader *reader, const Token *word) {
    const bool bracketed = accept(reader, "(");
    Token name;
    if (!next(reader, &name) || name.kind != TOKEN_WORD || (bracketed && !accept(reader, ")"))) {
        compiler_fail(reader->expander->compiler, word, "'defined' needs a name");
    }
    return macro_is_defined(&name);
}

void macros_expand(Expander *expander, TokenSpan span, bool in_condition, Tokens *out) {
    Compiler *compiler = expander->compiler;
    Reader reader = {.expander = expander, .in_condition = in_condition};
    APPEND(compiler, &reader.layers, (Layer){span, NULL});
    for (Token token; next(&reader, &token);) {
        Macro *macro = token.spent ? NULL : token.name->macro;
        if (macro && (!macro->takes_arguments || accept(&reader, "("))) {
            const Tokens *arguments =
                macro->takes_arguments ? read_arguments(&reader, &token, macro) : NULL;
            const Tokens tokens = replacement(&reader, &token, macro, arguments);
            deepen(expander, &token);
            macro->expanding = true;
            APPEND(compiler, &reader.layers, (Layer){span_of(tokens), macro});
            continue;
        }
        if (in_condition && token_is(&token, "defined")) {
            token = number_token(compiler, token, read_defined(&reader, &token));
        } else if (token_is(&token, "__LINE__")) {
            token = number_token(compiler, token, token.line + expander->line_shift);
        } else if (token_is(&token, "__FILE__")) {
            token = number_token(compiler, token, expander->file_number);
        }
        APPEND(compiler, out, token);
    }
}
