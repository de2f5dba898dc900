// Runs the code of docs/c.md, which .ci/c copies into manual.h.

#define main first_program
#include "manual.h"
#undef main

#include "scene.h"

static size_t meshes, posed, spawned;

void upload_mesh(uint32_t slot, const KkeVec3 *positions, const uint32_t *indices, KkeMeshInfo size) {
    EXPECT(slot < 1000 && indices[3 * size.triangle_count - 1] < size.vertex_count && isfinite(positions->x));
    meshes++;
}

void upload_poses(const KkePiecePose *poses, size_t count) {
    posed += count > 0 && poses->piece < 1000;
}

void drop_mesh(uint32_t slot) {
    EXPECT(slot < 1000 && meshes-- > 0);
}

void spawn_body(KkeFragmentId fragment, KkeFragmentInfo info, KkeVec3 way_out) {
    EXPECT(info.mass_properties.mass > 0 && isfinite(way_out.x));
    spawned++;
    kke_fragment_destroy(fragment);
}

static void a_shot_goes_through_two_doors_whose_pieces_are_drawn(void) {
    KkeWorldId world = empty_space();
    KkeBreakableId door = bake_cuboid(KKE_KIND_WOOD, V(0.02f, 1, 0.45f));
    add_prop(world, door, AT(0, 0, 0));
    add_prop(world, door, AT(2, 0, 0));
    step_and_draw(world);
    kke_world_save(world, no_assets, file.bytes, sizeof file.bytes, &file.count);
    EXPECT(shoot(world, V(-5, 0.3f, 0.1f), V(1, 0, 0)) == 2);
    step_and_draw(world);
    EXPECT(meshes > 2 && meshes == piece_count(world) && posed == 2);
    load_game(world, file.bytes, file.count, no_assets);
    EXPECT(piece_count(world) == 2);
    kke_breakable_destroy(door);
    kke_world_destroy(world);
}

static void the_door_stops_at_a_right_angle(void) {
    Scene scene = scene_with_ground();
    KkeBodyId door = add_cube(scene.world, 0.5f, 1, 0);
    KkeJointId hinge = hang_door(scene.ground, door, V(0, 1, 0));
    KkeJointState state;
    kke_body_apply_impulse(door, V(0, 0, -15));
    run(scene.world, 80);
    kke_joint_get_state(hinge, &state);
    EXPECT_NEAR(state.position, 1.57f, 0.05f);
    kke_world_destroy(scene.world);
}

static void a_fragment_breaks_only_under_a_hard_hit(void) {
    KkeBreakableId stone = bake_cuboid(KKE_KIND_STONE, V(0.3f, 0.3f, 0.3f));
    KkeFragmentId block;
    kke_fragment_create(stone, NULL, 0, &block);
    EXPECT(!break_fragment(block, V(0, 0.3f, 0), V(0, -1, 0), 1, 1));
    EXPECT(break_fragment(block, V(0, 0.3f, 0), V(0, -1, 0), 20, 30) && spawned > 1);
    kke_fragment_destroy(block);
    kke_breakable_destroy(stone);
}

void test_manual(void) {
    EXPECT(first_program() == EXIT_SUCCESS);
    a_shot_goes_through_two_doors_whose_pieces_are_drawn();
    the_door_stops_at_a_right_angle();
    a_fragment_breaks_only_under_a_hard_hit();
}
