#include "scene.h"

static KkeVehicleDef on_a_chassis(KkeWorldId world, float x) {
    KkeBodyDef body = kke_default_body_def();
    KkeVehicleDef def = kke_default_vehicle_def();
    kke_shape_create_cuboid(V(0.85f, 0.4f, 2.1f), &body.shape);
    body.transform = AT(x, 0.65f, 0);
    body.mass = 1400;
    kke_world_add_body(world, &body, &def.chassis);
    kke_shape_destroy(body.shape);
    return def;
}

static void a_car_stands_on_its_wheels_drives_and_loses_one(void) {
    Scene scene = scene_with_ground();
    KkeVehicleDef def = on_a_chassis(scene.world, 0);
    KkeVehicleId car;
    def.front_left = V(0.78f, -0.32f, 1.35f);
    def.rear_left = V(0.78f, -0.32f, -1.35f);
    def.radius = 0.33f;
    kke_world_add_vehicle(scene.world, &def, &car);
    run(scene.world, 30);

    KkeWheel wheels[4];
    size_t count;
    kke_vehicle_get_wheels(car, wheels, COUNT(wheels), &count);
    EXPECT(count == 4 && same_body(wheels[1].ground, scene.ground) && wheels[1].transform.position.x == -0.78f);
    EXPECT_NEAR(wheels[1].force.y, 1400 * 9.81f / 4, 50);

    KkeControls controls = kke_default_controls();
    KkeVehicleState state;
    controls.throttle = 1;
    kke_vehicle_set_controls(car, &controls);
    run(scene.world, 60);
    kke_vehicle_get_state(car, &state);
    EXPECT(state.speed > 2 && state.gear == 1 && state.rpm > def.idle_rpm && same_body(state.chassis, def.chassis));

    KkeBodyId wheel;
    kke_vehicle_detach_wheel(car, 0, &wheel);
    kke_vehicle_get_wheels(car, wheels, COUNT(wheels), &count);
    EXPECT(!wheels[0].is_attached && position_of(wheel).x > 0.7f);
    kke_vehicle_remove(car);
    kke_world_get_vehicles(scene.world, NULL, 0, &count);
    EXPECT(count == 0);
    kke_world_destroy(scene.world);
}

static void a_tricycle_of_ones_own_goes_backwards(void) {
    Scene scene = scene_with_ground();
    KkeVehicleDef def = on_a_chassis(scene.world, 0);
    KkeVec3 places[] = {{0, -0.32f, 1.6f}, {0.8f, -0.32f, -0.8f}, {-0.8f, -0.32f, -0.8f}};
    KkeWheelDef wheels[3];
    float gears[] = {10, 5};
    for (size_t at = 0; at < COUNT(wheels); at++) {
        wheels[at] = kke_default_wheel_def();
        wheels[at].position = places[at];
        wheels[at].radius = 0.33f;
        wheels[at].drive = at > 0;
    }
    def.wheels = wheels;
    def.wheels_count = COUNT(wheels);
    def.gears = gears;
    def.gears_count = COUNT(gears);

    KkeVehicleId tricycle;
    KkeControls controls = kke_default_controls();
    kke_world_add_vehicle(scene.world, &def, &tricycle);
    controls.throttle = 1;
    controls.has_gear = true;
    controls.gear = 3;
    REFUSED(KKE_ERROR_INVALID, "gear", kke_vehicle_set_controls(tricycle, &controls));
    controls.gear = -1;
    kke_vehicle_set_controls(tricycle, &controls);
    run(scene.world, 60);
    EXPECT(velocity_of(def.chassis).z < -1);
    kke_world_destroy(scene.world);
}

void test_vehicles(void) {
    a_car_stands_on_its_wheels_drives_and_loses_one();
    a_tricycle_of_ones_own_goes_backwards();
}
