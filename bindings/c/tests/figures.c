// Characters, skeletons and ragdolls.

#include "scene.h"

static void a_character_walks_to_a_wall_and_takes_a_blow(void) {
    Scene scene = scene_with_ground();
    KkeBodyId wall = add_cube(scene.world, 1.5f, 0.5f, 0);
    KkeCharacterDef def = kke_default_character_def();
    KkeCharacterId player, other, characters[2];
    KkeCharacterState state;
    KkeShapeHit hits[8];
    KkePush pushes[4];
    size_t count, blows = 0;
    bool is_as_asked;
    kke_body_set_motion(wall, KKE_MOTION_STATIC);
    kke_world_add_character(scene.world, &def, &player);
    for (int step = 0; step < 30; step++) {
        kke_character_move(player, V(3, 0, 0), STEP);
        run(scene.world, 1);
    }
    kke_character_get_state(player, &state);
    EXPECT(state.is_on_ground && same_body(state.ground, scene.ground));
    EXPECT_NEAR(state.position.x, 0.7f, 0.03f);
    kke_character_get_hits(player, hits, COUNT(hits), &count);
    EXPECT(count > 0 && same_body(hits[0].body, wall));

    KkeBodyDef boulder = kke_default_body_def();
    KkeBodyId thrown;
    kke_shape_create_sphere(0.3f, &boulder.shape);
    boulder.transform = AT(-10, 0.8f, -1.5f);
    boulder.velocity.linear = V(0, 0, 8);
    kke_world_add_body(scene.world, &boulder, &thrown);
    kke_character_teleport(player, V(-10, 0, 0));
    kke_character_set_crouching(player, true, &is_as_asked);
    for (int step = 0; step < 12; step++) {
        kke_character_move(player, V(0, 0, 0), STEP);
        run(scene.world, 1);
        kke_character_get_pushes(player, pushes, COUNT(pushes), &count);
        blows += count > 0 && same_body(pushes[0].body, thrown) && pushes[0].impulse.z > 0;
    }
    kke_character_get_state(player, &state);
    EXPECT(blows > 0 && is_as_asked && state.is_crouching && state.position.z > 0.1f);

    kke_world_add_character(scene.world, &def, &other);
    kke_world_get_characters(scene.world, characters, COUNT(characters), &count);
    EXPECT(count == 2);
    kke_character_remove(other);
    kke_body_remove(state.body);
    kke_world_get_characters(scene.world, characters, COUNT(characters), &count);
    EXPECT(count == 0);
    kke_shape_destroy(boulder.shape);
    kke_world_destroy(scene.world);
}

static void a_ragdoll_falls_and_gets_up(void) {
    Scene scene = scene_with_ground();
    KkeRagdollAssetDef fit = kke_default_ragdoll_asset_def();
    KkeRagdollDef def = kke_default_ragdoll_def();
    KkeRagdollPart capsules[16];
    KkeBoneTransform rest[64], pose[64];
    KkeTransform standing[16], parts[16];
    KkeBodyId bodies[16];
    KkeRagdollId ragdoll;
    size_t bones, count;
    int32_t head;
    float mass = 0;
    bool flag;
    kke_skeleton_create_mannequin(&fit.skeleton);
    kke_skeleton_get_rest(fit.skeleton, rest, COUNT(rest), &bones);
    fit.mass = 80;
    kke_ragdoll_asset_create(&fit, &def.asset);
    kke_ragdoll_asset_find(def.asset, "head", &head);
    kke_ragdoll_asset_get_parts(def.asset, capsules, COUNT(capsules), &count);
    for (size_t at = 0; at < count; at++)
        mass += capsules[at].mass;
    EXPECT(count == 11 && capsules[0].parent == -1 && head > 0);
    EXPECT_NEAR(mass, 80, 0.01f);

    kke_ragdoll_asset_parts_from_pose(def.asset, rest, bones, AT(3, 0, 0), standing, COUNT(standing), &count);
    def.parts = standing;
    def.parts_count = count;
    kke_world_add_ragdoll(scene.world, &def, &ragdoll);
    kke_ragdoll_drive(ragdoll, standing, count, 0.01f);
    kke_ragdoll_push(ragdoll, head, V(0, 0, 60), standing[head].position);
    run(scene.world, 60);
    kke_ragdoll_get_parts(ragdoll, parts, COUNT(parts), &count);
    kke_ragdoll_get_bodies(ragdoll, bodies, COUNT(bodies), &count);
    kke_ragdoll_is_asleep(ragdoll, &flag);
    EXPECT(!flag && parts[head].position.y < 0.8f && position_of(bodies[head]).y == parts[head].position.y);

    KkeRagdollBlendId blend;
    const int pelvis = capsules[0].bone;
    memcpy(pose, rest, bones * sizeof *pose);
    kke_ragdoll_asset_pose_from_parts(def.asset, parts, count, AT(3, 0, 0), pose, bones);
    float fallen = pose[pelvis].translation.y, upright = rest[pelvis].translation.y;
    EXPECT(fallen < upright - 0.3f);
    kke_ragdoll_blend_create(pose, bones, 1, &blend);
    kke_ragdoll_blend_apply(blend, 0.5f, rest, bones, &flag);
    EXPECT(!flag);
    EXPECT_NEAR(rest[pelvis].translation.y, (fallen + upright) / 2, 0.01f);

    kke_ragdoll_set_parts(ragdoll, standing, count);
    EXPECT_NEAR(position_of(bodies[head]).x, 3, 0.01f);
    kke_ragdoll_remove(ragdoll);
    kke_body_is_valid(bodies[head], &flag);
    EXPECT(!flag);
    kke_ragdoll_blend_destroy(blend);
    kke_ragdoll_asset_destroy(def.asset);
    kke_skeleton_destroy(fit.skeleton);
    kke_world_destroy(scene.world);
}

static void a_ragdoll_can_be_made_of_ones_own_parts(void) {
    KkeWorldId world = empty_space();
    KkeBoneDef bones[2] = {kke_default_bone_def(), kke_default_bone_def()};
    KkeRagdollPartDef parts[2] = {kke_default_ragdoll_part_def(), kke_default_ragdoll_part_def()};
    KkeRagdollAssetDef worm = kke_default_ragdoll_asset_def();
    KkeRagdollDef def = kke_default_ragdoll_def();
    KkeRagdollId ragdoll;
    KkeTransform places[2];
    uint32_t bone_indices[] = {0, 1};
    int32_t parents[2], found;
    char name[8];
    size_t count;
    bones[0].name = "front";
    bones[1].name = "back";
    bones[1].parent = 0;
    bones[1].rest.translation = V(1, 0, 0);
    kke_skeleton_create(bones, 2, &worm.skeleton);
    kke_skeleton_get_parents(worm.skeleton, parents, 2, &count);
    EXPECT(parents[0] == -1 && parents[1] == 0);
    kke_skeleton_get_name(worm.skeleton, 1, name, sizeof name, &count);
    EXPECT(!strcmp(name, "back"));
    kke_skeleton_find(worm.skeleton, "tail", &found);
    EXPECT(found == -1);
    REFUSED(KKE_ERROR_INVALID, "skeleton", kke_ragdoll_asset_create(&worm, &def.asset));

    for (int at = 0; at < 2; at++) {
        parts[at].start = V(at, 0, 0);
        parts[at].end = V(at + 1, 0, 0);
        parts[at].radius = 0.1f;
        parts[at].mass = 2;
        parts[at].bones = &bone_indices[at];
        parts[at].bones_count = 1;
    }
    parts[1].parent = 0;
    parts[1].frame = AT(1, 0, 0);
    parts[1].twist = (KkeInterval){-1, 1};
    worm.parts = parts;
    worm.parts_count = 2;
    kke_ragdoll_asset_create(&worm, &def.asset);
    def.transform = AT(0, 2, 0);
    def.velocity = V(0, 0, 6);
    kke_world_add_ragdoll(world, &def, &ragdoll);
    run(world, 10);
    kke_ragdoll_get_parts(ragdoll, places, 2, &count);
    EXPECT_NEAR(places[1].position.x, 1.5f, 0.01f);
    EXPECT_NEAR(places[1].position.y, 2, 0.01f);
    EXPECT_NEAR(places[1].position.z, 1, 0.05f);
    kke_ragdoll_asset_destroy(def.asset);
    kke_skeleton_destroy(worm.skeleton);
    kke_world_destroy(world);
}

void test_figures(void) {
    a_character_walks_to_a_wall_and_takes_a_blow();
    a_ragdoll_falls_and_gets_up();
    a_ragdoll_can_be_made_of_ones_own_parts();
}
