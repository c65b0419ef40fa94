// Stands in for the model importer in a build without it.
#include "common/base/error.h"
#include "common/model/model.h"

bool model_importer_load(rast_error *error) {
    return fail_as(error, RAST_ERROR_UNAVAILABLE,
                   "this build cannot read models: install libassimp-dev (or run 'make deps'), "
                   "then run 'make' without MODELS=0");
}

Model *model_load(rast_context *ctx, const char *path, rast_error *error) {
    (void)ctx;
    model_importer_load(error);
    error_prefix(error, "%s", path);
    return NULL;
}
