#include "scene.h"

void test_water(void) {
    Scene scene = scene_with_ground();
    KkeWaterDef def = kke_default_water_def(), read = def;
    KkeWaterId pond;
    KkeWaterDepth found;
    def.bounds = (KkeAabb){{-9, 0, -9}, {9, 1, 9}};
    def.density = 40;
    kke_world_add_water(scene.world, &def, &pond);
    def.bounds.max.y = 2;
    kke_water_set_def(pond, &def);
    kke_water_get_def(pond, &read);
    kke_world_water_at(scene.world, V(0, 0.5f, 0), &found);
    EXPECT(read.density == 40 && found.depth == 1.5f && !memcmp(&found.water, &pond, sizeof pond));

    // A quarter of the cube displaces its 10 kg.
    KkeBodyId cube = add_cube(scene.world, 0, 2.25f, 0);
    run(scene.world, 30);
    EXPECT_NEAR(position_of(cube).y, 2.25f, 0.01f);
    kke_water_remove(pond);
    run(scene.world, 30);
    EXPECT(position_of(cube).y < 1.5f);
    kke_world_destroy(scene.world);
}
