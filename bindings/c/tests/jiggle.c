#include "scene.h"

enum { BONES = 3 };

static KkeSkeletonId skeleton;
static KkeRigSetupId setup;
static KkeBoneTransform rest[BONES];

// Hips with two strands, which are linked, and a zone.
static void set_up_by_hand(void) {
    KkeBoneDef bones[BONES] = {kke_default_bone_def(), kke_default_bone_def(), kke_default_bone_def()};
    KkeChainDef chain = kke_default_chain_def();
    KkeZoneDef zone = kke_default_zone_def();
    KkeCollider ball = kke_default_collider();
    KkeSettingsAlong tip;
    KkeChain chains[4];
    size_t count;
    bones[0].name = "hips";
    bones[0].rest.translation = V(0, 1, 0);
    bones[1].name = "left";
    bones[1].parent = 0;
    bones[1].rest.translation = V(0.1f, 0, -0.1f);
    bones[2].name = "right";
    bones[2].parent = 0;
    bones[2].rest.translation = V(-0.1f, 0, -0.1f);
    kke_skeleton_create(bones, BONES, &skeleton);
    kke_skeleton_get_rest(skeleton, rest, BONES, &count);

    kke_rig_setup_create(&setup);
    kke_jiggle_settings_from_preset(KKE_JIGGLE_PRESET_HAIR, &tip.settings);
    tip.share = 1;
    chain.along = &tip;
    chain.along_count = 1;
    chain.has_tip = true;
    chain.tip = V(0, 0, -0.3f);
    for (chain.root = 0; chain.root < BONES; chain.root++)
        kke_rig_setup_add_chain(setup, &chain);
    chain.root = 2;
    chain.settings = tip.settings;
    kke_rig_setup_add_chain(setup, &chain);
    kke_rig_setup_add_link(setup, 0, 1, 0.5f);
    kke_rig_setup_add_link(setup, 1, 2, 0.5f);
    kke_rig_setup_remove_chain(setup, 0);
    kke_rig_setup_get_chains(setup, chains, COUNT(chains), &count);
    EXPECT(count == 2 && chains[1].settings.stiffness == 0.15f);

    zone.center = V(0, 1, 0.1f);
    zone.radius = 0.2f;
    kke_rig_setup_add_zone(setup, &zone);
    ball.point = V(0, 1, 0);
    ball.radius = 0.05f;
    ball.bone = 0;
    kke_rig_setup_add_collider(setup, &ball);
    kke_rig_setup_set_size(setup, 1.8f);
    kke_rig_setup_set_teleport_distance(setup, 3);
}

static KkePlacement hop(int frame) {
    KkePlacement placement = kke_default_placement();
    placement.transform = AT(0, 0.1f * (frame % 8), 0);
    return placement;
}

static void swing(KkeRigId rig, KkeBoneTransform *pose) {
    KkeSurroundings around = kke_default_surroundings();
    KkeCollider floor = kke_default_collider();
    floor.kind = KKE_COLLIDER_KIND_PLANE;
    floor.point = V(0, -9, 0);
    around.colliders = &floor;
    around.colliders_count = 1;
    for (int frame = 0; frame < 12; frame++) {
        KkePlacement placement = hop(frame);
        memcpy(pose, rest, sizeof rest);
        kke_rig_update(rig, pose, BONES, &placement, STEP, &around);
    }
}

static void a_rig_swings_and_its_copies_go_on_alike(KkeBoneTransform *pose) {
    KkeRigId rig, clone, loaded;
    KkeAssetsId assets;
    KkeZoneOffset zone;
    KkeDebugPoint points[2];
    uint64_t hashes[3];
    size_t count;
    bool is_asleep;
    kke_rig_create(skeleton, setup, &rig);
    swing(rig, pose);
    kke_rig_is_asleep(rig, &is_asleep);
    kke_rig_get_points(rig, points, 2, &count);
    EXPECT(!is_asleep && fabsf(pose[1].rotation.x) > 0.01f && pose[0].rotation.w == 1 && points[0].swing > 0.02f);
    kke_rig_get_zones(rig, &zone, 1, &count);
    KkeVec3 skin = zone.center;
    kke_apply_zones(&zone, 1, &skin, 1);
    EXPECT(zone.offset.y != 0);
    EXPECT_NEAR(skin.y, zone.center.y + zone.offset.y, 1e-6f);

    KkeBoneTransform later[BONES];
    kke_assets_create(&assets);
    kke_assets_add_rig(assets, "tails", rig);
    kke_rig_clone(rig, &clone);
    kke_rig_save(rig, assets, file.bytes, sizeof file.bytes, &file.count);
    kke_rig_load(file.bytes, file.count, assets, &loaded);
    swing(rig, later);
    swing(clone, later);
    swing(loaded, later);
    kke_rig_get_state_hash(rig, &hashes[0]);
    kke_rig_get_state_hash(clone, &hashes[1]);
    kke_rig_get_state_hash(loaded, &hashes[2]);
    EXPECT(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
    KkePlacement placement = hop(12);
    memcpy(later, rest, sizeof rest);
    kke_rig_reset(rig);
    kke_rig_update(rig, later, BONES, &placement, STEP, NULL);
    EXPECT_NEAR(later[1].rotation.x, 0, 0.005f);
    kke_rig_destroy(rig);
    kke_rig_destroy(clone);
    kke_rig_destroy(loaded);
    kke_assets_destroy(assets);
}

static void a_crowd_matches_a_rig_and_passes_over_a_bad_pose(const KkeBoneTransform *alone) {
    enum { CHARACTERS = 70 };
    static KkeBoneTransform poses[CHARACTERS][BONES];
    static KkePlacement placements[CHARACTERS];
    KkeCrowdId crowd, clone, loaded;
    KkeCrowdReport report;
    KkeAssetsId assets;
    uint64_t hashes[2];
    size_t count;
    kke_crowd_create(skeleton, setup, 1, &crowd);
    kke_crowd_resize(crowd, CHARACTERS);
    for (int frame = 0; frame < 12; frame++) {
        for (int at = 0; at < CHARACTERS; at++) {
            placements[at] = hop(frame);
            memcpy(poses[at], rest, sizeof rest);
        }
        placements[5].transform.position.x = NAN;
        kke_crowd_update(crowd, *poses, CHARACTERS * BONES, placements, CHARACTERS, STEP, NULL, &report);
    }
    EXPECT(report.refused == 1 && !memcmp(poses[69], alone, sizeof rest) && !memcmp(poses[5], rest, sizeof rest));
    kke_crowd_get_zones(crowd, NULL, 0, &count);
    EXPECT(count == CHARACTERS);

    kke_assets_create(&assets);
    kke_assets_add_crowd(assets, "tails", crowd);
    kke_crowd_clone(crowd, &clone);
    kke_crowd_save(crowd, assets, file.bytes, sizeof file.bytes, &file.count);
    kke_crowd_load(file.bytes, file.count, assets, &loaded);
    kke_crowd_get_state_hash(clone, &hashes[0]);
    kke_crowd_get_state_hash(loaded, &hashes[1]);
    EXPECT(hashes[0] == hashes[1]);
    REFUSED(KKE_ERROR_INVALID, "character", kke_crowd_reset(crowd, CHARACTERS));
    kke_crowd_reset(crowd, 0);
    kke_crowd_destroy(crowd);
    kke_crowd_destroy(clone);
    kke_crowd_destroy(loaded);
    kke_assets_destroy(assets);
}

static void a_whole_character_is_set_up_in_one_call(void) {
    KkeSetupOptions options = kke_default_setup_options();
    KkeSkinVertex skin = {{0, 1, 0.1f}, {0, 0, 1}, 0, 0, 0, 0, {1, 0, 0, 0}};
    KkeSkeletonId person, horse;
    KkeRigSetupId found;
    char missing[200];
    size_t before, after, count;
    kke_skeleton_create_mannequin(&person);
    kke_skeleton_get_parents(person, NULL, 0, &before);
    kke_skeleton_set_up(person, &skin, 1, &options, &found);
    kke_rig_setup_get_missing(found, missing, sizeof missing, &count);
    EXPECT(strstr(missing, "left breast"));
    kke_rig_setup_destroy(found);
    kke_skeleton_destroy(person);

    kke_skeleton_create_mannequin(&person);
    kke_skeleton_set_up(person, NULL, 0, NULL, &found);
    kke_rig_setup_get_missing(found, missing, sizeof missing, &count);
    kke_skeleton_get_parents(person, NULL, 0, &after);
    EXPECT(!*missing && after == before + 4);
    kke_rig_setup_destroy(found);
    kke_skeleton_destroy(person);

    kke_skeleton_create_horse(&horse);
    kke_skeleton_set_up(horse, NULL, 0, NULL, &found);
    kke_rig_setup_get_chains(found, NULL, 0, &count);
    EXPECT(count > 0);
    kke_rig_setup_destroy(found);
    kke_skeleton_destroy(horse);
}

void test_jiggle(void) {
    KkeBoneTransform swung[BONES];
    set_up_by_hand();
    a_rig_swings_and_its_copies_go_on_alike(swung);
    a_crowd_matches_a_rig_and_passes_over_a_bad_pose(swung);
    a_whole_character_is_set_up_in_one_call();
    kke_rig_setup_destroy(setup);
    kke_skeleton_destroy(skeleton);
}
