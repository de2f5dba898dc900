#include "scene.h"

static void the_library_describes_itself(void) {
    KkeRelease release;
    uint32_t objects, steps;
    KkeClockId clock;
    float alpha;
    kke_get_release(&release);
    EXPECT(release.major + release.minor > 0);

    kke_clock_create(0.1f, 4, &clock);
    kke_clock_advance(clock, 0.25f, &steps);
    kke_clock_get_alpha(clock, &alpha);
    kke_get_object_count(&objects);
    EXPECT(steps == 2 && objects == 3);
    EXPECT_NEAR(alpha, 0.5f, 1e-5f);
    kke_clock_destroy(clock);
}

static void a_quarter_turn_takes_x_to_minus_z(void) {
    KkeTransform frame = AT(0, 1, 0);
    KkeVec3 outer, local;
    kke_quat_from_turn(V(0, 1.5707964f, 0), &frame.rotation);
    kke_transform_point(frame, V(1, 0, 0), &outer);
    kke_transform_local_point(frame, outer, &local);
    EXPECT_NEAR(outer.z, -1, 1e-6f);
    EXPECT_NEAR(outer.y, 1, 1e-6f);
    EXPECT_NEAR(local.x, 1, 1e-6f);
}

static void settings_come_back_as_they_were_set(void) {
    KkeWorldId world = empty_space();
    KkeRigidSettings rigid = kke_default_rigid_settings(), rigid_now = rigid;
    KkeSoftSettings soft = kke_default_soft_settings(), soft_now = soft;
    KkeCouplingSettings coupling = kke_default_coupling_settings(), coupling_now = coupling;
    KkeBudgets budgets = kke_default_budgets(), budgets_now = budgets;
    KkeVec3 gravity;
    rigid.substeps = 7;
    soft.cracks_per_step = 3;
    coupling.enabled = false;
    budgets.debris_lifetime = INFINITY;
    budgets.has_viewer = true;
    budgets.viewer = V(1, 2, 3);

    kke_world_set_gravity(world, V(0, 0, -1.62f));
    kke_world_set_rigid_settings(world, &rigid);
    kke_world_set_soft_settings(world, &soft);
    kke_world_set_coupling(world, &coupling);
    kke_world_set_budgets(world, &budgets);
    kke_world_get_gravity(world, &gravity);
    kke_world_get_rigid_settings(world, &rigid_now);
    kke_world_get_soft_settings(world, &soft_now);
    kke_world_get_coupling(world, &coupling_now);
    kke_world_get_budgets(world, &budgets_now);
    EXPECT(gravity.y == 0 && gravity.z == -1.62f);
    EXPECT(rigid_now.substeps == 7 && soft_now.cracks_per_step == 3 && !coupling_now.enabled);
    EXPECT(isinf(budgets_now.debris_lifetime) && budgets_now.has_viewer && budgets_now.viewer.z == 3);
    kke_world_destroy(world);
}

static void a_step_reports_its_counts_limits_and_times(void) {
    Scene scene = scene_with_ground();
    KkeStats stats;
    KkeLimit limits[4];
    float seconds[64];
    char name[64];
    size_t count;
    bool at_rest;
    kke_body_apply_force(add_cube(scene.world, 0, 5, 0), V(1e6f, 0, 0));
    kke_world_set_timings(scene.world, true);
    run(scene.world, 1);

    kke_world_get_stats(scene.world, &stats);
    kke_world_is_at_rest(scene.world, &at_rest);
    EXPECT(stats.bodies == 2 && stats.awake_bodies == 1 && !at_rest);
    kke_world_get_limits_reached(scene.world, limits, COUNT(limits), &count);
    EXPECT(count == 1 && limits[0] == KKE_LIMIT_MAX_SPEED);
    kke_world_get_phase_times(scene.world, seconds, COUNT(seconds), &count);
    EXPECT(count > 3);
    kke_world_get_phase_name(scene.world, 0, name, sizeof name, &count);
    EXPECT(count > 1 && strlen(name) == count - 1);
    kke_world_destroy(scene.world);
}

static void walk(KkeCharacterId player, int steps) {
    while (steps--) {
        kke_character_move(player, V(2, 0, 0), STEP);
        run(player.world, 1);
    }
}

static void a_rollback_and_a_load_go_on_as_the_original_did(void) {
    Scene scene = scene_with_ground();
    KkeCharacterDef def = kke_default_character_def();
    KkeCharacterId player;
    KkeWorldId snapshot, loaded;
    kke_world_add_character(scene.world, &def, &player);
    add_cube(scene.world, 1.2f, 0.5f, 0);
    walk(player, 5);
    kke_character_launch(player, V(0, 3, 0));
    walk(player, 5);
    kke_world_clone(scene.world, &snapshot);
    kke_world_save(scene.world, no_assets, file.bytes, sizeof file.bytes, &file.count);
    walk(player, 20);
    uint64_t later = hash_of(scene.world);

    kke_world_restore(scene.world, snapshot);
    EXPECT(hash_of(scene.world) != later);
    walk(player, 20);
    EXPECT(hash_of(scene.world) == later);

    kke_world_load(file.bytes, file.count, no_assets, &loaded);
    player.world = loaded;
    walk(player, 20);
    EXPECT(hash_of(loaded) == later);

    KkeWorldId none;
    REFUSED(KKE_ERROR_LOAD, "truncated", kke_world_load(file.bytes, file.count - 1, no_assets, &none));
    REFUSED(KKE_ERROR_LOAD, "truncated", kke_world_load(file.bytes, 5, no_assets, &none));
    file.bytes[100] ^= 1;
    REFUSED(KKE_ERROR_LOAD, "corrupt", kke_world_load(file.bytes, file.count, no_assets, &none));
    kke_world_destroy(scene.world);
    kke_world_destroy(snapshot);
    kke_world_destroy(loaded);
}

static void named_assets_are_left_out_of_a_save(void) {
    Scene scene = scene_with_ground();
    KkeBreakableId stone = bake_cuboid(KKE_KIND_STONE, V(0.3f, 0.3f, 0.3f));
    KkeAssetsId assets;
    KkeShapeId collider;
    KkeWorldId loaded;
    size_t whole;
    kke_assets_create(&assets);
    kke_breakable_acquire_collider(stone, &collider);
    kke_assets_add_breakable(assets, "stone", stone);
    kke_assets_add_shape(assets, "rock", collider);
    REFUSED(KKE_ERROR_INVALID, "name", kke_assets_add_shape(assets, "stone", collider));
    add_prop(scene.world, stone, AT(0, 1, 0));

    kke_world_save(scene.world, no_assets, NULL, 0, &whole);
    kke_world_save(scene.world, assets, file.bytes, sizeof file.bytes, &file.count);
    EXPECT(file.count < whole / 4);
    REFUSED(KKE_ERROR_LOAD, "stone", kke_world_load(file.bytes, file.count, no_assets, &loaded));
    kke_world_load(file.bytes, file.count, assets, &loaded);
    EXPECT(hash_of(loaded) == hash_of(scene.world));
    kke_world_destroy(scene.world);
    kke_world_destroy(loaded);
    kke_assets_destroy(assets);
    kke_breakable_destroy(stone);
    kke_shape_destroy(collider);
}

static void a_character_jumps_on_through_a_shift_of_the_origin(void) {
    Scene scene = scene_with_ground();
    KkeCharacterDef def = kke_default_character_def();
    KkeCharacterId player;
    KkeCharacterState state;
    kke_world_add_character(scene.world, &def, &player);
    walk(player, 2);
    kke_character_launch(player, V(0, 4, 0));
    walk(player, 10);
    kke_world_shift_origin(scene.world, V(100, 0, 0));
    walk(player, 12);
    kke_character_get_state(player, &state);
    EXPECT_NEAR(state.position.x, 0.8f - 100, 0.01f);
    EXPECT_NEAR(state.position.y, 4 * 4 / (2 * 9.81f), 0.06f);
    kke_world_destroy(scene.world);
}

void test_worlds(void) {
    the_library_describes_itself();
    a_quarter_turn_takes_x_to_minus_z();
    settings_come_back_as_they_were_set();
    a_step_reports_its_counts_limits_and_times();
    a_rollback_and_a_load_go_on_as_the_original_did();
    named_assets_are_left_out_of_a_save();
    a_character_jumps_on_through_a_shift_of_the_origin();
}
