// An OBJ file's materials. These are read here, since Assimp 5.2 drops a map's scale and offset,
// takes the file's name for a number after "-s 2 2", reads "Kd 0.5" as red, and lets Tr undo d.
#include "common/base/basics.h"
#include "common/base/suggest.h"
#include "common/model/import.h"
#include "common/model/words.h"

typedef struct Mtl {
    Import *import;
    const char *path;
    json_t *numbers;
    MaterialSource *current;
    MaterialSource unused; // takes the lines of a material that the model does not use
    bool has_opacity, has_glow_map;
} Mtl;

// Takes the next word only if it is a number.
static bool take_float(char **line, float *value) {
    char word[64], *start = *line + strspn(*line, " \t");
    const size_t length = strcspn(start, " \t");
    if (length >= sizeof word) {
        return false;
    }
    *(char *)mempcpy(word, start, length) = '\0';
    const bool ok = parse_float(word, value);
    *line = ok ? start + length : *line;
    return ok;
}

static size_t take_floats(char **line, float values[3]) {
    size_t count = 0;
    while (count < 3 && take_float(line, &values[count])) {
        count++;
    }
    return count;
}

// Reads a map's options into `source`, and finds its file.
static bool read_map(const Mtl *mtl, char *line, MaterialSource *source, ImageSource *image) {
    static const char WORD_OPTIONS[] = "-blendu -blendv -cc -clamp -imfchan -type -colorspace ";
    float scale[3] = {1, 1, 1}, offset[3] = {0}, ignored[3];
    while (line[strspn(line, " \t")] == '-' && strpbrk(line + strspn(line, " \t"), " \t")) {
        const char *option = next_word(&line), *listed = strcasestr(WORD_OPTIONS, option);
        if (listed && listed[strlen(option)] == ' ') {
            const char *value = next_word(&line);
            if (value && same_word(option, "-clamp") && same_word(value, "on")) {
                source->sampling.wrap_u = source->sampling.wrap_v = RAST_WRAP_CLAMP;
            }
        } else {
            take_floats(&line, same_word(option, "-s")
                                   ? scale
                                   : (same_word(option, "-o") ? offset : ignored));
        }
    }
    const double rows[2][3] = {{scale[0], 0, offset[0]}, {0, -scale[1], 1.0 - offset[1]}};
    memcpy(source->uv_rows, rows, sizeof rows);
    const char *name = rest_of_line(line);
    // Blender writes a dot for an image that has no file.
    if (!*name || strcmp(name, ".") == 0) {
        return true;
    }
    image->name = import_find(mtl->import, mtl->path, name);
    return image->name != NULL;
}

static void start_material(Mtl *mtl, const char *name) {
    const json_t *number = *name ? json_object_get(mtl->numbers, name) : NULL;
    mtl->current =
        number ? &mtl->import->materials.items[json_integer_value(number)] : &mtl->unused;
    *mtl->current = plain_material();
    mtl->current->defined = true;
    mtl->has_opacity = mtl->has_glow_map = false;
}

// The format also allows a colour in CIE XYZ, or as a spectrum in another file.
static bool read_color(const Mtl *mtl, char *line, rast_color *color) {
    float rgb[3] = {0};
    const size_t count = take_floats(&line, rgb);
    if (count == 0) {
        return import_warn(mtl->import, "%s: a Kd that is not r g b is left out", mtl->path);
    }
    if (count == 1) {
        rgb[1] = rgb[2] = rgb[0];
    }
    const float one = fmaxf(fmaxf(rgb[0], rgb[1]), rgb[2]) > 2 ? 255 : 1;
    *color = rast_rgba(saturate(rgb[0] / one), saturate(rgb[1] / one), saturate(rgb[2] / one),
                       color->set ? color->a : 1);
    return count != 2 || fail(mtl->import->error, "expected a colour as r g b");
}

static void set_opacity(ModelMaterial *material, float opacity) {
    material->color = material->color.set ? material->color : rast_rgba(1, 1, 1, 1);
    material->color.a = saturate(opacity);
}

static bool read_property(Mtl *mtl, const char *keyword, char *line) {
    ModelMaterial *material = &mtl->current->material;
    float rgb[3] = {0}, value;
    if (same_word(keyword, "Kd")) {
        return read_color(mtl, line, &material->color);
    }
    if (same_word(keyword, "Ke") && !mtl->has_glow_map && take_floats(&line, rgb) == 3) {
        material->emissive = rast_rgba(saturate(rgb[0]), saturate(rgb[1]), saturate(rgb[2]), 1);
    } else if (!take_float(&line, &value)) {
        return true;
    } else if (same_word(keyword, "d")) {
        set_opacity(material, value);
        mtl->has_opacity = true;
    } else if (same_word(keyword, "Tr") && !mtl->has_opacity && value > 0 && value < 1) {
        set_opacity(material, 1 - value); // exporters disagree on which of 0 and 1 is clear
    } else if (same_word(keyword, "Ks")) {
        material->highlight = 0.4F * saturate(value);
    } else if (same_word(keyword, "Ns")) {
        material->shininess = fminf(fmaxf(value, 8), 256);
    } else if (same_word(keyword, "illum")) {
        material->unlit = value == 0;
    }
    return true;
}

static bool read_line(Mtl *mtl, char *line) {
    const char *keyword = next_word(&line);
    MaterialSource *source = mtl->current, other;
    if (!keyword) {
        return true;
    }
    if (same_word(keyword, "newmtl")) {
        start_material(mtl, rest_of_line(line));
        return true;
    }
    if (same_word(keyword, "map_Kd")) {
        return read_map(mtl, line, source, &source->image);
    }
    if (same_word(keyword, "map_d")) {
        return read_map(mtl, line, source->image.name ? &other : source, &source->opacity);
    }
    if (same_word(keyword, "map_Ke")) { // Ke alone would then make all of the mesh glow
        mtl->has_glow_map = true;
        source->material.emissive.set = false;
    }
    // The other maps are not drawn, but no output may replace them.
    if (strcasestr(keyword, "map_") || same_word(keyword, "bump") || same_word(keyword, "norm") ||
        same_word(keyword, "disp") || same_word(keyword, "refl")) {
        return read_map(mtl, line, &other, &other.image);
    }
    return read_property(mtl, keyword, line);
}

bool mtl_read(Import *import, const char *path, json_t *numbers) {
    Bytes text;
    if (!import_read(import, &text, path, true)) {
        return false;
    }
    Mtl mtl = {.import = import, .path = path, .numbers = numbers};
    start_material(&mtl, "");
    Lines lines = {(char *)text.data, 0};
    for (char *line; (line = next_line(&lines));) {
        if (!read_line(&mtl, line)) {
            return fail_in(import->error, "%s: line %zu", path, lines.number);
        }
    }
    return true;
}
