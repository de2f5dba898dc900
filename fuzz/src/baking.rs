//! Baking, cutting again, and guessing from names.

use crate::input::{Input, reloaded};
use kke::fracture::{Cells, Hit, Pattern, PieceCollider, Refine, Slot, Texture, guess_kind, recut, split_props};
use kke::prelude::*;

const KINDS: [Kind; 5] = [Kind::Wood, Kind::Stone, Kind::Glass, Kind::Ceramic, Kind::Metal];

/// Bakes a broken mesh with odd options, and cuts and dents a chunk of it.
pub fn bake(bytes: &[u8]) {
    try_bake(&mut Input(bytes)).ok();
}

fn try_bake(input: &mut Input) -> Result<(), Box<dyn std::error::Error>> {
    let mut mesh = input.mesh()?;
    if input.flag() {
        let scale = input.number(0.0, 4.0);
        let uvs = Vec::from_iter(mesh.positions().iter().map(|point| point.truncate() * scale));
        let slots = Vec::from_iter((0..mesh.triangles().len() as u32).map(|triangle| triangle / 12));
        mesh = mesh.with_uvs(uvs)?.with_slots(slots)?;
    }
    split_props(&mesh);
    let asset = kke::fracture::bake(&mesh, &options(input, mesh.triangles().len())?)?;
    assert!(asset.mass_properties().mass > 0.0 && asset.mass_properties().inertia.is_finite());
    let asset = reloaded(&asset);
    let chunk = &asset.chunks()[input.below(asset.chunks().len())];
    let hit = Hit::new(input.vector(0.5), input.vector(1.0)).with_severity(input.number(1.0, 4.0));
    recut(chunk, &if input.flag() { hit.with_pieces(input.count(12) as u32) } else { hit }, &[]);
    let refine = Refine::new(input.vector(0.5), input.vector(1.0), input.number(0.0, 0.3), input.number(0.05, 0.2));
    let shift = input.vector(0.2);
    chunk.deformed(&refine, &|point| shift * point.x)?;
    Ok(())
}

fn options(input: &mut Input, triangles: usize) -> kke::core::Result<BakeOptions> {
    let mut options = BakeOptions::new(input.one_of(&KINDS)).with_seed(input.byte().into()).with_cell_budget(40);
    for _ in 0..input.below(4) {
        match input.below(15) {
            0 => options.name = input.one_of(&["barrel", "lamp post", "car", "window", "crate"]).into(),
            1 => options.material = Some(input.material()),
            2 => options.chunk_scale = input.number(0.7, 3.0),
            3 => options.toughness = input.number(0.0, 10.0),
            4 => options.cell_budget = input.count(200) as u32,
            5 => options.crack_texture_size = Some(input.number(0.0, 2.0)),
            6 => options.max_size = Some(input.number(0.0, 2.0)),
            7 => options.wall_thickness = Some(input.number(0.0, 0.1)),
            8 => options.mass = Some(input.number(0.0, 100.0)),
            9 => options.piece_collider = input.one_of(&[PieceCollider::Box, PieceCollider::None]),
            10 => options.scale = input.vector(2.0),
            11 => options.up = input.vector(1.0),
            12 => options.pieces = Vec::from_iter((0..triangles).map(|_| input.count(3) as u32)),
            13 => {
                let cells = Cells::new(input.number(0.2, 1.0)).with_stretch(input.number(1.0, 6.0));
                options.pattern = Some(Pattern::Cells(cells.with_roughness(input.number(0.0, 1.0))));
            }
            _ => {
                let texture = Texture::new(input.count(4) as u32, 2, [(); 16].map(|()| input.byte()))?;
                options.slots.push(Slot::new().with_kind(input.one_of(&KINDS)).with_texture(texture));
            }
        }
    }
    Ok(options)
}

/// Reads any text as the name of a prop, a kind and a bone.
pub fn names(bytes: &[u8]) {
    let name = String::from_utf8_lossy(bytes);
    assert_eq!(guess_kind(&name), BakeOptions::from_name(&name).map(|options| options.kind));
    name.parse::<Kind>().ok();
    let bone = kke::core::BoneName::new(&name);
    let _ = (bone.side(), bone.is_helper(), bone.has(&["spine", &name]));
}
