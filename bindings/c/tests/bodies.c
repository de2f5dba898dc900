#include "scene.h"

// A cube of 1 m and 10 kg has an inertia of 10/6 kg m^2.
static void pushes_follow_newtons_laws(void) {
    KkeWorldId world = empty_space();
    KkeBodyId kicked = add_cube(world, 0, 0, 0), pushed = add_cube(world, 0, 0, 5);
    KkeVelocity velocity;
    kke_body_apply_impulse(kicked, V(10, 0, 0));
    kke_body_apply_impulse_at(kicked, V(10, 0, 0), V(0, 0.5f, 0));
    kke_body_apply_angular_impulse(kicked, V(0, 0, 10));
    kke_body_get_velocity(kicked, &velocity);
    EXPECT_NEAR(velocity.linear.x, 2, 1e-5f);
    EXPECT_NEAR(velocity.angular.z, 3, 1e-4f);

    kke_body_apply_force(pushed, V(600, 0, 0));
    kke_body_apply_force_at(pushed, V(600, 0, 0), V(0, 0.5f, 5));
    kke_body_apply_torque(pushed, V(0, 0, 600));
    run(world, 2);
    kke_body_get_velocity(pushed, &velocity);
    EXPECT_NEAR(velocity.linear.x, 2, 1e-4f);
    EXPECT_NEAR(velocity.angular.z, 3, 0.01f);

    KkeLockedAxes rail = {{false, true, true}, {true, true, true}};
    kke_body_set_locked_axes(pushed, rail);
    kke_body_set_damping(pushed, 1, 0);
    kke_body_set_gravity_scale(kicked, 0.5f);
    kke_world_set_gravity(world, V(0, -10, 0));
    run(world, 30);
    EXPECT_NEAR(velocity_of(pushed).x, 2 * expf(-0.5f), 0.02f);
    EXPECT(velocity_of(pushed).y == 0);
    EXPECT_NEAR(velocity_of(kicked).y, -2.5f, 1e-3f);
    kke_world_destroy(world);
}

static void a_body_keeps_what_it_is_given(void) {
    KkeWorldId world = empty_space();
    KkeBodyId body = add_cube(world, 0, 0, 0), bodies[2];
    KkeMaterial material;
    KkeGroups groups = {2, 5};
    KkeMassProperties mass;
    KkeShapeId shape;
    KkeShapeInfo info;
    KkeAabb bounds;
    KkeMotion motion;
    uint64_t user_data;
    size_t count;
    bool is_valid;

    kke_shape_create_sphere(2, &shape);
    kke_shape_get_mass_properties(shape, 3, &mass);
    kke_body_set_shape(body, shape, mass);
    kke_shape_destroy(shape);
    kke_material_from_preset(KKE_PRESET_STEEL, &material);
    kke_body_set_material(body, material);
    material.density = 0;
    kke_body_set_groups(body, groups);
    groups.accepts = 0;
    kke_body_set_user_data(body, UINT64_MAX - 1);
    kke_body_set_transform(body, AT(10, 0, 0));
    kke_body_set_motion(body, KKE_MOTION_INACTIVE);

    kke_body_get_mass_properties(body, &mass);
    EXPECT_NEAR(mass.mass, 100.53f, 0.01f);
    kke_body_acquire_shape(body, &shape);
    kke_shape_get_info(shape, &info);
    EXPECT(info.radius == 2);
    kke_body_get_material(body, &material);
    EXPECT(material.density == 7870);
    kke_body_get_groups(body, &groups);
    EXPECT(groups.member == 2 && groups.accepts == 5);
    kke_body_get_user_data(body, &user_data);
    EXPECT(user_data == UINT64_MAX - 1);
    kke_body_get_bounds(body, &bounds);
    EXPECT_NEAR(bounds.max.x, 12, 0.1f);
    kke_body_get_motion(body, &motion);
    EXPECT(motion == KKE_MOTION_INACTIVE);
    kke_body_activate(body);
    kke_body_get_motion(body, &motion);
    EXPECT(motion == KKE_MOTION_DYNAMIC);

    // The next body takes its place, and does not answer to its id.
    kke_body_is_valid(body, &is_valid);
    EXPECT(is_valid);
    kke_body_remove(body);
    KkeBodyId next = add_cube(world, 0, 0, 0);
    kke_world_get_bodies(world, bodies, COUNT(bodies), &count);
    EXPECT(count == 1 && same_body(bodies[0], next) && next.index == body.index);
    kke_body_is_valid(body, &is_valid);
    EXPECT(!is_valid);
    REFUSED(KKE_ERROR_STALE, "body", kke_body_wake(body));
    kke_shape_destroy(shape);
    kke_world_destroy(world);
}

static void a_dropped_cube_reports_its_hit_and_sleeps(void) {
    Scene scene = scene_with_ground();
    KkeBodyId cube = add_cube(scene.world, 0, 1, 0);
    KkeRigidEvent events[8];
    KkeContact contacts[4];
    KkeTouch touches[8];
    size_t count;
    unsigned kinds = 0;
    bool is_asleep;
    for (int step = 0; step < 70; step++) {
        run(scene.world, 1);
        kke_world_get_rigid_events(scene.world, events, COUNT(events), &count);
        for (size_t at = 0; at < count; at++) {
            kinds |= 1u << events[at].kind;
            if (events[at].kind == KKE_RIGID_EVENT_KIND_HIT)
                EXPECT_NEAR(events[at].contact.approach_speed, sqrtf(9.81f), 0.2f);
        }
    }
    EXPECT(kinds == (1u << KKE_RIGID_EVENT_KIND_CONTACT_BEGAN | 1u << KKE_RIGID_EVENT_KIND_HIT |
                     1u << KKE_RIGID_EVENT_KIND_FELL_ASLEEP));
    kke_body_get_touches(cube, touches, COUNT(touches), &count);
    EXPECT(count == 4 && same_body(touches[0].other, scene.ground));

    kke_body_wake(cube);
    run(scene.world, 1);
    kke_world_get_contacts(scene.world, contacts, COUNT(contacts), &count);
    EXPECT(count == 1);
    EXPECT_NEAR(fabsf(contacts[0].impulse.y), 10 * 9.81f * STEP, 0.05f);
    kke_body_set_reports_contacts(cube, false);
    run(scene.world, 1);
    kke_world_get_contacts(scene.world, NULL, 0, &count);
    EXPECT(count == 0);
    kke_body_put_to_sleep(cube);
    kke_body_is_asleep(cube, &is_asleep);
    EXPECT(is_asleep);
    kke_world_destroy(scene.world);
}

static void a_conveyor_drags_and_a_one_way_floor_lets_through(void) {
    Scene scene = scene_with_ground();
    KkeBodyId cube = add_cube(scene.world, 0, 0.5f, 0);
    kke_body_set_surface_velocity(scene.ground, V(1, 0, 0));
    run(scene.world, 30);
    EXPECT_NEAR(velocity_of(cube).x, 1, 0.02f);
    kke_body_set_one_way(scene.ground, V(0, -1, 0));
    kke_body_set_transform(cube, AT(0, 0.8f, 0));
    run(scene.world, 40);
    EXPECT(position_of(cube).y < 0);
    kke_world_destroy(scene.world);
}

static void moved_bodies_are_drawn_between_steps(void) {
    KkeWorldId world = empty_space();
    KkeBodyId lift = add_cube(world, 0, 0, 0);
    KkeDebugView view = kke_default_debug_view();
    KkeDebugLine lines[64];
    KkeBodyPose poses[2];
    KkeTransform halfway;
    size_t count;
    kke_body_set_motion(lift, KKE_MOTION_KINEMATIC);
    kke_body_set_user_data(lift, 9);
    kke_body_move_to(lift, AT(0, 0.2f, 0), STEP);
    run(world, 1);
    kke_body_get_interpolated_transform(lift, 0.5f, &halfway);
    EXPECT_NEAR(halfway.position.y, 0.1f, 1e-5f);
    kke_world_get_moved_bodies(world, 0.25f, poses, COUNT(poses), &count);
    EXPECT(count == 1 && poses[0].user_data == 9);
    EXPECT_NEAR(poses[0].transform.position.y, 0.05f, 1e-5f);
    kke_world_get_debug_lines(world, &view, lines, COUNT(lines), &count);
    EXPECT(count == 12 && lines[0].color == 0xff6ec85a);
    kke_body_remove(lift);
    kke_world_get_moved_bodies(world, 1, poses, COUNT(poses), &count);
    EXPECT(count == 0);
    kke_world_destroy(world);
}

void test_bodies(void) {
    pushes_follow_newtons_laws();
    a_body_keeps_what_it_is_given();
    a_dropped_cube_reports_its_hit_and_sleeps();
    a_conveyor_drags_and_a_one_way_floor_lets_through();
    moved_bodies_are_drawn_between_steps();
}
