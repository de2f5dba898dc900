#include "scene.h"

// Joins the cube as `def` says, lets it hang, and puts it back. Gives the height that it reached.
static float hanging_height(KkeBodyId cube, KkeJointDef *def, KkeJointKind kind) {
    KkeJointId joint;
    KkeVelocity still = {{0, 0, 0}, {0, 0, 0}};
    EXPECT(def->kind == kind);
    kke_world_add_joint(cube.world, def, &joint);
    run(cube.world, 60);
    float height = position_of(cube).y;
    kke_joint_remove(joint);
    kke_body_set_transform(cube, AT(0, 5, 0));
    kke_body_set_velocity(cube, still);
    return height;
}

static void each_kind_holds_a_cube_as_it_should(void) {
    Scene scene = scene_with_ground();
    KkeBodyId ground = scene.ground, cube = add_cube(scene.world, 0, 5, 0);
    KkeVec3 center = V(0, 5, 0), above = V(0, 7, 0), up = V(0, 1, 0);
    KkeJointDef def = kke_default_joint_def();

    kke_joint_def_fixed(ground, cube, center, &def);
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_FIXED), 5, 0.01f);
    kke_joint_def_ball(ground, cube, above, up, &def);
    def.has_swing_limit = true;
    def.swing_limit = (KkeSwingLimit){{-1, 1}, {-1, 1}};
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_BALL), 5, 0.01f);
    kke_joint_def_slider(ground, cube, center, up, &def);
    def.has_limit = true;
    def.limit = (KkeInterval){-0.5f, 0};
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_SLIDER), 4.5f, 0.01f);
    kke_joint_def_distance(ground, cube, above, center, &def);
    def.limit = (KkeInterval){0, 3};
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_DISTANCE), 4, 0.01f);
    kke_joint_def_spring(ground, cube, above, center, 981, 200, &def);
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_SPRING), 4.9f, 0.01f);
    kke_joint_def_six_axis(ground, cube, AT(0, 5, 0), &def);
    def.travel_ranges.y = (KkeInterval){-0.25f, INFINITY};
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_SIX_AXIS), 4.75f, 0.01f);
    def.travel_motors.has_y = true;
    kke_motor_at_speed(0.5f, 1000, &def.travel_motors.y);
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_SIX_AXIS), 5.5f, 0.02f);
    kke_joint_def_filter(ground, cube, &def);
    EXPECT(hanging_height(cube, &def, KKE_JOINT_KIND_FILTER) < 0.2f);

    KkePulleyEnd left = {cube, center, above}, right = {add_cube(scene.world, 3, 5, 0), V(3, 5, 0), V(3, 7, 0)};
    kke_joint_def_pulley(left, right, 1, &def);
    EXPECT_NEAR(hanging_height(cube, &def, KKE_JOINT_KIND_PULLEY), 5, 0.01f);
    kke_world_destroy(scene.world);
}

static void a_motor_turns_a_hinge_and_its_gear(void) {
    Scene scene = scene_with_ground();
    KkeBodyId first = add_cube(scene.world, 0, 5, 0), second = add_cube(scene.world, 3, 5, 0);
    KkeJointDef def = kke_default_joint_def();
    KkeJointId driven, follower, gear, joints[4];
    KkeJointState state;
    KkeMotor motor;
    size_t count;
    kke_joint_def_hinge(scene.ground, first, V(0, 5, 0), V(0, 0, 1), &def);
    kke_world_add_joint(scene.world, &def, &driven);
    kke_joint_def_hinge(scene.ground, second, V(3, 5, 0), V(0, 0, 1), &def);
    kke_world_add_joint(scene.world, &def, &follower);
    kke_joint_def_gear(first, second, V(0, 0, 1), V(0, 0, 1), 2, &def);
    kke_world_add_joint(scene.world, &def, &gear);
    kke_world_get_joints(scene.world, joints, COUNT(joints), &count);
    EXPECT(count == 3);
    kke_body_get_joints(first, joints, COUNT(joints), &count);
    EXPECT(count == 2);

    kke_motor_at_speed(1, INFINITY, &motor);
    kke_joint_set_motor(driven, motor);
    run(scene.world, 30);
    kke_joint_get_state(follower, &state);
    EXPECT_NEAR(state.position, -1, 0.05f);
    EXPECT_NEAR(state.force.y, 98.1f, 1);
    EXPECT(state.frame_a.position.x == 3);

    kke_motor_to_position(0.25f, 5, &motor);
    EXPECT(motor.position == 0.25f && motor.hertz == 5);
    kke_motor_to_rotation((KkeQuat){1, 0, 0, 0}, 2, &motor);
    EXPECT(motor.rotation.x == 1);
    kke_joint_clear_motor(driven);
    kke_joint_get_definition(driven, &def);
    EXPECT(!def.has_motor && def.frames_are_local && same_body(def.body_b, first));

    KkeRigidEvent events[4];
    bool is_valid;
    def.break_force = 10;
    kke_joint_set_definition(driven, &def);
    kke_joint_is_valid(driven, &is_valid);
    EXPECT(is_valid);
    run(scene.world, 1);
    kke_world_get_rigid_events(scene.world, events, COUNT(events), &count);
    EXPECT(count == 1 && events[0].kind == KKE_RIGID_EVENT_KIND_JOINT_BROKE && events[0].joint.index == driven.index);
    kke_joint_is_valid(driven, &is_valid);
    EXPECT(!is_valid);
    kke_world_destroy(scene.world);
}

static void a_six_axis_motor_twists_its_own_axis(void) {
    Scene scene = scene_with_ground();
    KkeJointDef def = kke_default_joint_def();
    KkeJointId joint;
    KkeJointState state;
    kke_joint_def_six_axis(scene.ground, add_cube(scene.world, 0, 5, 0), AT(0, 5, 0), &def);
    def.travel_ranges.y = (KkeInterval){-0.25f, 0};
    def.turn_ranges.x = (KkeInterval){-INFINITY, INFINITY};
    def.turn_motors.has_x = true;
    kke_motor_to_position(1, 5, &def.turn_motors.x);
    kke_world_add_joint(scene.world, &def, &joint);
    run(scene.world, 40);
    kke_joint_get_state(joint, &state);
    EXPECT_NEAR(state.position, 1, 0.02f);
    EXPECT_NEAR(state.travel.y, -0.25f, 0.01f);
    kke_joint_get_definition(joint, &def);
    EXPECT(def.turn_motors.has_x && def.turn_motors.x.hertz == 5 && !def.turn_motors.has_y);
    kke_world_destroy(scene.world);
}

void test_joints(void) {
    a_six_axis_motor_twists_its_own_axis();
    each_kind_holds_a_cube_as_it_should();
    a_motor_turns_a_hinge_and_its_gear();
}
