//! Seeded runs of edits in any order, after which entities and bodies must still match.

use crate::game::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_kke::prelude::*;

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn place(&mut self) -> Transform {
        at(self.below(9) as f32, self.below(3) as f32, self.below(9) as f32)
    }
}

fn edit(game: &mut Game, dice: &mut Dice, [entity, other]: [Entity; 2], snapshots: &mut Vec<Snapshot>) {
    let is_under = std::iter::successors(Some(other), |&it| game.world().get::<ChildOf>(it).map(ChildOf::parent))
        .any(|it| it == entity);
    let bodies = [RigidBody::Dynamic, RigidBody::Inactive, RigidBody::Kinematic, RigidBody::Static];
    let jelly = Deformable::new(PhysicsMaterial::RUBBER).with_tets(Tets::Cells(1));
    match dice.below(24) {
        0 | 1 => _ = game.edit(entity).insert(bodies[dice.below(4)]),
        2 => _ = game.edit(entity).insert(Collider::sphere(0.3)),
        3 => _ = game.edit(entity).insert(Collider::hulls_of_meshes()),
        4 => _ = game.edit(entity).insert(Breakable::new(Kind::Stone)).remove::<Collider>(),
        5 => _ = game.edit(entity).insert(jelly).remove::<Collider>(),
        6 => _ = game.edit(entity).insert(Character::default()).remove::<Collider>(),
        7 => _ = game.edit(entity).insert(Sensor),
        8 => _ = game.edit(entity).insert(Joint::rope(entity, other, 50.0)),
        9 => _ = game.edit(entity).insert(dice.place()),
        10 if !is_under => _ = game.edit(entity).insert(ChildOf(other)),
        11 => _ = game.edit(entity).remove::<ChildOf>(),
        12 => _ = game.edit(entity).remove::<(RigidBody, Character)>(),
        13 => _ = game.edit(entity).remove::<(Breakable, Sensor, MarkerOn)>(),
        14 => _ = game.edit(entity).remove::<(Collider, Deformable, Joint)>(),
        15 => game.edit(entity).despawn(),
        16 | 17 => _ = game.physics_mut().shatter(entity),
        18 => game.pieces(entity).into_iter().take(1).for_each(|piece| game.edit(piece).despawn()),
        19 => snapshots.push(game.physics().snapshot()),
        20 if !snapshots.is_empty() => snapshots[dice.below(snapshots.len())].restore(game.world_mut()),
        21 => _ = game.edit(entity).insert(MarkerOn(other)),
        22 => _ = game.physics_mut().cut_all(&Blade::plane(dice.place().translation, Vec3::ONE)),
        _ => _ = game.physics_mut().restore_prop(entity),
    }
}

#[test]
fn nothing_is_left_behind_or_out_of_step_after_any_edits() {
    for seed in 0..12 {
        let (mut game, mut dice, mut snapshots) = (Game::empty(), Dice(seed), Vec::new());
        game.insert_resource(Gravity(Vec3::ZERO));
        let mesh = game.mesh(Cuboid::from_length(0.3));
        let mut entities = [Entity::PLACEHOLDER; 5];
        for _ in 0..150 {
            for entity in &mut entities {
                if game.world().get_entity(*entity).is_err() {
                    *entity = game.spawn((mesh.clone(), dice.place()));
                }
            }
            let pair = [(); 2].map(|()| entities[dice.below(5)]);
            edit(&mut game, &mut dice, pair, &mut snapshots);
            if dice.below(2) == 0 {
                continue;
            }
            game.load();
            // A marker that is despawned in one step takes the bodies under it out in the next.
            game.update();
            let world = game.physics().world();
            for body in world.bodies() {
                let entity = game.physics().entity(body);
                assert!(
                    entity.is_some_and(|it| game.world().get_entity(it).is_ok()),
                    "seed {seed}: a body has no entity"
                );
            }
            for piece in game.all::<With<PieceOf>>() {
                assert!(
                    game.physics().body(piece).is_ok() || game.has::<Debris>(piece),
                    "seed {seed}: a piece has no body"
                );
                assert!(
                    !game.is_shown(game.get::<PieceOf>(piece).0),
                    "seed {seed}: a model is drawn beside its pieces"
                );
            }
            for entity in game.all::<(With<Mesh3d>, Without<Breakable>, Without<Deformable>, Without<ChildOf>)>() {
                assert!(game.is_shown(entity), "seed {seed}: a model is still concealed");
            }
        }
        for entity in entities {
            if let Ok(mut entity) = game.world_mut().get_entity_mut(entity) {
                entity.insert(Disabled);
            }
        }
        game.steps(3);
        let world = game.physics().world();
        let left = [game.body_count(), world.joints().count(), world.props().count(), world.soft_bodies().count()];
        assert_eq!((left, game.meshes().len(), game.all::<With<PieceOf>>().len()), ([0; 4], 1, 0), "seed {seed}");
        game.heard::<Refused>();
    }
}
