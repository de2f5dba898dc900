use kke::glam::{Vec2, Vec3};

use crate::support::{Folder, areas, red_png};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

#[test]
fn crlf_a_byte_order_mark_a_quad_and_negative_indices() {
    let text = format!("\u{feff}{CORNERS}f -4 -3 \\\n-2 -1\n").replace('\n', "\r\n");
    let model = Folder::new("crlf").load("A.OBJ", [text.as_bytes(), b"# Latin-1: \xe9\r\n"].concat());
    assert_eq!(areas(&model.mesh), [Vec3::Z / 2.0; 2]);
    assert_eq!((model.surfaces.len(), model.warnings.len()), (1, 0));
}

#[test]
fn a_concave_polygon_is_not_folded_over() {
    let l_shape = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\nf 1 2 6\n";
    let areas = areas(&Folder::new("concave").load("a.obj", l_shape).mesh);
    assert!(areas.iter().all(|area| area.z > 0.0));
    assert_eq!(areas.iter().sum::<Vec3>(), Vec3::Z * 3.5);
}

#[test]
fn materials_and_textures_come_from_the_library() {
    let folder = Folder::new("mtl");
    folder.write("my looks.mtl", "newmtl blue\r\nKd 0 0 1\r\nd 0.5\r\nnewmtl red\r\nmap_Kd maps\\red paint.png\r\n");
    folder.write("maps/red paint.png", red_png());
    let faces = "vt 0 0.25\nusemtl red\nf 1/1 2/1 3/1\nusemtl blue\nf 1 3 4\n";
    let model = folder.load("a.obj", format!("mtllib my looks.mtl\n{CORNERS}{faces}"));
    assert_eq!(model.mesh.materials, [1, 0]);
    assert_eq!(model.mesh.uvs[0], Vec2::new(0.0, 0.75));
    assert_eq!(model.surfaces[0].color.to_array(), [0.0, 0.0, 1.0, 0.5]);
    assert!(model.surfaces[1].texture.is_some());
}

#[test]
fn a_missing_library_is_a_warning() {
    let model = Folder::new("no-mtl").load("a.obj", format!("mtllib gone.mtl\n{CORNERS}usemtl red\nf 1 2 3\n"));
    assert_eq!(model.mesh.triangles.len(), 1);
    assert!(model.warnings[0].contains("gone.mtl"));
}

#[test]
fn each_fault_is_named() {
    let folder = Folder::new("obj-faults");
    for face in ["f 1 2 9", "f 1 2 -9", "f 1/3 2/3 3/3"] {
        let message = folder.fault("a.obj", format!("{CORNERS}vt 0 0\n{face}\n"));
        assert!(message.contains("out of range"), "{face}: {message}");
    }
    assert!(folder.fault("a.obj", "v 0 zero 0\n").contains("position"));
    assert!(folder.fault("a.obj", red_png()).contains("not text"));
}
