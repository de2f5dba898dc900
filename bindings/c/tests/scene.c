#include "scene.h"

const KkeAssetsId no_assets = {0};
File file;

Scene scene_with_ground(void) {
    Scene scene;
    KkeShapeId plane;
    kke_world_create(NULL, &scene.world);
    kke_shape_create_half_space(V(0, 1, 0), &plane);
    scene.ground = add_shape(scene.world, plane, KKE_MOTION_STATIC, AT(0, 0, 0));
    return scene;
}

KkeWorldId empty_space(void) {
    KkeWorldId world;
    KkeWorldDef def = kke_default_world_def();
    def.gravity = V(0, 0, 0);
    kke_world_create(&def, &world);
    return world;
}

void run(KkeWorldId world, int steps) {
    while (steps--)
        kke_world_step(world, STEP);
}

KkeBodyId add_shape(KkeWorldId world, KkeShapeId shape, KkeMotion motion, KkeTransform place) {
    KkeBodyId body;
    KkeBodyDef def = kke_default_body_def();
    def.shape = shape;
    def.motion = motion;
    def.transform = place;
    def.mass = motion == KKE_MOTION_STATIC ? 0 : 10;
    def.reports_contacts = motion == KKE_MOTION_DYNAMIC;
    kke_world_add_body(world, &def, &body);
    kke_shape_destroy(shape);
    return body;
}

KkeBodyId add_cube(KkeWorldId world, float x, float y, float z) {
    KkeShapeId cube;
    kke_shape_create_cuboid(V(0.5f, 0.5f, 0.5f), &cube);
    return add_shape(world, cube, KKE_MOTION_DYNAMIC, AT(x, y, z));
}

KkeBreakableId bake_cuboid(KkeKind kind, KkeVec3 half_extents) {
    KkeMeshId mesh;
    KkeBreakableId asset;
    KkeBakeOptions options = kke_default_bake_options();
    options.kind = kind;
    options.chunk_scale = 1.5f;
    kke_mesh_create_cuboid(half_extents, &mesh);
    kke_mesh_bake(mesh, &options, &asset);
    kke_mesh_destroy(mesh);
    return asset;
}

KkePropId add_prop(KkeWorldId world, KkeBreakableId asset, KkeTransform place) {
    KkePropId prop;
    KkePropDef def = kke_default_prop_def();
    def.asset = asset;
    def.transform = place;
    def.user_data = 77;
    kke_world_add_prop(world, &def, &prop);
    return prop;
}

KkeVec3 position_of(KkeBodyId body) {
    KkeTransform transform;
    kke_body_get_transform(body, &transform);
    return transform.position;
}

KkeVec3 velocity_of(KkeBodyId body) {
    KkeVelocity velocity;
    kke_body_get_velocity(body, &velocity);
    return velocity.linear;
}

uint64_t hash_of(KkeWorldId world) {
    uint64_t hash;
    kke_world_get_state_hash(world, &hash);
    return hash;
}

size_t piece_count(KkeWorldId world) {
    size_t count;
    kke_world_get_pieces(world, NULL, 0, &count);
    return count;
}

KkeRay ray_along(KkeVec3 origin, KkeVec3 direction) {
    KkeRay ray = kke_default_ray();
    ray.origin = origin;
    ray.direction = direction;
    return ray;
}

bool same_body(KkeBodyId a, KkeBodyId b) {
    return memcmp(&a, &b, sizeof a) == 0;
}
