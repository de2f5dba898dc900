// What several tests build. An array that a test passes to kke must be writable, since trials spoil it in place.

#ifndef SCENE_H
#define SCENE_H

#include "trials.h"

#define STEP (1.0f / 60)
#define V kke_vec3
#define AT kke_transform_at

typedef struct {
    KkeWorldId world;
    KkeBodyId ground;
} Scene;

typedef struct {
    uint8_t bytes[1 << 22];
    size_t count;
} File;

extern const KkeAssetsId no_assets;
extern File file;

Scene scene_with_ground(void);
// A world with no ground and no gravity.
KkeWorldId empty_space(void);
void run(KkeWorldId world, int steps);

// Adds a body, and destroys its shape.
KkeBodyId add_shape(KkeWorldId world, KkeShapeId shape, KkeMotion motion, KkeTransform place);
// A dynamic cube of 1 m and 10 kg, which reports its contacts.
KkeBodyId add_cube(KkeWorldId world, float x, float y, float z);
KkeBreakableId bake_cuboid(KkeKind kind, KkeVec3 half_extents);
KkePropId add_prop(KkeWorldId world, KkeBreakableId asset, KkeTransform place);

KkeVec3 position_of(KkeBodyId body);
KkeVec3 velocity_of(KkeBodyId body);
uint64_t hash_of(KkeWorldId world);
size_t piece_count(KkeWorldId world);
KkeRay ray_along(KkeVec3 origin, KkeVec3 direction);
bool same_body(KkeBodyId a, KkeBodyId b);

#endif
