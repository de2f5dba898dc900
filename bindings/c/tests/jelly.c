#include "scene.h"

static KkeJellyId add_jelly(KkeJellyWorldId world) {
    KkeJellyDef def = kke_default_jelly_def();
    KkeJellyId jelly;
    def.extents = V(0.6f, 0.4f, 0.6f);
    def.cells = (KkeCellCounts){2, 2, 2};
    kke_jelly_world_add_jelly(world, &def, &jelly);
    return jelly;
}

static uint64_t hash_after(KkeJellyWorldId world, int frames) {
    uint64_t hash;
    while (frames--)
        kke_jelly_world_step(world, STEP);
    kke_jelly_world_get_state_hash(world, &hash);
    return hash;
}

static float top_of(KkeJellyId jelly) {
    KkeAabb bounds;
    kke_jelly_get_bounds(jelly, &bounds);
    return bounds.max.y;
}

static void a_ball_lands_on_a_jelly_in_every_copy(void) {
    KkeJellySettings settings = kke_default_jelly_settings();
    KkeJellyWorldId world, snapshot, loaded;
    KkeBallState state = {{0, 0.6f, 0}, {0, -1, 0}, 0.06f, 0.1f};
    KkeBallId ball, balls[2];
    KkeJellyHit hit;
    size_t count;
    kke_jelly_world_create(&settings, &world);
    settings.iterations = 5;
    kke_jelly_world_set_settings(world, &settings);
    settings = kke_default_jelly_settings();
    kke_jelly_world_get_settings(world, &settings);
    EXPECT(settings.iterations == 5 && settings.has_ground);
    KkeJellyId jelly = add_jelly(world);
    kke_jelly_world_add_ball(world, state, &ball);

    KkeRay ray = ray_along(V(0, 2, 0), V(0, -1, 0));
    kke_jelly_world_raycast(world, &ray, &hit);
    EXPECT(hit.ball.world.value && !hit.jelly.world.value);
    ray.origin.x = 0.2f;
    kke_jelly_world_raycast(world, &ray, &hit);
    EXPECT(hit.jelly.world.value);
    EXPECT_NEAR(hit.distance, 1.6f, 0.01f);

    kke_jelly_world_clone(world, &snapshot);
    kke_jelly_world_save(world, file.bytes, sizeof file.bytes, &file.count);
    kke_jelly_world_load(file.bytes, file.count, &loaded);
    uint64_t later = hash_after(world, 30);
    kke_jelly_world_restore(world, snapshot);
    EXPECT(hash_after(world, 30) == later && hash_after(loaded, 30) == later);
    kke_ball_get_state(ball, &state);
    EXPECT(state.position.y > 0.3f);

    KkeBlast blast = kke_default_blast();
    uint32_t pushed;
    state = (KkeBallState){{11, 1, 0}, {0, 0, 0}, 0.06f, 0.1f};
    kke_ball_set_state(ball, state);
    blast.center = V(10, 1, 0);
    blast.radius = 2;
    blast.speed = 4;
    kke_jelly_world_blast(world, &blast, &pushed);
    kke_ball_get_state(ball, &state);
    EXPECT(pushed == 1);
    EXPECT_NEAR(state.velocity.x, 2, 1e-3f);
    kke_ball_remove(ball);
    kke_jelly_world_get_balls(world, balls, 2, &count);
    EXPECT(count == 0);
    kke_jelly_remove(jelly);
    kke_jelly_world_get_jellies(world, &jelly, 1, &count);
    EXPECT(count == 0);
    kke_jelly_world_destroy(world);
    kke_jelly_world_destroy(snapshot);
    kke_jelly_world_destroy(loaded);
}

static void a_mesh_follows_a_jelly_that_is_handled(void) {
    static KkeVertex vertices[1024];
    KkeJellyWorldId world;
    KkeJellyMeshId rounded, own;
    KkeVec3 cherry = V(0, 0.4f, 0), up = V(0, 1, 0);
    size_t count, indices;
    bool flag;
    kke_jelly_world_create(NULL, &world);
    KkeJellyId jelly = add_jelly(world);
    kke_jelly_mesh_create_rounded(jelly, 0.05f, 2, &rounded);
    kke_jelly_mesh_create(jelly, &cherry, 1, &up, 1, &own);
    kke_jelly_mesh_get_indices(rounded, NULL, 0, &indices);
    kke_jelly_mesh_get_vertices(rounded, jelly, vertices, COUNT(vertices), &count);
    EXPECT(indices / 3 == 2 * count - 4);

    kke_jelly_squish(jelly, 0.5f);
    EXPECT_NEAR(top_of(jelly), 0.2f, 0.01f);
    kke_jelly_reset(jelly);
    EXPECT_NEAR(top_of(jelly), 0.4f, 0.01f);
    kke_jelly_poke(jelly, cherry, V(0, -1, 0), 0.2f, &flag);
    EXPECT(flag);
    kke_jelly_is_asleep(jelly, &flag);
    EXPECT(!flag);
    kke_jelly_set_base(jelly, AT(0, 5, 0));
    hash_after(world, 3);
    kke_jelly_mesh_get_vertices(own, jelly, vertices, 1, &count);
    EXPECT_NEAR(vertices[0].position.y, 5.4f, 0.05f);
    kke_jelly_set_pinned(jelly, false);
    hash_after(world, 30);
    EXPECT(top_of(jelly) < 4.5f);
    kke_jelly_mesh_destroy(rounded);
    kke_jelly_mesh_destroy(own);
    kke_jelly_world_destroy(world);
}

void test_jelly(void) {
    a_ball_lands_on_a_jelly_in_every_copy();
    a_mesh_follows_a_jelly_that_is_handled();
}
