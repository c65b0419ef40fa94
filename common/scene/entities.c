// The names of a scene's IDs.
#include "common/scene/reader.h"

#include <stdlib.h>
#include <string.h>

bool entities_add(Reader *reader, const char *name, rast_entity *id) {
    const bool from_name = !id->set;
    if (from_name) {
        *id = rast_id_from_name(name);
    }
    if (id->value == RAST_NO_ID) {
        return true;
    }
    const char *kept = reader_keep(reader, name, strlen(name) + 1);
    const Naming naming = {{id->value, kept}, reader->namings.count, from_name};
    return kept && (list_push(&reader->namings, naming) || fail_memory(reader->error));
}

static int compare_namings(const void *left, const void *right) {
    const Naming *a = left, *b = right;
    if (a->entity.id != b->entity.id) {
        return a->entity.id < b->entity.id ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

bool entities_settle(Reader *reader) {
    if (reader->namings.count == 0) {
        return true;
    }
    qsort(reader->namings.items, reader->namings.count, sizeof(Naming), compare_namings);
    const Naming *first = NULL; // of those with the current ID
    for (size_t i = 0; i < reader->namings.count; i++) {
        const Naming *naming = &reader->namings.items[i];
        if (!first || first->entity.id != naming->entity.id) {
            first = naming;
            if (!list_push(&reader->scene->entities, naming->entity)) {
                return fail_memory(reader->error);
            }
        }
        // Draws that give the same ID are one entity on purpose. A collision is an accident.
        if ((first->from_name || naming->from_name) &&
            strcmp(first->entity.name, naming->entity.name) != 0) {
            return fail(reader->error,
                        "draws: \"%.80s\" and \"%.80s\" would both get the ID %d; rename one, or "
                        "give it an \"id\" of its own",
                        first->entity.name, naming->entity.name, naming->entity.id);
        }
    }
    return true;
}
