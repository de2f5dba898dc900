//! Cloth. Its weave and its tethers are worked out again.

use crate::cloth::{Added, Cloth, Fabric, Pin, Sheet, Skin};
use kke_core::codec::ensure;
use kke_core::{Result, check, record};

record!(Fabric {
    1: areal_mass, 2: stiffness, 3: shear, 4: bending, 5: strength, 6: margin, 7: friction, 8: porosity
} where Self::validate);
record!(Added { 1: between, 2: share });
record!(Pin { 1: vertex, 2: body, 3: point });
record!(Skin { 1: leashes, 2: before, 3: after });
record!(Sheet { 1: mesh, 2: added, 3: particles } where check_sheet);
record!(Cloth {
    1: sheet, 2: fabric, 3: pins, 4: skin, 5: self_collision, 6: exposure, 7: groups, 8: user_data, 9: origin,
    10: positions, 11: velocities, 12: give, 13: rest_time, 14: revision, 15: rest_bounds; weave, tethers, patch_bounds
} where restore);

fn check_sheet(sheet: &Sheet) -> Result<()> {
    let vertices = sheet.mesh.positions().len();
    check::length("a cloth's particles", sheet.particles.len(), vertices)?;
    sheet.particles.iter().try_for_each(|&particle| check::index("particle", particle as usize, vertices))?;
    check::index("added vertex", sheet.added.len(), vertices)?;
    sheet.added.iter().zip(sheet.given_vertices()..).try_for_each(|(added, own)| {
        check::fraction("an added vertex's share", added.share)?;
        added.between.iter().try_for_each(|&vertex| check::index("vertex", vertex as usize, own))
    })
}

fn restore(cloth: &mut Cloth) -> Result<()> {
    let (Skin { leashes, before, after }, vertices) = (&cloth.skin, cloth.sheet.particles.len());
    for list in [&cloth.positions, &cloth.velocities] {
        check::length("a cloth's motion", list.len(), cloth.sheet.particle_count())?;
        ensure(list.iter().all(|vector| vector.length() < 1e12), "a cloth's motion must be finite")?;
    }
    ensure(leashes.is_empty() || leashes.len() == vertices, "a cloth must have a leash for each vertex, or none")?;
    leashes.iter().try_for_each(|&leash| check::non_negative("a leash", leash))?;
    for targets in [before, after] {
        check::length("skinned positions", targets.len(), leashes.len())?;
        // A shift of the origin may have taken it past the range that a caller may give.
        ensure(targets.iter().all(|target| target.length() < 1e12), "a cloth's skin must be finite")?;
    }
    for pin in &cloth.pins {
        check::index("vertex", pin.vertex as usize, vertices).and(check::vector("a pin", pin.point))?;
    }
    check::vector("a cloth's origin", cloth.origin).and(check::non_negative("rest time", cloth.rest_time))?;
    check::fraction("a cloth's exposure", cloth.exposure).and(check::fraction("a cloth's give", cloth.give))?;
    cloth.reweave().map(|()| cloth.retether())
}
