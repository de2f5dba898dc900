#include "scene.h"

// A cube of 0.2 m, in one cell.
static KkeSolidDef cube_of(KkePreset preset) {
    KkeSolidDef def = kke_default_solid_def();
    kke_tet_mesh_create_cuboid(V(0.1f, 0.1f, 0.1f), (KkeCellCounts){1, 1, 1}, &def.mesh);
    kke_material_from_preset(preset, &def.material);
    return def;
}

// Destroys the solid's mesh too.
static KkeBodyId add_solid(KkeWorldId world, KkeSolidDef solid, KkeTransform place) {
    KkeSoftBodyDef def = kke_default_soft_body_def();
    KkeBodyId body;
    kke_soft_asset_create(&solid, &def.asset);
    kke_soft_asset_prepare(def.asset, STEP);
    def.transform = place;
    kke_world_add_soft_body(world, &def, &body);
    kke_soft_asset_destroy(def.asset);
    kke_tet_mesh_destroy(solid.mesh);
    return body;
}

static void tet_meshes_are_made_and_read(void) {
    KkeVec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, positions[4];
    uint32_t tet[] = {0, 1, 2, 3}, indices[4];
    KkeTetMeshId mesh;
    size_t count, tets;
    kke_tet_mesh_create(corners, 4, tet, 4, &mesh);
    kke_tet_mesh_get_positions(mesh, positions, 4, &count);
    EXPECT(!memcmp(positions, corners, sizeof corners));
    kke_tet_mesh_get_indices(mesh, indices, 4, &count);
    EXPECT(!memcmp(indices, tet, sizeof tet));
    kke_tet_mesh_destroy(mesh);
    kke_tet_mesh_create_sphere(1, 1, &mesh);
    kke_tet_mesh_get_indices(mesh, NULL, 0, &count);
    EXPECT(count >= 4 * 20);
    kke_tet_mesh_destroy(mesh);

    KkeBreakableId baked = bake_cuboid(KKE_KIND_METAL, V(0.2f, 0.2f, 0.2f));
    kke_breakable_acquire_tets(baked, &mesh);
    kke_tet_mesh_get_indices(mesh, NULL, 0, &count);
    kke_breakable_get_tet_fill(baked, NULL, 0, &tets);
    EXPECT(tets > 0 && count == 4 * tets);
    kke_tet_mesh_destroy(mesh);
    kke_breakable_destroy(baked);
}

// A column of density 1000 and height 0.2 m has a mean stress of 981 Pa.
static void jelly_sags_on_the_ground_and_carries_a_finer_mesh(void) {
    Scene scene = scene_with_ground();
    KkeBodyId jelly = add_solid(scene.world, cube_of(KKE_PRESET_JELLY), AT(0, 0.1f, 0)), bodies[2];
    KkeVec3 positions[8];
    KkeStress stresses[6];
    KkeSoftState state;
    size_t count;
    kke_world_get_awake_soft_bodies(scene.world, bodies, 2, &count);
    EXPECT(count == 1 && jelly.kind == KKE_BODY_KIND_SOFT);
    run(scene.world, 60);
    kke_body_get_positions(jelly, positions, 8, &count);
    EXPECT_NEAR(positions[7].y, 0.2f - 0.2f * 981 / 1e4f, 0.008f);
    kke_body_get_stresses(jelly, stresses, 6, &count);
    EXPECT(count == 6 && stresses[0].von_mises > 300);
    kke_body_get_soft_state(jelly, &state);
    EXPECT(state.elastic_energy > 0.1f && !state.is_pinned);
    REFUSED(KKE_ERROR_INVALID, "needs a rigid one", kke_body_apply_torque(jelly, V(1, 0, 0)));
    REFUSED(KKE_ERROR_INVALID, "needs a deformable", kke_body_get_soft_state(scene.ground, &state));

    KkeSoftAssetId asset;
    KkeTetMeshId mesh;
    KkeEmbeddingId embedding;
    KkeVec3 point = V(0, 0.1f, 0), normal = V(0, 1, 0);
    KkeVertex drawn = {{0, 0, 0}, {0, 0, 0}};
    uint32_t numbers[36];
    kke_body_acquire_soft_asset(jelly, &asset);
    kke_embedding_create(asset, &point, 1, &normal, 1, &embedding);
    kke_embedding_get_tets(embedding, numbers, 1, &count);
    EXPECT(numbers[0] < 6);
    kke_body_deform(jelly, embedding, &drawn, 1);
    EXPECT_NEAR(drawn.position.y, positions[7].y, 0.002f);
    EXPECT_NEAR(drawn.normal.y, 1, 0.01f);

    KkeAssetsId assets;
    kke_assets_create(&assets);
    kke_assets_add_soft_asset(assets, "jelly", asset);
    kke_assets_destroy(assets);
    kke_soft_asset_save(asset, file.bytes, sizeof file.bytes, &file.count);
    kke_soft_asset_destroy(asset);
    kke_soft_asset_load(file.bytes, file.count, &asset);
    kke_soft_asset_get_exterior_faces(asset, numbers, 36, &count);
    EXPECT(count == 36);
    kke_soft_asset_get_source_tets(asset, numbers, 36, &count);
    EXPECT(count == 6 && numbers[5] == 5);
    kke_soft_asset_acquire_mesh(asset, &mesh);
    kke_tet_mesh_get_positions(mesh, positions, 8, &count);
    EXPECT(count == 8);

    kke_body_set_positions(jelly, positions, 8);
    EXPECT_NEAR(position_of(jelly).y, 0, 1e-4f);
    kke_body_set_mirrored(scene.ground, false);
    run(scene.world, 20);
    EXPECT(position_of(jelly).y < -0.3f);
    kke_body_remove(jelly);
    kke_world_get_soft_bodies(scene.world, bodies, 2, &count);
    EXPECT(count == 0);
    kke_tet_mesh_destroy(mesh);
    kke_embedding_destroy(embedding);
    kke_soft_asset_destroy(asset);
    kke_world_destroy(scene.world);
}

static void pins_and_attachments_hold_rubber(void) {
    Scene scene = scene_with_ground();
    uint32_t pins[] = {0, 1, 2, 3};
    KkeSolidDef clamped = cube_of(KKE_PRESET_RUBBER);
    clamped.pins = pins;
    clamped.pins_count = COUNT(pins);
    KkeBodyId pinned = add_solid(scene.world, clamped, AT(5, 2, 0));
    KkeVec3 vectors[8], force;
    size_t count;
    kke_body_apply_vertex_force(pinned, 7, V(500, 0, 0));
    run(scene.world, 1);
    kke_body_get_velocities(pinned, vectors, 8, &count);
    EXPECT(vectors[7].x > 0.01f && vectors[0].x == 0);
    kke_body_move_pin(pinned, 0, V(4.88f, 1.9f, -0.1f));
    run(scene.world, 1);
    kke_body_get_positions(pinned, vectors, 8, &count);
    EXPECT_NEAR(vectors[0].x, 4.88f, 1e-4f);

    KkeAttachmentDef def = kke_default_attachment_def();
    KkeAttachmentId hook;
    KkeSoftEvent events[2];
    def.body = add_solid(scene.world, cube_of(KKE_PRESET_RUBBER), AT(0, 2, 0));
    def.point = V(0, 2.1f, 0);
    kke_world_add_attachment(scene.world, &def, &hook);
    kke_attachment_move(hook, V(0, 2.15f, 0));
    run(scene.world, 50);
    kke_attachment_get_force(hook, &force);
    EXPECT_NEAR(force.y, 8.8f * 9.81f, 3);
    EXPECT_NEAR(position_of(def.body).y, 2.05f, 0.01f);
    kke_attachment_remove(hook);

    def.strength = 1;
    def.holder = pinned;
    kke_world_add_attachment(scene.world, &def, &hook);
    run(scene.world, 1);
    kke_world_get_soft_events(scene.world, events, COUNT(events), &count);
    EXPECT(count == 1 && events[0].kind == KKE_SOFT_EVENT_KIND_ATTACHMENT_BROKE &&
           events[0].attachment.index == hook.index);
    kke_world_destroy(scene.world);
}

static void a_cracked_solid_is_still_drawn_as_rubble(void) {
    Scene scene = scene_with_ground();
    KkeSolidDef bar = kke_default_solid_def();
    KkeVelocity down = {{0, -20, 0}, {0, 0, 0}};
    KkeSoftEvent cracks[64];
    KkeEvent events[64];
    KkeVec3 positions[32];
    size_t count, splits = 0, vertices = 0;
    kke_tet_mesh_create_cuboid(V(0.15f, 0.03f, 0.03f), (KkeCellCounts){4, 1, 1}, &bar.mesh);
    kke_material_from_preset(KKE_PRESET_STONE, &bar.material);
    KkeTransform tilted = AT(0, 0.3f, 0);
    kke_quat_from_turn(V(0, 0, 0.4f), &tilted.rotation);
    KkeBodyId body = add_solid(scene.world, bar, tilted);
    kke_body_set_breakable(body, true);
    kke_body_set_velocity(body, down);
    for (int step = 0; step < 30 && vertices == 0; step++) {
        run(scene.world, 1);
        kke_world_get_soft_events(scene.world, cracks, COUNT(cracks), &count);
        while (count--)
            splits += cracks[count].kind == KKE_SOFT_EVENT_KIND_SPLIT;
        kke_world_get_events(scene.world, events, COUNT(events), &count);
        if (count > 0 && events[0].kind == KKE_EVENT_KIND_SOFT_BECAME_RUBBLE) {
            EXPECT(events[0].body.kind == KKE_BODY_KIND_RIGID && events[0].former.kind == KKE_BODY_KIND_SOFT);
            kke_body_get_positions(events[0].body, positions, COUNT(positions), &vertices);
        }
    }
    EXPECT(splits > 0 && vertices >= 8);
    kke_world_destroy(scene.world);
}

static void a_character_stands_on_rubber_through_a_shift_of_the_origin(void) {
    Scene scene = scene_with_ground();
    KkeSolidDef mat = kke_default_solid_def();
    KkeCharacterDef def = kke_default_character_def();
    KkeCharacterId player;
    KkeCharacterState state;
    kke_tet_mesh_create_cuboid(V(0.6f, 0.1f, 0.6f), (KkeCellCounts){2, 1, 2}, &mat.mesh);
    KkeBodyId rubber = add_solid(scene.world, mat, AT(0, 0.1f, 0));
    def.position = V(0, 0.21f, 0);
    kke_world_add_character(scene.world, &def, &player);
    for (int step = 0; step < 24; step++) {
        if (step == 20)
            kke_world_shift_origin(scene.world, V(10, 0, 0));
        kke_character_move(player, V(0, 0, 0), STEP);
        run(scene.world, 1);
    }
    kke_character_get_state(player, &state);
    EXPECT(same_body(state.ground, rubber));
    EXPECT_NEAR(state.position.x, -10, 0.02f);
    kke_world_destroy(scene.world);
}

void test_deformables(void) {
    a_character_stands_on_rubber_through_a_shift_of_the_origin();
    tet_meshes_are_made_and_read();
    jelly_sags_on_the_ground_and_carries_a_finer_mesh();
    pins_and_attachments_hold_rubber();
    a_cracked_solid_is_still_drawn_as_rubble();
}
