// From Assimp's lists of properties to materials.
#include "common/base/basics.h"
#include "common/draw/srgb.h"
#include "common/model/import.h"

#include <assimp/GltfMaterial.h>
#include <stdlib.h>

// OpenGL's numbers, as glTF uses them.
enum { FILTER_NEAREST = 9728, FILTER_LINEAR = 9729 };

// Assimp's AI_MATKEY_ macros each spell a key, a texture type and an index.
static const struct aiMaterialProperty *find(const struct aiMaterial *material, const char *key,
                                             unsigned type, unsigned index) {
    for (size_t i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        if (property->mSemantic == type && property->mIndex == index &&
            strcmp(property->mKey.data, key) == 0) {
            return property;
        }
    }
    return NULL;
}

// Leaves alone the values that the property does not reach.
static void get_floats(const struct aiMaterialProperty *property, float *values, size_t count) {
    if (property && property->mType == aiPTI_Float) {
        memcpy(values, property->mData, min_size(property->mDataLength, count * sizeof *values));
    }
}

static float get_float(const struct aiMaterialProperty *property, float otherwise) {
    get_floats(property, &otherwise, 1);
    return otherwise;
}

// Enums and switches are stored as plain bytes: four, or one.
static int32_t get_int(const struct aiMaterialProperty *property, int32_t otherwise) {
    if (property && property->mDataLength == sizeof otherwise) {
        memcpy(&otherwise, property->mData, sizeof otherwise);
    }
    return property && property->mDataLength == 1 ? property->mData[0] != 0 : otherwise;
}

// A string follows its length, and ends with a zero byte.
static const char *get_string(const struct aiMaterialProperty *property) {
    return property && property->mType == aiPTI_String ? property->mData + sizeof(uint32_t) : "";
}

static rast_wrap get_wrap(const struct aiMaterialProperty *property) {
    switch (get_int(property, aiTextureMapMode_Wrap)) {
    case aiTextureMapMode_Wrap: return RAST_WRAP_REPEAT;
    case aiTextureMapMode_Mirror: return RAST_WRAP_MIRROR;
    default: return RAST_WRAP_CLAMP;
    }
}

MaterialSource plain_material(void) {
    return (MaterialSource){.material = {.highlight = 0.1F, .shininess = 24},
                            .sampling = {.wrap_u = RAST_WRAP_REPEAT, .wrap_v = RAST_WRAP_REPEAT},
                            .uv_rows = {{1, 0, 0}, {0, -1, 1}}};
}

// An embedded image is "*" and its number, or the name of the file that it once was.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    const char *backslash = strrchr(name, '\\');
    const char *file = path_name(backslash ? backslash + 1 : name);
    for (size_t i = 0; i < scene->mNumTextures; i++) {
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                           : path_ends_with(scene->mTextures[i]->mFilename.data, file)) {
            return scene->mTextures[i];
        }
    }
    return NULL;
}

static bool find_image(Import *import, const char *name, ImageSource *image) {
    if (!*name) {
        return true;
    }
    const struct aiTexture *embedded = find_embedded(import->scene, name);
    if (!embedded) {
        image->name = import_find(import, import->path, name);
    } else if (embedded->mHeight == 0) { // then the width counts the bytes of a file
        *image = (ImageSource){name, .encoded = {(uint8_t *)embedded->pcData, embedded->mWidth}};
    } else {
        *image = (ImageSource){name, .texels = embedded};
    }
    return image->name != NULL;
}

bool materials_list_files(Import *import) {
    for (size_t i = 0; import->format == FORMAT_OTHER && i < import->scene->mNumMaterials; i++) {
        const struct aiMaterial *material = import->scene->mMaterials[i];
        for (size_t k = 0; k < material->mNumProperties; k++) {
            const struct aiMaterialProperty *property = material->mProperties[k];
            if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
                !find_image(import, get_string(property), &(ImageSource){0})) {
                return false;
            }
        }
    }
    return true;
}

static void read_sampling(const struct aiMaterial *from, unsigned type, MaterialSource *source) {
    rast_texture_desc *sampling = &source->sampling;
    sampling->wrap_u = get_wrap(find(from, AI_MATKEY_MAPPINGMODE_U(type, 0)));
    sampling->wrap_v = get_wrap(find(from, AI_MATKEY_MAPPINGMODE_V(type, 0)));
    const int32_t shrunk = get_int(find(from, AI_MATKEY_GLTF_MAPPINGFILTER_MIN(type, 0)), 0);
    const int32_t enlarged = get_int(find(from, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0)), shrunk);
    sampling->filter = enlarged == FILTER_NEAREST ? RAST_FILTER_NEAREST : RAST_FILTER_LINEAR;
    if (shrunk) {
        sampling->mipmaps =
            shrunk == FILTER_NEAREST || shrunk == FILTER_LINEAR ? RAST_OFF : RAST_ON;
    }
    source->uv_set = (unsigned)get_int(find(from, AI_MATKEY_UVWSRC(type, 0)), 0);
}

// glTF's factors are in linear light.
static rast_color get_factor(const struct aiMaterialProperty *property) {
    float rgba[4] = {1, 1, 1, 1};
    get_floats(property, rgba, 4);
    return rast_rgba((float)srgb_encode(saturate(rgba[0])), (float)srgb_encode(saturate(rgba[1])),
                     (float)srgb_encode(saturate(rgba[2])), saturate(rgba[3]));
}

static void read_gltf(const struct aiMaterial *from, ModelMaterial *material) {
    material->color = get_factor(find(from, AI_MATKEY_COLOR_DIFFUSE));
    material->emissive = get_factor(find(from, AI_MATKEY_COLOR_EMISSIVE));
    const char *mode = get_string(find(from, AI_MATKEY_GLTF_ALPHAMODE));
    material->alpha = strcmp(mode, "BLEND") == 0
                          ? ALPHA_BLEND
                          : (strcmp(mode, "MASK") == 0 ? ALPHA_MASK : ALPHA_OPAQUE);
    material->color.a = material->alpha == ALPHA_OPAQUE ? 1 : material->color.a;
    material->cutoff = get_float(find(from, AI_MATKEY_GLTF_ALPHACUTOFF), 0.5F);
    material->one_sided = !get_int(find(from, AI_MATKEY_TWOSIDED), 0);
    material->unlit = get_int(find(from, AI_MATKEY_SHADING_MODEL), 0) == aiShadingMode_Unlit;
    // A smooth surface has a small, bright highlight, and a rough one has none.
    const float rough = saturate(get_float(find(from, AI_MATKEY_ROUGHNESS_FACTOR), 1));
    const float smooth = saturate(get_float(find(from, AI_MATKEY_GLOSSINESS_FACTOR), 1 - rough));
    material->highlight = 0.5F * smooth * smooth;
    material->shininess = 4 + 156 * smooth * smooth;
}

static bool read_glow(Import *import, const struct aiMaterial *from, MaterialSource *source) {
    if (source->material.unlit || !find(from, AI_MATKEY_TEXTURE_EMISSIVE(0))) {
        return true;
    }
    source->glow = import_scratch(import, 1, sizeof *source);
    if (source->glow) {
        *source->glow = plain_material();
        source->glow->material.color = source->material.emissive;
        source->material.emissive.set = false;
        read_sampling(from, aiTextureType_EMISSIVE, source->glow);
    }
    return source->glow != NULL;
}

// Other formats do not say reliably which faces are meant to be seen, so both sides are drawn.
static bool read_other(Import *import, const struct aiMaterial *from, MaterialSource *source) {
    ModelMaterial *material = &source->material;
    float color[3] = {1, 1, 1};
    get_floats(find(from, AI_MATKEY_COLOR_DIFFUSE), color, 3);
    // Exporters disagree on which end is clear, and nothing is meant to be invisible.
    const float opacity = saturate(get_float(find(from, AI_MATKEY_OPACITY), 1));
    if (strcmp(get_string(find(from, AI_MATKEY_NAME)), AI_DEFAULT_MATERIAL_NAME) != 0) {
        material->color = rast_rgba(saturate(color[0]), saturate(color[1]), saturate(color[2]),
                                    opacity > 0 ? opacity : 1);
    }
    material->unlit = get_int(find(from, AI_MATKEY_SHADING_MODEL), 0) == aiShadingMode_Unlit;
    const char *image = get_string(find(from, AI_MATKEY_TEXTURE_DIFFUSE(0)));
    image = *image ? image : get_string(find(from, AI_MATKEY_TEXTURE(aiTextureType_BASE_COLOR, 0)));
    return find_image(import, image, &source->image) &&
           find_image(import, get_string(find(from, AI_MATKEY_TEXTURE_OPACITY(0))),
                      &source->opacity);
}

// For all but glTF, which spells these things out.
static void settle_by_custom(MaterialSource *source) {
    rast_color *color = &source->material.color;
    if (source->opacity.name || (color->set && color->a < 1)) {
        source->material.alpha = ALPHA_BLEND;
    }
    // Maya and others write black for a colour that a texture replaces.
    if (source->image.name && color->r == 0 && color->g == 0 && color->b == 0) {
        *color = rast_rgba(1, 1, 1, color->set ? color->a : 1);
    }
}

static bool read_material(Import *import, const struct aiMesh *mesh, MaterialSource *source) {
    const struct aiMaterial *from = import->scene->mMaterials[mesh->mMaterialIndex];
    const size_t number = strtoul(get_string(find(from, AI_MATKEY_NAME)), NULL, 10);
    *source = plain_material();
    switch (import->format) {
    case FORMAT_GLTF:
        read_gltf(from, &source->material);
        read_sampling(from, aiTextureType_DIFFUSE, source);
        return read_glow(import, from, source) && gltf_complete_material(import, mesh, source);
    case FORMAT_OBJ:
        *source = import->materials.items[number < import->materials.count ? number : 0];
        return true;
    case FORMAT_PLY:
        return !import->ply_texture || find_image(import, import->ply_texture, &source->image);
    case FORMAT_STL: return true;
    default:
        read_sampling(from, aiTextureType_DIFFUSE, source);
        return read_other(import, from, source);
    }
}

const MaterialSource *material_for(Import *import, const struct aiMesh *mesh) {
    if (!import->sources) {
        import->sources =
            import_scratch(import, import->scene->mNumMaterials, sizeof(MaterialSource *));
    }
    if (!import->sources || import->sources[mesh->mMaterialIndex]) {
        return import->sources ? import->sources[mesh->mMaterialIndex] : NULL;
    }
    MaterialSource *source = import_scratch(import, 1, sizeof *source);
    if (!source || !read_material(import, mesh, source)) {
        return NULL;
    }
    if (import->format != FORMAT_GLTF) {
        settle_by_custom(source);
    }
    import->sources[mesh->mMaterialIndex] = source;
    MaterialSource *glow = source->glow;
    const bool ok = texture_for(import, source, &source->material.texture) &&
                    (!glow || texture_for(import, glow, &glow->material.texture));
    return ok ? source : NULL;
}
