// The scene of smash.c in C++17, with three small helpers: exceptions, ids that destroy themselves, and vectors.

#include <cfenv>
#include <cinttypes>
#include <cstdio>
#include <kke.h>
#include <stdexcept>
#include <vector>

namespace {

void check(KkeStatus status) {
    if (status != KKE_OK)
        throw std::runtime_error(kke_last_error());
}

template <typename Id, KkeStatus (*destroy)(Id)> class Owned {
  public:
    template <typename Create, typename... Arguments> explicit Owned(Create create, Arguments... arguments) {
        check(create(arguments..., &id));
    }
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() {
        destroy(id);
    }
    operator Id() const {
        return id;
    }

  private:
    Id id{};
};

using Breakable = Owned<KkeBreakableId, kke_breakable_destroy>;
using Mesh = Owned<KkeMeshId, kke_mesh_destroy>;
using Shape = Owned<KkeShapeId, kke_shape_destroy>;
using World = Owned<KkeWorldId, kke_world_destroy>;

template <typename Item, typename Get, typename... Arguments> std::vector<Item> list(Get get, Arguments... arguments) {
    size_t count = 0;
    check(get(arguments..., nullptr, 0, &count));
    std::vector<Item> items(count);
    check(get(arguments..., items.data(), items.size(), &count));
    return items;
}

void build(KkeWorldId world) {
    KkeBodyId body;
    KkeBodyDef ground = kke_default_body_def();
    const Shape plane(kke_shape_create_half_space, KkeVec3{0, 1, 0});
    ground.shape = plane;
    ground.motion = KKE_MOTION_STATIC;
    check(kke_world_add_body(world, &ground, &body));

    KkeBakeOptions options = kke_default_bake_options();
    options.kind = KKE_KIND_STONE;
    options.chunk_scale = 0.6f;
    const Mesh mesh(kke_mesh_create_cuboid, KkeVec3{0.1f, 0.8f, 0.8f});
    const Breakable asset(kke_mesh_bake, KkeMeshId(mesh), &options);
    KkePropId prop;
    KkePropDef wall = kke_default_prop_def();
    wall.asset = asset;
    wall.transform.position = {0, 0.8f, 0};
    wall.arm_after = 0;
    check(kke_world_add_prop(world, &wall, &prop));

    KkeBodyDef ball = kke_default_body_def();
    const Shape sphere(kke_shape_create_sphere, 0.2f);
    ball.shape = sphere;
    check(kke_material_from_preset(KKE_PRESET_STEEL, &ball.material));
    ball.transform.position = {-2, 0.9f, 0.1f};
    ball.velocity.linear = {30, 0, 0};
    check(kke_world_add_body(world, &ball, &body));
}

void run(KkeWorldId world, int steps) {
    constexpr float step = 1.0f / 60;
    for (int done = 0; done < steps; done++)
        check(kke_world_step(world, step));
}

} // namespace

int main() {
    // Engines and audio libraries change the floating-point mode. It makes no difference to kke.
    std::fesetround(FE_TOWARDZERO);

    const World world(kke_world_create, nullptr);
    build(world);
    run(world, 10);
    const auto saved = list<uint8_t>(kke_world_save, KkeWorldId(world), KkeAssetsId{});
    const World loaded(kke_world_load, saved.data(), saved.size(), KkeAssetsId{});
    run(loaded, 50);

    uint32_t checksum = 0;
    uint64_t hash = 0;
    memcpy(&checksum, &saved.at(16), sizeof checksum);
    check(kke_world_get_state_hash(loaded, &hash));
    const auto pieces = list<KkePieceId>(kke_world_get_pieces, KkeWorldId(loaded));
    std::printf("%zu pieces, file %08" PRIx32 ", state %016" PRIx64 "\n", pieces.size(), checksum, hash);
}
