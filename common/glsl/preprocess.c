#include "common/glsl/preprocess.h"

#include "common/base/suggest.h"
#include "common/file/file.h"
#include "common/glsl/condition.h"
#include "common/glsl/headers.h"
#include "common/glsl/lexer.h"

#include <stdlib.h>
#include <sys/stat.h>

// Those whose features are always on.
static const char EXTENSIONS[] =
    "all GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_ARB_shader_texture_lod "
    "GL_ARB_explicit_attrib_location GL_ARB_explicit_uniform_location GL_EXT_gpu_shader4 "
    "GL_ARB_separate_shader_objects GL_ARB_shading_language_420pack GL_ARB_uniform_buffer_object "
    "GL_ARB_shader_bit_encoding GL_ARB_shading_language_include GL_GOOGLE_include_directive "
    "GL_ARB_arrays_of_arrays GL_ARB_gpu_shader5 GL_EXT_nonuniform_qualifier";

static const char VERSIONS[] =
    "100 110 120 130 140 150 300 310 320 330 400 410 420 430 440 450 460";

static const char PREDEFINED[] = "#define GL_FRAGMENT_PRECISION_HIGH 1\n"
                                 "#define GL_OES_standard_derivatives 1\n"
                                 "#define GL_EXT_shader_texture_lod 1\n"
                                 "#define RASTRUM 1\n";

typedef struct Branch {
    const Token *opening;
    bool active;
    bool settled; // an earlier branch was taken, or the whole #if is skipped
    bool after_else;
} Branch;

typedef struct Preprocessor {
    Compiler *compiler;
    const rast_material_desc *desc;
    Stage stage;
    Expander expander;
    Preprocessed out;
    LIST(Branch) branches;
    LIST(const SourceFile *) included_once;
    size_t include_depth;
    bool other_section; // under a #type of the other stage
    bool own_section_seen;
} Preprocessor;

static void read_file(Preprocessor *pp, const SourceFile *file);

static void read_text(Preprocessor *pp, const char *name, const char *text) {
    read_file(pp, lexer_source(pp->compiler, name, text, strlen(text)));
}

static const SourceFile *load_file(Compiler *compiler, const char *path) {
    Bytes bytes;
    if (!file_read_text(&bytes, path, GLSL_MAX_FILE_BYTES, compiler->error)) {
        longjmp(compiler->escape, 1);
    }
    const char *text = arena_copy(compiler->arena, bytes.data, bytes.size + 1);
    free(bytes.data);
    const SourceFile *file =
        lexer_source(compiler, path, compiler_check(compiler, text), bytes.size);
    APPEND(compiler, &compiler->files, file->name);
    return file;
}

static const SourceFile *load_source(Compiler *compiler, const rast_source *source,
                                     const char *default_name) {
    return source->text ? lexer_source(compiler, source->file ? source->file : default_name,
                                       source->text, strlen(source->text))
                        : load_file(compiler, source->file);
}

// Beside the including file, then on the include paths, then among the built-in headers.
static const SourceFile *find_include(Preprocessor *pp, const Token *at, const char *name) {
    Compiler *compiler = pp->compiler;
    for (size_t i = 0; i <= pp->desc->include_path_count; i++) {
        const char *holder =
            i ? compiler_format(compiler, "%s/", pp->desc->include_paths[i - 1]) : at->file->name;
        const char *path = compiler_check(compiler, path_beside(compiler->arena, holder, name));
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            return load_file(compiler, path);
        }
    }
    const char *header = glsl_header(name);
    if (!header) {
        compiler_fail(compiler, at, "cannot find \"%s\" beside this file or in include_paths",
                      name);
    }
    return lexer_source(compiler, name, header, strlen(header));
}

static void include(Preprocessor *pp, const Token *directive, TokenSpan line) {
    line.end -= line.at < line.end && token_is(line.end - 1, ";");
    const char *start = line.at->file->text + line.at->offset;
    const size_t length = *start ? strcspn(start + 1, *start == '<' ? ">\n" : "\"\n") : 0;
    if (line.at == line.end || !strchr("<\"", *start) || !length ||
        start[length + 1] != (*start == '<' ? '>' : '"')) {
        compiler_fail(pp->compiler, directive, "#include needs a \"file name\"");
    }
    const char *name = compiler_format(pp->compiler, "%.*s", (int)length, start + 1);
    const SourceFile *file = find_include(pp, line.at, name);
    for (size_t i = 0; i < pp->included_once.count; i++) {
        if (strcmp(pp->included_once.items[i]->text, file->text) == 0) {
            return;
        }
    }
    if (++pp->include_depth > GLSL_MAX_INCLUDE_DEPTH) {
        compiler_fail(pp->compiler, line.at, "includes nest deeper than the limit of %d",
                      GLSL_MAX_INCLUDE_DEPTH);
    }
    read_file(pp, file);
    pp->include_depth--;
}

static const Token *need_word(Preprocessor *pp, const Token *directive, TokenSpan line) {
    if (line.at == line.end || line.at->kind != TOKEN_WORD) {
        compiler_fail(pp->compiler, directive, "#%s needs a name", directive->name->text);
    }
    return line.at;
}

static TokenSpan expanded(Preprocessor *pp, const Token *directive, TokenSpan line) {
    Tokens tokens = {0};
    macros_expand(&pp->expander, line, true, &tokens);
    if (!tokens.count) {
        compiler_fail(pp->compiler, directive, "#%s needs a value", directive->name->text);
    }
    return (TokenSpan){tokens.items, tokens.items + tokens.count};
}

static bool holds(Preprocessor *pp, const Token *directive, TokenSpan line) {
    if (token_is_one_of(directive, "ifdef ifndef")) {
        return macro_is_defined(need_word(pp, directive, line)) == token_is(directive, "ifdef");
    }
    if (token_is(directive, "else")) {
        return true;
    }
    TokenSpan rest = expanded(pp, directive, line);
    const int64_t value = condition_read(pp->compiler, directive, &rest);
    if (rest.at < rest.end) {
        compiler_fail(pp->compiler, rest.at, "unexpected '%s'", rest.at->name->text);
    }
    return value != 0;
}

static bool is_active(const Preprocessor *pp) {
    return !pp->other_section &&
           (pp->branches.count == 0 || pp->branches.items[pp->branches.count - 1].active);
}

// `outer_branches` were open when this file began.
static void conditional(Preprocessor *pp, const Token *directive, TokenSpan line,
                        size_t outer_branches) {
    if (token_is_one_of(directive, "if ifdef ifndef")) {
        if (pp->branches.count == GLSL_MAX_NESTING) {
            compiler_fail(pp->compiler, directive, "#if nests deeper than the limit of %d",
                          GLSL_MAX_NESTING);
        }
        const Branch opened = {.opening = directive, .settled = !is_active(pp)};
        APPEND(pp->compiler, &pp->branches, opened);
    } else if (pp->branches.count == outer_branches) {
        compiler_fail(pp->compiler, directive, "#%s without #if", directive->name->text);
    }
    Branch *branch = &pp->branches.items[pp->branches.count - 1];
    if (token_is(directive, "endif")) {
        pp->branches.count--;
        return;
    }
    if (branch->after_else) {
        compiler_fail(pp->compiler, directive, "#%s after #else", directive->name->text);
    }
    branch->active = !branch->settled && holds(pp, directive, line);
    branch->settled |= branch->active;
    branch->after_else = token_is(directive, "else");
}

static bool is_other_stage(const Preprocessor *pp, const Token *kind) {
    return same_word(kind->name->text, "vertex") != (pp->stage == STAGE_VERTEX);
}

static void start_section(Preprocessor *pp, const Token *directive, TokenSpan line) {
    const Token *kind = need_word(pp, directive, line);
    const char *word = kind->name->text;
    if (!same_word(word, "vertex") && !same_word(word, "fragment") && !same_word(word, "pixel")) {
        compiler_fail(pp->compiler, kind, "%s shaders are not supported", word);
    }
    pp->other_section = is_other_stage(pp, kind);
    pp->own_section_seen |= !pp->other_section;
}

static void set_version(Preprocessor *pp, uint32_t version) {
    const bool es = version == 100 || (version >= 300 && version <= 320);
    const char *profile = es               ? "#define GL_ES 1"
                          : version >= 150 ? "#define GL_core_profile 1"
                                           : "";
    pp->out.version = version;
    read_text(pp, "#version",
              compiler_format(pp->compiler,
                              "#undef __VERSION__\n#define __VERSION__ %u\n"
                              "#undef GL_ES\n#undef GL_core_profile\n%s",
                              version, profile));
}

static void read_version(Preprocessor *pp, const Token *directive, TokenSpan line) {
    if (line.at == line.end || !token_is_one_of(line.at, VERSIONS)) {
        compiler_fail(pp->compiler, directive, "this is not a version of GLSL");
    }
    set_version(pp, lexer_number(pp->compiler, line.at).value.u);
}

// Messages keep the true line, which is where an editor finds it; only __LINE__ moves.
static void read_line(Preprocessor *pp, const Token *directive, TokenSpan line) {
    TokenSpan rest = expanded(pp, directive, line);
    const int32_t number = (int32_t)condition_read(pp->compiler, directive, &rest);
    const bool names_own_line = pp->out.version > 100 && pp->out.version < 300;
    pp->expander.line_shift = (int64_t)number - directive->line - !names_own_line;
    if (rest.at < rest.end && rest.at->kind != TOKEN_STRING) {
        pp->expander.file_number = condition_read(pp->compiler, directive, &rest);
    }
}

static void obey(Preprocessor *pp, const Token *directive, TokenSpan line) {
    Compiler *compiler = pp->compiler;
    if (token_is(directive, "define")) {
        macro_define(compiler, directive, line);
    } else if (token_is(directive, "undef")) {
        need_word(pp, directive, line)->name->macro = NULL;
    } else if (token_is(directive, "include")) {
        include(pp, directive, line);
    } else if (token_is(directive, "version")) {
        read_version(pp, directive, line);
    } else if (token_is(directive, "line")) {
        read_line(pp, directive, line);
    } else if (token_is(directive, "extension")) {
        const Token *name = need_word(pp, directive, line);
        if (token_is(line.end - 1, "require") && !token_is_one_of(name, EXTENSIONS)) {
            compiler_fail(compiler, name, "the extension %s is not supported", name->name->text);
        }
    } else if (token_is(directive, "pragma")) {
        if (line.at < line.end && token_is(line.at, "once")) {
            APPEND(compiler, &pp->included_once, directive->file);
        }
    } else if (token_is(directive, "error")) {
        compiler_fail(compiler, directive, "the shader stops with #error");
    } else {
        compiler_fail(compiler, directive, "unknown directive #%s", directive->name->text);
    }
}

static bool starts_directive(const Token *token) {
    return token->starts_line && token_is(token, "#");
}

static void read_file(Preprocessor *pp, const SourceFile *file) {
    const size_t outer_branches = pp->branches.count;
    const int64_t outer_line_shift = pp->expander.line_shift;
    pp->expander.line_shift = 0;
    const Tokens tokens = lexer_scan(pp->compiler, file);
    const Token *at = tokens.items;
    expander_charge(&pp->expander, at, tokens.count / 2 + 1); // skipped text takes time too
    while (at->kind != TOKEN_END) {
        const Token *const start = at++;
        const bool directive = starts_directive(start);
        while (directive ? !at->starts_line : at->kind != TOKEN_END && !starts_directive(at)) {
            at++;
        }
        pp->compiler->place = start;
        if (!directive && is_active(pp)) {
            macros_expand(&pp->expander, (TokenSpan){start, at}, false, &pp->out.tokens);
        }
        if (!directive || start + 1 == at) {
            continue;
        }
        const TokenSpan line = {start + 2, at};
        if (token_is_one_of(start + 1, "if ifdef ifndef elif else endif")) {
            conditional(pp, start + 1, line, outer_branches);
        } else if (token_is(start + 1, "type") && pp->branches.count == 0) {
            start_section(pp, start + 1, line);
        } else if (is_active(pp)) {
            obey(pp, start + 1, line);
        }
    }
    if (pp->branches.count > outer_branches) {
        compiler_fail(pp->compiler, pp->branches.items[pp->branches.count - 1].opening,
                      "this #if has no #endif");
    }
    pp->expander.line_shift = outer_line_shift;
    pp->compiler->place = at;
}

// An engine puts its prelude after the shader's #version, so the prelude's #if must see it.
static void find_version(Preprocessor *pp, const SourceFile *file) {
    bool other_section = false;
    for (const Token *at = lexer_scan(pp->compiler, file).items; at->kind != TOKEN_END; at++) {
        if (!starts_directive(at)) {
            continue;
        }
        if (token_is(at + 1, "type")) {
            other_section = is_other_stage(pp, at + 2);
        } else if (token_is(at + 1, "version") && !other_section &&
                   token_is_one_of(at + 2, VERSIONS)) {
            set_version(pp, lexer_number(pp->compiler, at + 2).value.u);
            return;
        }
    }
}

static void define_given(Preprocessor *pp, const rast_name_pair *define) {
    const char *value = define->value ? define->value : "1";
    if (strpbrk(define->name, "\r\n") || strpbrk(value, "\r\n")) {
        compiler_fail(pp->compiler, NULL, "defines: a name or value holds a line end");
    }
    read_text(pp, "defines", compiler_format(pp->compiler, "#define %s %s", define->name, value));
}

Preprocessed preprocess(Compiler *compiler, const rast_material_desc *desc, Stage stage) {
    const rast_source *own = stage == STAGE_VERTEX ? &desc->vertex : &desc->fragment;
    const bool sections = !source_given(own);
    if (sections && !source_given(&desc->shader)) {
        return (Preprocessed){0};
    }
    Preprocessor pp = {
        .compiler = compiler, .desc = desc, .stage = stage, .expander = {.compiler = compiler}};
    macros_forget_all(compiler);
    read_text(&pp, "predefined", PREDEFINED);
    read_text(&pp, "predefined",
              stage == STAGE_VERTEX ? "#define RASTRUM_VERTEX 1" : "#define RASTRUM_FRAGMENT 1");
    set_version(&pp, 100);
    for (size_t i = 0; i < desc->define_count; i++) {
        define_given(&pp, &desc->defines[i]);
    }
    const SourceFile *file = load_source(compiler, sections ? &desc->shader : own,
                                         sections                ? "shader"
                                         : stage == STAGE_VERTEX ? "vertex shader"
                                                                 : "fragment shader");
    if (source_given(&desc->prelude)) {
        find_version(&pp, file);
        read_file(&pp, load_source(compiler, &desc->prelude, "prelude"));
        pp.other_section = pp.own_section_seen = false;
    }
    read_file(&pp, file);
    if (sections && !pp.own_section_seen) {
        if (stage == STAGE_FRAGMENT) {
            compiler_fail(compiler, compiler->place, "there is no '#type fragment' section");
        }
        return (Preprocessed){0};
    }
    APPEND(compiler, &pp.out.tokens, *compiler->place);
    return pp.out;
}
