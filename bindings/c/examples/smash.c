// Throws a ball at a stone wall, saves in the middle of the break, loads, and goes on. It is C99.

#include <inttypes.h>
#include <kke.h>
#include <stdio.h>
#include <stdlib.h>

static const KkeAssetsId no_assets = {0};

static void check(KkeStatus status) {
    if (status != KKE_OK) {
        fprintf(stderr, "%s\n", kke_last_error());
        exit(EXIT_FAILURE);
    }
}

// The world keeps what it needs of a shape, so the id can go at once.
static void add_body(KkeWorldId world, const KkeBodyDef *def) {
    KkeBodyId body;
    check(kke_world_add_body(world, def, &body));
    check(kke_shape_destroy(def->shape));
}

static void add_wall(KkeWorldId world) {
    KkeMeshId mesh;
    check(kke_mesh_create_cuboid(kke_vec3(0.1f, 0.8f, 0.8f), &mesh));
    KkeBakeOptions options = kke_default_bake_options();
    options.kind = KKE_KIND_STONE;
    options.chunk_scale = 0.6f;

    KkePropDef wall = kke_default_prop_def();
    KkePropId prop;
    check(kke_mesh_bake(mesh, &options, &wall.asset));
    wall.transform.position.y = 0.8f;
    wall.arm_after = 0;
    check(kke_world_add_prop(world, &wall, &prop));
    check(kke_breakable_destroy(wall.asset));
    check(kke_mesh_destroy(mesh));
}

static void run(KkeWorldId world, int steps) {
    for (int step = 0; step < steps; step++)
        check(kke_world_step(world, 1.0f / 60));
}

int main(void) {
    KkeWorldId world, loaded;
    check(kke_world_create(NULL, &world));

    KkeBodyDef ground = kke_default_body_def();
    ground.motion = KKE_MOTION_STATIC;
    check(kke_shape_create_half_space(kke_vec3(0, 1, 0), &ground.shape));
    add_body(world, &ground);
    add_wall(world);

    KkeBodyDef ball = kke_default_body_def();
    check(kke_shape_create_sphere(0.2f, &ball.shape));
    check(kke_material_from_preset(KKE_PRESET_STEEL, &ball.material));
    ball.transform = kke_transform_at(-2, 0.9f, 0.1f);
    ball.velocity.linear.x = 30;
    add_body(world, &ball);
    run(world, 10);

    size_t size, pieces;
    check(kke_world_save(world, no_assets, NULL, 0, &size));
    uint8_t *saved = malloc(size);
    check(kke_world_save(world, no_assets, saved, size, &size));
    check(kke_world_load(saved, size, no_assets, &loaded));
    run(loaded, 50);

    uint32_t checksum;
    uint64_t hash;
    memcpy(&checksum, saved + 16, sizeof checksum);
    check(kke_world_get_pieces(loaded, NULL, 0, &pieces));
    check(kke_world_get_state_hash(loaded, &hash));
    printf("%zu pieces, file %08" PRIx32 ", state %016" PRIx64 "\n", pieces, checksum, hash);

    free(saved);
    check(kke_world_destroy(loaded));
    check(kke_world_destroy(world));
    return 0;
}
