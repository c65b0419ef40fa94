// rastrum view: a window that names the entity under the mouse. Its parts are in view/.
#include "cli/commands.h"
#include "cli/entity.h"
#include "cli/explain.h"
#include "cli/view/screen.h"
#include "cli/view/steering.h"
#include "cli/view/window.h"
#include "common/base/basics.h"
#include "common/base/clock.h"
#include "common/file/file.h"
#include "common/model/model.h"
#include "common/scene/scene.h"

#include <stdio.h>

enum { FRAME_MS = 16, CHECK_MS = 200, RETRY_MS = 1000 };
enum { SMALLEST_WINDOW = 128, CLICK_SLACK = 4, STEPS_A_SECOND = 30, MOST_DOUBLINGS = 10 };
enum { PLAIN_PLATE = 0x101010, ERROR_PLATE = 0xa01010 };

static const char *const MODE_NAMES[MODE_COUNT] = {"colour", "IDs", "depth", "OpenGL",
                                                   "difference"};

typedef struct Viewer {
    Show show;
    Window *window;
    Screen screen;
    Layout layout; // of what the screen shows
    Mode mode;
    double time;
    bool paused, closed;
    bool needs_drawing, needs_painting;
    rast_error load_problem, draw_problem; // each RAST_OK if there is none
    double drawn_ms, checked_ms, loaded_ms;

    Steering steering; // moves a 3D camera; with any other, the picture itself is moved:
    double magnified;  // in doublings
    Spot shift;

    Spot mouse, pressed;
    bool mouse_inside, holding, dragging, primary;
} Viewer;

static rast_camera scene_camera(const Viewer *viewer) {
    return rast_scene_camera(viewer->show.cpu.scene, (float)viewer->time);
}

// `camera` must outlive the frame.
static rast_frame current_frame(const Viewer *viewer, rast_camera *camera) {
    const rast_camera given = scene_camera(viewer);
    *camera = steered(&given, &viewer->steering);
    return (rast_frame){.time = rast_value((float)viewer->time), .camera = camera};
}

// Says a problem once, however often it recurs. NULL ends it.
static void note_problem(Viewer *viewer, rast_error *kept, const rast_error *problem) {
    if (problem && strcmp(kept->message, problem->message) != 0) {
        report_error(problem);
    }
    *kept = problem ? *problem : (rast_error){0};
    viewer->needs_painting = true;
}

// A model fills the window, and a scene keeps its size.
static Size wanted_size(const Viewer *viewer) {
    return path_is_model(viewer->show.path) ? window_size(viewer->window) : (Size){0};
}

static void draw(Viewer *viewer) {
    rast_camera camera;
    const rast_frame frame = current_frame(viewer, &camera);
    rast_error error;
    const bool ok = show_draw(&viewer->show, viewer->mode, wanted_size(viewer), &frame, &error);
    note_problem(viewer, &viewer->draw_problem, ok ? NULL : &error);
    viewer->needs_drawing = false;
}

static bool pixel_under_mouse(const Viewer *viewer, int32_t *x, int32_t *y) {
    const Spot mouse = viewer->mouse;
    *x = layout_column(&viewer->layout, mouse.x);
    *y = layout_row(&viewer->layout, mouse.y);
    return viewer->mouse_inside && *x >= 0 && *y >= 0 && mouse.x >= 0 && mouse.y >= 0 &&
           mouse.x < viewer->screen.size.width && mouse.y < viewer->screen.size.height;
}

static bool is_playing(const Viewer *viewer) {
    return !viewer->paused && viewer->draw_problem.status == RAST_OK &&
           scene_moves(viewer->show.cpu.scene);
}

// Such as "depth: from 2 to 5, paused at 1.50 s".
static void describe_state(const Viewer *viewer, Text *text) {
    const char *note = text_string(&viewer->show.note);
    text_add(text, "%s%s%s", MODE_NAMES[viewer->mode], *note ? ": " : "", note);
    if (viewer->paused) {
        text_add(text, ", paused at %.2f s", viewer->time);
    }
}

static void add_labels(Viewer *viewer, int32_t id, const char *state) {
    Screen *screen = &viewer->screen;
    const rast_error *problem =
        viewer->load_problem.status ? &viewer->load_problem : &viewer->draw_problem;
    if (problem->status != RAST_OK) {
        screen_label(screen, (Spot){0, screen->size.height}, problem->message, ERROR_PLATE);
    } else if (viewer->mode != MODE_COLOR || viewer->paused) {
        screen_label(screen, (Spot){0, screen->size.height}, state, PLAIN_PLATE);
    }
    if (id != RAST_NO_ID) {
        char number[16];
        snprintf(number, sizeof number, "%d", id);
        const char *name = rast_scene_entity_name(viewer->show.cpu.scene, id);
        screen_label(screen, (Spot){viewer->mouse.x + 16, viewer->mouse.y + 16},
                     name ? name : number, PLAIN_PLATE);
    }
}

static bool paint(Viewer *viewer, rast_error *error) {
    const Show *show = &viewer->show;
    const Size size = viewer->screen.size = window_size(viewer->window);
    viewer->layout = layout_fit((Size){show->picture.width, show->picture.height}, size,
                                exp2(viewer->magnified), viewer->shift);
    int32_t x, y;
    const bool inside = pixel_under_mouse(viewer, &x, &y);
    const int32_t id =
        inside ? show->ids[(size_t)y * (size_t)show->picture.width + (size_t)x] : RAST_NO_ID;
    if (!screen_paint(&viewer->screen, size, show, &viewer->layout, id)) {
        return fail_memory(error);
    }
    Text state = {0}, title = {0};
    describe_state(viewer, &state);
    add_labels(viewer, id, text_string(&state));
    if (inside) {
        describe_entity(&title, show->cpu.scene, id);
        text_add(&title, " at %d %d - ", x, y);
    }
    text_add(&title, "%s - %s - Rastrum", path_name(show->path), text_string(&state));
    window_show(viewer->window, viewer->screen.pixels.items, size, text_string(&title));
    text_free(&state);
    text_free(&title);
    viewer->needs_painting = false;
    return true;
}

static void explain_click(const Viewer *viewer) {
    int32_t x, y;
    rast_camera camera;
    const rast_frame frame = current_frame(viewer, &camera);
    rast_error error;
    if (pixel_under_mouse(viewer, &x, &y) &&
        !explain_print(&viewer->show.cpu, x, y, &frame, &error)) {
        report_error(&error);
    }
    fflush(stdout);
}

static void drag(Viewer *viewer, Spot from, Spot to) {
    const rast_camera camera = scene_camera(viewer);
    const double height = viewer->layout.scale * viewer->layout.picture.height;
    if (can_steer(&camera)) {
        (viewer->primary ? steer_round : steer_across)(
            &viewer->steering, &camera, (to.x - from.x) / height, (to.y - from.y) / height);
        viewer->needs_drawing = true;
    } else {
        viewer->shift = (Spot){viewer->shift.x + to.x - from.x, viewer->shift.y + to.y - from.y};
    }
}

// A hand is never quite still, so a click may move a little.
static void move_mouse(Viewer *viewer, Spot spot) {
    const bool starts = viewer->holding && !viewer->dragging &&
                        hypot(spot.x - viewer->pressed.x, spot.y - viewer->pressed.y) > CLICK_SLACK;
    viewer->dragging |= starts;
    if (viewer->dragging) {
        drag(viewer, starts ? viewer->pressed : viewer->mouse, spot);
    }
    viewer->mouse = spot;
    viewer->mouse_inside = true;
}

static double zoomed(double doublings, int32_t steps) {
    return fmax(-MOST_DOUBLINGS, fmin(doublings + steps / 4.0, MOST_DOUBLINGS));
}

// A picture is magnified about the mouse.
static void zoom(Viewer *viewer, int32_t steps) {
    const rast_camera camera = scene_camera(viewer);
    if (can_steer(&camera)) {
        viewer->steering.closer = zoomed(viewer->steering.closer, steps);
        viewer->needs_drawing = true;
        return;
    }
    const double factor = exp2(zoomed(viewer->magnified, steps) - viewer->magnified);
    const Spot pivot = {viewer->mouse.x - viewer->screen.size.width / 2.0,
                        viewer->mouse.y - viewer->screen.size.height / 2.0};
    viewer->shift = (Spot){pivot.x + (viewer->shift.x - pivot.x) * factor,
                           pivot.y + (viewer->shift.y - pivot.y) * factor};
    viewer->magnified = zoomed(viewer->magnified, steps);
}

static void press_key(Viewer *viewer, int32_t key) {
    if (key >= '1' && key < '1' + MODE_COUNT) {
        viewer->mode = (Mode)(key - '1');
    } else if (key == ' ') {
        viewer->paused = !viewer->paused;
    } else if (key == KEY_LEFT || key == KEY_RIGHT) {
        viewer->paused = true;
        viewer->time += (key == KEY_LEFT ? -1.0 : 1.0) / STEPS_A_SECOND;
    } else if (key == '0') {
        viewer->time = 0;
    } else if (key == 'r') {
        viewer->steering = (Steering){0};
        viewer->magnified = 0;
        viewer->shift = (Spot){0};
    }
    viewer->closed |= key == 'q' || key == KEY_ESCAPE;
    viewer->needs_drawing = true;
}

static void handle(Viewer *viewer, const Event *event) {
    switch (event->type) {
    case EVENT_CLOSE: viewer->closed = true; break;
    case EVENT_REPAINT: viewer->needs_drawing |= wanted_size(viewer).width != 0; break;
    case EVENT_MOVE: move_mouse(viewer, event->spot); break;
    case EVENT_LEAVE: viewer->mouse_inside = false; break;
    case EVENT_WHEEL: zoom(viewer, event->value); break;
    case EVENT_KEY: press_key(viewer, event->value); break;
    case EVENT_PRESS:
        move_mouse(viewer, event->spot);
        viewer->pressed = event->spot;
        viewer->holding = true;
        viewer->primary = event->primary;
        break;
    case EVENT_RELEASE:
        if (viewer->holding && viewer->primary && !viewer->dragging) {
            explain_click(viewer);
        }
        viewer->holding = viewer->dragging = false;
        break;
    }
    viewer->needs_painting = true;
}

// After a failure it keeps trying, since the file to blame may be one that it does not yet know of.
static void check_files(Viewer *viewer, double now) {
    if (now - viewer->checked_ms < CHECK_MS) {
        return;
    }
    viewer->checked_ms = now;
    if (show_is_stale(&viewer->show) ||
        (viewer->load_problem.status && now - viewer->loaded_ms > RETRY_MS)) {
        rast_error error;
        const bool ok = show_reload(&viewer->show, &error);
        note_problem(viewer, &viewer->load_problem, ok ? NULL : &error);
        viewer->needs_drawing |= ok;
        viewer->loaded_ms = now_ms();
    }
}

static bool run(Viewer *viewer, rast_error *error) {
    viewer->drawn_ms = now_ms();
    while (!viewer->closed) {
        const double now = now_ms();
        check_files(viewer, now);
        if (!is_playing(viewer)) {
            viewer->drawn_ms = now;
        } else if (now - viewer->drawn_ms >= FRAME_MS) {
            viewer->time += (now - viewer->drawn_ms) / 1000;
            viewer->drawn_ms = now;
            viewer->needs_drawing = true;
        }
        if (viewer->needs_drawing) {
            draw(viewer);
        }
        if (viewer->needs_painting && !paint(viewer, error)) {
            return false;
        }
        const double wait = is_playing(viewer) ? viewer->drawn_ms + FRAME_MS - now_ms() : CHECK_MS;
        Event event;
        for (int32_t ms = (int32_t)ceil(fmax(wait, 0));
             window_next_event(viewer->window, ms, &event); ms = 0) {
            handle(viewer, &event);
        }
    }
    return true;
}

static bool view(Viewer *viewer, rast_number time, rast_error *error) {
    viewer->time = time.set ? time.value : rast_scene_describe(viewer->show.cpu.scene)->time;
    const rast_frame first = {.time = rast_value((float)viewer->time)};
    if (!show_draw(&viewer->show, MODE_COLOR, (Size){0}, &first, error)) {
        return false;
    }
    const rast_image *picture = &viewer->show.picture;
    const int32_t times =
        (int32_t)divide_up(SMALLEST_WINDOW, (size_t)max_i32(picture->width, picture->height));
    viewer->window = window_open((Size){times * picture->width, times * picture->height}, error);
    viewer->needs_painting = true;
    return viewer->window && run(viewer, error);
}

ExitStatus command_view(int argc, char **argv) {
    StageDesc desc = {0};
    rast_number time = {0};
    Viewer viewer = {0};
    const Option options[] = {
        SIZE_OPTION(&desc.size),
        TIME_OPTION(&time),
        {"paused", 0, NULL, "start with time stopped", parse_flag, &viewer.paused},
        MODEL_OPTIONS(&desc.model),
        THREADS_OPTION(&desc.context.threads),
        {0},
    };
    const Usage usage = {
        .operands = "INPUT",
        .fewest = 1,
        .most = 1,
        .about =
            "Shows a scene or a model, and loads it again when a file changes.\n\n"
            "  point       name the entity      1 2 3 4 5     colour, IDs, depth, GL, difference\n"
            "  click       explain the pixel    Space         pause\n"
            "  drag        orbit, or pan in 2D  Left, Right   step; 0 rewinds\n"
            "  right-drag  pan                  R             reset the view\n"
            "  wheel       zoom                 Q, Escape     quit",
        .example = "view level.scene.json",
        .options = options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    rast_error error;
    const bool ok = show_open(&viewer.show, arguments.operands[0], &desc, &error) &&
                    view(&viewer, time, &error);
    // OpenGL shares SDL with the window, so it goes first.
    show_close(&viewer.show);
    screen_free(&viewer.screen);
    if (viewer.window) {
        window_close(viewer.window);
    }
    return ok ? EXIT_OK : report_error(&error);
}
