#include "common/scene/studio.h"

#include "common/base/basics.h"
#include "common/scene/framing.h"

// No surface gets more than 1 in all, so white keeps its shape. The lights are white, so that a
// model keeps its hues.
static const float AMBIENT = 0.16F;
static const struct {
    Vector from; // to the camera's right, above it, and behind it
    float intensity;
} LAMPS[] = {
    {{-0.45, 0.7, 0.75}, 0.8F}, // the key
    {{0.8, -0.15, 0.55}, 0.2F}, // fills its shadows
};

bool studio_aim(rast_lighting *lighting, const rast_camera *camera, rast_error *error) {
    Matrix axes;
    if (!camera_axes(&axes, camera, error)) {
        return false;
    }
    rast_light lights[1 + COUNT_OF(LAMPS)] = {
        {.type = RAST_LIGHT_AMBIENT, .intensity = rast_value(AMBIENT)}};
    for (size_t i = 0; i < COUNT_OF(LAMPS); i++) {
        lights[1 + i] = (rast_light){
            .type = RAST_LIGHT_DIRECTIONAL,
            .intensity = rast_value(LAMPS[i].intensity),
            .direction = vector_narrow(scaled(matrix_apply(&axes, LAMPS[i].from), -1))};
    }
    return rast_lighting_update(lighting,
                                &(rast_lighting_desc){.space = RAST_SPACE_3D,
                                                      .lights = lights,
                                                      .light_count = COUNT_OF(lights)},
                                error);
}
