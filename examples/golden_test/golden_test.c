// A game's health bar, tested with cmocka. Run it in this folder; after a change that you mean, run
// it once with RASTRUM_UPDATE=1 and commit the two PNGs.
#include <rastrum/assert.h>
#include <rastrum/rastrum.h>

enum { TRACK = 1, HEALTH = 2 };

typedef struct Fixture {
    rast_context *ctx;
    rast_target *target;
} Fixture;

// The code under test.
static bool draw_health_bar(rast_context *ctx, rast_target *target, float health) {
    const rast_vec2 left = {-0.5F, 0};
    rast_begin(ctx, target, &(rast_pass){.background = rast_rgb(0x182030)});
    rast_draw_sprite(ctx, &(rast_sprite){.position = {8, 16, 0},
                                         .size = {104, 16},
                                         .pivot = left,
                                         .tint = rast_rgb(0x404858),
                                         .id = rast_id(TRACK)});
    rast_draw_sprite(ctx, &(rast_sprite){.position = {10, 16, 0},
                                         .size = {100 * health, 12},
                                         .pivot = left,
                                         .tint = rast_rgb(health < 0.3F ? 0xe04040 : 0x40c060),
                                         .id = rast_id(HEALTH)});
    return rast_end(ctx, NULL);
}

static void a_low_bar_looks_as_it_did(void **state) {
    const Fixture *fixture = *state;
    assert_true(draw_health_bar(fixture->ctx, fixture->target, 0.25F));
    // With names, a failure says "health moved" and not "entity 2 moved".
    const rast_named_entity names[] = {{TRACK, "track"}, {HEALTH, "health"}};
    rast_assert_golden_with(fixture->target, "low_health.golden.png",
                            &(rast_golden_desc){.entities = names, .entity_count = 2});
}

// IDs can be tested with no golden at all.
static void half_health_fills_half_the_bar(void **state) {
    const Fixture *fixture = *state;
    assert_true(draw_health_bar(fixture->ctx, fixture->target, 0.5F));
    rast_id_list visible;
    assert_true(rast_target_list_ids(fixture->target, NULL, &visible, NULL));
    assert_int_equal(visible.count, 2);
    assert_int_equal(visible.items[1].id, HEALTH);
    assert_int_equal(visible.items[1].box.width, 50);
    rast_id_list_free(&visible);
}

int main(void) {
    Fixture fixture = {.ctx = rast_context_create(NULL, NULL)};
    fixture.target = rast_target_create(
        fixture.ctx, &(rast_target_desc){.width = 120, .height = 32, .ids = true}, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_low_bar_looks_as_it_did, &fixture),
        cmocka_unit_test_prestate(half_health_fills_half_the_bar, &fixture),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rast_context_destroy(fixture.ctx);
    return failures;
}
