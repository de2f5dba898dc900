// Model files and the bake.

#include "scene.h"

static const char crate_obj[] = "mtllib crate.mtl\no Body\nusemtl Pine\n"
                                "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 1 1\n"
                                "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";

static KkeModelFile model_file(const char *path, const char *text) {
    KkeModelFile entry = kke_default_model_file();
    entry.path = path;
    entry.bytes = (const uint8_t *)text;
    entry.bytes_count = strlen(text);
    return entry;
}

static void a_model_is_read_from_memory_and_baked_by_its_name(void) {
    KkeModelFile files[] = {model_file("crate.mtl", "newmtl Pine\nKd 1 1 1\nmap_Kd pine.png"),
                            model_file("pine.png", "pixels")};
    KkeModelId model;
    KkeModelPart part;
    KkeModelMaterial material;
    char text[200];
    size_t count;
    kke_model_read("crate.obj", (const uint8_t *)crate_obj, strlen(crate_obj), files, COUNT(files), &model);
    kke_model_get_name(model, text, sizeof text, &count);
    EXPECT(!strcmp(text, "crate"));
    kke_model_get_warnings(model, text, sizeof text, &count);
    EXPECT(!*text);
    kke_model_get_parts(model, &part, 1, &count);
    EXPECT(part.triangle_count == 12 && part.material == 0);
    kke_model_get_part_name(model, 0, text, sizeof text, &count);
    EXPECT(!strcmp(text, "Body"));
    kke_model_get_materials(model, &material, 1, &count);
    EXPECT(material.texture == 0 && material.color.w == 1);
    kke_model_get_material_name(model, 0, text, sizeof text, &count);
    EXPECT(!strcmp(text, "Pine"));
    kke_model_get_image_name(model, 0, text, sizeof text, &count);
    EXPECT(!strcmp(text, "pine.png"));
    kke_model_get_image(model, 0, file.bytes, 6, &count);
    EXPECT(!memcmp(file.bytes, "pixels", 6));
    REFUSED(KKE_ERROR_INVALID, "image", kke_model_get_image(model, 1, file.bytes, 6, &count));

    KkeBakeOptions options = kke_default_bake_options();
    KkeKindGuess guess;
    KkeBreakableId crate;
    KkeBreakableInfo info;
    kke_guess_kind("stone_floor", &guess);
    EXPECT(!guess.found);
    kke_guess_kind("SM_Prop_Crate_01", &guess);
    EXPECT(guess.found && guess.kind == KKE_KIND_WOOD);
    kke_model_bake(model, &options, &crate);
    kke_breakable_get_info(crate, &info);
    EXPECT(info.chunk_count > 5 && info.interior_slot == 1);
    EXPECT_NEAR(info.mass_properties.mass, 30, 0.5f);
    kke_breakable_destroy(crate);
    kke_model_destroy(model);
}

static void a_model_is_read_from_disk(void) {
    KkeModelId model;
    KkeMeshId mesh;
    KkeMeshInfo info;
    REFUSED(KKE_ERROR_MODEL, "nothing.obj", kke_model_open(MODELS "/nothing.obj", &model));
    kke_model_open(MODELS "/vase.obj", &model);
    kke_model_acquire_mesh(model, &mesh);
    kke_mesh_get_info(mesh, &info);
    EXPECT(info.triangle_count > 20);
    kke_mesh_destroy(mesh);
    kke_model_destroy(model);
}

static void every_option_reaches_the_bake(void) {
    uint8_t red[] = {255, 0, 0, 255};
    KkeSlotDef slot = kke_default_slot_def();
    KkeNodeDef node = kke_default_node_def();
    KkeBakeOptions options = kke_default_bake_options();
    slot.has_kind = true;
    slot.kind = KKE_KIND_STONE;
    slot.texture = red;
    slot.texture_count = 4;
    slot.texture_width = slot.texture_height = 1;
    node.name = "block";
    node.triangle_count = 12;
    options.name = "thing";
    options.slots = &slot;
    options.slots_count = 1;
    options.nodes = &node;
    options.nodes_count = 1;
    options.kind = KKE_KIND_STONE;
    options.mass = 50;
    options.scale = V(2, 1, 1);
    options.wall_thickness = INFINITY;
    options.pattern = KKE_PATTERN_CELLS;
    options.cells.size = 0.25f;

    KkeMeshId mesh;
    KkeBreakableId asset, loaded;
    KkeBreakableInfo info, loaded_info;
    kke_mesh_create_cuboid(V(0.2f, 0.2f, 0.2f), &mesh);
    kke_mesh_bake(mesh, &options, &asset);
    kke_breakable_get_info(asset, &info);
    EXPECT(info.kind == KKE_KIND_STONE && info.chunk_count > 3 && info.chunk_count < 14);
    EXPECT_NEAR(info.mass_properties.mass, 50, 0.01f);
    EXPECT_NEAR(info.bounds.max.x, 0.4f, 1e-5f);
    options.max_size = 0.1f;
    REFUSED(KKE_ERROR_BAKE, "maximum size", kke_mesh_bake(mesh, &options, &loaded));
    kke_mesh_destroy(mesh);

    kke_breakable_save(asset, file.bytes, sizeof file.bytes, &file.count);
    kke_breakable_load(file.bytes, file.count, &loaded);
    kke_breakable_get_info(loaded, &loaded_info);
    EXPECT(loaded_info.asset_id == info.asset_id);

    // Cracks take the texture's colour.
    static KkeVec4 colors[4096];
    KkeFragmentId whole;
    size_t count, reddish = 0;
    kke_fragment_create(loaded, NULL, 0, &whole);
    kke_fragment_acquire_chunk_mesh(whole, 0, &mesh);
    kke_mesh_get_colors(mesh, colors, COUNT(colors), &count);
    for (size_t at = 0; at < count; at++)
        reddish += colors[at].x > 2 * colors[at].y;
    EXPECT(reddish > 0);
    kke_mesh_destroy(mesh);
    kke_fragment_destroy(whole);
    kke_breakable_destroy(asset);
    kke_breakable_destroy(loaded);
}

void test_baking(void) {
    a_model_is_read_from_memory_and_baked_by_its_name();
    a_model_is_read_from_disk();
    every_option_reaches_the_bake();
}
