// Breaking a wall with no world. It is 2 m square and 0.2 m thick, and held at its foot.

#include "scene.h"

static KkeFragmentId wall;
static KkeFragmentInfo whole;

// Applies and destroys an evaluation. Checks that no mass is lost, and gives the number of loose parts.
static size_t loose_parts(KkeEvaluationId evaluation) {
    static KkeIsland islands[512];
    KkeConditions conditions = kke_default_conditions();
    KkeDamagedId damaged;
    KkeDamagedInfo info;
    KkeFragmentInfo part;
    size_t count, loose = 0;
    float mass = 0;
    kke_fragment_apply(wall, &evaluation, 1, &conditions, &damaged);
    kke_damaged_get_info(damaged, &info);
    kke_damaged_split(damaged, islands, COUNT(islands), &count);
    for (size_t at = 0; at < count; at++) {
        kke_fragment_get_info(islands[at].fragment, &part);
        kke_fragment_destroy(islands[at].fragment);
        mass += part.mass_properties.mass;
        loose += !part.is_held;
    }
    EXPECT(count == info.island_count && (loose == 0 || info.work > 0));
    EXPECT_NEAR(mass, whole.mass_properties.mass, 0.01f * mass);
    kke_damaged_destroy(damaged);
    kke_evaluation_destroy(evaluation);
    return loose;
}

static void only_a_hard_strike_breaks_it(void) {
    KkeStrike strike = kke_default_strike();
    KkeEvaluationId evaluation;
    KkeEvaluationInfo info;
    bool shrugs;
    strike.point = V(0, 0.3f, 0.1f);
    strike.direction = V(0, 0, -2);
    strike.speed = 12;
    strike.energy = 1;
    kke_fragment_shrugs_off(wall, 1, 1, &shrugs);
    EXPECT(shrugs);
    kke_fragment_evaluate_strike(wall, &strike, NULL, &evaluation);
    kke_evaluation_get_info(evaluation, &info);
    EXPECT(info.command_count == 0 && loose_parts(evaluation) == 0);

    strike.energy = 3e4f;
    kke_fragment_evaluate_strike(wall, &strike, NULL, &evaluation);
    kke_evaluation_get_info(evaluation, &info);
    EXPECT(info.command_count > 0 && info.utilization > 1 && info.absorbed <= 3e4f && loose_parts(evaluation) > 0);
}

static void every_other_load_breaks_it(void) {
    KkePatchForce push = {{0, 0.9f, 0.1f}, {0, 0, -1}, {0, 0, -1e6f}, 0.1f};
    KkeBlast blast = kke_default_blast();
    KkeCharge charge = kke_default_charge();
    KkeStrain strain = kke_default_strain();
    KkeVec3 overlap = V(0, 0.8f, 0.09f);
    KkeEvaluationId evaluation;
    blast.center = charge.center = V(0, 0, 0.5f);
    blast.radius = 3;
    blast.speed = 60;
    charge.tnt = 10;
    strain.half_extents = V(2, 2, 2);
    strain.stress = 1e8f;
    kke_fragment_evaluate_forces(wall, NULL, 0, NULL, &evaluation);
    EXPECT(loose_parts(evaluation) == 0);
    kke_fragment_evaluate_forces(wall, &push, 1, NULL, &evaluation);
    EXPECT(loose_parts(evaluation) > 0);
    kke_fragment_evaluate_blast(wall, &blast, NULL, &evaluation);
    EXPECT(loose_parts(evaluation) > 0);
    kke_fragment_evaluate_charge(wall, &charge, NULL, &evaluation);
    EXPECT(loose_parts(evaluation) > 0);
    kke_fragment_evaluate_strain(wall, &strain, NULL, &evaluation);
    EXPECT(loose_parts(evaluation) > 3);
    kke_fragment_evaluate_ram(wall, &overlap, 1, V(0, 0, -1), 0.05f, NULL, &evaluation);
    EXPECT(loose_parts(evaluation) > 0);
    kke_fragment_evaluate_snap(wall, V(0, 0.3f, 0), V(0, 1, 0), NULL, &evaluation);
    EXPECT(loose_parts(evaluation) > 0);
    kke_fragment_evaluate_shatter(wall, V(0, 0, 0), NULL, &evaluation);
    EXPECT(loose_parts(evaluation) > 3);
}

static void a_rule_of_ones_own_frees_the_highest_chunk(void) {
    KkeChunk chunks[64];
    KkeBond bonds[256];
    uint32_t chosen[256], top = 0, freed = 0;
    KkeEvaluationId evaluation;
    size_t count;
    kke_fragment_get_chunks(wall, chunks, COUNT(chunks), &count);
    EXPECT(count == whole.chunk_count);
    for (uint32_t at = 0; at < count; at++)
        top = chunks[at].bounds.min.y > chunks[top].bounds.min.y ? at : top;
    kke_fragment_get_bonds(wall, bonds, COUNT(bonds), &count);
    for (uint32_t at = 0; at < count; at++) {
        if (bonds[at].chunk_a == top || bonds[at].chunk_b == top)
            chosen[freed++] = at;
    }
    kke_fragment_choose_bonds(wall, chosen, freed, &evaluation);
    EXPECT(loose_parts(evaluation) == 1);
    chosen[0] = (uint32_t)count;
    REFUSED(KKE_ERROR_INVALID, "bond", kke_fragment_choose_bonds(wall, chosen, 1, &evaluation));
}

static void an_evaluation_fits_only_its_own_fragment(KkeBreakableId asset) {
    KkeFragmentId other;
    KkeEvaluationId evaluation;
    KkeDamagedId damaged;
    kke_fragment_create(asset, NULL, 0, &other);
    kke_fragment_evaluate_shatter(other, V(0, 0, 0), NULL, &evaluation);
    REFUSED(KKE_ERROR_FOREIGN, "another fragment", kke_fragment_apply(wall, &evaluation, 1, NULL, &damaged));
    kke_evaluation_destroy(evaluation);
    kke_fragment_destroy(other);
}

void test_fragments(void) {
    KkeBreakableId asset = bake_cuboid(KKE_KIND_STONE, V(1, 1, 0.1f));
    KkeAabb footing = {{-2, -2, -2}, {2, -0.99f, 2}};
    KkeMeshId mesh;
    KkeMeshInfo drawn;
    KkeShapeId collider;
    KkeShapeInfo solid;
    kke_fragment_create(asset, &footing, 1, &wall);
    kke_fragment_get_info(wall, &whole);
    EXPECT(whole.is_held);
    EXPECT_NEAR(whole.mass_properties.mass, 2000, 1);
    kke_fragment_acquire_mesh(wall, &mesh);
    kke_mesh_get_info(mesh, &drawn);
    EXPECT(drawn.triangle_count == 12);
    kke_fragment_acquire_collider(wall, &collider);
    kke_shape_get_info(collider, &solid);
    EXPECT_NEAR(solid.bounds.max.z, 0.1f, 0.01f);

    only_a_hard_strike_breaks_it();
    every_other_load_breaks_it();
    a_rule_of_ones_own_frees_the_highest_chunk();
    an_evaluation_fits_only_its_own_fragment(asset);
    kke_mesh_destroy(mesh);
    kke_shape_destroy(collider);
    kke_fragment_destroy(wall);
    kke_breakable_destroy(asset);
}
