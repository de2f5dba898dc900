//! kke-fem without a world: a board is asked what it can bear, and is then loaded and stepped.

use kke_fem::{
    Load, Material, PointForce, Result, SoftAsset, SoftBody, SoftBodyDef, SolidDef, StressModel, TetMesh, Vec3,
};

const TIP: Vec3 = Vec3::new(1.0, 0.0, 0.0);
/// In newtons.
const DIVER: Vec3 = Vec3::new(0.0, -700.0, 0.0);

fn main() -> Result<()> {
    let mesh = TetMesh::cuboid([1.0, 0.025, 0.2], [20, 1, 2])?;
    let board = SolidDef::new(mesh, Material::WOOD).with_pins_where(|point| point.x < -0.99);

    let response = StressModel::new(board.clone())?.load(&Load::new(&[PointForce::new(TIP, DIVER)]))?;
    let usage = response.peak_tension() / Material::WOOD.strength;
    println!("the diver bends it by {:.1} mm, to {:.0}% of its strength", 1e3 * response.deflection(), 100.0 * usage);

    let mut body = SoftBody::new(&SoftBodyDef::new(&SoftAsset::new(board)?))?;
    for _ in 0..300 {
        body.apply_force_at(DIVER, TIP - Vec3::Y * body.deflection())?;
        body.step(1.0 / 60.0, Vec3::ZERO)?;
    }
    // A cantilever's tip sinks by F L³ / 3 E I.
    let theory = -DIVER.y * 2.0_f32.powi(3) / (3.0 * Material::WOOD.young * 0.4 * 0.05_f32.powi(3) / 12.0);
    println!("stepped, it settles at {:.1} mm; beam theory gives {:.1} mm", 1e3 * body.deflection(), 1e3 * theory);
    assert!([body.deflection(), response.deflection()].iter().all(|sag| (sag / theory - 1.0).abs() < 0.1));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
