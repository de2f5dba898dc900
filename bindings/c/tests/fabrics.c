#include "scene.h"

static KkeTie tie_at(KkeVec3 point) {
    KkeTie tie;
    memset(&tie, 0, sizeof tie);
    tie.bounds = (KkeAabb){point, point};
    return tie;
}

static void cut_at(KkeWorldId world, float height) {
    KkeBlade blade = kke_default_blade();
    uint32_t cut = 0;
    blade.point = V(0, height, 0);
    blade.normal = V(0, 1, 0);
    kke_world_cut_all(world, &blade, &cut);
    EXPECT(cut == 1);
}

void test_ropes(void) {
    Scene scene = scene_with_ground();
    KkeBodyId cube = add_cube(scene.world, 0, 2, 0);
    KkeTie ties[2] = {tie_at(V(0, 5, 0)), tie_at(V(0, 2.5f, 0))};
    KkeRopeDef def = kke_default_rope_def();
    KkeRopeId rope, listed;
    KkeRopeLink links[16];
    KkeRopeState state;
    KkeJointId knot;
    size_t count;
    ties[1].body = cube;
    def.ties = ties;
    def.ties_count = COUNT(ties);
    kke_world_add_rope(scene.world, &def, &rope);
    kke_world_get_ropes(scene.world, &listed, 1, &count);
    EXPECT(count == 1 && !memcmp(&listed, &rope, sizeof rope));
    run(scene.world, 20);
    kke_rope_get_state(rope, &state);
    EXPECT_NEAR(state.tension, 10.63f * 9.81f, 3);
    kke_rope_get_links(rope, links, COUNT(links), &count);
    EXPECT(count == 13);
    EXPECT_NEAR(links[12].end.y, 2.5f, 0.01f);

    kke_rope_add_tie(rope, tie_at(V(0, 3, 0)), &knot);
    cut_at(scene.world, 4);
    run(scene.world, 20);
    EXPECT_NEAR(position_of(cube).y, 2, 0.01f);
    kke_rope_remove(rope);
    run(scene.world, 20);
    EXPECT(position_of(cube).y < 1.6f);
    kke_world_destroy(scene.world);
}

void test_cloth(void) {
    Scene scene = scene_with_ground();
    KkeVec3 corners[] = {{0, 3, 0}, {1, 3, 0}, {1, 2, 0}, {0, 2, 0}};
    uint32_t indices[] = {0, 2, 1, 0, 3, 2}, untied;
    size_t count;
    float leashes[] = {0, 0, 1, 1};
    KkeMeshDef quad = kke_default_mesh_def();
    KkeClothDef def = kke_default_cloth_def();
    KkeWind wind = kke_default_wind(), read = wind;
    KkeTie tie = tie_at(corners[0]);
    KkeBodyId flag, cape, listed[2];
    KkeMeshId drawn;
    KkeMeshInfo info;
    KkeVertex vertices[64];
    quad.positions = corners;
    quad.positions_count = COUNT(corners);
    quad.indices = indices;
    quad.indices_count = COUNT(indices);
    kke_mesh_create(&quad, &def.mesh);
    kke_fabric_from_preset(KKE_FABRIC_PRESET_SILK, &def.fabric);
    def.least_triangles = 32;
    def.ties = &tie;
    def.ties_count = 1;
    kke_world_add_cloth(scene.world, &def, &flag);
    kke_body_tie_cloth(flag, tie_at(corners[3]));
    wind.velocity = V(0, 0, 10);
    kke_world_set_wind(scene.world, &wind);
    kke_world_get_wind(scene.world, &read);
    run(scene.world, 60);
    kke_body_get_cloth_vertices(flag, vertices, COUNT(vertices), &count);
    EXPECT(read.velocity.z == 10 && count == 25 && vertices[1].position.z > 0.5f);

    cut_at(scene.world, 2.4f);
    kke_body_acquire_cloth_mesh(flag, &drawn);
    kke_mesh_get_info(drawn, &info);
    kke_body_untie_cloth(flag, tie.bounds, &untied);
    EXPECT(info.vertex_count > 25 && untied == 1);

    def.ties_count = 0;
    def.leashes = leashes;
    def.leashes_count = COUNT(leashes);
    kke_world_add_cloth(scene.world, &def, &cape);
    corners[0].z = corners[1].z = 0.2f;
    kke_body_skin_cloth(cape, corners, COUNT(corners));
    run(scene.world, 1);
    kke_body_get_cloth_vertices(cape, vertices, COUNT(vertices), &count);
    EXPECT_NEAR(vertices[0].position.z, 0.2f, 1e-3f);
    kke_body_remove(flag);
    kke_world_get_cloths(scene.world, listed, COUNT(listed), &count);
    EXPECT(count == 1);
    kke_mesh_destroy(drawn);
    kke_mesh_destroy(def.mesh);
    kke_world_destroy(scene.world);
}
