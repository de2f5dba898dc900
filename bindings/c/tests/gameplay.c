#include "scene.h"

static KkeBreakableId wood;

static KkePieceId piece_numbered(KkePropId prop, uint32_t number) {
    KkePieceId piece;
    kke_prop_find_piece(prop, number, &piece);
    return piece;
}

static KkePieceInfo info_of(KkePieceId piece) {
    KkePieceInfo info;
    kke_piece_get_info(piece, &info);
    return info;
}

static KkePropDamage damage_of(KkePropId prop) {
    KkePropDamage damage;
    kke_prop_get_damage(prop, &damage);
    return damage;
}

static void a_marker_follows_its_half_and_a_late_client_gets_both(void) {
    KkeWorldId world = empty_space(), client = empty_space();
    KkePropId prop = add_prop(world, wood, AT(0, 0, 0)), copy = add_prop(client, wood, AT(0, 0, 0));
    KkeMarkerId marker;
    kke_piece_add_marker(piece_numbered(prop, 0), AT(0, 0.25f, 0.05f), &marker);

    KkeBlade blade = kke_default_blade();
    uint32_t parts;
    blade.point = V(0, 0.15f, 0);
    blade.normal = V(0, 1, 0);
    blade.has_speed = true;
    blade.speed = 2;
    kke_piece_cut(piece_numbered(prop, 0), &blade, &parts);
    EXPECT(parts == 2 && damage_of(prop).pieces == 2);
    EXPECT_NEAR(damage_of(prop).intact_share, 0.75f, 0.01f);
    run(world, 1);

    KkeEvent events[16];
    size_t count, cuts = 0;
    kke_world_get_events(world, events, COUNT(events), &count);
    while (count--)
        cuts += events[count].cause == KKE_CAUSE_CUT && events[count].direction.y > 0.99f;
    EXPECT(cuts == 1);

    KkePieceId top;
    KkeTransform place;
    kke_marker_get_piece(marker, &top);
    kke_marker_get_transform(marker, &place);
    EXPECT(info_of(top).bounds.min.y > 0.14f && place.position.y > 0.255f);
    kke_marker_remove(marker);

    kke_prop_save_state(prop, file.bytes, sizeof file.bytes, &file.count);
    kke_prop_load_state(copy, file.bytes, file.count);
    EXPECT(info_of(piece_numbered(copy, info_of(top).number)).bounds.min.y == info_of(top).bounds.min.y);
    kke_piece_remove(top);
    EXPECT(piece_count(world) == 1);
    kke_world_destroy(client);
    kke_world_destroy(world);
}

static void a_stretched_prop_is_heavier_and_can_be_swept_and_breached(void) {
    KkeWorldId world = empty_space();
    KkePropDef def = kke_default_prop_def();
    KkePropId small = add_prop(world, wood, AT(10, 0, 0)), wide;
    def.asset = wood;
    def.scale = V(3, 1, 1);
    kke_world_add_prop(world, &def, &wide);
    float masses[] = {info_of(piece_numbered(small, 0)).mass_properties.mass,
                      info_of(piece_numbered(wide, 0)).mass_properties.mass};
    EXPECT_NEAR(masses[1] / masses[0], 3, 0.01f);

    KkeBlade blade = kke_default_blade();
    KkeVec3 outline[] = {{-0.45f, -0.1f, 0}, {0.45f, -0.1f, 0}, {0, 0.1f, 0}};
    uint32_t cut;
    blade.kind = KKE_BLADE_KIND_OPENING;
    blade.outline = outline;
    blade.outline_count = COUNT(outline);
    blade.depth = V(0, 0, 0.2f);
    kke_world_cut_all(world, &blade, &cut);
    EXPECT(cut == 1);
    EXPECT_NEAR(damage_of(wide).intact_share, 1 - 0.09f / (1.8f * 0.6f), 0.01f);

    blade.kind = KKE_BLADE_KIND_SWEEP;
    blade.start = (KkeBladeEdge){{9, 0, -1}, {9, 0, 1}};
    blade.end = (KkeBladeEdge){{11, 0, -1}, {11, 0, 1}};
    kke_prop_set_groups(small, (KkeGroups){0, 0});
    kke_world_cut_all(world, &blade, &cut);
    EXPECT(cut == 0);
    kke_prop_set_groups(small, blade.groups);
    kke_world_cut_all(world, &blade, &cut);
    EXPECT(cut == 1 && damage_of(small).pieces == 2);
    kke_world_destroy(world);
}

static void a_prop_that_stands_is_stressed_short_of_its_strength(void) {
    Scene scene = scene_with_ground();
    KkePieceId piece = piece_numbered(add_prop(scene.world, wood, AT(0, 0.3f, 0)), 0);
    static KkeBondStress bonds[1024];
    float stresses[256], worst = 0;
    size_t count;
    run(scene.world, 5);
    kke_piece_get_chunk_stresses(piece, STEP, stresses, COUNT(stresses), &count);
    EXPECT(count == info_of(piece).chunk_count);
    while (count--)
        worst = fmaxf(worst, stresses[count]);
    EXPECT(worst > 0 && worst < 0.1f);
    kke_world_get_bond_stresses(scene.world, STEP, bonds, COUNT(bonds), &count);
    EXPECT(count > 0 && bonds[0].utilization < 0.1f);
    kke_world_destroy(scene.world);
}

void test_gameplay(void) {
    wood = bake_cuboid(KKE_KIND_WOOD, V(0.3f, 0.3f, 0.05f));
    a_marker_follows_its_half_and_a_late_client_gets_both();
    a_stretched_prop_is_heavier_and_can_be_swept_and_breached();
    a_prop_that_stands_is_stressed_short_of_its_strength();
    kke_breakable_destroy(wood);
}
