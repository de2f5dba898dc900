use kke::World;
use kke::bridge::Piece;
use kke::core::PhysicsWorld;
use kke::glam::UVec2;
use kke_demo::building::Building;
use kke_demo::stage::Stage;

#[test]
fn a_building_stands_until_its_charges_go_off_and_then_lies_in_a_heap() {
    let building = Building::new(UVec2::new(2, 1), 700, 1).unwrap();
    let mut stage = Stage::new(World::new()).unwrap();
    building.erect(&mut stage.world).unwrap();
    let mean_height_after = |stage: &mut Stage, steps: usize| {
        (0..steps).for_each(|_| stage.step().unwrap());
        let moment =
            |piece: Piece| piece.transform().point(piece.mass_properties().center).y * piece.mass_properties().mass;
        stage.world.pieces().map(moment).sum::<f32>()
            / stage.world.pieces().map(|piece| piece.mass_properties().mass).sum::<f32>()
    };
    let standing = mean_height_after(&mut stage, 30);
    assert!(stage.is_over() && stage.world.pieces().count() == building.sections.len());
    for charge in &building.charges {
        stage.world.blast(charge).unwrap();
    }
    let fallen = mean_height_after(&mut stage, 240);
    assert!(fallen > 0.0 && fallen < 0.6 * standing, "from {standing} m to {fallen} m");
}
