// Runs every test. With --extremes it also passes huge, tiny and zero numbers.

#include "trials.h"

void test_boundary(void), test_worlds(void), test_shapes(void), test_bodies(void), test_joints(void),
    test_figures(void), test_queries(void), test_baking(void), test_props(void), test_fragments(void),
    test_deformables(void), test_jiggle(void), test_jelly(void), test_vehicles(void), test_water(void),
    test_ropes(void), test_cloth(void), test_gameplay(void), test_manual(void);

int main(int count, char **arguments) {
    trial_start(count > 1 && !strcmp(arguments[1], "--extremes"));
    try_defaults();
    test_worlds();
    test_shapes();
    test_bodies();
    test_joints();
    test_figures();
    test_queries();
    test_baking();
    test_props();
    test_gameplay();
    test_vehicles();
    test_water();
    test_ropes();
    test_cloth();
    test_fragments();
    test_deformables();
    test_jiggle();
    test_jelly();
    test_boundary();
    test_manual();
    trial_finish();
    return 0;
}
