// The test command, as a user runs it.
#include "tests/support/check.h"
#include "tests/support/command.h"

#include <string.h>

static void write_scene(const char *name, const char *draws) {
    write_json(text_of("s/%s.scene.json", name),
               text_of("{'size': [40, 30], 'meshes': {'box': {'shape': 'rect', 'size': [6, 6]}}, "
                       "'draws': [%s]}",
                       draws));
}

static void write_level(const char *name, int player_x, const char *floor, int rock, bool coin) {
    write_scene(name,
                text_of("{'mesh': 'box', 'scale': 9, 'tint': '%s', 'name': 'floor'},"
                        "{'mesh': 'box', 'position': [%d, 2], 'name': 'player'},"
                        "{'mesh': 'box', 'position': [2, 20], 'name': 'rock', 'id': %d}%s",
                        floor, player_x, rock,
                        coin ? ",{'mesh': 'box', 'position': [20, 20], 'name': 'coin'}" : ""));
}

static void write_plain(const char *name) {
    write_level(name, 5, "#040", 3, true);
}

static void approve_three(void) {
    enter_scratch();
    write_plain("a");
    write_plain("b");
    write_plain("deep/c");
    assert_contains(assert_exits(0, "rastrum test s --update").out, "3 updated");
}

// A file that is replaced gets a new inode, whatever the clock's resolution.
static const char *inodes(const char *pattern) {
    return run("find s -name '%s' -type f -printf '%%p %%i\\n' | sort", pattern).out;
}

TEST(a_failure_is_described_by_entity) {
    approve_three();
    assert_string_equal(assert_exits(0, "rastrum test s").out, "3 passed, 0 failed\n");
    write_level("b", 8, "#050", 4, false);
    const Run result = assert_exits(1, "rastrum test s");
    assert_contains(result.out, " player moved 3 px right\n");
    assert_contains(result.out, " coin is missing\n"); // only the golden still has its name
    assert_contains(result.out, " floor changed colour");
    assert_contains(result.out, " rock has a new ID (4, was 3)\n");
    assert_contains(result.out, "2 passed, 1 failed");
}

TEST(nothing_to_check_is_a_failure) {
    approve_three();
    assert_exits(0, "rm s/a.golden.ids.png s/b.golden.png && mkdir empty");
    const Run result = assert_exits(1, "rastrum test s");
    assert_contains(result.out, "s/a.golden.ids.png is missing");
    assert_contains(result.out, "s/b.golden.png is missing");
    assert_contains(assert_exits(2, "rastrum test empty").err, "no scenes");
    assert_exits(2, "rastrum test s --filter nothing");
    assert_exits(2, "rastrum test nowhere");
}

TEST(it_goes_on_past_broken_files) {
    approve_three();
    write_text("s/a.scene.json", "{");
    assert_exits(0, "truncate -s 70 s/b.golden.png");
    const Run result = assert_exits(2, "rastrum test s");
    assert_contains(result.err, "s/a.scene.json: ");
    assert_contains(result.err, "s/b.golden.png: the PNG is cut short");
    assert_contains(result.out, "1 passed, 2 failed");

    const char *goldens = inodes("a.golden*");
    assert_contains(assert_exits(2, "rastrum test s --update").out, "1 updated");
    assert_string_equal(inodes("a.golden*"), goldens);
    assert_exits(0, "rastrum test s/b.scene.json");
}

TEST(update_writes_only_what_changed) {
    approve_three();
    assert_exits(0, "cp s/a.golden.png s/old.golden.png");
    const char *all = inodes("*");
    assert_contains(assert_exits(0, "rastrum test s --update").err,
                    "s/old.golden.png has no scene");
    assert_string_equal(inodes("*"), all);

    const char *colors = inodes("*golden.png");
    write_level("a", 5, "#040", 4, true);
    assert_exits(1, "rastrum test s --tolerance 255");
    assert_exits(0, "rastrum test s --update");
    assert_string_equal(inodes("*golden.png"), colors);

    const char *ids = inodes("*ids.png");
    write_level("a", 5, "#050", 4, true);
    assert_exits(0, "rastrum test s --tolerance 17");
    assert_exits(0, "rastrum test s --update && rastrum test s");
    assert_string_equal(inodes("*ids.png"), ids);
    assert_string_equal(run("find s -type f | wc -l").out, "10\n");
}

TEST(a_scene_named_in_capitals_keeps_its_goldens) {
    approve_three();
    assert_exits(0, "mv s/a.scene.json s/a.SCENE.JSON");
    const Run result = assert_exits(0, "rastrum test s");
    assert_contains(result.out, "3 passed");
    assert_string_equal(result.err, "");
}

TEST(another_size_fails) {
    approve_three();
    assert_exits(0, "sed -i 's/40, 30/40, 31/' s/a.scene.json");
    assert_contains(assert_exits(1, "rastrum test s --max-pixels 9999").out, "40x30 against 40x31");
    assert_exits(0, "rastrum test s --update && rastrum test s");
}

TEST(shards_and_filters_divide_the_scenes) {
    approve_three();
    const char *names = "--json | grep -o '\"name\": \"[^\"]*' | cut -c10- | xargs";
    assert_string_equal(run("rastrum test s --shard 1/2 %s", names).out, "a deep/c\n");
    assert_string_equal(run("rastrum test s/ --shard 2/2 %s", names).out, "b\n");
    assert_string_equal(run("rastrum test s --filter eep %s", names).out, "deep/c\n");
    assert_string_equal(run("rastrum test s --filter '[ab]' %s", names).out, "a b\n");
    assert_contains(assert_exits(0, "rastrum test s --shard 4/4").err, "is empty");
    assert_exits(2, "rastrum test s --shard 0/2");
    assert_exits(2, "rastrum test s --shard 3/2");
}

TEST(names_stay_text) {
    enter_scratch();
    const char *file = "it's <$(touch x)>\xff";
    const char *draw = "{'mesh': 'box', 'position': [%d, 0], 'name': '</script>&\\u001b\\uffff'}";
    write_scene(file, text_of(draw, 1));
    assert_exits(0, "rastrum test s --update");
    write_scene(file, text_of(draw, 2));
    assert_null(strchr(assert_exits(1, "rastrum test s").out, '\033'));

    json_decref(run_json(assert_exits(1, "rastrum test s --json --junit r.xml --report r")));
    const char *xml = read_text("r.xml");
    assert_contains(xml, "tests=\"1\" failures=\"1\" errors=\"0\"");
    assert_contains(xml, "name=\"it&#39;s &#60;$(touch x)&#62;?\"");
    assert_contains(xml, "&#60;/script&#62;&#38;\\x1b? moved 1 px right");
    assert_null(strstr(read_text("r/index.html"), "</script>&"));
}

TEST(the_approving_command_runs_as_given) {
    approve_three();
    write_plain("it's $(touch x) *");
    write_level("b", 8, "#050", 4, false);
    assert_exits(1, "rastrum test s --report r");
    const char *data = strstr(read_text("r/index.html"), "{\"title\"");
    json_t *page = json_loads(data, JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *second = json_array_get(json_object_get(page, "cases"), 1);
    assert_exits(0, "%s", json_string_value(json_object_get(second, "command")));
    json_decref(page);
    assert_contains(assert_exits(1, "rastrum test s").out, "3 passed, 1 failed");
    assert_false(file_exists("x"));
}

TEST(an_output_never_replaces_an_input) {
    approve_three();
    assert_exits(2, "rastrum test s --junit s/a.golden.png");
    assert_exits(2, "rastrum test s --filter b --junit s/a.scene.json");
    assert_exits(0, "rastrum test s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_is_described_by_entity),
        cmocka_unit_test(nothing_to_check_is_a_failure),
        cmocka_unit_test(it_goes_on_past_broken_files),
        cmocka_unit_test(update_writes_only_what_changed),
        cmocka_unit_test(a_scene_named_in_capitals_keeps_its_goldens),
        cmocka_unit_test(another_size_fails),
        cmocka_unit_test(shards_and_filters_divide_the_scenes),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(the_approving_command_runs_as_given),
        cmocka_unit_test(an_output_never_replaces_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
