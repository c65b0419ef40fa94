// What a glTF material's texture needs beyond what Assimp gives: its image and its transform.
#include "common/model/gltf.h"

#include <string.h>

static const char *uri_of(const json_t *image) {
    return json_string_value(json_object_get(image, "uri"));
}

// Most are not drawn, but no output may replace them.
bool gltf_list_images(Import *import) {
    size_t index;
    const json_t *image;
    json_array_foreach(json_object_get(import->gltf.root, "images"), index, image) {
        const char *uri = uri_of(image), *path;
        if (uri && strncmp(uri, "data:", 5) != 0 && !gltf_resolve(import, uri, NULL, &path)) {
            return false;
        }
    }
    return true;
}

static bool find_image(Import *import, const json_t *texture, ImageSource *source) {
    const json_t *image = gltf_follow(&import->gltf, texture, "source", "images");
    if (!image) {
        return import_warn(import, "a texture is left out: it has no PNG or JPEG image");
    }
    const json_int_t index = json_integer_value(json_object_get(texture, "source"));
    if (!(uri_of(image) ? gltf_resolve(import, uri_of(image), &source->encoded, &source->name)
                        : gltf_view(import, image, &source->encoded))) {
        return fail_in(import->error, "images[%lld]", index);
    }
    source->name = source->name ? source->name : import_format(import, "images[%lld]", index);
    return source->name != NULL;
}

// Scales, turns and moves the file's own UVs, whose v Assimp has flipped.
static void read_transform(const json_t *transform, MaterialSource *source) {
    double offset[2] = {0}, scale[2] = {1, 1};
    gltf_numbers(transform, "offset", offset, 2);
    gltf_numbers(transform, "scale", scale, 2);
    const SinCos turn =
        sin_cos_degrees(json_number_value(json_object_get(transform, "rotation")) * (180 / M_PI));
    const double rows[2][3] = {
        {turn.cos * scale[0], -turn.sin * scale[1], offset[0] + turn.sin * scale[1]},
        {-turn.sin * scale[0], -turn.cos * scale[1], offset[1] + turn.cos * scale[1]},
    };
    memcpy(source->uv_rows, rows, sizeof rows);
    const json_t *set = json_object_get(transform, "texCoord");
    source->uv_set = set ? (unsigned)json_integer_value(set) : source->uv_set;
}

static bool read_use(Import *import, const json_t *use, MaterialSource *source) {
    read_transform(gltf_extension(use, "KHR_texture_transform"), source);
    return find_image(import, gltf_follow(&import->gltf, use, "index", "textures"), &source->image);
}

bool gltf_complete_material(Import *import, const struct aiMesh *mesh, MaterialSource *source) {
    const Gltf *gltf = &import->gltf;
    const json_t *material =
        gltf_follow(gltf, gltf_primitive(import, mesh), "material", "materials");
    const json_t *use = json_object_get(
        gltf_extension(material, "KHR_materials_pbrSpecularGlossiness"), "diffuseTexture");
    use = use ? use
              : json_object_get(json_object_get(material, "pbrMetallicRoughness"),
                                "baseColorTexture");
    if (!material) {
        source->material.color.set = false;
    }
    return (!use || read_use(import, use, source)) &&
           (!source->glow ||
            read_use(import, json_object_get(material, "emissiveTexture"), source->glow));
}
