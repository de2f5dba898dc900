#include "scene.h"

static KkeBreakableId stone;
static KkeEvent events[512];
static KkePieceId pieces[256];
static KkePiecePose poses[256];

// The index of the last step's first event of a kind, or -1.
static int find_event(KkeWorldId world, KkeEventKind kind) {
    size_t count;
    kke_world_get_events(world, events, COUNT(events), &count);
    for (size_t at = 0; at < count; at++) {
        if (events[at].kind == kind)
            return (int)at;
    }
    return -1;
}

static KkePieceInfo first_piece(KkePropId prop) {
    KkePieceInfo info;
    size_t count;
    kke_prop_get_pieces(prop, pieces, COUNT(pieces), &count);
    EXPECT(count > 0);
    kke_piece_get_info(pieces[0], &info);
    return info;
}

static uint64_t mesh_key(KkeMeshId mesh) {
    KkeMeshInfo info;
    kke_mesh_get_info(mesh, &info);
    kke_mesh_destroy(mesh);
    return info.key;
}

static void a_bullet_breaks_a_prop_into_pieces_that_keep_its_mass(void) {
    Scene scene = scene_with_ground();
    KkePropId prop = add_prop(scene.world, stone, AT(0, 0.3f, 0));
    KkePieceInfo whole = first_piece(prop), part;
    KkeMeshId intact, baked;
    kke_piece_acquire_mesh(pieces[0], &intact);
    kke_breakable_acquire_mesh(stone, &baked);
    EXPECT(mesh_key(intact) == mesh_key(baked) && whole.user_data == 77 && whole.state == KKE_PIECE_STATE_FREE);

    KkeRay ray = ray_along(V(-5, 0.5f, 0.2f), V(1, 0, 0));
    KkeRayHit hit;
    KkePieceId piece;
    kke_world_raycast(scene.world, &ray, NULL, &hit);
    kke_body_get_piece(hit.body, &piece);
    EXPECT(hit.made_of == KKE_KIND_STONE && hit.user_data == 77 && !memcmp(&piece, &hit.piece, sizeof piece));

    KkeDamage bullet = kke_default_damage();
    KkeDamageReport report;
    bullet.point = hit.point;
    bullet.direction = ray.direction;
    bullet.energy = 4000;
    kke_prop_set_invulnerable(prop, true);
    kke_piece_strike(piece, &bullet, &report);
    EXPECT(!report.gave);
    kke_prop_set_invulnerable(prop, false);
    kke_piece_strike(piece, &bullet, &report);
    EXPECT(report.gave);
    run(scene.world, 1);

    size_t count, all;
    float mass = 0;
    bool is_valid;
    int broke = find_event(scene.world, KKE_EVENT_KIND_BROKE);
    EXPECT(broke >= 0 && events[broke].user_data == 77 && events[broke].made_of == KKE_KIND_STONE);
    kke_world_get_break_pieces(scene.world, broke, pieces, COUNT(pieces), &count);
    EXPECT(count > 1 && count == events[broke].piece_count);
    for (size_t at = 0; at < count; at++) {
        kke_piece_get_info(pieces[at], &part);
        mass += part.mass_properties.mass;
    }
    EXPECT_NEAR(mass, whole.mass_properties.mass, 0.01f * mass);
    kke_piece_is_valid(pieces[0], &is_valid);
    EXPECT(is_valid);
    kke_piece_is_valid(piece, &is_valid);
    EXPECT(!is_valid);

    kke_world_get_moved_poses(scene.world, poses, COUNT(poses), &all);
    EXPECT(all == count);
    kke_world_get_poses(scene.world, poses, COUNT(poses), &all);
    kke_world_get_pieces(scene.world, pieces, COUNT(pieces), &all);
    kke_piece_get_info(pieces[1], &part);
    EXPECT(poses[1].piece == pieces[1].index && !memcmp(&poses[1].rotation, &part.transform.rotation, sizeof(KkeQuat)));
    kke_prop_restore(prop);
    EXPECT(piece_count(scene.world) == 1);
    kke_world_destroy(scene.world);
}

static void explosions_and_fields_push_and_break(void) {
    KkeWorldId world = empty_space();
    KkeBodyId cube = add_cube(world, 101, 0, 0);
    KkeBlast blast = kke_default_blast();
    uint32_t pushed;
    blast.center = V(100, 0, 0);
    blast.radius = 2;
    blast.speed = 10;
    kke_world_blast(world, &blast, &pushed);
    EXPECT(pushed == 1);
    EXPECT_NEAR(velocity_of(cube).x, 5, 1e-3f);

    KkeBudgets budgets = kke_default_budgets();
    KkeCharge charge = kke_default_charge();
    KkeDebris debris[256];
    size_t count;
    budgets.debris_size = 0.5f;
    kke_world_set_budgets(world, &budgets);
    KkeBreakableId tile = bake_cuboid(KKE_KIND_CERAMIC, V(0.005f, 0.3f, 0.3f));
    add_prop(world, tile, AT(0, 0, 0));
    kke_breakable_destroy(tile);
    charge.center = V(0.6f, 0, 0);
    kke_world_detonate(world, &charge, &pushed);
    run(world, 2);
    kke_world_get_debris(world, debris, COUNT(debris), &count);
    EXPECT(count > 0 && debris[0].size < 0.5f && debris[0].life > 9);

    KkeEffect effects[] = {{KKE_EFFECT_KIND_REMOVE, {0, 0, 0}, 0}, {KKE_EFFECT_KIND_VELOCITY, {0, 3, 0}, 0}};
    KkeField field = kke_default_field();
    field.radius = 200;
    field.effects = effects;
    field.effects_count = COUNT(effects);
    kke_world_apply_field(world, &field);
    run(world, 1);
    EXPECT(piece_count(world) == 0);
    EXPECT_NEAR(velocity_of(cube).y, 3, 1e-3f);
    kke_world_destroy(world);
}

static void a_structure_stands_until_its_footing_goes(void) {
    KkeWorldId world;
    KkeAabb footing = {{-1, -1, -1}, {1, -0.29f, 1}};
    KkePropDef def = kke_default_prop_def();
    KkeJoinDef join = kke_default_join_def();
    KkePropId props[2], listed[2];
    KkeBreakableId asset;
    uint64_t user_data;
    uint32_t joints;
    size_t count;
    bool is_valid;
    kke_world_create(NULL, &world);
    def.asset = stone;
    def.anchors = &footing;
    def.anchors_count = 1;
    kke_world_add_prop(world, &def, &props[0]);
    props[1] = add_prop(world, stone, AT(0, 0.6f, 0));
    kke_world_join_props(world, props, 2, &join, &joints);
    run(world, 2);
    EXPECT(joints > 0 && first_piece(props[1]).state == KKE_PIECE_STATE_HELD);
    kke_world_get_props(world, listed, 2, &count);
    EXPECT(count == 2);
    kke_prop_get_user_data(props[1], &user_data);
    EXPECT(user_data == 77);
    kke_prop_acquire_asset(props[1], &asset);
    kke_breakable_destroy(asset);

    kke_world_remove_props(world, props, 1);
    run(world, 1);
    KkePieceInfo upper = first_piece(props[1]);
    EXPECT(upper.state == KKE_PIECE_STATE_FREE);
    kke_body_set_transform(upper.body, AT(0, -600, 0));
    run(world, 130);
    kke_world_get_lost_props(world, listed, 2, &count);
    EXPECT(count == 1 && listed[0].index == props[1].index);
    kke_prop_is_valid(props[1], &is_valid);
    EXPECT(is_valid);
    kke_prop_remove(props[1]);
    kke_prop_is_valid(props[1], &is_valid);
    EXPECT(!is_valid);
    add_prop(world, stone, AT(0, 0, 0));
    kke_world_clear_props(world);
    EXPECT(piece_count(world) == 0);
    kke_world_destroy(world);
}

static void a_client_and_a_recording_repeat_a_break(void) {
    KkeWorldId server = empty_space(), client = empty_space(), later = empty_space();
    KkePropId on_server = add_prop(server, stone, AT(0, 0, 0)), on_client = add_prop(client, stone, AT(0, 0, 0)),
              props[4];
    size_t count;
    bool was_applied;
    kke_world_set_breaks_by_command(client, true);
    kke_world_record(server, &on_server, 1);
    run(server, 2);
    kke_prop_shatter(on_server);
    run(server, 1);
    kke_world_get_break_commands(server, props, COUNT(props), &count);
    EXPECT(count == 1 && props[0].index == on_server.index);
    kke_world_save_break_command(server, 0, file.bytes, sizeof file.bytes, &file.count);
    kke_prop_apply_break(on_client, file.bytes, file.count, &was_applied);
    EXPECT(was_applied && piece_count(client) > 1 && piece_count(client) == piece_count(server));

    KkeRecordingId recording;
    KkeMeshId meshes[256];
    float duration;
    run(server, 3);
    kke_world_finish_recording(server, &recording);
    REFUSED(KKE_ERROR_INVALID, "no recording", kke_world_finish_recording(server, &recording));
    kke_recording_save(recording, no_assets, file.bytes, sizeof file.bytes, &file.count);
    kke_recording_destroy(recording);
    kke_recording_load(file.bytes, file.count, no_assets, &recording);
    kke_recording_get_duration(recording, &duration);
    EXPECT_NEAR(duration, 6 * STEP, 1e-4f);
    kke_recording_get_poses_at(recording, 0, poses, COUNT(poses), &count);
    EXPECT(count == 1);
    kke_recording_acquire_meshes(recording, meshes, COUNT(meshes), &count);
    EXPECT(count == piece_count(server) + 1);
    while (count--)
        kke_mesh_destroy(meshes[count]);

    // Asking for the count must not bring it to life.
    EXPECT((kke_world_resume)(later, recording, duration, AT(0, 0, 0), NULL, 0, &count) == KKE_OK);
    EXPECT(count == 1 && piece_count(later) == 0);
    kke_world_resume(later, recording, duration, AT(5, 0, 0), props, 1, &count);
    EXPECT(piece_count(later) == piece_count(server));
    kke_recording_destroy(recording);
    kke_world_destroy(server);
    kke_world_destroy(client);
    kke_world_destroy(later);
}

static void a_loaded_plank_flexes(void) {
    static KkeVertex bent[8192];
    KkeWorldId world;
    KkeAabb wall = {{-2, -1, -1}, {-0.9f, 1, 1}};
    KkePropDef def = kke_default_prop_def();
    KkePropId plank;
    KkeShapeId ball;
    size_t count = 0;
    float lowest = 0;
    kke_world_create(NULL, &world);
    def.asset = bake_cuboid(KKE_KIND_WOOD, V(1, 0.012f, 0.1f));
    def.anchors = &wall;
    def.anchors_count = 1;
    def.arm_after = 0;
    kke_world_add_prop(world, &def, &plank);
    kke_shape_create_cuboid(V(0.08f, 0.08f, 0.08f), &ball);
    add_shape(world, ball, KKE_MOTION_DYNAMIC, AT(0.7f, 0.1f, 0));
    for (int step = 0; step < 40 && count == 0; step++) {
        run(world, 1);
        kke_world_get_flexed_pieces(world, pieces, COUNT(pieces), &count);
    }
    EXPECT(count == 1);
    run(world, 8);
    kke_piece_get_flexed_vertices(pieces[0], bent, COUNT(bent), &count);
    while (count--)
        lowest = fminf(lowest, bent[count].position.y);
    EXPECT(lowest < -0.03f);
    kke_breakable_destroy(def.asset);
    kke_world_destroy(world);
}

void test_props(void) {
    stone = bake_cuboid(KKE_KIND_STONE, V(0.3f, 0.3f, 0.3f));
    a_bullet_breaks_a_prop_into_pieces_that_keep_its_mass();
    explosions_and_fields_push_and_break();
    a_structure_stands_until_its_footing_goes();
    a_client_and_a_recording_repeat_a_break();
    a_loaded_plank_flexes();
    kke_breakable_destroy(stone);
}
