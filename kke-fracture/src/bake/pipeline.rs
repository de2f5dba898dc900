//! From a model to a breakable, step by step.

use crate::asset::{Paint, Substance, fingerprint, shape_of};
use crate::bake::assembly::{Assembled, Assembly};
use crate::bake::classes::{Class, Classes};
use crate::bake::collider::{self, Fit, HULL_TOLERANCE, outline, piece_hulls};
use crate::bake::cut::{Cutter, Diagram, LUMP_REACH, Relief, Stretch, scatter};
use crate::bake::look;
use crate::bake::names::{self, Build, Typical};
use crate::bake::parts::{BakeContext, Part};
use crate::bake::piece::Piece;
use crate::bake::recipe::Recipe;
use crate::bake::repair::{Role, Setting, Shell, Soup, repair};
use crate::bake::sizing::cell_sizes;
use crate::bake::weigh::{self, Filling};
use crate::bake::{hollow, mass, members, tets, things};
use crate::geometry::{Bounds, Convex, FaceOrigin, Solid};
use crate::{BakeError, BakeOptions, Breakable, Kind};
use kke_core::{MassProperties, Rng, TriMesh, check};
use std::sync::Arc;

/// The smallest model, in metres.
const SMALLEST: f64 = 1e-4;

/// Makes a model breakable. The same mesh and options give the same bytes on every machine.
///
/// The mesh may be open, overlapping, inside out or in many parts. Any thread may bake.
pub fn bake(mesh: &TriMesh, options: &BakeOptions) -> Result<Breakable, BakeError> {
    let mesh = accept(mesh, options)?;
    let (bounds, name) = (mesh.bounds(), names::read(&options.name));
    let size = f64::from(bounds.size().max_element());
    let classes = Classes::new(&mesh, options, name.build);
    let context = BakeContext { options, classes, build: name.build, size, up: options.up_axis().as_dvec3() };
    let shells = close(&mesh, &context)?;
    let (kind, mut cutter) = (context.classes.body, Cutter::default());

    let whole = united(shells.iter().map(|shell| &shell.solid));
    let fit = if kind == Kind::Metal { Fit::Snug } else { Fit::Loose };
    let hulls = outline(&whole, shells.iter().map(|shell| shell.volume).sum(), fit, context.up, &mut cutter.carver);
    let mut shells = in_members(shells, &context, &mut cutter);
    let sheets: Vec<_> = shells.iter().map(|shell| sheet(shell, &context)).collect();
    let thin_walls: Vec<_> = shells.iter().map(|shell| shell.thin_wall).collect();
    let mut parts = Vec::new();
    shells.sort_by_key(|shell| shell.class);
    for alike in shells.chunk_by_mut(|a, b| a.class == b.class) {
        let largest = crate::geometry::least(&*alike, |shell| -shell.skin_area).unwrap_or(&alike[0]);
        parts.extend(context.parts(alike, context.classes.of(&largest.solid), &mut cutter.carver));
    }
    let material = united(parts.iter().map(|part| &part.solid));
    let shares = weigh::unshared(&material, sheets.len());
    let filling = |(shell, share): (usize, f64)| {
        let solid = thin_walls[shell].map_or(Filling::Solid { share }, |wall| Filling::Thin { wall, share });
        sheets[shell].unwrap_or(solid)
    };
    let fillings: Vec<_> = shares.into_iter().enumerate().map(filling).collect();
    let (tets, tet_fill) = tets::tetrahedralize(&material, &fillings, options.cell_budget, &mut cutter.carver)?;

    const FLAT: BakeError = BakeError::TetsCannotHold { reason: "it is too thin to have a volume" };
    let mut assembly = cut(&parts, &fillings, &hulls, &mesh, &context, &mut cutter);
    mass::adjust(&mut assembly, Typical::of(name.noun, kind), bounds.size().as_dvec3(), options);
    assembly.join_parts(size);
    let Assembled { chunks, bonds, .. } = assembly.finish(&mesh)?.ok_or(FLAT)?;
    let hulls: Vec<_> = hulls.into_iter().map(|shape| shape.hull).collect();
    let mass = MassProperties::combined(chunks.iter().map(|chunk| chunk.mass));
    mass.validate()?;
    chunks.iter().try_for_each(|chunk| check::positive("a chunk's mass", chunk.mass.mass))?;
    let height = bounds.size().dot(options.up_axis().abs());
    let footprint = (bounds.size() * (1.0 - options.up_axis().abs())).max_element();
    let chunks: Vec<_> = chunks.into_iter().map(Arc::new).collect();
    Ok(Breakable {
        id: fingerprint(&chunks, &bonds),
        collider: shape_of(&hulls).ok_or(FLAT)?,
        mass,
        bounds,
        kind,
        chunks,
        bonds,
        tets,
        tet_fill,
        is_anchored: options.anchor_tall && (name.is_post || (height > 1.0 && height > 2.5 * footprint)),
        up: options.up_axis(),
        interior_slot: interior_slot(&mesh, options),
        mesh: Arc::new(facing_outwards(mesh, &whole)?),
    })
}

/// The mesh at its final scale, unless it is refused outright.
fn accept(mesh: &TriMesh, options: &BakeOptions) -> Result<TriMesh, BakeError> {
    options.validate(mesh)?;
    if mesh.is_skinned() {
        return Err(BakeError::Skinned);
    }
    let mesh = if options.scale == kke_core::Vec3::ONE { mesh.clone() } else { look::scaled(mesh, options.scale)? };
    let size = mesh.bounds().size().max_element();
    if mesh
        .corners()
        .all(|[a, b, c]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length() <= 1e-12 * f64::from(size * size))
    {
        Err(BakeError::Empty)
    } else if f64::from(size) < SMALLEST {
        Err(BakeError::TetsCannotHold { reason: "it is under a tenth of a millimetre long" })
    } else if let Some(limit) = options.max_size.filter(|&limit| size > limit) {
        Err(BakeError::TooLarge { size, limit })
    } else {
        Ok(mesh)
    }
}

/// The model as closed shells. Each class, or each of an artist's pieces, is closed on its own.
fn close(mesh: &TriMesh, context: &BakeContext) -> Result<Vec<Shell>, BakeError> {
    let options = context.options;
    let class_of = |triangle: usize| *options.pieces.get(triangle).unwrap_or(&context.classes.of_triangle[triangle]);
    let role = |class: &Class| match class.recipe.kind {
        _ if class.is_glazed() => Role::Pane,
        Kind::Metal => Role::SheetMetal,
        _ => Role::Plain,
    };
    let bounds = Bounds::of(mesh.corners().flatten().map(|corner| corner.as_dvec3()));
    let given_wall = options.wall_thickness.map(f64::from).filter(|wall| wall.is_finite());
    let setting = Setting {
        bounds,
        up: context.up,
        sheet_thickness: given_wall.unwrap_or(0.006 * context.size).min(0.2 * context.size),
        is_thickness_given: given_wall.is_some(),
        is_solid: context.build == Build::Solid
            || options.wall_thickness == Some(f32::INFINITY)
            || !options.pieces.is_empty(),
        roles: context.classes.list.iter().filter(|_| options.pieces.is_empty()).map(role).collect(),
    };
    let shells = repair(&Soup::new(mesh, &bounds, class_of), &setting)?;
    if shells.is_empty() {
        return Err(BakeError::TetsCannotHold { reason: "its triangles are too thin to have a volume" });
    }
    things::count_if_several(&shells, context.size).map_or(Ok(shells), |count| Err(BakeError::SeveralThings { count }))
}

fn united<'a>(solids: impl Iterator<Item = &'a Solid>) -> Solid {
    let mut united = Solid::default();
    solids.for_each(|solid| united.append(solid));
    united
}

/// The shells, numbered anew, with welded woodwork split into its members. What is to be hollowed stays whole.
fn in_members(shells: Vec<Shell>, context: &BakeContext, cutter: &mut Cutter) -> Vec<Shell> {
    let options = context.options;
    let is_hollowed = options.wall_thickness.map_or(context.build == Build::Vessel, f32::is_finite);
    if !options.pieces.is_empty() {
        return shells;
    }
    let split = |shell: Shell| {
        let has_grain = context.classes.list[shell.class as usize].recipe.pattern.has_grain();
        if has_grain && (!is_hollowed || hollow::is_around_air(&shell)) {
            members::split(shell, context.size, cutter)
        } else {
            vec![shell]
        }
    };
    let mut shells: Vec<Shell> = shells.into_iter().flat_map(split).collect();
    for (shell, number) in shells.iter_mut().zip(0..) {
        shell.solid.faces.iter_mut().for_each(|face| face.shell = number);
    }
    shells
}

/// Metal is a sheet under its surface, unless it is so thin that it would weigh less solid.
fn sheet(shell: &Shell, context: &BakeContext) -> Option<Filling> {
    let thickness = context.wall(Kind::Metal);
    let is_meant = context.build != Build::Solid || context.options.wall_thickness.is_some();
    let is_metal = context.classes.of(&shell.solid).recipe.kind == Kind::Metal;
    (is_metal && is_meant && thickness * shell.skin_area < shell.volume).then_some(Filling::Sheet { thickness })
}

fn interior_slot(mesh: &TriMesh, options: &BakeOptions) -> u32 {
    (mesh.slots().iter().copied().max().unwrap_or(0) + 1).max(options.slots.len() as u32)
}

fn cut(
    parts: &[Part],
    fillings: &[Filling],
    outline: &[Convex],
    mesh: &TriMesh,
    context: &BakeContext,
    cutter: &mut Cutter,
) -> Assembly {
    let (options, size) = (context.options, context.size);
    let (mut assembly, mut rng, interior_slot) =
        (Assembly::default(), Rng::new(options.seed), interior_slot(mesh, options));
    for ((part, (cell_size, count)), number) in parts.iter().zip(cell_sizes(parts, options)).zip(0..) {
        let Recipe { kind, material, pattern } = part.class.recipe;
        let (axis, paint) = (part.long_axis(context.up), Paint::of(&part.solid, parts.len(), mesh, kind, options));
        let piece_collider = options.piece_collider;
        let substance = Arc::new(Substance {
            kind,
            material,
            pattern,
            axis,
            paint,
            interior_slot,
            piece_collider,
            prop_size: size,
        });
        let is_whole_prop = count < 2 && parts.len() == 1;
        let diagram =
            if count < 2 { Diagram::whole() } else { scatter(&part.solid, count, Stretch::of(&substance), &mut rng) };
        let reach = if is_whole_prop || !options.pieces.is_empty() { f64::INFINITY } else { LUMP_REACH * size };
        let cut = cutter.cut(&part.solid, &diagram, reach, &Relief::of(&substance, &part.solid, cell_size), &mut rng);
        let filling = |shell: u32| fillings[shell as usize];
        let pieces = cut.lumps.into_iter().map(|lump| {
            let moments = weigh::moments(&lump.form, filling);
            let sheet = lump.solid.faces.iter().find_map(|face| filling(face.shell).sheet());
            let piece = Piece {
                sheet,
                fitting: part.class.fitting,
                toughness: options.toughness.into(),
                ..Piece::new(lump.form, moments, &substance, cut.walls[lump.cell as usize].clone())
            };
            if is_whole_prop {
                return piece.with_hulls(outline.iter().cloned(), [number, 0]);
            }
            // A metal body is never cut further, so it needs as close a fit as a whole prop does.
            if kind == Kind::Metal && part.class.fitting.is_none() && piece.bounds.longest() > 0.5 * size {
                let hulls = collider::outline(
                    &lump.solid,
                    lump.solid.volume(),
                    Fit::Snug,
                    options.up_axis().as_dvec3(),
                    &mut cutter.carver,
                );
                return piece.with_hulls(hulls, [number, lump.cell]);
            }
            let hulls = piece_hulls(&lump.solid, lump.solid.volume(), HULL_TOLERANCE * size, &mut cutter.carver);
            piece.with_hulls(hulls, [number, lump.cell])
        });
        assembly.add_part(pieces.collect(), &cut.cracks, |shell| filling(shell).share());
    }
    assembly
}

/// The mesh with the triangles that the repair turned over turned too, so that it matches its pieces.
fn facing_outwards(mesh: TriMesh, repaired: &Solid) -> kke_core::Result<TriMesh> {
    let turned = repaired.faces.iter().filter(|face| matches!(face.surface, FaceOrigin::TurnedSkin(_)));
    let mut turned = turned.filter_map(|face| face.surface.source_triangle()).peekable();
    if turned.peek().is_some() { look::turned(&mesh, turned) } else { Ok(mesh) }
}
