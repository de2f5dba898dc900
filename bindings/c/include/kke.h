// kke: physics for games in which props bend, dent, break and jiggle. The manual is docs/c.md.
// This file is generated from bindings/c/src. The licence is MIT or Apache-2.0, at your option.
//
// - Units are metres, kilograms, seconds and radians.
// - A call returns KKE_OK and writes its answer to `result`. Otherwise kke_last_error says why not.
// - A definition starts from its kke_default_ function. So does one that a call is to fill in.
// - A list is copied into your buffer, which has room for `capacity` items, and `count` is set to the number that
//   there are. Pass NULL and 0 to get only that. Text is such a list, and its count includes the closing zero.
// - An id of all zeros is null. Destroy each id that has a kke_..._destroy function, whichever call gave it to you.
// - kke keeps none of your pointers. Arrays that are passed to one call may not overlap.
// - Any thread may make any call.

#ifndef KKE_H
#define KKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// What a call came to. After any but the first, `kke_last_error` has the cause, and the call has changed nothing.
enum KkeStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  KKE_OK = 0,
  // A pointer or an id is null.
  KKE_ERROR_NULL = 1,
  // An id names something that has been removed or destroyed.
  KKE_ERROR_STALE = 2,
  // An id belongs to another world, or names another type of thing.
  KKE_ERROR_FOREIGN = 3,
  // A number is NaN, or infinite where that has no meaning.
  KKE_ERROR_NOT_FINITE = 4,
  // A value is out of range, or has no meaning here.
  KKE_ERROR_INVALID = 5,
  // The input is larger than one of kke's limits.
  KKE_ERROR_LIMIT = 6,
  // A buffer is too small. The count says how many items it needs.
  KKE_ERROR_CAPACITY = 7,
  // A definition did not start from its defaults, or comes from a newer release than the library.
  KKE_ERROR_SIZE = 8,
  // A mesh cannot be made breakable.
  KKE_ERROR_BAKE = 9,
  // Saved bytes cannot be loaded.
  KKE_ERROR_LOAD = 10,
  // A model file cannot be read.
  KKE_ERROR_MODEL = 11,
  // There is a fault in kke. What the call was changing can now only be destroyed.
  KKE_ERROR_PANIC = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeStatus KkeStatus;
#else
typedef uint32_t KkeStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A limit or a budget that held a step back.
enum KkeLimit
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A rigid body was slowed to the greatest speed.
  KKE_LIMIT_MAX_SPEED = 0,
  // A rigid body's motion overflowed, and it was stopped.
  KKE_LIMIT_OVERFLOW = 1,
  // Loads on props had to wait.
  KKE_LIMIT_BREAKS_PER_STEP = 2,
  // There were too many loose pieces.
  KKE_LIMIT_RUBBLE = 3,
  // There were too many frozen pieces.
  KKE_LIMIT_FROZEN = 4,
  // There were too many particles.
  KKE_LIMIT_DEBRIS = 5,
  // A prop stayed rigid that would have flexed.
  KKE_LIMIT_AWAKE_DEFORMABLES = 6,
  // Cracks in deformables had to wait.
  KKE_LIMIT_CRACKS_PER_STEP = 7,
  // The frame was too long for jellies to keep up with.
  KKE_LIMIT_JELLY_STEPS_PER_FRAME = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeLimit KkeLimit;
#else
typedef uint32_t KkeLimit;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The materials that kke knows.
enum KkePreset
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Softwood, along the grain.
  KKE_PRESET_WOOD = 0,
  // Limestone or concrete.
  KKE_PRESET_STONE = 1,
  // Annealed soda-lime glass.
  KKE_PRESET_GLASS = 2,
  // Fired earthenware.
  KKE_PRESET_CERAMIC = 3,
  // Mild steel.
  KKE_PRESET_STEEL = 4,
  // Soft rubber.
  KKE_PRESET_RUBBER = 5,
  // Firm gelatine.
  KKE_PRESET_JELLY = 6,
  // Laid rope of a natural fibre.
  KKE_PRESET_ROPE = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkePreset KkePreset;
#else
typedef uint32_t KkePreset;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of shape.
enum KkeShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  KKE_SHAPE_KIND_SPHERE = 0,
  KKE_SHAPE_KIND_CAPSULE = 1,
  KKE_SHAPE_KIND_CYLINDER = 2,
  KKE_SHAPE_KIND_CUBOID = 3,
  KKE_SHAPE_KIND_HALF_SPACE = 4,
  KKE_SHAPE_KIND_HULL = 5,
  KKE_SHAPE_KIND_COMPOUND = 6,
  // A mesh or a height field.
  KKE_SHAPE_KIND_SURFACE = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeShapeKind KkeShapeKind;
#else
typedef uint32_t KkeShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What moves a rigid body.
enum KkeMotion
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Forces and contacts do. It sleeps when it comes to rest.
  KKE_MOTION_DYNAMIC = 0,
  // Nothing does, until a push, a hit or `kke_body_activate` makes it dynamic.
  KKE_MOTION_INACTIVE = 1,
  // The game does. It pushes dynamic bodies and feels nothing.
  KKE_MOTION_KINEMATIC = 2,
  // Nothing does.
  KKE_MOTION_STATIC = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeMotion KkeMotion;
#else
typedef uint32_t KkeMotion;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which engine has a body.
enum KkeBodyKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  KKE_BODY_KIND_RIGID = 0,
  // A deformable.
  KKE_BODY_KIND_SOFT = 1,
  KKE_BODY_KIND_CLOTH = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeBodyKind KkeBodyKind;
#else
typedef uint32_t KkeBodyKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a joint lets its second body do, relative to the first. Its axis is the X of its frames.
enum KkeJointKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing.
  KKE_JOINT_KIND_FIXED = 0,
  // Turn in any way about the anchor.
  KKE_JOINT_KIND_BALL = 1,
  // Turn about the axis.
  KKE_JOINT_KIND_HINGE = 2,
  // Move along the axis.
  KKE_JOINT_KIND_SLIDER = 3,
  // Anything that keeps the distance between the anchors within the limit.
  KKE_JOINT_KIND_DISTANCE = 4,
  // Anything, against a spring between the anchors.
  KKE_JOINT_KIND_SPRING = 5,
  // Move and turn within a range for each of the six axes of the first frame.
  KKE_JOINT_KIND_SIX_AXIS = 6,
  // Anything, while the two turn about their own axes in a fixed ratio.
  KKE_JOINT_KIND_GEAR = 7,
  // Anything that a rope over two wheels allows.
  KKE_JOINT_KIND_PULLEY = 8,
  // Anything. It only keeps the two from colliding.
  KKE_JOINT_KIND_FILTER = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeJointKind KkeJointKind;
#else
typedef uint32_t KkeJointKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The fabrics that kke knows.
enum KkeFabricPreset
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  KKE_FABRIC_PRESET_COTTON = 0,
  KKE_FABRIC_PRESET_SILK = 1,
  KKE_FABRIC_PRESET_CANVAS = 2,
  KKE_FABRIC_PRESET_LEATHER = 3,
  KKE_FABRIC_PRESET_NET = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeFabricPreset KkeFabricPreset;
#else
typedef uint32_t KkeFabricPreset;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a prop is made of: a material and a pattern of cracks that belong together.
enum KkeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Comes apart into its planks, which splinter along the grain.
  KKE_KIND_WOOD = 0,
  // Breaks into clusters of rough chunks.
  KKE_KIND_STONE = 1,
  // Cracks outwards from where it is hit.
  KKE_KIND_GLASS = 2,
  // Breaks into shards.
  KKE_KIND_CERAMIC = 3,
  // Dents and bends, and stays so.
  KKE_KIND_METAL = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeKind KkeKind;
#else
typedef uint32_t KkeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened to a prop or a piece.
enum KkeEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There is a new `piece` to draw: upload its mesh. It may be gone again by the end of the list.
  KKE_EVENT_KIND_PIECE_ADDED = 0,
  // A `piece` has a new mesh, because it was dented or cracked, or began or ceased to flex.
  KKE_EVENT_KIND_PIECE_RESHAPED = 1,
  // A `piece` has lost its body, and goes on as a debris particle.
  KKE_EVENT_KIND_PIECE_RETIRED = 2,
  // A `piece` is gone.
  KKE_EVENT_KIND_PIECE_REMOVED = 3,
  // A `piece` came apart, cracked or was dented: the moment for sound and dust.
  KKE_EVENT_KIND_BROKE = 4,
  // A small fragment of a deformable, `former`, is now the rigid `body`. It is drawn as before.
  KKE_EVENT_KIND_SOFT_BECAME_RUBBLE = 5,
  // Such a body, `former`, was hit hard enough to crack, and is the deformable `body` again.
  KKE_EVENT_KIND_RUBBLE_BECAME_SOFT = 6,
  // Such a `body` was the oldest when the rubble budget was full, and is gone.
  KKE_EVENT_KIND_SOFT_RUBBLE_REMOVED = 7,
  // A `prop` fell out of the world. It can be restored.
  KKE_EVENT_KIND_PROP_LOST = 8,
  // A cloth, `body`, tore or was cut. Upload its mesh again.
  KKE_EVENT_KIND_CLOTH_TORN = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeEventKind KkeEventKind;
#else
typedef uint32_t KkeEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What kind of load broke a piece.
enum KkeCause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is no break, or one from a file of format 1.
  KKE_CAUSE_UNKNOWN = 0,
  // A body hit it, or it hit one.
  KKE_CAUSE_IMPACT = 1,
  // A load that lasted, or its own weight.
  KKE_CAUSE_OVERLOAD = 2,
  // A call of `kke_piece_strike`.
  KKE_CAUSE_DAMAGE = 3,
  // A charge or a blast.
  KKE_CAUSE_EXPLOSION = 4,
  // A blade.
  KKE_CAUSE_CUT = 5,
  KKE_CAUSE_FIELD = 6,
  // A call of `kke_prop_shatter`.
  KKE_CAUSE_SHATTER = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeCause KkeCause;
#else
typedef uint32_t KkeCause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened to rigid bodies. The first three are for pairs in which a body reports contacts.
enum KkeRigidEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Two bodies began to touch.
  KKE_RIGID_EVENT_KIND_CONTACT_BEGAN = 0,
  // Two bodies parted, or one was removed. Falling asleep ends no contact.
  KKE_RIGID_EVENT_KIND_CONTACT_ENDED = 1,
  // Two bodies met at the hit speed or more, as `contact` says.
  KKE_RIGID_EVENT_KIND_HIT = 2,
  // The second body began to overlap the first, which is a sensor.
  KKE_RIGID_EVENT_KIND_SENSOR_ENTERED = 3,
  // The second body left that sensor, or one of the two was removed.
  KKE_RIGID_EVENT_KIND_SENSOR_LEFT = 4,
  // The first body fell asleep.
  KKE_RIGID_EVENT_KIND_FELL_ASLEEP = 5,
  // The first body woke.
  KKE_RIGID_EVENT_KIND_WOKE = 6,
  // The first body was inactive, and became dynamic.
  KKE_RIGID_EVENT_KIND_ACTIVATED = 7,
  // The `joint` between two bodies was overloaded, and is gone.
  KKE_RIGID_EVENT_KIND_JOINT_BROKE = 8,
  // The first body was a `wheel`, and has left its `vehicle`.
  KKE_RIGID_EVENT_KIND_WHEEL_CAME_OFF = 9,
  // A `rope` has snapped or been cut, at the point of `contact`.
  KKE_RIGID_EVENT_KIND_ROPE_PARTED = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeRigidEventKind KkeRigidEventKind;
#else
typedef uint32_t KkeRigidEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened to a deformable.
enum KkeSoftEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A `body` tore or lost pieces. It is now the heaviest of them, and has a new asset.
  KKE_SOFT_EVENT_KIND_CRACKED = 0,
  // A `piece` broke off a `body`, and is a new deformable.
  KKE_SOFT_EVENT_KIND_SPLIT = 1,
  // An `attachment` was loaded past its strength, and is gone.
  KKE_SOFT_EVENT_KIND_ATTACHMENT_BROKE = 2,
  // A `body` went out of all bounds, and was taken out.
  KKE_SOFT_EVENT_KIND_RAN_AWAY = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeSoftEventKind KkeSoftEventKind;
#else
typedef uint32_t KkeSoftEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a part is fixed to the rest of its prop.
enum KkeFastening
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is one with the parts of the same material that it touches, as a welded panel is.
  KKE_FASTENING_INTEGRAL = 0,
  // Sealant or putty all round, as for a pane.
  KKE_FASTENING_GLAZING = 1,
  // As for a wheel or a bumper.
  KKE_FASTENING_BOLTS = 2,
  // As for a door or a lid.
  KKE_FASTENING_HINGES = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeFastening KkeFastening;
#else
typedef uint32_t KkeFastening;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where the cracks run.
enum KkePattern
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // As the kind has them.
  KKE_PATTERN_OF_KIND = 0,
  // Long cells along each part's grain, with ragged ends.
  KKE_PATTERN_SPLINTERS = 1,
  // Rough cells in clusters of about three.
  KKE_PATTERN_CHUNKS = 2,
  // Cells twice as long as they are wide, with clean edges.
  KKE_PATTERN_SHARDS = 3,
  // Rays and rings around the hit, cut when it is hit.
  KKE_PATTERN_RADIAL = 4,
  // No cracks.
  KKE_PATTERN_UNCUT = 5,
  // As the definition's `cells` say.
  KKE_PATTERN_CELLS = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkePattern KkePattern;
#else
typedef uint32_t KkePattern;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What loose pieces collide as.
enum KkePieceCollider
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  KKE_PIECE_COLLIDER_HULL = 0,
  KKE_PIECE_COLLIDER_BOX = 1,
  KKE_PIECE_COLLIDER_SPHERE = 2,
  KKE_PIECE_COLLIDER_NONE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkePieceCollider KkePieceCollider;
#else
typedef uint32_t KkePieceCollider;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a field weakens from its centre to its surface.
enum KkeFalloff
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  KKE_FALLOFF_NONE = 0,
  KKE_FALLOFF_LINEAR = 1,
  // Along an S-curve.
  KKE_FALLOFF_SMOOTH = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeFalloff KkeFalloff;
#else
typedef uint32_t KkeFalloff;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a field does.
enum KkeEffectKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Pushes each dynamic body with `vector`, in N, for one step.
  KKE_EFFECT_KIND_FORCE = 0,
  // The same with `amount`, away from the centre. A negative one pulls.
  KKE_EFFECT_KIND_RADIAL_FORCE = 1,
  // Adds `vector` to each velocity, in m/s.
  KKE_EFFECT_KIND_VELOCITY = 2,
  // Stresses every bond by `amount`, in Pa, which breaks the weaker ones.
  KKE_EFFECT_KIND_STRAIN = 3,
  // Releases anchors, thaws frozen rubble, and makes inactive bodies dynamic.
  KKE_EFFECT_KIND_ACTIVATE = 4,
  // Anchors the chunks of props where they are.
  KKE_EFFECT_KIND_ANCHOR = 5,
  // Puts bodies to sleep.
  KKE_EFFECT_KIND_SLEEP = 6,
  // Removes the pieces of props, debris included.
  KKE_EFFECT_KIND_REMOVE = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeEffectKind KkeEffectKind;
#else
typedef uint32_t KkeEffectKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a blade cuts.
enum KkeBladeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Right through, along the plane that `point` and `normal` give.
  KKE_BLADE_KIND_PLANE = 0,
  // Where a straight edge passes on its way from `start` to `end`. What it does not get through is notched.
  KKE_BLADE_KIND_SWEEP = 1,
  // Around `outline`, as far as `depth` on both sides. The plug is pushed out along `depth`.
  KKE_BLADE_KIND_OPENING = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeBladeKind KkeBladeKind;
#else
typedef uint32_t KkeBladeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The state that a piece is in, from the dearest to the cheapest.
enum KkePieceState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A dynamic body, awake or asleep.
  KKE_PIECE_STATE_FREE = 0,
  // A static body that anchors or a structure hold.
  KKE_PIECE_STATE_HELD = 1,
  // Settled rubble, which is a static body until something disturbs it.
  KKE_PIECE_STATE_FROZEN = 2,
  // A particle that nothing can touch.
  KKE_PIECE_STATE_DEBRIS = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkePieceState KkePieceState;
#else
typedef uint32_t KkePieceState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a mesh is turned into finite elements.
enum KkeElement
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Slender for a mesh of box cells, and otherwise linear.
  KKE_ELEMENT_AUTOMATIC = 0,
  // Cheap, but far too stiff where a part is only a few tets thick.
  KKE_ELEMENT_LINEAR = 1,
  // Bends correctly when one cell thick. On an irregular mesh it costs about ten times as much.
  KKE_ELEMENT_SLENDER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeElement KkeElement;
#else
typedef uint32_t KkeElement;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The settings that kke knows.
enum KkeJigglePreset
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  KKE_JIGGLE_PRESET_TAIL = 0,
  KKE_JIGGLE_PRESET_HAIR = 1,
  KKE_JIGGLE_PRESET_EAR = 2,
  KKE_JIGGLE_PRESET_CLOTH = 3,
  KKE_JIGGLE_PRESET_BREAST = 4,
  KKE_JIGGLE_PRESET_GLUTE = 5,
  KKE_JIGGLE_PRESET_SKIN_ZONE = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeJigglePreset KkeJigglePreset;
#else
typedef uint32_t KkeJigglePreset;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of collider.
enum KkeColliderKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // All within `radius` of `point`.
  KKE_COLLIDER_KIND_SPHERE = 0,
  // All within `radius` of the line from `point` to `end`.
  KKE_COLLIDER_KIND_CAPSULE = 1,
  // All behind the plane through `point` that faces along `normal`.
  KKE_COLLIDER_KIND_PLANE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum KkeColliderKind KkeColliderKind;
#else
typedef uint32_t KkeColliderKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A release of kke.
typedef struct {
  // Rises when programs have to change.
  uint32_t major;
  // Rises with new features.
  uint32_t minor;
  // Rises with fixes.
  uint32_t patch;
} KkeRelease;

// Counts how many fixed steps each frame is owed.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeClockId;

// A point or a direction.
typedef struct {
  float x;
  float y;
  float z;
} KkeVec3;

// A rotation, as a unit quaternion.
typedef struct {
  float x;
  float y;
  float z;
  float w;
} KkeQuat;

// A rotation followed by a translation.
typedef struct {
  // In metres.
  KkeVec3 position;
  // Of length 1. All zeros is not a rotation.
  KkeQuat rotation;
} KkeTransform;

// Rigid bodies, characters, breakable props and deformables, stepped as one.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeWorldId;

// What a new world needs. All else is set afterwards.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // In m/s^2. Default: 9.81 along -Y.
  KkeVec3 gravity;
  // Room is made for this many pieces now, so that the first big break does not have to. Default: 0.
  uint32_t reserved_pieces;
} KkeWorldDef;

// What a world holds.
typedef struct {
  // Bodies in any state.
  uint32_t bodies;
  // Bodies that the next step will move.
  uint32_t awake_bodies;
  // Pairs that touch.
  uint32_t contacts;
  // Room for the fields of later releases.
  uint32_t reserved[13];
} KkeStats;

// How rigid bodies are simulated. The defaults suit things of 1 cm to 10 m, at 60 steps a second.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Solver steps in each step, from 1 to 64. More make stacks and joints stiffer. Default: 4.
  uint32_t substeps;
  // How stiff contacts are, in Hz. Default: 40.
  float contact_hertz;
  // How fast bodies that overlap may be pushed apart, in m/s. Default: 2.
  float max_push_speed;
  // Slower impacts do not bounce, in m/s. Default: 1.
  float bounce_speed;
  // Slower impacts give no hit event, in m/s. Default: 1.
  float hit_speed;
  // An inactive body that is hit this fast becomes dynamic, in m/s. Default: 1.
  float activation_speed;
  // Whether bodies fall asleep. Default: yes.
  bool sleep;
  // A body is still while no point of it is faster than this, in m/s. Default: 0.05.
  float sleep_speed;
  // Bodies that touch fall asleep once all have been still for this many seconds. Default: 0.5.
  float sleep_time;
  // No body is faster, in m/s. Default: 1000.
  float max_speed;
  // How fast a body that rocks slowly to and fro loses its speed while sleep is on, in 1/s. Default: 6.
  float rocking_damping;
} KkeRigidSettings;

// How deformables are simulated.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Whether those that have come to rest sleep. Default: yes.
  bool sleep;
  // How many cracks may open in one step. The others wait. Default: 8.
  uint32_t cracks_per_step;
} KkeSoftSettings;

// How deformables and rigid bodies meet.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // When off, deformables pass through every rigid body, the ground included. Default: on.
  bool enabled;
  // Scales what rigid bodies receive. Only 1, the default, keeps momentum.
  float push_scale;
  // Deformables that may be awake. Past it props do not flex, and any fragment may become rubble. Default: 64.
  uint32_t awake_deformables;
  // Fragments of deformables that may become rigid rubble in one step. Default: 6.
  uint32_t handovers_per_step;
} KkeCouplingSettings;

// How much a world may break and hold. A budget costs detail, and never changes whether a prop gives.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Pieces that may break in full detail in one step. The rest get their finer cracks later. Default: 8.
  uint32_t breaks_per_step;
  // Broken pieces that are dynamic bodies. Default: 800.
  uint32_t rubble;
  // Settled pieces that are kept as static bodies once the rubble budget is full. Default: 20,000.
  uint32_t frozen;
  // Debris particles. Past it the oldest goes. Default: 4,000.
  uint32_t debris;
  // A loose piece shorter than this, in metres, is debris from the start. Default: 0.015.
  float debris_size;
  // How long debris lasts, in seconds. It may be infinite. Default: 10.
  float debris_lifetime;
  // Where the player is. Of pieces that are otherwise alike, the furthest goes first.
  // Set this flag, or `viewer` is not used.
  bool has_viewer;
  KkeVec3 viewer;
} KkeBudgets;

// A solid's handbook values. Start from `kke_material_from_preset`, and change what differs.
typedef struct {
  // In kg/m^3.
  float density;
  // Young's modulus, in Pa.
  float young;
  // Poisson's ratio, from 0 to 0.49.
  float poisson;
  // The tensile stress at which it cracks, in Pa. It is infinite if it never does.
  float strength;
  // The work to open a crack, in J/m^2.
  float fracture_energy;
  // The stress at which it deforms for good, in Pa. It is infinite if it never does.
  float yield_stress;
  // Coulomb's coefficient.
  float friction;
  // The share of its speed that it keeps in a bounce.
  float restitution;
} KkeMaterial;

// Indexed triangles that never change. Front faces wind counter-clockwise.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeMeshId;

// A texture coordinate.
typedef struct {
  float x;
  float y;
} KkeVec2;

// A linear RGBA colour, a tangent with its handedness last, or four weights.
typedef struct {
  float x;
  float y;
  float z;
  float w;
} KkeVec4;

// The arrays of a new mesh. All but the positions and the indices may be empty.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // In metres.
  const KkeVec3 *positions;
  size_t positions_count;
  // Three for each triangle.
  const uint32_t *indices;
  size_t indices_count;
  // One for each vertex.
  const KkeVec3 *normals;
  size_t normals_count;
  // One for each vertex, with (0, 0) at a texture's first pixel. Any that is not finite becomes (0, 0).
  const KkeVec2 *uvs;
  size_t uvs_count;
  // One for each vertex. Any that is not finite becomes +X.
  const KkeVec4 *tangents;
  size_t tangents_count;
  // One for each vertex.
  const KkeVec4 *colors;
  size_t colors_count;
  // One for each triangle: an index into your own list of materials.
  const uint32_t *slots;
  size_t slots_count;
  // Whether bones move it, in which case it cannot be made breakable.
  bool is_skinned;
} KkeMeshDef;

// A box along the axes, in metres.
typedef struct {
  KkeVec3 min;
  KkeVec3 max;
} KkeAabb;

// What a mesh has.
typedef struct {
  // The same for ids that share one mesh, as intact props of one asset do. It is unique while you hold such an id.
  uint64_t key;
  uint32_t vertex_count;
  uint32_t triangle_count;
  KkeAabb bounds;
  // Room for the fields of later releases.
  uint32_t reserved[6];
} KkeMeshInfo;

// What collides, around its own origin, in metres. Any number of bodies may share one.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeShapeId;

// One convex part of a compound.
typedef struct {
  KkeTransform transform;
  KkeShapeId shape;
} KkePlacedShape;

// What a shape is. The fields that its kind does not have are zero.
typedef struct {
  KkeShapeKind kind;
  float radius;
  float half_height;
  KkeVec3 half_extents;
  // Out of a half-space.
  KkeVec3 normal;
  KkeAabb bounds;
  // Room for the fields of later releases.
  uint32_t reserved[5];
} KkeShapeInfo;

// A matrix, as its columns.
typedef struct {
  KkeVec3 x_axis;
  KkeVec3 y_axis;
  KkeVec3 z_axis;
} KkeMat3;

// How a body's mass is spread, in its own frame.
typedef struct {
  // In kg.
  float mass;
  // The centre of mass, in metres.
  KkeVec3 center;
  // About the centre of mass, in kg m^2.
  KkeMat3 inertia;
} KkeMassProperties;

// The motion of a rigid thing, in world axes.
typedef struct {
  // Of the centre of mass, in m/s.
  KkeVec3 linear;
  // In rad/s.
  KkeVec3 angular;
} KkeVelocity;

// Which things meet. Two do when each is a member of a group that the other accepts.
typedef struct {
  // One bit for each group that this belongs to.
  uint32_t member;
  // One bit for each group that this meets.
  uint32_t accepts;
} KkeGroups;

// One flag for each of the world's axes.
typedef struct {
  bool x;
  bool y;
  bool z;
} KkeAxes;

// The world's axes along or about which a body cannot move.
typedef struct {
  KkeAxes translation;
  KkeAxes rotation;
} KkeLockedAxes;

// What a new rigid body needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // What collides, in the body's frame.
  KkeShapeId shape;
  // Default: dynamic.
  KkeMotion motion;
  KkeTransform transform;
  KkeVelocity velocity;
  // Default: 1000 kg/m^3, friction 0.6, no bounce, as stiff as stone.
  KkeMaterial material;
  // In kg, spread evenly. Default: 0, for the shape filled with the material.
  float mass;
  // Overrides the mass, its centre and its inertia.
  // Set this flag, or `mass_properties` is not used.
  bool has_mass_properties;
  KkeMassProperties mass_properties;
  // What it collides with. Default: everything.
  KkeGroups groups;
  // Whether its contacts are listed after a step. Default: no.
  bool reports_contacts;
  // Whether it only reports what overlaps it, and pushes nothing. Default: no.
  bool sensor;
  // The rate at which it loses speed, in 1/s. Default: 0.
  float linear_damping;
  // The rate at which it loses spin, in 1/s. Default: 0.
  float angular_damping;
  // For a round shape: the force against rolling, as a share of the load. Default: 0.05.
  float rolling_resistance;
  // Multiplies gravity. Default: 1.
  float gravity_scale;
  KkeLockedAxes locked_axes;
  // Whether it may fall asleep. Default: yes.
  bool can_sleep;
  // Whether it starts asleep, until something touches it. Default: no.
  bool asleep;
  // Any number or pointer of yours.
  uint64_t user_data;
} KkeBodyDef;

// A rigid body, a deformable or a cloth. Each kind counts its indices on its own.
typedef struct {
  KkeWorldId world;
  KkeBodyKind kind;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeBodyId;

// What a new character needs. Lengths are in metres.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Where its feet start.
  KkeVec3 position;
  // The direction of its head. Default: Y.
  KkeVec3 up;
  // Of its capsule. Default: 0.3.
  float radius;
  // From its feet to the top of its head. Default: 1.8.
  float height;
  // Its height when it crouches. Default: 1.1.
  float crouch_height;
  // With which it weighs on dynamic bodies and resists their blows, in kg. Default: 70.
  float mass;
  // The steepest slope that it stands on, in radians. Default: 50 degrees.
  float max_slope;
  // The highest step that it walks up. Default: 0.35.
  float step_height;
  // The deepest drop over which its feet keep to the ground. Default: 0.35.
  float snap_distance;
  // With which it pushes dynamic bodies, in N. Default: 400.
  float push_force;
  // What it collides with. Default: everything.
  KkeGroups groups;
  // Any number of yours, which its body carries.
  uint64_t user_data;
} KkeCharacterDef;

// A capsule that you steer. It goes where it is told as far as the world allows, and never tips over.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeCharacterId;

// A character after its last move.
typedef struct {
  // The kinematic body that stands in for it.
  KkeBodyId body;
  // Where its feet are once the world has taken the same step.
  KkeVec3 position;
  // How it really moved, in m/s.
  KkeVec3 velocity;
  bool is_crouching;
  // False in the air, and on a slope that is too steep.
  bool is_on_ground;
  // The rigid body or the deformable that it stands on, or null.
  KkeBodyId ground;
  KkeVec3 ground_point;
  KkeVec3 ground_normal;
  // Room for the fields of later releases.
  uint32_t reserved[7];
} KkeCharacterState;

// The part of a rigid body's shape that a query found.
typedef struct {
  // The part of a compound, or the triangle of a mesh or a height field. It is 0 for any other shape.
  uint32_t index;
  // The weight of each of that triangle's corners at the point.
  KkeVec3 barycentric;
} KkeShapePart;

// Where a moving shape first touches a rigid body.
typedef struct {
  // Whether it does. If not, the rest is zero.
  bool found;
  KkeBodyId body;
  // The share of its travel that it gets through, from 0 to 1.
  float share;
  // On the body, in world space.
  KkeVec3 point;
  // Of length 1, out of the body.
  KkeVec3 normal;
  KkeShapePart part;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeShapeHit;

// A blow from a moving body that a character took.
typedef struct {
  KkeBodyId body;
  // On the body, in world space.
  KkeVec3 point;
  // What the character received, in N s.
  KkeVec3 impulse;
  // Room for the fields of later releases.
  uint32_t reserved[2];
} KkePush;

// What pulls a joint towards a position or a speed. Positions are metres or radians, as the joint moves.
typedef struct {
  // Where a hinge, a slider, a distance joint or one axis of a six-axis joint is pulled to.
  float position;
  // Where a ball joint is pulled to: the second frame's rotation as seen from the first.
  KkeQuat rotation;
  // The speed that it aims for.
  float speed;
  // How quickly it pulls into place, in Hz, whatever the masses. At zero only the speed counts.
  float hertz;
  // At 1 it arrives without overshoot.
  float damping_ratio;
  // The most that it exerts, in N or N m.
  float max_force;
} KkeMotor;

// The least and the most of something.
typedef struct {
  float min;
  float max;
} KkeInterval;

// How far an axis may swing, in radians. The limit is an ellipse through these four angles.
typedef struct {
  KkeInterval about_y;
  KkeInterval about_z;
} KkeSwingLimit;

// A range for each axis. Equal ends lock an axis, and infinite ones free it.
typedef struct {
  KkeInterval x;
  KkeInterval y;
  KkeInterval z;
} KkeAxisRanges;

// A motor for each axis that has one. A locked axis ignores its motor.
typedef struct {
  // Set this flag, or `x` is not used.
  bool has_x;
  KkeMotor x;
  // Set this flag, or `y` is not used.
  bool has_y;
  KkeMotor y;
  // Set this flag, or `z` is not used.
  bool has_z;
  KkeMotor z;
} KkeAxisMotors;

// What a joint needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeJointKind kind;
  KkeBodyId body_a;
  KkeBodyId body_b;
  // Its anchor and axes on the first body. Angles and travel are zero where the two frames coincide.
  KkeTransform frame_a;
  // The same on the second.
  KkeTransform frame_b;
  // Whether each frame is given in its body's frame, and not in the world.
  bool frames_are_local;
  // Bounds a hinge's angle, a ball joint's twist, a slider's travel, a distance, or a pulley's rope.
  // Set this flag, or `limit` is not used.
  bool has_limit;
  KkeInterval limit;
  // Bounds a ball joint's swing.
  // Set this flag, or `swing_limit` is not used.
  bool has_swing_limit;
  KkeSwingLimit swing_limit;
  // A six-axis joint's travel. Default: locked.
  KkeAxisRanges travel_ranges;
  // A six-axis joint's twist about X, and its swing about Y and Z. Default: locked.
  KkeAxisRanges turn_ranges;
  // How many times as fast a gear's second body turns, or how many times a pulley's second rope counts.
  float ratio;
  // Where a pulley's rope leaves its wheel for the first body, in world space.
  KkeVec3 wheel_a;
  // The same for the second.
  KkeVec3 wheel_b;
  // For a ball joint, a hinge, a slider or a distance joint.
  // Set this flag, or `motor` is not used.
  bool has_motor;
  KkeMotor motor;
  // What drives a six-axis joint's travel.
  KkeAxisMotors travel_motors;
  // What drives its twist and its swings. Only the twist can go round and round.
  KkeAxisMotors turn_motors;
  // A spring's length at rest, in metres.
  float rest_length;
  // A spring's stiffness, in N/m.
  float stiffness;
  // A spring's damping, in N s/m.
  float damping;
  // It breaks when it carries more over a step, in N. Default: infinite.
  float break_force;
  // The same in N m.
  float break_torque;
  // Whether the two bodies collide.
  bool collides;
} KkeJointDef;

// One end of a pulley's rope.
typedef struct {
  KkeBodyId body;
  // Where the rope is tied to it.
  KkeVec3 anchor;
  // Where the rope leaves its wheel.
  KkeVec3 wheel;
} KkePulleyEnd;

// A joint between two rigid bodies. When a prop breaks, each of its joints stays with the piece that it was on.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeJointId;

// How a joint stands after the last step.
typedef struct {
  // The first frame, in world space.
  KkeTransform frame_a;
  // The second.
  KkeTransform frame_b;
  // What the limit bounds: an angle or a twist in radians, or a travel or a length in metres.
  float position;
  // How far the axis has swung about Y, in radians.
  float swing_y;
  // The same about Z.
  float swing_z;
  // What it exerted on the second body, in N.
  KkeVec3 force;
  // The same about the anchor, in N m.
  KkeVec3 torque;
  // Where the second frame is along the axes of the first: a six-axis joint's travel.
  KkeVec3 travel;
  // Room for the fields of later releases.
  uint32_t reserved[6];
} KkeJointState;

// Named bones, their parents and their rest pose. A bone is its index.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeSkeletonId;

// A bone relative to its parent: scaled, then turned, then moved, as in glTF.
typedef struct {
  KkeVec3 translation;
  KkeQuat rotation;
  KkeVec3 scale;
} KkeBoneTransform;

// One bone of a new skeleton.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // It says which part of the body this is.
  const char *name;
  // The index of its parent, which may come later, or -1 for a root.
  int32_t parent;
  KkeBoneTransform rest;
} KkeBoneDef;

// Capsules and joints that stand in for a skeleton. One serves any number of ragdolls.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeRagdollAssetId;

// One part that you make yourself: a capsule around a segment of the rest pose, in model space.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  const char *name;
  KkeVec3 start;
  KkeVec3 end;
  float radius;
  // In kg.
  float mass;
  // The bones that it moves. It takes its own pose from the first.
  const uint32_t *bones;
  size_t bones_count;
  // The part that holds it, which comes earlier. Default: -1, for the root.
  int32_t parent;
  // The anchor and axes of that joint, with X along the bone.
  KkeTransform frame;
  // How far it turns about X, in radians.
  KkeInterval twist;
  // How far it swings. Without this, the joint is a hinge.
  // Set this flag, or `swing` is not used.
  bool has_swing;
  KkeSwingLimit swing;
} KkeRagdollPartDef;

// How to make a ragdoll for a skeleton.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeSkeletonId skeleton;
  // Default: none, to have a humanoid or a quadruped recognised and fitted.
  const KkeRagdollPartDef *parts;
  size_t parts_count;
  // Of a fitted one, in kg. Default: 0, for 70 if it is a humanoid and 500 if it is a quadruped.
  float mass;
  // Multiplies every radius of a fitted one. Default: 1.
  float thickness;
  // Metres to each unit of the skeleton. Default: 1.
  float scale;
  // Default: flesh and bone.
  KkeMaterial material;
  // The torque that resists a limp joint, as a share of what its part's weight can exert. Default: 0.1.
  float joint_friction;
} KkeRagdollAssetDef;

// One part of a ragdoll: a capsule along the Y of its frame.
typedef struct {
  // Its frame in the rest pose, in model space.
  KkeTransform rest;
  // Half the length of its straight part.
  float half_height;
  float radius;
  // In kg.
  float mass;
  // The part that holds it, or -1.
  int32_t parent;
  // The bone that gives it its pose, or -1.
  int32_t bone;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeRagdollPart;

// What a new ragdoll needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeRagdollAssetId asset;
  // Where the model stands, if it starts in its rest pose.
  KkeTransform transform;
  // Where each part starts. Default: none, for the rest pose.
  const KkeTransform *parts;
  size_t parts_count;
  // In m/s.
  KkeVec3 velocity;
  // What it collides with. Default: everything.
  KkeGroups groups;
  // Whether its parts report their contacts. Default: no.
  bool reports_contacts;
  // Any number of yours, which each part carries.
  uint64_t user_data;
} KkeRagdollDef;

// A ragdoll in a world. Its parts are rigid bodies like any other.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeRagdollId;

// Eases a figure from the pose that its ragdoll ended in back to its animation.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeRagdollBlendId;

// A tyre's force grows in proportion to its slip up to a peak, and past that falls to the force of sliding.
typedef struct {
  // The peak force over the load, on ground whose own friction is 0.5 or more. Default: 1.
  float friction;
  // The share of that which is left in a slide. Default: 0.8.
  float sliding;
  // The slip at the peak: the share of the speed along the wheel, and the angle in radians. Default: 0.1 and 0.12.
  KkeVec2 peak_slip;
  // The force that resists rolling, over the load. Default: 0.012.
  float rolling_resistance;
} KkeTyre;

// One wheel, with its suspension and its brake.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Where its middle is when the vehicle stands on level ground.
  KkeVec3 position;
  // In metres.
  float radius;
  // In metres. Default: 0, for 0.6 of the radius.
  float width;
  // In kg. Default: 0, for 180 times the radius squared.
  float mass;
  // How far it moves up and down from its position, in metres. Default: 0, for half the radius.
  float travel;
  // The rate at which the chassis bounces on it, in Hz. Default: 1.5.
  float frequency;
  // The share of critical damping. Default: 0.5.
  float damping;
  // Its angle at full lock, in radians. Default: 0.
  float steering;
  // Its part of the engine's torque, against that of the other wheels. Default: 0.
  float drive;
  // The force of its brake, in multiples of its share of the weight. Default: 2.
  float brake;
  // The same for the handbrake. Default: 0.
  float handbrake;
  // The same for the force at which it comes off. Default: infinite.
  float strength;
  KkeTyre tyre;
} KkeWheelDef;

// What a new vehicle needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // A dynamic body, which may be a prop's. Its shape must be clear of the ground.
  KkeBodyId chassis;
  // Up to 32. Default: none, for the four driven wheels of a car that faces +Z, which the next three place.
  const KkeWheelDef *wheels;
  size_t wheels_count;
  // The middle of the car's front left wheel, which is mirrored in X.
  KkeVec3 front_left;
  KkeVec3 rear_left;
  // Of the car's wheels, in metres.
  float radius;
  // Of length 1. Default: +Z.
  KkeVec3 forward;
  // Of length 1, across that. Default: +Y.
  KkeVec3 up;
  // The engine's peak, in N m. Default: 250.
  float torque;
  // In revolutions a minute. Default: 900.
  float idle_rpm;
  // Default: 6,500.
  float max_rpm;
  // In kg m^2. Default: 0.15.
  float engine_inertia;
  // Turns of the engine for each of the wheels, from first gear up. Default: none, for five from 13 to 3.3.
  const float *gears;
  size_t gears_count;
  // The same for reverse. Default: 12.
  float reverse;
  // How long a change of gear cuts the drive, in seconds. Default: 0.2.
  float shift_time;
  // The share of the drive that the differentials can move to the slower wheels. Default: 0.5.
  float differential_lock;
  // How stiffly the wheels of an axle are tied to each other, as a share of their springs. Default: 0.5.
  float anti_roll;
  // The share of the way from the ground to the centre of mass at which cornering forces act. Default: 0.5.
  float roll_center;
  // In full locks a second. Default: 4.
  float steering_speed;
  // Its frontal area times its drag coefficient, in m^2. Default: 0.7.
  float drag_area;
  // Anti-lock brakes, traction control, and less steering at speed. Default: yes.
  bool assists;
} KkeVehicleDef;

// Wheels, an engine and brakes on a body.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeVehicleId;

// What the driver does.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // From -1 to 1. With automatic gears, the way that the vehicle is not going brakes first and then drives.
  float throttle;
  // From -1 for left to 1 for right.
  float steering;
  // From 0 to 1.
  float brake;
  // From 0 to 1.
  float handbrake;
  // -1 for reverse, 0 for neutral, and from 1 up. Without it the gears are automatic.
  // Set this flag, or `gear` is not used.
  bool has_gear;
  int32_t gear;
} KkeControls;

// A vehicle as the last step left it.
typedef struct {
  KkeBodyId chassis;
  // Forwards over what it stands on, in m/s.
  float speed;
  // The engine's, in revolutions a minute.
  float rpm;
  int32_t gear;
  // Room for the fields of later releases.
  uint32_t reserved[9];
} KkeVehicleState;

// One wheel as the last step left it.
typedef struct {
  // Where to draw it, in the chassis's frame.
  KkeTransform transform;
  // How far it is above its position, in metres.
  float compression;
  // How far it is turned to the right, in radians.
  float steering;
  // In rad/s.
  float spin;
  bool is_attached;
  // What it stands on, in world space. In the air this is null, and the rest is zero.
  KkeBodyId ground;
  KkeVec3 point;
  KkeVec3 normal;
  // What the ground gives it, in N.
  KkeVec3 force;
  // Its slip over that at which it grips most. Above 1 it skids.
  float slip;
  // Room for the fields of later releases.
  uint32_t reserved[7];
} KkeWheel;

// What a volume of water is like. It has no walls, so build its bed and its banks.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Its top is the level.
  KkeAabb bounds;
  // How it flows, in m/s. Default: still.
  KkeVec3 current;
  // In kg/m^3. Default: 1,000.
  float density;
  // Scales all its drag, from 0 to 100. Default: 1.
  float drag;
  // What it acts on. Default: everything.
  KkeGroups groups;
} KkeWaterDef;

// A volume of water, in which bodies, pieces and deformables float or sink.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeWaterId;

// The water at a point.
typedef struct {
  // Null if the point is dry.
  KkeWaterId water;
  // Under the level, in metres.
  float depth;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeWaterDepth;

// The wind on ropes and cloth.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Its mean, in m/s.
  KkeVec3 velocity;
  // How far gusts stray from that, as a share of it from 0 to 1. Default: 0.3.
  float gustiness;
} KkeWind;

// Holds part of a rope or a cloth where it is now.
typedef struct {
  // In world space. It holds a cloth's vertices in them or else the nearest, or a rope where it is nearest their middle.
  KkeAabb bounds;
  // A rigid body, which may be a prop's. Null for the world.
  KkeBodyId body;
} KkeTie;

// What a new rope needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // The line along which it starts, in world space. Default: none, for one from its first tie to its last.
  const KkeVec3 *path;
  size_t path_count;
  // Without a path, how much longer it is than the gap, in metres.
  float slack;
  // Or else a model of a rope in world space, which gives its path and its radius. Default: none.
  KkeMeshId mesh;
  const KkeTie *ties;
  size_t ties_count;
  // In metres. Default: 0.01.
  float radius;
  // Its density, strength, stiffness and friction count. Default: the preset for rope.
  KkeMaterial material;
  // The most that a link measures, in metres. Default: 0.2.
  float link_length;
  // What it collides with. Default: everything.
  KkeGroups groups;
  // Any number of yours, which each link gets.
  uint64_t user_data;
} KkeRopeDef;

// A chain of rigid links. Once it has parted, its strands are still one rope.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeRopeId;

// One link of a rope. Where it does not start at the end of the one before, the rope has parted.
typedef struct {
  // In world space.
  KkeVec3 start;
  KkeVec3 end;
  KkeBodyId body;
} KkeRopeLink;

// A rope as the last step left it.
typedef struct {
  // In metres.
  float length;
  float radius;
  // The most that any part of it bore, in N.
  float tension;
  // The tension at which it snaps.
  float strength;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeRopeState;

// What a cloth is made of. Forces are for each metre of width. Start from `kke_fabric_from_preset`.
typedef struct {
  // In kg/m^2.
  float areal_mass;
  // Against stretching, in N/m.
  float stiffness;
  // Against shearing and gathering, in N/m.
  float shear;
  // Against bending, in N m.
  float bending;
  // The tension at which it tears, in N/m.
  float strength;
  // How far it keeps from what it touches, in metres.
  float margin;
  float friction;
  // The share of it that is holes.
  float porosity;
} KkeFabric;

// What a new cloth needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Its shape at rest. Vertices at one place move as one.
  KkeMeshId mesh;
  KkeTransform transform;
  // Default: cotton.
  KkeFabric fabric;
  const KkeTie *ties;
  size_t ties_count;
  // For a cape: how far each vertex may stray from its skinned position, in metres. Default: none.
  const float *leashes;
  size_t leashes_count;
  // A coarser mesh is refined to this many. Default: 200.
  uint32_t least_triangles;
  // Whether it collides with itself, and with other cloths that do. Default: no.
  bool self_collision;
  // How much of the wind reaches it, from 0 to 1. Default: 1.
  float exposure;
  // What it collides with. Default: everything.
  KkeGroups groups;
  // Any number of yours.
  uint64_t user_data;
} KkeClothDef;

// A vertex of a mesh that deforms.
typedef struct {
  KkeVec3 position;
  // Of length 1, or zero if the mesh has no normals.
  KkeVec3 normal;
} KkeVertex;

// Which bodies a query sees.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // It sees the bodies that meet these. Default: all.
  KkeGroups groups;
  // Whether it sees sensors. Default: no.
  bool sensors;
  // Whether it sees dynamic bodies, awake or asleep, and deformables. Default: yes.
  bool dynamic;
  // Whether it sees static, kinematic and inactive bodies. Default: yes.
  bool unmoved;
  // Rigid bodies to pass over.
  const KkeBodyId *ignore;
  size_t ignore_count;
} KkeFilter;

// A ray to cast. One with no direction hits nothing.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeVec3 origin;
  // Of any length.
  KkeVec3 direction;
  // How far it reaches, in metres. Default: infinite.
  float max_distance;
  // What it can hit. Default: everything.
  KkeGroups groups;
  // A body to pass through, such as the shooter. Default: null.
  KkeBodyId ignore;
} KkeRay;

// Something to draw: a whole prop, or a part of one that moves on its own.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkePieceId;

// One instance of a breakable, however many pieces it is in.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkePropId;

// The nearest surface along a ray.
typedef struct {
  // Whether it hit anything. If not, the rest is zero.
  bool found;
  KkeBodyId body;
  // In metres from the ray's origin.
  float distance;
  KkeVec3 point;
  // Of length 1, on the side of the ray's origin.
  KkeVec3 normal;
  // Null unless it hit a prop.
  KkePieceId piece;
  // That piece's prop.
  KkePropId prop;
  // What that piece is made of at the spot.
  KkeKind made_of;
  // That of the body or the prop.
  uint64_t user_data;
  // Room for the fields of later releases.
  uint32_t reserved[6];
} KkeRayHit;

// A point on a rigid body's surface.
typedef struct {
  // Whether there is one. If not, the rest is zero.
  bool found;
  KkeBodyId body;
  // In metres from what was asked about. It is negative in an overlap.
  float distance;
  KkeVec3 point;
  // Of length 1, out of the body.
  KkeVec3 normal;
  KkeShapePart part;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeBodyPoint;

// One point at which a body touches another, or nearly does.
typedef struct {
  KkeBodyId other;
  // On the body that was asked about, in world space.
  KkeVec3 point;
  // Of length 1, from the other body into that one.
  KkeVec3 normal;
  // In metres. It is negative in an overlap.
  float gap;
  // Room for the fields of later releases.
  uint32_t reserved[5];
} KkeTouch;

// Where to draw a rigid body.
typedef struct {
  KkeBodyId body;
  uint64_t user_data;
  KkeTransform transform;
  // Room for the fields of later releases.
  uint32_t reserved[3];
} KkeBodyPose;

// Where to draw a piece: two vec4s, ready to upload.
typedef struct {
  KkeQuat rotation;
  KkeVec3 position;
  // The `index` of the piece's id.
  uint32_t piece;
} KkePiecePose;

// A particle: four vec4s, ready to upload. Draw it as its piece's mesh, or as any chip of its size.
typedef struct {
  // Its centre of mass, in world space.
  KkeVec3 center;
  // The longest side of the piece, in metres.
  float size;
  KkeQuat rotation;
  // In m/s.
  KkeVec3 velocity;
  // Seconds until it is removed, for fading it out.
  float life;
  // In rad/s.
  KkeVec3 spin;
  // The `index` of the piece's id.
  uint32_t piece;
} KkeDebris;

// What `kke_world_get_debug_lines` shows.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // The outline of each body. Default: yes.
  bool shapes;
  // Every triangle of meshes and height fields too. Default: no.
  bool triangles;
  // Default: no.
  bool bounds;
  // The contacts of awake bodies. Default: yes.
  bool contacts;
  // Default: yes.
  bool joints;
} KkeDebugView;

// A line in world space, ready to upload.
typedef struct {
  KkeVec3 from;
  KkeVec3 to;
  // sRGB and alpha, with red in the lowest byte.
  uint32_t color;
} KkeDebugLine;

// Something that happened to a prop or a piece.
typedef struct {
  KkeEventKind kind;
  KkePieceId piece;
  // The prop that broke or was lost.
  KkePropId prop;
  KkeBodyId body;
  KkeBodyId former;
  // Where it broke, in world space.
  KkeVec3 point;
  // What it is made of there.
  KkeKind made_of;
  // The longest side of the piece that broke, in metres.
  float size;
  // What went into the break, in joules.
  float energy;
  // How many pieces it became, or 0 if it is still in one. `kke_world_get_break_pieces` lists them.
  uint32_t piece_count;
  // That of the prop that broke.
  uint64_t user_data;
  KkeCause cause;
  // The body that struck it or bore on it most, or null.
  KkeBodyId instigator;
  // The way in which it was struck, pressed, blown or cut, in world space. Of length 1, or zero.
  KkeVec3 direction;
  // Room for the fields of later releases.
  uint32_t reserved[8];
} KkeEvent;

// Two bodies that pushed on each other in the last step, over one patch of surface.
typedef struct {
  KkeBodyId body_a;
  KkeBodyId body_b;
  // The centre of pressure, in world space.
  KkeVec3 point;
  // Of length 1, from the first body to the second.
  KkeVec3 normal;
  // What the second body received, friction and bounce included, in N s.
  KkeVec3 impulse;
  // How fast the two were closing when the step began, in m/s.
  float approach_speed;
  // If one of the two is a mesh or a height field, the triangle that the patch presses deepest. Otherwise -1.
  int32_t triangle;
  // Room for the fields of later releases.
  uint32_t reserved[13];
} KkeContact;

// What each of a contact's two bodies is made of where they touch.
typedef struct {
  KkeMaterial a;
  KkeMaterial b;
} KkeContactMaterials;

// Something that happened to rigid bodies.
typedef struct {
  KkeRigidEventKind kind;
  KkeBodyId body_a;
  KkeBodyId body_b;
  KkeJointId joint;
  KkeContact contact;
  KkeVehicleId vehicle;
  uint32_t wheel;
  KkeRopeId rope;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeRigidEvent;

// A ball joint on a deformable. Three that are not in line make a weld.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeAttachmentId;

// Something that happened to a deformable.
typedef struct {
  KkeSoftEventKind kind;
  KkeBodyId body;
  KkeBodyId piece;
  KkeAttachmentId attachment;
  // That of a body that ran away.
  uint64_t user_data;
  // Room for the fields of later releases.
  uint32_t reserved[6];
} KkeSoftEvent;

// A model as the artist left it.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeModelId;

// A file that a model may refer to.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // With `/` between its parts.
  const char *path;
  const uint8_t *bytes;
  size_t bytes_count;
} KkeModelFile;

// A run of the mesh's triangles that has one material and one name.
typedef struct {
  uint32_t first_triangle;
  uint32_t triangle_count;
  // The index of its material.
  uint32_t material;
  // Room for the fields of later releases.
  uint32_t reserved[5];
} KkeModelPart;

// What a file says of a surface.
typedef struct {
  // Multiplies the texture and the vertex colours. The alpha is the opacity.
  KkeVec4 color;
  // The index of its base colour image, or -1.
  int32_t texture;
  // From 0 for a mirror to 1 for matt.
  float roughness;
  // From 0 to 1.
  float metallic;
  // Room for the fields of later releases.
  uint32_t reserved[9];
} KkeModelMaterial;

// A model that has been cut into bonded chunks. It never changes, and any number of props may share it.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeBreakableId;

// What is known of one of a mesh's material slots.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // The material's name, which may say what it is: "Glass", "DarkWood", "M_Brick_01".
  const char *name;
  // What its triangles are made of, whatever its name and its look suggest.
  // Set this flag, or `kind` is not used.
  bool has_kind;
  KkeKind kind;
  // Its physical values, if not those of its kind.
  // Set this flag, or `material` is not used.
  bool has_material;
  KkeMaterial material;
  // Its base colour, from which cracks take theirs.
  // Set this flag, or `color` is not used.
  bool has_color;
  KkeVec4 color;
  // From 0 to 1. Under 0.9 it is taken for glass.
  // Set this flag, or `opacity` is not used.
  bool has_opacity;
  float opacity;
  // From 0 to 1. Over 0.7 it is taken for metal, if another slot is under 0.5.
  // Set this flag, or `metalness` is not used.
  bool has_metalness;
  float metalness;
  uint32_t texture_width;
  uint32_t texture_height;
  // Its base colour texture, as rows of sRGB pixels of four bytes. Default: none.
  const uint8_t *texture;
  size_t texture_count;
} KkeSlotDef;

// A named run of a mesh's triangles.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // It may say what the part is made of, and whether it is a wheel or a door.
  const char *name;
  uint32_t first_triangle;
  uint32_t triangle_count;
  // What it is made of, whatever its name and its slots say.
  // Set this flag, or `kind` is not used.
  bool has_kind;
  KkeKind kind;
  // How it is held on, whatever its name says.
  // Set this flag, or `fastening` is not used.
  bool has_fastening;
  KkeFastening fastening;
} KkeNodeDef;

// A pattern of Voronoi cells of your own.
typedef struct {
  // The side of a cube as large as a cell, in metres.
  float size;
  // How many times longer than wide a cell is, from 1 to 20.
  float stretch;
  // From 0 for flat cracks to 1 for rough ones.
  float roughness;
  // Whether each part is cut on its own, is weak across its long axis, and breaks with ragged ends.
  bool has_grain;
  // About how many cells make a cluster.
  uint32_t cluster_size;
  // How many times stronger bonds are inside a cluster.
  float cluster_strength;
} KkeCells;

// How to bake a prop.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // What it is made of, where its slots and nodes say nothing else. Default: wood.
  KkeKind kind;
  // The model's name, which says what it weighs, and whether it is hollow or planted. Default: null.
  const char *name;
  KkePattern pattern;
  // For the pattern of that name.
  KkeCells cells;
  // Replaces the kind's material.
  // Set this flag, or `material` is not used.
  bool has_material;
  KkeMaterial material;
  // Multiplies the size of the pieces. Default: 1.
  float chunk_scale;
  // Multiplies strength, yield stress and fracture energy. Default: 1.
  float toughness;
  // The most box cells in the tets on which it flexes. Default: 80.
  uint32_t cell_budget;
  // Chooses the cracks. Default: 1.
  uint64_t seed;
  // The mesh's material slots, by index.
  const KkeSlotDef *slots;
  size_t slots_count;
  // The named parts of the mesh. Where they overlap, the later one counts.
  const KkeNodeDef *nodes;
  size_t nodes_count;
  // Maps cracks for a texture of yours that repeats every so many metres. Default: 0, to take after the prop's look.
  float crack_texture_size;
  // A model that is longer, in metres, is refused. Default: 0, for any size.
  float max_size;
  // Hollows it to walls this thick, in metres. Infinity keeps it solid. Default: 0, for the kind and the name to decide.
  float wall_thickness;
  // In kg. Default: 0, for the name or else the volume to decide.
  float mass;
  KkePieceCollider piece_collider;
  // Scales the mesh along each axis before it is cut. A negative factor mirrors it. Default: 1.
  KkeVec3 scale;
  // A piece number for each triangle, where an artist has cut the model.
  const uint32_t *pieces;
  size_t pieces_count;
  // Whether tall thin props, posts and signs are held at the foot. Default: yes.
  bool anchor_tall;
  // Which way is up in the model. Default: Y.
  KkeVec3 up;
} KkeBakeOptions;

// What a name suggests.
typedef struct {
  // False for what should not break, and for a name that says nothing.
  bool found;
  KkeKind kind;
  // Room for the fields of later releases.
  uint32_t reserved[2];
} KkeKindGuess;

// What a bake made.
typedef struct {
  // Tells it from other assets, on every machine and in every release.
  uint64_t asset_id;
  // What most of it is made of.
  KkeKind kind;
  uint32_t chunk_count;
  uint32_t bond_count;
  // The material slot of the faces that cracks open: one past the model's own.
  uint32_t interior_slot;
  // Whether it is tall enough to be held at the foot.
  bool is_anchored;
  KkeAabb bounds;
  KkeMassProperties mass_properties;
  // Room for the fields of later releases.
  uint32_t reserved[6];
} KkeBreakableInfo;

// What a new prop needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeBreakableId asset;
  // Where its origin is. A prop that is sunk in the ground is lifted out of it.
  KkeTransform transform;
  // Stretches it along its own axes, by 0.001 to 1,000. A negative factor mirrors it. Default: 1.
  KkeVec3 scale;
  KkeVelocity velocity;
  // Contacts cannot break it until it has settled, or this many seconds have passed. Use 0 for one that is thrown.
  // Default: 2.
  float arm_after;
  // Lets a tall prop stand free, where it would be anchored at its foot. Default: no.
  bool allow_toppling;
  // Nothing damages it but `kke_prop_shatter`. Default: no.
  bool invulnerable;
  // Boxes in the prop's own space. Whatever reaches into one is held fast, as by a frame or a footing.
  const KkeAabb *anchors;
  size_t anchors_count;
  // What it and its pieces collide with. Default: everything.
  KkeGroups groups;
  // Any number of yours. Pieces, their bodies and events carry it.
  uint64_t user_data;
} KkePropDef;

// How props are bonded into a structure.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Faces this far apart still touch, in metres. Default: 0.01.
  float gap;
  // The tensile strength of the joints, in Pa. Default: 0, for a quarter of the weaker material's.
  float strength;
} KkeJoinDef;

// A hit at a point, such as a bullet or the blow of an axe. It acts as a steel ball would.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // In world space.
  KkeVec3 point;
  // The way it travels, of any length.
  KkeVec3 direction;
  // In joules. A pistol bullet has about 500, a rifle bullet 2,000 and a sledgehammer 300.
  float energy;
  // In m/s. For the same energy, a slower hit is heavier: it pushes more and spreads further. Default: 350.
  float speed;
  // In metres. Default: 0.005.
  float radius;
  // Whether hits on the same chunk add up until it gives. Default: yes.
  bool accumulates;
} KkeDamage;

// What a hit did.
typedef struct {
  // Whether the piece was holed, cracked, dented or broken.
  bool gave;
  // Whether the hit came out behind. If so, the rest says how it goes on.
  bool went_through;
  // Just behind the wall.
  KkeVec3 point;
  KkeVec3 direction;
  // What it has left, in joules.
  float energy;
  // In m/s.
  float speed;
  // Room for the fields of later releases.
  uint32_t reserved[7];
} KkeDamageReport;

// An explosion that pushes on exposed area, so that light things fly and heavy ones barely move.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeVec3 center;
  // The mass of TNT that would do the same, in kg. A rocket has 1 and a satchel 10. Default: 0.2, a grenade.
  float tnt;
  // What it acts on. Default: everything.
  KkeGroups groups;
} KkeCharge;

// An explosion that changes the velocity of any mass alike, and fades to nothing at its radius.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeVec3 center;
  // In metres.
  float radius;
  // The change of velocity at the centre, in m/s.
  float speed;
  // What it pushes. Default: everything.
  KkeGroups groups;
} KkeBlast;

// One effect of a field.
typedef struct {
  KkeEffectKind kind;
  KkeVec3 vector;
  float amount;
} KkeEffect;

// Effects over a ball or a box.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Where its centre is, and how a box is turned.
  KkeTransform transform;
  // Of a ball, in metres. Default: 0, for a box.
  float radius;
  // Half of each side of a box.
  KkeVec3 half_extents;
  // Default: none.
  KkeFalloff falloff;
  // What it acts on. Default: everything.
  KkeGroups groups;
  // Pieces that it breaks loose get its other effects too.
  const KkeEffect *effects;
  size_t effects_count;
} KkeField;

// The two ends of a blade's edge.
typedef struct {
  KkeVec3 heel;
  KkeVec3 tip;
} KkeBladeEdge;

// A cut, in world space. Its kind says which of the places and directions it uses.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeBladeKind kind;
  KkeVec3 point;
  // Of any length.
  KkeVec3 normal;
  KkeBladeEdge start;
  KkeBladeEdge end;
  // A flat polygon of 3 to 64 corners.
  const KkeVec3 *outline;
  size_t outline_count;
  // In metres.
  KkeVec3 depth;
  // The width of the slot that a sweep leaves, from 1 mm to 1 m. Default: 0.002.
  float kerf;
  // How fast the two sides part or the plug leaves, in m/s. Without it that is 0, and 4 for an opening.
  // Set this flag, or `speed` is not used.
  bool has_speed;
  float speed;
  // What it acts on. Default: everything.
  KkeGroups groups;
} KkeBlade;

// A piece as it is now.
typedef struct {
  KkePropId prop;
  // Null for debris.
  KkeBodyId body;
  KkePieceState state;
  // Its prop's.
  uint64_t user_data;
  // Where to draw its mesh.
  KkeTransform transform;
  // Of its mesh, in the prop's own space.
  KkeAabb bounds;
  // In the prop's own space.
  KkeMassProperties mass_properties;
  // What its heaviest chunk is made of.
  KkeKind made_of;
  uint32_t chunk_count;
  // The furthest that one hit has dented or bent it, in metres.
  float dent;
  // Names it within its prop, in every world that has seen the same breaks. The whole prop is 0.
  uint32_t number;
  // Room for the fields of later releases.
  uint32_t reserved[8];
} KkePieceInfo;

// How damaged a prop is.
typedef struct {
  // The share of its mass that is still in one piece: 1 until something comes off, and 0 once it is gone.
  float intact_share;
  // How many pieces it is in, debris included.
  uint32_t pieces;
  // How often it or a piece of it has been broken, cracked, holed, dented or cut.
  uint32_t breaks;
  // The furthest that one hit has dented or bent any of those pieces, in metres.
  float dent;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkePropDamage;

// The load on a bond, as a line in world space.
typedef struct {
  KkeVec3 from;
  KkeVec3 to;
  // Its worst stress over the stress at which it fails.
  float utilization;
  // Room for the fields of later releases.
  uint32_t reserved[1];
} KkeBondStress;

// A place on a prop, for a decal, a flame or a sound. It follows the part that it is on, and goes stale with it.
typedef struct {
  KkeWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeMarkerId;

// Every piece of some props, and where it was after each step.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeRecordingId;

// Tets that never change.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeTetMeshId;

// How many cells lie along each axis.
typedef struct {
  uint32_t x;
  uint32_t y;
  uint32_t z;
} KkeCellCounts;

// A mesh, and what it is made of.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeTetMeshId mesh;
  // That of every tet. Default: rubber.
  KkeMaterial material;
  // One for each tet, in its place. Default: none.
  const KkeMaterial *materials;
  size_t materials_count;
  // The share of each tet that holds material. Default: none, for all full.
  const float *fill;
  size_t fill_count;
  // Vertices that are held in the body's frame.
  const uint32_t *pins;
  size_t pins_count;
  // A number for each tet. No crack parts tets that have the same one. Default: none.
  const uint32_t *crack_groups;
  size_t crack_groups_count;
  KkeElement element;
  // Viscosity over stiffness, in seconds. It slows wobbling and leaves rigid motion alone. Default: 0.
  float damping;
  // How slowly the material flows past its yield stress, in seconds. Default: 0, at once.
  float creep_time;
  // The largest permanent strain. Default: 0.5.
  float plastic_limit;
} KkeSolidDef;

// A solid that is ready to simulate. Any number of deformables may share it.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeSoftAssetId;

// The vertices of a finer mesh of yours, each tied to a tet. It serves all bodies of an asset, and their fragments.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeEmbeddingId;

// What a new deformable needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeSoftAssetId asset;
  KkeTransform transform;
  // A pinned body's frame keeps this velocity.
  KkeVelocity velocity;
  // What it collides with. Default: everything.
  KkeGroups groups;
  // Whether it collides with itself when it folds. Default: no.
  bool self_collision;
  // Whether it cracks where the stress passes its material's strength. Default: yes.
  bool breakable;
  // Any number of yours. Fragments inherit it.
  uint64_t user_data;
} KkeSoftBodyDef;

// The stress in a tet, in Pa, in the axes of the rest shape. Tension is positive.
typedef struct {
  // The xx, yy and zz components.
  KkeVec3 normal;
  // The yz, zx and xy components.
  KkeVec3 shear;
  // What decides whether a metal yields.
  float von_mises;
  // What decides whether a brittle solid cracks.
  float tension;
  // Room for the fields of later releases.
  uint32_t reserved[2];
} KkeStress;

// How a deformable is strained.
typedef struct {
  // How far any point is from its rest shape, in metres.
  float deflection;
  // In joules.
  float kinetic_energy;
  // What it would give back by springing to rest, in joules.
  float elastic_energy;
  bool is_pinned;
  // Whether any of it has deformed for good.
  bool has_yielded;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeSoftState;

// What a new attachment needs.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // The deformable that is held.
  KkeBodyId body;
  // Another deformable that holds it. Default: null, for the world.
  KkeBodyId holder;
  // In world space. Each body is taken by its material nearest to here.
  KkeVec3 point;
  // The force at which it lets go, in N. Default: infinite.
  float strength;
  // Whether the two still collide. Default: no.
  bool collides;
} KkeAttachmentDef;

// How a chain or a zone moves. Lengths are stated for a body of 1.8 m. Start from `kke_jiggle_settings_from_preset`.
typedef struct {
  // The pull of the animated pose, from 0 to 1.
  float stiffness;
  // How much weaker that is near the pose, from 0 to 1.
  float soften;
  // How freely a bone changes length, from 0 to 1.
  float stretch;
  // The share of its swing that a point loses in a step.
  float drag;
  // The share of its speed through the air that a point loses in a step. Wind acts through it.
  float air_drag;
  // Multiplies gravity.
  float gravity;
  // How much of the motion is shown, from 0 to 1.
  float blend;
  // How far a bone may turn from its animated direction, in radians.
  float angle_limit;
  // The factor by which a bone may grow or shrink.
  float max_stretch;
  // How far a point stays from colliders, in metres.
  float radius;
} KkeJiggleSettings;

// The chains, zones, links and colliders of a character. They are checked when a rig is made of them.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeRigSetupId;

// What `kke_skeleton_set_up` does. Sizes are in metres on a body of 1.8 m, from -0.2 to 0.2.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Whether to add soft tissue, and not only the chains that have bones already. Default: yes.
  bool soft_tissue;
  // How far to swell the breasts. Default: 0.
  float bust;
  // The same for the buttocks.
  float glutes;
  // The same for the belly.
  float belly;
  // The same for the thighs.
  float thighs;
} KkeSetupOptions;

// A vertex of a skinned mesh, in the skeleton's rest pose.
typedef struct {
  KkeVec3 position;
  KkeVec3 normal;
  uint32_t bone_0;
  uint32_t bone_1;
  uint32_t bone_2;
  uint32_t bone_3;
  // Of those four bones.
  KkeVec4 weights;
} KkeSkinVertex;

// Settings that hold some way down a chain.
typedef struct {
  // From 0 at the first bone to 1 at the last.
  float share;
  KkeJiggleSettings settings;
} KkeSettingsAlong;

// A bone and all that hang from it. The root stays where it is animated, and turns.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  uint32_t root;
  // Default: those of a tail.
  KkeJiggleSettings settings;
  // Settings further down, in rising order. Bones in between get a blend.
  const KkeSettingsAlong *along;
  size_t along_count;
  // Bones that merely ride on the chain, with all that hang from them.
  const uint32_t *excluded;
  size_t excluded_count;
  // From a last bone to its virtual tip, if not as the bone before it runs.
  // Set this flag, or `tip` is not used.
  bool has_tip;
  KkeVec3 tip;
  // It meets the colliders and the other chains that share one of these bits. Default: all.
  uint32_t layers;
} KkeChainDef;

// A chain of a setup.
typedef struct {
  uint32_t root;
  KkeJiggleSettings settings;
  uint32_t layers;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeChain;

// A patch of skin that wobbles without a bone of its own.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // The bone that it rides on.
  uint32_t bone;
  // Where the skin moves most.
  KkeVec3 center;
  // Skin further from the centre than this stays still.
  float radius;
  // How far the centre may move. Default: 0, for an eighth of the radius.
  float max_offset;
  KkeJiggleSettings settings;
} KkeZoneDef;

// Something that chains stay out of. It is not pushed back.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeColliderKind kind;
  KkeVec3 point;
  KkeVec3 end;
  float radius;
  // Default: Y.
  KkeVec3 normal;
  // In a setup, the bone that it follows. Default: -1, for the character as a whole.
  int32_t bone;
  // Only chains that have one of these bits meet it. Default: all.
  uint32_t layers;
} KkeCollider;

// Where a character is in this frame.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // From model space to the world.
  KkeTransform transform;
  // Applies before the transform. Default: 1.
  float scale;
  // That of a vehicle that carries the character, whose motion is then not felt.
  // Set this flag, or `frame` is not used.
  bool has_frame;
  KkeTransform frame;
  // Multiplies every blend, from 0 to 1, for fading out with distance. Default: 1.
  float weight;
} KkePlacement;

// The world around the characters.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // In m/s^2. Default: 9.81 along -Y.
  KkeVec3 gravity;
  // In m/s. Vary it for gusts.
  KkeVec3 wind;
  // Shapes nearby, in world space and in any order. Those that move sweep chains aside.
  const KkeCollider *colliders;
  size_t colliders_count;
} KkeSurroundings;

// How a zone moves the skin, in model space: two vec4s, ready for a vertex shader.
typedef struct {
  KkeVec3 center;
  float radius;
  // How far skin at the centre moves.
  KkeVec3 offset;
  float padding;
} KkeZoneOffset;

// The secondary motion of one character.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeRigId;

// The far end of one bone of a chain, in model space. It is for tuning.
typedef struct {
  uint32_t bone;
  // Where the bone starts, as drawn.
  KkeVec3 start;
  // Where the point is, as drawn.
  KkeVec3 position;
  // Where the animation has it.
  KkeVec3 target;
  // The angle between the bone and its animated direction, in radians.
  float swing;
  // The bone's length over its animated length.
  float stretch;
  // Room for the fields of later releases.
  uint32_t reserved[4];
} KkeDebugPoint;

// Many characters with one skeleton and one setup. Each gets what a rig of its own would give, far faster.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeCrowdId;

// What one update of a crowd did.
typedef struct {
  // Characters that are not asleep.
  uint32_t awake;
  // Characters that were left as animated, because their pose or placement was not usable.
  uint32_t refused;
  // Room for the fields of later releases.
  uint32_t reserved[2];
} KkeCrowdReport;

// Jellies and balls, stepped at 120 Hz whatever the frame rate.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeJellyWorldId;

// All that is behind a plane.
typedef struct {
  // Of length 1, out of the solid side.
  KkeVec3 normal;
  // In metres from the origin.
  float offset;
} KkePlane;

// What acts on all jellies and balls.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // In m/s^2. Default: 9.81 along -Y.
  KkeVec3 gravity;
  // What free jellies and balls land on. Default: the plane y = 0.
  // Set this flag, or `ground` is not used.
  bool has_ground;
  KkePlane ground;
  // Of every contact, from 0 to 10. Default: 0.3.
  float friction;
  // The share of its speed with which a ball leaves the ground. Default: 0.4.
  float bounce;
  // From 1 to 64. More are stiffer. Default: 3.
  uint32_t iterations;
  // Whether what is still stops being stepped. Default: yes.
  bool sleep;
} KkeJellySettings;

// A lattice of particles that keeps its shape.
typedef struct {
  KkeJellyWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeJellyId;

// A ball that dents jellies and is thrown back by them.
typedef struct {
  KkeJellyWorldId world;
  // A small number for indexing tables of your own. It is used again after a removal.
  uint32_t index;
  // Tells apart the things that have had this index.
  uint32_t generation;
} KkeBallId;

// The nearest jelly or ball along a ray.
typedef struct {
  // Whether it hit anything. If not, the rest is zero.
  bool found;
  // Null unless it hit a jelly.
  KkeJellyId jelly;
  // Null unless it hit a ball.
  KkeBallId ball;
  float distance;
  KkeVec3 point;
  KkeVec3 normal;
  // Room for the fields of later releases.
  uint32_t reserved[2];
} KkeJellyHit;

// A block of jelly.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Its width, height and depth, in metres.
  KkeVec3 extents;
  // Where the middle of its base is.
  KkeTransform transform;
  // More are smoother and softer. Default: 6, 4 and 6.
  KkeCellCounts cells;
  // In kg. Default: 4.
  float mass;
  // Above 0, and up to 1. Default: 0.35.
  float stiffness;
  // The share of its wobbling that it loses in each step. Default: 0.02.
  float damping;
  // Whether its base is held in place. Default: yes.
  bool pinned;
  // Which rays and blasts reach it, and which other jellies it meets. Default: all.
  KkeGroups groups;
} KkeJellyDef;

// Where a ball is, and what it is like. It slides, and does not spin.
typedef struct {
  KkeVec3 position;
  // In m/s.
  KkeVec3 velocity;
  // In metres.
  float radius;
  // In kg.
  float mass;
} KkeBallState;

// Vertices that follow a jelly. It fits any jelly with the same numbers of cells.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeJellyMeshId;

// Bonded chunks that move as one: a whole prop, or a part of a broken one. It never changes, so instances share it.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeFragmentId;

// What a body for a fragment needs.
typedef struct {
  // Whether an anchor holds it, so that its body is static.
  bool is_held;
  uint32_t chunk_count;
  KkeMassProperties mass_properties;
  KkeAabb bounds;
  // That of its heaviest chunk.
  KkeMaterial material;
  // Room for the fields of later releases.
  uint32_t reserved[7];
} KkeFragmentInfo;

// One chunk of a fragment.
typedef struct {
  KkeKind made_of;
  // Chunks with the same number are bonded more strongly, as a plank or a lump of stone is.
  uint32_t cluster;
  // Of its material, in m^3.
  float volume;
  KkeMassProperties mass_properties;
  KkeAabb bounds;
  // Room for the fields of later releases.
  uint32_t reserved[6];
} KkeChunk;

// The face over which two chunks hold each other.
typedef struct {
  uint32_t chunk_a;
  uint32_t chunk_b;
  // In m^2.
  float area;
  KkeVec3 centroid;
  // Of length 1, from the first chunk to the second.
  KkeVec3 normal;
  // The tensile stress at which it breaks, in Pa.
  float strength;
  // The work to break it, in J/m^2.
  float fracture_energy;
  // Room for the fields of later releases.
  uint32_t reserved[5];
} KkeBond;

// A fragment's circumstances, in its own frame.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // In m/s^2. Default: 9.81 along -Y.
  KkeVec3 gravity;
  // Chooses the cracks. Default: 0.
  uint64_t seed;
} KkeConditions;

// What a load would do to one fragment.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeEvaluationId;

// A force over a patch of surface.
typedef struct {
  // The centre of pressure.
  KkeVec3 point;
  // Of length 1, into the fragment.
  KkeVec3 normal;
  // In N.
  KkeVec3 force;
  // How far from the point the patch extends, in metres. It is zero under a ball.
  float radius;
} KkePatchForce;

// An impact at a point.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  KkeVec3 point;
  // Into the fragment, of any length.
  KkeVec3 direction;
  // In joules, from the reduced mass and the closing speed.
  float energy;
  // In m/s.
  float speed;
  // Of the striker where they meet, in metres. Default: 0.05.
  float radius;
  // The striker's Young's modulus, in Pa. Default: that of steel.
  float young;
  // The way that a bullet moves, if not along `direction`.
  // Set this flag, or `travel` is not used.
  bool has_travel;
  KkeVec3 travel;
  // Whether something backs the fragment, so that it cannot fly off. Default: no.
  bool is_backed;
  // The impact and the reactions of what backs it, for an impact of 1 N. Default: none, for the impact alone.
  const KkePatchForce *forces;
  size_t forces_count;
} KkeStrike;

// A stress on every bond in a box or an ellipsoid.
typedef struct {
  // The size of this struct as the caller knows it. Leave it as the defaults set it.
  uint32_t size;
  // Where its centre is, and how it is turned.
  KkeTransform transform;
  KkeVec3 half_extents;
  // At full weight, in Pa.
  float stress;
  // Whether it is the ellipsoid within that box. Default: no.
  bool is_round;
  // Whether anchors inside it let go. Default: no.
  bool releases_anchors;
  // Default: none.
  KkeFalloff falloff;
} KkeStrain;

// What an evaluation found.
typedef struct {
  // How many things fail. It is 0 if the fragment holds.
  uint32_t command_count;
  // The worst stress over the strength there.
  float utilization;
  // Where it gives first.
  KkeVec3 point;
  // The energy that it takes from a strike, in joules. The striker keeps the rest.
  float absorbed;
  // Whether the striker comes out behind.
  bool went_through;
  // Whether it does so by a hole that is too tight for a rigid engine, so that you must move it to `exit`.
  bool is_perforation;
  // Where it comes out.
  KkeVec3 exit;
  // Room for the fields of later releases.
  uint32_t reserved[6];
} KkeEvaluationInfo;

// A copy of a fragment in which bonds are broken, and chunks are cut or dented.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeDamagedId;

// What has given way.
typedef struct {
  // Whether nothing has changed after all.
  bool is_intact;
  // Whether a chunk was cut or dented, so that the mesh and the collider are out of date.
  bool is_reshaped;
  uint32_t island_count;
  uint32_t broken_bond_count;
  // That of opening the cracks, in joules.
  float work;
  // How deep it was dented or how far it was bent, in metres.
  float dent;
  // Room for the fields of later releases.
  uint32_t reserved[3];
} KkeDamagedInfo;

// Chunks that still hang together after a break.
typedef struct {
  // A new id to destroy.
  KkeFragmentId fragment;
  // Away from its fresh cracks: of length 1 if they are all on one side, and 0 if they surround it.
  KkeVec3 way_out;
  // Whether it is what filled a bullet's hole.
  bool is_plug;
  // Room for the fields of later releases.
  uint32_t reserved[3];
} KkeIsland;

// Named assets, which a file then refers to and does not copy. Where a call takes this id, it may be null.
typedef struct {
  // Zero in a null id.
  uint32_t value;
} KkeAssetsId;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call did, in UTF-8. It is never null, and lasts until the thread's next failure.
const char *kke_last_error(void);

// =====================================================================================================================
// The library as a whole.
// =====================================================================================================================
//
// The release of the library that is running.
KkeStatus kke_get_release(KkeRelease *result);

// How many threads share a large step. It starts as the number of processors.
KkeStatus kke_get_thread_count(uint32_t *result);

// Sets that, from 1 to 256. With 1, kke starts no thread and works on the caller's. Results are the same for any count.
KkeStatus kke_set_thread_count(uint32_t count);

// How many worlds, shapes, meshes and other objects have not been destroyed. It is for finding leaks.
KkeStatus kke_get_object_count(uint32_t *result);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_clock_destroy(KkeClockId clock);

// A clock with steps of `step` seconds. Time beyond `max_steps` in a frame is dropped, so a slow game does not stall.
KkeStatus kke_clock_create(float step, uint32_t max_steps, KkeClockId *result);

// Lets `frame` seconds pass, and gives the number of steps to run.
KkeStatus kke_clock_advance(KkeClockId clock, float frame, uint32_t *result);

// How far the present is into the next step, from 0 to 1: the blend for drawing.
KkeStatus kke_clock_get_alpha(KkeClockId clock, float *result);

// =====================================================================================================================
// Vectors and transforms.
// =====================================================================================================================
//
// A turn about `turn`, by its length in radians. Unlike a C library's sine, it gives the same bits on every machine.
KkeStatus kke_quat_from_turn(KkeVec3 turn, KkeQuat *result);

// Takes a point out of a transform's frame.
KkeStatus kke_transform_point(KkeTransform transform, KkeVec3 local, KkeVec3 *result);

// Brings a point into a transform's frame.
KkeStatus kke_transform_local_point(KkeTransform transform, KkeVec3 outer, KkeVec3 *result);

// =====================================================================================================================
// Worlds.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_world_destroy(KkeWorldId world);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_world_def_init(KkeWorldDef *result);

// An empty world. A null `def` means the defaults.
KkeStatus kke_world_create(const KkeWorldDef *def, KkeWorldId *result);

// Advances by `dt` seconds, which should be the same every time. It replaces the lists of events.
KkeStatus kke_world_step(KkeWorldId world, float dt);

// A snapshot, which shares the assets and goes on bit for bit. To use an id in it, set that id's `world`.
KkeStatus kke_world_clone(KkeWorldId world, KkeWorldId *result);

// Makes `world` a copy of `snapshot`, which may be a clone or a loaded world. The ids of that time work again.
KkeStatus kke_world_restore(KkeWorldId world, KkeWorldId snapshot);

// A fingerprint of where everything is and how it moves. Worlds that have not diverged give the same, in any language.
KkeStatus kke_world_get_state_hash(KkeWorldId world, uint64_t *result);

// Whether nothing moves and nothing waits to break.
KkeStatus kke_world_is_at_rest(KkeWorldId world, bool *result);

// Moves everything by `-offset` metres, so that `offset` becomes the origin. It wakes nothing.
KkeStatus kke_world_shift_origin(KkeWorldId world, KkeVec3 offset);

// Counts bodies and contacts.
KkeStatus kke_world_get_stats(KkeWorldId world, KkeStats *result);

// Each limit that the last step ran into.
KkeStatus kke_world_get_limits_reached(KkeWorldId world, KkeLimit *limits, size_t capacity, size_t *count);

// Turns the timing of a step's phases on or off. It starts off.
KkeStatus kke_world_set_timings(KkeWorldId world, bool enabled);

// How long each phase of the last step took, in seconds.
KkeStatus kke_world_get_phase_times(KkeWorldId world, float *seconds, size_t capacity, size_t *count);

// What one of those phases is called. The names are for people, and may change.
KkeStatus kke_world_get_phase_name(KkeWorldId world, uint32_t index, char *name, size_t capacity, size_t *count);

// =====================================================================================================================
// A world's settings. To change one, get them all into a struct that started from its defaults, and set them again.
// =====================================================================================================================
//
// Gravity, in m/s^2.
KkeStatus kke_world_get_gravity(KkeWorldId world, KkeVec3 *result);

// Sets gravity for rigid bodies, deformables and debris alike. A change wakes everything.
KkeStatus kke_world_set_gravity(KkeWorldId world, KkeVec3 gravity);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_rigid_settings_init(KkeRigidSettings *result);

// How rigid bodies are simulated.
KkeStatus kke_world_get_rigid_settings(KkeWorldId world, KkeRigidSettings *result);

// Changes how rigid bodies are simulated.
KkeStatus kke_world_set_rigid_settings(KkeWorldId world, const KkeRigidSettings *settings);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_soft_settings_init(KkeSoftSettings *result);

// How deformables are simulated.
KkeStatus kke_world_get_soft_settings(KkeWorldId world, KkeSoftSettings *result);

// Changes how deformables are simulated.
KkeStatus kke_world_set_soft_settings(KkeWorldId world, const KkeSoftSettings *settings);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_coupling_settings_init(KkeCouplingSettings *result);

// How deformables and rigid bodies meet.
KkeStatus kke_world_get_coupling(KkeWorldId world, KkeCouplingSettings *result);

// Changes how deformables and rigid bodies meet, from the next step on.
KkeStatus kke_world_set_coupling(KkeWorldId world, const KkeCouplingSettings *settings);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_budgets_init(KkeBudgets *result);

// The limits on breaking, rubble and debris.
KkeStatus kke_world_get_budgets(KkeWorldId world, KkeBudgets *result);

// Changes those limits, from the next step on.
KkeStatus kke_world_set_budgets(KkeWorldId world, const KkeBudgets *budgets);

// =====================================================================================================================
// Materials.
// =====================================================================================================================
//
// The values of a known material.
KkeStatus kke_material_from_preset(KkePreset preset, KkeMaterial *result);

// =====================================================================================================================
// Triangle meshes.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_mesh_destroy(KkeMeshId mesh);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_mesh_def_init(KkeMeshDef *result);

// Copies a mesh. It may be open, overlapping or in many parts.
KkeStatus kke_mesh_create(const KkeMeshDef *def, KkeMeshId *result);

// A flat-shaded box around the origin, from half of each side.
KkeStatus kke_mesh_create_cuboid(KkeVec3 half_extents, KkeMeshId *result);

// Makes a mesh of each of the things in it that do not touch, such as the cups of a tea set. Destroy each.
KkeStatus kke_mesh_split(KkeMeshId mesh, KkeMeshId *things, size_t capacity, size_t *count);

// A mesh's size, and its key for instancing.
KkeStatus kke_mesh_get_info(KkeMeshId mesh, KkeMeshInfo *result);

// The position of each vertex.
KkeStatus kke_mesh_get_positions(KkeMeshId mesh, KkeVec3 *positions, size_t capacity, size_t *count);

// Three vertex indices for each triangle.
KkeStatus kke_mesh_get_indices(KkeMeshId mesh, uint32_t *indices, size_t capacity, size_t *count);

// The normal of each vertex, or none at all.
KkeStatus kke_mesh_get_normals(KkeMeshId mesh, KkeVec3 *normals, size_t capacity, size_t *count);

// The texture coordinates of each vertex, or none at all.
KkeStatus kke_mesh_get_uvs(KkeMeshId mesh, KkeVec2 *uvs, size_t capacity, size_t *count);

// The tangent of each vertex, or none at all.
KkeStatus kke_mesh_get_tangents(KkeMeshId mesh, KkeVec4 *tangents, size_t capacity, size_t *count);

// The colour of each vertex, or none at all.
KkeStatus kke_mesh_get_colors(KkeMeshId mesh, KkeVec4 *colors, size_t capacity, size_t *count);

// The material slot of each triangle.
KkeStatus kke_mesh_get_slots(KkeMeshId mesh, uint32_t *slots, size_t capacity, size_t *count);

// =====================================================================================================================
// Shapes.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_shape_destroy(KkeShapeId shape);

// A ball.
KkeStatus kke_shape_create_sphere(float radius, KkeShapeId *result);

// A box, from half of each side.
KkeStatus kke_shape_create_cuboid(KkeVec3 half_extents, KkeShapeId *result);

// A capsule along Y, from half the length of its straight part and its radius.
KkeStatus kke_shape_create_capsule(float half_height, float radius, KkeShapeId *result);

// A cylinder along Y.
KkeStatus kke_shape_create_cylinder(float half_height, float radius, KkeShapeId *result);

// Endless flat ground that faces `up`. It cannot be dynamic.
KkeStatus kke_shape_create_half_space(KkeVec3 up, KkeShapeId *result);

// The convex hull of points that do not lie in one plane. It keeps at most `max_corners`, or 1,024 if that is 0.
KkeStatus kke_shape_create_hull(const KkeVec3 *points, size_t points_count, uint32_t max_corners, KkeShapeId *result);

// Convex shapes held together.
KkeStatus kke_shape_create_compound(const KkePlacedShape *parts, size_t parts_count, KkeShapeId *result);

// A level's triangles, which collide on both sides. It cannot be dynamic.
KkeStatus kke_shape_create_mesh(KkeMeshId mesh, KkeShapeId *result);

// Terrain around the origin, from rows of `columns` heights along X. `spacing` is between samples along X and Z.
KkeStatus kke_shape_create_height_field(const float *heights,
                                        size_t heights_count,
                                        uint32_t columns,
                                        KkeVec2 spacing,
                                        KkeShapeId *result);

// Describes a shape, so that another engine can make the same.
KkeStatus kke_shape_get_info(KkeShapeId shape, KkeShapeInfo *result);

// The convex parts of a compound, or any other shape as its one part. Destroy the shape of each.
KkeStatus kke_shape_acquire_parts(KkeShapeId shape, KkePlacedShape *parts, size_t capacity, size_t *count);

// The corners of a hull, or three for each triangle of a surface. Other shapes have none.
KkeStatus kke_shape_get_corners(KkeShapeId shape, KkeVec3 *corners, size_t capacity, size_t *count);

// Three indices into those corners for each triangle.
KkeStatus kke_shape_get_indices(KkeShapeId shape, uint32_t *indices, size_t capacity, size_t *count);

// The mass of a shape that is filled with a material of `density` kg/m^3.
KkeStatus kke_shape_get_mass_properties(KkeShapeId shape, float density, KkeMassProperties *result);

// =====================================================================================================================
// Bodies. Calls that do not say "rigid" take a deformable too.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_body_def_init(KkeBodyDef *result);

// Adds a plain rigid body, which never breaks.
KkeStatus kke_world_add_body(KkeWorldId world, const KkeBodyDef *def, KkeBodyId *result);

// Every rigid body, those of pieces, ragdolls and characters included.
KkeStatus kke_world_get_bodies(KkeWorldId world, KkeBodyId *bodies, size_t capacity, size_t *count);

// Removes a body with its joints or attachments, and wakes what rested on it. A character goes with its body.
KkeStatus kke_body_remove(KkeBodyId body);

// Whether an id names a body. One that is null or stale is no error here.
KkeStatus kke_body_is_valid(KkeBodyId body, bool *result);

// Where a body is. For a deformable, it is the rigid placement that fits its vertices best.
KkeStatus kke_body_get_transform(KkeBodyId body, KkeTransform *result);

// Moves a body there at once, through anything in the way.
KkeStatus kke_body_set_transform(KkeBodyId body, KkeTransform transform);

// Where to draw a rigid body, `alpha` of the way through the last step.
KkeStatus kke_body_get_interpolated_transform(KkeBodyId body, float alpha, KkeTransform *result);

// How a body's centre of mass moves, and how it spins.
KkeStatus kke_body_get_velocity(KkeBodyId body, KkeVelocity *result);

// Replaces a body's velocity. A kinematic body or a pinned deformable keeps it until the next call.
KkeStatus kke_body_set_velocity(KkeBodyId body, KkeVelocity velocity);

// What moves a rigid body.
KkeStatus kke_body_get_motion(KkeBodyId body, KkeMotion *result);

// Changes what moves a rigid body.
KkeStatus kke_body_set_motion(KkeBodyId body, KkeMotion motion);

// A box around a body, in world space.
KkeStatus kke_body_get_bounds(KkeBodyId body, KkeAabb *result);

// A body's mass, centre of mass and inertia, in its own frame.
KkeStatus kke_body_get_mass_properties(KkeBodyId body, KkeMassProperties *result);

// A rigid body's shape, as a new id to destroy.
KkeStatus kke_body_acquire_shape(KkeBodyId body, KkeShapeId *result);

// Gives a rigid body another shape and mass. Its frame stays where it is, and so do its joints.
KkeStatus kke_body_set_shape(KkeBodyId body, KkeShapeId shape, KkeMassProperties mass);

// Your number for a body. That of a piece is its prop's.
KkeStatus kke_body_get_user_data(KkeBodyId body, uint64_t *result);

// Replaces your number for a rigid body.
KkeStatus kke_body_set_user_data(KkeBodyId body, uint64_t user_data);

// Whether a body is asleep. One that is static, kinematic or inactive never is.
KkeStatus kke_body_is_asleep(KkeBodyId body, bool *result);

// Wakes a body, and all that sleep with it.
KkeStatus kke_body_wake(KkeBodyId body);

// Stops a rigid body and puts it to sleep, with those that it touches or is joined to.
KkeStatus kke_body_put_to_sleep(KkeBodyId body);

// Makes an inactive rigid body dynamic, and wakes any other.
KkeStatus kke_body_activate(KkeBodyId body);

// =====================================================================================================================
// Pushing bodies. An impulse acts at once, and a force throughout the next step. Either wakes the body.
// =====================================================================================================================
//
// Gives a rigid body an impulse in N s through its centre of mass.
KkeStatus kke_body_apply_impulse(KkeBodyId body, KkeVec3 impulse);

// Gives a body an impulse in N s, at a point in world space.
KkeStatus kke_body_apply_impulse_at(KkeBodyId body, KkeVec3 impulse, KkeVec3 point);

// Gives a rigid body an angular impulse in N m s.
KkeStatus kke_body_apply_angular_impulse(KkeBodyId body, KkeVec3 impulse);

// Pushes a rigid body with a force in N through its centre of mass.
KkeStatus kke_body_apply_force(KkeBodyId body, KkeVec3 force);

// Pushes a body with a force in N, at a point in world space.
KkeStatus kke_body_apply_force_at(KkeBodyId body, KkeVec3 force, KkeVec3 point);

// Turns a rigid body with a torque in N m.
KkeStatus kke_body_apply_torque(KkeBodyId body, KkeVec3 torque);

// Has a kinematic body reach `target` in the next step, of `dt` seconds, carrying and pushing what is in its way.
KkeStatus kke_body_move_to(KkeBodyId body, KkeTransform target, float dt);

// Changes the factor on a rigid body's gravity.
KkeStatus kke_body_set_gravity_scale(KkeBodyId body, float scale);

// Changes the rates at which a rigid body loses speed and spin, in 1/s.
KkeStatus kke_body_set_damping(KkeBodyId body, float linear, float angular);

// Changes the axes along or about which a rigid body cannot move.
KkeStatus kke_body_set_locked_axes(KkeBodyId body, KkeLockedAxes locked_axes);

// =====================================================================================================================
// How bodies meet: groups, friction, conveyors and one-way platforms.
// =====================================================================================================================
//
// What a body collides with.
KkeStatus kke_body_get_groups(KkeBodyId body, KkeGroups *result);

// Changes what a body collides with.
KkeStatus kke_body_set_groups(KkeBodyId body, KkeGroups groups);

// What a body is made of.
KkeStatus kke_body_get_material(KkeBodyId body, KkeMaterial *result);

// Changes a rigid body's friction and restitution. Its mass stays as it is.
KkeStatus kke_body_set_material(KkeBodyId body, KkeMaterial material);

// Gives each triangle of a mesh or a height field the material that its entry of `indices` picks.
KkeStatus kke_body_set_triangle_materials(KkeBodyId body,
                                          const KkeMaterial *materials,
                                          size_t materials_count,
                                          const uint32_t *indices,
                                          size_t indices_count);

// What a rigid body is made of at its nearest point to `point`, such as where a ray hit.
KkeStatus kke_body_get_material_at(KkeBodyId body, KkeVec3 point, KkeMaterial *result);

// Makes a rigid body a conveyor, which drags what touches it along at this velocity, in m/s in its own frame.
KkeStatus kke_body_set_surface_velocity(KkeBodyId body, KkeVec3 velocity);

// Makes a rigid body solid only on the side that faces this way in its frame. Zero makes it solid all round again.
KkeStatus kke_body_set_one_way(KkeBodyId body, KkeVec3 solid_side);

// Sets whether a rigid body's contacts are listed after a step.
KkeStatus kke_body_set_reports_contacts(KkeBodyId body, bool reports);

// With false, deformables pass through this rigid body.
KkeStatus kke_body_set_mirrored(KkeBodyId body, bool mirrored);

// =====================================================================================================================
// Characters.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_character_def_init(KkeCharacterDef *result);

// Adds a character. It is cloned and saved with its world.
KkeStatus kke_world_add_character(KkeWorldId world, const KkeCharacterDef *def, KkeCharacterId *result);

// Every character.
KkeStatus kke_world_get_characters(KkeWorldId world, KkeCharacterId *characters, size_t capacity, size_t *count);

// Removes a character and its body.
KkeStatus kke_character_remove(KkeCharacterId character);

// Walks at `velocity` m/s for `dt` seconds. Call it before each step, also while the character stands still.
KkeStatus kke_character_move(KkeCharacterId character, KkeVec3 velocity, float dt);

// Leaves the ground with this much more velocity, in m/s: a jump, or a push. It works in the air too.
KkeStatus kke_character_launch(KkeCharacterId character, KkeVec3 velocity);

// Puts its feet there at once, at rest.
KkeStatus kke_character_teleport(KkeCharacterId character, KkeVec3 position);

// Crouches or stands up. The result is false if there is no headroom to stand.
KkeStatus kke_character_set_crouching(KkeCharacterId character, bool crouching, bool *result);

// Where a character is, and what it stands on.
KkeStatus kke_character_get_state(KkeCharacterId character, KkeCharacterState *result);

// The rigid bodies that a character ran into in its last move.
KkeStatus kke_character_get_hits(KkeCharacterId character, KkeShapeHit *hits, size_t capacity, size_t *count);

// The blows that a character took in its last move.
KkeStatus kke_character_get_pushes(KkeCharacterId character, KkePush *pushes, size_t capacity, size_t *count);

// =====================================================================================================================
// Joints. Make a definition with one of the `kke_joint_def` calls, whose points and axes are in world space as the
// bodies stand now, change what you like, and add it. To pin a body to the world, join it to a static one.
// =====================================================================================================================
//
// A motor that holds a speed with at most `max_force`. At a speed of zero it is friction.
KkeStatus kke_motor_at_speed(float speed, float max_force, KkeMotor *result);

// A motor that pulls a joint or one of its axes to a position, with any force that it takes.
KkeStatus kke_motor_to_position(float position, float hertz, KkeMotor *result);

// A motor that pulls a ball joint to a rotation, with any torque that it takes.
KkeStatus kke_motor_to_rotation(KkeQuat rotation, float hertz, KkeMotor *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_joint_def_init(KkeJointDef *result);

// Welds two bodies at a point.
KkeStatus kke_joint_def_fixed(KkeBodyId a, KkeBodyId b, KkeVec3 anchor, KkeJointDef *result);

// A ball joint at a point, with its twist axis.
KkeStatus kke_joint_def_ball(KkeBodyId a, KkeBodyId b, KkeVec3 anchor, KkeVec3 axis, KkeJointDef *result);

// A hinge through a point, about an axis.
KkeStatus kke_joint_def_hinge(KkeBodyId a, KkeBodyId b, KkeVec3 anchor, KkeVec3 axis, KkeJointDef *result);

// A slider through a point, along an axis.
KkeStatus kke_joint_def_slider(KkeBodyId a, KkeBodyId b, KkeVec3 anchor, KkeVec3 axis, KkeJointDef *result);

// A rod between two points. A limit from zero makes it a rope.
KkeStatus kke_joint_def_distance(KkeBodyId a, KkeBodyId b, KkeVec3 anchor_a, KkeVec3 anchor_b, KkeJointDef *result);

// A spring at rest between two points, in N/m and N s/m.
KkeStatus kke_joint_def_spring(KkeBodyId a,
                               KkeBodyId b,
                               KkeVec3 anchor_a,
                               KkeVec3 anchor_b,
                               float stiffness,
                               float damping,
                               KkeJointDef *result);

// A joint at a frame with all six axes locked, until its ranges free some.
KkeStatus kke_joint_def_six_axis(KkeBodyId a, KkeBodyId b, KkeTransform frame, KkeJointDef *result);

// Gears two bodies that turn about these axes. Each also needs a hinge to something that does not turn.
KkeStatus kke_joint_def_gear(KkeBodyId a,
                             KkeBodyId b,
                             KkeVec3 axis_a,
                             KkeVec3 axis_b,
                             float ratio,
                             KkeJointDef *result);

// A taut rope from one body over two fixed wheels to the other. Its second part counts `ratio` times.
KkeStatus kke_joint_def_pulley(KkePulleyEnd a, KkePulleyEnd b, float ratio, KkeJointDef *result);

// Keeps two bodies from colliding with each other, and holds nothing.
KkeStatus kke_joint_def_filter(KkeBodyId a, KkeBodyId b, KkeJointDef *result);

// Joins two bodies. To join a prop, give its piece's body.
KkeStatus kke_world_add_joint(KkeWorldId world, const KkeJointDef *def, KkeJointId *result);

// Every joint.
KkeStatus kke_world_get_joints(KkeWorldId world, KkeJointId *joints, size_t capacity, size_t *count);

// The joints of one rigid body.
KkeStatus kke_body_get_joints(KkeBodyId body, KkeJointId *joints, size_t capacity, size_t *count);

// Removes a joint.
KkeStatus kke_joint_remove(KkeJointId joint);

// Whether an id names a joint. One that is null or stale is no error here.
KkeStatus kke_joint_is_valid(KkeJointId joint, bool *result);

// A joint's definition, with its frames made local.
KkeStatus kke_joint_get_definition(KkeJointId joint, KkeJointDef *result);

// Redefines a joint, which keeps its id.
KkeStatus kke_joint_set_definition(KkeJointId joint, const KkeJointDef *def);

// Replaces a joint's motor.
KkeStatus kke_joint_set_motor(KkeJointId joint, KkeMotor motor);

// Takes a joint's motor away.
KkeStatus kke_joint_clear_motor(KkeJointId joint);

// A joint's angle or travel, and what it carries.
KkeStatus kke_joint_get_state(KkeJointId joint, KkeJointState *result);

// =====================================================================================================================
// Skeletons, for ragdolls and jiggle. A pose is an array with one `KkeBoneTransform` for each bone.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_skeleton_destroy(KkeSkeletonId skeleton);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_bone_def_init(KkeBoneDef *result);

// A skeleton of at most 4,096 bones.
KkeStatus kke_skeleton_create(const KkeBoneDef *bones, size_t bones_count, KkeSkeletonId *result);

// A person of 1.75 m who stands on the origin and faces +Z.
KkeStatus kke_skeleton_create_mannequin(KkeSkeletonId *result);

// A horse of 1.6 m at the shoulder that stands on the origin and faces +Z.
KkeStatus kke_skeleton_create_horse(KkeSkeletonId *result);

// The rest pose.
KkeStatus kke_skeleton_get_rest(KkeSkeletonId skeleton, KkeBoneTransform *pose, size_t capacity, size_t *count);

// The parent of each bone, or -1.
KkeStatus kke_skeleton_get_parents(KkeSkeletonId skeleton, int32_t *parents, size_t capacity, size_t *count);

// The name of one bone.
KkeStatus kke_skeleton_get_name(KkeSkeletonId skeleton, uint32_t bone, char *name, size_t capacity, size_t *count);

// The first bone with exactly this name, or -1.
KkeStatus kke_skeleton_find(KkeSkeletonId skeleton, const char *name, int32_t *result);

// =====================================================================================================================
// Ragdolls. A list of parts has one transform for each, in world space.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_ragdoll_asset_destroy(KkeRagdollAssetId ragdoll_asset);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_ragdoll_part_def_init(KkeRagdollPartDef *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_ragdoll_asset_def_init(KkeRagdollAssetDef *result);

// Fits a ragdoll to a skeleton, or takes your own parts.
KkeStatus kke_ragdoll_asset_create(const KkeRagdollAssetDef *def, KkeRagdollAssetId *result);

// The capsules, each after its parent.
KkeStatus kke_ragdoll_asset_get_parts(KkeRagdollAssetId asset, KkeRagdollPart *parts, size_t capacity, size_t *count);

// The index of the part with this name, such as "left shin", or -1.
KkeStatus kke_ragdoll_asset_find(KkeRagdollAssetId asset, const char *name, int32_t *result);

// Where the parts are for a model that stands at `model` in `pose`.
KkeStatus kke_ragdoll_asset_parts_from_pose(KkeRagdollAssetId asset,
                                            const KkeBoneTransform *pose,
                                            size_t pose_count,
                                            KkeTransform model,
                                            KkeTransform *parts,
                                            size_t capacity,
                                            size_t *count);

// Moves the bones of `pose` that have a part to where `parts` are, for a model that is drawn at `model`.
KkeStatus kke_ragdoll_asset_pose_from_parts(KkeRagdollAssetId asset,
                                            const KkeTransform *parts,
                                            size_t parts_count,
                                            KkeTransform model,
                                            KkeBoneTransform *pose,
                                            size_t pose_count);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_ragdoll_def_init(KkeRagdollDef *result);

// Adds a limp ragdoll.
KkeStatus kke_world_add_ragdoll(KkeWorldId world, const KkeRagdollDef *def, KkeRagdollId *result);

// Removes a ragdoll.
KkeStatus kke_ragdoll_remove(KkeRagdollId ragdoll);

// Where the parts are now.
KkeStatus kke_ragdoll_get_parts(KkeRagdollId ragdoll, KkeTransform *parts, size_t capacity, size_t *count);

// Moves the parts there at once, and stops them.
KkeStatus kke_ragdoll_set_parts(KkeRagdollId ragdoll, const KkeTransform *parts, size_t parts_count);

// The body of each part.
KkeStatus kke_ragdoll_get_bodies(KkeRagdollId ragdoll, KkeBodyId *bodies, size_t capacity, size_t *count);

// Gives one part an impulse in N s, at a point in world space.
KkeStatus kke_ragdoll_push(KkeRagdollId ragdoll, uint32_t part, KkeVec3 impulse, KkeVec3 point);

// Has the joints pull towards the angles between `targets`. A `strength` of 0 is limp, and 1 holds against gravity.
KkeStatus kke_ragdoll_drive(KkeRagdollId ragdoll, const KkeTransform *targets, size_t targets_count, float strength);

// Whether it has come to rest.
KkeStatus kke_ragdoll_is_asleep(KkeRagdollId ragdoll, bool *result);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_ragdoll_blend_destroy(KkeRagdollBlendId ragdoll_blend);

// Starts from a pose, and takes `duration` seconds. About 0.6 looks right.
KkeStatus kke_ragdoll_blend_create(const KkeBoneTransform *pose,
                                   size_t pose_count,
                                   float duration,
                                   KkeRagdollBlendId *result);

// Advances by `dt` seconds, and mixes what is left into the animated `pose`. The result says whether it is done.
KkeStatus kke_ragdoll_blend_apply(KkeRagdollBlendId blend,
                                  float dt,
                                  KkeBoneTransform *pose,
                                  size_t pose_count,
                                  bool *result);

// =====================================================================================================================
// Vehicles. Places and directions in their definitions are in the chassis's frame.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_wheel_def_init(KkeWheelDef *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_vehicle_def_init(KkeVehicleDef *result);

// Puts wheels on a body. The springs are set so that it stands as it is now, with the mass that it has now.
KkeStatus kke_world_add_vehicle(KkeWorldId world, const KkeVehicleDef *def, KkeVehicleId *result);

// Every vehicle.
KkeStatus kke_world_get_vehicles(KkeWorldId world, KkeVehicleId *vehicles, size_t capacity, size_t *count);

// Takes the wheels away, and leaves the chassis.
KkeStatus kke_vehicle_remove(KkeVehicleId vehicle);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_controls_init(KkeControls *result);

// Sets what the driver does, until it is set again.
KkeStatus kke_vehicle_set_controls(KkeVehicleId vehicle, const KkeControls *controls);

// What a dashboard shows.
KkeStatus kke_vehicle_get_state(KkeVehicleId vehicle, KkeVehicleState *result);

// A vehicle's wheels. A car's are front left, front right, rear left and rear right.
KkeStatus kke_vehicle_get_wheels(KkeVehicleId vehicle, KkeWheel *wheels, size_t capacity, size_t *count);

// Takes a wheel off, and gives the body that it becomes.
KkeStatus kke_vehicle_detach_wheel(KkeVehicleId vehicle, uint32_t wheel, KkeBodyId *result);

// =====================================================================================================================
// Water.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_water_def_init(KkeWaterDef *result);

// Adds a volume of water.
KkeStatus kke_world_add_water(KkeWorldId world, const KkeWaterDef *def, KkeWaterId *result);

// What a volume of water is like.
KkeStatus kke_water_get_def(KkeWaterId water, KkeWaterDef *result);

// Changes a volume of water, as for a tide or a flood, and wakes what is in it.
KkeStatus kke_water_set_def(KkeWaterId water, const KkeWaterDef *def);

// Removes a volume of water, and wakes what was in it.
KkeStatus kke_water_remove(KkeWaterId water);

// How deep a point is: for swimming, splashes and sound.
KkeStatus kke_world_water_at(KkeWorldId world, KkeVec3 point, KkeWaterDepth *result);

// =====================================================================================================================
// Ropes, and the ties and the wind that they share with cloth.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_wind_init(KkeWind *result);

// The wind in force.
KkeStatus kke_world_get_wind(KkeWorldId world, KkeWind *result);

// Changes the wind, and wakes ropes and cloth.
KkeStatus kke_world_set_wind(KkeWorldId world, const KkeWind *wind);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_rope_def_init(KkeRopeDef *result);

// Adds a rope, with its ties.
KkeStatus kke_world_add_rope(KkeWorldId world, const KkeRopeDef *def, KkeRopeId *result);

// Every rope.
KkeStatus kke_world_get_ropes(KkeWorldId world, KkeRopeId *ropes, size_t capacity, size_t *count);

// Removes a rope with all its strands.
KkeStatus kke_rope_remove(KkeRopeId rope);

// Ties a rope where it is now. Remove the joint to untie it.
KkeStatus kke_rope_add_tie(KkeRopeId rope, KkeTie tie, KkeJointId *result);

// A rope's links, in order.
KkeStatus kke_rope_get_links(KkeRopeId rope, KkeRopeLink *links, size_t capacity, size_t *count);

// A rope's size and load.
KkeStatus kke_rope_get_state(KkeRopeId rope, KkeRopeState *result);

// =====================================================================================================================
// Cloth. A cloth is a body that has bounds, groups and user data, sleeps, and takes an impulse at a point.
// =====================================================================================================================
//
// The values of a known fabric.
KkeStatus kke_fabric_from_preset(KkeFabricPreset preset, KkeFabric *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_cloth_def_init(KkeClothDef *result);

// Adds a cloth, with its ties.
KkeStatus kke_world_add_cloth(KkeWorldId world, const KkeClothDef *def, KkeBodyId *result);

// Every cloth.
KkeStatus kke_world_get_cloths(KkeWorldId world, KkeBodyId *cloths, size_t capacity, size_t *count);

// What to draw for a cloth, as a new id to destroy. Your vertices come first. It has another after each cut or tear.
KkeStatus kke_body_acquire_cloth_mesh(KkeBodyId body, KkeMeshId *result);

// Where that mesh's vertices are, in world space.
KkeStatus kke_body_get_cloth_vertices(KkeBodyId body, KkeVertex *drawn, size_t capacity, size_t *count);

// Holds more of a cloth, where it is now.
KkeStatus kke_body_tie_cloth(KkeBodyId body, KkeTie tie);

// Lets go of a cloth's vertices that are held within bounds, and gives how many those were.
KkeStatus kke_body_untie_cloth(KkeBodyId body, KkeAabb bounds, uint32_t *result);

// Gives a cloth that has leashes the skinned position of each of your vertices, in world space, for the next step.
KkeStatus kke_body_skin_cloth(KkeBodyId body, const KkeVec3 *skinned, size_t skinned_count);

// =====================================================================================================================
// Queries. They see every change at once, and any number of threads may query a world between its steps. A null
// filter sees all but sensors. A shape that is asked about may not be a half-space, a mesh or a height field.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_filter_init(KkeFilter *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_ray_init(KkeRay *result);

// The nearest rigid body, piece or deformable along a ray.
KkeStatus kke_world_raycast(KkeWorldId world, const KkeRay *ray, const KkeFilter *filter, KkeRayHit *result);

// The same for many rays, with one answer for each.
KkeStatus kke_world_raycast_batch(KkeWorldId world,
                                  const KkeRay *rays,
                                  size_t rays_count,
                                  const KkeFilter *filter,
                                  KkeRayHit *hits,
                                  size_t capacity,
                                  size_t *count);

// The nearest rigid surface along a ray, with the triangle or the part that was hit.
KkeStatus kke_world_cast_ray(KkeWorldId world, const KkeRay *ray, const KkeFilter *filter, KkeBodyPoint *result);

// Every rigid surface that a ray crosses, on its way in and on its way out, nearest first.
KkeStatus kke_world_cast_ray_all(KkeWorldId world,
                                 const KkeRay *ray,
                                 const KkeFilter *filter,
                                 KkeBodyPoint *hits,
                                 size_t capacity,
                                 size_t *count);

// The nearest point of any rigid body, if one is within `max_distance` metres, which may be infinite.
KkeStatus kke_world_closest_point(KkeWorldId world,
                                  KkeVec3 point,
                                  float max_distance,
                                  const KkeFilter *filter,
                                  KkeBodyPoint *result);

// The same for a placed shape.
KkeStatus kke_world_closest_to_shape(KkeWorldId world,
                                     KkeShapeId shape,
                                     KkeTransform place,
                                     float max_distance,
                                     const KkeFilter *filter,
                                     KkeBodyPoint *result);

// Moves a shape from `start` along `travel`, without turning, to the first rigid body in its way.
KkeStatus kke_world_cast_shape(KkeWorldId world,
                               KkeShapeId shape,
                               KkeTransform start,
                               KkeVec3 travel,
                               const KkeFilter *filter,
                               KkeShapeHit *result);

// The same, with the first touch of every body on the way, nearest first.
KkeStatus kke_world_cast_shape_all(KkeWorldId world,
                                   KkeShapeId shape,
                                   KkeTransform start,
                                   KkeVec3 travel,
                                   const KkeFilter *filter,
                                   KkeShapeHit *hits,
                                   size_t capacity,
                                   size_t *count);

// The rigid bodies that a placed shape overlaps.
KkeStatus kke_world_overlaps(KkeWorldId world,
                             KkeShapeId shape,
                             KkeTransform place,
                             const KkeFilter *filter,
                             KkeBodyId *bodies,
                             size_t capacity,
                             size_t *count);

// The rigid bodies whose bounds touch a box.
KkeStatus kke_world_bodies_in(KkeWorldId world,
                              KkeAabb bounds,
                              const KkeFilter *filter,
                              KkeBodyId *bodies,
                              size_t capacity,
                              size_t *count);

// Every body whose bounds touch a box, deformables included.
KkeStatus kke_world_query_bounds(KkeWorldId world, KkeAabb bounds, KkeBodyId *bodies, size_t capacity, size_t *count);

// Where a rigid body touches others, whether it is awake or asleep.
KkeStatus kke_body_get_touches(KkeBodyId body, KkeTouch *touches, size_t capacity, size_t *count);

// =====================================================================================================================
// What to draw after a step, as arrays.
// =====================================================================================================================
//
// The rigid bodies that the last step moved, `alpha` of the way through it. With 1 they are where they are now.
KkeStatus kke_world_get_moved_bodies(KkeWorldId world, float alpha, KkeBodyPose *poses, size_t capacity, size_t *count);

// The pieces that the last step moved or added, debris included.
KkeStatus kke_world_get_moved_poses(KkeWorldId world, KkePiecePose *poses, size_t capacity, size_t *count);

// Every piece, in the order of `kke_world_get_pieces`. It is for after a load or a rollback, which have no events.
KkeStatus kke_world_get_poses(KkeWorldId world, KkePiecePose *poses, size_t capacity, size_t *count);

// The pieces that are bending, and moved in the last step.
KkeStatus kke_world_get_flexed_pieces(KkeWorldId world, KkePieceId *pieces, size_t capacity, size_t *count);

// The vertices of a piece's mesh as it is bent now, in the piece's frame.
KkeStatus kke_piece_get_flexed_vertices(KkePieceId piece, KkeVertex *bent, size_t capacity, size_t *count);

// The pieces that are particles.
KkeStatus kke_world_get_debris(KkeWorldId world, KkeDebris *debris, size_t capacity, size_t *count);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_debug_view_init(KkeDebugView *result);

// Lines that show rigid shapes, contacts and joints as the solver sees them. A null `view` means the defaults.
KkeStatus kke_world_get_debug_lines(KkeWorldId world,
                                    const KkeDebugView *view,
                                    KkeDebugLine *lines,
                                    size_t capacity,
                                    size_t *count);

// =====================================================================================================================
// Events. Read them after each step, which replaces them. They also tell what your own calls did since the step
// before. An id in one may have gone stale since, and the fields that its kind does not use are zero. Pass over kinds
// that you do not know, since a later release may add some.
// =====================================================================================================================
//
// What happened to props and pieces, in order.
KkeStatus kke_world_get_events(KkeWorldId world, KkeEvent *events, size_t capacity, size_t *count);

// What a piece became, by the index of its break among those events. Any other event has none.
KkeStatus kke_world_get_break_pieces(KkeWorldId world,
                                     uint32_t index,
                                     KkePieceId *pieces,
                                     size_t capacity,
                                     size_t *count);

// The materials that met, such as for picking a sound.
KkeStatus kke_contact_get_materials(KkeContact contact, KkeContactMaterials *result);

// The last step's contacts that pushed, for pairs in which a body reports contacts.
KkeStatus kke_world_get_contacts(KkeWorldId world, KkeContact *contacts, size_t capacity, size_t *count);

// The contacts, sensors, sleep and broken joints of the last step.
KkeStatus kke_world_get_rigid_events(KkeWorldId world, KkeRigidEvent *events, size_t capacity, size_t *count);

// Which deformables cracked, split or let go in the last step.
KkeStatus kke_world_get_soft_events(KkeWorldId world, KkeSoftEvent *events, size_t capacity, size_t *count);

// =====================================================================================================================
// Model files: glTF, GLB and OBJ. An engine that has a loader of its own needs none of this.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_model_destroy(KkeModelId model);

// Reads a model from disk, with any file that it names. For one that you do not trust, use `kke_model_read`.
KkeStatus kke_model_open(const char *path, KkeModelId *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_model_file_init(KkeModelFile *result);

// Reads a model from memory. The extension of `path` gives the format, and `files` has all else that it may see.
KkeStatus kke_model_read(const char *path,
                         const uint8_t *bytes,
                         size_t bytes_count,
                         const KkeModelFile *files,
                         size_t files_count,
                         KkeModelId *result);

// The whole scene as one mesh, as a new id to destroy. Each triangle's slot is the index of its material.
KkeStatus kke_model_acquire_mesh(KkeModelId model, KkeMeshId *result);

// The file's name, without its folder and its extensions.
KkeStatus kke_model_get_name(KkeModelId model, char *name, size_t capacity, size_t *count);

// Faults that did not stop the reading, such as a missing texture, one on each line. Show them to the user.
KkeStatus kke_model_get_warnings(KkeModelId model, char *text, size_t capacity, size_t *count);

// What the scene shows, in the order of the file.
KkeStatus kke_model_get_parts(KkeModelId model, KkeModelPart *parts, size_t capacity, size_t *count);

// The name of one part's node, object or group.
KkeStatus kke_model_get_part_name(KkeModelId model, uint32_t part, char *name, size_t capacity, size_t *count);

// The materials, in the order of the mesh's slots.
KkeStatus kke_model_get_materials(KkeModelId model, KkeModelMaterial *materials, size_t capacity, size_t *count);

// The name of one material.
KkeStatus kke_model_get_material_name(KkeModelId model, uint32_t material, char *name, size_t capacity, size_t *count);

// The file of one image, for your own library to decode.
KkeStatus kke_model_get_image(KkeModelId model, uint32_t image, uint8_t *bytes, size_t capacity, size_t *count);

// The path at which that image was found. A TGA file is known only by this.
KkeStatus kke_model_get_image_name(KkeModelId model, uint32_t image, char *name, size_t capacity, size_t *count);

// =====================================================================================================================
// Baking, which makes a mesh breakable. It runs on the thread that calls it, and any number of threads may bake.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_breakable_destroy(KkeBreakableId breakable);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_slot_def_init(KkeSlotDef *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_node_def_init(KkeNodeDef *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_bake_options_init(KkeBakeOptions *result);

// The kind of prop that an English name or a path suggests, such as wood for "SM_Prop_Crate_01".
KkeStatus kke_guess_kind(const char *name, KkeKindGuess *result);

// Makes a mesh breakable. The same mesh and options give the same bytes on every machine.
KkeStatus kke_mesh_bake(KkeMeshId mesh, const KkeBakeOptions *options, KkeBreakableId *result);

// The same for a model, whose own name, parts and materials fill in what `options` leaves out.
KkeStatus kke_model_bake(KkeModelId model, const KkeBakeOptions *options, KkeBreakableId *result);

// Describes a breakable.
KkeStatus kke_breakable_get_info(KkeBreakableId breakable, KkeBreakableInfo *result);

// The intact prop's mesh, as a new id to destroy.
KkeStatus kke_breakable_acquire_mesh(KkeBreakableId breakable, KkeMeshId *result);

// What the intact prop collides as, as a new id to destroy.
KkeStatus kke_breakable_acquire_collider(KkeBreakableId breakable, KkeShapeId *result);

// =====================================================================================================================
// Props and structures.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_prop_def_init(KkePropDef *result);

// Places a breakable. It starts as one piece.
KkeStatus kke_world_add_prop(KkeWorldId world, const KkePropDef *def, KkePropId *result);

// Every prop, the lost ones included.
KkeStatus kke_world_get_props(KkeWorldId world, KkePropId *props, size_t capacity, size_t *count);

// The props whose last piece fell out of the world, until they are restored or removed.
KkeStatus kke_world_get_lost_props(KkeWorldId world, KkePropId *props, size_t capacity, size_t *count);

// Removes a prop with all its pieces.
KkeStatus kke_prop_remove(KkePropId prop);

// Removes many props, for little more than the cost of one.
KkeStatus kke_world_remove_props(KkeWorldId world, const KkePropId *props, size_t props_count);

// Removes every prop.
KkeStatus kke_world_clear_props(KkeWorldId world);

// Puts a prop back, whole, where it was first placed. It is not joined to any other.
KkeStatus kke_prop_restore(KkePropId prop);

// Whether an id names a prop. One that is null or stale is no error here.
KkeStatus kke_prop_is_valid(KkePropId prop, bool *result);

// Your number for a prop.
KkeStatus kke_prop_get_user_data(KkePropId prop, uint64_t *result);

// What a prop is an instance of, as a new id to destroy.
KkeStatus kke_prop_acquire_asset(KkePropId prop, KkeBreakableId *result);

// Shields a prop from all damage but `kke_prop_shatter`, or stops doing so.
KkeStatus kke_prop_set_invulnerable(KkePropId prop, bool invulnerable);

// Changes what a prop's pieces collide with, those that it has now and those to come.
KkeStatus kke_prop_set_groups(KkePropId prop, KkeGroups groups);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_join_def_init(KkeJoinDef *result);

// Bonds props wherever they touch, into a structure that stands while it has a path to an anchor. The result is the
// number of joints. A null `def` means the defaults.
KkeStatus kke_world_join_props(KkeWorldId world,
                               const KkePropId *props,
                               size_t props_count,
                               const KkeJoinDef *def,
                               uint32_t *result);

// =====================================================================================================================
// Bullets, explosions and fields. Collisions and heavy loads break props with no call of yours.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_damage_init(KkeDamage *result);

// Hits a piece now. If it has broken since the last step, the hit lands on the part that is there, so all of a
// shotgun's rays can be cast first.
KkeStatus kke_piece_strike(KkePieceId piece, const KkeDamage *damage, KkeDamageReport *result);

// Takes a prop apart into all its chunks now, with no push.
KkeStatus kke_prop_shatter(KkePropId prop);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_charge_init(KkeCharge *result);

// Sets off a charge, and gives the number of bodies that it pushed. What it breaks comes apart in the next step.
KkeStatus kke_world_detonate(KkeWorldId world, const KkeCharge *charge, uint32_t *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_blast_init(KkeBlast *result);

// The same for a blast. What stands shelters what is behind it, from either.
KkeStatus kke_world_blast(KkeWorldId world, const KkeBlast *blast, uint32_t *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_field_init(KkeField *result);

// Has a field push, break or remove what is in it, at the start of the next step.
KkeStatus kke_world_apply_field(KkeWorldId world, const KkeField *field);

// =====================================================================================================================
// Cutting. A blade goes through any material, so the game decides what may be cut.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_blade_init(KkeBlade *result);

// Cuts a piece now, and gives the number of pieces that it has become. The next step's events name them.
KkeStatus kke_piece_cut(KkePieceId piece, const KkeBlade *blade, uint32_t *result);

// Cuts every piece that the blade reaches now, and gives their number.
KkeStatus kke_world_cut_all(KkeWorldId world, const KkeBlade *blade, uint32_t *result);

// =====================================================================================================================
// Pieces.
// =====================================================================================================================
//
// Everything that there is to draw of the props, debris included.
KkeStatus kke_world_get_pieces(KkeWorldId world, KkePieceId *pieces, size_t capacity, size_t *count);

// The pieces of one prop.
KkeStatus kke_prop_get_pieces(KkePropId prop, KkePieceId *pieces, size_t capacity, size_t *count);

// Removes one piece, and lets go of what it held. A prop that has no other is lost.
KkeStatus kke_piece_remove(KkePieceId piece);

// The piece that a body stands for, or a null id.
KkeStatus kke_body_get_piece(KkeBodyId body, KkePieceId *result);

// Whether an id names a piece. One that is null or stale is no error here.
KkeStatus kke_piece_is_valid(KkePieceId piece, bool *result);

// Describes a piece.
KkeStatus kke_piece_get_info(KkePieceId piece, KkePieceInfo *result);

// What to draw for a piece, in the prop's own space, as a new id to destroy. An event says when it has another.
KkeStatus kke_piece_acquire_mesh(KkePieceId piece, KkeMeshId *result);

// =====================================================================================================================
// The damage of a prop, what is fixed to it, and its copy on another machine.
// =====================================================================================================================
//
// How damaged a prop is.
KkeStatus kke_prop_get_damage(KkePropId prop, KkePropDamage *result);

// For each chunk of a piece, its stress over the stress at which it gives. `dt` is the length of the last step.
KkeStatus kke_piece_get_chunk_stresses(KkePieceId piece, float dt, float *stresses, size_t capacity, size_t *count);

// The same for every bond in the world. It solves every prop afresh, so it is for a debug view.
KkeStatus kke_world_get_bond_stresses(KkeWorldId world,
                                      float dt,
                                      KkeBondStress *stresses,
                                      size_t capacity,
                                      size_t *count);

// Marks a place on a piece, given in world space.
KkeStatus kke_piece_add_marker(KkePieceId piece, KkeTransform place, KkeMarkerId *result);

// Removes a marker.
KkeStatus kke_marker_remove(KkeMarkerId marker);

// The piece that a marker is on now.
KkeStatus kke_marker_get_piece(KkeMarkerId marker, KkePieceId *result);

// Where a marker is, in world space.
KkeStatus kke_marker_get_transform(KkeMarkerId marker, KkeTransform *result);

// The piece of a prop that has this `number` in its info, or a null id if it is gone.
KkeStatus kke_prop_find_piece(KkePropId prop, uint32_t number, KkePieceId *result);

// All that a client which joins late needs to know of a prop, as bytes.
KkeStatus kke_prop_save_state(KkePropId prop, uint8_t *bytes, size_t capacity, size_t *count);

// Makes a prop as another world's is. It must have the same asset, scale and anchors.
KkeStatus kke_prop_load_state(KkePropId prop, const uint8_t *state, size_t state_count);

// =====================================================================================================================
// The same breaks in another world, or at another time.
// =====================================================================================================================
//
// The prop of each break command of the last step, and of the calls since the step before it.
KkeStatus kke_world_get_break_commands(KkeWorldId world, KkePropId *props, size_t capacity, size_t *count);

// One of those commands as bytes. Send each prop's commands reliably and in order.
KkeStatus kke_world_save_break_command(KkeWorldId world,
                                       uint32_t index,
                                       uint8_t *bytes,
                                       size_t capacity,
                                       size_t *count);

// Repeats a break on a prop that has the same asset and has seen the same breaks. The result is false, and nothing
// happens, if the piece has broken already or is debris or gone.
KkeStatus kke_prop_apply_break(KkePropId prop, const uint8_t *command, size_t command_count, bool *result);

// While on, as on a client, only `kke_prop_apply_break` breaks, dents or fells a prop, and none flexes.
KkeStatus kke_world_set_breaks_by_command(KkeWorldId world, bool by_command);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_recording_destroy(KkeRecordingId recording);

// Starts to record these props, in place of any recording under way.
KkeStatus kke_world_record(KkeWorldId world, const KkePropId *props, size_t props_count);

// Ends the recording under way, and hands it over.
KkeStatus kke_world_finish_recording(KkeWorldId world, KkeRecordingId *result);

// In seconds.
KkeStatus kke_recording_get_duration(KkeRecordingId recording, float *result);

// The mesh of every piece that ever appears, as new ids to destroy.
KkeStatus kke_recording_acquire_meshes(KkeRecordingId recording, KkeMeshId *meshes, size_t capacity, size_t *count);

// What there is to draw at `time` seconds. Each pose's `piece` counts along those meshes.
KkeStatus kke_recording_get_poses_at(KkeRecordingId recording,
                                     float time,
                                     KkePiecePose *poses,
                                     size_t capacity,
                                     size_t *count);

// Brings a recording to life as it is at `time` seconds, moved by `placement`. It does so only if `props` has room.
KkeStatus kke_world_resume(KkeWorldId world,
                           KkeRecordingId recording,
                           float time,
                           KkeTransform placement,
                           KkePropId *props,
                           size_t capacity,
                           size_t *count);

// =====================================================================================================================
// What deformables are made from: a mesh of tetrahedra, or tets, and a real material.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_tet_mesh_destroy(KkeTetMeshId tet_mesh);

// From positions in metres and four indices for each tet, the first three counter-clockwise as seen from the fourth.
KkeStatus kke_tet_mesh_create(const KkeVec3 *positions,
                              size_t positions_count,
                              const uint32_t *indices,
                              size_t indices_count,
                              KkeTetMeshId *result);

// A box around the origin, from half of each side. A cell is six tets.
KkeStatus kke_tet_mesh_create_cuboid(KkeVec3 half_extents, KkeCellCounts cells, KkeTetMeshId *result);

// A ball around the origin, `rings` cells deep from its surface to its centre.
KkeStatus kke_tet_mesh_create_sphere(float radius, uint32_t rings, KkeTetMeshId *result);

// The tets that a bake fitted to a model, as a new id to destroy. They make any model a deformable.
KkeStatus kke_breakable_acquire_tets(KkeBreakableId breakable, KkeTetMeshId *result);

// The share of each of those tets that holds material.
KkeStatus kke_breakable_get_tet_fill(KkeBreakableId breakable, float *fill, size_t capacity, size_t *count);

// The position of each vertex.
KkeStatus kke_tet_mesh_get_positions(KkeTetMeshId mesh, KkeVec3 *positions, size_t capacity, size_t *count);

// Four vertex indices for each tet.
KkeStatus kke_tet_mesh_get_indices(KkeTetMeshId mesh, uint32_t *indices, size_t capacity, size_t *count);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_solid_def_init(KkeSolidDef *result);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_soft_asset_destroy(KkeSoftAssetId soft_asset);

// Builds the elements and the outer surface.
KkeStatus kke_soft_asset_create(const KkeSolidDef *def, KkeSoftAssetId *result);

// Factors the stiffness for steps of `dt` seconds now, so that the first step need not.
KkeStatus kke_soft_asset_prepare(KkeSoftAssetId asset, float dt);

// The rest shape, as a new id to destroy.
KkeStatus kke_soft_asset_acquire_mesh(KkeSoftAssetId asset, KkeTetMeshId *result);

// Three vertex indices for each triangle of the outside.
KkeStatus kke_soft_asset_get_exterior_faces(KkeSoftAssetId asset, uint32_t *indices, size_t capacity, size_t *count);

// The number that each tet has in the unbroken asset.
KkeStatus kke_soft_asset_get_source_tets(KkeSoftAssetId asset, uint32_t *tets, size_t capacity, size_t *count);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_embedding_destroy(KkeEmbeddingId embedding);

// From positions in the asset's own frame, with a normal for each or with none at all.
KkeStatus kke_embedding_create(KkeSoftAssetId asset,
                               const KkeVec3 *positions,
                               size_t positions_count,
                               const KkeVec3 *normals,
                               size_t normals_count,
                               KkeEmbeddingId *result);

// The source tet of each vertex, which says which fragment it stays with.
KkeStatus kke_embedding_get_tets(KkeEmbeddingId embedding, uint32_t *tets, size_t capacity, size_t *count);

// =====================================================================================================================
// Deformables. They collide with rigid bodies and props. The calls that read one also take a rigid body that a
// fragment of one has become.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_soft_body_def_init(KkeSoftBodyDef *result);

// Adds a deformable, in its rest shape.
KkeStatus kke_world_add_soft_body(KkeWorldId world, const KkeSoftBodyDef *def, KkeBodyId *result);

// Every deformable. A prop is among them while it flexes.
KkeStatus kke_world_get_soft_bodies(KkeWorldId world, KkeBodyId *bodies, size_t capacity, size_t *count);

// The deformables that are awake, and so must be redrawn.
KkeStatus kke_world_get_awake_soft_bodies(KkeWorldId world, KkeBodyId *bodies, size_t capacity, size_t *count);

// A deformable's mesh and faces, as a new id to destroy. It has another after each crack.
KkeStatus kke_body_acquire_soft_asset(KkeBodyId body, KkeSoftAssetId *result);

// Where each vertex of a deformable is, in world space.
KkeStatus kke_body_get_positions(KkeBodyId body, KkeVec3 *positions, size_t capacity, size_t *count);

// The velocity of each vertex, in m/s.
KkeStatus kke_body_get_velocities(KkeBodyId body, KkeVec3 *velocities, size_t capacity, size_t *count);

// Writes where embedded vertices are in the world. A fragment writes only its own, so all can fill one array.
KkeStatus kke_body_deform(KkeBodyId body, KkeEmbeddingId embedding, KkeVertex *drawn, size_t drawn_count);

// The stress in each tet of a deformable.
KkeStatus kke_body_get_stresses(KkeBodyId body, KkeStress *stresses, size_t capacity, size_t *count);

// How a deformable is strained.
KkeStatus kke_body_get_soft_state(KkeBodyId body, KkeSoftState *result);

// Puts each vertex of a deformable at a point in world space.
KkeStatus kke_body_set_positions(KkeBodyId body, const KkeVec3 *positions, size_t positions_count);

// Sets whether a deformable cracks where the stress passes its material's strength.
KkeStatus kke_body_set_breakable(KkeBodyId body, bool breakable);

// Pushes one vertex with a force in N, throughout the next step.
KkeStatus kke_body_apply_vertex_force(KkeBodyId body, uint32_t vertex, KkeVec3 force);

// Moves a pinned vertex to a point in world space during the next step.
KkeStatus kke_body_move_pin(KkeBodyId body, uint32_t vertex, KkeVec3 target);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_attachment_def_init(KkeAttachmentDef *result);

// Ties a point of a deformable to the world or to another deformable.
KkeStatus kke_world_add_attachment(KkeWorldId world, const KkeAttachmentDef *def, KkeAttachmentId *result);

// Removes an attachment.
KkeStatus kke_attachment_remove(KkeAttachmentId attachment);

// Moves the point of an attachment to the world, which drags the deformable after it.
KkeStatus kke_attachment_move(KkeAttachmentId attachment, KkeVec3 point);

// The force with which an attachment holds its deformable, in N.
KkeStatus kke_attachment_get_force(KkeAttachmentId attachment, KkeVec3 *result);

// =====================================================================================================================
// What jiggles on a character: hair, tails, cloth and soft tissue. Positions are in model space, at rest.
// =====================================================================================================================
//
// Settings that suit one kind of thing.
KkeStatus kke_jiggle_settings_from_preset(KkeJigglePreset preset, KkeJiggleSettings *result);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_rig_setup_destroy(KkeRigSetupId rig_setup);

// A setup in which nothing moves yet.
KkeStatus kke_rig_setup_create(KkeRigSetupId *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_setup_options_init(KkeSetupOptions *result);

// Finds or makes all that should jiggle on a humanoid or a quadruped. It may append bones to the skeleton, and then
// moves weights onto them in `skin`, which holds the vertices of all its meshes or none.
KkeStatus kke_skeleton_set_up(KkeSkeletonId skeleton,
                              KkeSkinVertex *skin,
                              size_t skin_count,
                              const KkeSetupOptions *options,
                              KkeRigSetupId *result);

// The parts of the body that it looked for and did not find, one on each line.
KkeStatus kke_rig_setup_get_missing(KkeRigSetupId setup, char *text, size_t capacity, size_t *count);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_chain_def_init(KkeChainDef *result);

// Adds a chain, in place of any that has the same root.
KkeStatus kke_rig_setup_add_chain(KkeRigSetupId setup, const KkeChainDef *def);

// Removes the chain that starts at a bone, and its links.
KkeStatus kke_rig_setup_remove_chain(KkeRigSetupId setup, uint32_t root);

// Every chain.
KkeStatus kke_rig_setup_get_chains(KkeRigSetupId setup, KkeChain *chains, size_t capacity, size_t *count);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_zone_def_init(KkeZoneDef *result);

// Adds a zone.
KkeStatus kke_rig_setup_add_zone(KkeRigSetupId setup, const KkeZoneDef *def);

// Ties two chains together, like the cloth between them. `stiffness` is from 0 to 1, and 0.5 suits a skirt.
KkeStatus kke_rig_setup_add_link(KkeRigSetupId setup, uint32_t root_a, uint32_t root_b, float stiffness);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_collider_init(KkeCollider *result);

// Adds a collider that moves with the character.
KkeStatus kke_rig_setup_add_collider(KkeRigSetupId setup, const KkeCollider *collider);

// Says how large the character is, in model units. With 0 it is the longest side of the skeleton at rest.
KkeStatus kke_rig_setup_set_size(KkeRigSetupId setup, float size);

// A rig starts afresh when a frame finds it this many metres from where it was heading. Default: 1.5.
KkeStatus kke_rig_setup_set_teleport_distance(KkeRigSetupId setup, float distance);

// =====================================================================================================================
// Rigs and crowds, which add jiggle to an animated pose. They need no world. Update one in each frame, after the
// animation and before skinning, with a pose that has been set anew.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_placement_init(KkePlacement *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_surroundings_init(KkeSurroundings *result);

// Moves skinned positions by zones, as a vertex shader would.
KkeStatus kke_apply_zones(const KkeZoneOffset *zones, size_t zones_count, KkeVec3 *positions, size_t positions_count);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_rig_destroy(KkeRigId rig);

// Refuses a setup that is out of range, or does not fit the skeleton.
KkeStatus kke_rig_create(KkeSkeletonId skeleton, KkeRigSetupId setup, KkeRigId *result);

// A snapshot, or a rig for another character of the same kind.
KkeStatus kke_rig_clone(KkeRigId rig, KkeRigId *result);

// Lets `dt` seconds pass, and turns and stretches the bones of chains in `pose`. Null `surroundings` are the defaults.
KkeStatus kke_rig_update(KkeRigId rig,
                         KkeBoneTransform *pose,
                         size_t pose_count,
                         const KkePlacement *placement,
                         float dt,
                         const KkeSurroundings *surroundings);

// Puts everything back on the pose. Call it at a cut between shots.
KkeStatus kke_rig_reset(KkeRigId rig);

// Whether it is still, and so takes no steps.
KkeStatus kke_rig_is_asleep(KkeRigId rig, bool *result);

// How each zone moves the skin. Apply them after skinning.
KkeStatus kke_rig_get_zones(KkeRigId rig, KkeZoneOffset *zones, size_t capacity, size_t *count);

// The points of all chains, against their targets.
KkeStatus kke_rig_get_points(KkeRigId rig, KkeDebugPoint *points, size_t capacity, size_t *count);

// A fingerprint of its state.
KkeStatus kke_rig_get_state_hash(KkeRigId rig, uint64_t *result);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_crowd_destroy(KkeCrowdId crowd);

// A crowd of up to a million characters.
KkeStatus kke_crowd_create(KkeSkeletonId skeleton, KkeRigSetupId setup, uint32_t characters, KkeCrowdId *result);

// A snapshot.
KkeStatus kke_crowd_clone(KkeCrowdId crowd, KkeCrowdId *result);

// Adds or drops characters at the end. The others carry on.
KkeStatus kke_crowd_resize(KkeCrowdId crowd, uint32_t characters);

// As `kke_rig_update`, with each character's bones in turn. One bad pose or placement does not stop the others.
KkeStatus kke_crowd_update(KkeCrowdId crowd,
                           KkeBoneTransform *poses,
                           size_t poses_count,
                           const KkePlacement *placements,
                           size_t placements_count,
                           float dt,
                           const KkeSurroundings *surroundings,
                           KkeCrowdReport *result);

// Puts one character back on its pose, for when its place is given to another.
KkeStatus kke_crowd_reset(KkeCrowdId crowd, uint32_t character);

// The zones of each character in turn.
KkeStatus kke_crowd_get_zones(KkeCrowdId crowd, KkeZoneOffset *zones, size_t capacity, size_t *count);

// A fingerprint of its state.
KkeStatus kke_crowd_get_state_hash(KkeCrowdId crowd, uint64_t *result);

// =====================================================================================================================
// Jelly, which looks right and costs little. It lives in a world of its own, with the balls that hit it. For a real
// stiffness, or to meet rigid bodies, use a deformable.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_jelly_world_destroy(KkeJellyWorldId jelly_world);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_jelly_settings_init(KkeJellySettings *result);

// An empty world. Null `settings` are the defaults.
KkeStatus kke_jelly_world_create(const KkeJellySettings *settings, KkeJellyWorldId *result);

// A snapshot. To use an id in it, set that id's `world`.
KkeStatus kke_jelly_world_clone(KkeJellyWorldId world, KkeJellyWorldId *result);

// Makes `world` a copy of `snapshot`. The ids of that time work again.
KkeStatus kke_jelly_world_restore(KkeJellyWorldId world, KkeJellyWorldId snapshot);

// What acts on everything.
KkeStatus kke_jelly_world_get_settings(KkeJellyWorldId world, KkeJellySettings *result);

// Changes what acts on everything, and wakes it all.
KkeStatus kke_jelly_world_set_settings(KkeJellyWorldId world, const KkeJellySettings *settings);

// Lets a frame of `dt` seconds pass.
KkeStatus kke_jelly_world_step(KkeJellyWorldId world, float dt);

// A fingerprint of its state.
KkeStatus kke_jelly_world_get_state_hash(KkeJellyWorldId world, uint64_t *result);

// Pushes what is in reach, and gives the number of those.
KkeStatus kke_jelly_world_blast(KkeJellyWorldId world, const KkeBlast *blast, uint32_t *result);

// Casts a ray, which may not name a body to ignore.
KkeStatus kke_jelly_world_raycast(KkeJellyWorldId world, const KkeRay *ray, KkeJellyHit *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_jelly_def_init(KkeJellyDef *result);

// Adds a jelly in its rest shape.
KkeStatus kke_jelly_world_add_jelly(KkeJellyWorldId world, const KkeJellyDef *def, KkeJellyId *result);

// Every jelly.
KkeStatus kke_jelly_world_get_jellies(KkeJellyWorldId world, KkeJellyId *jellies, size_t capacity, size_t *count);

// Takes a jelly out. What lay on it falls.
KkeStatus kke_jelly_remove(KkeJellyId jelly);

// Adds `velocity` at `point`, fading to nothing `radius` metres away. The result says whether it reached.
KkeStatus kke_jelly_poke(KkeJellyId jelly, KkeVec3 point, KkeVec3 velocity, float radius, bool *result);

// Flattens it towards its base by `share` of its height, from -1 to 0.9, and lets go.
KkeStatus kke_jelly_squish(KkeJellyId jelly, float share);

// Moves the plate under a pinned jelly, which wobbles after it.
KkeStatus kke_jelly_set_base(KkeJellyId jelly, KkeTransform transform);

// Lets go of its base, or holds it where it was last placed.
KkeStatus kke_jelly_set_pinned(KkeJellyId jelly, bool pinned);

// Puts it back in its rest shape on its base, and still.
KkeStatus kke_jelly_reset(KkeJellyId jelly);

// The box around it, in world space.
KkeStatus kke_jelly_get_bounds(KkeJellyId jelly, KkeAabb *result);

// Whether it is still, and so costs next to nothing.
KkeStatus kke_jelly_is_asleep(KkeJellyId jelly, bool *result);

// Adds a ball.
KkeStatus kke_jelly_world_add_ball(KkeJellyWorldId world, KkeBallState state, KkeBallId *result);

// Every ball.
KkeStatus kke_jelly_world_get_balls(KkeJellyWorldId world, KkeBallId *balls, size_t capacity, size_t *count);

// Takes a ball out.
KkeStatus kke_ball_remove(KkeBallId ball);

// A ball after the last step.
KkeStatus kke_ball_get_state(KkeBallId ball, KkeBallState *result);

// Replaces it, for a ball that another engine moves.
KkeStatus kke_ball_set_state(KkeBallId ball, KkeBallState state);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_jelly_mesh_destroy(KkeJellyMeshId jelly_mesh);

// The jelly's own block, with its edges rounded to `radius` metres and each cell split 1 to 16 times.
KkeStatus kke_jelly_mesh_create_rounded(KkeJellyId jelly, float radius, uint32_t splits, KkeJellyMeshId *result);

// A mesh of your own, with the middle of the jelly's base at its origin. It has a normal for each position, or none.
KkeStatus kke_jelly_mesh_create(KkeJellyId jelly,
                                const KkeVec3 *positions,
                                size_t positions_count,
                                const KkeVec3 *normals,
                                size_t normals_count,
                                KkeJellyMeshId *result);

// Three vertex indices for each triangle of a rounded block. A mesh of your own has none.
KkeStatus kke_jelly_mesh_get_indices(KkeJellyMeshId mesh, uint32_t *indices, size_t capacity, size_t *count);

// The vertices on a jelly in world space, blended between its last two steps so that any frame rate is smooth.
KkeStatus kke_jelly_mesh_get_vertices(KkeJellyMeshId mesh,
                                      KkeJellyId jelly,
                                      KkeVertex *drawn,
                                      size_t capacity,
                                      size_t *count);

// =====================================================================================================================
// Fragments, for an engine that has its own rigid bodies and uses no world. Everything is in the prop's own space.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_fragment_destroy(KkeFragmentId fragment);

// An intact prop. The chunks that reach into one of `anchors` are held fast.
KkeStatus kke_fragment_create(KkeBreakableId breakable,
                              const KkeAabb *anchors,
                              size_t anchors_count,
                              KkeFragmentId *result);

// Describes a fragment.
KkeStatus kke_fragment_get_info(KkeFragmentId fragment, KkeFragmentInfo *result);

// What to draw, as a new id to destroy.
KkeStatus kke_fragment_acquire_mesh(KkeFragmentId fragment, KkeMeshId *result);

// What it collides as, as a new id to destroy. That is null if its chunks were baked not to collide.
KkeStatus kke_fragment_acquire_collider(KkeFragmentId fragment, KkeShapeId *result);

// Whether a blunt strike of `energy` joules at `speed` m/s is too weak to be worth evaluating.
KkeStatus kke_fragment_shrugs_off(KkeFragmentId fragment, float energy, float speed, bool *result);

// Its chunks.
KkeStatus kke_fragment_get_chunks(KkeFragmentId fragment, KkeChunk *chunks, size_t capacity, size_t *count);

// The closed surface of one chunk, as a new id to destroy.
KkeStatus kke_fragment_acquire_chunk_mesh(KkeFragmentId fragment, uint32_t chunk, KkeMeshId *result);

// The bonds that are still whole.
KkeStatus kke_fragment_get_bonds(KkeFragmentId fragment, KkeBond *bonds, size_t capacity, size_t *count);

// =====================================================================================================================
// Breaking a fragment, in three steps that any thread may do: evaluate a load, apply what fails, and split what is
// left. Null `conditions` are the defaults.
// =====================================================================================================================
//
// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_conditions_init(KkeConditions *result);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_evaluation_destroy(KkeEvaluationId evaluation);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_strike_init(KkeStrike *result);

// Evaluates an impact.
KkeStatus kke_fragment_evaluate_strike(KkeFragmentId fragment,
                                       const KkeStrike *strike,
                                       const KkeConditions *conditions,
                                       KkeEvaluationId *result);

// Evaluates forces that last, on top of the fragment's own weight. With none, it is that weight alone.
KkeStatus kke_fragment_evaluate_forces(KkeFragmentId fragment,
                                       const KkePatchForce *forces,
                                       size_t forces_count,
                                       const KkeConditions *conditions,
                                       KkeEvaluationId *result);

// Evaluates a blast.
KkeStatus kke_fragment_evaluate_blast(KkeFragmentId fragment,
                                      const KkeBlast *blast,
                                      const KkeConditions *conditions,
                                      KkeEvaluationId *result);

// Evaluates a charge.
KkeStatus kke_fragment_evaluate_charge(KkeFragmentId fragment,
                                       const KkeCharge *charge,
                                       const KkeConditions *conditions,
                                       KkeEvaluationId *result);

// Evaluates something that nothing can stop, which overlaps it at `points` and is `depth` metres in.
KkeStatus kke_fragment_evaluate_ram(KkeFragmentId fragment,
                                    const KkeVec3 *points,
                                    size_t points_count,
                                    KkeVec3 direction,
                                    float depth,
                                    const KkeConditions *conditions,
                                    KkeEvaluationId *result);

// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
KkeStatus kke_strain_init(KkeStrain *result);

// Evaluates such a stress.
KkeStatus kke_fragment_evaluate_strain(KkeFragmentId fragment,
                                       const KkeStrain *strain,
                                       const KkeConditions *conditions,
                                       KkeEvaluationId *result);

// Evaluates a crack right across, in the plane through `point`.
KkeStatus kke_fragment_evaluate_snap(KkeFragmentId fragment,
                                     KkeVec3 point,
                                     KkeVec3 normal,
                                     const KkeConditions *conditions,
                                     KkeEvaluationId *result);

// Evaluates everything giving way around `point`.
KkeStatus kke_fragment_evaluate_shatter(KkeFragmentId fragment,
                                        KkeVec3 point,
                                        const KkeConditions *conditions,
                                        KkeEvaluationId *result);

// An evaluation by a rule of your own: these bonds break, as `kke_fragment_get_bonds` counts them.
KkeStatus kke_fragment_choose_bonds(KkeFragmentId fragment,
                                    const uint32_t *bonds,
                                    size_t bonds_count,
                                    KkeEvaluationId *result);

// Describes an evaluation.
KkeStatus kke_evaluation_get_info(KkeEvaluationId evaluation, KkeEvaluationInfo *result);

// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_damaged_destroy(KkeDamagedId damaged);

// Carries out evaluations of this fragment, all together. This is where chunks are cut, so it is the costly step.
KkeStatus kke_fragment_apply(KkeFragmentId fragment,
                             const KkeEvaluationId *evaluations,
                             size_t evaluations_count,
                             const KkeConditions *conditions,
                             KkeDamagedId *result);

// Describes the damage.
KkeStatus kke_damaged_get_info(KkeDamagedId damaged, KkeDamagedInfo *result);

// Makes a fragment of each island, if `islands` has room. Together they have the mass of the one that they replace.
KkeStatus kke_damaged_split(KkeDamagedId damaged, KkeIsland *islands, size_t capacity, size_t *count);

// =====================================================================================================================
// Saving and loading. Every later release loads these bytes, on any machine and from any of kke's languages. What
// was loaded goes on as the original would have, with the same indices and generations in its ids.
// =====================================================================================================================
//
// Lets go of it, and makes its id stale. Whatever was made from it lives on.
KkeStatus kke_assets_destroy(KkeAssetsId assets);

// An empty list.
KkeStatus kke_assets_create(KkeAssetsId *result);

// Names a breakable. A name that is taken is refused.
KkeStatus kke_assets_add_breakable(KkeAssetsId assets, const char *name, KkeBreakableId breakable);

// Names a shape.
KkeStatus kke_assets_add_shape(KkeAssetsId assets, const char *name, KkeShapeId shape);

// Names a soft asset.
KkeStatus kke_assets_add_soft_asset(KkeAssetsId assets, const char *name, KkeSoftAssetId asset);

// Names the skeleton and the setup of a rig and its clones.
KkeStatus kke_assets_add_rig(KkeAssetsId assets, const char *name, KkeRigId rig);

// The same for a crowd.
KkeStatus kke_assets_add_crowd(KkeAssetsId assets, const char *name, KkeCrowdId crowd);

// A world's file, followed by one for each of its characters.
KkeStatus kke_world_save(KkeWorldId world, KkeAssetsId assets, uint8_t *bytes, size_t capacity, size_t *count);

// Makes a new world of those bytes. To go on with the ids that you have, pass it to `kke_world_restore`.
KkeStatus kke_world_load(const uint8_t *bytes, size_t bytes_count, KkeAssetsId assets, KkeWorldId *result);

// A breakable's file. Ship it, since a later release may bake the same model differently.
KkeStatus kke_breakable_save(KkeBreakableId breakable, uint8_t *bytes, size_t capacity, size_t *count);

// Reads such a file.
KkeStatus kke_breakable_load(const uint8_t *bytes, size_t bytes_count, KkeBreakableId *result);

// A shape's file.
KkeStatus kke_shape_save(KkeShapeId shape, uint8_t *bytes, size_t capacity, size_t *count);

// Reads such a file.
KkeStatus kke_shape_load(const uint8_t *bytes, size_t bytes_count, KkeShapeId *result);

// A soft asset's file.
KkeStatus kke_soft_asset_save(KkeSoftAssetId asset, uint8_t *bytes, size_t capacity, size_t *count);

// Reads such a file.
KkeStatus kke_soft_asset_load(const uint8_t *bytes, size_t bytes_count, KkeSoftAssetId *result);

// A recording's file.
KkeStatus kke_recording_save(KkeRecordingId recording,
                             KkeAssetsId assets,
                             uint8_t *bytes,
                             size_t capacity,
                             size_t *count);

// Reads such a file.
KkeStatus kke_recording_load(const uint8_t *bytes, size_t bytes_count, KkeAssetsId assets, KkeRecordingId *result);

// A rig's file.
KkeStatus kke_rig_save(KkeRigId rig, KkeAssetsId assets, uint8_t *bytes, size_t capacity, size_t *count);

// Reads such a file.
KkeStatus kke_rig_load(const uint8_t *bytes, size_t bytes_count, KkeAssetsId assets, KkeRigId *result);

// A crowd's file.
KkeStatus kke_crowd_save(KkeCrowdId crowd, KkeAssetsId assets, uint8_t *bytes, size_t capacity, size_t *count);

// Reads such a file.
KkeStatus kke_crowd_load(const uint8_t *bytes, size_t bytes_count, KkeAssetsId assets, KkeCrowdId *result);

// A jelly world's file.
KkeStatus kke_jelly_world_save(KkeJellyWorldId world, uint8_t *bytes, size_t capacity, size_t *count);

// Reads such a file.
KkeStatus kke_jelly_world_load(const uint8_t *bytes, size_t bytes_count, KkeJellyWorldId *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

static inline KkeVec3 kke_vec3(float x, float y, float z) {
  KkeVec3 vector = {x, y, z};
  return vector;
}

// Moved, but not turned.
static inline KkeTransform kke_transform_at(float x, float y, float z) {
  KkeTransform transform = {{x, y, z}, {0.0f, 0.0f, 0.0f, 1.0f}};
  return transform;
}

// The defaults are inline, so that each definition has the size that your program was compiled with.

static inline KkeWorldDef kke_default_world_def(void) {
  KkeWorldDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_world_def_init(&def);
  return def;
}

static inline KkeRigidSettings kke_default_rigid_settings(void) {
  KkeRigidSettings def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_rigid_settings_init(&def);
  return def;
}

static inline KkeSoftSettings kke_default_soft_settings(void) {
  KkeSoftSettings def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_soft_settings_init(&def);
  return def;
}

static inline KkeCouplingSettings kke_default_coupling_settings(void) {
  KkeCouplingSettings def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_coupling_settings_init(&def);
  return def;
}

static inline KkeBudgets kke_default_budgets(void) {
  KkeBudgets def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_budgets_init(&def);
  return def;
}

static inline KkeMeshDef kke_default_mesh_def(void) {
  KkeMeshDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_mesh_def_init(&def);
  return def;
}

static inline KkeBodyDef kke_default_body_def(void) {
  KkeBodyDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_body_def_init(&def);
  return def;
}

static inline KkeCharacterDef kke_default_character_def(void) {
  KkeCharacterDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_character_def_init(&def);
  return def;
}

static inline KkeJointDef kke_default_joint_def(void) {
  KkeJointDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_joint_def_init(&def);
  return def;
}

static inline KkeBoneDef kke_default_bone_def(void) {
  KkeBoneDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_bone_def_init(&def);
  return def;
}

static inline KkeRagdollPartDef kke_default_ragdoll_part_def(void) {
  KkeRagdollPartDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_ragdoll_part_def_init(&def);
  return def;
}

static inline KkeRagdollAssetDef kke_default_ragdoll_asset_def(void) {
  KkeRagdollAssetDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_ragdoll_asset_def_init(&def);
  return def;
}

static inline KkeRagdollDef kke_default_ragdoll_def(void) {
  KkeRagdollDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_ragdoll_def_init(&def);
  return def;
}

static inline KkeWheelDef kke_default_wheel_def(void) {
  KkeWheelDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_wheel_def_init(&def);
  return def;
}

static inline KkeVehicleDef kke_default_vehicle_def(void) {
  KkeVehicleDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_vehicle_def_init(&def);
  return def;
}

static inline KkeControls kke_default_controls(void) {
  KkeControls def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_controls_init(&def);
  return def;
}

static inline KkeWaterDef kke_default_water_def(void) {
  KkeWaterDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_water_def_init(&def);
  return def;
}

static inline KkeWind kke_default_wind(void) {
  KkeWind def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_wind_init(&def);
  return def;
}

static inline KkeRopeDef kke_default_rope_def(void) {
  KkeRopeDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_rope_def_init(&def);
  return def;
}

static inline KkeClothDef kke_default_cloth_def(void) {
  KkeClothDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_cloth_def_init(&def);
  return def;
}

static inline KkeFilter kke_default_filter(void) {
  KkeFilter def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_filter_init(&def);
  return def;
}

static inline KkeRay kke_default_ray(void) {
  KkeRay def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_ray_init(&def);
  return def;
}

static inline KkeDebugView kke_default_debug_view(void) {
  KkeDebugView def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_debug_view_init(&def);
  return def;
}

static inline KkeModelFile kke_default_model_file(void) {
  KkeModelFile def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_model_file_init(&def);
  return def;
}

static inline KkeSlotDef kke_default_slot_def(void) {
  KkeSlotDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_slot_def_init(&def);
  return def;
}

static inline KkeNodeDef kke_default_node_def(void) {
  KkeNodeDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_node_def_init(&def);
  return def;
}

static inline KkeBakeOptions kke_default_bake_options(void) {
  KkeBakeOptions def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_bake_options_init(&def);
  return def;
}

static inline KkePropDef kke_default_prop_def(void) {
  KkePropDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_prop_def_init(&def);
  return def;
}

static inline KkeJoinDef kke_default_join_def(void) {
  KkeJoinDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_join_def_init(&def);
  return def;
}

static inline KkeDamage kke_default_damage(void) {
  KkeDamage def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_damage_init(&def);
  return def;
}

static inline KkeCharge kke_default_charge(void) {
  KkeCharge def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_charge_init(&def);
  return def;
}

static inline KkeBlast kke_default_blast(void) {
  KkeBlast def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_blast_init(&def);
  return def;
}

static inline KkeField kke_default_field(void) {
  KkeField def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_field_init(&def);
  return def;
}

static inline KkeBlade kke_default_blade(void) {
  KkeBlade def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_blade_init(&def);
  return def;
}

static inline KkeSolidDef kke_default_solid_def(void) {
  KkeSolidDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_solid_def_init(&def);
  return def;
}

static inline KkeSoftBodyDef kke_default_soft_body_def(void) {
  KkeSoftBodyDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_soft_body_def_init(&def);
  return def;
}

static inline KkeAttachmentDef kke_default_attachment_def(void) {
  KkeAttachmentDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_attachment_def_init(&def);
  return def;
}

static inline KkeSetupOptions kke_default_setup_options(void) {
  KkeSetupOptions def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_setup_options_init(&def);
  return def;
}

static inline KkeChainDef kke_default_chain_def(void) {
  KkeChainDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_chain_def_init(&def);
  return def;
}

static inline KkeZoneDef kke_default_zone_def(void) {
  KkeZoneDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_zone_def_init(&def);
  return def;
}

static inline KkeCollider kke_default_collider(void) {
  KkeCollider def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_collider_init(&def);
  return def;
}

static inline KkePlacement kke_default_placement(void) {
  KkePlacement def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_placement_init(&def);
  return def;
}

static inline KkeSurroundings kke_default_surroundings(void) {
  KkeSurroundings def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_surroundings_init(&def);
  return def;
}

static inline KkeJellySettings kke_default_jelly_settings(void) {
  KkeJellySettings def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_jelly_settings_init(&def);
  return def;
}

static inline KkeJellyDef kke_default_jelly_def(void) {
  KkeJellyDef def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_jelly_def_init(&def);
  return def;
}

static inline KkeConditions kke_default_conditions(void) {
  KkeConditions def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_conditions_init(&def);
  return def;
}

static inline KkeStrike kke_default_strike(void) {
  KkeStrike def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_strike_init(&def);
  return def;
}

static inline KkeStrain kke_default_strain(void) {
  KkeStrain def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_strain_init(&def);
  return def;
}

#endif // KKE_H
