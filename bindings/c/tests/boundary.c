// What holds for every call: messages, buffers, old programs, the float mode and threads.

#include "scene.h"

#include <dirent.h>
#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <sched.h>

static void a_message_names_the_argument(void) {
    Scene scene = scene_with_ground();
    KkeBreakableId asset = bake_cuboid(KKE_KIND_METAL, V(0.2f, 0.2f, 0.2f));
    KkeAabb anchors[2] = {{{0, 0, 0}, {1, 1, 1}}, {{0, NAN, 0}, {1, 1, 1}}};
    KkePropDef def = kke_default_prop_def();
    KkePropId prop;
    REFUSED(KKE_ERROR_NULL, "kke_world_add_prop: def.asset is null", kke_world_add_prop(scene.world, &def, &prop));
    def.asset = asset;
    def.anchors = anchors;
    def.anchors_count = 2;
    REFUSED(KKE_ERROR_NOT_FINITE, "def.anchors[1].min.y is NaN", kke_world_add_prop(scene.world, &def, &prop));
    def.anchors_count = SIZE_MAX;
    REFUSED(KKE_ERROR_INVALID, "count is impossible", kke_world_add_prop(scene.world, &def, &prop));
    REFUSED(KKE_ERROR_INVALID, "step", kke_world_step(scene.world, -1));
    kke_breakable_destroy(asset);
    kke_world_destroy(scene.world);
    REFUSED(KKE_ERROR_STALE, "destroyed", kke_body_wake(scene.ground));
    REFUSED(KKE_ERROR_STALE, "destroyed", kke_world_destroy(scene.world));
}

static void a_small_buffer_is_not_overrun(void) {
    Scene scene = scene_with_ground();
    KkeBodyId bodies[3] = {0};
    size_t count = 0;
    add_cube(scene.world, 0, 1, 0);
    add_cube(scene.world, 0, 3, 0);
    REFUSED(KKE_ERROR_CAPACITY, "3 items, and room for 2", kke_world_get_bodies(scene.world, bodies, 2, &count));
    EXPECT(count == 3 && bodies[2].world.value == 0);
    kke_world_destroy(scene.world);
}

// As if these structs had ended early when the program was compiled. Valgrind would see a read or a write past them.
static void an_older_program_gets_the_defaults(void) {
    Scene scene = scene_with_ground();
    KkeBodyDef def = kke_default_body_def();
    KkeBodyId body;
    kke_shape_create_sphere(0.5f, &def.shape);
    def.size = offsetof(KkeBodyDef, velocity);
    def.transform = AT(0, 10, 0);
    void *old = memcpy(malloc(def.size), &def, def.size);
    EXPECT((kke_world_add_body)(scene.world, old, &body) == KKE_OK);
    run(scene.world, 6);
    EXPECT_NEAR(velocity_of(body).y, -0.981f, 1e-4f);

    // An array of them has their size as its stride.
    const uint32_t size = offsetof(KkeRay, max_distance);
    KkeRayHit hits[2];
    size_t count;
    char *rays = malloc(2 * size);
    for (int at = 0; at < 2; at++) {
        KkeRay ray = ray_along(V(5.0f * at, 20, 0), V(0, -1, 0));
        ray.size = size;
        memcpy(rays + at * size, &ray, size);
    }
    EXPECT((kke_world_raycast_batch)(scene.world, (KkeRay *)rays, 2, NULL, hits, 2, &count) == KKE_OK);
    EXPECT(same_body(hits[0].body, body) && same_body(hits[1].body, scene.ground));

    uint32_t *budgets = calloc(3, sizeof *budgets);
    budgets[0] = offsetof(KkeBudgets, frozen);
    EXPECT((kke_world_get_budgets)(scene.world, (void *)budgets) == KKE_OK);
    EXPECT(budgets[0] == 12 && budgets[1] == 8 && budgets[2] == 800);
    free(budgets);
    free(rays);
    free(old);
    kke_shape_destroy(def.shape);
    kke_world_destroy(scene.world);
}

static void flush_to_zero(void) {
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
}

static bool flushes(void) {
    volatile float least = FLT_MIN, half = least / 2;
    return half == 0;
}

static uint32_t thread_count(void) {
    uint32_t count = 0;
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; (entry = readdir(threads));)
        count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}

// A thread that has been joined may still be listed for a moment.
static void expect_workers(uint32_t count) {
    for (int tries = 0; tries < 100000 && thread_count() != 1 + count; tries++)
        sched_yield();
    EXPECT(thread_count() == 1 + count);
}

// Under a gravity that is too small for a normal float, enough bodies fall that the workers share the step.
static uint64_t hash_of_a_denormal_fall(uint32_t threads) {
    const union {
        uint32_t bits;
        float value;
    } gravity = {0x00400000};
    kke_set_thread_count(threads);
    KkeWorldId world = empty_space();
    KkeBodyId last = {0};
    kke_world_set_gravity(world, V(0, gravity.value, 0));
    for (int at = 0; at < 48; at++)
        last = add_cube(world, 2.0f * at, 0, 0);
    run(world, 4);
    expect_workers(threads > 1 ? threads : 0);
    KkeVec3 velocity = velocity_of(last);
    uint32_t bits;
    memcpy(&bits, &velocity.y, sizeof bits);
    EXPECT(bits > 0 && bits < gravity.bits);
    uint64_t hash = hash_of(world);
    kke_world_destroy(world);
    return hash;
}

static void the_hosts_float_mode_changes_nothing(void) {
    fenv_t usual;
    uint32_t threads, wanted;
    kke_get_thread_count(&threads);
    uint64_t hash = hash_of_a_denormal_fall(1);

    fegetenv(&usual);
    flush_to_zero();
    fesetround(FE_UPWARD);
    // Valgrind does not flush, so this also runs without it.
    bool is_flushing = flushes();
    EXPECT(is_flushing || getenv("UNDER_VALGRIND"));
    EXPECT(hash_of_a_denormal_fall(1) == hash && hash_of_a_denormal_fall(3) == hash);
    EXPECT(flushes() == is_flushing && fegetround() == FE_UPWARD);
    fesetenv(&usual);

    kke_get_thread_count(&wanted);
    EXPECT(wanted == 3);
    REFUSED(KKE_ERROR_INVALID, "from 1 to 256", kke_set_thread_count(0));
    kke_set_thread_count(threads);
}

// The harness is for one thread, so these calls go round it.
static void *query_until_destroyed(void *world) {
    KkeRay ray = kke_default_ray();
    KkeRayHit hit;
    KkeStatus status;
    ray.origin = V(9, 5, 0);
    ray.direction = V(0, -1, 0);
    EXPECT(!*kke_last_error());
    while ((status = (kke_world_raycast)(*(KkeWorldId *)world, &ray, NULL, &hit)) == KKE_OK) {
        EXPECT(hit.found && hit.distance == 5);
        sched_yield();
    }
    EXPECT(status == KKE_ERROR_STALE && strstr(kke_last_error(), "kke_world_raycast"));
    return NULL;
}

static void threads_may_query_a_world_while_it_is_stepped_and_destroyed(void) {
    Scene scene = scene_with_ground();
    pthread_t threads[2];
    add_cube(scene.world, 0, 2, 0);
    for (size_t at = 0; at < COUNT(threads); at++)
        EXPECT(pthread_create(&threads[at], NULL, query_until_destroyed, &scene.world) == 0);
    for (int step = 0; step < 30; step++) {
        run(scene.world, 1);
        sched_yield();
    }
    kke_world_destroy(scene.world);
    for (size_t at = 0; at < COUNT(threads); at++)
        EXPECT(pthread_join(threads[at], NULL) == 0);
}

void test_boundary(void) {
    a_message_names_the_argument();
    a_small_buffer_is_not_overrun();
    an_older_program_gets_the_defaults();
    the_hosts_float_mode_changes_nothing();
    threads_may_query_a_world_while_it_is_stepped_and_destroyed();
}
