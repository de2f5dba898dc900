// Every query is asked of two cubes of 1 m, whose middles are at x = 3 and x = 6.

#include "scene.h"

static void rays_stop_at_the_first_face_that_they_may_hit(KkeWorldId world, KkeBodyId first, KkeBodyId second) {
    KkeRay ray = ray_along(V(0, 0, 0), V(2, 0, 0));
    KkeFilter filter = kke_default_filter();
    KkeRayHit hit;
    KkeBodyPoint point, crossed[4];
    size_t count;
    kke_world_raycast(world, &ray, NULL, &hit);
    EXPECT(hit.found && same_body(hit.body, first) && hit.distance == 2.5f && hit.normal.x == -1 &&
           !hit.piece.world.value);
    kke_world_cast_ray_all(world, &ray, &filter, crossed, COUNT(crossed), &count);
    EXPECT(count == 4);
    EXPECT_NEAR(crossed[3].distance, 6.5f, 1e-4f);

    ray.ignore = first;
    kke_world_cast_ray(world, &ray, &filter, &point);
    EXPECT(same_body(point.body, second) && point.distance == 5.5f);
    filter.ignore = &second;
    filter.ignore_count = 1;
    kke_world_raycast(world, &ray, &filter, &hit);
    EXPECT(!hit.found);

    // Enough for the workers to share them.
    static KkeRay rays[300];
    static KkeRayHit hits[300];
    for (size_t at = 0; at < COUNT(rays); at++)
        rays[at] = ray_along(V(at % 2 ? 3 : 4.5f, 2, 0), V(0, -1, 0));
    EXPECT((kke_world_raycast_batch)(world, rays, COUNT(rays), NULL, hits, COUNT(hits), &count) == KKE_OK);
    EXPECT(count == 300 && !hits[298].found && hits[299].distance == 1.5f);
    kke_world_raycast_batch(world, rays, 2, &filter, hits, 2, &count);
    EXPECT(count == 2 && hits[1].found);
}

static void a_ball_finds_what_is_near_it(KkeWorldId world, KkeBodyId first, KkeBodyId second) {
    KkeFilter filter = kke_default_filter();
    KkeAabb around_second = {{5, -1, -1}, {7, 1, 1}};
    KkeShapeId ball;
    KkeShapeHit hits[2];
    KkeBodyPoint point;
    KkeBodyId bodies[2];
    size_t count;
    kke_shape_create_sphere(0.5f, &ball);
    kke_world_cast_shape(world, ball, AT(0, 0, 0), V(10, 0, 0), &filter, hits);
    EXPECT(hits[0].found && same_body(hits[0].body, first));
    EXPECT_NEAR(hits[0].share, 0.2f, 1e-3f);
    kke_world_cast_shape_all(world, ball, AT(0, 0, 0), V(10, 0, 0), &filter, hits, 2, &count);
    EXPECT(count == 2);
    EXPECT_NEAR(hits[1].share, 0.5f, 1e-3f);

    kke_world_closest_point(world, V(9, 0, 0), INFINITY, &filter, &point);
    EXPECT_NEAR(point.distance, 2.5f, 1e-4f);
    kke_world_closest_to_shape(world, ball, AT(9, 0, 0), 5, &filter, &point);
    EXPECT_NEAR(point.distance, 2, 1e-4f);
    kke_world_closest_point(world, V(9, 0, 0), 1, NULL, &point);
    EXPECT(!point.found);

    kke_world_overlaps(world, ball, AT(2.2f, 0, 0), &filter, bodies, 2, &count);
    EXPECT(count == 1 && same_body(*bodies, first));
    kke_world_bodies_in(world, around_second, &filter, bodies, 2, &count);
    EXPECT(count == 1 && same_body(*bodies, second));
    kke_world_query_bounds(world, around_second, bodies, 2, &count);
    EXPECT(count == 1);
    filter.dynamic = false;
    kke_world_bodies_in(world, around_second, &filter, bodies, 2, &count);
    EXPECT(count == 0);
    kke_shape_destroy(ball);
}

void test_queries(void) {
    KkeWorldId world = empty_space();
    KkeBodyId first = add_cube(world, 3, 0, 0), second = add_cube(world, 6, 0, 0);
    rays_stop_at_the_first_face_that_they_may_hit(world, first, second);
    a_ball_finds_what_is_near_it(world, first, second);
    kke_world_destroy(world);
}
