#include "scene.h"

// Destroys the shape too.
static void expect_volume(KkeShapeId shape, KkeShapeKind kind, float volume) {
    KkeShapeInfo info;
    KkeMassProperties mass;
    kke_shape_get_info(shape, &info);
    kke_shape_get_mass_properties(shape, 2, &mass);
    EXPECT(info.kind == kind);
    EXPECT_NEAR(mass.mass, 2 * volume, 1e-4f * volume);
    kke_shape_destroy(shape);
}

static void shapes_have_their_volumes(void) {
    const float pi = 3.14159265f;
    KkeVec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.1f, 0.1f, 0.1f}}, corners[8];
    uint32_t indices[16];
    KkeShapeId shape, hull;
    size_t count;
    kke_shape_create_sphere(2, &shape);
    expect_volume(shape, KKE_SHAPE_KIND_SPHERE, 32 * pi / 3);
    kke_shape_create_cuboid(V(1, 2, 3), &shape);
    expect_volume(shape, KKE_SHAPE_KIND_CUBOID, 48);
    kke_shape_create_cylinder(2, 1, &shape);
    expect_volume(shape, KKE_SHAPE_KIND_CYLINDER, 4 * pi);
    kke_shape_create_capsule(2, 1, &shape);
    expect_volume(shape, KKE_SHAPE_KIND_CAPSULE, 16 * pi / 3);
    REFUSED(KKE_ERROR_INVALID, "radius", kke_shape_create_sphere(-1, &shape));
    REFUSED(KKE_ERROR_INVALID, "hull", kke_shape_create_hull(points, 3, 0, &hull));

    kke_shape_create_hull(points, COUNT(points), 0, &hull);
    kke_shape_get_corners(hull, corners, COUNT(corners), &count);
    EXPECT(count == 4);
    kke_shape_get_indices(hull, indices, COUNT(indices), &count);
    EXPECT(count == 12);

    KkePlacedShape parts[] = {{AT(0, 0, 0), hull}, {AT(5, 0, 0), hull}};
    kke_shape_create_compound(parts, COUNT(parts), &shape);
    kke_shape_save(shape, file.bytes, sizeof file.bytes, &file.count);
    kke_shape_destroy(shape);
    kke_shape_destroy(hull);
    kke_shape_load(file.bytes, file.count, &shape);
    REFUSED(KKE_ERROR_CAPACITY, "room for 1", kke_shape_acquire_parts(shape, parts, 1, &count));
    kke_shape_acquire_parts(shape, parts, COUNT(parts), &count);
    EXPECT(count == 2 && parts[1].transform.position.x == 5);
    expect_volume(shape, KKE_SHAPE_KIND_COMPOUND, 2.0f / 6);
    expect_volume(parts[0].shape, KKE_SHAPE_KIND_HULL, 1.0f / 6);
    kke_shape_destroy(parts[1].shape);
}

static void a_mesh_gives_back_what_it_was_given(void) {
    KkeVec3 positions[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {5, 0, 0}, {5, 0, 1}, {6, 0, 0}}, normals[6], vectors[6];
    KkeVec2 uvs[6] = {{NAN, 1}, {0.5f, 1}};
    KkeVec4 tangents[6], colors[6];
    uint32_t indices[] = {0, 1, 2, 3, 4, 5}, slots[] = {0, 3}, numbers[6];
    for (int at = 0; at < 6; at++) {
        normals[at] = V(0, 1, 0);
        tangents[at] = (KkeVec4){0, 0, 1, -1};
        colors[at] = (KkeVec4){1, 0, 0, 0.5f};
    }
    KkeMeshDef def = kke_default_mesh_def();
    def.positions = positions;
    def.normals = normals;
    def.uvs = uvs;
    def.tangents = tangents;
    def.colors = colors;
    def.positions_count = def.normals_count = def.uvs_count = def.tangents_count = def.colors_count = 6;
    def.indices = indices;
    def.indices_count = 5;
    def.slots = slots;
    def.slots_count = 2;

    KkeMeshId mesh, things[2];
    KkeMeshInfo info;
    size_t count;
    REFUSED(KKE_ERROR_INVALID, "multiple of 3", kke_mesh_create(&def, &mesh));
    def.indices_count = 6;
    kke_mesh_create(&def, &mesh);
    kke_mesh_get_info(mesh, &info);
    EXPECT(info.vertex_count == 6 && info.triangle_count == 2 && info.bounds.max.x == 6);
    kke_mesh_get_positions(mesh, vectors, 6, &count);
    EXPECT(!memcmp(vectors, positions, sizeof vectors));
    kke_mesh_get_normals(mesh, vectors, 6, &count);
    EXPECT(!memcmp(vectors, normals, sizeof vectors));
    kke_mesh_get_indices(mesh, numbers, 6, &count);
    EXPECT(!memcmp(numbers, indices, sizeof numbers));
    kke_mesh_get_slots(mesh, numbers, 6, &count);
    EXPECT(count == 2 && numbers[1] == 3);
    kke_mesh_get_uvs(mesh, uvs, 6, &count);
    EXPECT(uvs[0].x == 0 && uvs[1].x == 0.5f);
    kke_mesh_get_tangents(mesh, colors, 6, &count);
    EXPECT(colors[5].w == -1);
    kke_mesh_get_colors(mesh, colors, 6, &count);
    EXPECT(colors[5].w == 0.5f);
    kke_mesh_split(mesh, things, 2, &count);
    EXPECT(count == 2);
    kke_mesh_destroy(things[0]);
    kke_mesh_destroy(things[1]);

    KkeShapeId shape;
    kke_shape_create_mesh(mesh, &shape);
    kke_shape_get_corners(shape, vectors, 6, &count);
    EXPECT(count == 6 && vectors[5].x == 6);
    kke_shape_destroy(shape);
    kke_mesh_destroy(mesh);
}

static void each_triangle_of_a_terrain_has_its_material(void) {
    KkeWorldId world = empty_space();
    float heights[] = {1, 1, 1, 1, 1, 1};
    uint32_t indices[] = {0, 0, 1, 1};
    KkeMaterial materials[2], found;
    KkeShapeId terrain;
    kke_material_from_preset(KKE_PRESET_RUBBER, &materials[0]);
    kke_material_from_preset(KKE_PRESET_GLASS, &materials[1]);
    kke_shape_create_height_field(heights, COUNT(heights), 3, (KkeVec2){2, 2}, &terrain);
    KkeBodyId body = add_shape(world, terrain, KKE_MOTION_STATIC, AT(0, 0, 0));
    kke_body_set_triangle_materials(body, materials, 2, indices, 4);
    kke_body_get_material_at(body, V(-1, 1, 0), &found);
    EXPECT(found.friction == 0.9f);
    kke_body_get_material_at(body, V(1, 1, 0), &found);
    EXPECT(found.friction == 0.5f);

    KkeContact contacts[4];
    KkeContactMaterials met;
    size_t count;
    add_cube(world, 1, 1.5f, 0);
    kke_world_set_gravity(world, V(0, -10, 0));
    run(world, 3);
    kke_world_get_contacts(world, contacts, COUNT(contacts), &count);
    EXPECT(count > 0 && contacts[0].triangle >= 2);
    kke_contact_get_materials(contacts[0], &met);
    EXPECT((same_body(contacts[0].body_a, body) ? met.a : met.b).friction == 0.5f);
    kke_world_destroy(world);
}

void test_shapes(void) {
    shapes_have_their_volumes();
    a_mesh_gives_back_what_it_was_given();
    each_triangle_of_a_terrain_has_its_material();
}
